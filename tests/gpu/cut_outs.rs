//! The standard shader's cut-outs in the distance, against the share of their texels that pass the test.

use scoria::glam::{Mat4, Vec2, vec2, vec3};
use scoria::*;

use crate::support::*;

/// One round leaf at a random place in each square of 16 texels. Its alpha falls to 0 over the last `rim` texels.
fn leaves(radius: f32, rim: f32) -> impl Fn(Vec2) -> f32 {
    let mut rng = fastrand::Rng::with_seed(5);
    let centres = Vec::from_iter((0..32 * 32).map(|_| radius + vec2(rng.f32(), rng.f32()) * (15.0 - 2.0 * radius)));
    move |texel| {
        let square = (texel / 16.0).floor();
        (radius - centres[(square.y * 32.0 + square.x) as usize].distance(texel % 16.0)) / rim
    }
}

/// The pixels that a depth pass draws.
fn drawn(gpu: &Gpu, camera: &Camera, tag: &str) -> Vec<bool> {
    let depth = gpu.target("depth", camera.width, camera.height, Format::Depth);
    gpu.record(|cmd| cmd.set_targets(&[], Some(&(&depth).into())).clear(Clear::DEPTH));
    gpu.draw(camera, &[tag], &FilteringSettings::default());
    gpu.finish(&depth).reds().iter().map(|&depth| depth > 0.0).collect()
}

/// Both what is kept and what is cut out must be within a fifth of their true share.
#[track_caller]
fn assert_coverage(drawn: &[bool], expected: f32, subject: &str) {
    assert_near([share(drawn)], [expected], 0.2 * expected.min(1.0 - expected), subject);
}

#[test]
fn leaves_blades_and_holes_keep_their_share_at_every_distance_and_cutoff() -> Result<()> {
    let (gpu, hard) = (Gpu::new(), leaves(3.0, 0.01));
    let cards = [
        ("sparse leaves", Card::new(512, &hard)),
        ("soft leaves", Card::new(512, leaves(6.0, 3.0))),
        ("leaves of an odd size", Card::new(431, &hard)),
        ("small holes", Card::new(512, |texel| 1.0 - hard(texel))),
        ("grass", Card::grass()),
        ("a haze", Card::new(512, |_| 0.6)),
    ];
    for (name, card) in cards {
        let material = card.material(&gpu);
        let renderer = Card::add(&gpu, &material);
        for cutoff in [0.1, 0.5, 0.9] {
            gpu.set_value(&material, "_Cutoff", cutoff)?;
            // The last two are seen at a slant.
            for (width, height) in
                [(256, 256), (173, 173), (128, 128), (64, 64), (51, 51), (96, 96), (32, 512), (512, 16)]
            {
                let subject = format!("{name} at {width}×{height}, cut at {cutoff}");
                let drawn = drawn(&gpu, &Card::camera(width, height), "DepthOnly");
                assert_coverage(&drawn, card.coverage(cutoff), &subject);
            }
        }
        gpu.destroy_renderers(&[renderer])?;
    }
    Ok(())
}

#[test]
fn distant_leaves_take_no_colour_from_transparent_texels() -> Result<()> {
    let gpu = Gpu::new();
    for card in [Card::new(512, leaves(5.0, 0.01)), Card::grass()] {
        // White leaves on transparent black, as image editors save them.
        let data = Vec::from_iter(card.alphas.iter().flat_map(|&alpha| [alpha; 4]));
        let desc = TextureDesc { generate_mips: true, ..flat_texture(Format::Rgba8Srgb, 512, 512, &data) };
        let material = card.material(&gpu);
        gpu.set_texture(&material, "_BaseMap", &gpu.create_texture(&desc)?, None)?;
        let renderer = Card::add(&gpu, &material);
        for side in [128, 51, 32] {
            let albedo = gpu.gbuffer(Card::camera(side, side)).albedo.texels;
            let reds = Vec::from_iter(albedo.iter().filter(|texel| texel.w == 1.0).map(|texel| texel.x));
            assert_near([reds.iter().sum::<f32>() / reds.len() as f32], [1.0], 0.03, &format!("{side} pixels"));
        }
        gpu.destroy_renderers(&[renderer])?;
    }
    Ok(())
}

#[test]
fn a_field_of_cards_of_a_pixel_or_two_keeps_its_share() -> Result<()> {
    let (gpu, mut rng) = (Gpu::new(), fastrand::Rng::with_seed(8));
    let card = Card::new(128, leaves(5.0, 1.0));
    let (mesh, material) = (Card::mesh(&gpu), card.material(&gpu));
    gpu.set_texture(&material, "_BaseMap", &card.map(&gpu), Some(Sampler::new(Filter::Linear, Wrap::Clamp)))?;
    for at in 0..40 * 40 {
        let shift = Mat4::from_translation(vec3(rng.f32(), rng.f32(), 0.0) * 0.5);
        gpu.add(&mesh, &material, place(at % 40, at / 40, 8.0) * shift * Mat4::from_scale(vec3(0.5, 0.5, 1.0)));
    }
    for side in [80, 160] {
        let drawn = drawn(&gpu, &Camera { width: side, height: side, ..Camera::grid(40, 40) }, "DepthOnly");
        assert_coverage(&drawn, card.coverage(0.5) / 4.0, &format!("{side} pixels"));
    }
    Ok(())
}

