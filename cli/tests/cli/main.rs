//! Runs the `scoria` program as a user would, and draws with what it builds.
//!
//! Run them with `cargo xtask exec -- cargo test --package scoria-cli`.

mod project;
#[allow(dead_code, reason = "only a part of it is needed here")]
#[path = "../../../tests/shaders/records.rs"]
mod records;
#[allow(dead_code, unused_imports, reason = "only a part of it is needed here")]
#[path = "../../../tests/gpu/support/mod.rs"]
mod support;

mod cut_outs;
mod depth_passes;
mod descriptions;
mod diagnosis;
mod drawing;
mod includes;
mod lighting;
mod mistakes;
mod objects;
mod semantics;
mod sources;
