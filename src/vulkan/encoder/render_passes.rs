//! Render passes, their viewports, and clears inside them.

use ash::vk;
use smallvec::SmallVec;

use super::Encoder;
use super::recorder::Recorder;
use crate::base::{Format, MAX_COLOR_TARGETS, Rect, Result};
use crate::command::Clear;
use crate::plan::{Area, Attachment, Plane, Usage};
use crate::vulkan::device::{image_state, our_format, rect};
use crate::vulkan::pipelines::TargetFormats;

fn color_value(float32: [f32; 4]) -> vk::ClearValue {
    vk::ClearValue { color: vk::ClearColorValue { float32 } }
}

fn depth_value(depth: f32, stencil: u8) -> vk::ClearValue {
    vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth, stencil: stencil.into() } }
}

impl Encoder<'_> {
    pub(super) fn begin_render_pass(&mut self, size: (u32, u32), mut targets: &[Attachment]) -> Result<()> {
        let has_depth = targets.last().is_some_and(|last| last.format.is_depth());
        let depth = if has_depth { targets.split_off_last() } else { None };
        let colors = targets.iter().map(|color| self.attachment(color, color.clear.map(color_value)));
        let colors = colors.collect::<Result<SmallVec<[_; MAX_COLOR_TARGETS]>>>()?;
        let info = vk::RenderingInfo::default().render_area(rect(Rect::whole(size))).layer_count(1);
        let (mut info, aspects) = (info.color_attachments(&colors), &mut [Default::default(); 2]);
        if let Some(target) = depth {
            aspects[0] = self.attachment(target, target.clear.map(|[depth, ..]| depth_value(depth, 0)))?;
            aspects[1] = self.attachment(target, target.clear_stencil.map(|stencil| depth_value(0.0, stencil)))?;
            info = info.depth_attachment(&aspects[0]);
            if target.format == Format::DepthStencil {
                info = info.stencil_attachment(&aspects[1]);
            }
        }
        self.recorder.statistics.render_passes += 1;
        // SAFETY: the planner checked that these are targets of one size, and put them in these layouts.
        unsafe { self.recorder.api().cmd_begin_rendering(self.recorder.commands, &info) };
        Ok(())
    }

    fn attachment(
        &mut self,
        target: &Attachment,
        clear: Option<vk::ClearValue>,
    ) -> Result<vk::RenderingAttachmentInfo<'static>> {
        let (images, device) = (&mut self.resources.textures.images, self.recorder.device);
        let mut view = |Plane { texture, mip, layer }| images[texture].target_view(device, mip, layer);
        let (usage, store) = match target.read_only {
            true => (Usage::ReadOnlyDepth, vk::AttachmentStoreOp::NONE),
            false => (Usage::ColorTarget, vk::AttachmentStoreOp::STORE),
        };
        let (load, layout) =
            (clear.map_or(vk::AttachmentLoadOp::LOAD, |_| vk::AttachmentLoadOp::CLEAR), image_state(usage).1);
        let info = vk::RenderingAttachmentInfo::default().image_view(view(target.plane)?).image_layout(layout);
        let info = info.load_op(load).store_op(store).clear_value(clear.unwrap_or_default());
        let Some(resolved) = target.resolve else { return Ok(info) };
        let mode =
            if target.format.is_depth() { vk::ResolveModeFlags::SAMPLE_ZERO } else { vk::ResolveModeFlags::AVERAGE };
        Ok(info.resolve_mode(mode).resolve_image_view(view(resolved)?).resolve_image_layout(layout))
    }
}

pub(super) fn set_area(recorder: &Recorder, Area { viewport: Rect { x, y, width, height }, scissor }: Area) {
    let viewport = vk::Viewport::default().x(x as f32).y(y as f32).width(width as f32).height(height as f32);
    // SAFETY: the planner held the viewport to the device's limits, and the scissor to the targets.
    unsafe {
        recorder.api().cmd_set_viewport(recorder.commands, 0, &[viewport.max_depth(1.0)]);
        recorder.api().cmd_set_scissor(recorder.commands, 0, &[rect(scissor)]);
    }
}

pub(super) fn clear_part(
    recorder: &Recorder,
    targets: &TargetFormats,
    part: Rect,
    Clear { color, depth, stencil }: Clear,
) {
    use vk::ImageAspectFlags as Aspect;
    let colors =
        (0..).zip(targets.colors.iter().flatten()).map(|(slot, _)| (Aspect::COLOR, slot, color.map(color_value)));
    let format = targets.depth.and_then(our_format);
    let (depth, stencil) =
        (depth.filter(|_| format.is_some()), stencil.filter(|_| format == Some(Format::DepthStencil)));
    let all = colors.chain([
        (Aspect::DEPTH, 0, depth.map(|depth| depth_value(depth, 0))),
        (Aspect::STENCIL, 0, stencil.map(|stencil| depth_value(0.0, stencil))),
    ]);
    let clears: SmallVec<[_; MAX_COLOR_TARGETS + 2]> = all
        .filter_map(|(aspect_mask, color_attachment, value)| {
            Some(vk::ClearAttachment { aspect_mask, color_attachment, clear_value: value? })
        })
        .collect();
    if !clears.is_empty() {
        // SAFETY: a render pass is open, and the part lies within it and is not empty.
        unsafe {
            recorder.api().cmd_clear_attachments(
                recorder.commands,
                &clears,
                &[vk::ClearRect::default().rect(rect(part)).layer_count(1)],
            )
        }
    }
}
