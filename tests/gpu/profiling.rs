//! Statistics by scope, against scenes whose counts are known by construction.

use scoria::ash::vk;
use scoria::glam::{Mat4, vec3};
use scoria::*;

use crate::host::{Host, adopt};
use crate::support::*;

fn profiled() -> Gpu {
    let gpu = Gpu::new();
    gpu.set_profiling(true).unwrap();
    gpu
}

/// Submits, waits, and gives that submit's rows.
#[track_caller]
fn measure(gpu: &Gpu) -> Vec<ScopeStatistics> {
    gpu.send();
    gpu.wait_idle().unwrap();
    let mut rows = Vec::new();
    gpu.profile(Some(gpu.statistics().submit), &mut rows).unwrap();
    rows
}

fn scope(gpu: &Gpu, name: &str, inside: impl FnOnce()) {
    gpu.record(|cmd| cmd.begin_scope(name));
    inside();
    gpu.record(|cmd| cmd.end_scope());
}

fn fates(row: &ScopeStatistics) -> [u64; 5] {
    [row.objects, row.frustum_culled, row.occluded, row.drawn, row.triangles]
}

#[test]
fn each_scope_counts_its_own_objects_and_those_of_the_scopes_inside_it() -> Result<()> {
    let gpu = profiled();
    let [solid, glass] = [(); 2].map(|()| gpu.material(Pass::paint()));
    gpu.set_material_queue(&glass, 3000)?;
    let tiles = Vec::from_iter((0..10).map(|column| gpu.tile(column, &solid)));
    (2..8).for_each(|column| _ = gpu.tile(column, &glass));
    gpu.set_enabled(&tiles[..1], false)?;
    let cover = gpu.material(Pass::fullscreen("", "1"));

    // The same recordings serve cameras that see more and more.
    for (mode, width) in MODES.into_iter().flat_map(|mode| (3..8).map(move |width| (mode, width))) {
        gpu.set_batching_mode(mode)?;
        gpu.canvas(8, 1);
        let camera = Camera { window: [0.0, width as f32 - 0.5, 0.0, 1.0], ..Camera::grid(8, 1) };
        scope(&gpu, "Scene", || {
            scope(&gpu, "Opaque", || gpu.draw(&camera, &[MAIN], &FilteringSettings::OPAQUE));
            scope(&gpu, "Glass", || gpu.draw(&camera, &[MAIN], &FilteringSettings::TRANSPARENT));
        });
        scope(&gpu, "Cover", || gpu.record(|cmd| cmd.draw_fullscreen(&cover, MAIN)));
        let rows = measure(&gpu);

        let names = Vec::from_iter(rows.iter().map(|row| (row.name().map_or("", Id::name), row.depth)));
        assert_eq!(names, [("", 0), ("Scene", 1), ("Opaque", 2), ("Glass", 2), ("Cover", 1)]);
        let counts = |all: u64, seen: u64, more: u64| [all, all - seen, 0, seen, 2 * seen + more];
        let (opaque, glass) = (width - 1, width - 2);
        let both = |more| counts(15, opaque + glass, more);
        let expected = [both(1), both(0), counts(9, opaque, 0), counts(6, glass, 0), counts(0, 0, 1)];
        assert_eq!(Vec::from_iter(rows.iter().map(fates)), expected, "{mode:?}");

        let calls = if mode == BatchingMode::Indirect { [1, 1] } else { [opaque, glass] };
        let state = |row: &ScopeStatistics| [row.batches, row.draw_calls, row.set_pass_calls];
        assert_eq!([2, 3, 4].map(|at| state(&rows[at])), [[1, calls[0], 1], [1, calls[1], 1], [1, 1, 1]]);
        let copies = if mode == BatchingMode::None { glass } else { 0 };
        assert_eq!(rows[3].materials, UploadStatistics { bytes: 16 * copies, ranges: copies });
        let (all, whole) = (gpu.statistics(), &rows[0]);
        assert_eq!(state(whole), [all.batches, all.draw_calls, all.set_pass_calls]);
        assert_eq!([whole.barriers, whole.uniform_bytes], [all.barriers, all.uniform_bytes]);
        assert_eq!([2, 3].map(|at| rows[at].barriers), [1, 0], "the first draw begins the render pass");
    }
    Ok(())
}

