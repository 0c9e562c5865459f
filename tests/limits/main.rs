//! Each limit works at its value, and one past it is refused with little memory and time.
//!
//! The ignored ones take gigabytes or minutes, so they run on request:
//! `cargo xtask test heavy`.

#[allow(dead_code, unused_macros, reason = "only a part of it is needed here")]
#[macro_use]
#[path = "../steady/c_abi.rs"]
mod c_abi;

#[allow(dead_code, reason = "only a part of it is needed here")]
#[path = "../steady/allocations.rs"]
mod allocations;
#[allow(dead_code, reason = "only a part of it is needed here")]
#[path = "../gpu/host/mod.rs"]
mod host;
#[allow(dead_code, unused_imports, reason = "only a part of it is needed here")]
#[path = "../gpu/support/mod.rs"]
mod support;

mod guards;
mod heavy;
mod light;
mod lowered;
#[cfg(feature = "deferred")]
mod pipeline;
mod spirv;

use std::time::{Duration, Instant};

use allocations::Allocations;
use scoria::*;
use support::*;

const MOST_BYTES: usize = 4 << 20;
/// Far above what any refusal takes, so that a busy machine does not matter.
const MOST_TIME: Duration = Duration::from_secs(10);

/// The call is refused, with the limit in its message.
#[track_caller]
fn refuses<T>(limit: u32, call: impl FnOnce() -> Result<T>) {
    let start = Instant::now();
    let (allocations, result) = Allocations::of(call);
    assert!(allocations.bytes <= MOST_BYTES && start.elapsed() < MOST_TIME, "{allocations:?}, {:?}", start.elapsed());
    assert_fails(result, Status::LimitExceeded, &limit.to_string());
}

fn target(width: u32, height: u32) -> TextureDesc<'static> {
    TextureDesc { width, height, format: Format::R8, target: true, ..TextureDesc::default() }
}

/// A white pixel can be put in the far corner of a layer, and found there.
#[track_caller]
fn assert_corner_works(gpu: &Gpu, desc: &TextureDesc, layer: u32) -> Result<()> {
    let (texture, pixel) = (gpu.create_texture(desc)?, gpu.target("pixel", 1, 1, desc.format));
    let (slice, (x, y)) = (Slice { layer, ..Slice::from(&texture) }, (desc.width as i32 - 1, desc.height as i32 - 1));
    gpu.record(|cmd| {
        cmd.set_target_slices(std::slice::from_ref(&slice), None, false).set_scissor(rect(x, y, 1, 1));
        cmd.clear(Clear::color([1.0; 4])).copy_texture(slice.clone(), rect(x, y, 1, 1), &pixel, (0, 0))
    });
    assert_eq!(gpu.finish(&pixel).reds(), [1.0]);
    Ok(())
}

/// The page's second column is the least that any device gives.
#[test]
fn the_manual_states_each_limit_once_and_truly() {
    let (page, limits) = (include_str!("../../docs/limits.md"), format!("{:#?}", Gpu::new().limits()));
    let fields: Vec<_> = limits.lines().filter_map(|line| line.trim().strip_suffix(',')?.split_once(": ")).collect();
    assert_eq!(fields.len(), size_of::<Limits>() / 4);
    for (name, value) in fields {
        let rows: Vec<_> = page.lines().filter_map(|line| line.strip_prefix(&format!("| `{name}` | "))).collect();
        let [row] = rows[..] else { panic!("docs/limits.md has {} rows for {name}", rows.len()) };
        let stated = row.split(" |").next().unwrap().replace(',', "");
        let (number, is_least) = stated.strip_suffix(" or more").map_or((&*stated, false), |least| (least, true));
        let (number, value) = (number.parse::<u32>().unwrap(), value.parse::<u32>().unwrap());
        assert!(value == number || is_least && value > number, "{name} is {value}, but the manual says {stated}");
    }
}
