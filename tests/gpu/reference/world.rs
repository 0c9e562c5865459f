//! A random scene of standard materials, kept both in the library and as the plain data that the reference draws.

use std::cell::RefCell;
use std::rc::Rc;

use fastrand::Rng;
use scoria::glam::{Mat3, Mat4, Quat, Vec3};
use scoria::*;

use super::raster::{Reference, Triangle};
use super::shape::Shape;
use crate::support::{Camera, DepthMode, FRONT_TO_BACK, Gpu, Shot, flat_texture};

pub(super) const LAYERS: [u32; 4] = [0, 1, 7, 31];
pub(super) const QUEUES: [i32; 4] = [-5, 2000, 2450, 3000];
pub(super) const SHADOWS: [ShadowCasting; 6] = {
    use ShadowCasting::*;
    [Off, On, On, On, On, Only]
};
const MAP_COLORS: [[u8; 4]; 2] = [[255, 102, 204, 255], [153, 255, 51, 255]];

pub fn between(rng: &mut Rng, least: f32, most: f32) -> f32 {
    least + rng.f32() * (most - least)
}

pub fn random_vector(rng: &mut Rng, least: f32, most: f32) -> Vec3 {
    Vec3::from([(); 3].map(|()| between(rng, least, most)))
}

/// Stretched, sheared, as often as not mirrored, and up to `spread` from the origin on each axis.
pub fn random_transform(rng: &mut Rng, spread: f32) -> Mat4 {
    let [first, second] = [(); 2].map(|()| Quat::from_scaled_axis(random_vector(rng, -3.0, 3.0)));
    let scale = random_vector(rng, 0.4, 1.6).copysign(random_vector(rng, -1.0, 1.0));
    Mat4::from_scale_rotation_translation(scale, first, random_vector(rng, -spread, spread)) * Mat4::from_quat(second)
}

/// A material, and what it was told.
pub(super) struct Look {
    pub material: Material,
    color: Vec3,
    /// Its alpha is 0, so with the keyword it is cut out wholly.
    cut_out: bool,
    map: Option<usize>,
    queue: i32,
    cull: Option<CullMode>,
}

pub(super) type Shared<T> = Rc<RefCell<T>>;

/// A renderer, and what it was told.
pub(super) struct Object {
    pub renderer: Renderer,
    pub shape: Shared<Shape>,
    pub looks: Vec<Shared<Look>>,
    pub transform: Mat4,
    pub layer: u32,
    pub enabled: bool,
    pub rendering_layers: u32,
    pub shadows: ShadowCasting,
}

impl Object {
    fn passes(&self, filter: &FilteringSettings) -> bool {
        let left_out = if filter.shadow_casters { ShadowCasting::Off } else { ShadowCasting::Only };
        let is_on_layers =
            filter.layer_mask >> self.layer & 1 != 0 && filter.rendering_layer_mask & self.rendering_layers != 0;
        self.enabled && is_on_layers && self.shadows != left_out
    }
}

pub struct World<'a> {
    pub(super) gpu: &'a Gpu,
    pub rng: Rng,
    maps: [Texture; 2],
    pub(super) shapes: Vec<Shared<Shape>>,
    pub(super) looks: Vec<Shared<Look>>,
    pub(super) objects: Vec<Object>,
}

pub(super) fn materials_of(looks: &[Shared<Look>]) -> Vec<Material> {
    looks.iter().map(|look| look.borrow().material.clone()).collect()
}

impl<'a> World<'a> {
    /// How far from the origin objects lie, which is well past what a camera sees.
    pub(super) const SPREAD: f32 = 8.0;

    pub fn new(gpu: &'a Gpu, seed: u64, looks: usize, objects: usize) -> Self {
        let maps = MAP_COLORS.map(|texel| gpu.create_texture(&flat_texture(Format::Rgba8, 1, 1, &texel)).unwrap());
        let mut world = Self { gpu, rng: Rng::with_seed(seed), maps, shapes: vec![], looks: vec![], objects: vec![] };
        (0..12).for_each(|_| world.add_shape(0));
        (0..looks).for_each(|_| world.add_look());
        world.add_objects(objects, false);
        world
    }

    pub(super) fn add_shape(&mut self, ballast: u32) {
        self.shapes.push(Rc::new(RefCell::new(Shape::new(self.gpu, &mut self.rng, ballast))));
    }

    pub(super) fn add_look(&mut self) {
        let color = random_vector(&mut self.rng, 0.1, 1.0);
        let material = self.gpu.standard(color.extend(0.0).into());
        let look = Look { material, color, cut_out: false, map: None, queue: 2000, cull: None };
        let look = Rc::new(RefCell::new(look));
        self.change_look(&mut look.borrow_mut());
        self.looks.push(look);
    }

    pub(super) fn change_look(&mut self, look: &mut Look) {
        let (gpu, rng, material) = (self.gpu, &mut self.rng, &look.material);
        match rng.u32(..12) {
            0 | 1 => {
                look.queue = rng.choice(QUEUES).unwrap();
                gpu.set_material_queue(material, look.queue)
            }
            2..=4 => {
                look.cull = rng.choice([None, Some(CullMode::None), Some(CullMode::Front)]).unwrap();
                gpu.set_cull_mode(material, look.cull)
            }
            5 | 6 => {
                look.map = rng.choice([None, Some(0), Some(1)]).unwrap();
                match look.map {
                    Some(map) => gpu.set_texture(material, "_BaseMap", &self.maps[map], None),
                    None => gpu.unset_material_property(material, "_BaseMap"),
                }
            }
            7 => {
                look.cut_out = !look.cut_out;
                gpu.set_keyword(material, "_ALPHATEST_ON", look.cut_out)
            }
            _ => {
                look.color = random_vector(rng, 0.1, 1.0);
                gpu.set_value(material, "_BaseColor", look.color.extend(0.0))
            }
        }
        .unwrap();
    }

