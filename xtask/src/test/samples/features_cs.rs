//! The sample `features-cs` without a window: each feature shows where the scene's geometry puts it.

use std::path::Path;

use anyhow::{Result, ensure};

use super::deferred_cs::pixels;
use crate::environment::Environment;
use crate::test::validation::run_validated;
use crate::{files, samples};

const WIDTH: usize = 480;
const HEIGHT: usize = 270;
/// The player's camera, as height and depth. It lies in the plane where X is 0.
const EYE: [f32; 2] = [3.6, 10.5];
const FOCUS: [f32; 2] = [0.9, 0.0];
const FIELD_OF_VIEW: f32 = 0.9;

const RED: usize = 0;
const GREEN: usize = 1;
const BLUE: usize = 2;

pub fn draws(environment: &Environment, sample: &Path, out: &Path) -> Result<()> {
    files::remove(out)?;
    let mut command = environment.command(sample);
    command.arg(samples::out_argument(out)?).arg(format!("--size={WIDTH}x{HEIGHT}"));
    run_validated(&mut command, &out.join("validation.log"))?;

    let (plain, pulse) = (pixels(&out.join("features.png"))?, pixels(&out.join("pulse.png"))?);
    let see = files::shown(out);
    for (what, place, channel) in [
        ("the guard's hidden side", in_world([-3.25, 0.8, 0.4]), BLUE),
        ("the guard's visible side", in_world([-2.6, 0.8, 0.4]), RED),
        ("the planet beyond the portal", in_world([5.2, 1.2, -2.0]), GREEN),
        ("the wand's gem", in_view([0.303, -0.112, -1.085], 40_f32.to_radians()), GREEN),
        ("the treasure on the minimap", on_minimap(0.0, 1.5), RED),
    ] {
        let color = color_at(&plain, place);
        let stands_out = (0..3).all(|other| other == channel || color[channel].saturating_sub(color[other]) > 10);
        ensure!(stands_out, "{what}, at {place:?}, is {color:?}; see {see}");
    }

    // The front is 11.2 units from the eye, and its glow reaches 2.5 back.
    let gain = |place| color_at(&pulse, place)[GREEN].saturating_sub(color_at(&plain, place)[GREEN]);
    let gains = [-2.0, 0.05, 5.0].map(|z| gain(in_world([1.5, 0.0, z])));
    ensure!(matches!(gains, [0..=1, 30..=255, 0..=1]), "around its front, the pulse adds {gains:?}; see {see}");
    Ok(())
}

fn color_at(picture: &[u8], [x, y]: [usize; 2]) -> &[u8] {
    &picture[3 * (y * WIDTH + x)..][..3]
}

/// The pixel of the minimap, which is 16 units across, that shows a place on the floor.
fn on_minimap(x: f32, z: f32) -> [usize; 2] {
    let (side, margin) = (HEIGHT / 4, HEIGHT / 40);
    let [x, y] = [x, z].map(|along| ((along / 16.0 + 0.5) * side as f32) as usize);
    [WIDTH - side - margin + x, margin + y]
}

/// The pixel that shows a point of the world.
fn in_world([x, y, z]: [f32; 3]) -> [usize; 2] {
    let (sin, cos) = (EYE[0] - FOCUS[0]).atan2(EYE[1] - FOCUS[1]).sin_cos();
    let (y, z) = (y - EYE[0], z - EYE[1]);
    in_view([x, y * cos - z * sin, y * sin + z * cos], FIELD_OF_VIEW)
}

/// The pixel that shows a point of the player's view space, under a vertical field of view.
fn in_view([x, y, z]: [f32; 3], field_of_view: f32) -> [usize; 2] {
    let scale = HEIGHT as f32 / 2.0 / (field_of_view / 2.0).tan() / -z;
    [WIDTH as f32 / 2.0 + x * scale, HEIGHT as f32 / 2.0 - y * scale].map(|place| place as usize)
}
