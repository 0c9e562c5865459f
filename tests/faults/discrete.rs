//! Where each kind of buffer lands on cards with different memory, and that frames are right and cheap on them all.

use std::collections::{BTreeMap, BTreeSet};

use scoria::*;

use crate::allocations::Allocations;
use crate::driver::{driver, with_driver};
use crate::memory_types::MemoryType::{self, Cached, Device, Unified, Window, WriteCombined};
use crate::memory_types::{Card, IMAGES};
use crate::real_driver::has_one_memory_type;
use crate::support::*;

const GIB: u64 = 1 << 30;
const UNIFIED: Card = Card { heaps: &[GIB], types: &[(Unified, 0)] };
/// An integrated GPU whose memory the CPU never caches.
const UNCACHED: Card = Card { heaps: &[GIB], types: &[(Device, 0), (Window, 0)] };
pub const NO_WINDOW: Card = Card { heaps: &[GIB, GIB], types: &[(Device, 0), (WriteCombined, 1), (Cached, 1)] };
/// In the order of NVIDIA's driver.
pub const SMALL_WINDOW: Card =
    Card { heaps: &[GIB, GIB, 256 << 20], types: &[(Device, 0), (WriteCombined, 1), (Cached, 1), (Window, 2)] };
/// In the order of AMD's.
const RESIZABLE_BAR: Card =
    Card { heaps: &[GIB, GIB], types: &[(Device, 0), (WriteCombined, 1), (Window, 0), (Cached, 1)] };

/// Enough for the GPU to sort them, where it can give a draw its count.
const TILES: u32 = 1100;
const SHOWN: u32 = 8;

fn with_card<T>(card: Card, test: impl FnOnce() -> T) -> T {
    with_driver(|| {
        driver(|driver| driver.memory.card = Some(card));
        test()
    })
}

/// A profiled row of tiles, whose frames use every kind of buffer that lasts.
struct Row {
    /// Drawn twice: culled by the GPU, and also sorted there.
    tiles: Vec<Renderer>,
    /// On a layer of its own, so that the CPU culls it and writes its draw.
    mover: Renderer,
    level: Material,
    target: Texture,
    commands: CommandBuffer,
    frames: u32,
    gpu: Gpu,
}

impl Row {
    fn new() -> Self {
        let gpu = Gpu::new();
        let pass = Pass { state: RenderState { depth: DepthState::OFF, ..RenderState::default() }, ..Pass::paint() };
        let shader = gpu.shader(&[pass.additive()]);
        let [one, ten] = [1.0, 10.0].map(|number| gpu.paint(&shader, number));
        let (tiles, mover) = (Vec::from_iter((0..TILES).map(|column| gpu.tile(column, &one))), gpu.tile(0, &ten));
        gpu.set_layer(&[mover], 1).unwrap();
        // It touches the view's edge, so rounding would decide whether it is culled.
        gpu.set_enabled(&[tiles[SHOWN as usize]], false).unwrap();
        gpu.set_profiling(true).unwrap();
        let (level, target) = (gpu.material(Pass::show_level()), gpu.target("row", SHOWN, 1, Format::Rgba32f));
        Self { tiles, mover, level, target, commands: CommandBuffer::new("level"), frames: 0, gpu }
    }

    /// Changes the uniforms, both logs and the lists, and records a frame that shows each change.
    fn record(&mut self) -> Result<()> {
        self.frames += 1;
        let Self { gpu, tiles, frames, .. } = self;
        gpu.set_transform(self.mover, place(*frames % SHOWN, 0, 8.0))?;
        gpu.set_enabled(&tiles[..1], frames.is_multiple_of(2))?;
        gpu.begin_frame(0.0)?;
        self.commands.reset();
        self.commands.set_targets(&[(&self.target).into()], None).set_global("_Level", 100.0 * *frames as f32);
        gpu.execute(self.commands.draw_fullscreen(&self.level, MAIN))?;
        let (results, tags) = (gpu.cull(&Camera::grid(SHOWN, 1).view())?, [MAIN.into()]);
        for (layer, sorting) in [(0, SortingCriteria::OPAQUE), (0, FRONT_TO_BACK), (1, FRONT_TO_BACK)] {
            let drawing = DrawingSettings { sorting: Some(sorting), ..DrawingSettings::new(&tags) };
            gpu.draw_renderers(results, &drawing, &FilteringSettings { layer_mask: 1 << layer, ..Default::default() })?;
        }
        Ok(())
    }

    /// Compares the last frame's picture and profile with arithmetic. The picture is read by a submit of its own, since
    /// a frame with a readback is always encoded afresh.
    fn check(&self) -> Result<()> {
        let (submit, first) = (self.gpu.statistics().submit, self.frames % 2);
        let pixel = |x| 100 * self.frames + 2 * u32::from(x >= first) + 10 * u32::from(x == self.frames % SHOWN);
        assert_eq!(self.gpu.finish(&self.target).reds(), Vec::from_iter((0..SHOWN).map(|x| pixel(x) as f32)));
        let mut rows = Vec::new();
        self.gpu.profile(Some(submit), &mut rows)?;
        assert_eq!(rows[0].drawn, u64::from(2 * (SHOWN - first) + 1));
        Ok(())
    }
}

