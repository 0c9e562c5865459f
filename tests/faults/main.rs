//! What a long life, a failing driver and other kinds of device do to the library. The ignored tests are the same at
//! full length.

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

#[allow(dead_code, reason = "only a part of it is needed here")]
#[path = "../shaders/instructions.rs"]
mod instructions;

mod blocks;
mod driver;
mod layer;
mod loader;
mod memory_types;
mod model;
mod moltenvk;
mod stories;

mod discrete;
mod metal;
mod real_driver;
mod sequences;
mod soak;
mod sweep;
