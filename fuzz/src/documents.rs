//! Shader descriptions, pipeline assets and captures.

use std::fs;
use std::path::PathBuf;
use std::sync::{LazyLock, Mutex};

use scoria::ValueType;
use scoria::capture::Capture;
use scoria::deferred::{DeferredPipeline, PipelineAsset};
use tempfile::TempDir;

use crate::cli::description::{Description, Fault};
use crate::cli::properties;
use crate::{accepted, context, in_checkout, read};

const CAPTURE: &str = "tests/capture/version-1";

thread_local! {
    static SCRATCH: TempDir = TempDir::new().unwrap();
}

fn in_scratch(name: &str) -> PathBuf {
    SCRATCH.with(|folder| folder.path().join(name))
}

pub fn descriptions() -> Vec<Vec<u8>> {
    let files =
        ["shaders/standard/standard.toml", "shaders/deferred/deferred.toml", "tests/shaders/version_1/paint.toml"];
    files.map(read).into()
}

/// All that comes before the compiler. A refusal must give its line.
pub fn read_description(text: &[u8]) -> bool {
    let path = in_scratch("shader.toml");
    fs::write(&path, text).unwrap();
    let result = Description::read(&path).and_then(|description| {
        for given in description.shader.properties.values() {
            _ = [None, Some(ValueType::Int)].map(|declared| properties::default(given, declared));
        }
        description.queue().and(description.variants().map(drop))
    });
    result.inspect_err(|error| assert!(error.is::<Fault>(), "{error}")).is_ok()
}

pub fn assets() -> Vec<Vec<u8>> {
    vec![read("samples/features/pipeline.toml")]
}

/// Reads it, and gives it to a pipeline. A refusal must give its line.
pub fn load_asset(text: &[u8]) -> bool {
    static PIPELINE: LazyLock<Mutex<DeferredPipeline>> =
        LazyLock::new(|| DeferredPipeline::new(context(), &PipelineAsset::default()).unwrap().into());
    let asset = PipelineAsset::from_toml("asset", text);
    let asset = accepted(asset.inspect_err(|error| assert!(error.message().starts_with("asset:"), "{error}")));
    asset.and_then(|asset| accepted(PIPELINE.lock().unwrap().set_asset(context(), &asset))).is_some()
}

pub fn captures() -> Vec<Vec<u8>> {
    vec![read(&format!("{CAPTURE}/frame.json"))]
}

/// Opens it beside sound images, and reads those. What opens must be saved, with its page, and open again.
pub fn open_capture(index: &[u8]) -> bool {
    let (folder, copy) = (in_scratch("capture"), in_scratch("copy"));
    if !folder.exists() {
        Capture::open(&in_checkout(CAPTURE)).and_then(|sound| sound.save(&folder)).unwrap();
    }
    fs::write(folder.join("frame.json"), index).unwrap();
    accepted(Capture::open(&folder)).is_some_and(|capture| {
        let is_whole = (0..capture.images().len()).all(|place| accepted(capture.texels(place)).is_some());
        if is_whole {
            capture.save(&copy).and_then(|()| Capture::open(&copy)).unwrap();
        }
        is_whole
    })
}
