//! Meshes and textures that come and go while frames are drawn.

use std::collections::VecDeque;
use std::sync::mpsc;
use std::time::Duration;

use scoria::ash::vk;
use scoria::*;

use crate::host::{Host, adopt};
use crate::support::*;

/// A unit square at the end of this many other vertices, so that drawing it reads the last that was uploaded.
fn padded_quad(gpu: &Context, padding: usize) -> Result<Mesh> {
    let positions = [&vec![[0.0; 3]; padding][..], &QUAD].concat();
    gpu.create_mesh(&MeshDesc {
        vertex_count: positions.len() as u32,
        attributes: &[attribute(Semantic::Position, &positions)],
        indices: Some(Indices::U16(&QUAD_INDICES)),
        submeshes: &[Submesh { first_index: 0, index_count: 6, base_vertex: padding as u32 }],
        ..MeshDesc::default()
    })
}

#[test]
fn memory_follows_what_is_alive_and_comes_back_afterwards() -> Result<()> {
    let (gpu, mut random) = (Gpu::new(), fastrand::Rng::with_seed(6));
    let shader = gpu.shader(&[Pass::show_map().on_meshes()]);
    let stream_in = |column: u32, padding: usize, number: f32| {
        let material = gpu.paint(&shader, 0.0);
        gpu.set_texture(&material, "_Map", &gpu.numbers(64, &[number; 64 * 64]), None)?;
        padded_quad(&gpu, padding).map(|mesh| gpu.add(&mesh, &material, place(column, 0, 8.0)))
    };
    stream_in(8, 0, -1.0)?;
    let (before, mut live, mut expected, mut most) = (gpu.settled_memory()?, VecDeque::new(), [0.0; 9], [0; 2]);
    expected[8] = -1.0;
    // About 100 MB of vertices pass through, of which 2 MB are alive at a time.
    for frame in 0..400 {
        gpu.destroy_renderers(live.pop_front_if(|_| frame >= 8).as_slice())?;
        live.push_back(stream_in(frame % 8, random.usize(..40_000), frame as f32)?);
        expected[frame as usize % 8] = frame as f32;
        gpu.begin_frame(0.0)?;
        assert_eq!(gpu.row(9), expected);
        let most = &mut most[frame as usize / 200];
        *most = gpu.statistics().memory_bytes.max(*most);
    }
    assert!(most[1] < before + (16 << 20) && most[1] <= most[0] * 5 / 4, "{most:?}, from {before}");
    gpu.destroy_renderers(&*live.make_contiguous())?;
    assert!(gpu.settled_memory()? < before + (256 << 10), "the arena has kept its size");
    assert_eq!(gpu.row(9)[7..], [0.0, -1.0]);
    Ok(())
}

#[test]
fn a_long_mesh_can_be_changed_merged_or_released_before_its_first_submit() -> Result<()> {
    const PADDING: usize = 20_000;
    let gpu = Gpu::new();
    let material = gpu.material(Pass::paint().additive());
    let (moved, kept) = (padded_quad(&gpu, PADDING)?, padded_quad(&gpu, PADDING)?);
    drop(padded_quad(&gpu, 50 * PADDING)?);
    let aside = QUAD.map(|[x, y, z]| [x + 1.0, y, z]);
    gpu.update_vertices(&moved, PADDING as u32, 4, &[attribute(Semantic::Position, &aside)])?;
    gpu.add(&moved, &material, place(0, 0, 8.0));
    gpu.set_static(&[gpu.add(&kept, &material, place(2, 0, 8.0))], true)?;
    gpu.set_static_batching(Some(16.0))?;
    assert_eq!(gpu.row(3), [0.0, 1.0, 1.0]);
    assert!(gpu.statistics().upload_bytes < 3 * 12 * PADDING as u64, "the released mesh was uploaded");
    Ok(())
}

#[test]
fn a_thread_loads_while_another_draws() -> Result<()> {
    let gpu = Gpu::new();
    let (context, shader): (&Context, _) = (&gpu, gpu.shader(&[Pass::show_map().on_meshes()]));
    let load = |column: u32| {
        let (material, texels) = (context.create_material(&shader, "")?, vec![1.0 + column as f32; 128 * 128]);
        let texture = context.create_texture(&flat_texture(Format::R32f, 128, 128, bytemuck::cast_slice(&texels)))?;
        context.set_texture(&material, "_Map", &texture, Some(Sampler::new(Filter::Nearest, Wrap::Clamp)))?;
        context.create_renderer(&RendererDesc::new(&padded_quad(context, 30_000)?, &[material], place(column, 0, 8.0)))
    };
    std::thread::scope(|scope| {
        let loader = scope.spawn(|| (0..32).map(load).collect::<Result<Vec<_>>>());
        while !loader.is_finished() {
            let row = gpu.row(32);
            assert!((1..).zip(&row).all(|(number, &shown)| shown == 0.0 || shown == number as f32), "{row:?}");
        }
        loader.join().unwrap()
    })?;
    assert_eq!(gpu.row(32), Vec::from_iter((1..=32).map(|number| number as f32)));
    Ok(())
}

/// The GPU is held back all the while, so a call that waited for it would hang until the watchdog gave up.
#[test]
fn nothing_that_comes_or_goes_waits_for_the_gpu() -> Result<()> {
    let host = Host::new();
    let (gpu, gate) = (adopt(&host.vulkan), host.semaphore(vk::SemaphoreType::TIMELINE));
    let (shader, (done, awaited), device) =
        (gpu.shader(&[Pass::show_map().on_meshes()]), mpsc::channel(), &host.device);
    // SAFETY: the semaphore is this device's, and the watchdog signals it.
    unsafe { gpu.wait_semaphore(gate, 1) }?;
    std::thread::scope(|scope| {
        let watchdog = scope.spawn(move || {
            let was_told = awaited.recv_timeout(Duration::from_secs(120));
            // SAFETY: the semaphore is a timeline of this device, and has not been signalled.
            unsafe { device.signal_semaphore(&vk::SemaphoreSignalInfo::default().semaphore(gate).value(1)) }.unwrap();
            was_told.is_ok()
        });
        let mut readbacks = Vec::new();
        // Each mesh outgrows the arena.
        for frame in 0..10 {
            let material = gpu.paint(&shader, 0.0);
            gpu.set_texture(&material, "_Map", &gpu.numbers(1, &[frame as f32]), None)?;
            let renderer = gpu.add(&padded_quad(&gpu, 200 << frame)?, &material, place(0, 0, 8.0));
            let canvas = gpu.canvas(1, 1);
            gpu.draw_all(&Camera::grid(1, 1));
            readbacks.push(gpu.request_texture_readback(canvas, 0, 0)?);
            gpu.send();
            gpu.destroy_renderers(&[renderer])?;
        }
        assert!(done.send(()).is_ok() && watchdog.join().unwrap(), "a call waited for the GPU");
        (0..).zip(&readbacks).for_each(|(frame, readback)| assert_eq!(gpu.image(readback).reds(), [frame as f32]));
        Ok(())
    })
}
