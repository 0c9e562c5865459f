//! The promise that a frame costs what changed, held to counters. Each test also provokes the counter that it reads.

mod allocations;
#[macro_use]
mod c_abi;
mod host;
#[allow(dead_code, unused_imports, reason = "only a part of it is needed here")]
#[path = "../gpu/support/mod.rs"]
mod support;

use scoria::ffi::{SCORIA_SORT_DEFAULT, SCORIA_SORT_TRANSPARENT};
use scoria::{BatchingMode, Statistics};

use allocations::Allocations;
use host::Host;

/// Long enough for whatever set-up left in a pool to have aged out of it.
const WARM_UP: usize = 48;
const MEASURED: usize = 40;
/// Twelve floats and the number of the object.
const BYTES_PER_MOVE: std::ops::RangeInclusive<u64> = 48..=64;

/// What each frame costs once the pools are warm.
fn steady_frames(host: &mut Host, update: impl Fn(&mut Host)) -> Vec<(Allocations, Statistics)> {
    let frame = |_| {
        Allocations::of(|| {
            update(host);
            host.frame()
        })
    };
    let frames = (0..WARM_UP + MEASURED).map(frame).collect::<Vec<_>>().split_off(WARM_UP);
    assert!(host.lit_pixels() > 100, "the frame must show the scene");
    frames
}

#[test]
fn a_static_frame_uploads_and_allocates_nothing() {
    let mut host = Host::new(1000);
    for (frame, (allocations, statistics)) in steady_frames(&mut host, |_| ()).into_iter().enumerate() {
        assert_eq!((allocations, statistics.upload_bytes), (Allocations::NONE, 0), "frame {frame}");
    }

    host.change_material();
    assert!((4..=256).contains(&host.frame().upload_bytes), "a changed material uploads, and no other does");
    assert_eq!(host.frame().upload_bytes, 0);
    host.size.0 += 1;
    assert_ne!(Allocations::of(|| host.frame()).0, Allocations::NONE, "a new target takes memory");
}

#[test]
fn a_profiled_frame_is_not_encoded_again_and_reading_it_allocates_nothing() {
    let mut host = Host::new(1000);
    host.set_profiling();
    let frame = |_| {
        Allocations::of(|| {
            let statistics = host.frame();
            host.wait_idle();
            (statistics, host.profile(), host.count_in_view())
        })
    };
    // That is long enough for the oldest figures to be dropped.
    for (allocations, (statistics, whole, seen)) in (0..WARM_UP + MEASURED).map(frame).skip(WARM_UP) {
        assert_eq!((allocations, statistics.vulkan_calls), (Allocations::NONE, 1));
        // Pre-Z and the GBuffer each take all objects.
        assert_eq!((whole.submit, whole.objects, whole.drawn), (statistics.submit, 2000, 2 * seen));
    }
}

#[test]
fn ten_times_the_objects_take_no_more_calls() {
    let most = |host: &mut Host| {
        let counts = |_| {
            // How many calls poll or wait for the GPU depends on how far behind it is.
            host.wait_idle();
            let Statistics { vulkan_calls, draw_calls, barriers, upload_bytes, .. } = host.frame();
            [vulkan_calls, draw_calls, barriers, upload_bytes]
        };
        let frames: Vec<_> = (0..WARM_UP + 4).map(counts).collect();
        assert!(host.lit_pixels() > 100, "the frame must show the scene");
        [0, 1, 2, 3].map(|counter| frames[WARM_UP..].iter().map(|frame| frame[counter]).max().unwrap())
    };
    let mut host = Host::new(10_000);
    let few = most(&mut host);
    host.grow_to(100_000);
    let many = most(&mut host);
    assert!(many.iter().zip(few).all(|(&many, few)| many <= few), "{few:?} became {many:?}");

    host.cameras = 2;
    host.frame();
    let Statistics { vulkan_calls, draw_calls, barriers, .. } = host.frame();
    let twice = [vulkan_calls, draw_calls, barriers];
    assert!(twice.iter().zip(many).all(|(&twice, once)| twice > once), "two cameras take {twice:?}, one {many:?}");
}

