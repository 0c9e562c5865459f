//! The `floor`: about the least that a GPU-driven frame can cost, in raw Vulkan with no checks.
//!
//! The CPU copies the moves to mapped memory and records a fixed list of commands: apply the moves, cull in a compute
//! shader, and one multi-draw per pass. It keeps no copy of the scene, and it appends instances in no steady order.

mod device;
mod pipelines;

use anyhow::{Result, ensure};
use ash::vk::{self, AccessFlags as Access, BufferUsageFlags as Usage, PipelineStageFlags as Stage};
use bytemuck::{bytes_of, cast_slice};

use super::Subject;
use super::instances::{self, Draw, Geometry};
use super::upload::{self, GROUP_SIZE, Moves, WORDS_PER_MOVE};
use crate::frame::image::{IMAGE_BYTES, Image, SIZE, TARGET_BYTES};
use crate::frame::scene::{Camera, Frame, Scene};
use device::{COLOR_FORMATS, DEPTH_FORMAT, Device, EXTENT, Mapped, Target};
use pipelines::{Bindings, Kernel};

/// Every handle belongs to `device`.
struct Floor {
    device: Device,
    object_count: u32,
    upload: Mapped,
    transforms: vk::Buffer,
    /// Each frame starts with a copy of these in `draws`.
    empty_draws: vk::Buffer,
    draw_count: u32,
    draws: vk::Buffer,
    /// The visible instances, positions and normals.
    streams: [vk::Buffer; 3],
    indices: vk::Buffer,
    colors: [Target; 3],
    depth: Target,
    scatter: Kernel,
    cull: Kernel,
    draw_bindings: Bindings,
    depth_pipeline: vk::Pipeline,
    gbuffer_pipeline: vk::Pipeline,
}

pub fn create(scene: &Scene) -> Result<Box<dyn Subject>> {
    let device = Device::new()?;
    let geometry = Geometry::new(scene);
    let (words, empty_draws) = (instances::instances(scene), instances::empty_draws(scene));
    let upload = device.mapped_buffer(Usage::STORAGE_BUFFER | Usage::TRANSFER_SRC, words.len() * WORDS_PER_MOVE * 4)?;
    let transforms = device.filled_buffer(Usage::STORAGE_BUFFER, cast_slice(&scene.transforms))?;
    let materials = device.filled_buffer(Usage::STORAGE_BUFFER, cast_slice(&scene.materials))?;
    let objects = device.filled_buffer(Usage::STORAGE_BUFFER, instances::culled_objects(scene).as_flattened())?;
    let visible = device.filled_buffer(Usage::STORAGE_BUFFER | Usage::VERTEX_BUFFER, &words)?;
    let draws = device.filled_buffer(Usage::STORAGE_BUFFER | Usage::INDIRECT_BUFFER, cast_slice(&empty_draws))?;
    let positions = device.filled_buffer(Usage::VERTEX_BUFFER, cast_slice(&geometry.positions))?;
    let normals = device.filled_buffer(Usage::VERTEX_BUFFER, cast_slice(&geometry.normals))?;
    let [albedo, normal, material] = COLOR_FORMATS.map(|format| device.target(format));
    let textures = (!scene.textures.is_empty()).then(|| device.texture_array(&scene.textures)).transpose()?;
    let draw_bindings = Bindings::new(&device, &[transforms, materials], textures)?;
    let fragment = if textures.is_some() { spirv!("instanced/mapped.frag") } else { spirv!("instanced/gbuffer.frag") };
    Ok(Box::new(Floor {
        object_count: words.len() as u32,
        streams: [visible, positions, normals],
        indices: device.filled_buffer(Usage::INDEX_BUFFER, &bytemuck::pod_collect_to_vec(&geometry.indices))?,
        colors: [albedo?, normal?, material?],
        depth: device.target(DEPTH_FORMAT)?,
        scatter: Kernel::new(&device, &spirv!("instanced/scatter.comp"), &[transforms, upload.buffer])?,
        cull: Kernel::new(&device, &spirv!("instanced/cull.comp"), &[transforms, objects, draws, visible])?,
        depth_pipeline: pipelines::graphics(&device, draw_bindings.layout, None)?,
        gbuffer_pipeline: pipelines::graphics(&device, draw_bindings.layout, Some(&fragment))?,
        draw_bindings,
        upload,
        transforms,
        empty_draws: device.filled_buffer(Usage::TRANSFER_SRC, cast_slice(&empty_draws))?,
        draw_count: empty_draws.len() as u32,
        draws,
        device,
    }))
}

