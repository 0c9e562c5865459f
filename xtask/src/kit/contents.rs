//! Builds what the kit holds, and copies it to the kit's folder.
//!
//! | Folder | Holds |
//! |---|---|
//! | `programs/` | The runner, the debug library, the `scoria` program, the viewer and the benchmarks |
//! | `programs/{rust,native,dotnet}/` | The tests and the samples. Those that link the library lie as they do beside it |
//! | `tools/` | The pinned loader, layer, shader tools and .NET runtime, and each library that anything here needs |
//! | The others | The files that the tests read, where the checkout has them |

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::city::{self, City};
use crate::dist::binary::captures;
use crate::dotnet::{self, Dotnet};
use crate::environment::{Driver, Environment};
use crate::native::Program;
use crate::process::{Run, XTASK};
use crate::samples::{Host, Sample};
use crate::setup::Tools;
use crate::test::{csharp, samples};
use crate::{bench, debug, files, release, stand_in};

/// The checkout's folders that tests read from.
const DATA: [&str; 6] = ["shaders", "tests", "cli/tests", "samples", "out/city", "out/test/csharp/shaders"];

/// Those of the pinned tools that a program starts or loads by name.
const TOOLS: [&str; 5] = [
    "bin/glslc",
    "bin/spirv-val",
    "lib/libvulkan.so.1",
    "lib/libVkLayer_khronos_validation.so",
    "share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json",
];

/// The parts of the C library, which must be the machine's own.
const SYSTEM_LIBRARIES: [&str; 6] = ["libc.so", "libm.so", "libdl.so", "librt.so", "libpthread.so", "libutil.so"];

/// How the names start of the large parts of .NET that no program here uses.
const UNUSED_DOTNET: [&str; 17] = [
    "Microsoft.CSharp",
    "Microsoft.VisualBasic",
    "System.Data",
    "System.Formats",
    "System.Linq.Expressions",
    "System.Linq.Parallel",
    "System.Net.Http",
    "System.Private.DataContract",
    "System.Private.Xml",
    "System.Security.Crypto",
    "System.Text.Encoding.CodePages",
    "System.Threading.Tasks.Dataflow",
    "System.Transactions",
    "libclrgc",
    "libcoreclrtraceptprovider",
    "libmscord",
    "libSystem.Net",
];

/// Fills a new folder.
pub fn gather(tools: &Tools, bench_profile: &str, kit: &Path) -> Result<()> {
    let environment = Environment::for_tests(tools, Driver::Lavapipe, false)?;
    let programs = kit.join("programs");
    files::write_script(&kit.join("check"), include_str!("check.sh"))?;
    copy_file(Path::new(XTASK), &programs.join("xtask"))?;
    copy_file(&stand_in::loader()?, &programs.join("stand-in-loader.so"))?;
    gather_tests(tools, &environment, &programs)?;
    copy_file(&bench::program(&environment, bench_profile)?, &programs.join("scoria-bench"))?;
    copy_folder(&bench::hosts(tools, &environment, &release::library(false)?)?, &programs.join("hosts"))?;
    for folder in DATA {
        copy_folder(&files::root().join(folder), &kit.join(folder))?;
    }
    // It would take a third of the archive, so the kit generates it.
    files::remove(&City::of(kit).folder.join(city::SCENE))?;
    for tool in TOOLS {
        copy_file(&tools.prefix().join(tool), &kit.join("tools").join(tool))?;
    }
    gather_dotnet(&tools.prefix().join("lib/dotnet"), &kit.join("tools/dotnet"))?;
    gather_libraries(tools, kit)?;
    binaries(kit)?.iter().try_for_each(|binary| Command::new("strip").arg("--strip-unneeded").arg(binary).run())
}

fn gather_tests(tools: &Tools, environment: &Environment, programs: &Path) -> Result<()> {
    let built = debug::everything(environment)?;
    let library = built.library_folder()?;
    for name in ["libscoria.so", "scoria", "scoria-viewer"] {
        copy_file(&library.join(name), &programs.join(name))?;
    }
    for (name, test) in built.tests_of(&["Cargo.toml", "cli/Cargo.toml", "samples/viewer/Cargo.toml"]) {
        copy_file(test, &programs.join("rust").join(name))?;
    }

    let mut compiled = Program::each_c_file(&files::root().join("tests/c"))?;
    compiled.extend([Program::cpp_tests("exceptions", &[])?, Program::sample_tests("crowd")?]);
    let dotnet = Dotnet::new(tools);
    let mut managed = vec![dotnet.launcher(environment, &csharp::project(), library)?];
    for (name, _) in samples::PICTURES {
        match Sample::find(&files::root(), name)? {
            Sample::Native(Host::Compiled(program)) => compiled.push(program.movable()),
            _ => managed.push(samples::build(&files::root(), name, environment, library)?),
        }
    }
    for program in compiled {
        let path = program.build(environment, library)?;
        copy_file(&path, &programs.join(path.strip_prefix(library)?))?;
    }
    let _lock = dotnet::lock()?;
    for launcher in managed {
        let from = launcher.with_file_name("");
        let to = programs.join(from.strip_prefix(library)?);
        copy_folder(&from, &to)?;
        files::link(Path::new("../../../libscoria.so"), &to.join("libscoria.so"))?;
        files::link(Path::new("../../../../tools/dotnet/dotnet"), &to.join("dotnet"))?;
    }
    csharp::compile_shaders(environment)?;
    City::current().generate(environment)
}

fn gather_dotnet(from: &Path, to: &Path) -> Result<()> {
    let runtime = [files::walk(&from.join("host"))?, files::walk(&from.join("shared/Microsoft.NETCore.App"))?];
    for file in runtime.into_iter().flatten().chain([from.join("dotnet")]) {
        if !UNUSED_DOTNET.iter().any(|start| files::name(&file).starts_with(start)) {
            copy_file(&file, &to.join(file.strip_prefix(from)?))?;
        }
    }
    Ok(())
}

/// Copies each library that the kit's binaries link, from the pinned tools where those have it.
fn gather_libraries(tools: &Tools, kit: &Path) -> Result<()> {
    for binary in binaries(kit)? {
        let needs = Command::new("ldd").arg(&binary).env("LD_LIBRARY_PATH", tools.prefix().join("lib")).read()?;
        for library in captures(&String::from_utf8(needs)?, r" => (/.+) \(0x")?.iter().map(Path::new) {
            let (name, is_inside) = (files::name(library), library.starts_with(kit));
            let copy = kit.join("tools/lib").join(&name);
            if !is_inside && !copy.exists() && !SYSTEM_LIBRARIES.iter().any(|start| name.starts_with(start)) {
                copy_file(library, &copy)?;
            }
        }
    }
    Ok(())
}

/// The programs and shared libraries under a folder.
fn binaries(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_binary =
        |file: &PathBuf| !file.is_symlink() && fs::read(file).is_ok_and(|bytes| bytes.starts_with(b"\x7fELF"));
    Ok(files::walk(folder)?.into_iter().filter(is_binary).collect())
}

/// Follows links.
fn copy_file(from: &Path, to: &Path) -> Result<()> {
    to.parent().map_or(Ok(()), files::create_folder)?;
    fs::copy(from, to).map(drop).with_context(|| format!("cannot copy {}", files::shown(from)))
}

/// Keeps links.
fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    files::walk(from)?.iter().try_for_each(|file| files::copy(file, &to.join(file.strip_prefix(from)?)))
}
