//! The list of lights, and the dispatches that sort it into a camera's clusters. `scoria/lights.inc` has the layout.

use std::f32::consts::FRAC_PI_2;

use bytemuck::CheckedBitPattern;

use super::frustum::Frustum;
use super::screen::Screen;
use crate::glam::{DVec4, Vec3, Vec4};
use crate::{Buffer, CommandBuffer, Context, Result};

/// The lights of a pipeline.
pub const MAX_LIGHTS: usize = 32768;
const CLUSTERS: u32 = 16 * 16 * 32;
/// The slabs that clusters are cut by, and the threads of a workgroup.
const SLABS: u32 = 64;

/// The kinds of KHR_lights_punctual.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
pub enum LightType {
    /// Shines from its position in every direction.
    Point = 0,
    /// Shines from its position in a cone.
    Spot = 1,
    /// Shines along its direction everywhere, like a second sun.
    Directional = 2,
}

/// A light that casts no shadow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Light {
    /// Point, spot or directional.
    pub light_type: LightType,
    /// In the world.
    pub position: [f32; 3],
    /// The way that it shines, of any length.
    pub direction: [f32; 3],
    /// Its colour times its intensity: the illuminance at a distance of 1. π lights a white surface to about 1.
    pub color: [f32; 3],
    /// The distance at which it has faded out. Shorter ranges cost less.
    pub range: f32,
    /// The angle from a spot's axis at which it starts to fade, in radians.
    pub inner_angle: f32,
    /// The angle at which it has faded out, up to π/2.
    pub outer_angle: f32,
}

impl Default for Light {
    fn default() -> Self {
        let (light_type, position, direction, color) = (LightType::Point, [0.0; 3], [0.0, -1.0, 0.0], [1.0; 3]);
        Self { light_type, position, direction, color, range: 10.0, inner_angle: 0.0, outer_angle: FRAC_PI_2 / 2.0 }
    }
}

/// A direction of any length, as a unit vector.
pub(super) fn unit(name: &str, direction: [f32; 3]) -> Result<Vec3> {
    let unit = Vec3::from(direction).as_dvec3().try_normalize();
    require!(unit.is_some(), "its {name} is {direction:?}");
    Ok(unit.unwrap_or_default().as_vec3())
}

pub(super) fn brightness(name: &str, color: [f32; 3]) -> Result<Vec3> {
    require!(color.iter().all(|channel| (0.0..f32::INFINITY).contains(channel)), "its {name} is {color:?}");
    Ok(color.into())
}

/// The factor and the term that take the cosine from 0 at the outer angle to 1 at the inner one.
fn spot_cone(inner: f32, outer: f32) -> (f32, f32) {
    // The versine, 1 - cos, keeps the digits of a small angle.
    let [inner, outer] = [inner, outer].map(|angle| (2.0 * (angle / 2.0).sin().powi(2)).max(1e-12));
    // A hard edge gets a narrow fade. It is never wider than the cone, which would dim the axis.
    let fade = (outer - inner).max(1e-3 * outer).max(outer.min(1e-6));
    (fade.recip(), outer / fade - fade.recip())
}

impl Light {
    pub(crate) fn expect_count(count: usize) -> Result<()> {
        super::expect_at_most(MAX_LIGHTS, count, "lights")
    }

    /// As shaders read it. A range of 0 is a directional light's, and the cone is a factor and a term for the cosine.
    fn rows(&self) -> Result<[Vec4; 3]> {
        let &Self { light_type, position, range, inner_angle: inner, outer_angle: outer, .. } = self;
        let (mut place, mut direction, mut cone) = (Vec4::ZERO, Vec3::ZERO, (0.0, 1.0));
        if light_type != LightType::Directional {
            require!(Vec3::from(position).is_finite(), "its position is {position:?}");
            require!((1e-9..=1e18).contains(&range), "its range is {range}, not 1e-9 to 1e18");
            place = Vec3::from(position).extend(range);
        }
        if light_type != LightType::Point {
            direction = unit("direction", self.direction)?;
        }
        if light_type == LightType::Spot {
            let is_ordered = 0.0 <= inner && inner <= outer && outer <= FRAC_PI_2;
            require!(is_ordered, "its angles are {inner} and {outer}, but must rise from 0 to at most π/2");
            cone = spot_cone(inner, outer);
        }
        Ok([place, brightness("colour", self.color)?.extend(cone.0), direction.extend(cone.1)])
    }
}

