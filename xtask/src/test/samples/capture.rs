//! A sample's `--capture`, which must show the frame that the sample draws without it.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::deferred_cs::pixels;
use super::without_display;
use crate::environment::Environment;
use crate::process::Run;
use crate::test::report::Report;
use crate::test::validation::run_validated;
use crate::{files, samples};

const SIZE: &str = "--size=96x54";

/// A step: capturing leaves the sample's picture of this name as it is, and a target in the capture holds it.
pub fn shows_picture(report: &mut Report, environment: &Environment, sample: &Path, picture: &str) {
    report.step(&format!("{} --capture", files::name(sample)), || {
        let (folder, captured) = take(without_display(environment, sample).arg(SIZE), sample)?;
        let plain = folder.join("plain");
        without_display(environment, sample)
            .arg(SIZE)
            .arg(samples::out_argument(&plain)?)
            .stdout(Stdio::null())
            .run()?;

        let expected = pixels(&plain.join(picture))?;
        ensure!(pixels(&folder.join(picture))? == expected, "capturing changed {picture}");
        let is_picture = |rgba: Vec<u8>| rgba.chunks(4).map(|pixel| &pixel[..3]).eq(expected.chunks(3));
        let is_held = captured.iter().rev().any(|image| pixels(image).is_ok_and(is_picture));
        ensure!(is_held, "no event in {} leaves {picture}", files::shown(&folder));
        Ok(())
    });
}

/// A step, for a sample whose result is no target of Scoria's: the last event leaves something.
pub fn shows_something(report: &mut Report, environment: &Environment, sample: &Path, arguments: &[&str]) {
    report.step(&format!("{} --capture", files::name(sample)), || {
        let (_, captured) = take(without_display(environment, sample).args(arguments), sample)?;
        let last = pixels(captured.last().context("no event left a picture")?)?;
        ensure!(last.chunks(4).any(|pixel| pixel != &last[..4]), "the last target is blank");
        Ok(())
    });
}

/// Captures a frame under validation. Returns the folder, and the file of each event's first colour target.
fn take(command: &mut Command, sample: &Path) -> Result<(PathBuf, Vec<PathBuf>)> {
    let folder = files::root().join("out/test/captures").join(files::name(sample));
    files::remove(&folder)?;
    command.arg(format!("--capture={}", folder.display())).stdout(Stdio::null());
    run_validated(command, &folder.join("validation.log"))?;
    ensure!(files::read(&folder.join("frame.html"))?.contains(r#"id="image-0""#), "frame.html holds no image");

    let index: Value = serde_json::from_str(&files::read(&folder.join("frame.json"))?)?;
    let events = index["frame"]["events"].as_array().context("frame.json has no events")?;
    let images = events.iter().filter_map(|event| {
        let image = event["targets"][0]["color"].as_u64()?;
        Some(folder.join(index["images"][image as usize]["file"].as_str()?))
    });
    Ok((folder.clone(), images.collect()))
}
