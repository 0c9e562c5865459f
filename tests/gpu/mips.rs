//! Generated mips, against a box filter on the CPU.

use scoria::glam::Vec4;
use scoria::*;

use crate::support::*;

/// Repeats each texel until the new size divides the old one, and then takes the mean of each block.
fn box_filter(image: &Image, (width, height): (usize, usize)) -> Vec<Vec4> {
    let shrink = |line: Vec<Vec4>, length: usize| {
        let repeated = Vec::from_iter(line.iter().flat_map(|&texel| std::iter::repeat_n(texel, length)));
        Vec::from_iter(repeated.chunks(line.len()).map(|block| block.iter().sum::<Vec4>() / line.len() as f32))
    };
    let rows = Vec::from_iter(image.texels.chunks(image.width as usize).map(|row| shrink(row.into(), width)));
    let columns = Vec::from_iter((0..width).map(|x| shrink(rows.iter().map(|row| row[x]).collect(), height)));
    (0..width * height).map(|at| columns[at % width][at / width]).collect()
}

/// Random texels, all of them finite and from 0 to 1.
fn noise(rng: &mut fastrand::Rng, format: Format, (width, height): (u32, u32), layers: u32) -> Vec<u8> {
    use Format::*;
    let mut word = || match format {
        R32f | Rg32f | Rgba32f => rng.f32().to_ne_bytes(),
        R16f | Rg16f | Rgba16f => bytemuck::cast([(); 2].map(|()| half::f16::from_f32(rng.f32()).to_bits())),
        // Without the highest and the lowest bit of its exponent, each channel is below 1.
        R11g11b10f => (rng.u32(..) & !(1 << 10 | 1 << 21 | 1 << 31) & !(1 << 6 | 1 << 17 | 1 << 27)).to_ne_bytes(),
        _ => rng.u32(..).to_ne_bytes(),
    };
    let size = format.image_bytes(width, height) as usize * layers as usize;
    std::iter::repeat_with(&mut word).flatten().take(size).collect()
}

/// Submits, and compares each mip of each layer with the box filter of the mip before.
#[track_caller]
fn assert_box_filtered(gpu: &Gpu, texture: &Texture, desc: &TextureDesc, layers: u32, tolerance: Vec4) {
    let TextureDesc { format, width, height, .. } = *desc;
    let request = |layer| {
        let mips = 0..=width.max(height).ilog2();
        Vec::from_iter(mips.map(|mip| gpu.request_texture_readback(texture, mip, layer).unwrap()))
    };
    let readbacks = Vec::from_iter((0..layers).map(request));
    gpu.send();
    for (layer, chain) in readbacks.iter().enumerate() {
        let chain = Vec::from_iter(chain.iter().map(|readback| gpu.image(readback)));
        assert!(chain[0].texels.iter().any(|texel| texel.x > 0.0), "layer {layer} is empty");
        for (mip, pair) in (1..).zip(chain.windows(2)) {
            let size = [width, height].map(|side| (side as usize >> mip).max(1));
            for (at, (&found, expected)) in pair[1].texels.iter().zip(box_filter(&pair[0], size.into())).enumerate() {
                assert!(
                    (found - expected).abs().cmple(tolerance).all(),
                    "{width}×{height} {format:?}, layer {layer}, mip {mip}, texel {at}: {found} is not {expected}"
                );
            }
        }
    }
}

#[test]
fn each_mip_is_the_box_filter_of_the_one_before_at_every_size() -> Result<()> {
    let (gpu, rng) = (Gpu::new(), &mut fastrand::Rng::with_seed(1));
    // The last two take several tiles.
    for size in [(3, 3), (1, 7), (13, 1), (2, 5), (12, 20), (16, 16), (63, 10), (515, 6), (5, 770)] {
        let data = noise(rng, Format::Rgba32f, size, 1);
        let desc = TextureDesc { generate_mips: true, ..flat_texture(Format::Rgba32f, size.0, size.1, &data) };
        assert_box_filtered(&gpu, &gpu.create_texture(&desc)?, &desc, 1, Vec4::splat(1e-3));
    }
    Ok(())
}

#[test]
fn every_uncompressed_format_is_filtered_in_linear_light_to_within_its_own_step() -> Result<()> {
    use Format::*;
    let (gpu, rng) = (Gpu::new(), &mut fastrand::Rng::with_seed(2));
    let steps: [(&[Format], Vec4); 5] = [
        (&[R8, Rg8, Rgba8, Bgra8], Vec4::splat(1.5 / 255.0)),
        (&[Rgba8Srgb, Bgra8Srgb], Vec4::splat(2.5 / 255.0)),
        (&[Rgb10a2], Vec4::splat(1.5 / 1023.0).with_w(0.17)),
        (&[R11g11b10f], Vec4::splat(1.0 / 64.0)),
        (&[R16f, Rg16f, Rgba16f, R32f, Rg32f, Rgba32f], Vec4::splat(1e-3)),
    ];
    for (formats, step) in steps {
        for &format in formats {
            let data = noise(rng, format, (22, 14), 1);
            let desc = TextureDesc { generate_mips: true, ..flat_texture(format, 22, 14, &data) };
            match gpu.create_texture(&desc) {
                // Vulkan does not promise blits to this one.
                Err(error) if format == R11g11b10f => assert_eq!(error.status(), Status::Unsupported),
                texture => assert_box_filtered(&gpu, &texture?, &desc, 1, step),
            }
        }
    }
    Ok(())
}

#[test]
fn every_layer_and_face_is_filtered_at_creation_and_by_the_command() -> Result<()> {
    let (gpu, rng, format) = (Gpu::new(), &mut fastrand::Rng::with_seed(3), Format::Rgba16f);
    for (kind, layers, images) in [(TextureKind::Tex2dArray, 3, 3), (TextureKind::Cube, 1, 6)] {
        let data = noise(rng, format, (11, 11), images);
        let desc = TextureDesc { kind, layers, generate_mips: true, ..flat_texture(format, 11, 11, &data) };
        let (source, target) =
            (gpu.create_texture(&desc)?, gpu.create_texture(&TextureDesc { target: true, data: None, ..desc })?);
        assert_box_filtered(&gpu, &source, &desc, images, Vec4::splat(1e-3));
        for layer in 0..images {
            let [from, to] = [&source, &target].map(|texture| Slice { target: texture.into(), mip: 0, layer });
            gpu.record(|cmd| cmd.copy_texture(from, None, to, (0, 0)));
        }
        gpu.record(|cmd| cmd.generate_mips(&target));
        assert_box_filtered(&gpu, &target, &desc, images, Vec4::splat(1e-3));
    }
    Ok(())
}

#[test]
fn dispatches_keep_their_bindings_around_the_mips_of_an_odd_target() -> Result<()> {
    let gpu = Gpu::new();
    let count = gpu.kernel("SCORIA_RESOURCE(0) buffer _Out { uint calls; };", "calls += uint(tint.x);");
    let out = gpu.words("out", &[0]);
    let odd = gpu.create_texture(&TextureDesc { width: 5, height: 3, mips: 3, target: true, ..Default::default() })?;
    gpu.set_buffer(&count, "_Out", &out)?;
    // Later frames reuse the recording.
    for _ in 0..4 {
        gpu.record(|cmd| cmd.dispatch(&count, MAIN, [1; 3]).generate_mips(&odd).dispatch(&count, MAIN, [1; 3]));
        gpu.send();
    }
    assert_eq!(gpu.finish_words(&out), [8]);
    Ok(())
}
