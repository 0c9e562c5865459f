//! Texture kinds, formats, mips and updates, as shaders see them.

use half::f16;
use scoria::glam::Vec4;
use scoria::*;

use crate::support::*;

fn nearest() -> Option<Sampler> {
    Some(Sampler::new(Filter::Nearest, Wrap::Clamp))
}

fn show(gpu: &Gpu, material: &Material, texture: &Texture, width: u32, height: u32) -> Image {
    gpu.set_texture(material, "_Map", texture, nearest()).unwrap();
    gpu.evaluate(material, width, height)
}

/// Column `x` shows mip `x`, and row `y` shows layer or face `y`, at its middle.
fn mips_and_layers(gpu: &Gpu, kind: TextureKind) -> Material {
    let (sampler, at) = match kind {
        TextureKind::Tex2d => ("sampler2D", "vec2(0.5)"),
        TextureKind::Tex2dArray => ("sampler2DArray", "vec3(0.5, 0.5, row)"),
        TextureKind::Cube => ("samplerCube", "mat3(1)[row / 2] * (1 - row % 2 * 2)"),
    };
    let declarations = format!("#define row int(gl_FragCoord.y)\nSCORIA_RESOURCE(0) uniform {sampler} _Map;");
    gpu.material(Pass::fullscreen(&declarations, &format!("textureLod(_Map, {at}, floor(gl_FragCoord.x))")))
}

#[test]
fn every_plain_format_is_sampled_as_its_bytes_say_top_row_first() -> Result<()> {
    use Format::*;
    let (gpu, mut rng) = (Gpu::new(), fastrand::Rng::with_seed(4));
    let material = gpu.material(Pass::show_map());
    let normalised = [R8, Rg8, Rgba8, Rgba8Srgb, Bgra8, Bgra8Srgb, Rgb10a2];
    for format in normalised.into_iter().chain([R11g11b10f, R16f, Rg16f, Rgba16f, R32f, Rg32f, Rgba32f]) {
        // These bytes make floats of modest size.
        let bytes = if normalised.contains(&format) { 0..=255 } else { 0x38..=0x3D };
        let data: Vec<_> = (0..format.image_bytes(3, 2)).map(|_| rng.u8(bytes.clone())).collect();
        let image = show(&gpu, &material, &gpu.create_texture(&flat_texture(format, 3, 2, &data))?, 3, 2);
        let tolerance = if matches!(format, Rgba8Srgb | Bgra8Srgb) { 0.005 } else { 1e-5 };
        for (actual, expected) in image.texels.iter().zip(Image::decode(3, format, &data).texels) {
            assert_near(actual.to_array(), expected.to_array(), tolerance, &format!("{format:?}"));
        }
    }
    Ok(())
}

/// Packs (value, bit count) fields from the lowest bit up. In each block below, every texel takes the first endpoint.
fn block(format: Format, fields: &[(u128, u32)]) -> Vec<u8> {
    let bits = fields.iter().rev().fold(0, |bits, (value, count)| bits << count | value);
    bits.to_le_bytes()[..format.image_bytes(4, 4) as usize].to_vec()
}

