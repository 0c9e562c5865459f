//! Finds the checkout's files when a test runs, which may be far from where it was built.

use std::path::{Path, PathBuf};

pub fn in_checkout(path: &str) -> PathBuf {
    Path::new(&std::env::var_os("SCORIA_CHECKOUT").expect("cargo sets it within the checkout")).join(path)
}