struct LightBuffers {
    /// In words of 32 lights.
    capacity: u32,
    lights: Buffer,
    slabs: Buffer,
    clusters: Buffer,
}

impl LightBuffers {
    fn new(context: &Context, capacity: u32) -> Result<Self> {
        let create = |name, words: u32| context.create_buffer(name, 4 * u64::from(words), &[]);
        Ok(Self {
            capacity,
            lights: create("lights", capacity * 32 * 12)?,
            slabs: create("light slabs", capacity * SLABS)?,
            clusters: create("light clusters", (capacity + capacity.div_ceil(32)) * CLUSTERS)?,
        })
    }
}

pub(super) struct Lights {
    pub count: u32,
    /// The corners of the box round all that have a range.
    bounds: Option<[Vec3; 2]>,
    buffers: LightBuffers,
    /// Kept for its memory.
    rows: Vec<[Vec4; 3]>,
}

impl Lights {
    pub fn new(context: &Context) -> Result<Self> {
        Ok(Self { count: 0, bounds: None, buffers: LightBuffers::new(context, 1)?, rows: Vec::new() })
    }

    pub fn replace(&mut self, context: &Context, lights: &[Light]) -> Result<()> {
        Light::expect_count(lights.len())?;
        self.rows.clear();
        let (mut least, mut most) = (Vec4::INFINITY, Vec4::NEG_INFINITY);
        for (place, light) in lights.iter().enumerate() {
            let rows @ [sphere, ..] = light.rows().map_err(|error| error.within(format_args!("light {place}")))?;
            if sphere.w > 0.0 {
                (least, most) = (least.min(sphere - sphere.w), most.max(sphere + sphere.w));
            }
            self.rows.push(rows);
        }
        let count = self.rows.len() as u32;
        let words = count.div_ceil(32);
        let grown = (words > self.buffers.capacity).then(|| LightBuffers::new(context, words.next_power_of_two()));
        let grown = grown.transpose()?;
        context.update_buffer(&grown.as_ref().unwrap_or(&self.buffers).lights, 0, bytemuck::cast_slice(&self.rows))?;
        if let Some(buffers) = grown {
            self.buffers = buffers;
        }
        (self.count, self.bounds) = (count, (most.w > 0.0).then(|| [least, most].map(Vec4::truncate)));
        Ok(())
    }

    /// The plane that gives 0 before the nearest light in view and 1 behind the farthest, and how fast slices grow.
    pub fn slicing(&self, frustum: &Frustum) -> (DVec4, f32) {
        let (axis, [least, most]) = (frustum.axis(), self.bounds.unwrap_or_default().map(|corner| corner.as_dvec3()));
        let middle = axis.dot(least.midpoint(most).extend(1.0));
        let reach = axis.truncate().abs().dot(most - least) / 2.0;
        let near = f64::from(frustum.near).max(middle - reach);
        let length = (f64::from(frustum.far).min(middle + reach) - near).max(1e-9);
        let growth = if frustum.is_perspective { length / near } else { 0.0 };
        ((axis - DVec4::W * near) / length, growth.clamp(0.1, 100.0) as f32)
    }

    pub fn bind(&self, cmd: &mut CommandBuffer) {
        cmd.set_global_buffer(id!("_Lights"), &self.buffers.lights)
            .set_global_buffer(id!("_DeferredSlabs"), &self.buffers.slabs)
            .set_global_buffer(id!("_LightClusters"), &self.buffers.clusters);
    }

    pub fn unbind(cmd: &mut CommandBuffer) {
        cmd.unset_global(id!("_Lights")).unset_global(id!("_DeferredSlabs")).unset_global(id!("_LightClusters"));
    }

    pub fn cluster(&self, cmd: &mut CommandBuffer, screen: &Screen) {
        if self.count > 0 {
            cmd.dispatch(&screen.0, id!("MarkSlabs"), [self.count.div_ceil(32), 1, 1]);
            cmd.dispatch(&screen.0, id!("FillClusters"), [CLUSTERS / SLABS, 1, 1]);
        }
    }
}
