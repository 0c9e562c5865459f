//! Materials that differ in their textures. Batching mode `None` binds each one's, and so checks the other modes.

use scoria::*;

use crate::support::*;

/// Each batch that the textures would part without descriptor indexing.
fn draws_for(gpu: &Gpu, textures: u64) -> u64 {
    if gpu.limits().bindless_textures > 0 { 1 } else { textures }
}

fn row(gpu: &Gpu, count: u32) -> Vec<f32> {
    gpu.row_in_every_mode(count, &DrawingSettings::new(&[MAIN.into()]), &FilteringSettings::default())
}

/// A tile for each number, with a material whose `_Map` holds it.
fn tiles(gpu: &Gpu, shader: &Shader, numbers: &[f32]) -> Vec<Material> {
    let tile = |(column, &number)| {
        let material = gpu.create_material(shader, "mapped").unwrap();
        gpu.set_texture(&material, "_Map", &gpu.numbers(1, &[number]), None).unwrap();
        gpu.tile(column, &material);
        material
    };
    (0..).zip(numbers).map(tile).collect()
}

#[test]
fn a_device_with_descriptor_indexing_has_a_heap_unless_it_is_strict() {
    let gpu = Gpu::new();
    let can_index = gpu.vulkan_device().features.v12.shader_sampled_image_array_non_uniform_indexing != 0;
    assert_eq!(gpu.limits().bindless_textures > 0, !is_strict() && has_or_skips(can_index, "descriptorIndexing"));
}

#[test]
fn they_share_a_draw_however_a_stage_reads_its_texture() {
    let map = "SCORIA_RESOURCE(0) uniform sampler2D _Map;";
    let parted = "SCORIA_RESOURCE(0) uniform texture2D _Map; SCORIA_RESOURCE(1) uniform sampler sampler_Map;";
    let function = &format!("{map} float read(sampler2D map) {{ return textureLod(map, vec2(0), 0).r; }}");
    let mut passes = Vec::from(
        [
            (map, "texture(_Map, vec2(0))"),
            (map, "texelFetch(_Map, textureSize(_Map, 0) - 1, 0)"),
            (parted, "texture(sampler2D(_Map, sampler_Map), vec2(0))"),
            (function, "read(_Map)"),
        ]
        .map(|fragment| Pass { fragment, ..Pass::paint() }),
    );
    let in_vertex = &format!("SCORIA_POSITION in vec3 position; {function}");
    let vertex = (in_vertex.as_str(), "gl_Position = scoria_object_to_clip(position); value.x = read(_Map);");
    passes.push(Pass { vertex, fragment: ("", "round(value.x)"), ..Pass::paint() });
    for pass in passes {
        let (gpu, numbers) = (Gpu::new(), [3.0, 1.0, 4.0, 5.0]);
        tiles(&gpu, &gpu.shader(&[pass]), &numbers);
        assert_eq!(row(&gpu, 4), numbers, "{}", pass.fragment.1);
        assert_eq!(gpu.statistics().draw_calls, draws_for(&gpu, 4));
    }
}

#[test]
fn the_shaders_own_varyings_are_left_alone_however_they_are_declared() {
    for (declaration, last) in [
        ("$ Block { layout(location = 2) float a; layout(location = 3) mat3 b[2]; } own;", "own.b[1][2].z"),
        ("layout(location = 2) $ Block { float a; mat3 b[2]; } own;", "own.b[1][2].z"),
        ("struct Pair { vec2 a, b; }; layout(location = 2) $ Pair own[2];", "own[1].b.x"),
    ] {
        let gpu = Gpu::new();
        let vertex = format!("SCORIA_POSITION in vec3 position; {}", declaration.replace('$', "out"));
        let body = format!("gl_Position = scoria_object_to_clip(position); {last} = 10;");
        let fragment = format!("SCORIA_RESOURCE(0) uniform sampler2D _Map; {}", declaration.replace('$', "in"));
        let sum = format!("round({last}) + texture(_Map, vec2(0))");
        let pass = Pass { vertex: (&vertex, &body), fragment: (&fragment, &sum), ..Pass::paint() };
        tiles(&gpu, &gpu.shader(&[pass]), &[1.0, 2.0]);
        assert_eq!(row(&gpu, 2), [11.0, 12.0], "{declaration}");
    }
}

