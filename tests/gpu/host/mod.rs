//! A host with Vulkan code of its own: a device, images and semaphores. It destroys them all itself, so the validation
//! layer speaks up if Scoria has done so too.

pub mod display;
pub mod shim;

use std::cell::RefCell;

use scoria::ash::{self, vk};
use scoria::*;

use crate::support::{Gpu, Silence, is_strict};

type Cleanup = Box<dyn FnOnce(&ash::Device)>;

/// A context on a host's device. Drop it before the host.
pub fn adopt(vulkan: &VulkanDevice) -> Gpu {
    let desc = ContextDesc { strict: is_strict(), ..ContextDesc::default() };
    // SAFETY: the device is as described, and each test uses its queue from one thread or under the lock.
    Gpu::around(unsafe { Context::adopt(&desc, vulkan) }.unwrap())
}

pub struct Host {
    pub vulkan: VulkanDevice,
    pub instance: ash::Instance,
    pub device: ash::Device,
    cleanups: RefCell<Vec<Cleanup>>,
    /// Lends its instance, with the validation layer on it.
    _lender: Context,
    _silence: Silence,
}

impl Host {
    pub fn new() -> Self {
        Self::with_features(|_| {})
    }

    /// Its device is created with the features that Scoria asks for, as `change` leaves them.
    pub fn with_features(change: impl FnOnce(&mut VulkanFeatures)) -> Self {
        let lender = Context::new(&ContextDesc { validation: true, ..ContextDesc::default() }).unwrap();
        let mut vulkan = VulkanDevice { features: VulkanFeatures::default(), ..lender.vulkan_device() };
        let functions = ash::StaticFn { get_instance_proc_addr: vulkan.get_instance_proc_addr.unwrap() };
        let queues =
            [vk::DeviceQueueCreateInfo::default().queue_family_index(vulkan.queue_family).queue_priorities(&[1.0])];
        let extensions = VulkanDevice::WINDOW_DEVICE_EXTENSIONS.map(|name| name.as_ptr());
        let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
        // SAFETY: the lender's handles last as long as it does.
        let (instance, device) = unsafe {
            vulkan.enable_features().unwrap();
            change(&mut vulkan.features);
            let (instance, mut features) = (ash::Instance::load(&functions, vulkan.instance), vulkan.features);
            let device = instance.create_device(vulkan.physical_device, &info.push_next(&mut features.chain()), None);
            let device = device.unwrap();
            (vulkan.device, vulkan.queue) = (device.handle(), device.get_device_queue(vulkan.queue_family, 0));
            (instance, device)
        };
        Self {
            vulkan,
            instance,
            device,
            cleanups: RefCell::default(),
            _silence: Silence(lender.diagnostics()),
            _lender: lender,
        }
    }

    fn later(&self, cleanup: impl FnOnce(&ash::Device) + 'static) {
        self.cleanups.borrow_mut().push(Box::new(cleanup));
    }

    fn allocate(&self, needs: vk::MemoryRequirements, flags: vk::MemoryPropertyFlags) -> vk::DeviceMemory {
        // SAFETY: the type is one of the device's, and the memory is freed after what is bound to it.
        unsafe {
            let types = self.instance.get_physical_device_memory_properties(self.vulkan.physical_device).memory_types;
            let fits =
                |&at: &u32| needs.memory_type_bits >> at & 1 != 0 && types[at as usize].property_flags.contains(flags);
            let info = vk::MemoryAllocateInfo::default().allocation_size(needs.size);
            let memory =
                self.device.allocate_memory(&info.memory_type_index((0..32).find(fits).unwrap()), None).unwrap();
            self.later(move |device| device.free_memory(memory, None));
            memory
        }
    }

    /// A 2D image that holds nothing. Scoria is to leave it in the layout `GENERAL`.
    pub fn image(&self, format: vk::Format, usage: vk::ImageUsageFlags, width: u32, height: u32) -> VulkanImage {
        let info = vk::ImageCreateInfo::default().image_type(vk::ImageType::TYPE_2D).format(format).usage(usage);
        let info = info.extent(vk::Extent3D { width, height, depth: 1 }).mip_levels(1).array_layers(1);
        // SAFETY: the tests ask only for formats that the device has.
        let image = unsafe {
            let image = self.device.create_image(&info.samples(vk::SampleCountFlags::TYPE_1), None).unwrap();
            let memory = self.allocate(self.device.get_image_memory_requirements(image), Default::default());
            self.device.bind_image_memory(image, memory, 0).unwrap();
            self.later(move |device| device.destroy_image(image, None));
            image
        };
        let (entry_layout, exit_layout) = (vk::ImageLayout::UNDEFINED, vk::ImageLayout::GENERAL);
        VulkanImage { image, format, usage, width, height, entry_layout, exit_layout, ..VulkanImage::default() }
    }

    pub fn semaphore(&self, kind: vk::SemaphoreType) -> vk::Semaphore {
        let mut kind = vk::SemaphoreTypeCreateInfo::default().semaphore_type(kind);
        // SAFETY: timelines are enabled.
        unsafe {
            let semaphore =
                self.device.create_semaphore(&vk::SemaphoreCreateInfo::default().push_next(&mut kind), None);
            self.later(move |device| device.destroy_semaphore(semaphore.unwrap(), None));
            semaphore.unwrap()
        }
    }

