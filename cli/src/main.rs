//! The `scoria` program: builds shader bundles, makes a page of a captured frame, and lists the devices. Only the last
//! needs Vulkan.
//!
//! This file is the command line; `build.rs` has the steps of a shader's build.

mod build;
mod compiler;
mod description;
mod files;
mod includes;
mod info;
mod mistakes;
mod module;
mod preprocessed;
mod properties;
mod semantics;
mod sources;
mod state;
mod variants;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, io};

use anyhow::{Result, ensure};
use clap::{Args, Parser, Subcommand};
use scoria::DeviceInfo;
use scoria::capture::Capture;

/// Tools for Scoria. `scoria @FILE` reads its arguments from a file, one on each line.
#[derive(Parser)]
#[command(name = "scoria", version)]
enum Topic {
    /// Builds shaders
    #[command(subcommand)]
    Shader(ShaderCommand),
    /// Makes one self-contained HTML page of a captured frame
    Report {
        /// The capture's folder, or its frame.json
        capture: PathBuf,
        /// The page to write
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Lists the Vulkan devices, and what each lacks
    Info,
}

#[derive(Subcommand)]
enum ShaderCommand {
    /// Compiles and checks a shader, and writes the bundle that the library loads
    Build(BuildOptions),
    /// Writes the built-in includes to a folder, for an editor or another compiler
    Includes { folder: PathBuf },
}

#[derive(Args)]
struct BuildOptions {
    /// The shader's TOML description
    description: PathBuf,
    /// The bundle to write [default: the description's path, ending in .bundle]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// A folder to look for includes in; may be repeated
    #[arg(short = 'I', long = "include", value_name = "FOLDER")]
    include_folders: Vec<PathBuf>,
    /// Also write the files that were read, as a rule for Make or Ninja
    #[arg(long, value_name = "FILE")]
    depfile: Option<PathBuf>,
    /// Also write the files that were read, one on each line
    #[arg(long, value_name = "FILE")]
    input_list: Option<PathBuf>,
    /// The compiler
    #[arg(long, value_name = "PROGRAM", default_value = "glslc")]
    glslc: PathBuf,
    /// The validator
    #[arg(long, value_name = "PROGRAM", default_value = "spirv-val")]
    spirv_val: PathBuf,
}

/// The program's arguments, or the lines of the file where the only one is `@FILE`.
fn arguments() -> Result<Vec<OsString>> {
    let mut arguments = Vec::from_iter(env::args_os());
    if let [_, only] = &arguments[..]
        && let Some(file) = only.to_str().and_then(|only| only.strip_prefix('@'))
    {
        let text = files::read_text(file.as_ref())?;
        arguments.splice(1.., text.lines().map(OsString::from));
    }
    Ok(arguments)
}

fn report(capture: &Path, output: &Path) -> Result<()> {
    let is_page = output.extension().is_some_and(|end| end.eq_ignore_ascii_case("html"));
    // Any other name could be one of the capture's own files.
    ensure!(is_page, "cannot write {}: a page's name ends in .html", output.display());
    files::write(output, Capture::open(capture)?.page()?.as_bytes())
}

fn run() -> Result<()> {
    match Topic::parse_from(arguments()?) {
        Topic::Report { capture, output } => report(&capture, &output),
        Topic::Info => info::print(&DeviceInfo::all()?, &mut io::stdout()),
        Topic::Shader(ShaderCommand::Build(options)) => build::run(&options),
        Topic::Shader(ShaderCommand::Includes { folder }) => {
            includes::ALL.iter().try_for_each(|(name, text)| files::write(&folder.join(name), text.as_bytes()))
        }
    }
}

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    match error.downcast_ref::<description::Fault>() {
        Some(fault) => eprintln!("{fault}"),
        None => eprintln!("error: {error:#}"),
    }
    ExitCode::FAILURE
}
