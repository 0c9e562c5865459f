//! The sample `crowd` without a window: its picture and draw calls, what it says of bad files, and `tests/crowd/`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{fails_with, without_display};
use crate::dist::binary::captures;
use crate::environment::Environment;
use crate::process::Run;
use crate::test::screen::picture::Picture;
use crate::test::validation::{run_validated, validated};
use crate::{files, samples};

/// With the sample's own characters.
pub fn draws(environment: &Environment, program: &Path, out: &Path) -> Result<()> {
    draws_model(environment, program, out, None)
}

pub fn draws_from_gltf(environment: &Environment, program: &Path, out: &Path) -> Result<()> {
    draws_model(environment, program, out, Some(pennant()))
}

/// Runs the program of `tests/crowd/`.
pub fn run_tests(environment: &Environment, program: &Path, out: &Path) -> Result<()> {
    run_validated(environment.command(program).current_dir(files::root()).arg(out), &out.join("validation.log"))
}

/// A red triangle with two joints and three animations.
fn pennant() -> PathBuf {
    files::root().join("tests/crowd/pennant.gltf")
}

/// The backdrop and the three passes take a draw call each. Only characters are redder than they are green.
fn draws_model(environment: &Environment, program: &Path, out: &Path, model: Option<PathBuf>) -> Result<()> {
    files::remove(out)?;
    let mut crowd = without_display(environment, program);
    crowd.arg(samples::out_argument(out)?).arg("--size=480x270").args(model);
    validated(&mut crowd, &out.join("crowd.log"), |crowd| {
        let calls = captures(&String::from_utf8(crowd.read()?)?, r"draw calls +(\d+)")?;
        ensure!(calls.iter().eq(["4"]), "it took {calls:?} draw calls, not 4");
        Ok(())
    })?;

    let path = out.join("crowd.png");
    let Picture { pixels, .. } = Picture::open(&path)?;
    for (quarter, pixels) in pixels.chunks(pixels.len() / 4).enumerate().skip(1) {
        let share = pixels.iter().filter(|[red, green, _]| red > green).count() as f64 / pixels.len() as f64;
        ensure!(share > 0.1, "{}: characters cover {share:.2} of quarter {quarter}", files::shown(&path));
    }
    Ok(())
}

pub fn refuses_bad_files(environment: &Environment, program: &Path) -> Result<()> {
    let (good, path) = (files::read(&pennant())?, files::root().join("out/test/bad.gltf"));
    let mut crowd = without_display(environment, program);
    crowd.arg(&path);

    files::remove(&path)?;
    fails_with(&mut crowd, "bad.gltf: it cannot be read")?;
    for (from, to, fault) in [
        (r#""asset": {"#, "", "it is not valid glTF"),
        (r#", "skin": 0"#, "", "it has no mesh with a skin"),
        (r#""animations""#, r#""extras""#, "it has no animation that moves its skin"),
        (r#""node": 3"#, r#""node": 0"#, "it has no animation that moves its skin"),
        (r#""skin": 0"#, r#""skin": 7"#, "it has no skin 7"),
        (r#""joints": [2, 3]"#, r#""joints": [2, 9]"#, "it has no node 9"),
        (r#""joints": [2, 3]"#, r#""joints": [3]"#, "a vertex names a joint that it lacks"),
        (r#""children": [3]"#, r#""children": [3, 1]"#, "a node is its own ancestor"),
        (r#""JOINTS_0": 1, "#, "", "its skinned mesh lacks POSITION, JOINTS_0 or WEIGHTS_0"),
        (r#""count": 3"#, r#""count": 4"#, "accessor 0 reaches past its buffer"),
        (r#""output": 7"#, r#""output": 6"#, "an animation lacks a value for each time"),
        (r#""asset""#, r#""extensionsRequired": ["EXT_other"], "asset""#, "it needs EXT_other"),
    ] {
        files::write(&path, good.replace(from, to))?;
        fails_with(&mut crowd, &format!("bad.gltf: {fault}"))?;
    }
    fails_with(crowd.arg(pennant()), "only one file")?;
    files::remove(&path)
}
