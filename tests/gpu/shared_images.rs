//! The host's images imported, and ours exported. The host adds as few barriers as the docs allow.

use scoria::ash::vk::{self, ImageLayout as L, ImageUsageFlags as U};
use scoria::*;

use crate::host::{Host, adopt};
use crate::support::*;

const FLOAT: vk::Format = vk::Format::R32_SFLOAT;

fn import(gpu: &Gpu, image: &VulkanImage) -> Result<Texture> {
    // SAFETY: the host made the image, and outlives the context.
    unsafe { gpu.import_texture("theirs", image) }
}

fn as_floats(texels: Vec<[u8; 4]>) -> Vec<f32> {
    texels.into_iter().map(f32::from_ne_bytes).collect()
}

#[test]
fn scoria_draws_to_the_hosts_colour_and_depth_in_every_depth_format() {
    let host = Host::new();
    let gpu = adopt(&host.vulkan);
    let (shader, camera) = (gpu.shader(&[Pass::paint()]), Camera::grid(3, 1));
    gpu.add(&gpu.quad, &gpu.paint(&shader, 1.0), place(1, 0, 4.0));
    for column in [1, 2] {
        gpu.tile(column, &gpu.paint(&shader, 2.0));
    }
    gpu.canvas(3, 1);
    gpu.draw_all(&camera);
    let own_depth = gpu.finish(Target::Temporary("_CanvasDepth".into())).reds();

    let color = host.image(FLOAT, U::COLOR_ATTACHMENT | U::TRANSFER_SRC, 3, 1);
    let target = import(&gpu, &color).unwrap();
    let is_offered = |&format: &vk::Format| {
        // SAFETY: the physical device is the instance's.
        let offered =
            unsafe { host.instance.get_physical_device_format_properties(host.vulkan.physical_device, format) };
        offered.optimal_tiling_features.contains(vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT)
    };
    for format in [vk::Format::D32_SFLOAT, vk::Format::D24_UNORM_S8_UINT, vk::Format::D32_SFLOAT_S8_UINT]
        .into_iter()
        .filter(is_offered)
    {
        let depth = import(&gpu, &host.image(format, U::DEPTH_STENCIL_ATTACHMENT | U::TRANSFER_SRC, 3, 1)).unwrap();
        gpu.record(|cmd| cmd.set_targets(&[(&target).into()], Some(&(&depth).into())));
        gpu.draw_all(&camera);
        assert_near(gpu.finish(&depth).reds(), &own_depth, 1e-6, &format!("{format:?}"));
        assert_eq!(as_floats(host.read(&color, &[])), [0.0, 1.0, 2.0], "{format:?}");
    }
}

#[test]
fn an_image_goes_back_and_forth_every_frame_with_its_contents() {
    let host = Host::new();
    let (gpu, [filled, drawn]) = (adopt(&host.vulkan), [(); 2].map(|()| host.semaphore(vk::SemaphoreType::BINARY)));
    let image = host.image(FLOAT, U::SAMPLED | U::COLOR_ATTACHMENT | U::TRANSFER_SRC | U::TRANSFER_DST, 2, 1);
    let texture = import(&gpu, &VulkanImage { entry_layout: L::TRANSFER_DST_OPTIMAL, ..image }).unwrap();
    let (show, scratch) = (gpu.material(Pass::show_map()), gpu.target("scratch", 2, 1, Format::R32f));
    gpu.set_texture(&show, "_Map", &texture, None).unwrap();
    for frame in 0..12 {
        let semaphores = if frame % 2 == 0 { &[filled, drawn][..] } else { &[] };
        let (signals, waits) = semaphores.split_at(semaphores.len() / 2);
        host.clear(&image, [frame as f32; 4], signals);
        if !semaphores.is_empty() {
            // SAFETY: the host signals the one and waits on the other.
            unsafe { gpu.wait_semaphore(filled, 0).and(gpu.signal_semaphore(drawn, 0)) }.unwrap();
        }
        gpu.record(|cmd| {
            cmd.set_targets(&[(&scratch).into()], None).draw_fullscreen(&show, MAIN);
            cmd.set_targets(&[(&texture).into()], None).clear(Clear::color([-1.0; 4])).blit(&scratch, &texture, false)
        });
        gpu.send();
        assert_eq!(as_floats(host.read(&image, waits)), [frame as f32; 2]);
    }
}

#[test]
fn an_undefined_image_starts_from_zero_until_its_layouts_are_changed() {
    let host = Host::new();
    let gpu = adopt(&host.vulkan);
    let image = host.image(FLOAT, U::COLOR_ATTACHMENT | U::TRANSFER_SRC | U::TRANSFER_DST, 1, 1);
    let (texture, add) = (import(&gpu, &image).unwrap(), gpu.material(Pass::fullscreen("", "1").additive()));
    let add_one = || {
        gpu.record(|cmd| cmd.set_targets(&[(&texture).into()], None).draw_fullscreen(&add, MAIN));
        gpu.send();
        as_floats(host.read(&image, &[]))[0]
    };
    host.clear(&image, [9.0; 4], &[]);
    assert_eq!([add_one(), add_one()], [1.0, 1.0]);
    gpu.request_texture_readback(&texture, 0, 0).unwrap();
    assert_fails(gpu.submit(), Status::InvalidCommand, "entry layout UNDEFINED");

    // SAFETY: the last submit left it so.
    unsafe { gpu.set_texture_layouts(&texture, L::GENERAL, L::GENERAL) }.unwrap();
    gpu.record(|cmd| cmd.set_targets(&[(&texture).into()], None).clear(Clear::color([9.0; 4])));
    gpu.record(|cmd| cmd.begin_scope("Open"));
    assert_fails(gpu.submit(), Status::InvalidCommand, "does not end");
    assert_eq!([add_one(), add_one()], [2.0, 3.0]);
}

