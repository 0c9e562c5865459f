//! The tools that build for Windows from Linux, and the import library for MSVC.

use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::{Archive, Platform, Rust, binary};
use crate::files;
use crate::process::Run;
use crate::setup::cross;
use crate::setup::system::{MINGW, MINGW_CPP};

/// MinGW's C compiler.
pub const GCC: &str = "x86_64-w64-mingw32-gcc-posix";

/// Returns a Rust that can build for Windows, or says what is missing. Installs nothing.
pub fn find_tools() -> Result<Rust> {
    let target = Platform::Windows.target();
    let advice = format!(
        "\n  To get the cross tools, run `rustup target add {target}` and install MinGW (on Debian: {}),\n  \
         or run `cargo xtask test packages`, which installs its own.",
        MINGW.debian
    );
    ensure!((MINGW.is_present)(), "there is no {MINGW_CPP}.{advice}");
    let own = Rust::own()?;
    if own.target_folder(target).is_dir() {
        return Ok(own);
    }
    cross::find_rust()?.with_context(|| format!("Rust lacks the target {target}.{advice}"))
}

/// LLVM's counterpart of Microsoft's `link.exe`, which comes with Rust.
pub fn linker(rust: &Rust) -> Command {
    let mut linker = Command::new(rust.target_folder(Platform::Linux.target()).join("bin/rust-lld"));
    linker.args(["-flavor", "link", "/machine:x64"]);
    linker
}

/// Writes `lib/scoria.lib` in the format of Microsoft's own import libraries, which MinGW's is not in.
pub(super) fn add_import_library(rust: &Rust, archive: &Archive) -> Result<()> {
    let exports = binary::exports(&archive.contents(), Platform::Windows)?;
    let definition = archive.build.join("scoria.def");
    files::write(&definition, format!("LIBRARY scoria.dll\nEXPORTS\n{}\n", Vec::from_iter(exports).join("\n")))?;
    let library = archive.contents().join("lib/scoria.lib");
    linker(rust).arg(format!("/def:{}", definition.display())).arg(format!("/out:{}", library.display())).run()
}
