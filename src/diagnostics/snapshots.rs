//! Copies out what each step of a captured submit has left in its targets.
//!
//! The script is that of any other submit. Rendering is only suspended for a copy, and each image goes back to the
//! state that it was in, so the frame's own barriers, and its picture, stay as they are.

use std::collections::hash_map::Entry;

use ash::vk;
use rustc_hash::FxHashMap;

use crate::base::{Format, Rect, Result};
use crate::plan::{Attachment, Bound, Plane, Region, Script, Step, Usage};
use crate::scene::TextureInfo;
use crate::vulkan::{Buffer, Encoder, Image, MemoryUse, Recorder, Textures, image_state, rect, widen_depth};

/// The bytes of one submit's copies, give or take one step's.
const BUDGET: u64 = 1 << 30;

/// An image that a step writes to, or tests against.
pub(crate) struct Output {
    pub step: usize,
    pub plane: Plane,
    /// That of the part in use.
    pub size: (u32, u32),
    /// Where it is one of an open render pass's.
    pub attachment: Option<Attachment>,
    /// The step that began the last render pass.
    begin: usize,
    usage: Usage,
    format: Format,
    is_wanted: bool,
    /// Its texels, and then its stencil. They are 24-bit depth where the flag is set.
    readback: Option<(Buffer, bool)>,
}

impl Output {
    fn texel_bytes(&self) -> u64 {
        self.format.image_bytes(self.size.0, self.size.1)
    }

    fn bytes(&self) -> u64 {
        self.texel_bytes() + if self.format == Format::DepthStencil { self.texel_bytes() / 4 } else { 0 }
    }

    /// Once the GPU has finished: its texels and any stencil, where it was copied.
    pub fn take_texels(&mut self) -> Result<Option<[Vec<u8>; 2]>> {
        let Some((mut buffer, is_fixed)) = self.readback.take() else { return Ok(None) };
        let (texels, stencil) = buffer.fetch(self.bytes() as usize)?.split_at(self.texel_bytes() as usize);
        let mut texels = texels.to_vec();
        if is_fixed {
            widen_depth(&mut texels);
        }
        Ok(Some([texels, stencil.to_vec()]))
    }
}

#[derive(Default)]
pub(super) struct Snapshots {
    /// In order. Those before `next` have been recorded.
    pub outputs: Vec<Output>,
    next: usize,
    /// By texture: what a multisampled one is resolved to.
    resolved: FxHashMap<u32, Image>,
}

impl Snapshots {
    pub fn plan(script: &Script, textures: &Textures, has_images: bool) -> Self {
        let mut outputs = Self::list_outputs(script, textures, has_images);
        thin(&mut outputs, BUDGET, |step| matches!(script.steps.get(step + 1), Some(Step::Draw(_))));
        Self { outputs, ..Self::default() }
    }