#[test]
fn an_exported_texture_is_ready_for_the_host_after_every_submit() {
    let host = Host::new();
    let gpu = adopt(&host.vulkan);
    let (target, numbers) = (gpu.target("view", 2, 1, Format::R32f), gpu.numbers(2, &[1.0, 2.0]));
    gpu.record(|cmd| cmd.blit(&numbers, &target, false));
    gpu.send();
    let multisampled = gpu.create_texture(&TextureDesc { samples: 4, target: true, ..TextureDesc::default() }).unwrap();
    assert_fails(gpu.export_texture(&multisampled), Status::InvalidArgument, "is multisampled");
    let images = [&target, &numbers].map(|texture| gpu.export_texture(texture).unwrap());
    assert_eq!((images[0].format, images[0].width, images[0].exit_layout), (FLOAT, 2, L::SHADER_READ_ONLY_OPTIMAL));
    let seen = || {
        gpu.send();
        images.map(|image| as_floats(host.read(&image, &[])))
    };
    gpu.record(|cmd| cmd.clear(Clear::DEPTH));
    assert_fails(gpu.submit(), Status::InvalidCommand, "no target");
    assert_eq!(seen(), [[1.0, 2.0]; 2]);
    gpu.update_texture(&numbers, bytemuck::bytes_of(&[3f32, 4.0])).unwrap();
    assert_eq!(seen(), [[1.0, 2.0], [3.0, 4.0]]);
    gpu.record(|cmd| cmd.blit(&numbers, &target, false));
    assert_eq!(seen(), [[3.0, 4.0]; 2]);
    seen();
    assert_eq!(gpu.statistics().barriers, 0, "a submit that uses neither leaves them alone");
}

#[test]
fn a_use_that_the_images_usage_forbids_is_rejected_by_name() {
    let host = Host::new();
    let gpu = adopt(&host.vulkan);
    let with_usage = |usage| import(&gpu, &VulkanImage { entry_layout: L::GENERAL, ..host.image(FLOAT, usage, 1, 1) });
    let [sampled, copied, drawn] =
        [U::SAMPLED, U::TRANSFER_DST, U::COLOR_ATTACHMENT].map(|usage| with_usage(usage).unwrap());
    let (own, show) = (gpu.target("own", 1, 1, Format::R32f), gpu.material(Pass::show_map()));
    gpu.rejects("is no target", |cmd| cmd.set_targets(&[(&sampled).into()], None));
    gpu.rejects("COLOR_ATTACHMENT_BIT", |cmd| cmd.set_targets(&[(&copied).into()], None).clear(Clear::color([0.0; 4])));
    gpu.rejects("TRANSFER_SRC_BIT", |cmd| cmd.blit(&sampled, &own, false));
    gpu.rejects("TRANSFER_DST_BIT", |cmd| cmd.blit(&own, &drawn, false));
    gpu.rejects(r#"texture "theirs" was imported without VK_IMAGE_USAGE_SAMPLED_BIT"#, |cmd| {
        cmd.set_global_texture("_Map", &copied, None).set_targets(&[(&own).into()], None).draw_fullscreen(&show, MAIN)
    });
    assert_fails(gpu.update_texture(&copied, &[0; 4]), Status::InvalidArgument, "imported");
}

#[test]
fn an_impossible_description_is_refused_with_the_cause() {
    let host = Host::new();
    let (gpu, image) = (adopt(&host.vulkan), host.image(FLOAT, U::SAMPLED, 4, 4));
    let bad = Status::InvalidArgument;
    for (wrong, status, cause) in [
        (VulkanImage { image: Default::default(), ..image }, bad, "null"),
        (VulkanImage { format: vk::Format::R32_UINT, ..image }, Status::Unsupported, "R32_UINT"),
        (VulkanImage { width: 0, ..image }, bad, "0×4"),
        (VulkanImage { mips: 9, ..image }, bad, "9 mips"),
        (VulkanImage { mips: 2, ..image }, bad, "UNDEFINED only for"),
        (VulkanImage { usage: U::DEPTH_STENCIL_ATTACHMENT, ..image }, bad, "DEPTH_STENCIL_ATTACHMENT"),
        (VulkanImage { exit_layout: L::UNDEFINED, ..image }, bad, "exit layout"),
        (VulkanImage { exit_layout: L::from_raw(77), ..image }, bad, "77"),
        (VulkanImage { entry_layout: L::TRANSFER_SRC_OPTIMAL, ..image }, bad, "needs the usage TRANSFER_SRC"),
    ] {
        assert_fails(import(&gpu, &wrong), status, cause);
    }
    // SAFETY: it is refused.
    let unshared = unsafe { gpu.set_texture_layouts(&gpu.numbers(1, &[0.0]), L::GENERAL, L::GENERAL) };
    assert_fails(unshared, bad, "neither imported nor exported");
}
