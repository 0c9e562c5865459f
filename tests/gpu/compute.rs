//! Compute passes, buffer commands, and the barriers between them.

use scoria::glam::Mat4;
use scoria::*;

use crate::support::*;

const OUT: &str = "SCORIA_RESOURCE(0) buffer _Out { uint written[]; };";
const IMAGE: &str = "SCORIA_RESOURCE(0) layout(r32f) uniform image2D _Image;";

fn bytes(words: &[u32]) -> &[u8] {
    bytemuck::cast_slice(words)
}

#[test]
fn a_dispatch_reads_its_material_the_globals_and_the_view() {
    let gpu = Gpu::new();
    let body = "written[id.x + 2 * id.y] = uint(tint.x + _Level + scoria_view.position.x) + id.x + 2 * id.y;";
    let shader =
        gpu.try_kernel("local_size_x = 2", &format!("{OUT} SCORIA_GLOBALS {{ float _Level; }};"), body).unwrap();
    let ([_, second], out) = ([1000.0, 2000.0].map(|number| gpu.paint(&shader, number)), gpu.words("out", &[0; 5]));
    let view = View { view: Mat4::from_translation([-30.0, 0.0, 0.0].into()), ..View::default() };
    gpu.set_buffer(&second, "_Out", &out).unwrap();
    gpu.record(|cmd| cmd.set_view(Some(&view)).set_global("_Level", 100.0).dispatch(&second, MAIN, [1, 2, 1]));
    assert_eq!((gpu.finish_words(&out), gpu.statistics().dispatches), (vec![2130, 2131, 2132, 2133, 0], 1));
}

#[test]
fn updates_copies_and_dispatches_follow_their_recorded_order_in_every_frame() {
    let gpu = Gpu::new();
    let double = gpu.kernel(
        &format!("{OUT} SCORIA_RESOURCE(1) readonly buffer _In {{ uint given[]; }};"),
        "written[id.x] = 2 * given[id.x];",
    );
    let [a, b, log] = ["a", "b", "log"].map(|name| gpu.words(name, &[0; 4]));
    for frame in 1..8 {
        gpu.record(|cmd| cmd.update_buffer(&a, 0, bytes(&[frame, 5])));
        gpu.record(|cmd| {
            for (from, to) in [(&a, &b), (&b, &a), (&a, &b)] {
                cmd.set_global_buffer("_In", from).set_global_buffer("_Out", to).dispatch(&double, MAIN, [2, 1, 1]);
            }
            cmd.copy_buffer((&b, 0), (&log, 0), 8).update_buffer(&b, 0, bytes(&[frame + 100])).update_buffer(
                &b,
                0,
                &[],
            );
            cmd.copy_buffer((&b, 0), (&log, 8), 4).copy_buffer((&log, 0), (&log, 12), 4)
        });
        gpu.send();
    }
    assert_eq!(gpu.finish_words(&log), [56, 40, 107, 56]);
}

#[test]
fn compute_writes_the_arguments_of_a_dispatch_and_a_draw() {
    let gpu = Gpu::new();
    let count = gpu
        .kernel(OUT, "uint n = uint(tint.x); for (int i = 0; i < 7; i++) written[i] = uint[](n, 1, 1, 3, n, 0, 0)[i];");
    let (tally, add) =
        (gpu.kernel(OUT, "atomicAdd(written[0], 1);"), gpu.material(Pass::fullscreen("", "1").additive()));
    let (arguments, total) = (gpu.words("arguments", &[0; 7]), gpu.words("total", &[0]));
    gpu.set_buffer(&count, "_Out", &arguments).and(gpu.set_buffer(&tally, "_Out", &total)).unwrap();
    gpu.set_cull_mode(&add, Some(CullMode::None)).unwrap();
    for number in [3.0, 4.0] {
        gpu.set_value(&count, "_Color", [number; 4]).unwrap();
        let (canvas, desc) = (
            gpu.canvas(1, 1),
            DrawDesc { arguments: Some((&arguments, 12)), ..DrawDesc::new(&add, MAIN, Mat4::IDENTITY) },
        );
        gpu.record(|cmd| {
            cmd.dispatch(&count, MAIN, [1; 3]).draw_procedural(Topology::Triangles, 0, &desc);
            cmd.dispatch_indirect(&tally, MAIN, (&arguments, 0)).update_buffer(&arguments, 16, bytes(&[10]));
            cmd.draw_procedural(Topology::Triangles, 0, &desc)
        });
        assert_eq!(gpu.finish(canvas).reds(), [number + 10.0]);
    }
    assert_eq!(gpu.finish_words(&total), [7]);
}

