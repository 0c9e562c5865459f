//! Compiles the deferred pipeline outside the library, where only the public API can be reached.
#![cfg(feature = "deferred")]

use scoria::*;

#[path = "../src/deferred/mod.rs"]
pub mod deferred;
