//! Reading textures, depth and buffers back.

use std::time::Duration;

use scoria::*;

use crate::support::*;

#[test]
fn polling_alone_sees_the_data_arrive_and_it_can_be_read_again_much_later() -> Result<()> {
    let gpu = Gpu::new();
    let readback = gpu.request_texture_readback(&gpu.numbers(1, &[1.0, 2.0]), 0, 0)?;
    assert!(gpu.is_ready(&readback).unwrap_err().message().contains("not been submitted"));
    gpu.send();
    assert_eq!(gpu.readback_layout(&readback)?, ReadbackLayout { size: 8, image: Some((1, 2, Format::R32f)) });
    let mut polls = 0;
    while !gpu.is_ready(&readback)? {
        polls += 1;
        assert!(polls < 60_000, "the data never arrived");
        std::thread::sleep(Duration::from_millis(2));
    }
    for number in 0..40 {
        assert_eq!(gpu.finish(&gpu.numbers(1, &[number as f32])).reds(), [number as f32]);
        assert_eq!(gpu.image(&readback).reds(), [1.0, 2.0]);
    }
    Ok(())
}

#[test]
fn every_mip_of_every_layer_comes_back_as_it_was_given() -> Result<()> {
    let (gpu, mut rng) = (Gpu::new(), fastrand::Rng::with_seed(5));
    let compressed = [Format::Bc1, Format::Bc7].into_iter().filter(|_| gpu.has_bc_formats_or_skips());
    for format in [Format::R8, Format::Rg8, Format::Rgba8Srgb, Format::Rgba32f].into_iter().chain(compressed) {
        for (kind, layers, count) in [(TextureKind::Tex2dArray, 3, 3), (TextureKind::Cube, 1, 6)] {
            let places: Vec<(u32, u32)> = (0..3).flat_map(|mip| (0..count).map(move |layer| (mip, layer))).collect();
            let random_image =
                |&(mip, _): &(u32, u32)| (0..format.image_bytes(7 >> mip, 7 >> mip)).map(|_| rng.u8(..)).collect();
            let images: Vec<Vec<u8>> = places.iter().map(random_image).collect();
            let data = images.concat();
            let texture =
                gpu.create_texture(&TextureDesc { kind, layers, mips: 3, ..flat_texture(format, 7, 7, &data) })?;
            let readbacks: Vec<_> =
                places.iter().map(|&(mip, layer)| gpu.request_texture_readback(&texture, mip, layer)).collect();
            gpu.send();
            for ((readback, image), place) in readbacks.into_iter().zip(images).zip(places) {
                assert_eq!(gpu.read(&readback?)?, image, "{format:?} {kind:?} {place:?}");
            }
        }
    }
    Ok(())
}

#[test]
fn depth_comes_back_as_floats_with_or_without_stencil() {
    let gpu = Gpu::new();
    let material = gpu.material(Pass::depth_only());
    for (column, row, distance) in [(0, 0, 4.0), (2, 0, 12.0), (1, 1, 1.0)] {
        gpu.add(&gpu.quad, &material, place(column, row, distance));
    }
    for format in [Format::Depth, Format::DepthStencil] {
        let depth = Target::from(&gpu.target("depth", 3, 2, format));
        gpu.record(|cmd| cmd.set_targets(&[], Some(&depth)).clear(Clear { stencil: Some(0xFF), ..Clear::DEPTH }));
        gpu.draw_all(&Camera::grid(3, 2));
        assert_near(gpu.finish(depth).reds(), [0.75, 0.0, 0.25, 0.0, 0.9375, 0.0], 1e-6, &format!("{format:?}"));
    }
}

#[test]
fn a_readback_shows_its_own_point_in_the_submit() -> Result<()> {
    let gpu = Gpu::new();
    let (canvas, material) = (gpu.canvas(1, 1), gpu.material(Pass::fullscreen("", "1").additive()));
    let readbacks = [(); 3].map(|()| {
        gpu.record(|cmd| cmd.draw_fullscreen(&material, MAIN));
        gpu.request_texture_readback(&canvas, 0, 0).unwrap()
    });
    gpu.send();
    assert_eq!(readbacks.map(|readback| gpu.image(&readback).reds()[0]), [1.0, 2.0, 3.0]);
    Ok(())
}

#[test]
fn a_new_buffer_is_zeroed_without_an_upload_in_used_memory_and_after_a_rejected_submit() -> Result<()> {
    let gpu = Gpu::new();
    gpu.send();
    for (size, given) in [(1, 0), (3, 1), (4, 0), (7, 5), (4096, 0), (100_003, 6)] {
        let used = gpu.create_buffer("used", size as u64, &vec![0xC0; size])?;
        gpu.send();
        drop(used);
        gpu.settled_memory()?;
        let buffer = gpu.create_buffer("new", size as u64, &vec![9; given])?;
        gpu.rejects("scope", |cmd| cmd.end_scope());
        let readback = gpu.request_buffer_readback(&buffer)?;
        gpu.send();
        assert!(gpu.statistics().upload_bytes < given as u64 + 4, "{:?}", gpu.statistics());
        assert_eq!(gpu.read(&readback)?, [vec![9; given], vec![0; size - given]].concat());
    }
    Ok(())
}

#[test]
fn a_buffer_holds_its_data_then_zeros_then_each_update_at_any_alignment() -> Result<()> {
    let (gpu, mut rng) = (Gpu::new(), fastrand::Rng::with_seed(6));
    let (buffer, mut copy) = (gpu.create_buffer("bytes", 101, &[1, 2, 3])?, [vec![1, 2, 3], vec![0; 98]].concat());
    let mut submitted = Vec::new();
    for _ in 0..10 {
        submitted.push((gpu.request_buffer_readback(&buffer)?, copy.clone()));
        gpu.send();
        for _ in 0..6 {
            let offset = rng.usize(..101);
            let part = &mut copy[offset..rng.usize(offset..=101)];
            rng.fill(part);
            gpu.update_buffer(&buffer, offset as u64, part)?;
        }
    }
    for (readback, expected) in submitted {
        assert_eq!(gpu.read(&readback)?, expected);
    }
    Ok(())
}

#[test]
fn each_fragment_count_covers_one_draw_command() -> Result<()> {
    let gpu = Gpu::new();
    if !gpu.counts_fragments_or_skips() {
        return Ok(());
    }
    let material = gpu.material(Pass::fullscreen("", "1").additive());
    let most = if gpu.counts_fragments_exactly_or_skips() { 128 } else { 255 };
    for _ in 0..2 {
        gpu.canvas(16, 8);
        let fullscreen = gpu.request_fragment_count()?;
        gpu.record(|cmd| cmd.draw_fullscreen(&material, MAIN).draw_fullscreen(&material, MAIN));
        let empty = gpu.request_fragment_count()?;
        gpu.draw_all(&Camera::grid(16, 8));
        gpu.send();
        let shaded = gpu.fragments(&fullscreen);
        assert!((128..=most).contains(&shaded), "{shaded} fragments for 128 pixels");
        assert_eq!(gpu.fragments(&empty), 0);
    }
    Ok(())
}