#[test]
fn a_long_list_that_the_gpu_sorts_is_counted() -> Result<()> {
    let gpu = profiled();
    let (glass, meshes) = (gpu.material(Pass::paint()), [(); 2].map(|()| gpu.quad_with(&[])));
    gpu.set_material_queue(&glass, 3000)?;
    (0..1500).for_each(|tile| _ = gpu.add(&meshes[tile % 2], &glass, place(0, 0, 1.0 + tile as f32 / 64.0 + 0.001)));
    gpu.canvas(1, 1);
    gpu.draw_all(&Camera::grid(1, 1));
    assert_eq!(fates(&measure(&gpu)[0]), [1500, 1500 - 15 * 64, 0, 15 * 64, 2 * 15 * 64]);
    assert_eq!(gpu.statistics().indirect_commands == 0, gpu.has_draw_count_or_skips());
    Ok(())
}

#[test]
fn both_phases_of_occlusion_together_count_each_object_once() -> Result<()> {
    let gpu = profiled();
    let (material, history) = (gpu.material(Pass::paint()), gpu.create_occlusion_history()?);
    gpu.add(&gpu.quad, &material, place(0, 31, 4.0) * Mat4::from_scale(vec3(32.0, 32.0, 1.0)));
    _ = [10, 16, 20, 40, 50].map(|column| gpu.add(&gpu.quad, &material, place(column, 16, 8.0)));
    let levels = &[LodLevel { mesh: &gpu.quad, screen_size: 0.5, first_material: 0 }];
    gpu.add(
        &gpu.create_lod_group(&LodGroupDesc { name: "tiny", levels, cross_fade: 0.0 })?,
        &material,
        place(9, 9, 2.0),
    );
    let frames = [(); 3].map(|()| {
        gpu.canvas(32, 32);
        let results = gpu.cull_with_history(&Camera::grid(32, 32).view(), &history).unwrap();
        let draw = |subset| {
            let filter = FilteringSettings { subset, ..FilteringSettings::default() };
            gpu.draw_renderers(results, &DrawingSettings::new(&[MAIN.into()]), &filter).unwrap();
        };
        scope(&gpu, "Pre-Z", || {
            draw(Subset::Early);
            gpu.resolve_occlusion(results).unwrap();
            draw(Subset::Late);
        });
        scope(&gpu, "Colour", || draw(Subset::Unoccluded));
        Vec::from_iter(measure(&gpu)[1..].iter().map(fates))
    });
    let (all, nearest) = ([7, 2, 0, 4, 8], [7, 2, 3, 1, 2]);
    assert_eq!(frames, [[all, all], [all, nearest], [nearest, nearest]]);
    Ok(())
}

#[test]
fn each_change_is_an_upload_of_its_own_kind() -> Result<()> {
    let gpu = profiled();
    let (material, buffer, texture) =
        (gpu.material(Pass::paint()), gpu.words("b", &[0; 64]), gpu.numbers(2, &[0.0; 6]));
    let tiles = [0, 1, 2].map(|column| gpu.tile(column, &material));
    let uploads = |change: Result<()>| {
        let ScopeStatistics { transforms, renderers, object_data, materials, meshes, textures, buffers, .. } =
            change.map(|()| measure(&gpu)[0]).unwrap();
        let kinds = [transforms, renderers, object_data, materials, meshes, textures, buffers];
        assert_eq!(kinds.iter().map(|kind| kind.bytes).sum::<u64>(), gpu.statistics().upload_bytes);
        Vec::from_iter((0..).zip(kinds).filter(|(_, kind)| kind.bytes > 0).map(|(at, kind)| (at, kind.ranges)))
    };
    uploads(Ok(()));
    assert_eq!(uploads(Ok(())), []);
    assert_eq!(uploads(gpu.set_transforms(&tiles[1..], &[Mat4::IDENTITY; 2])), [(0, 2)]);
    assert_eq!(uploads(gpu.set_layer(&tiles, 3)), [(1, 1)]);
    assert_eq!(uploads(gpu.set_user_values(&tiles[..1], &[7u32])), [(2, 1)]);
    assert_eq!(uploads(gpu.set_value(&material, "_Color", [2.0; 4])), [(3, 1)]);
    assert_eq!(uploads(gpu.update_indices(&gpu.quad, 0, Indices::U16(&QUAD_INDICES))), [(4, 1)]);
    assert_eq!(uploads(gpu.update_texture(&texture, &[0; 24])), [(5, 1)]);
    assert_eq!(uploads(gpu.update_buffer(&buffer, 0, &[1; 4]).and(gpu.update_buffer(&buffer, 200, &[1; 8]))), [(6, 2)]);
    Ok(())
}