#[test]
fn every_pass_cuts_out_the_same_pixels_of_a_receding_card() {
    let gpu = Gpu::new();
    let material = Card::new(512, leaves(4.0, 2.0)).material(&gpu);
    let transform = Mat4::from_rotation_x(-1.0) * Mat4::from_scale(vec3(8.0, 8.0, 1.0));
    gpu.add(&Card::mesh(&gpu), &material, transform * Mat4::from_translation(vec3(-0.5, -0.5, 0.0)));
    let camera = Camera::at(vec3(2.0, 1.0, 9.0));
    let expected = drawn(&gpu, &camera, "DepthOnly");
    assert!(share(&expected) > 0.01);
    assert_eq!(drawn(&gpu, &camera, "ShadowCaster"), expected);
    for mode in DepthMode::ALL {
        let albedo = gpu.gbuffer(Shot { mode, ..camera.into() }).albedo;
        assert_eq!(Vec::from_iter(albedo.texels.iter().map(|texel| texel.w == 1.0)), expected, "{mode:?}");
    }
}

#[test]
fn a_large_shape_keeps_a_clean_edge_whether_it_is_hard_or_soft() -> Result<()> {
    let gpu = Gpu::new();
    for rim in [1.0, 30.0, 150.0] {
        let card = Card::new(512, |texel| 0.5 + (170.0 - (texel + 0.5).distance(Vec2::splat(256.0))) / rim);
        let renderer = Card::add(&gpu, &card.material(&gpu));
        for side in [100, 64, 45] {
            let is_stray = |&(at, is_drawn): &(u32, bool)| {
                let texel = (vec2((at % side) as f32, (at / side) as f32) + 0.5) * 512.0 / side as f32;
                let inside = 170.0 - texel.distance(Vec2::splat(256.0));
                inside.abs() > 1.5 && is_drawn != (inside > 0.0)
            };
            // The edge is about twice as long as the side.
            let strays = (0..).zip(drawn(&gpu, &Card::camera(side, side), "DepthOnly")).filter(is_stray).count();
            assert!(strays <= 3, "{strays} pixels stray from a rim of {rim} at {side} pixels");
        }
        gpu.destroy_renderers(&[renderer])?;
    }
    Ok(())
}

#[test]
fn at_its_own_size_or_magnified_a_cut_out_tests_the_bilinear_alpha() {
    let (gpu, alpha) = (Gpu::new(), leaves(5.0, 2.0));
    let card = Card::new(32, alpha);
    Card::add(&gpu, &card.material(&gpu));
    let texel = |x: f32, y: f32| f32::from(card.alphas[(y.rem_euclid(32.0) * 32.0 + x.rem_euclid(32.0)) as usize]);
    for side in [32, 45, 160] {
        for (at, is_drawn) in (0..).zip(drawn(&gpu, &Card::camera(side, side), "DepthOnly")) {
            let place = (vec2((at % side) as f32, (at / side) as f32) + 0.5) * 32.0 / side as f32 - 0.5;
            let (first, onward) = (place.floor(), place - place.floor());
            let row = |y| texel(first.x, y) * (1.0 - onward.x) + texel(first.x + 1.0, y) * onward.x;
            let margin = row(first.y) * (1.0 - onward.y) + row(first.y + 1.0) * onward.y - 127.5;
            assert!(margin.abs() < 3.0 || is_drawn == (margin > 0.0), "side {side}, texel {place}");
        }
    }
}

#[test]
fn the_dither_moves_with_the_surface() {
    let gpu = Gpu::new();
    Card::add(&gpu, &Card::grass().material(&gpu));
    let shifted = |pixels: f32| {
        let world_to_view = Mat4::from_translation(vec3(-pixels / 64.0, 0.0, 0.0));
        drawn(&gpu, &Camera { world_to_view, ..Card::camera(64, 64) }, "DepthOnly")
    };
    let still = shifted(0.0);
    assert_coverage(&still, 0.125, "grass");
    // A shadow cascade moves by whole pixels. A new dither would change a fifth of them.
    for (pixels, most) in [(5.0, 0.0), (5.125, 0.05)] {
        let moved = shifted(pixels);
        let pairs = still.chunks(64).zip(moved.chunks(64)).flat_map(|(still, moved)| still[5..].iter().zip(moved));
        let changed = share(&Vec::from_iter(pairs.map(|(before, after)| before != after)));
        assert!(changed <= most, "{changed} of the pixels changed in a shift of {pixels}");
    }
}