#[test]
fn hlsl_with_no_material_struct_keeps_each_materials_sampler() -> Result<()> {
    let gpu = Gpu::new();
    let vertex = "#include \"scoria.hlsl\"
        float4 main(SCORIA_POSITION float3 position : POSITION, SCORIA_INSTANCE uint instance : INSTANCE) : SV_Position {
            return scoria_object_to_clip(instance, position);
        }";
    let fragment = "#include \"scoria.hlsl\"
        SCORIA_RESOURCE(0) Texture2D _Map; SCORIA_RESOURCE(1) SamplerState sampler_Map;
        float4 main(float4 place : SV_Position) : SV_Target { return _Map.Sample(sampler_Map, float2(1.25, place.y)); }";
    let (vertex, fragment) = (&compile("hlsl", "vert", vertex), compile("hlsl", "frag", fragment));
    let variants = &[VariantDesc { vertex, fragment: Some(&fragment), ..VariantDesc::default() }];
    let passes = &[PassDesc { tag: MAIN.into(), state: RenderState::default(), variants }];
    let shader = gpu.create_shader(&ShaderDesc { passes, ..ShaderDesc::default() })?;
    let (materials, texture) = (tiles(&gpu, &shader, &[0.0, 0.0, 7.0]), gpu.numbers(2, &[1.0, 2.0]));
    for (material, wrap) in materials.iter().zip([Wrap::Repeat, Wrap::Clamp]) {
        gpu.set_texture(material, "_Map", &texture, Some(Sampler::new(Filter::Nearest, wrap)))?;
    }
    assert_eq!((row(&gpu, 3), gpu.statistics().draw_calls), (vec![1.0, 2.0, 7.0], draws_for(&gpu, 3)));
    Ok(())
}

#[test]
fn ten_textures_of_three_kinds_each_reach_their_own_name() -> Result<()> {
    const KINDS: [(TextureKind, &str, &str); 3] = [
        (TextureKind::Tex2d, "sampler2D", "vec2(0)"),
        (TextureKind::Cube, "samplerCube", "vec3(1)"),
        (TextureKind::Tex2dArray, "sampler2DArray", "vec3(0)"),
    ];
    let gpu = Gpu::new();
    let declare = |n: usize| format!("SCORIA_RESOURCE({n}) uniform {} _Map{n};", KINDS[n % 3].1);
    let read = |n: usize| format!("texture(_Map{n}, {}).r * {}", KINDS[n % 3].2, 1 << n);
    let (declarations, sum) = ((0..10).map(declare).collect::<String>(), Vec::from_iter((0..10).map(read)).join("+"));
    let shader = gpu.shader(&[Pass { fragment: (&declarations, &sum), ..Pass::paint() }]);
    let numbers = [0b01_0110_1001, 0b01_1001_0110, 0b10_0000_1111];
    for (column, number) in (0..).zip(numbers) {
        let material = gpu.paint(&shader, 0.0);
        for (n, (kind, ..)) in KINDS.into_iter().cycle().take(10).enumerate() {
            let faces = vec![(number >> n & 1) as f32; if kind == TextureKind::Cube { 6 } else { 1 }];
            let desc = TextureDesc { kind, ..flat_texture(Format::R32f, 1, 1, bytemuck::cast_slice(&faces)) };
            let sampler = Sampler::new(Filter::Nearest, Wrap::Clamp);
            gpu.set_texture(&material, format!("_Map{n}").as_str(), &gpu.create_texture(&desc)?, Some(sampler))?;
        }
        gpu.tile(column, &material);
    }
    assert_eq!(row(&gpu, 3), numbers.map(|number| number as f32));
    Ok(())
}

