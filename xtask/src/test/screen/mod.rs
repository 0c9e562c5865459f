//! Runs the samples that open a window, on X11 and on Wayland, and uses them as a person would.
//!
//! What a window shows is compared with what the same sample writes with `--out`. Validation must stay silent, and
//! every way of closing must end with status 0. The last screenshot of each run is kept in `out/test/screen/`.

mod desktop;
pub mod picture;
mod sample;
mod weston;

use std::path::Path;

use anyhow::{Context, Result, ensure};
use regex_lite::Regex;

use self::desktop::{Desktop, Window};
use self::picture::{Expected, Size};
use self::sample::{Album, Built, Windowed};
use self::weston::{WESTON, Weston};
use super::report::Report;
use super::scope::Scope;
use crate::environment::Driver;
use crate::setup::system::{self, Package};

/// What winit loads on X11, beyond what Weston's package brings.
const X11_LIBRARIES: [Package; 3] = [
    Package { what: "libXcursor", debian: "libxcursor1", is_present: || has_library("libXcursor.so.1") },
    Package { what: "libXi", debian: "libxi6", is_present: || has_library("libXi.so.6") },
    Package {
        what: "libxkbcommon-x11",
        debian: "libxkbcommon-x11-0",
        is_present: || has_library("libxkbcommon-x11.so.0"),
    },
];

/// What desktops give GLFW for a window's frame. Without it, GLFW draws borders of its own, even round a window that
/// the compositor has made full-screen, and Weston ends the connection.
const LIBDECOR: Package = Package {
    what: "libdecor",
    debian: "libdecor-0-plugin-1-cairo",
    is_present: || has_library("libdecor/plugins-1/libdecor-cairo.so"),
};

/// A window opens at the first size, and a storm of resizes leaves it at the second.
const SIZES: [Size; 2] = [(320, 180), (281, 203)];

const LEFT_BUTTON: u8 = 1;
const WHEEL_UP: u8 = 4;
const WHEEL_DOWN: u8 = 5;
const ESCAPE: u32 = 0xff1b;

/// Runs the group.
pub fn run(report: &mut Report, Scope { tools, environment, .. }: &Scope) -> Result<()> {
    system::require(&[WESTON, LIBDECOR])?;
    system::require(&X11_LIBRARIES)?;
    for name in ["viewer", "deferred", "deferred-cs"] {
        let Some(built) = report.step(&format!("build the sample {name}"), || Built::new(name, environment)) else {
            continue;
        };
        let offscreen = || built.on_driver(tools, Driver::Lavapipe, &SIZES);
        if let Some(sample) = report.step(&format!("{name}: without a window"), offscreen) {
            report.step(&format!("{name}: X11"), || on_x11(&sample));
            report.step(&format!("{name}: --frames"), || ends_by_itself(&sample));
            report.step(&format!("{name}: no display"), || names_the_way_out(&sample));
            if name == "viewer" {
                report.step("viewer: keys", || viewer_keys(&sample));
            }
        }
        // The newer lavapipe is built without Wayland.
        report.step(&format!("{name}: Wayland"), || on_wayland(&built.on_driver(tools, Driver::Old, &SIZES[1..])?));
    }
    for name in ["crowd", "features", "features-cs"] {
        if let Some(built) = report.step(&format!("build the sample {name}"), || Built::new(name, environment)) {
            let offscreen = || built.on_driver(tools, Driver::Lavapipe, &SIZES[..1]);
            report.step(&format!("{name}: X11"), || opens_and_closes(&offscreen()?));
        }
    }
    Ok(())
}

/// For a sample whose frames are slow in software, and whose window is the same code as that of `deferred`.
fn opens_and_closes(sample: &Windowed) -> Result<()> {
    let expected = sample.expected(SIZES[0])?;
    let desktop = Desktop::start()?;
    sample.run("x11", &desktop, &mut sample.on(&desktop, SIZES[0]), |album| {
        let window = desktop.window()?;
        album.await_picture(&window, |found| expected.accept(found))?;
        window.type_key(ESCAPE)
    })
}

fn on_x11(sample: &Windowed) -> Result<()> {
    let (first, last) = (sample.expected(SIZES[0])?, sample.expected(SIZES[1])?);
    let desktop = Desktop::start()?;
    sample.run("x11", &desktop, &mut sample.on(&desktop, SIZES[0]), |album| {
        let window = desktop.window()?;
        album.await_picture(&window, |found| first.accept(found)).context("the first picture")?;
        await_frame_time(&window, sample.name)?;

        storm(&window, SIZES[1]).context("in a storm of resizes")?;
        album.await_picture(&window, |found| last.accept(found)).context("after a storm of resizes")?;

        window.hide()?;
        window.resize(SIZES[0])?;
        window.restore()?;
        album.await_picture(&window, |found| first.accept(found)).context("after minimising")?;

        steer(&window, album, &first)?;
        window.close()
    })
}