#[test]
fn target_memory_follows_the_targets_alone() {
    let gpu = profiled();
    let memory = || measure(&gpu).first().map(|row| (row.target_bytes, row.memory_bytes)).unwrap();
    let (_texture, before) = (gpu.numbers(256, &[0.0; 256 * 256]), memory());
    let (target, after) = (gpu.target("target", 256, 256, Format::Rgba32f), memory());
    assert_eq!((before.0, after.1), (0, gpu.statistics().memory_bytes));
    assert!((1 << 20..2 << 20).contains(&after.0) && after.1 > after.0 + (1 << 18), "{after:?}");
    drop(target);
    assert_eq!(memory().0, 0);
}

#[test]
fn a_scope_is_timed_within_the_one_around_it() {
    let gpu = profiled();
    let cover = gpu.material(Pass::fullscreen("", "1"));
    scope(&gpu, "Outer", || {
        for size in [8, 256] {
            let target = gpu.target("target", size, size, Format::Rgba8);
            scope(&gpu, "Inner", || {
                gpu.record(|cmd| cmd.set_targets(&[(&target).into()], None).draw_fullscreen(&cover, MAIN))
            });
        }
    });
    let rows = measure(&gpu);
    for time in [|row: &ScopeStatistics| row.cpu_nanoseconds, |row: &ScopeStatistics| row.gpu_nanoseconds] {
        let [whole, outer, first, second] = [0, 1, 2, 3].map(|at| time(&rows[at]));
        assert!(whole >= outer && outer >= first + second && second > 0, "{rows:#?}");
        assert!(whole < 600_000_000_000, "{whole} ns is no span of time in this test");
    }
}

#[test]
fn reading_gives_nothing_while_the_gpu_is_held_up_and_does_not_wait_for_it() -> Result<()> {
    let host = Host::new();
    let (gpu, gate, mut rows) = (adopt(&host.vulkan), host.semaphore(vk::SemaphoreType::TIMELINE), Vec::new());
    gpu.set_profiling(true)?;
    let finished = measure(&gpu)[0].submit;
    // SAFETY: the host signals the semaphore below.
    unsafe { gpu.wait_semaphore(gate, 1) }?;
    let held = gpu.submit()?.submit;
    let mut found = |submit| gpu.profile(submit, &mut rows).map(|()| rows.first().map(|row| row.submit)).unwrap();
    let while_held = [Some(held), None].map(&mut found);
    // SAFETY: the value is above the semaphore's.
    unsafe { host.device.signal_semaphore(&vk::SemaphoreSignalInfo::default().semaphore(gate).value(1)) }.unwrap();
    gpu.wait_idle()?;
    assert_eq!(while_held, [None, Some(finished)]);
    assert_eq!([Some(held), None, Some(finished)].map(found), [Some(held), Some(held), Some(finished)]);
    Ok(())
}

#[test]
fn each_of_the_last_64_submits_keeps_its_own_figures_however_far_ahead_the_host_is() -> Result<()> {
    let (gpu, mut rows) = (Gpu::new(), Vec::new());
    let material = gpu.material(Pass::paint());
    (0..100).for_each(|column| _ = gpu.tile(column, &material));
    let draw = |seen: u64| {
        gpu.canvas(1, 1);
        gpu.draw_all(&Camera { window: [0.0, seen as f32 - 0.5, 0.0, 1.0], ..Camera::grid(1, 1) });
        gpu.submit().unwrap().submit
    };
    let unwatched = [1, 1, 1].map(draw);
    assert_fails(gpu.profile(None, &mut rows), Status::InvalidArgument, "profiling is off");
    gpu.set_profiling(true)?;
    assert_fails(gpu.profile(Some(unwatched[2]), &mut rows), Status::InvalidArgument, "not among the last 64");
    let submits = Vec::from_iter((1..=100).map(|seen| (seen, draw(seen))));
    gpu.rejects("no scope has begun", |cmd| cmd.end_scope());
    gpu.wait_idle()?;
    assert_fails(gpu.profile(Some(submits[35].1), &mut rows), Status::InvalidArgument, "not among the last 64");
    for &(seen, submit) in &submits[36..] {
        gpu.profile(Some(submit), &mut rows)?;
        assert_eq!((rows[0].submit, rows[0].drawn), (submit, seen));
    }
    // What is in flight lives on.
    draw(1);
    gpu.set_profiling(false)?;
    assert_eq!(gpu.row(2), [1.0; 2]);
    Ok(())
}
