//! Finds the exposure for a file's lights. Some files give daylight as 1 lux, and others as 100,000.

use std::f32::consts::PI;

use scoria::deferred::{Light, LightType};
use scoria::glam::Vec3;

use crate::model::Model;

/// One in this many of the lit points may be brighter than white, such as those right beside a lamp.
const OVEREXPOSED: usize = 100;

/// The factor for a model's lamps that shows a white surface, in its brightest parts, at about 1.
///
/// It is measured where the clip starts, so that it holds still as the lamps move.
pub fn light_scale(model: &Model) -> f32 {
    if model.lamps.is_empty() {
        return 1.0;
    }
    let world = model.nodes.world(0.0);
    let lights: Vec<_> = model.lamps.iter().map(|lamp| lamp.placed(&world)).collect();
    let read = |point| lights.iter().map(|light| illuminance(light, point)).sum::<Vec3>().max_element();
    let mut readings: Vec<_> =
        model.scatter(&world).into_iter().map(read).filter(|reading| reading.is_normal()).collect();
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
