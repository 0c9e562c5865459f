//! Compiling pipelines ahead of their frames, and the pipeline cache's file.

use std::fs;

use scoria::*;

use crate::support::*;

#[test]
fn a_warmed_frame_compiles_nothing_whatever_comes_into_view_or_is_enabled() {
    let gpu = Gpu::new();
    let (material, kernel) = (gpu.material(Pass::show_keyword().on_meshes()), gpu.kernel("", ""));
    let (renderer, kept) = (gpu.tile(9, &material), Target::from(&gpu.target("kept", 1, 1, Format::R32f)));
    let record = || {
        gpu.record(|cmd| {
            cmd.set_targets(std::slice::from_ref(&kept), None)
                .clear(Clear::color([1.0; 4]))
                .dispatch(&kernel, MAIN, [1; 3])
        });
        let canvas = gpu.canvas(1, 1);
        gpu.draw_all(&Camera::grid(1, 1));
        canvas
    };
    for compiled in [3, 0] {
        record();
        assert_eq!(gpu.warm_up(None).unwrap(), compiled);
    }
    assert_eq!(gpu.finish(&kept).reds(), [0.0], "a warm-up ran its commands");
    gpu.set_transform(renderer, place(0, 0, 8.0) * mirror()).unwrap();
    for (enabled, expected) in [(false, 1.0), (true, 2.0)] {
        gpu.set_keyword(&material, "_A", enabled).unwrap();
        assert_eq!((gpu.finish(record()).reds(), gpu.statistics().compiled_pipelines), (vec![expected], 0));
    }
}

#[test]
fn a_command_buffer_warms_up_what_is_not_in_the_scene_and_leaves_the_frame_alone() {
    let gpu = Gpu::new();
    let material = gpu.material(Pass::show_map().on_meshes());
    let mut cmd = CommandBuffer::new("warm-up");
    let (color, depth) =
        (cmd.get_temporary("_A", 9, 9, Format::Rgba32f), cmd.get_temporary("_B", 9, 9, Format::DepthStencil));
    cmd.set_targets(&[color], Some(&depth)).draw_mesh(&gpu.quad, 0, &DrawDesc::new(&material, MAIN, place(0, 0, 0.0)));

    let canvas = gpu.canvas(1, 1);
    gpu.draw_all(&Camera::grid(1, 1));
    let bindless = u32::from(gpu.limits().bindless_textures > 0);
    assert_eq!(gpu.warm_up(Some(&cmd)).unwrap(), 2 + bindless, "for one instance, for many, and for renderers");
    gpu.set_texture(&material, "_Map", &gpu.numbers(1, &[4.0]), None).unwrap();
    gpu.tile(0, &material);
    let many = DrawDesc { instances: 50, ..DrawDesc::new(&material, MAIN, place(0, 0, 8.0)) };
    gpu.record(|cmd| cmd.draw_mesh(&gpu.quad, 0, &many));
    assert_eq!((gpu.finish(canvas).reds(), gpu.statistics().compiled_pipelines), (vec![4.0], 0));
    assert_fails(gpu.warm_up(Some(cmd.reset().draw_fullscreen(&material, MAIN))), Status::InvalidCommand, "no target");

    gpu.evaluate(&gpu.material(Pass::show_level()), 1, 1);
    assert_eq!(gpu.statistics().compiled_pipelines, 1);
}

#[test]
fn a_cache_file_is_used_only_whole_and_is_replaced_without_litter() {
    let folder = std::env::temp_dir().join(format!("scoria cache é {}", std::process::id()));
    let (gpu, path) = (Gpu::new(), folder.join("pipelines.bin"));
    assert!(!gpu.load_pipeline_cache(&path).unwrap());
    assert_fails(gpu.save_pipeline_cache(&path), Status::Io, "pipelines.bin");
    fs::create_dir(&folder).unwrap();
    assert_fails(gpu.load_pipeline_cache(&folder), Status::Io, "cannot read");

    gpu.evaluate(&gpu.material(Pass::show_level()), 1, 1);
    gpu.save_pipeline_cache(&path).unwrap();
    let (whole, next) = (fs::read(&path).unwrap(), Gpu::new());
    // After our 8 bytes, Vulkan's header has the vendor at 8 and the driver's UUID at 16.
    let flipped = [0, 16, 24, whole.len() - 1].map(|at| [&whole[..at], &[!whole[at]], &whole[at + 1..]].concat());
    for damaged in [0, 7, 8, 20, whole.len() - 1].map(|length| whole[..length].to_vec()).into_iter().chain(flipped) {
        fs::write(&path, damaged).unwrap();
        assert!(!next.load_pipeline_cache(&path).unwrap());
        gpu.save_pipeline_cache(&path).unwrap();
        assert!(next.load_pipeline_cache(&path).unwrap());
    }
    assert_eq!(next.evaluate(&next.material(Pass::fullscreen("", "2")), 1, 1).reds(), [2.0]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    fs::remove_dir_all(folder).unwrap();
}

#[test]
fn a_warm_up_covers_the_chunks_that_static_batching_will_make() -> Result<()> {
    let gpu = Gpu::new();
    let vertex = (
        "SCORIA_POSITION in vec3 position; SCORIA_NORMAL in vec3 normal;",
        "gl_Position = scoria_object_to_clip(position); value.xyz = normal;",
    );
    let (material, mesh) = (
        gpu.material(Pass { vertex, ..Pass::paint() }),
        gpu.quad_with(&[attribute(Semantic::Normal, &[[0.0, 0.0, 1.0]; 4])]),
    );
    gpu.set_static_batching(Some(8.0))?;
    gpu.canvas(1, 1);
    gpu.record(|cmd| cmd.draw_mesh(&mesh, 0, &DrawDesc::new(&material, MAIN, place(0, 0, 8.0))));
    gpu.warm_up(None)?;
    gpu.set_static(&[gpu.add(&mesh, &material, place(0, 0, 8.0))], true)?;
    assert_eq!((gpu.row(1), gpu.statistics().static_chunks, gpu.statistics().compiled_pipelines), (vec![1.0], 1, 0));
    Ok(())
}