#[test]
fn every_compressed_format_decodes_a_block_made_by_hand() -> Result<()> {
    use Format::*;
    let gpu = Gpu::new();
    if !gpu.has_bc_formats_or_skips() {
        return Ok(());
    }
    let material = gpu.material(Pass::show_map());
    let (color, rgb) = ((16 << 11 | 48 << 5 | 8, 16), Vec4::new(16.0 / 31.0, 48.0 / 63.0, 8.0 / 31.0, 1.0));
    let mode_6 = [(1 << 6, 7), (51, 14), (102, 14), (25, 14), (76, 14)];
    let mode_11 = [(3, 5), (495, 10), (462, 10), (528, 10)];
    let bc6h = |endpoint: u16| f16::from_bits(endpoint * 31 + 15).to_f32();
    let cases: [(_, _, &[_], _); 7] = [
        (Bc1, Some(Bc1Srgb), &[color], rgb),
        (Bc2, Some(Bc2Srgb), &[(0x5555_5555_5555_5555, 64), color], rgb.with_w(1.0 / 3.0)),
        (Bc3, Some(Bc3Srgb), &[(51, 64), color], rgb.with_w(0.2)),
        (Bc4, None, &[(102, 64)], Vec4::new(0.4, 0.0, 0.0, 1.0)),
        (Bc5, None, &[(102, 64), (204, 64)], Vec4::new(0.4, 0.8, 0.0, 1.0)),
        (Bc6h, None, &mode_11, Vec4::new(bc6h(495), bc6h(462), bc6h(528), 1.0)),
        (Bc7, Some(Bc7Srgb), &mode_6, Vec4::new(102.0, 204.0, 50.0, 152.0) / 255.0),
    ];
    for (linear, srgb, fields, value) in cases {
        let decoded = value.map(from_srgb).with_w(value.w);
        for (format, expected) in [(linear, value)].into_iter().chain(srgb.map(|format| (format, decoded))) {
            let texture = gpu.create_texture(&flat_texture(format, 4, 4, &block(format, fields)))?;
            let actual = show(&gpu, &material, &texture, 1, 1).texels[0];
            assert_near(actual.to_array(), expected.to_array(), 0.01, &format!("{format:?}"));
        }
    }
    Ok(())
}

#[test]
fn given_mips_and_layers_of_odd_sizes_land_in_their_places() -> Result<()> {
    let gpu = Gpu::new();
    let level = |mip: u32, layer: u32| (1 + 40 * mip + 5 * layer) as u8;
    for (kind, height, count) in
        [(TextureKind::Tex2d, 3, 1), (TextureKind::Tex2dArray, 5, 3), (TextureKind::Cube, 9, 6)]
    {
        let material = mips_and_layers(&gpu, kind);
        for format in [Format::R8].into_iter().chain(gpu.has_bc_formats_or_skips().then_some(Format::Bc4)) {
            let mut data = Vec::new();
            for (mip, layer) in (0..4).flat_map(|mip| (0..count).map(move |layer| (mip, layer))) {
                let unit =
                    block(format, &[(level(mip, layer).into(), 8)])[..format.image_bytes(1, 1) as usize].to_vec();
                let size = format.image_bytes(9 >> mip, (height >> mip).max(1)) as usize;
                data.extend(unit.repeat(size / unit.len()));
            }
            let layers = if kind == TextureKind::Tex2dArray { count } else { 1 };
            let texture =
                gpu.create_texture(&TextureDesc { kind, layers, mips: 4, ..flat_texture(format, 9, height, &data) })?;
            let expected: Vec<_> = (0..4 * count).map(|pixel| f32::from(level(pixel % 4, pixel / 4)) / 255.0).collect();
            assert_near(
                show(&gpu, &material, &texture, 4, count).reds(),
                expected,
                1e-3,
                &format!("{kind:?} {format:?}"),
            );
        }
    }
    Ok(())
}

#[test]
fn generated_mips_average_each_layer_in_linear_light_and_follow_an_update() -> Result<()> {
    let gpu = Gpu::new();
    // Each layer has stripes of black and of its own grey.
    let stripes =
        |greys: &[u8]| greys.iter().flat_map(|&grey| [[0; 4], [grey; 4]].concat().repeat(8)).collect::<Vec<_>>();
    for (kind, count) in [(TextureKind::Tex2d, 1), (TextureKind::Tex2dArray, 2), (TextureKind::Cube, 6)] {
        let (material, greys) = (mips_and_layers(&gpu, kind), [255, 220, 190, 160, 130, 100, 70]);
        let (data, layers) = (stripes(&greys[..count]), if kind == TextureKind::Tex2dArray { 2 } else { 1 });
        let desc = TextureDesc { kind, layers, generate_mips: true, ..flat_texture(Format::Rgba8Srgb, 4, 4, &data) };
        let texture = gpu.create_texture(&desc)?;
        for first in 0..2 {
            let reds = show(&gpu, &material, &texture, 3, count as u32).reds();
            for (mips, grey) in reds.chunks(3).zip(&greys[first..]) {
                assert_near(&mips[1..], [from_srgb(f32::from(*grey) / 255.0) / 2.0; 2], 0.01, &format!("{kind:?}"));
            }
            gpu.update_texture(&texture, &stripes(&greys[1..=count]))?;
        }
    }
    Ok(())
}

