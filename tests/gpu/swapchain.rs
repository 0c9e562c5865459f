//! Presenting to a window system that misbehaves on demand. Its images come back in random order.

use scoria::ash::vk::{self, Handle};
use scoria::*;

use crate::host::display::{display, with_display};
use crate::support::*;

fn try_open(gpu: &Gpu, size: Option<(u32, u32)>) -> Result<Window> {
    let native = NativeWindow::Surface(vk::SurfaceKHR::from_raw(1));
    // SAFETY: the display takes any handle. Were Scoria to destroy this one, the validation layer would say so.
    unsafe { gpu.create_window(&WindowDesc { name: "main", native, size, vsync: true }) }
}

/// Runs a test on a window that has shown one frame.
fn with_window(test: impl FnOnce(&Gpu, &Window, &Painter)) {
    with_display(|gpu| {
        let (window, painter) = (try_open(gpu, None).unwrap(), Painter::new(gpu));
        painter.show(gpu, &window, 0).unwrap();
        test(gpu, &window, &painter);
    });
}

fn screen() -> Vec<[u8; 3]> {
    display(|display| display.screen.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect())
}

fn swapchains_made() -> u64 {
    display(|display| display.created)
}

#[test]
fn linear_half_shows_as_188_in_all_four_formats() {
    use vk::Format as F;
    with_display(|gpu| {
        for format in [F::B8G8R8A8_SRGB, F::R8G8B8A8_SRGB, F::B8G8R8A8_UNORM, F::R8G8B8A8_UNORM] {
            display(|display| (display.formats, display.screen) = (vec![F::R16G16B16A16_SFLOAT, format], Vec::new()));
            Painter::new(gpu).show(gpu, &try_open(gpu, None).unwrap(), 255).unwrap();
            assert_eq!(screen(), quarters(4, 2, 255), "{format:?}");
        }
    });
}

#[test]
fn every_frame_is_shown_from_one_swapchain_and_steady_ones_are_not_encoded_again() {
    with_window(|gpu, window, painter| {
        for blue in [255, 0].repeat(20) {
            painter.show(gpu, window, blue).unwrap();
            assert_eq!(screen(), quarters(4, 2, blue));
        }
        let memory = gpu.statistics().memory_bytes;
        (0..20).for_each(|_| painter.show(gpu, window, 0).unwrap());
        let steady = gpu.statistics();
        assert!(steady.memory_bytes <= memory && steady.vulkan_calls <= 2, "{steady:?}");
        assert_eq!(swapchains_made(), 1);
    });
}

