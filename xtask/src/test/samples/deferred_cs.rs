//! The sample `deferred-cs` without a window: it gives the very pixels of the C++ sample, and refuses bad input.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result, ensure};

use crate::environment::Environment;
use crate::test::validation::run_validated;
use crate::{files, samples};

pub fn same_pixels(environment: &Environment, programs: [&Path; 2], out: &Path) -> Result<()> {
    files::remove(out)?;
    let folders = programs.map(|program| out.join(files::name(program)));
    for (program, folder) in programs.iter().zip(&folders) {
        let mut command = environment.command(program);
        command.arg(samples::out_argument(folder)?).args(["--size=321x179", "--frames=2"]);
        run_validated(command.stdout(Stdio::null()), &folder.join("validation.log"))?;
    }
    for name in ["lit.png", "albedo.png", "normal.png", "depth.png"] {
        let (cpp, csharp) = (pixels(&folders[0].join(name))?, pixels(&folders[1].join(name))?);
        ensure!(cpp.chunks(3).any(|pixel| pixel != &cpp[..3]), "{name} is blank");
        let different = cpp.chunks(3).zip(csharp.chunks(3)).filter(|(cpp, csharp)| cpp != csharp).count();
        ensure!(cpp == csharp, "{different} pixels of {name} differ; see {}", files::shown(out));
    }
    Ok(())
}

/// The bytes of a PNG file's pixels.
pub fn pixels(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).with_context(|| format!("cannot read {}", files::shown(path)))?;
    let mut reader = png::Decoder::new(BufReader::new(file)).read_info()?;
    let mut pixels = vec![0; reader.output_buffer_size().context("the picture is too large")?];
    reader.next_frame(&mut pixels)?;
    Ok(pixels)
}

pub fn refuses_bad_options(environment: &Environment, program: &Path) -> Result<()> {
    for option in
        ["--out=", "--capture=", "--size=64", "--size=0x9", "--size=9x4097", "--frames=-1", "--frames", "--fast"]
    {
        let output = environment.command(program).arg(option).output()?;
        let said = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.code() == Some(1) && said.contains(&format!("\"{option}\"")), "{option} gave `{said}`");
    }
    Ok(())
}
