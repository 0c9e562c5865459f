//! Gives the shared library its SONAME.
//!
//! That is the name of the file that cargo writes, so that programs linked in the target folder find it there. A build
//! that renames the file, as `CMakeLists.txt` does, gives the new name in `SCORIA_SONAME`.

use std::env;

fn main() {
    println!("cargo::rerun-if-env-changed=SCORIA_SONAME");
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        let name = env::var("SCORIA_SONAME").unwrap_or("libscoria.so".into());
        // Cargo would pass a `rustc-link-arg-cdylib` on to every shared library that depends on this crate.
        println!("cargo::rustc-link-arg=-Wl,-soname,{name}");
    }
}