#[test]
fn a_texture_goes_from_a_draw_to_compute_and_back_and_starts_from_zero() {
    let gpu = Gpu::new();
    let body = "imageStore(_Image, id.xy, imageLoad(_Image, id.xy) + texelFetch(_Drawn, id.xy, 0));";
    let accumulate = gpu.kernel(&format!("{IMAGE} SCORIA_RESOURCE(1) uniform sampler2D _Drawn;"), body);
    let (ramp, show) = (gpu.material(Pass::fullscreen("", "gl_FragCoord.x")), gpu.material(Pass::show_map()));
    for _ in 0..2 {
        let mut cmd = CommandBuffer::new("frame");
        let (drawn, image) =
            (cmd.get_temporary_with("_Drawn", &floats(3, 1)), TemporaryDesc { storage: true, ..floats(3, 1) });
        let image = cmd.get_temporary_with("_Image", &image);
        cmd.set_targets(std::slice::from_ref(&drawn), None).draw_fullscreen(&ramp, MAIN);
        cmd.dispatch(&accumulate, MAIN, [2, 1, 1]).dispatch(&accumulate, MAIN, [1, 1, 1]);
        let nearest = Some(Sampler::new(Filter::Nearest, Wrap::Clamp));
        gpu.execute(cmd.set_global_texture("_Map", &image, nearest).draw_fullscreen(&show, MAIN)).unwrap();
        assert_eq!(gpu.finish(drawn).reds(), [1.0, 1.5, 0.0]);
    }
}

#[test]
fn compute_that_cannot_work_is_refused_with_its_cause() {
    let gpu = Gpu::new();
    let store = gpu.kernel(
        &format!("{IMAGE} SCORIA_RESOURCE(1) uniform sampler2D _Map;"),
        "imageStore(_Image, id.xy, texelFetch(_Map, id.xy, 0));",
    );
    let texture = |format, storage| {
        gpu.create_texture(&TextureDesc { name: "image", format, storage, ..TextureDesc::default() }).unwrap()
    };
    let (good, other) = (texture(Format::R32f, true), gpu.numbers(1, &[0.0]));
    for (cause, image, map) in [
        ("not created for storage", &texture(Format::R32f, false), &other),
        ("as R32f, but texture \"image\" is Rgba8", &texture(Format::Rgba8, true), &other),
        ("shares its texture", &good, &good),
    ] {
        gpu.rejects(cause, |cmd| {
            cmd.set_global_texture("_Image", image, None)
                .set_global_texture("_Map", map, None)
                .dispatch(&store, MAIN, [1; 3])
        });
    }
    let buffer = gpu.words("buffer", &[0; 4]);
    gpu.rejects("\"_Image\", a 2D texture, which neither", |cmd| cmd.dispatch(&store, MAIN, [1; 3]));
    gpu.rejects("the limit is", |cmd| cmd.dispatch(&store, MAIN, [1, u32::MAX, 1]));
    gpu.rejects("12 bytes at offset 8", |cmd| cmd.dispatch_indirect(&store, MAIN, (&buffer, 8)));
    gpu.rejects("no compute pass", |cmd| cmd.dispatch(&gpu.material(Pass::paint()), MAIN, [1; 3]));
    gpu.canvas(1, 1);
    gpu.rejects("dispatched, not drawn", |cmd| cmd.draw_fullscreen(&store, MAIN));
    gpu.rejects("overlap", |cmd| cmd.copy_buffer((&buffer, 0), (&buffer, 4), 8));
    gpu.rejects("pass its size", |cmd| cmd.copy_buffer((&buffer, u64::MAX), (&buffer, 0), 4));
    gpu.rejects("20 bytes at offset 0", |cmd| cmd.update_buffer(&buffer, 0, &[1; 20]));
    gpu.rejects("4 bytes at offset 13", |cmd| {
        cmd.update_buffer(&buffer, 0, &[1; 4]).update_buffer(&buffer, 13, &[1; 4])
    });
    assert_eq!(gpu.finish_words(&buffer), [0; 4]);

    assert_fails(
        gpu.try_kernel("local_size_x = 1024, local_size_y = 1024", "", ""),
        Status::LimitExceeded,
        "1048576 threads",
    );
    let integers = gpu.try_kernel(
        "local_size_x = 1",
        "SCORIA_RESOURCE(0) layout(r32ui) uniform uimage2D _Image;",
        "imageStore(_Image, id.xy, uvec4(0));",
    );
    assert_fails(integers, Status::InvalidShader, "R32ui");
}

#[test]
fn large_updates_in_frames_that_keep_changing_hold_memory_for_few_of_them() {
    const SIZE: usize = 3 << 20;
    let gpu = Gpu::new();
    let (buffer, data) = (gpu.create_buffer("large", SIZE as u64, &[]).unwrap(), vec![1; SIZE]);
    for frame in 0..40 {
        gpu.begin_frame(0.0).unwrap();
        gpu.record(|cmd| cmd.update_buffer(&buffer, 0, &data[frame..]));
        gpu.send();
    }
    // Strict mode gives each buffer of uniforms a staging buffer, and so may a discrete card.
    let is_discrete = gpu.properties().0.device_type == ash::vk::PhysicalDeviceType::DISCRETE_GPU;
    let copies = if is_strict() || is_discrete { 2 } else { 1 };
    assert!(gpu.statistics().memory_bytes < 8 * copies * SIZE as u64, "{:?}", gpu.statistics());
}
