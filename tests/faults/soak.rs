//! Frames that create, destroy, resize and reload, for long enough that whatever is not given back shows.

use crate::allocations::Allocations;
use crate::driver::{BLOCK_BYTES, Driver, driver, with_driver};
use crate::model::{Model, Screen};
use crate::real_driver::{has_headless_surfaces, has_one_memory_type};

const STRETCHES: usize = 12;
const LATE_STRETCHES: usize = 5;
const MEASURES: [&str; 4] = ["host bytes", "bytes in buffers and images", "bytes of Vulkan memory", "Vulkan objects"];

/// Also requires that every block of Vulkan memory is accounted for. The allocator keeps one empty block at most, and
/// takes another only where none has room, so anything else means that it holds what no buffer or image uses.
fn measure(driver: &mut Driver) -> [u64; MEASURES.len()] {
    let blocks = &driver.blocks;
    assert!(blocks.empty_count() <= 1, "{} blocks of memory hold nothing", blocks.empty_count());
    assert_eq!(blocks.needless, 0, "a block of memory was taken while another had room");
    [Allocations::held(), blocks.bound_bytes(), driver.bytes(), driver.objects.len() as u64]
}

/// Runs the frames in stretches, and calls `prepare` before each. No measure's level over the late stretches may pass
/// that of its highest earlier one by more than its `leeway`, which is given that level. A level is a median, since a
/// rare step such as a capture takes much for a moment, while a leak lifts every frame.
fn soak(frames: usize, prepare: fn(&mut Model), leeway: fn(u64) -> [u64; MEASURES.len()]) {
    if !has_one_memory_type() {
        return;
    }
    let has_window = has_headless_surfaces();
    let levels: [[u64; MEASURES.len()]; STRETCHES] = with_driver(|| {
        let (mut model, mut samples) =
            (Model::reckless(7, false), vec![[0; MEASURES.len()]; frames.div_ceil(STRETCHES)]);
        let mut screen = has_window.then(|| Screen::new(&model));
        std::array::from_fn(|stretch| {
            prepare(&mut model);
            for (number, sample) in samples.iter_mut().enumerate() {
                (0..4).for_each(|_| model.take_any_step().unwrap());
                match &mut screen {
                    Some(screen) => screen.show_frame(&mut model, number).unwrap(),
                    None => model.take("frame", Model::frame).unwrap(),
                }
                *sample = driver(measure);
            }
            let middle = samples.len() / 2;
            let levels = std::array::from_fn(|at| samples.select_nth_unstable_by_key(middle, |all| all[at]).1[at]);
            println!("frame {}: {:?}", (stretch + 1) * samples.len(), Vec::from_iter(levels.iter().zip(MEASURES)));
            levels
        })
    });
    for (measure, name) in MEASURES.iter().enumerate() {
        let levels = levels.map(|levels| levels[measure]);
        let (early, late) = levels.split_at(STRETCHES - LATE_STRETCHES);
        let (before, after) = (*early.iter().max().unwrap(), *late.to_vec().select_nth_unstable(LATE_STRETCHES / 2).1);
        assert!(after <= before + leeway(before)[measure], "the {name} grew: {levels:?}");
    }
}

#[test]
fn loading_the_same_level_again_and_again_takes_no_more_memory() {
    soak(128 * STRETCHES, |model| model.restart(7), |level| [8 << 10, u64::MAX, 0, 2].map(|most| most.min(level / 20)));
}

#[test]
#[ignore = "long: run by `cargo xtask endure`"]
fn memory_levels_off_over_100_000_frames() {
    // The scene never repeats, so its own size varies. A burst takes another block of Vulkan memory for a moment, and a
    // lasting buffer that is made just then holds that block: the allocator never moves one.
    soak(100_000, |_| (), |level| [level / 20, level / 20, BLOCK_BYTES, level / 20]);
}
