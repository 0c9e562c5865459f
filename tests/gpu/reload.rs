//! Reloading a shader in place: what its materials keep, and that nothing of the old version stays.

use scoria::*;

use crate::support::*;

/// A shader with one pass, which draws `expression`. Its material is `m`, and `_A` is 1 with that keyword, else 0.
#[derive(Clone, Copy)]
struct Version<'a> {
    members: &'a str,
    per_page: u32,
    declarations: &'a str,
    expression: &'a str,
    has_keyword: bool,
    defaults: &'a [(&'a str, f32)],
    queue: i32,
}

const FIRST: Version = Version {
    members: "float _X; float _Y;",
    per_page: 4,
    declarations: "",
    expression: "m._X + m._Y",
    has_keyword: false,
    defaults: &[],
    queue: 2000,
};

const TEXTURED: Version = Version {
    declarations: "SCORIA_RESOURCE(0) uniform sampler2D _Map;
        SCORIA_RESOURCE(1) readonly buffer _Data { float data; };",
    expression: "m._X + texture(_Map, vec2(0)).r + data + 1000 * _A",
    has_keyword: true,
    ..FIRST
};

impl Version<'_> {
    fn bundle(self) -> Vec<u8> {
        let Self { members, per_page, declarations, expression, queue, .. } = self;
        let vertex = "#version 450\n#include \"scoria_vertex.glsl\"
            SCORIA_POSITION in vec3 position; layout(location = 0) flat out uint instance;
            void main() { gl_Position = scoria_object_to_clip(position); instance = scoria_instance; }";
        let vertex = &compile("glsl", "vert", vertex);
        let fragments = [0, 1].map(|enabled| {
            let source = format!(
                "#version 450\n#include \"scoria.glsl\"\n#define _A {enabled}\n#define m scoria_material(instance)
                struct M {{ {members} }}; SCORIA_MATERIAL(M, {per_page}); {declarations}
                layout(location = 0) flat in uint instance; layout(location = 0) out vec4 color;
                void main() {{ color = vec4({expression}); }}"
            );
            compile("glsl", "frag", &source)
        });
        let plain = VariantDesc { vertex, fragment: Some(&fragments[0]), ..VariantDesc::default() };
        let variants = [plain, VariantDesc { keywords: &["_A".into()], fragment: Some(&fragments[1]), ..plain }];
        let variants = &variants[..1 + usize::from(self.has_keyword)];
        let passes = &[PassDesc { tag: MAIN.into(), state: RenderState::default(), variants }];
        let default = |&(name, value): &(&str, f32)| (name.into(), MaterialDefault::Value(value.into()));
        let defaults = &self.defaults.iter().map(default).collect::<Vec<_>>();
        ShaderDesc { name: "live", passes, defaults, queue }.to_bundle().unwrap()
    }
}

/// A material whose `_X` is `x`, on a tile.
fn tile(gpu: &Gpu, shader: &Shader, column: u32, x: f32) -> Material {
    let material = gpu.create_material(shader, "tile").unwrap();
    gpu.set_value(&material, "_X", x).unwrap();
    gpu.tile(column, &material);
    material
}

#[test]
fn renderers_keep_their_values_through_new_layouts_and_page_sizes() -> Result<()> {
    let gpu = Gpu::new();
    let shader = gpu.load_shader(&FIRST.bundle())?;
    let bystander = gpu.load_shader(&FIRST.bundle())?;
    // Materials that are gone leave gaps, so that the others change their slots.
    let gaps: Vec<_> =
        (0..10).map(|column| (gpu.create_material(&shader, ""), tile(&gpu, &shader, column, column as f32))).collect();
    tile(&gpu, &bystander, 10, 77.0);
    drop(gaps);
    let row = |factor: f32| (0..10).map(|column| column as f32 * factor).chain([77.0]).collect::<Vec<_>>();
    assert_eq!(gpu.row(11), row(1.0));
    for (members, per_page, factor) in
        [("vec4 _New; float _X;", 3, 2.0), ("float _X;", 1024, 3.0), ("int _I; float _X;", 1, 4.0)]
    {
        let expression = &format!("m._X * {factor}");
        gpu.reload_shader(&shader, &Version { members, per_page, expression, ..FIRST }.bundle())?;
        assert_eq!(gpu.row(11), row(factor), "{members}");
    }
    Ok(())
}

