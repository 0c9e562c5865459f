//! Checks the `scoria` program of a package, and the build rules that run it on `tests/packages/shaders/`.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::wine::Wine;
use crate::dist::{Platform, windows};
use crate::files;
use crate::process::Run;

/// Windows has this library, and Wine 8 does not.
const RANDOM_BYTES: &[u8] = b"unsigned char SystemFunction036(void *, unsigned long);
    int ProcessPrng(void *bytes, unsigned long long size) { return SystemFunction036(bytes, size); }";

/// Requires a host that has just been built to rebuild `shaders/flat.bundle` in `output` only when an include changes,
/// and to pass on the place of an error.
pub fn expect_rebuilds(project: &Path, output: &Path, build: impl Fn() -> Result<Command>) -> Result<()> {
    let (bundle, include) = (output.join("shaders/flat.bundle"), project.join("shaders/common/scale.inc"));
    let state = || Ok::<_, anyhow::Error>((fs::read(&bundle)?, bundle.metadata()?.modified()?));
    let first = state().with_context(|| format!("{} was not built", bundle.display()))?;
    build()?.run()?;
    ensure!(state()? == first, "the bundle was built again, though nothing changed");

    files::write(&include, "const float SCALE = 2.0;")?;
    build()?.run()?;
    ensure!(state()?.0 != first.0, "the bundle stayed the same, though an include changed");

    files::write(&include, "\nconst float SCALE = two;")?;
    let output = build()?.output()?;
    let messages = String::from_utf8([output.stdout, output.stderr].concat())?;
    let is_named = !output.status.success() && messages.contains("scale.inc:2");
    ensure!(is_named, "the build should fail at scale.inc:2, but said: {messages}");
    Ok(())
}

/// Requires the program for Windows to write the same bundle as the one for Linux, whose package lies beside it.
///
/// There is no compiler for Windows here, so it is given SPIR-V, and a validator that accepts anything.
pub fn under_wine(wine: &Wine, package: &Path) -> Result<()> {
    let folder = &wine.site.folder.join("program");
    let module = fs::read(files::root().join("cli/tests/cli/slang/vertex.spv"))?;
    files::write(&folder.join("my modules/vertex.spv"), module)?;
    files::write(&folder.join("a.toml"), "[[pass]]\r\ntag = 'A'\r\nvertex = 'my modules\\vertex.spv'\r\n")?;
    let compile = |options: &[&str], source: &[u8]| {
        Command::new(windows::GCC).current_dir(folder).args(["-xc", "-", "-o"]).args(options).feed(source)
    };
    compile(&["spirv-val.exe"], b"int main(void) { return 0; }")?;
    compile(&["bcryptprimitives.dll", "-shared"], RANDOM_BYTES)?;

    let linux = package.with_file_name(Platform::Linux.package()).join(Platform::Linux.tool());
    let arguments = ["shader", "build", "a.toml", "--depfile=a.d"];
    wine.site.command(linux).current_dir(folder).args(arguments).arg("--output=linux.bundle").run()?;
    files::write(&folder.join("a.bundle"), "an older one")?;
    let mut scoria = wine.launch(&package.join(Platform::Windows.tool()));
    scoria.current_dir(folder).args(arguments).arg("--spirv-val=./spirv-val.exe").run()?;
    ensure!(files::holds(&folder.join("a.bundle"), fs::read(folder.join("linux.bundle"))?), "the bundles differ");
    let rule = files::read(&folder.join("a.d"))?;
    ensure!(rule.contains("/my\\ modules/vertex.spv"), "the depfile lacks the module: {rule}");
    Ok(())
}