#[test]
fn encoding_a_frame_afresh_takes_no_more_calls_for_ten_times_the_objects() {
    let [few, many] = [10_000, 100_000].map(|objects| {
        let mut host = Host::new(objects);
        let mut calls = 0;
        // No earlier frame had targets of these sizes, so none can be submitted again.
        for _ in 0..WARM_UP {
            host.size.0 += 1;
            host.wait_idle();
            calls = host.frame().vulkan_calls;
        }
        calls
    });
    assert!(few > 40 && many <= few, "{few} calls became {many}");
}

#[test]
fn moving_objects_allocates_nothing_and_uploads_only_the_movers() {
    let mut host = Host::new(10_000);
    for movers in [10, 1000, 10_000] {
        for (allocations, statistics) in steady_frames(&mut host, |host| host.move_objects(movers)) {
            let bytes = statistics.upload_bytes;
            assert_eq!(allocations, Allocations::NONE, "{movers} movers");
            assert!(BYTES_PER_MOVE.contains(&(bytes / movers as u64)), "{movers} movers upload {bytes} bytes");
        }
    }
}

#[test]
fn sorting_and_the_other_batching_modes_allocate_nothing() {
    for (mode, chunk_size, sorting) in [
        (BatchingMode::Indirect, 0.0, SCORIA_SORT_TRANSPARENT),
        (BatchingMode::Indirect, 8.0, SCORIA_SORT_DEFAULT),
        (BatchingMode::Persistent, 8.0, SCORIA_SORT_DEFAULT),
        (BatchingMode::None, 0.0, SCORIA_SORT_DEFAULT),
    ] {
        let mut host = Host::new(1000);
        host.set_batching(mode, chunk_size);
        host.sorting = sorting;
        for (allocations, statistics) in steady_frames(&mut host, |host| host.move_objects(10)) {
            assert_eq!(allocations, Allocations::NONE, "{mode:?}, {chunk_size}, {sorting}");
            assert_eq!(statistics.static_chunks > 0, chunk_size > 0.0);
        }
    }
}

#[test]
#[cfg(feature = "deferred")]
fn a_frame_of_the_pipeline_allocates_nothing_and_creates_no_vulkan_object() {
    let mut host = Host::new(1000);
    host.use_pipeline(include_str!("../../samples/features/pipeline.toml"));
    host.cameras = 2;
    let frame = |host: &mut Host| {
        host.wait_idle();
        host.move_objects(10);
        host.render()
    };
    let frames: Vec<_> = (0..WARM_UP + 8).map(|_| Allocations::of(|| frame(&mut host))).collect();
    for (allocations, statistics) in &frames[WARM_UP..] {
        // That is the one call that submits.
        assert_eq!((*allocations, statistics.vulkan_calls), (Allocations::NONE, 1));
        assert_eq!(statistics.memory_bytes, frames[WARM_UP].1.memory_bytes);
    }
    host.size.0 *= 2;
    assert!(frame(&mut host).vulkan_calls > 100, "a new size is encoded afresh");
}

#[test]
fn memory_levels_off_while_things_are_created_destroyed_and_resized() {
    const STRETCH: u32 = 50;
    let mut host = Host::new(100);
    let mut peak = |stretch: u32, destroy: bool| {
        let frame = |frame| {
            // No size comes twice, so the pool must let go of targets; each stretch is smaller than the one before.
            host.size = (32 + frame, 64 - stretch);
            let prop = host.prop();
            let bytes = host.frame().memory_bytes;
            if destroy {
                prop.destroy();
            }
            host.wait_idle();
            bytes
        };
        (0..STRETCH).map(frame).max().unwrap()
    };
    let peaks = [0, 1, 2, 3, 4].map(|stretch| peak(stretch, true));
    assert!(peaks[4] <= peaks[1], "the peaks were {peaks:?}");
    assert!(peak(5, false) > peaks[1], "what is kept must count");
}