#[test]
fn targets_globals_copies_and_exports_keep_their_barriers() -> Result<()> {
    let gpu = Gpu::new();
    let materials = tiles(&gpu, &gpu.shader(&[Pass::show_map().on_meshes()]), &[0.0, 0.0, 3.0, 0.0, 0.0]);
    let (target, copied, exported) =
        (gpu.target("drawn", 1, 1, Format::R32f), gpu.numbers(1, &[4.0]), gpu.numbers(1, &[5.0]));
    gpu.set_texture(&materials[0], "_Map", &target, None)?;
    gpu.unset_material_property(&materials[1], "_Map")?;
    gpu.set_texture(&materials[3], "_Map", &copied, None)?;
    gpu.set_texture(&materials[4], "_Map", &exported, None)?;
    gpu.record(|cmd| cmd.set_global_texture("_Map", &gpu.numbers(1, &[2.0]), None));
    assert_eq!(gpu.row(5), [0.0, 2.0, 3.0, 4.0, 5.0]);

    gpu.export_texture(&exported)?;
    for is_rejected_first in [false, true] {
        gpu.record(|cmd| cmd.copy_texture(&copied, None, &target, (0, 0)));
        assert_eq!(gpu.finish(&exported).reds(), [5.0]);
        if is_rejected_first {
            gpu.canvas(5, 1);
            gpu.draw_all(&Camera::grid(5, 1));
            gpu.rejects("no scope", |cmd| cmd.end_scope());
        }
        assert_eq!(gpu.row(5), [4.0, 2.0, 3.0, 4.0, 5.0]);
    }
    Ok(())
}

#[test]
fn textures_stream_through_frames_in_flight_that_each_show_their_own() -> Result<()> {
    let gpu = Gpu::with_frames_in_flight(8);
    let materials = tiles(&gpu, &gpu.shader(&[Pass::show_map().on_meshes()]), &[0.0; 3]);
    let mut frames = Vec::new();
    for frame in 0..40 {
        let numbers = [0, 1, 2].map(|column| (frame * 3 + column) as f32);
        for (material, number) in materials.iter().zip(numbers) {
            gpu.set_texture(material, "_Map", &gpu.numbers(1, &[number]), None)?;
        }
        gpu.begin_frame(0.0)?;
        let canvas = gpu.canvas(3, 1);
        gpu.draw_all(&Camera::grid(3, 1));
        frames.push((gpu.request_texture_readback(canvas, 0, 0)?, numbers));
        gpu.send();
        assert_eq!(gpu.statistics().draw_calls, draws_for(&gpu, 3));
    }
    frames.iter().for_each(|(readback, numbers)| assert_eq!(gpu.image(readback).reds(), numbers));
    Ok(())
}

#[test]
fn a_texture_that_finds_the_heap_full_is_drawn_all_the_same() -> Result<()> {
    let gpu = Gpu::new();
    let declarations: String = (0..8).map(|n| format!("SCORIA_RESOURCE({n}) uniform sampler2D _Map{n};")).collect();
    let sum = Vec::from_iter((0..8).map(|n| format!("texture(_Map{n}, vec2(0))"))).join("+");
    let (filler, mut kept) = (gpu.shader(&[Pass { fragment: (&declarations, &sum), ..Pass::paint() }]), Vec::new());
    // A texture takes a place for each of its samplers.
    let wraps = [Wrap::Repeat, Wrap::Mirror, Wrap::Clamp];
    let samplers = (0..16 * 9).map(|n| Sampler {
        anisotropy: 1 + n as u32 % 16,
        wrap_u: wraps[n / 16 % 3],
        ..Sampler::new(Filter::Linear, wraps[n / 48])
    });
    let texture = || gpu.create_texture(&TextureDesc::default()).unwrap();
    let pairs = std::iter::repeat_with(|| std::iter::repeat(texture()).zip(samplers.clone())).flatten();
    for (place, (texture, sampler)) in pairs.take(gpu.limits().bindless_textures.saturating_sub(2) as usize).enumerate()
    {
        kept.extend((place % 8 == 0).then(|| gpu.paint(&filler, 0.0)));
        gpu.set_texture(&kept[place / 8], format!("_Map{}", place % 8).as_str(), &texture, Some(sampler))?;
    }
    let numbers = [1.0, 2.0, 3.0, 4.0];
    tiles(&gpu, &gpu.shader(&[Pass::show_map().on_meshes()]), &numbers);
    assert_eq!((gpu.row(4), gpu.statistics().draw_calls), (numbers.into(), draws_for(&gpu, 2) + 2));
    Ok(())
}