/// Draws and checks some frames, and gives the memory types that have held each kind of buffer.
fn placements(card: Card, window_bytes: Option<u64>) -> BTreeMap<String, BTreeSet<MemoryType>> {
    with_card(card, || {
        driver(|driver| driver.memory.room.extend(window_bytes.map(|bytes| (Window, bytes))));
        let mut row = Row::new();
        row.gpu.numbers(1, &[1.0]);
        for _ in 0..6 {
            row.record().unwrap();
            row.gpu.send();
            row.check().unwrap();
        }
        driver(|driver| std::mem::take(&mut driver.memory.placements))
    })
}

/// `own` holds what only the GPU uses, and `host` what the CPU reads. The uniforms, and what both sides access at
/// random, lie in the types given for them. Each has a staging buffer unless the CPU can map all of those types.
#[track_caller]
fn assert_placed(
    mut found: BTreeMap<String, BTreeSet<MemoryType>>,
    [own, host]: [MemoryType; 2],
    uniforms: &[MemoryType],
    shared: &[MemoryType],
) {
    let mut expect = |name: &str, types: &[MemoryType]| {
        assert_eq!(Vec::from_iter(found.remove(name).unwrap_or_default()), types, "{name}");
    };
    for (name, types) in [("Uniforms", uniforms), ("Draw lists", shared), ("Profiler readings", shared)] {
        // Strict mode stages them on every device.
        let (types, is_staged) = if is_strict() { (&[own][..], true) } else { (types, types.contains(&Device)) };
        expect(name, types);
        expect(&format!("{name} (staging)"), &Vec::from_iter(is_staged.then_some(host)));
    }
    ["Move log", "Range log", "Transfers", "Staging"].into_iter().for_each(|name| expect(name, &[host]));
    [IMAGES, "Transforms", "MaterialPages", "CullResults(0)"].into_iter().for_each(|name| expect(name, &[own]));
    assert!(found.values().flatten().all(|&ty| ty == own), "the scene's other arrays are misplaced: {found:?}");
}

#[test]
fn unified_memory_needs_no_staging() {
    if !has_one_memory_type() {
        return;
    }
    assert_placed(placements(UNIFIED, None), [Unified; 2], &[Unified], &[Unified]);
}

#[test]
fn without_a_window_all_that_the_gpu_reads_at_random_is_staged() {
    if !has_one_memory_type() {
        return;
    }
    assert_placed(placements(NO_WINDOW, None), [Device, Cached], &[Device], &[Device]);
}

#[test]
fn a_window_of_any_size_holds_only_the_uniforms_which_the_cpu_never_reads() {
    if !has_one_memory_type() {
        return;
    }
    for card in [SMALL_WINDOW, RESIZABLE_BAR] {
        assert_placed(placements(card, None), [Device, Cached], &[Window], &[Device]);
    }
}

#[test]
fn uniforms_that_find_the_window_full_are_staged() {
    if !has_one_memory_type() {
        return;
    }
    assert_placed(placements(SMALL_WINDOW, Some(0)), [Device, Cached], &[Device], &[Device]);
    // That is room for the uniforms of one recording.
    assert_placed(placements(SMALL_WINDOW, Some(40 << 10)), [Device, Cached], &[Device, Window], &[Device]);
}

#[test]
fn a_device_with_no_cached_memory_still_draws() {
    if !has_one_memory_type() {
        return;
    }
    assert_placed(placements(UNCACHED, None), [Device, Window], &[Window], &[Device]);
}

#[test]
fn running_out_of_cached_memory_is_an_error_although_write_combined_memory_is_free() {
    if !has_one_memory_type() {
        return;
    }
    with_card(SMALL_WINDOW, || {
        let gpu = Gpu::new();
        let (texels, desc) = (vec![1.0f32; 1 << 12], |data| flat_texture(Format::R32f, 64, 64, data));
        driver(|driver| driver.memory.room.insert(Cached, 0));
        assert_fails(gpu.create_texture(&desc(bytemuck::cast_slice(&texels))), Status::OutOfMemory, "MEMORY");
        driver(|driver| driver.memory.room.clear());
        assert_eq!(gpu.finish(&gpu.numbers(64, &texels)).reds(), texels);
    });
}

#[test]
fn a_steady_frame_costs_the_cpu_the_same_on_every_card() {
    if !has_one_memory_type() {
        return;
    }
    const WARM_UP: u32 = 40;
    let [unified, staged, windowed] = [UNIFIED, NO_WINDOW, SMALL_WINDOW].map(|card| {
        with_card(card, || {
            let mut row = Row::new();
            let mut frame = || {
                row.gpu.wait_idle().unwrap();
                let (allocations, ()) = Allocations::of(|| row.record().map(|()| row.gpu.send()).unwrap());
                let mut statistics = row.gpu.statistics();
                statistics.memory_bytes = 0;
                (allocations, statistics)
            };
            (0..WARM_UP).for_each(|_| _ = frame());
            let frames = [(); 4].map(|()| frame());
            row.check().unwrap();
            frames
        })
    });
    // That is the one call that submits.
    assert_eq!(unified.map(|(_, statistics)| statistics.vulkan_calls), [1; 4]);
    assert_eq!([staged, windowed], [unified; 2]);
}