#[test]
fn a_texture_or_target_without_data_reads_as_zero() -> Result<()> {
    let gpu = Gpu::new();
    let material = mips_and_layers(&gpu, TextureKind::Tex2d);
    let blank = TextureDesc { width: 4, height: 4, mips: 3, ..TextureDesc::default() };
    for format in [Format::Rgba8, Format::Depth, Format::DepthStencil] {
        // Leaves other values in memory that the next texture may get.
        show(&gpu, &material, &gpu.numbers(4, &[7.0; 16]), 1, 1);
        assert_eq!(show(&gpu, &material, &gpu.target("blank", 4, 4, format), 1, 1).reds(), [0.0], "{format:?}");
    }
    assert_eq!(show(&gpu, &material, &gpu.create_texture(&blank)?, 3, 1).texels, [Vec4::ZERO; 3]);
    Ok(())
}

#[test]
fn the_last_update_wins_whatever_the_texture_was_last_used_for() -> Result<()> {
    let gpu = Gpu::new();
    let (material, target) = (gpu.material(Pass::show_map()), gpu.target("updated", 1, 1, Format::R32f));
    let uses: [&dyn Fn(); 4] = [
        &|| (),
        &|| gpu.record(|cmd| cmd.set_targets(&[(&target).into()], None).clear(Clear::color([9.0; 4]))),
        &|| gpu.record(|cmd| cmd.blit(&gpu.numbers(1, &[9.0]), &target, false)),
        &|| drop(gpu.request_texture_readback(&target, 0, 0).unwrap()),
    ];
    for (number, last_use) in [1.0f32, 2.0, 3.0, 4.0].into_iter().zip(uses) {
        last_use();
        gpu.send();
        gpu.update_texture(&target, &8f32.to_ne_bytes())?;
        gpu.update_texture(&target, &number.to_ne_bytes())?;
        assert_eq!(show(&gpu, &material, &target, 1, 1).reds(), [number]);
    }
    Ok(())
}

#[test]
fn default_textures_of_every_kind_have_their_stated_colour() {
    use DefaultTexture::*;
    let gpu = Gpu::new();
    let declarations = "SCORIA_RESOURCE(0) uniform sampler2D _Flat; SCORIA_RESOURCE(1) uniform samplerCube _Cube;
        SCORIA_RESOURCE(2) uniform sampler2DArray _Array;";
    let all = "mat3x4(texture(_Flat, vec2(0)), texture(_Cube, vec3(1)), texture(_Array, vec3(0)))[int(gl_FragCoord.x)]";
    for (texture, color) in [(White, [1.0; 4]), (Black, [0.0, 0.0, 0.0, 1.0]), (Normal, [0.5, 0.5, 1.0, 1.0])] {
        let defaults = ["_Flat", "_Cube", "_Array"].map(|name| (name.into(), MaterialDefault::Texture(texture)));
        let shader = gpu.shader_with_defaults(&[Pass::fullscreen(declarations, all)], &defaults);
        for texel in gpu.evaluate(&gpu.paint(&shader, 0.0), 3, 1).texels {
            assert_near(texel.to_array(), color, 1e-6, &format!("{texture:?}"));
        }
    }
}
