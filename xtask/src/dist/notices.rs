//! The notices of the code by others that is compiled into the libraries and the program.

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use super::{Platform, binary};
use crate::cargo::Workspace;
use crate::environment::Environment;
use crate::files;
use crate::process::Run;

/// Where an archive holds them.
pub const FILE: &str = "share/doc/scoria/THIRD-PARTY-NOTICES";

const OPENING: &str = "\
Scoria's libraries and program hold the Rust standard library (MIT OR Apache-2.0) and, between them, the crates below.
Those for Windows also hold parts of the runtimes of GCC (GPL-3.0 WITH GCC-exception-3.1) and MinGW-w64 (ZPL-2.1, MIT
and BSD-3-Clause).
The text of Apache-2.0 is in LICENSE-APACHE.
";

/// Within the crate `vk-mem`. The file opens with its licence, as a comment.
const ALLOCATOR: &str = "vendor/VulkanMemoryAllocator/include/vk_mem_alloc.h";

/// The text for one platform's package.
pub fn text(platform: Platform) -> Result<String> {
    let mut tree = Workspace::Root.cargo(&Environment::default(), "tree");
    // The program holds all that the libraries do.
    tree.arg("--package=scoria-cli");
    tree.args(["--edges=normal,no-proc-macro", "--prefix=none", "--target", platform.target()]);
    let linked = binary::captures(&String::from_utf8(tree.read()?)?, r"^(\S+ v\S+)$")?;

    let metadata = Workspace::Root.metadata(&["--filter-platform", platform.target()])?;
    let mut text = OPENING.to_owned();
    for package in metadata["packages"].as_array().context("cargo lists no packages")? {
        let title = format!("{} v{}", field(package, "name")?, field(package, "version")?);
        if linked.contains(&title) {
            text += &format!("\n==== {title}: {}\n{}", field(package, "license")?, licences(package)?);
        }
    }
    Ok(text)
}

fn licences(package: &Value) -> Result<String> {
    let folder = Path::new(field(package, "manifest_path")?).with_file_name("");
    let mut text = String::new();
    for file in files::list(&folder)? {
        let name = files::name(&file).to_lowercase();
        if name.starts_with("license") && !name.contains("apache") {
            text += &format!("\n{}", files::read(&file)?);
        }
    }
    if package["name"] == "vk-mem" {
        text += "\nThis crate holds the Vulkan Memory Allocator:\n";
        for line in files::read(&folder.join(ALLOCATOR))?.lines().map_while(|line| line.strip_prefix("//")) {
            text += &format!("{}\n", line.trim());
        }
    }
    Ok(text)
}

fn field<'a>(package: &'a Value, name: &str) -> Result<&'a str> {
    package[name].as_str().with_context(|| format!("the crate {} has no {name}", package["name"]))
}