#[test]
fn what_was_never_set_follows_the_new_defaults() -> Result<()> {
    let gpu = Gpu::new();
    let shader = gpu.load_shader(&Version { defaults: &[("_X", 1.0), ("_Y", 10.0)], ..FIRST }.bundle())?;
    gpu.tile(0, &gpu.create_material(&shader, "untouched")?);
    // It is set to what the default was, and so stays.
    let own = tile(&gpu, &shader, 1, 1.0);
    gpu.set_material_queue(&own, 2000)?;
    gpu.reload_shader(&shader, &Version { defaults: &[("_X", 2.0), ("_Y", 20.0)], queue: 3000, ..FIRST }.bundle())?;
    gpu.tile(2, &gpu.create_material(&shader, "made later")?);
    assert_eq!(gpu.row(3), [22.0, 21.0, 22.0]);

    let canvas = gpu.canvas(3, 1);
    gpu.draw(&Camera::grid(3, 1), &[MAIN], &FilteringSettings::OPAQUE);
    assert_eq!(gpu.finish(canvas).reds(), [0.0, 21.0, 0.0]);
    Ok(())
}

#[test]
fn what_one_version_has_no_use_for_comes_back_with_the_next() -> Result<()> {
    let gpu = Gpu::new();
    let shader = gpu.load_shader(&TEXTURED.bundle())?;
    let material = tile(&gpu, &shader, 0, 1.0);
    gpu.set_texture(&material, "_Map", &gpu.numbers(1, &[20.0]), None)?;
    gpu.set_buffer(&material, "_Data", &gpu.create_buffer("", 4, &300f32.to_ne_bytes())?)?;
    gpu.set_keyword(&material, "_A", true)?;
    assert_eq!(gpu.row(1), [1321.0]);

    gpu.reload_shader(&shader, &Version { members: "int _X;", expression: "m._X + 5", ..FIRST }.bundle())?;
    assert_eq!(gpu.row(1), [5.0], "a value of another type starts from its default");
    assert_fails(gpu.set_keyword(&material, "_A", true), Status::InvalidArgument, "no variant");

    let declarations =
        "SCORIA_RESOURCE(3) readonly buffer _Data { float data; }; SCORIA_RESOURCE(7) uniform sampler2D _Map;";
    gpu.reload_shader(&shader, &Version { declarations, ..TEXTURED }.bundle())?;
    assert_eq!(gpu.row(1), [1321.0]);
    gpu.set_value(&material, "_X", 2.0)?;
    gpu.set_keyword(&material, "_A", false)?;
    gpu.reload_shader(&shader, &TEXTURED.bundle())?;
    assert_eq!(gpu.row(1), [322.0]);
    Ok(())
}

#[test]
fn every_batching_mode_follows_and_so_do_static_chunks() -> Result<()> {
    for mode in MODES {
        let gpu = Gpu::new();
        let shader = gpu.load_shader(&FIRST.bundle())?;
        let tiles = [0, 1, 2].map(|column| {
            let material = gpu.create_material(&shader, "").unwrap();
            gpu.set_value(&material, "_X", column as f32 + 1.0).unwrap();
            gpu.tile(column, &material)
        });
        gpu.set_static(&tiles, true)?;
        gpu.set_batching_mode(mode)?;
        gpu.set_static_batching(Some(10.0))?;
        let frame = || (gpu.row(3), gpu.statistics().static_chunks);
        assert_eq!(frame(), (vec![1.0, 2.0, 3.0], 3));
        gpu.reload_shader(&shader, &Version { per_page: 1, expression: "2 * m._X", ..FIRST }.bundle())?;
        assert_eq!(frame(), (vec![2.0, 4.0, 6.0], 3), "{mode:?}");
        gpu.reload_shader(&shader, &Version { queue: 3000, ..FIRST }.bundle())?;
        assert_eq!(frame(), (vec![1.0, 2.0, 3.0], 0), "{mode:?}: transparent renderers are not merged");
        gpu.reload_shader(&shader, &Version { queue: 3000, per_page: 2, expression: "3 * m._X", ..FIRST }.bundle())?;
        assert_eq!(frame(), (vec![3.0, 6.0, 9.0], 0), "{mode:?}: sorted");
    }
    Ok(())
}