    /// A shape, and a look for each of its submeshes.
    pub(super) fn random_parts(&mut self) -> (Shared<Shape>, Vec<Shared<Look>>) {
        let shape = self.rng.choice(&self.shapes).unwrap().clone();
        let looks = shape.borrow().submeshes.iter().map(|_| self.rng.choice(&self.looks).unwrap().clone()).collect();
        (shape, looks)
    }

    /// Objects that are `alike` share their buckets.
    pub(super) fn add_objects(&mut self, count: usize, alike: bool) {
        let common = self.random_parts();
        let parts: Vec<_> = (0..count).map(|_| if alike { common.clone() } else { self.random_parts() }).collect();
        let handles: Vec<_> =
            parts.iter().map(|(shape, looks)| (shape.borrow().mesh.clone(), materials_of(looks))).collect();
        let mut descs = Vec::new();
        for (mesh, materials) in &handles {
            let desc = RendererDesc::new(mesh, materials, random_transform(&mut self.rng, Self::SPREAD));
            let (layer, enabled) = (self.rng.choice(LAYERS).unwrap(), self.rng.u32(..8) > 0);
            let (rendering_layers, shadows) = (self.rng.u32(..8), self.rng.choice(SHADOWS).unwrap());
            let (priority, is_static, bounds) = (self.rng.i32(-1..=1), self.rng.u32(..4) > 0, self.random_bounds());
            descs.push(RendererDesc { layer, enabled, bounds, rendering_layers, shadows, priority, is_static, ..desc });
        }
        let renderers = self.gpu.create_renderers(&descs).unwrap();
        for ((renderer, (shape, looks)), desc) in renderers.into_iter().zip(parts).zip(descs) {
            let RendererDesc { transform, layer, enabled, rendering_layers, shadows, .. } = desc;
            self.objects.push(Object { renderer, shape, looks, transform, layer, enabled, rendering_layers, shadows });
        }
    }

    /// Now and then, a box that holds every shape.
    pub(super) fn random_bounds(&mut self) -> Option<Bounds> {
        (self.rng.u32(..4) == 0).then_some(Bounds { center: [0.1; 3], extents: [2.0; 3] })
    }

    /// Any camera and way of getting depth, often a filter, and now and then an order.
    pub fn random_shot(&mut self) -> Shot {
        let rng = &mut self.rng;
        let eye = random_vector(rng, -1.0, 1.0).normalize() * between(rng, 7.0, 12.0);
        let queues = rng.choice([i32::MIN..=i32::MAX, i32::MIN..=2500, 2000..=3000]).unwrap();
        let layer_mask = if rng.bool() { u32::MAX } else { !(1 << rng.choice(LAYERS).unwrap()) };
        let camera = rng.choice(Camera::at(eye).in_every_convention()).unwrap();
        let (rendering_layer_mask, shadow_casters) =
            (rng.choice([u32::MAX, u32::MAX, 0b101]).unwrap(), rng.u32(..4) == 0);
        let filter =
            FilteringSettings { queues, layer_mask, rendering_layer_mask, shadow_casters, ..Default::default() };
        let exact = [FRONT_TO_BACK, SortingCriteria::TRANSPARENT, SortingCriteria::OPAQUE];
        let sorting = [(); 2].map(|()| exact.get(rng.usize(..10)).copied());
        Shot { camera, mode: rng.choice(DepthMode::ALL).unwrap(), filter, sorting }
    }

    /// The renderer of one of the reference's objects.
    pub fn renderer(&self, object: usize) -> Renderer {
        self.objects[object].renderer
    }

    pub fn reference(&self, shot: &Shot) -> Reference {
        Reference::new(self.gpu, shot.camera, &self.triangles(shot))
    }

    /// Every triangle that passes the shot's filter.
    pub fn triangles(&self, shot: &Shot) -> Vec<Triangle> {
        let mut triangles = Vec::new();
        for (number, object) in self.objects.iter().enumerate() {
            if !object.passes(&shot.filter) {
                continue;
            }
            let linear = Mat3::from_mat4(object.transform);
            let (for_normals, mirrored) = (linear.inverse().transpose(), linear.determinant() < 0.0);
            for (submesh, look) in object.looks.iter().map(|look| look.borrow()).enumerate() {
                if look.cut_out || !shot.filter.queues.contains(&look.queue) {
                    continue;
                }
                let [red, green, blue, _] = look.map.map_or([255; 4], |map| MAP_COLORS[map]).map(f32::from);
                let tint = look.color * Vec3::new(red, green, blue) / 255.0;
                triangles.extend(object.shape.borrow().triangles(submesh, shot.camera.front_face).map(|corners| {
                    Triangle {
                        object: number,
                        positions: corners.map(|[position, ..]| object.transform.transform_point3(position)),
                        normals: corners.map(|[_, normal, _]| (for_normals * normal).normalize()),
                        colors: corners.map(|[.., color]| color * tint),
                        mirrored,
                        cull: look.cull.unwrap_or(CullMode::Back),
                    }
                }));
            }
        }
        triangles
    }
}
