//! Compiles the shaders with `glslc` and links SDL3.
//!
//! Every stage in `shaders/FOLDER/` becomes `$OUT_DIR/FOLDER/NAME.spv`, with `shaders/` and Scoria's
//! includes on the include path. The instanced shaders are compiled a second time into `sdl3/`, since SDL dictates
//! its own descriptor sets.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=shaders");
    println!("cargo::rerun-if-changed=../shaders/include");
    println!("cargo::rerun-if-env-changed=SCORIA_TOOLS");
    if let Some(tools) = env::var_os("SCORIA_TOOLS") {
        let libraries = Path::new(&tools).join("lib");
        println!("cargo::rustc-link-search=native={}", libraries.display());
        println!("cargo::rustc-link-arg=-Wl,-rpath,{}", libraries.display());
    }
    println!("cargo::rustc-link-lib=SDL3");

    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    for entry in fs::read_dir("shaders")? {
        let entry = entry?;
        let (folder, name) = (entry.path(), entry.file_name());
        if name == "instanced" {
            // SDL creates a Vulkan 1.0 device.
            compile(&folder, &out.join(name), &["--target-env=vulkan1.0"])?;
            compile(&folder, &out.join("sdl3"), &["--target-env=vulkan1.0", "-DSDL"])?;
        } else if folder.is_dir() {
            compile(&folder, &out.join(name), &["--target-env=vulkan1.3"])?;
        }
    }
    Ok(())
}

fn compile(folder: &Path, out: &Path, flags: &[&str]) -> io::Result<()> {
    fs::create_dir_all(out)?;
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let source = entry.path();
        if source.extension().is_some_and(|stage| stage == "vert" || stage == "frag" || stage == "comp") {
            let module = out.join(entry.file_name()).with_added_extension("spv");
            let mut glslc = Command::new("glslc");
            // `-g` keeps the names that reflection needs, which `-O` alone strips.
            glslc
                .args(["-O", "-g", "-Werror", "-Ishaders", "-I../shaders/include"])
                .args(flags)
                .arg(&source)
                .arg("-o")
                .arg(module);
            let status = glslc.status().expect("glslc must be on PATH; `cargo xtask bench` puts it there");
            assert!(status.success(), "glslc rejected {}", source.display());
        }
    }
    Ok(())
}
