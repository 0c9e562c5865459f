//! Stands between Scoria and Vulkan, and hands each call to the thread's `Driver`.
//!
//! It takes every function by name, so none can be missed, except most that only record a command. None of the rest
//! has more than eight arguments, and all are integers or pointers, so one signature serves for them all.

use std::cell::Cell;
use std::ffi::CStr;
use std::mem::transmute;
use std::sync::{Mutex, OnceLock};

use scoria::ash::vk;

use crate::driver;
use crate::moltenvk::COUNTED_DRAW;

pub type Arguments = [usize; 8];
type Function = unsafe extern "system" fn(usize, usize, usize, usize, usize, usize, usize, usize) -> usize;

macro_rules! thunks {
    ($($number:literal)*) => { thunks!([$($number)*] [$($number)*]) };
    ([$($row:literal)*] $columns:tt) => { [$(thunks!($row: $columns)),*] };
    ($row:literal: [$($column:literal)*]) => { [$(thunk::<$row, $column>),*] };
}

const SIDE: usize = 24;
static THUNKS: [[Function; SIDE]; SIDE] = thunks!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23);
/// The name and the address of the function behind each thunk.
static TARGETS: [OnceLock<(String, usize)>; SIDE * SIDE] = [const { OnceLock::new() }; SIDE * SIDE];

thread_local! {
    /// What is called during a call comes from under the layer, as from a stand-in window system.
    static IS_INSIDE: Cell<bool> = const { Cell::new(false) };
}

/// A way to find functions that leads through the layer.
pub fn over(lookup: vk::PFN_vkGetInstanceProcAddr) -> vk::PFN_vkGetInstanceProcAddr {
    // SAFETY: a thunk can be called as the function behind it.
    unsafe { transmute(wrap("vkGetInstanceProcAddr", lookup as usize)) }
}

fn wrap(name: &str, address: usize) -> usize {
    static ADDING: Mutex<()> = Mutex::new(());
    if address == 0 || name.starts_with("vkCmd") && name != COUNTED_DRAW {
        return address;
    }
    let _adding = ADDING.lock().unwrap();
    let fits = |target: &OnceLock<_>| {
        let (known, at) = target.get_or_init(|| (name.to_owned(), address));
        *at == address && known == name
    };
    THUNKS.as_flattened()[TARGETS.iter().position(fits).expect("there are too few thunks")] as usize
}

extern "system" fn thunk<const ROW: usize, const COLUMN: usize>(
    a: usize,
    b: usize,
    c: usize,
    d: usize,
    e: usize,
    f: usize,
    g: usize,
    h: usize,
) -> usize {
    forward(ROW * SIDE + COLUMN, [a, b, c, d, e, f, g, h])
}

fn forward(thunk: usize, arguments: Arguments) -> usize {
    let (name, address) = TARGETS[thunk].get().unwrap();
    // SAFETY: on 64-bit Linux a function ignores the arguments that it lacks, and its caller the result.
    let real =
        |[a, b, c, d, e, f, g, h]: Arguments| unsafe { transmute::<usize, Function>(*address)(a, b, c, d, e, f, g, h) };
    if IS_INSIDE.replace(true) {
        return real(arguments);
    }
    let result = if name.ends_with("ProcAddr") {
        // SAFETY: the second argument is the name that is looked up.
        wrap(unsafe { CStr::from_ptr(arguments[1] as _) }.to_str().unwrap(), real(arguments))
    } else {
        // SAFETY: the arguments are those of a call to that function.
        unsafe { driver::answer(name, arguments, |arguments| vk::Result::from_raw(real(arguments) as i32)) }.as_raw()
            as usize
    };
    IS_INSIDE.set(false);
    result
}
