//! The sample `deferred` without a window: its pictures, and what it says of a bad city file.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::environment::Environment;
use crate::test::programs::run_validated;
use crate::{city, files, samples};

/// Requires each picture to show something. Their pixels are stored uncompressed, so a blank one holds few distinct
/// bytes.
pub fn draws(environment: &Environment, program: &Path, out: &Path) -> Result<()> {
    let pictures = ["lit.png", "albedo.png", "normal.png", "depth.png"].map(|name| out.join(name));
    pictures.iter().try_for_each(|picture| files::remove(picture))?;
    let mut deferred = without_display(environment, program);
    run_validated(deferred.arg(samples::out_argument(out)?).arg("--size=320x180"), &out.join("deferred.log"))?;
    for picture in pictures {
        let bytes = fs::read(&picture).with_context(|| format!("cannot read {}", picture.display()))?;
        let distinct = bytes.iter().collect::<HashSet<_>>().len();
        ensure!(distinct > 100, "{} is blank: it has {distinct} distinct bytes", picture.display());
    }
    Ok(())
}

/// Gives it a city file that is missing, foreign, cut short, too long, or wrong in an index.
pub fn refuses_bad_files(environment: &Environment, program: &Path) -> Result<()> {
    const CAR_SIZE: usize = 40;
    let folder = files::root().join("out/test/bad-city");
    let good = fs::read(city::folder().join("city.bin"))?;
    let mut stray_car = good.clone();
    stray_car[good.len() - CAR_SIZE..][..4].fill(0xFF);
    let mut deferred = without_display(environment, program);
    deferred.env(city::VARIABLE, &folder);

    files::remove(&folder)?;
    fails_with(&mut deferred, "city.bin cannot be read")?;
    for (content, fault) in [
        (&b"some other kind of file"[..], "is not a city file"),
        (&[], "is truncated"),
        (&good[..good.len() - 1], "is truncated"),
        (&[&good[..], &[0]].concat(), "is damaged"),
        (&stray_car, "is damaged"),
    ] {
        files::write(&folder.join("city.bin"), content)?;
        fails_with(&mut deferred, &format!("city.bin {fault}"))?;
    }
    files::remove(&folder)
}

/// The command, kept from any display of the user's.
pub fn without_display(environment: &Environment, program: &Path) -> Command {
    let mut command = environment.command(program);
    for variable in ["DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"] {
        command.env_remove(variable);
    }
    command
}

/// Requires exit status 1, and these words on standard error.
pub fn fails_with(program: &mut Command, words: &str) -> Result<()> {
    let output = program.output()?;
    let said = String::from_utf8_lossy(&output.stderr);
    let is_refused = output.status.code() == Some(1) && said.contains(words);
    ensure!(is_refused, "expected exit status 1 and `{words}`, but got {} and `{}`", output.status, said.trim_end());
    Ok(())
}
