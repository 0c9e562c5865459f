//! Frames that create, destroy, resize and reload, for long enough that whatever is not given back shows.

use crate::allocations::Allocations;
use crate::driver::{driver, with_driver};
use crate::model::Model;

const STRETCHES: usize = 10;
const MEASURES: [&str; 4] = ["host bytes", "bytes in buffers and images", "bytes of Vulkan memory", "Vulkan objects"];

/// The scene's size is random, so no stretch in the last third may pass the peak before it by more than a twentieth.
fn soak(frames: usize) {
    let peaks = with_driver(|| {
        let mut model = Model::reckless(7, false);
        let stretch = |stretch| {
            let mut peaks = [0; 4];
            for _ in 0..frames / STRETCHES {
                (0..4).for_each(|_| model.take_any_step().unwrap());
                model.take("frame", Model::frame).unwrap();
                let (bytes, objects) = driver(|driver| (driver.bytes(), driver.objects.len() as u64));
                let now = [Allocations::held(), model.statistics().memory_bytes, bytes, objects];
                peaks = std::array::from_fn(|measure| peaks[measure].max(now[measure]));
            }
            println!("frame {}: {:?}", (stretch + 1) * frames / STRETCHES, Vec::from_iter(peaks.iter().zip(MEASURES)));
            peaks
        };
        std::array::from_fn::<_, STRETCHES, _>(stretch)
    });
    for (measure, name) in MEASURES.iter().enumerate() {
        let peaks = peaks.map(|peaks| peaks[measure]);
        let [before, after] = [&peaks[..7], &peaks[7..]].map(|part| *part.iter().max().unwrap());
        assert!(after <= before + before / 20, "the {name} grew: {peaks:?}");
    }
}

#[test]
fn memory_levels_off() {
    soak(2_000);
}

#[test]
#[ignore = "long: run by `cargo xtask endure`"]
fn memory_levels_off_over_100_000_frames() {
    soak(100_000);
}