    fn list_outputs(script: &Script, textures: &Textures, has_images: bool) -> Vec<Output> {
        let (mut outputs, mut usages, mut sizes) = (Vec::new(), FxHashMap::default(), FxHashMap::default());
        let ((mut begin, mut open), mut is_counting) = ((0, &[][..]), false);
        let mut temporaries = script.temporaries.iter().peekable();
        for (at, step) in script.steps.iter().enumerate() {
            while let Some(temporary) = temporaries.next_if(|temporary| temporary.step <= at) {
                sizes.insert(temporary.texture, temporary.size);
            }
            is_counting ^= matches!(step, Step::BeginCount { .. } | Step::EndCount { .. });
            let first = |texture| (Plane { texture, mip: 0, layer: 0 }, None);
            let attached = |open: &[Attachment]| open.iter().map(|&target| (target.plane, Some(target))).collect();
            let planes: Vec<(Plane, Option<Attachment>)> = match *step {
                Step::Barriers { ref images, .. } => {
                    usages.extend(script.barriers[images.range()].iter().map(|barrier| (barrier.texture, barrier.to)));
                    continue;
                }
                Step::Begin(ref pass) => {
                    (begin, open) = (at, &script.attachments[pass.attachments.range()]);
                    attached(open)
                }
                Step::Clear(..) | Step::Draw(_) | Step::EndCount { .. } => attached(open),
                Step::End => open.iter().filter_map(|target| Some((target.resolve?, None))).collect(),
                Step::Blit { destination, .. } | Step::Copy { destination, .. } => vec![(destination.plane, None)],
                Step::Zero(texture) => vec![first(texture)],
                Step::GenerateMips(texture) => vec![(Plane { texture, mip: 1, layer: 0 }, None)],
                Step::Dispatch(ref call, _) => {
                    let stored = |&bound| if let Bound::StorageTexture(texture) = bound { Some(texture) } else { None };
                    script.bindings[call.bindings.range()].iter().filter_map(stored).map(first).collect()
                }
                _ => continue,
            };
            for (plane, attachment) in planes {
                let (Image { info, usage, .. }, is_mips) =
                    (&textures.images[plane.texture], matches!(step, Step::GenerateMips(_)));
                let can_copy = info.samples > 1 || usage.contains(vk::ImageUsageFlags::TRANSFER_SRC);
                // Only one read after another takes no barrier.
                let read = if is_mips { Usage::CopySource } else { Usage::ReadOnlyDepth };
                outputs.push(Output {
                    step: at,
                    plane,
                    size: sizes
                        .get(&plane.texture)
                        .copied()
                        .filter(|_| plane.mip == 0)
                        .unwrap_or(info.mip_size(plane.mip)),
                    attachment,
                    begin,
                    usage: usages.get(&plane.texture).copied().unwrap_or(read),
                    format: info.format,
                    // A query must end in the render pass that it began in.
                    is_wanted: has_images && can_copy && !is_counting && !info.format.is_compressed(),
                    readback: None,
                });
            }
        }
        outputs
    }

    /// Records the copies for the steps that are `done`.
    pub fn record(&mut self, encoder: &mut Encoder, done: usize) -> Result<()> {
        let Self { outputs, next, resolved } = self;
        let due = *next..*next + outputs[*next..].partition_point(|output| output.step < done);
        *next = due.end;
        let mut wanted = outputs[due].iter_mut().filter(|output| output.is_wanted).peekable();
        let begin = wanted.peek().filter(|output| output.attachment.is_some()).map(|output| output.begin);
        let pass = begin.and_then(|begin| encoder.suspend_render_pass(&encoder.frame.script.steps[..=begin]));
        wanted.try_for_each(|output| Self::copy_out(encoder, output, resolved))?;
        pass.map_or(Ok(()), |pass| encoder.resume_render_pass(pass))
    }

    fn copy_out(encoder: &mut Encoder, output: &mut Output, resolved: &mut FxHashMap<u32, Image>) -> Result<()> {
        let Encoder { recorder, resources, .. } = encoder;
        let (Output { plane, size, usage, format, .. }, device) = (&*output, recorder.device);
        let (mut image, mut usage) = (&mut resources.textures.images[plane.texture], *usage);
        let mut readback = Buffer::new(device, "Capture readback", output.bytes(), MemoryUse::Transfer)?;
        readback.prepare_download(output.bytes() as usize)?;
        if image.info.samples > 1 {
            let info = TextureInfo { samples: 1, imported: false, ..image.info.clone() };
            let single = match resolved.entry(plane.texture) {
                Entry::Occupied(made) => made.into_mut(),
                Entry::Vacant(entry) => entry.insert(Image::new(device, &info)?),
            };
            (usage, image) = (resolve(recorder, (image, usage), single, *size)?, single);
        }
        let region = Region { plane: *plane, rect: Rect::whole(*size) };
        recorder.image_barriers(&[image.barrier(usage, Usage::CopySource)]);
        image.read(recorder, region, readback.raw);
        if *format == Format::DepthStencil {
            image.read_stencil(recorder, region, readback.raw, output.texel_bytes());
        }
        recorder.image_barriers(&[image.barrier(Usage::CopySource, usage)]);
        output.readback = Some((readback, image.format == vk::Format::D24_UNORM_S8_UINT));
        Ok(())
    }
}

