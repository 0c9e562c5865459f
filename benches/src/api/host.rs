//! A host of the sweep, and the random input that it is given. The structs are those of `hosts/sweep/sweep.h`.

use std::ffi::{CStr, CString, c_char};
use std::hint::black_box;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use anyhow::{Context, Result};
use fastrand::Rng;
use glam::{Mat4, Quat, Vec3};
use libloading::Library;
use serde::{Deserialize, Serialize};

use super::vulkan::Vulkan;
use crate::Options;
use crate::hosts::{self, List, dotnet};

const BUNDLE: &[u8] = include_bytes!("../../../shaders/spirv/standard.bundle");
/// More than any group reads.
const NUMBERS: usize = 1 << 22;
const TRANSFORMS: usize = 1 << 18;

/// Gives the time in milliseconds.
pub type Clock = extern "C" fn() -> f64;

#[derive(Clone, Copy, Deserialize, Serialize)]
#[repr(C)]
pub struct Cost {
    /// How many things the step's calls handled.
    pub items: usize,
    pub calls_ms: f64,
    /// That of the two frames which follow the calls.
    pub frames_ms: f64,
    /// The draw calls of the first of those, and the bytes that it sent to the GPU.
    pub work: [u64; 2],
}

/// Each with its name.
pub type Steps = Vec<(String, Cost)>;

#[repr(C)]
struct Step {
    name: *const c_char,
    cost: Cost,
}

#[repr(C)]
struct Input<'a, 'b> {
    group: *const c_char,
    count: usize,
    order: *const u32,
    sizes: *const u32,
    indices: *const u32,
    noise: *const f32,
    transforms: *const Mat4,
    files: [List<u8>; 4],
    path: *const c_char,
    vulkan: Vulkan<'b>,
    now: Clock,
    report: unsafe extern "C" fn(&mut Steps, &Step),
    steps: &'a mut Steps,
}

/// # Safety
/// The name is a C string.
unsafe extern "C" fn report(steps: &mut Steps, step: &Step) {
    // SAFETY: the caller vouches for the name.
    steps.push((unsafe { CStr::from_ptr(step.name) }.to_string_lossy().into(), step.cost));
    // The C library sorts freed blocks, 10,000 at a time, during later allocations. No other step must pay for that.
    (0..16).for_each(|_| drop(black_box(Vec::<u8>::with_capacity(1 << 16))));
}

pub struct Host {
    run: unsafe extern "C" fn(&mut Input),
    indices: Vec<u32>,
    noise: Vec<f32>,
    transforms: Vec<Mat4>,
}

impl Host {
    /// Loads it for good.
    pub fn load(name: &str, options: &Options) -> Result<Self> {
        let path = hosts::folder(options)?.join(libloading::library_filename("host-sweep"));
        // SAFETY: both are the `sweep_run` of sweep.h.
        let run = unsafe {
            match name {
                "csharp" => dotnet::call(c"GetSweep", options),
                _ => Ok(*Box::leak(Box::new(Library::new(path)?)).get(b"sweep_run")?),
            }
        };
        let mut rng = Rng::with_seed(4);
        let noise = (0..NUMBERS).map(|_| rng.f32()).collect();
        let transforms = (0..TRANSFORMS).map(|_| {
            let place = Vec3::new(2.4 * rng.f32() - 1.2, 2.4 * rng.f32() - 1.2, 0.1 + 0.8 * rng.f32());
            Mat4::from_scale_rotation_translation(Vec3::splat(0.02), Quat::from_rotation_z(6.0 * rng.f32()), place)
        });
        let run = run.with_context(|| format!("cannot load the host {name}"))?;
        Ok(Self { run, indices: (0..NUMBERS as u32).collect(), noise, transforms: transforms.collect() })
    }

    /// Has it take a group's steps with `count` things. `seed` chooses their sizes and their order. It may write to
    /// `path`.
    pub fn run(&self, group: &str, count: usize, seed: u64, now: Clock, path: &Path) -> Result<Steps> {
        let (mut rng, mut order, mut steps) = (Rng::with_seed(seed), self.indices[..count].to_vec(), Steps::new());
        rng.shuffle(&mut order);
        let sizes = Vec::from_iter((0..count).map(|_| rng.u32(1..=64)));
        let (group, path) = (CString::new(group)?, CString::new(path.as_os_str().as_bytes())?);
        let code = [spirv!("sweep/fullscreen.vert"), spirv!("sweep/level.frag"), spirv!("sweep/count.comp")];
        let [vertex, fragment, compute] = code.each_ref().map(|words| bytemuck::cast_slice(words));
        Vulkan::with(|vulkan| {
            let mut input = Input {
                group: group.as_ptr(),
                count,
                order: order.as_ptr(),
                sizes: sizes.as_ptr(),
                indices: self.indices.as_ptr(),
                noise: self.noise.as_ptr(),
                transforms: self.transforms.as_ptr(),
                files: [BUNDLE, vertex, fragment, compute].map(List::from),
                path: path.as_ptr(),
                vulkan,
                now,
                report,
                steps: &mut steps,
            };
            // SAFETY: all that the input points to outlives the call, and is as long as sweep.h says.
            unsafe { (self.run)(&mut input) };
        });
        Ok(steps)
    }
}
