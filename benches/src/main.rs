//! Scoria's benchmarks: the command line, and the choice of suite.
//!
//! A suite owns its scene and subjects; `harness` times them and `report` presents the results.

/// The words of a module that `build.rs` compiled, named as `"FOLDER/FILE"`.
macro_rules! spirv {
    ($name:expr) => {
        bytemuck::pod_collect_to_vec::<u8, u32>(include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".spv")))
    };
}

mod api;
mod batching;
mod crowd;
mod diagnostics;
#[macro_use]
mod frame;
mod game;
mod harness;
mod heap;
mod hosts;
mod occlusion;
mod per_object;
mod pipeline;
mod report;
mod scale;
mod sorted;

use std::collections::BTreeSet;
use std::num::NonZeroU32;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::{Parser, ValueEnum};

use report::Table;

/// Times Scoria against other renderers and from several languages, and checks that all draw the same pixels.
#[derive(Parser)]
struct Options {
    /// The suite to run [default: all]
    suite: Option<Suite>,
    /// Also write the results to FILE, as a list of {"case", "subject", "metric", "value"}
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Run only this case; may be repeated
    #[arg(long = "case", value_name = "NAME")]
    cases: Vec<String>,
    /// Run only this subject; may be repeated
    #[arg(long = "subject", value_name = "NAME")]
    subjects: Vec<String>,
    /// Timed frames per case and subject [default: set by each case]
    #[arg(long, value_name = "N")]
    frames: Option<NonZeroU32>,
    /// Write the compared images into DIR, as PNGs
    #[arg(long, value_name = "DIR")]
    images: Option<PathBuf>,
    /// The folder of the built hosts [default: the one that `cargo xtask bench hosts` fills]
    #[arg(long, value_name = "DIR", env = "SCORIA_HOSTS", hide_env = true)]
    hosts: Option<PathBuf>,
    /// The .NET installation that runs the C# host [default: the pinned one]
    #[arg(long, value_name = "DIR", env = "DOTNET_ROOT", hide_env = true)]
    dotnet: Option<PathBuf>,
    /// Be one start of the `api` suite, with this many renderers
    #[arg(long, hide = true)]
    start_up: Option<usize>,
}

impl Options {
    fn has_case(&self, name: &str) -> bool {
        is_chosen(name, &self.cases)
    }

    fn has_subject(&self, name: &str) -> bool {
        is_chosen(name, &self.subjects)
    }
}

#[derive(Clone, Copy, ValueEnum)]
enum Suite {
    /// Pre-Z and GBuffer over 10,000 and 100,000 objects
    Frame,
    /// A game's frame: many shaders and meshes, LOD groups, rigs, shadows, streaming, 600 lamps and a large world
    Game,
    /// The same frames from C, C++ and C#, and the setters that take one object
    Hosts,
    /// 10,000 and 100,000 blended objects, back to front
    Sorted,
    /// Each batching mode, over 500 and 20,000 opaque objects
    Batching,
    /// A colour for each of 1,000 and 100,000 objects, written in each way
    PerObject,
    /// 2,000 and 100,000 skinned objects that play baked clips
    Crowd,
    /// The ready pipeline over 1,000 and 100,000 objects, with lights, shadows and features
    Pipeline,
    /// A town of 100,000 houses, with and without occlusion culling
    Occlusion,
    /// A million objects, thousands of assets, objects that come and go, and a tiny scene
    Scale,
    /// Each public operation from C and C#, at a usual size and at ten times that
    Api,
    /// 100,000 objects, with and without reading the statistics of each frame
    Diagnostics,
}

/// What a suite has to choose from.
struct Names {
    cases: Vec<&'static str>,
    subjects: Vec<&'static str>,
}

impl Suite {
    fn names(self) -> Names {
        match self {
            Self::Frame => frame::names(),
            Self::Game => game::names(),
            Self::Hosts => hosts::names(),
            Self::Sorted => sorted::names(),
            Self::Batching => batching::names(),
            Self::PerObject => per_object::names(),
            Self::Crowd => crowd::names(),
            Self::Pipeline => pipeline::names(),
            Self::Occlusion => occlusion::names(),
            Self::Scale => scale::names(),
            Self::Api => api::names(),
            Self::Diagnostics => diagnostics::names(),
        }
    }

    fn run(self, options: &Options) -> Result<Vec<Table>> {
        match self {
            Self::Frame => frame::run(options),
            Self::Game => game::run(options),
            Self::Hosts => hosts::run(options),
            Self::Sorted => sorted::run(options),
            Self::Batching => batching::run(options),
            Self::PerObject => per_object::run(options),
            Self::Crowd => crowd::run(options),
            Self::Pipeline => pipeline::run(options),
            Self::Occlusion => occlusion::run(options),
            Self::Scale => scale::run(options),
            Self::Api => api::run(options),
            Self::Diagnostics => diagnostics::run(options),
        }
    }

    fn has_work(self, options: &Options) -> bool {
        let Names { cases, subjects } = self.names();
        cases.iter().any(|name| options.has_case(name)) && subjects.iter().any(|name| options.has_subject(name))
    }
}

fn main() -> Result<()> {
    let options = Options::parse();
    if let Some(renderers) = options.start_up {
        return api::start_up::run_child(renderers, &options);
    }
    let suites = options.suite.as_ref().map_or(Suite::value_variants(), std::slice::from_ref);
    expect_known("case", &options.cases, suites.iter().flat_map(|suite| suite.names().cases))?;
    expect_known("subject", &options.subjects, suites.iter().flat_map(|suite| suite.names().subjects))?;

    harness::keep_freed_memory();
    // SAFETY: no subject has started a thread yet.
    unsafe { harness::keep_driver_memory_off_disk() };
    let mut tables = Vec::new();
    for suite in suites.iter().filter(|suite| suite.has_work(&options)) {
        tables.extend(suite.run(&options)?);
    }
    ensure!(!tables.is_empty(), "no suite has both one of these cases and one of these subjects");
    print!("{}", report::text(&tables));
    options.json.map_or(Ok(()), |path| report::write_json(&tables, &path))
}

/// Where nothing is `wanted`, everything is.
fn is_chosen(name: &str, wanted: &[String]) -> bool {
    wanted.is_empty() || wanted.iter().any(|wanted| wanted == name)
}

fn expect_known(kind: &str, wanted: &[String], known: impl Iterator<Item = &'static str>) -> Result<()> {
    let known: BTreeSet<_> = known.collect();
    if let Some(unknown) = wanted.iter().find(|wanted| !known.contains(wanted.as_str())) {
        bail!("there is no {kind} \"{unknown}\"; choose from {}", Vec::from_iter(known).join(", "));
    }
    Ok(())
}
