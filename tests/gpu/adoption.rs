//! A context on the host's own device: what it needs, the shared queue, and semaphores.

use std::thread::sleep;
use std::time::Duration;

use scoria::ash::vk::{self, Handle};
use scoria::*;

use crate::host::{Host, adopt};
use crate::support::*;

#[test]
fn contexts_draw_on_the_hosts_device_and_leave_it_working() {
    let host = Host::new();
    for number in [1.0, 2.0] {
        let gpu = adopt(&host.vulkan);
        gpu.tile(1, &gpu.paint(&gpu.shader(&[Pass::paint()]), number));
        assert_eq!(gpu.row(3), [0.0, number, 0.0]);
        let handles = |vulkan: VulkanDevice| (vulkan.instance, vulkan.physical_device, vulkan.device, vulkan.queue);
        assert_eq!(handles(gpu.vulkan_device()), handles(host.vulkan));
    }
}

#[test]
fn a_device_that_does_not_fit_is_refused_with_the_cause() {
    let host = Host::new();
    let refuse = |desc: ContextDesc, change: fn(&mut VulkanDevice), status, cause| {
        let mut vulkan = host.vulkan;
        change(&mut vulkan);
        // SAFETY: each of these is refused before the device is used.
        assert_fails(unsafe { Context::adopt(&desc, &vulkan) }, status, cause);
    };
    let (plain, bad, lacking) = (ContextDesc::default(), Status::InvalidArgument, Status::Unsupported);
    refuse(plain, |vulkan| vulkan.features.v13.dynamic_rendering = 0, lacking, "was created without dynamicRendering");
    refuse(plain, |vulkan| vulkan.api_version = vk::API_VERSION_1_2, lacking, "Vulkan 1.2, not 1.3");
    refuse(plain, |vulkan| vulkan.queue_family = 99, lacking, "a graphics and compute queue");
    refuse(plain, |vulkan| vulkan.instance = Default::default(), bad, "the instance is null");
    refuse(plain, |vulkan| vulkan.physical_device = Default::default(), bad, "the physical device is null");
    refuse(plain, |vulkan| vulkan.device = Default::default(), bad, "the device is null");
    refuse(plain, |vulkan| vulkan.queue = Default::default(), bad, "the queue is null");
    refuse(ContextDesc { validation: true, ..plain }, |_| {}, bad, "validation");
    refuse(ContextDesc { device_name: "any", ..plain }, |_| {}, bad, "device name");
}

#[test]
fn optional_features_that_the_host_left_off_are_not_used() {
    let mut host = Host::new();
    host.vulkan.features.core.pipeline_statistics_query = vk::FALSE;
    let gpu = adopt(&host.vulkan);
    assert_fails(gpu.request_fragment_count(), Status::Unsupported, "pipeline statistics");
}

#[test]
fn a_submit_waits_for_and_signals_the_hosts_timelines() {
    let host = Host::new();
    let (gpu, [start, end]) = (adopt(&host.vulkan), [(); 2].map(|()| host.semaphore(vk::SemaphoreType::TIMELINE)));
    let reaches = |semaphore, value, milliseconds: u64| {
        let (semaphores, values) = ([semaphore], [value]);
        let info = vk::SemaphoreWaitInfo::default().semaphores(&semaphores).values(&values);
        // SAFETY: the semaphore is a timeline of this device.
        unsafe { host.device.wait_semaphores(&info, milliseconds * 1_000_000) }.is_ok()
    };
    // SAFETY: both are this device's, and `start` gets its signal below.
    unsafe {
        gpu.wait_semaphore(start, 99).and(gpu.signal_semaphore(end, 99)).unwrap();
        gpu.record(|cmd| cmd.clear(Clear::DEPTH));
        assert_fails(gpu.submit(), Status::InvalidCommand, "no target");

        gpu.wait_semaphore(start, 5).and(gpu.signal_semaphore(end, 7)).unwrap();
        assert_fails(gpu.signal_semaphore(end, 7), Status::InvalidArgument, "already given");
        assert_fails(gpu.wait_semaphore(Default::default(), 0), Status::InvalidArgument, "null");
        assert_fails(gpu.wait_semaphore(gpu.vulkan_timeline().unwrap().0, 9), Status::InvalidArgument, "own timeline");
        gpu.send();
        let (ours, submit) = gpu.vulkan_timeline().unwrap();
        let ran_early = reaches(end, 7, 200) || reaches(ours, submit, 0);
        host.device.signal_semaphore(&vk::SemaphoreSignalInfo::default().semaphore(start).value(5)).unwrap();
        assert!(!ran_early && reaches(end, 7, 60_000) && reaches(ours, submit, 60_000));
    }
    gpu.send();
    gpu.wait_idle().unwrap();
    assert!(!reaches(end, 8, 0), "the rejected submit's signal was kept");
}

#[test]
fn the_host_and_scoria_take_turns_on_the_queue() {
    let host = Host::new();
    let gpu = adopt(&host.vulkan);
    let context: &Context = &gpu;
    std::thread::scope(|scope| {
        let submitter = scope.spawn(|| (0..300).for_each(|_| _ = context.submit().unwrap()));
        while !submitter.is_finished() {
            let turn = |_| {
                let before = context.vulkan_timeline().unwrap().1;
                host.submit(&[], &[], |_| sleep(Duration::from_millis(1)));
                context.submit().unwrap();
                assert_eq!(context.vulkan_timeline().unwrap().1, before + 1, "another thread submitted meanwhile");
                assert_fails(context.with_queue(drop), Status::InvalidArgument, "locked the queue already");
            };
            context.with_queue(turn).unwrap();
            sleep(Duration::from_millis(1));
        }
    });
}

#[test]
fn the_c_api_turns_features_on_in_the_hosts_chain_and_keeps_the_hosts_own() {
    let host = Host::new();
    let enable = |chain: &mut vk::PhysicalDeviceFeatures2| {
        // SAFETY: the descriptor comes from its initialiser, and the handles are the host's.
        unsafe {
            let mut device = std::mem::zeroed();
            ffi::scoria_vulkan_device_init(&raw mut device, size_of_val(&device));
            device.instance = host.vulkan.instance.as_raw() as _;
            device.physical_device = host.vulkan.physical_device.as_raw() as _;
            c_result(ffi::scoria_vulkan_enable_features(&device, std::ptr::from_mut(chain).cast()))
        }
    };
    let (mut features, mut other) = (VulkanFeatures::default(), vk::PhysicalDeviceRobustness2FeaturesEXT::default());
    features.v12.draw_indirect_count = vk::TRUE;
    let mut chain = features.chain().push_next(&mut other);
    assert_eq!([enable(&mut chain), enable(&mut chain)], [Ok(()), Ok(())]);
    assert_eq!([chain.features.multi_draw_indirect, chain.features.geometry_shader], [1, 0]);
    assert_eq!([features.v13.synchronization2, features.v12.draw_indirect_count, other.null_descriptor], [1, 1, 0]);

    let mut alone = vk::PhysicalDeviceFeatures2::default();
    assert!(enable(&mut alone).unwrap_err().contains("no VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES"));
    alone.p_next = (&raw mut alone).cast();
    assert!(enable(&mut alone).unwrap_err().contains("loop"));
}
