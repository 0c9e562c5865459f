//! Tests of reflection and of the shader contract: what loads, what is refused, and what the shipped modules declare.
//!
//! Run them with `cargo xtask exec -- cargo test --workspace --test shaders`.

#[path = "../steady/allocations.rs"]
mod allocations;
mod instructions;
mod modules;
mod records;
#[allow(dead_code, unused_imports, reason = "only a part of it is needed here")]
#[path = "../gpu/support/mod.rs"]
mod support;

mod bundles;
mod compilers;
mod contract;
mod damage;
#[cfg(feature = "deferred")]
mod released;
mod shipped;
