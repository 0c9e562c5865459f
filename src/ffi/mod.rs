//! The C ABI. `include/scoria.h` is generated from this folder, and its comments are these.
//!
//! Each function checks pointers, converts arguments and calls the Rust API, inside one guard. All rest on the
//! same promise from the caller, which the header states: a pointer that is not null points to as much valid memory
//! as its arguments say. Everything that can be checked (null, alignment, counts, enums, handles) is. An enum arrives
//! as `MaybeUninit`, because C may pass any integer.

#![allow(unsafe_op_in_unsafe_fn, clippy::missing_safety_doc, reason = "the one promise above covers every function")]

mod args;
mod descriptor;
mod feature_chain;
mod guard;
mod handles;
mod host;

// The header lists functions in the order of these modules; the blank lines keep rustfmt from sorting them.
mod context;
mod frame;

mod drawing;
mod occlusion;

mod commands;
mod targets;

mod single_draws;
mod transfers;

mod meshes;

mod lods;

mod textures;

mod buffers;

mod shaders;

mod pipelines;

mod materials;
mod renderers;

mod batching;

mod object_layouts;

mod object_blocks;

mod instancer;

mod animation;

mod readback;
mod windows;

mod profiling;

mod capture;

mod interop;
mod shared_images;

#[cfg(feature = "deferred")]
mod deferred;

#[cfg(feature = "deferred")]
pub use deferred::*;
pub use {
    animation::*, batching::*, buffers::*, capture::*, commands::*, context::*, drawing::*, frame::*, handles::*,
    instancer::*, interop::*, lods::*, materials::*, meshes::*, object_blocks::*, object_layouts::*, occlusion::*,
    pipelines::*, profiling::*, readback::*, renderers::*, shaders::*, shared_images::*, single_draws::*, targets::*,
    textures::*, transfers::*, windows::*,
};