impl Subject for Floor {
    fn submit(&mut self, frame: &Frame) -> Result<()> {
        ensure!(frame.replacements.is_empty(), "its objects cannot be replaced");
        // SAFETY: the last frame was waited for, so the GPU uses neither the upload nor the command buffer.
        unsafe {
            let moves = upload::pack_moves(frame.movers, frame.transforms, &mut *self.upload.words, 0);
            self.device.submit(|commands| {
                let recorder = Recorder { floor: self, device: &self.device.raw, commands };
                recorder.update(moves);
                recorder.cull(&frame.camera);
                recorder.draw(&frame.camera);
            })
        }
    }

    fn wait(&mut self) -> Result<()> {
        self.device.wait()
    }

    fn read(&mut self) -> Result<Image> {
        let readback = self.device.mapped_buffer(Usage::TRANSFER_DST, IMAGE_BYTES as usize)?;
        // SAFETY: the last frame was waited for, and the mapping is read only once the copy has finished.
        unsafe {
            self.device.submit(|commands| {
                Recorder { floor: self, device: &self.device.raw, commands }.copy_colors(readback.buffer);
            })?;
            self.device.wait()?;
            Ok(Image::new((SIZE, SIZE), cast_slice(&*readback.words)))
        }
    }
}

/// The steps of a frame. `commands` is recording and outside any pass, and all of `floor` belongs to `device`.
struct Recorder<'a> {
    floor: &'a Floor,
    device: &'a ash::Device,
    commands: vk::CommandBuffer,
}