#[test]
fn a_minimised_window_is_not_presentable_until_it_is_restored() {
    with_window(|gpu, window, painter| {
        let one = gpu.material(Pass::fullscreen("", "1"));
        for size in [(0, 0), (0, 2), (4, 0)] {
            display(|display| display.size = Some(size));
            assert_fails(gpu.back_buffer(window), Status::NotPresentable, r#"window "main": it is minimised"#);
            assert_fails(gpu.present(window), Status::NotPresentable, "minimised");
            assert_eq!(gpu.evaluate(&one, 1, 1).reds(), [1.0]);
            display(|display| (display.size, display.screen) = (Some((6, 4)), Vec::new()));
            painter.show(gpu, window, 255).unwrap();
            assert_eq!(screen(), quarters(6, 4, 255));
        }
        window.resize(0, 4);
        assert_fails(gpu.present(window), Status::NotPresentable, "minimised");
        window.resize(6, 4);
        painter.show(gpu, window, 0).unwrap();
        assert_eq!(screen(), quarters(6, 4, 0));
    });
}

#[test]
fn a_frame_that_a_resize_overtakes_is_cropped_or_padded_with_black() {
    with_window(|gpu, window, painter| {
        painter.draw(gpu, window, 255).unwrap();
        display(|display| display.size = Some((5, 1)));
        gpu.present(window).unwrap();
        assert_eq!(screen(), [&quarters(4, 2, 255)[..4], &[[0; 3]]].concat());
        painter.show(gpu, window, 0).unwrap();
        assert_eq!((screen(), swapchains_made()), (quarters(5, 1, 0), 2));
    });
}

#[test]
fn out_of_date_loses_no_frame_and_suboptimal_replaces_the_swapchain_once() {
    use vk::Result as R;
    with_window(|gpu, window, painter| {
        let cases: [(&[R], &[R], u64); 5] = [
            (&[R::ERROR_OUT_OF_DATE_KHR], &[], 1),
            (&[], &[R::ERROR_OUT_OF_DATE_KHR], 1),
            (&[R::ERROR_OUT_OF_DATE_KHR], &[R::ERROR_OUT_OF_DATE_KHR], 2),
            (&[R::SUBOPTIMAL_KHR], &[], 1),
            (&[R::SUBOPTIMAL_KHR; 4], &[R::SUBOPTIMAL_KHR; 4], 1),
        ];
        for (acquires, presents, replaced) in cases {
            let before = swapchains_made();
            display(|display| {
                (display.acquires, display.presents) = (acquires.to_vec().into(), presents.to_vec().into())
            });
            for blue in [255, 0, 255, 0] {
                painter.show(gpu, window, blue).unwrap();
                assert_eq!(screen(), quarters(4, 2, blue), "{acquires:?} {presents:?}");
            }
            assert_eq!(swapchains_made() - before, replaced, "{acquires:?} {presents:?}");
        }
    });
}

#[test]
fn a_window_that_gives_no_image_does_not_hang_the_host() {
    with_window(|gpu, window, painter| {
        for (result, cause) in [(vk::Result::TIMEOUT, "hidden"), (vk::Result::ERROR_OUT_OF_DATE_KHR, "keeps changing")]
        {
            display(|display| display.acquires = vec![result; 1000].into());
            assert_fails(painter.show(gpu, window, 0), Status::NotPresentable, cause);
            display(|display| (display.acquires, display.screen) = Default::default());
            painter.show(gpu, window, 255).unwrap();
            assert_eq!(screen(), quarters(4, 2, 255));
        }
    });
}

#[test]
fn a_lost_surface_is_reported_and_a_new_window_works() {
    with_window(|gpu, window, painter| {
        display(|display| display.presents.push_back(vk::Result::ERROR_SURFACE_LOST_KHR));
        assert_fails(painter.show(gpu, window, 0), Status::SurfaceLost, r#"window "main""#);
        display(|display| display.is_lost = true);
        assert_fails(gpu.back_buffer(window), Status::SurfaceLost, "main");
        assert_fails(gpu.present(window), Status::SurfaceLost, "main");
        display(|display| display.is_lost = false);
        painter.show(gpu, &try_open(gpu, None).unwrap(), 255).unwrap();
        assert_eq!(screen(), quarters(4, 2, 255));
    });
}

#[test]
fn vsync_chooses_among_the_modes_that_the_surface_has() {
    use vk::PresentModeKHR as M;
    with_window(|gpu, window, painter| {
        for (modes, unpaced) in
            [(&[M::MAILBOX, M::IMMEDIATE][..], M::IMMEDIATE), (&[M::MAILBOX], M::MAILBOX), (&[], M::FIFO)]
        {
            display(|display| display.modes = [modes, &[M::FIFO]].concat());
            for (vsync, expected) in [(false, unpaced), (true, M::FIFO)] {
                window.set_vsync(vsync);
                painter.show(gpu, window, 0).unwrap();
                assert_eq!(display(|display| display.mode), expected);
            }
        }
    });
}

#[test]
fn where_the_surface_has_no_size_the_hosts_is_used_within_its_limits() {
    with_display(|gpu| {
        display(|display| display.size = None);
        assert_eq!(gpu.back_buffer(&try_open(gpu, Some((3, 2))).unwrap()).unwrap().1, 3);
        let (window, painter) = (try_open(gpu, None).unwrap(), Painter::new(gpu));
        assert_fails(gpu.back_buffer(&window), Status::InvalidArgument, "give a width and a height");
        window.resize(0, 0);
        assert_fails(gpu.present(&window), Status::NotPresentable, "minimised");
        for (given, (width, height)) in [((2, 2), (2, 2)), ((8, 6), (8, 6)), ((u32::MAX, 2), (64, 2))] {
            window.resize(given.0, given.1);
            painter.show(gpu, &window, 0).unwrap();
            assert_eq!(screen(), quarters(width, height, 0));
        }
    });
}

#[test]
fn presenting_leaves_the_next_submits_commands_alone() {
    with_window(|gpu, window, _| {
        let (target, ..) = gpu.back_buffer(window).unwrap();
        let results = gpu.cull(&Camera::grid(4, 2).view()).unwrap();
        gpu.record(|cmd| cmd.set_targets(std::slice::from_ref(&target), None).clear(Clear::color([1.0; 4])));
        gpu.present(window).unwrap();
        assert_eq!(screen(), quarters(4, 2, 0));
        gpu.draw_renderers(results, &DrawingSettings::new(&[MAIN.into()]), &FilteringSettings::OPAQUE).unwrap();
        assert_eq!(gpu.finish(&target).reds(), [1.0; 8]);
    });
}

#[test]
fn a_recorded_back_buffer_follows_a_resize_and_outlives_its_window() {
    with_display(|gpu| {
        let (window, mut cmd) = (try_open(gpu, None).unwrap(), CommandBuffer::new("kept"));
        let (target, ..) = gpu.back_buffer(&window).unwrap();
        cmd.set_targets(std::slice::from_ref(&target), None).clear(Clear::color([1.0; 4]));
        display(|display| display.size = Some((3, 1)));
        gpu.back_buffer(&window).unwrap();
        drop(window);
        gpu.execute(&cmd).unwrap();
        assert_eq!(gpu.finish(&target).reds(), [1.0; 3]);
    });
}

#[test]
fn windows_that_cannot_work_are_refused_with_the_cause() {
    with_display(|gpu| {
        let window = try_open(gpu, None).unwrap();
        assert_fails(gpu.present(&window), Status::InvalidArgument, "no back buffer yet");
        assert_fails(Gpu::new().back_buffer(&window), Status::InvalidHandle, "another context");
        display(|display| display.size = Some((1 << 20, 1)));
        assert_fails(gpu.back_buffer(&window), Status::LimitExceeded, "1048576×1");
        display(|display| display.formats = vec![vk::Format::R5G6B5_UNORM_PACK16]);
        assert_fails(try_open(gpu, None), Status::Unsupported, "R5G6B5");
        display(|display| display.can_present = false);
        assert_fails(try_open(gpu, None), Status::Unsupported, "cannot present");
    });
}

#[test]
fn a_resize_that_overtakes_a_new_swapchain_is_no_error() {
    with_window(|gpu, window, painter| {
        display(|display| (display.size, display.overtaking_size) = (Some((8, 8)), Some((2, 1))));
        painter.show(gpu, window, 255).unwrap();
        assert_eq!(screen(), quarters(8, 8, 255)[..2]);
        display(|display| (display.size, display.overtaking_size) = (Some((8, 8)), Some((0, 0))));
        assert_fails(painter.show(gpu, window, 0), Status::NotPresentable, "minimised");
    });
}

#[test]
fn a_present_does_not_hand_an_exported_texture_to_the_host() {
    with_window(|gpu, window, _| {
        let (texture, general) = (gpu.target("view", 1, 1, Format::R32f), vk::ImageLayout::GENERAL);
        gpu.export_texture(&texture).unwrap();
        // SAFETY: only one submit uses it.
        unsafe { gpu.set_texture_layouts(&texture, vk::ImageLayout::TRANSFER_DST_OPTIMAL, general) }.unwrap();
        gpu.present(window).unwrap();
        assert_eq!(gpu.finish(&texture).reds(), [0.0]);
    });
}
