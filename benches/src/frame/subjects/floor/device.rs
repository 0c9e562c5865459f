//! The floor's Vulkan 1.3 device, with its one queue and command buffer, its buffers and its images.
//!
//! The device owns all that it creates: each handle and mapping that it returns is valid until the device is dropped.

use std::cell::RefCell;
use std::{ptr, slice};

use anyhow::{Context, Result};
use ash::vk;

use crate::frame::image::SIZE;
use crate::frame::scene::{TEXTURE_SIZE, Texture};

pub const COLOR_FORMATS: [vk::Format; 3] =
    [vk::Format::R8G8B8A8_SRGB, vk::Format::A2B10G10R10_UNORM_PACK32, vk::Format::R8G8B8A8_UNORM];
pub const DEPTH_FORMAT: vk::Format = vk::Format::D32_SFLOAT;
pub const EXTENT: vk::Extent2D = vk::Extent2D { width: SIZE, height: SIZE };

type Destructor = Box<dyn FnOnce(&ash::Device)>;
pub type Destroy<T> = unsafe fn(&ash::Device, T, Option<&vk::AllocationCallbacks<'_>>);

pub struct Device {
    pub raw: ash::Device,
    /// Recording only inside `submit`.
    commands: vk::CommandBuffer,
    pool: vk::CommandPool,
    queue: vk::Queue,
    fence: vk::Fence,
    memory_types: vk::PhysicalDeviceMemoryProperties,
    destructors: RefCell<Vec<Destructor>>,
    instance: ash::Instance,
    /// Keeps the loader in memory.
    _entry: ash::Entry,
}

/// A buffer in host-coherent memory.
pub struct Mapped {
    pub buffer: vk::Buffer,
    pub words: *mut [u32],
}

/// A render target or a texture, always in the general layout.
#[derive(Clone, Copy)]
pub struct Target {
    pub image: vk::Image,
    pub view: vk::ImageView,
}

impl Device {
    pub fn new() -> Result<Self> {
        // SAFETY: the loader is the system's, and each create-info's pointers outlive its call.
        unsafe {
            let entry = ash::Entry::load()?;
            let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
            let instance =
                entry.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
            let devices = instance.enumerate_physical_devices()?.into_iter();
            let kind = |&device: &_| instance.get_physical_device_properties(device).device_type;
            let physical = devices.min_by_key(|device| kind(device) != vk::PhysicalDeviceType::DISCRETE_GPU);
            let physical = physical.context("there is no Vulkan device")?;
            let families = instance.get_physical_device_queue_family_properties(physical);
            let needed = vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE;
            let family = families.iter().position(|family| family.queue_flags.contains(needed));
            let family = family.context("the device has no graphics queue")? as u32;

            let queues = [vk::DeviceQueueCreateInfo::default().queue_family_index(family).queue_priorities(&[1.0])];
            let features =
                vk::PhysicalDeviceFeatures::default().multi_draw_indirect(true).draw_indirect_first_instance(true);
            let mut features_1_3 =
                vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true).maintenance4(true);
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_features(&features);
            let raw = instance.create_device(physical, &info.push_next(&mut features_1_3), None)?;

            let pool =
                raw.create_command_pool(&vk::CommandPoolCreateInfo::default().queue_family_index(family), None)?;
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let device = Self {
                commands: raw.allocate_command_buffers(&info)?[0],
                pool,
                queue: raw.get_device_queue(family, 0),
                fence: raw.create_fence(&Default::default(), None)?,
                memory_types: instance.get_physical_device_memory_properties(physical),
                destructors: RefCell::default(),
                raw,
                instance,
                _entry: entry,
            };
            device.own(device.pool, ash::Device::destroy_command_pool);
            device.own(device.fence, ash::Device::destroy_fence);
            Ok(device)
        }
    }

    /// Has `handle` destroyed with the device.
    ///
    /// # Safety
    /// `handle` must come from this device, and nothing else may destroy it.
    pub unsafe fn own<T: Copy + 'static>(&self, handle: T, destroy: Destroy<T>) -> T {
        // SAFETY: this runs once, when the device is idle and about to be destroyed.
        self.destructors.borrow_mut().push(Box::new(move |device| unsafe { destroy(device, handle, None) }));
        handle
    }

    /// Recycles the command buffer, records into it and submits it.
    ///
    /// # Safety
    /// The last submit must have been waited for, and `record` must record valid commands.
    pub unsafe fn submit(&self, record: impl FnOnce(vk::CommandBuffer)) -> Result<()> {
        let begin = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        let submit = vk::SubmitInfo::default().command_buffers(slice::from_ref(&self.commands));
        // SAFETY: the caller has waited, so neither the fence nor the command buffer is pending.
        unsafe {
            self.raw.reset_fences(&[self.fence])?;
            self.raw.reset_command_pool(self.pool, vk::CommandPoolResetFlags::empty())?;
            self.raw.begin_command_buffer(self.commands, &begin)?;
            record(self.commands);
            self.raw.end_command_buffer(self.commands)?;
            Ok(self.raw.queue_submit(self.queue, &[submit], self.fence)?)
        }
    }

    pub fn wait(&self) -> Result<()> {
        // SAFETY: the fence belongs to this device.
        Ok(unsafe { self.raw.wait_for_fences(&[self.fence], true, u64::MAX) }?)
    }

    pub fn mapped_buffer(&self, usage: vk::BufferUsageFlags, size: usize) -> Result<Mapped> {
        let coherent = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let (buffer, memory) = self.buffer(usage, size, coherent)?;
        // SAFETY: the memory is new and host-visible.
        let start = unsafe { self.raw.map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty()) }?;
        Ok(Mapped { buffer, words: ptr::slice_from_raw_parts_mut(start.cast(), size / 4) })
    }

    /// A device-local buffer that holds `words`. Call it only while the device is idle, as it leaves it.
    pub fn filled_buffer(&self, usage: vk::BufferUsageFlags, words: &[u32]) -> Result<vk::Buffer> {
        let size = size_of_val(words);
        let usage = usage | vk::BufferUsageFlags::TRANSFER_DST;
        let (buffer, _) = self.buffer(usage, size, vk::MemoryPropertyFlags::DEVICE_LOCAL)?;
        let staging = self.mapped_buffer(vk::BufferUsageFlags::TRANSFER_SRC, size)?;
        let regions = [vk::BufferCopy::default().size(size as u64)];
        // SAFETY: both buffers are new and hold `size` bytes, and the device is idle.
        unsafe {
            (*staging.words).copy_from_slice(words);
            self.submit(|commands| self.raw.cmd_copy_buffer(commands, staging.buffer, buffer, &regions))?;
        }
        self.wait().map(|()| buffer)
    }

    /// A render target. Call it only while the device is idle, as it leaves it.
    pub fn target(&self, format: vk::Format) -> Result<Target> {
        let (usage, aspect) = match format {
            DEPTH_FORMAT => (vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT, vk::ImageAspectFlags::DEPTH),
            _ => {
                (vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::TRANSFER_SRC, vk::ImageAspectFlags::COLOR)
            }
        };
        self.image(format, (EXTENT, 1), usage, aspect)
    }

    /// An array with these layers, and its sampler. Call it only while the device is idle, as it leaves it.
    pub fn texture_array(&self, layers: &[Texture]) -> Result<vk::DescriptorImageInfo> {
        let (extent, count) = (vk::Extent2D { width: TEXTURE_SIZE, height: TEXTURE_SIZE }, layers.len() as u32);
        let (usage, aspect) =
            (vk::ImageUsageFlags::SAMPLED | vk::ImageUsageFlags::TRANSFER_DST, vk::ImageAspectFlags::COLOR);
        let Target { image, view } = self.image(vk::Format::R8G8B8A8_SRGB, (extent, count), usage, aspect)?;
        let staging = self.mapped_buffer(vk::BufferUsageFlags::TRANSFER_SRC, size_of_val(layers))?;
        let all = vk::ImageSubresourceLayers::default().aspect_mask(aspect).layer_count(count);
        let regions = [vk::BufferImageCopy::default().image_subresource(all).image_extent(extent.into())];
        let filtering = vk::SamplerCreateInfo::default().min_filter(vk::Filter::LINEAR).mag_filter(vk::Filter::LINEAR);
        let image_layout = vk::ImageLayout::GENERAL;
        // SAFETY: the buffer is new and holds all layers, and the device is idle.
        let sampler = unsafe {
            bytemuck::cast_slice_mut(&mut *staging.words).copy_from_slice(layers.as_flattened());
            self.submit(|commands| {
                self.raw.cmd_copy_buffer_to_image(commands, staging.buffer, image, image_layout, &regions)
            })?;
            self.own(self.raw.create_sampler(&filtering, None)?, ash::Device::destroy_sampler)
        };
        self.wait().map(|()| vk::DescriptorImageInfo { sampler, image_view: view, image_layout })
    }

    /// The view of one that is sampled is an array.
    fn image(
        &self,
        format: vk::Format,
        (extent, layers): (vk::Extent2D, u32),
        usage: vk::ImageUsageFlags,
        aspect: vk::ImageAspectFlags,
    ) -> Result<Target> {
        let is_array = usage.contains(vk::ImageUsageFlags::SAMPLED);
        let info = vk::ImageCreateInfo::default()
            .image_type(vk::ImageType::TYPE_2D)
            .format(format)
            .extent(extent.into())
            .mip_levels(1)
            .array_layers(layers)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage);
        let range = vk::ImageSubresourceRange::default().aspect_mask(aspect).level_count(1).layer_count(layers);
        // SAFETY: the image is bound before its view is made or its layout is set, and the device is idle.
        unsafe {
            let image = self.own(self.raw.create_image(&info, None)?, ash::Device::destroy_image);
            let requirements = self.raw.get_image_memory_requirements(image);
            self.raw.bind_image_memory(
                image,
                self.allocate(requirements, vk::MemoryPropertyFlags::DEVICE_LOCAL)?,
                0,
            )?;
            let info = vk::ImageViewCreateInfo::default()
                .image(image)
                .view_type(if is_array { vk::ImageViewType::TYPE_2D_ARRAY } else { vk::ImageViewType::TYPE_2D })
                .format(format)
                .subresource_range(range);
            let view = self.own(self.raw.create_image_view(&info, None)?, ash::Device::destroy_image_view);
            let layout = [vk::ImageMemoryBarrier::default()
                .image(image)
                .subresource_range(range)
                .new_layout(vk::ImageLayout::GENERAL)];
            let all = vk::PipelineStageFlags::ALL_COMMANDS;
            self.submit(|commands| {
                self.raw.cmd_pipeline_barrier(commands, all, all, Default::default(), &[], &[], &layout)
            })?;
            self.wait().map(|()| Target { image, view })
        }
    }

    fn buffer(
        &self,
        usage: vk::BufferUsageFlags,
        size: usize,
        flags: vk::MemoryPropertyFlags,
    ) -> Result<(vk::Buffer, vk::DeviceMemory)> {
        let info = vk::BufferCreateInfo::default().size(size as u64).usage(usage);
        // SAFETY: the memory is allocated to the buffer's own requirements.
        unsafe {
            let buffer = self.own(self.raw.create_buffer(&info, None)?, ash::Device::destroy_buffer);
            let memory = self.allocate(self.raw.get_buffer_memory_requirements(buffer), flags)?;
            self.raw.bind_buffer_memory(buffer, memory, 0)?;
            Ok((buffer, memory))
        }
    }

    fn allocate(
        &self,
        requirements: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
        let (index, _) = (0..)
            .zip(self.memory_types.memory_types_as_slice())
            .find(|(index, kind)| {
                requirements.memory_type_bits >> index & 1 != 0 && kind.property_flags.contains(flags)
            })
            .with_context(|| format!("the device has no {flags:?} memory"))?;
        let info = vk::MemoryAllocateInfo::default().allocation_size(requirements.size).memory_type_index(index);
        // SAFETY: the memory type is one of the device's.
        Ok(unsafe { self.own(self.raw.allocate_memory(&info, None)?, ash::Device::free_memory) })
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        // SAFETY: the device is idle or lost when its objects are destroyed, and nothing uses it afterwards.
        unsafe {
            _ = self.raw.device_wait_idle();
            self.destructors.take().into_iter().rev().for_each(|destroy| destroy(&self.raw));
            self.raw.destroy_device(None);
            self.instance.destroy_instance(None);
        }
    }
}
