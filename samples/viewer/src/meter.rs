//! Finds the exposure for a file's lights. Some files give daylight as 1 lux, and others as 100,000.

use std::f32::consts::PI;

use scoria::deferred::{Light, LightType};
use scoria::glam::Vec3;

use crate::model::Corners;

/// The light is measured at this many points along each side of the model's box.
const SIDE: u32 = 8;
/// One in this many of the lit points may be brighter than white, such as those right beside a lamp.
const OVEREXPOSED: usize = 10;

/// The factor for these lights that shows a white surface, in the brighter parts of the box, at about 1.
pub fn light_scale(lights: &[Light], Corners { min, max }: Corners) -> f32 {
    let cells = (0..SIDE.pow(3)).map(|cell| [1, SIDE, SIDE * SIDE].map(|step| (cell / step % SIDE) as f32));
    let points = cells.map(|cell| min + (max - min) * (Vec3::from(cell) + 0.5) / SIDE as f32);
    let readings = points.map(|point| lights.iter().map(|light| illuminance(light, point)).sum::<Vec3>().max_element());
    let mut readings: Vec<_> = readings.filter(|reading| reading.is_normal()).collect();
    readings.sort_by(|a, b| b.total_cmp(a));
    readings.get(readings.len() / OVEREXPOSED).map_or(1.0, |reading| PI / reading)
}

/// The most that a light could give at a point: to a surface that faces it, and from a spot that is aimed there.
fn illuminance(light: &Light, point: Vec3) -> Vec3 {
    let distance = point.distance(light.position.into());
    match light.light_type {
        LightType::Directional => light.color.into(),
        _ if distance < light.range => Vec3::from(light.color) / (distance * distance),
        _ => Vec3::ZERO,
    }
}
