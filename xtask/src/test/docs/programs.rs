//! Runs the manual's whole programs, under validation. Each draws a red triangle to `triangle.ppm`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::page::Page;
use super::{Manual, code};
use crate::files;
use crate::native::{Language, Program};
use crate::test::validation::run_validated;

const SIZE: usize = 256;

/// The C# one is the entry point of the project that `code::csharp` has filled.
pub fn draw(manual: &Manual, pages: &[Page]) -> Result<()> {
    let sources: Vec<_> = pages.iter().flat_map(|page| page.files_in("cpp")).collect();
    ensure!(!sources.is_empty(), "the manual has no whole program in C++");
    let build = |source: PathBuf| Program::one_file(source, Language::Cpp).build(manual.environment, &manual.library);
    let mut programs = sources.into_iter().map(build).collect::<Result<Vec<_>>>()?;
    programs.push(manual.dotnet.launcher(manual.environment, &code::project(manual)?, &manual.library)?);

    for program in programs {
        let folder = manual.scratch().join("runs").join(files::name(&program));
        run_validated(manual.environment.command(&program).current_dir(&folder), &folder.join("validation.log"))?;
        let picture = folder.join("triangle.ppm");
        shows_the_triangle(&picture).with_context(|| files::shown(&picture))?;
    }
    Ok(())
}

/// The triangle is 2 wide and 2 high, and the view spans 6 each way at its distance. So it covers an 18th.
fn shows_the_triangle(picture: &Path) -> Result<()> {
    let bytes = fs::read(picture)?;
    let pixels = bytes.strip_prefix(format!("P6 {SIZE} {SIZE} 255\n").as_bytes()).context("its header is wrong")?;
    ensure!(pixels.len() == SIZE * SIZE * 3, "it has {} bytes of pixels", pixels.len());
    let red = pixels.chunks(3).filter(|pixel| pixel[0] > 128 && pixel[0] / 2 > pixel[1].max(pixel[2])).count();
    let expected = SIZE * SIZE / 18;
    ensure!(red.abs_diff(expected) < expected / 20, "{red} pixels are red, and about {expected} should be");
    Ok(())
}
