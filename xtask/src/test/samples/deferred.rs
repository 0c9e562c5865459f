//! The samples `deferred` and `deferred-cs` without a window: their pictures, and what they say of a bad city file.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::deferred_cs::pixels;
use super::{fails_with, without_display};
use crate::city::{self, City};
use crate::environment::Environment;
use crate::test::validation::run_validated;
use crate::{files, samples};

/// Requires each picture to show something: a blank one holds few distinct bytes.
pub fn draws(environment: &Environment, program: &Path, out: &Path) -> Result<()> {
    let pictures = ["lit.png", "albedo.png", "normal.png", "depth.png"].map(|name| out.join(name));
    pictures.iter().try_for_each(|picture| files::remove(picture))?;
    let mut deferred = without_display(environment, program);
    run_validated(deferred.arg(samples::out_argument(out)?).arg("--size=320x180"), &out.join("deferred.log"))?;
    for picture in pictures {
        let bytes = pixels(&picture)?;
        let distinct = bytes.iter().collect::<HashSet<_>>().len();
        ensure!(distinct > 100, "{} is blank: it has {distinct} distinct bytes", picture.display());
    }
    Ok(())
}

/// Gives it a city file that is missing, foreign, cut short, too long, or wrong in an index.
pub fn refuses_bad_files(environment: &Environment, program: &Path) -> Result<()> {
    const CAR_SIZE: usize = 40;
    let folder = files::root().join("out/test/bad-city");
    let good = fs::read(City::current().folder.join("city.bin"))?;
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