impl Recorder<'_> {
    /// Empties the draws and applies the moves.
    fn update(&self, moves: Moves) {
        let Self { floor, device, commands } = *self;
        let draws = vk::BufferCopy::default().size(u64::from(floor.draw_count) * size_of::<Draw>() as u64);
        // SAFETY: both buffers hold all the draws.
        unsafe { device.cmd_copy_buffer(commands, floor.empty_draws, floor.draws, &[draws]) };
        match moves {
            Moves::None => {}
            Moves::Copy { source, target, size } => {
                let region = vk::BufferCopy { src_offset: source.into(), dst_offset: target.into(), size: size.into() };
                // SAFETY: the movers are objects of the scene, so the region lies within both buffers.
                unsafe { device.cmd_copy_buffer(commands, floor.upload.buffer, floor.transforms, &[region]) };
            }
            Moves::Scatter(scatter) => self.dispatch(&floor.scatter, bytes_of(&scatter), scatter.groups()),
        }
        self.barrier(Stage::TRANSFER | Stage::COMPUTE_SHADER, Stage::COMPUTE_SHADER | Stage::VERTEX_SHADER);
    }

    fn cull(&self, camera: &Camera) {
        let groups = self.floor.object_count.div_ceil(GROUP_SIZE);
        self.dispatch(&self.floor.cull, cast_slice(&camera.frustum_planes()), groups);
        self.barrier(Stage::COMPUTE_SHADER, Stage::DRAW_INDIRECT | Stage::VERTEX_INPUT);
    }

    fn draw(&self, camera: &Camera) {
        let Self { floor, device, commands } = *self;
        let attachment = |target: Target| {
            vk::RenderingAttachmentInfo::default()
                .image_view(target.view)
                .image_layout(vk::ImageLayout::GENERAL)
                .load_op(vk::AttachmentLoadOp::CLEAR)
                .store_op(vk::AttachmentStoreOp::STORE)
        };
        self.bind(vk::PipelineBindPoint::GRAPHICS, &floor.draw_bindings, bytes_of(&camera.view_projection()));
        // SAFETY: the buffers were created for these uses.
        unsafe {
            device.cmd_bind_vertex_buffers(commands, 0, &floor.streams, &[0; 3]);
            device.cmd_bind_index_buffer(commands, floor.indices, 0, vk::IndexType::UINT16);
        }
        let depth = attachment(floor.depth);
        self.pass(floor.depth_pipeline, &[], &depth);
        let depth_tests = Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS;
        self.barrier(depth_tests, depth_tests);
        self.pass(floor.gbuffer_pipeline, &floor.colors.map(attachment), &depth.load_op(vk::AttachmentLoadOp::LOAD));
    }

    /// Copies the colour targets, one after another, to a buffer that the host will read.
    fn copy_colors(&self, buffer: vk::Buffer) {
        self.barrier(Stage::COLOR_ATTACHMENT_OUTPUT, Stage::TRANSFER);
        let layer = vk::ImageSubresourceLayers::default().aspect_mask(vk::ImageAspectFlags::COLOR).layer_count(1);
        let region = vk::BufferImageCopy::default().image_subresource(layer).image_extent(EXTENT.into());
        for (index, Target { image, .. }) in (0..).zip(self.floor.colors) {
            let regions = [region.buffer_offset(u64::from(index * TARGET_BYTES))];
            // SAFETY: the buffer holds all three targets, which are in the general layout.
            unsafe {
                self.device.cmd_copy_image_to_buffer(self.commands, image, vk::ImageLayout::GENERAL, buffer, &regions)
            };
        }
        self.barrier(Stage::TRANSFER, Stage::HOST);
    }

    fn pass(
        &self,
        pipeline: vk::Pipeline,
        colors: &[vk::RenderingAttachmentInfo],
        depth: &vk::RenderingAttachmentInfo,
    ) {
        let Self { floor, device, commands } = *self;
        let info = vk::RenderingInfo::default().render_area(EXTENT.into()).layer_count(1);
        // SAFETY: the pipeline was made for these targets, and `draw` has bound all that it reads.
        unsafe {
            device.cmd_begin_rendering(commands, &info.color_attachments(colors).depth_attachment(depth));
            device.cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
            device.cmd_draw_indexed_indirect(commands, floor.draws, 0, floor.draw_count, size_of::<Draw>() as u32);
            device.cmd_end_rendering(commands);
        }
    }

    fn dispatch(&self, kernel: &Kernel, constants: &[u8], groups: u32) {
        self.bind(vk::PipelineBindPoint::COMPUTE, &kernel.bindings, constants);
        // SAFETY: the kernel's set and constants are bound, and it ignores invocations past its count.
        unsafe {
            self.device.cmd_bind_pipeline(self.commands, vk::PipelineBindPoint::COMPUTE, kernel.pipeline);
            self.device.cmd_dispatch(self.commands, groups, 1, 1);
        }
    }

    fn bind(&self, point: vk::PipelineBindPoint, &Bindings { layout, ref sets }: &Bindings, constants: &[u8]) {
        // SAFETY: the sets were made for the layout, whose push-constant range holds `constants`.
        unsafe {
            self.device.cmd_bind_descriptor_sets(self.commands, point, layout, 0, sets, &[]);
            self.device.cmd_push_constants(self.commands, layout, vk::ShaderStageFlags::ALL, 0, constants);
        }
    }

    /// Makes what `source` wrote visible to `target`.
    fn barrier(&self, source: Stage, target: Stage) {
        let memory = vk::MemoryBarrier::default()
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE);
        // SAFETY: no pass is open, and these access flags suit every stage.
        unsafe {
            self.device.cmd_pipeline_barrier(self.commands, source, target, Default::default(), &[memory], &[], &[])
        };
    }
}