/// Where the copies would take more than `room`, leaves steps out evenly: first those in the midst of draws, and never
/// the last.
fn thin(outputs: &mut [Output], mut room: u64, is_in_the_midst: impl Fn(usize) -> bool) {
    for kind in [false, true] {
        let wanted = |outputs: &[Output]| -> u64 {
            let wanted = outputs.iter().filter(|output| output.is_wanted && is_in_the_midst(output.step) == kind);
            wanted.map(Output::bytes).sum()
        };
        let (share, mut credit) = (room as f64 / wanted(outputs).max(1) as f64, 0.0);
        let steps = outputs.chunk_by_mut(|a, b| a.step == b.step).rev();
        for step in steps.filter(|step| is_in_the_midst(step[0].step) == kind) {
            let bytes = wanted(step);
            credit += share * bytes as f64;
            if credit > 0.0 {
                (credit, room) = (credit - bytes as f64, room.saturating_sub(bytes));
            } else {
                step.iter_mut().for_each(|output| output.is_wanted = false);
            }
        }
    }
}

/// Resolves as the end of a render pass does, and gives the usage that `single` is left in.
fn resolve(
    recorder: &mut Recorder,
    (image, usage): (&mut Image, Usage),
    single: &mut Image,
    size: (u32, u32),
) -> Result<Usage> {
    let (format, device) = (image.info.format, recorder.device);
    let (role, mode) = match format.is_depth() {
        true => (Usage::ResolvedDepth, vk::ResolveModeFlags::SAMPLE_ZERO),
        false => (Usage::ColorTarget, vk::ResolveModeFlags::AVERAGE),
    };
    let layout = image_state(role).1;
    let attachment = vk::RenderingAttachmentInfo::default().image_view(image.target_view(device, 0, 0)?);
    let attachment = attachment.image_layout(layout).resolve_mode(mode).resolve_image_layout(layout);
    let attachment = [attachment.resolve_image_view(single.target_view(device, 0, 0)?)];
    let info = vk::RenderingInfo::default().render_area(rect(Rect::whole(size))).layer_count(1);
    let info = match format {
        Format::Depth => info.depth_attachment(&attachment[0]),
        Format::DepthStencil => info.depth_attachment(&attachment[0]).stencil_attachment(&attachment[0]),
        _ => info.color_attachments(&attachment),
    };
    recorder.image_barriers(&[image.barrier(usage, role), single.barrier(Usage::UNDEFINED, role)]);
    // SAFETY: both images are targets of one format and size, in this layout. The default is to load and to store.
    unsafe {
        recorder.api().cmd_begin_rendering(recorder.commands, &info);
        recorder.api().cmd_end_rendering(recorder.commands);
    }
    recorder.image_barriers(&[image.barrier(role, usage)]);
    Ok(role)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_budget_goes_to_the_ends_of_runs_of_draws_first_and_is_spread_evenly() {
        let (plane, size, usage, format) =
            (Plane { texture: 0, mip: 0, layer: 0 }, (1, 1), Usage::ColorTarget, Format::R8);
        let output = |step| Output {
            step,
            plane,
            size,
            attachment: None,
            begin: 0,
            usage,
            format,
            is_wanted: true,
            readback: None,
        };
        for (room, kept) in [(10, "##########"), (6, ".#.##.#.##"), (2, "....#....#"), (1, ".........#")] {
            let mut outputs = Vec::from_iter((0..10).map(output));
            thin(&mut outputs, room, |step| step % 5 != 4);
            assert_eq!(String::from_iter(outputs.iter().map(|output| if output.is_wanted { '#' } else { '.' })), kept);
        }
    }
}