#[test]
fn the_cull_mode_stays() -> Result<()> {
    let gpu = Gpu::new();
    let shader = gpu.load_shader(&FIRST.bundle())?;
    gpu.set_cull_mode(&tile(&gpu, &shader, 0, 1.0), Some(CullMode::Front))?;
    tile(&gpu, &shader, 1, 2.0);
    gpu.reload_shader(&shader, &FIRST.bundle())?;
    assert_eq!(gpu.row(2), [0.0, 2.0]);
    Ok(())
}

#[test]
fn a_failed_reload_changes_nothing() -> Result<()> {
    let gpu = Gpu::new();
    let shader = gpu.load_shader(&FIRST.bundle())?;
    tile(&gpu, &shader, 0, 3.0);
    assert_eq!(gpu.row(1), [3.0]);
    let bundle = TEXTURED.bundle();
    let cause = "reloading shader \"live\": the bundle is truncated";
    assert_fails(gpu.reload_shader(&shader, &bundle[..bundle.len() / 2]), Status::InvalidShader, cause);
    assert_fails(Gpu::new().reload_shader(&shader, &bundle), Status::InvalidHandle, "another context");
    assert_eq!((gpu.row(1), gpu.statistics().upload_bytes), (vec![3.0], 0));
    Ok(())
}

#[test]
fn frames_in_flight_keep_the_old_code_and_recorded_ones_get_the_new() -> Result<()> {
    let gpu = Gpu::with_frames_in_flight(8);
    let shader = gpu.load_shader(&FIRST.bundle())?;
    tile(&gpu, &shader, 0, 3.0);
    let frames = [1.0, 2.0, 3.0, 4.0].map(|factor| {
        let canvas = gpu.canvas(1, 1);
        gpu.draw_all(&Camera::grid(1, 1));
        let readback = gpu.request_texture_readback(canvas, 0, 0).unwrap();
        gpu.reload_shader(&shader, &Version { expression: &format!("m._X * {factor}"), ..FIRST }.bundle()).unwrap();
        gpu.send();
        readback
    });
    assert_eq!(frames.map(|readback| gpu.image(&readback).reds()[0]), [3.0, 6.0, 9.0, 12.0]);
    Ok(())
}

#[test]
fn old_versions_and_what_they_kept_are_freed() -> Result<()> {
    let (gpu, bundles) = (Gpu::new(), [TEXTURED.bundle(), Version { per_page: 1, ..FIRST }.bundle()]);
    let life = |reloads: usize| -> Result<u64> {
        let shader = gpu.load_shader(&bundles[0])?;
        let materials = [(); 16].map(|()| gpu.create_material(&shader, "").unwrap());
        gpu.set_texture(&materials[0], "_Map", &gpu.numbers(1024, &vec![0.0; 1 << 20]), None)?;
        gpu.set_buffer(&materials[0], "_Data", &gpu.create_buffer("", 4, &[0; 4])?)?;
        let tile = gpu.tile(0, &materials[0]);
        for bundle in bundles.iter().cycle().take(2 * reloads) {
            gpu.reload_shader(&shader, bundle)?;
            gpu.row(1);
        }
        gpu.destroy_renderers(&[tile])?;
        drop((shader, materials));
        gpu.settled_memory()
    };
    let before = life(2)?;
    let after = life(20)?;
    assert!(after < before + (1 << 20), "{before} bytes became {after}");
    Ok(())
}

#[test]
fn a_depth_texture_outlives_a_version_that_compares_with_it() -> Result<()> {
    let plain = Version {
        declarations: "SCORIA_RESOURCE(0) uniform sampler2D _Map;",
        expression: "m._X + texture(_Map, vec2(0)).r",
        ..FIRST
    };
    let shadow = Version {
        declarations: "SCORIA_RESOURCE(0) uniform sampler2DShadow _Map;",
        expression: "m._X + texture(_Map, vec3(0, 0, 0.5))",
        ..FIRST
    };
    let gpu = Gpu::new();
    let (shader, depth) = (gpu.load_shader(&plain.bundle())?, gpu.target("depth", 1, 1, Format::Depth));
    gpu.record(|cmd| cmd.set_targets(&[], Some(&(&depth).into())).clear(Clear { depth: Some(0.25), ..Clear::DEPTH }));
    gpu.set_texture(&tile(&gpu, &shader, 0, 2.0), "_Map", &depth, None)?;
    for (version, expected) in [(shadow, 3.0), (plain, 2.25)] {
        gpu.reload_shader(&shader, &version.bundle())?;
        assert_eq!(gpu.row(1), [expected]);
    }
    Ok(())
}
