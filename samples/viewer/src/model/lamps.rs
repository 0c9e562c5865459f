//! The lights of KHR_lights_punctual, each on the node that places it.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use anyhow::{Context, Result, ensure};
use gltf::json::Index;
use scoria::deferred::{self, LightType};
use scoria::glam::{Mat4, Vec3};
use serde::Deserialize;

use super::document::{Document, at, extension, label};
use super::nodes::Nodes;

const EXTENSION: &str = "KHR_lights_punctual";

pub struct Lamp {
    node: usize,
    /// In the file's units. Its range is infinite where the file gives none.
    light: deferred::Light,
}

#[derive(Default, Deserialize)]
struct Library {
    lights: Vec<Light>,
}

#[derive(Deserialize)]
struct Reference {
    light: Index<Light>,
}

#[derive(Deserialize)]
struct Light {
    name: Option<String>,
    #[serde(rename = "type")]
    kind: Kind,
    color: Option<[f32; 3]>,
    intensity: Option<f32>,
    range: Option<f32>,
    #[serde(default)]
    spot: Cone,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Point,
    Spot,
    Directional,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Cone {
    inner_cone_angle: f32,
    outer_cone_angle: Option<f32>,
}

impl Lamp {
    /// Those that the scene shows.
    pub fn read_all(document: &Document, nodes: &Nodes) -> Result<Vec<Self>> {
        let Library { lights } = extension(Some(&document.json.extensions), EXTENSION)?.unwrap_or_default();
        let mut lamps = Vec::new();
        nodes.visit_shown(|number, node| {
            let extensions = node.extensions.as_ref().map(|extensions| &extensions.others);
            if let Some(Reference { light: index }) = extension(extensions, EXTENSION)? {
                let light = at(&lights, index)?;
                lamps.push(Self { node: number, light: light.restate().with_context(|| label(index, &light.name))? });
            }
            Ok(())
        })?;
        Ok(lamps)
    }

    /// `world` holds the world transform of each node. A lamp shines along its node's -Z, and takes none of its scale.
    pub fn placed(&self, world: &[Mat4]) -> deferred::Light {
        let Mat4 { z_axis, w_axis, .. } = world[self.node];
        let direction = -z_axis.truncate().normalize_or(Vec3::Z);
        deferred::Light { position: w_axis.truncate().into(), direction: direction.into(), ..self.light }
    }
}

impl Light {
    fn restate(&self) -> Result<deferred::Light> {
        let color = self.color.map_or(Vec3::ONE, Vec3::from) * self.intensity.unwrap_or(1.0);
        ensure!(color.is_finite() && color.min_element() >= 0.0, "its color times its intensity is {color}");
        let range = self.range.unwrap_or(f32::INFINITY);
        ensure!(range > 0.0, "its range is {range}, but must be above 0");
        let (inner, outer) = (self.spot.inner_cone_angle, self.spot.outer_cone_angle.unwrap_or(FRAC_PI_4));
        ensure!(0.0 <= inner && inner <= outer, "its cone's angles are {inner} and {outer}, but must rise from 0");
        Ok(deferred::Light {
            light_type: match self.kind {
                Kind::Point => LightType::Point,
                Kind::Spot => LightType::Spot,
                Kind::Directional => LightType::Directional,
            },
            color: color.into(),
            range,
            // A file may round π/2 upwards.
            inner_angle: inner.min(FRAC_PI_2),
            outer_angle: outer.min(FRAC_PI_2),
            ..deferred::Light::default()
        })
    }
}