fn on_wayland(sample: &Windowed) -> Result<()> {
    let expected = sample.expected(SIZES[1])?;
    let desktop = Desktop::start()?;
    // The compositor gives the window another size than it asks for, which Wayland leaves to the host to pass on.
    let (weston, window) = Weston::start(&desktop, SIZES[1], &sample.folder.join("weston.log"))?;
    let mut command = sample.on(&desktop, SIZES[0]);
    weston.serve(&mut command);
    sample.run("wayland", &desktop, &mut command, |album| {
        album.await_picture(&window, |found| expected.accept(found))?;
        window.type_key(ESCAPE)
    })
}

fn ends_by_itself(sample: &Windowed) -> Result<()> {
    let desktop = Desktop::start()?;
    sample.run("frames", &desktop, sample.on(&desktop, SIZES[0]).arg("--frames=2"), |_| Ok(()))
}

fn names_the_way_out(sample: &Windowed) -> Result<()> {
    let output = sample.without_display().output()?;
    let message = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.code() == Some(1) && message.contains("--out"), "it said {message:?} ({})", output.status);
    Ok(())
}

/// Each key shows its channel.
fn viewer_keys(viewer: &Windowed) -> Result<()> {
    // The window shows the cube's normals, whose parts are 0 and 1, as the light 0.5 and 1. In sRGB a half is 188.
    let as_light = |pixel: [u8; 3]| pixel.map(|value| if matches!(value, 127 | 128) { 188 } else { value });
    let normal = Expected::new(viewer.picture(SIZES[0], "normal.png")?.map(as_light), 0.0)?;
    let lit = Expected::new(viewer.picture(SIZES[0], "lit.png")?, 0.0)?;
    let desktop = Desktop::start()?;
    viewer.run("keys", &desktop, &mut viewer.on(&desktop, SIZES[0]), |album| {
        let window = desktop.window()?;
        window.type_key('3'.into())?;
        album.await_picture(&window, |found| normal.accept(found)).context("normals")?;
        window.type_key('1'.into())?;
        album.await_picture(&window, |found| lit.accept(found)).context("the lit model")?;
        window.type_key(ESCAPE)
    })
}

fn await_frame_time(window: &Window, name: &str) -> Result<()> {
    let form = Regex::new(&format!(r"^Scoria {name}: \d+\.\d ms$"))?;
    window.desktop.until(|| {
        let title = window.title()?;
        ensure!(form.is_match(&title) && !title.ends_with(" 0.0 ms"), "the title is {title:?}");
        Ok(())
    })
}

/// Resizes in bursts, and lets the program draw between them.
fn storm(window: &Window, last: Size) -> Result<()> {
    for step in 1..=200 {
        window.resize(if step == 100 { (1, 1) } else { (20 + step * 37 % 331, 20 + step * 59 % 211) })?;
        if step % 20 == 0 {
            window.await_frame()?;
        }
    }
    window.resize(last)
}

/// The wheel changes the picture and changes it back, and a drag changes it.
fn steer(window: &Window, album: &Album, at_rest: &Expected) -> Result<()> {
    let turn_wheel = |button| (0..4).try_for_each(|half_notch| window.set_button(button, half_notch % 2 == 0));
    let mut x = 40;
    window.point_at(x, 90)?;
    turn_wheel(WHEEL_UP)?;
    album.await_picture(window, |found| at_rest.accept_other(found)).context("after zooming in")?;
    turn_wheel(WHEEL_DOWN)?;
    album.await_picture(window, |found| at_rest.accept(found)).context("after zooming out again")?;

    // A program that samples the pointer once a frame must see the button down before the pointer has gone far.
    window.set_button(LEFT_BUTTON, true)?;
    let drag = |found: &_| {
        x = (x + 20).min(1000);
        window.point_at(x, 90).and_then(|()| at_rest.accept_other(found))
    };
    album.await_picture(window, drag).context("while dragging")?;
    window.set_button(LEFT_BUTTON, false)
}

fn has_library(name: &str) -> bool {
    let folders = [format!("/usr/lib/{}-linux-gnu", std::env::consts::ARCH), "/usr/lib64".into(), "/usr/lib".into()];
    folders.iter().any(|folder| Path::new(folder).join(name).exists())
}