    /// Submits what `record` records, between binary semaphores. It does not wait.
    pub fn submit(&self, waits: &[vk::Semaphore], signals: &[vk::Semaphore], record: impl FnOnce(vk::CommandBuffer)) {
        let pool = vk::CommandPoolCreateInfo::default().queue_family_index(self.vulkan.queue_family);
        let stages = vec![vk::PipelineStageFlags::ALL_COMMANDS; waits.len()];
        let submit =
            vk::SubmitInfo::default().wait_semaphores(waits).wait_dst_stage_mask(&stages).signal_semaphores(signals);
        // SAFETY: the pool is new, and is destroyed once the device is idle.
        unsafe {
            let pool = self.device.create_command_pool(&pool, None).unwrap();
            self.later(move |device| device.destroy_command_pool(pool, None));
            let info = vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let buffers = self.device.allocate_command_buffers(&info).unwrap();
            self.device.begin_command_buffer(buffers[0], &Default::default()).unwrap();
            record(buffers[0]);
            self.device.end_command_buffer(buffers[0]).unwrap();
            self.device
                .queue_submit(self.vulkan.queue, &[submit.command_buffers(&buffers)], vk::Fence::null())
                .unwrap();
        }
    }

    /// Changes a colour image's layout, after all earlier work and before all later work.
    pub fn transition(
        &self,
        commands: vk::CommandBuffer,
        image: &VulkanImage,
        from: vk::ImageLayout,
        to: vk::ImageLayout,
    ) {
        let (all, any) =
            (vk::PipelineStageFlags::ALL_COMMANDS, vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE);
        let barrier = vk::ImageMemoryBarrier::default().image(image.image).subresource_range(COLOR);
        let barrier = barrier.old_layout(from).new_layout(to).src_access_mask(any).dst_access_mask(any);
        // SAFETY: the buffer is being recorded.
        unsafe { self.device.cmd_pipeline_barrier(commands, all, all, Default::default(), &[], &[], &[barrier]) }
    }

    /// Fills a colour image, and leaves it as a copy destination with no barrier after the write.
    pub fn clear(&self, image: &VulkanImage, float32: [f32; 4], signals: &[vk::Semaphore]) {
        let layout = vk::ImageLayout::TRANSFER_DST_OPTIMAL;
        self.submit(&[], signals, |commands| {
            self.transition(commands, image, vk::ImageLayout::UNDEFINED, layout);
            // SAFETY: the image is in this layout.
            unsafe {
                self.device.cmd_clear_color_image(
                    commands,
                    image.image,
                    layout,
                    &vk::ClearColorValue { float32 },
                    &[COLOR],
                )
            }
        });
    }

    /// The texels of a colour image that is in its exit layout, and stays so. In `GENERAL` there is no barrier at all.
    pub fn read(&self, image: &VulkanImage, waits: &[vk::Semaphore]) -> Vec<[u8; 4]> {
        let (count, general) = ((image.width * image.height) as usize, vk::ImageLayout::GENERAL);
        let layers = vk::ImageSubresourceLayers::default().aspect_mask(COLOR.aspect_mask).layer_count(1);
        let extent = vk::Extent3D { width: image.width, height: image.height, depth: 1 };
        let regions = [vk::BufferImageCopy::default().image_subresource(layers).image_extent(extent)];
        let info = vk::BufferCreateInfo::default().size(4 * count as u64).usage(vk::BufferUsageFlags::TRANSFER_DST);
        let visible = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        let transition = |commands, from, to| (from != to).then(|| self.transition(commands, image, from, to));
        // SAFETY: the buffer holds the image, and is read once the queue is idle.
        unsafe {
            let buffer = self.device.create_buffer(&info, None).unwrap();
            let memory = self.allocate(self.device.get_buffer_memory_requirements(buffer), visible);
            self.device.bind_buffer_memory(buffer, memory, 0).unwrap();
            self.submit(waits, &[], |commands| {
                transition(commands, image.exit_layout, general);
                self.device.cmd_copy_image_to_buffer(commands, image.image, general, buffer, &regions);
                transition(commands, general, image.exit_layout);
            });
            self.device.queue_wait_idle(self.vulkan.queue).unwrap();
            self.device.destroy_buffer(buffer, None);
            let texels = self.device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default()).unwrap();
            std::slice::from_raw_parts(texels.cast(), count).to_vec()
        }
    }
}

const COLOR: vk::ImageSubresourceRange = vk::ImageSubresourceRange {
    aspect_mask: vk::ImageAspectFlags::COLOR,
    base_mip_level: 0,
    level_count: 1,
    base_array_layer: 0,
    layer_count: 1,
};

impl Drop for Host {
    fn drop(&mut self) {
        // SAFETY: every context on the device is gone.
        unsafe {
            self.device.device_wait_idle().unwrap();
            self.cleanups.take().into_iter().rev().for_each(|cleanup| cleanup(&self.device));
            self.device.destroy_device(None);
        }
    }
}
