//! The sample `features` without a window: that each feature of its asset shows, and what it says of a bad asset.

use std::path::Path;

use anyhow::{Result, ensure};

use super::{fails_with, without_display};
use crate::environment::Environment;
use crate::test::screen::picture::Picture;
use crate::test::validation::run_validated;
use crate::{files, samples};

/// Something, and a test for a colour that nothing else in its picture has.
type Mark = (&'static str, fn([u8; 3]) -> bool);

const BUILT_IN: [Mark; 4] = [
    ("the highlight", |[red, green, blue]| red < 110 && (150..200).contains(&green) && blue > 210),
    ("the outline", |[red, green, blue]| red > 235 && (150..185).contains(&green) && blue < 65),
    ("the portal", |[red, green, blue]| red > 55 && green < 25 && blue > 105),
    ("the wand", |[red, green, blue]| {
        red > 245 && (160..185).contains(&green) && (green + 1..green + 22).contains(&blue)
    }),
];
const PULSE: Mark = ("the pulse", |[red, green, blue]| red < 130 && green > 200 && (170..green).contains(&blue));
const SHADING_MODELS: [Mark; 3] = [
    ("skin", |pixel| pixel == [255, 0, 0]),
    ("hair", |pixel| pixel == [0, 255, 0]),
    ("the eye", |pixel| pixel == [0, 0, 255]),
];

/// With the sample's own asset.
pub fn draws(environment: &Environment, program: &Path, out: &Path) -> Result<()> {
    draws_asset(environment, program, out, None)
}

/// Only the sample's own asset has the built-in features.
fn draws_asset(environment: &Environment, program: &Path, out: &Path, asset: Option<&Path>) -> Result<()> {
    files::remove(out)?;
    let mut features = without_display(environment, program);
    features.arg(samples::out_argument(out)?).arg("--size=480x270").args(asset);
    run_validated(&mut features, &out.join("features.log"))?;
    shows(&out.join("features.png"), &BUILT_IN, asset.is_none())?;
    shows(&out.join("features.png"), &[PULSE], true)?;
    shows(&out.join("shading_models.png"), &SHADING_MODELS, true)
}

fn shows(path: &Path, marks: &[Mark], is_expected: bool) -> Result<()> {
    let Picture { pixels, .. } = Picture::open(path)?;
    for (name, matches) in marks {
        let count = pixels.iter().filter(|&&pixel| matches(pixel)).count();
        ensure!((count > 30) == is_expected, "{}: {count} pixels look like {name}", files::shown(path));
    }
    Ok(())
}

pub fn takes_other_assets(environment: &Environment, program: &Path) -> Result<()> {
    let (asset, out) = (files::root().join("out/test/plain.toml"), files::root().join("out/test/plain-features"));
    files::write(&asset, "opaque_layers = [0, 1, 2]\n")?;
    draws_asset(environment, program, &out, Some(&asset))?;

    let mut features = without_display(environment, program);
    files::write(&asset, "pre_z = true\npre_y = true\n")?;
    fails_with(features.arg(&asset), "plain.toml:2")?;
    files::remove(&asset)?;
    fails_with(&mut features, "plain.toml cannot be read")
}
