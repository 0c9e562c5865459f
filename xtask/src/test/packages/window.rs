//! Runs `tests/packages/windows/window.c` under Wine, and compares the screen with what each of its stages must show.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, Result, ensure};

use super::site::Site;
use super::wine::Wine;
use crate::dist::windows;
use crate::process::Run;

const RED: u32 = 0xFF0000;
const GREEN: u32 = 0x00FF00;
const BLUE: u32 = 0x0000FF;
/// Linear 0.5 is 187.5 in sRGB, so a channel may be off by one.
const GREY: u32 = 0xBCBCBC;

/// What the top left corner of the screen shows.
struct Stage {
    name: &'static str,
    width: usize,
    height: usize,
    quarters: [[u32; 2]; 2],
}

/// No window manager is there to hide a minimised window, so of that state the program checks only the statuses.
const STAGES: [Stage; 3] = [
    Stage { name: "opened", width: 200, height: 120, quarters: [[RED, GREEN], [BLUE, GREY]] },
    Stage { name: "resized", width: 320, height: 240, quarters: [[RED, GREEN], [BLUE, GREY]] },
    Stage { name: "restored", width: 320, height: 240, quarters: [[BLUE, GREY], [RED, GREEN]] },
];

/// Builds the program with an unpacked package, and watches it.
pub fn run(site: &Site, wine: &Wine, package: &Path) -> Result<()> {
    let project = site.project("windows", "window")?;
    let mut gcc = Command::new(windows::GCC);
    gcc.current_dir(&project).args([
        "-std=c99",
        "-Wall",
        "-Wextra",
        "-Wpedantic",
        "-Werror",
        "window.c",
        "-o",
        "window.exe",
    ]);
    gcc.arg("-I").arg(package.join("include")).arg("-L").arg(package.join("lib")).arg("-lscoria").run()?;

    let mut program = wine.launch(&project.join("window.exe"));
    program.env("WINEPATH", package.join("bin")).stdin(Stdio::piped()).stdout(Stdio::piped());
    site.validated(&mut program, |program| {
        let mut child = program.spawn()?;
        let outcome = watch(&mut child, &wine.screen_file());
        // This closes its input, which ends a program that is still waiting.
        let status = child.wait()?;
        outcome?;
        ensure!(status.success(), "the program failed ({status})");
        Ok(())
    })
}

fn watch(child: &mut Child, screen: &Path) -> Result<()> {
    let (replies, output) = child.stdin.as_mut().zip(child.stdout.as_mut()).context("no pipes to the program")?;
    let mut lines = BufReader::new(output).lines().map_while(Result::ok);
    for stage in STAGES {
        let line = format!("stage: {}", stage.name);
        lines.find(|found| *found == line).with_context(|| format!("the program ended before `{line}`"))?;
        // The X server draws when it comes to it.
        let mut attempts = 0..100;
        while let Err(error) = stage.compare(screen) {
            attempts.next().ok_or(error).context(line.clone())?;
            thread::sleep(Duration::from_millis(100));
        }
        replies.write_all(b"\n")?;
    }
    Ok(())
}

impl Stage {
    /// The picture must be in place, and none of its colours anywhere else.
    fn compare(&self, screen: &Path) -> Result<()> {
        let file = fs::read(screen)?;
        let [width, height] = Wine::SCREEN;
        // The file ends with the pixels, of four bytes each.
        for (index, bytes) in file[file.len() - width * height * 4..].as_chunks::<4>().0.iter().enumerate() {
            let (x, y, pixel) = (index % width, index / width, u32::from_le_bytes(*bytes) & 0xFFFFFF);
            let is_near = |color: u32| color.to_le_bytes().iter().zip(&bytes[..3]).all(|(a, b)| a.abs_diff(*b) <= 1);
            let is_right = if x < self.width && y < self.height {
                is_near(self.quarters[2 * y / self.height][2 * x / self.width])
            } else {
                !self.quarters.into_iter().flatten().any(is_near)
            };
            ensure!(is_right, "the screen's pixel {x}, {y} is #{pixel:06X}");
        }
        Ok(())
    }
}
