//! Compiles the shaders with `glslc` and links SDL3.
//!
//! Every stage in `shaders/FOLDER/` becomes `$OUT_DIR/FOLDER/NAME.spv`, with `shaders/` and Scoria's
//! includes on the include path. The instanced shaders are compiled a second time into `sdl3/`, since SDL dictates
//! its own descriptor sets. The shaders of `game/` are templates, each compiled many times.

#[path = "src/game/counts.rs"]
mod counts;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

/// SDL creates a Vulkan 1.0 device.
const VULKAN_1_0: &str = "--target-env=vulkan1.0";
const VULKAN_1_3: &str = "--target-env=vulkan1.3";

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
            compile(&folder, &out.join(name), &[VULKAN_1_0])?;
            compile(&folder, &out.join("sdl3"), &[VULKAN_1_0, "-DSDL"])?;
        } else if name == "game" {
            compile_game(&folder, &out.join(name))?;
        } else if folder.is_dir() {
            compile(&folder, &out.join(name), &[VULKAN_1_3])?;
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
            glslc(&source, &out.join(entry.file_name()).with_added_extension("spv"), flags);
        }
    }
    Ok(())
}

/// Writes each subject's modules to `SUBJECT/`, with an array of its fragment shaders in `SUBJECT/fragments.rs`.
fn compile_game(folder: &Path, out: &Path) -> io::Result<()> {
    let transparent = format!("-DTRANSPARENT_SHADERS={}", counts::TRANSPARENT_SHADERS);
    let bones = format!("-DBONE_COUNT={}", counts::BONES);
    let subjects = [("scoria", VULKAN_1_3, "-DSCORIA"), ("sdl3", VULKAN_1_0, "-DSDL"), ("wgpu", VULKAN_1_0, "-DWGPU")];
    for (subject, version, api) in subjects {
        let out = out.join(subject);
        fs::create_dir_all(&out)?;
        let build = |source: &str, name: &str, macros: &[&str]| {
            let module = out.join(name).with_added_extension("spv");
            glslc(&folder.join(source), &module, &[&[version, api, &transparent, &bones], macros].concat());
            module
        };
        let fragments = String::from_iter((0..counts::SHADERS * 2).map(|program| {
            let (shader, detail) = (format!("-DSHADER={}", program / 2), format!("-DDETAIL={}", program % 2));
            format!("include_bytes!({:?}),", build("surface.frag", &format!("{program}.frag"), &[&shader, &detail]))
        }));
        fs::write(out.join("fragments.rs"), format!("[{fragments}]"))?;
        if subject == "scoria" {
            build("scoria.vert", "surface.vert", &[]);
        } else {
            build("peer.vert", "depth.vert", &["-DDEPTH"]);
            build("peer.vert", "skinned_depth.vert", &["-DDEPTH", "-DSKIN"]);
            build("peer.vert", "plain.vert", &[]);
            build("peer.vert", "colored.vert", &["-DCOLOR"]);
            build("peer.vert", "tangent.vert", &["-DTANGENT"]);
            build("peer.vert", "skinned.vert", &["-DSKIN"]);
        }
    }
    Ok(())
}

fn glslc(source: &Path, module: &Path, flags: &[&str]) {
    let mut glslc = Command::new("glslc");
    // `-g` keeps the names that reflection needs, which `-O` alone strips.
    glslc.args(["-O", "-g", "-Werror", "-Ishaders", "-I../shaders/include"]).args(flags);
    glslc.arg(source).arg("-o").arg(module);
    let status = glslc.status().expect("glslc must be on PATH; `cargo xtask bench` puts it there");
    assert!(status.success(), "glslc rejected {}", source.display());
}
