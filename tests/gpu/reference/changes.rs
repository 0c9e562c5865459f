//! Everything that a host can do to a scene, done at random to both the library's copy and the reference's.

use scoria::glam::{Mat4, Vec3};
use scoria::*;

use super::world::{LAYERS, Object, SHADOWS, World, materials_of, random_transform};

type Change = fn(&mut World);

const CHANGES: [Change; 16] = [
    |world| world.add_objects(1, false),
    |world| world.add_some(),
    |world| world.destroy_some(12),
    |world| world.move_singly(),
    |world| world.move_in_bulk(),
    |world| world.move_all_again_and_again(),
    |world| world.flip_some(),
    |world| world.change_settings(),
    |world| world.swap_material(),
    |world| world.swap_mesh(),
    |world| world.change_looks(),
    |world| world.change_shape(),
    |world| world.replace_resources(),
    |world| world.refuse_a_bulk_move(),
    |world| world.have_a_submit_rejected(),
    |world| world.gpu.send(),
];

impl World<'_> {
    pub fn change_at_random(&mut self) {
        self.rng.choice(CHANGES).unwrap()(self);
    }

    /// Adds a mesh that makes its arena grow, and objects that make a few buckets grow.
    pub fn grow(&mut self, vertices: u32, objects: usize) {
        self.add_shape(vertices);
        self.add_objects(objects / 2, true);
        self.add_objects(objects / 2, false);
    }

    pub fn shrink_to(&mut self, objects: usize) {
        self.destroy_some(self.objects.len().saturating_sub(objects));
    }

    fn add_some(&mut self) {
        let alike = self.rng.bool();
        self.add_objects(12, alike);
    }

    fn destroy_some(&mut self, count: usize) {
        self.rng.shuffle(&mut self.objects);
        let renderers: Vec<_> = self.objects.drain(..count).map(|object| object.renderer).collect();
        self.gpu.destroy_renderers(&renderers).unwrap();
    }

    /// Applies `change` to up to `most` objects, and returns their renderers.
    fn pick(&mut self, most: usize, change: impl FnMut(&mut Object)) -> Vec<Renderer> {
        self.rng.shuffle(&mut self.objects);
        let picked = self.objects.iter_mut().take(self.rng.usize(1..=most)).collect::<Vec<_>>();
        let renderers = picked.iter().map(|object| object.renderer).collect();
        picked.into_iter().for_each(change);
        renderers
    }

    /// A list of moves in which some objects come twice; the later move counts.
    fn moves(&mut self, count: usize) -> (Vec<Renderer>, Vec<Mat4>) {
        let one = |_| {
            let at = self.rng.usize(..self.objects.len());
            self.objects[at].transform = random_transform(&mut self.rng, Self::SPREAD);
            (self.objects[at].renderer, self.objects[at].transform)
        };
        (0..count).map(one).unzip()
    }

    fn move_singly(&mut self) {
        let (renderers, transforms) = self.moves(8);
        for (renderer, transform) in renderers.into_iter().zip(transforms) {
            if self.rng.bool() {
                self.gpu.set_transform(renderer, random_transform(&mut self.rng, Self::SPREAD)).unwrap();
            }
            self.gpu.set_transform(renderer, transform).unwrap();
        }
    }

    fn move_in_bulk(&mut self) {
        let (renderers, transforms) = self.moves(40);
        if self.rng.bool() {
            return self.gpu.set_transforms(&renderers, &transforms).unwrap();
        }
        let rows = |matrix: &Mat4| *matrix.transpose().to_cols_array().first_chunk::<12>().unwrap();
        self.gpu.set_transforms(&renderers, &transforms.iter().map(rows).collect::<Vec<_>>()).unwrap();
    }

    /// More moves than there are objects, with no submit between them.
    fn move_all_again_and_again(&mut self) {
        for _ in 0..4 {
            let (renderers, transforms) = self.moves(self.objects.len());
            self.gpu.set_transforms(&renderers, &transforms).unwrap();
        }
    }

    fn flip_some(&mut self) {
        let gpu = self.gpu;
        self.pick(30, |object| {
            object.transform *= Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0));
            gpu.set_transform(object.renderer, object.transform).unwrap();
        });
    }

    fn change_settings(&mut self) {
        let (gpu, layer, enabled) = (self.gpu, self.rng.choice(LAYERS).unwrap(), self.rng.u32(..4) > 0);
        gpu.set_layer(&self.pick(20, |object| object.layer = layer), layer).unwrap();
        gpu.set_enabled(&self.pick(20, |object| object.enabled = enabled), enabled).unwrap();
        gpu.set_bounds(&self.pick(20, |_| ()), self.random_bounds()).unwrap();
        let (mask, shadows) = (self.rng.u32(..8), self.rng.choice(SHADOWS).unwrap());
        gpu.set_rendering_layers(&self.pick(20, |object| object.rendering_layers = mask), mask).unwrap();
        gpu.set_shadow_casting(&self.pick(20, |object| object.shadows = shadows), shadows).unwrap();
        gpu.set_priority(&self.pick(20, |_| ()), self.rng.i32(-1..=1)).unwrap();
        gpu.set_static(&self.pick(20, |_| ()), self.rng.bool()).unwrap();
    }

    fn swap_material(&mut self) {
        let (gpu, look, mut rng) = (self.gpu, self.rng.choice(&self.looks).unwrap().clone(), self.rng.fork());
        self.pick(20, |object| {
            let submesh = rng.usize(..object.looks.len());
            object.looks[submesh] = look.clone();
            gpu.set_material(&[object.renderer], submesh, &look.borrow().material).unwrap();
        });
    }

    fn swap_mesh(&mut self) {
        let (shape, looks) = self.random_parts();
        let renderers = self.pick(20, |object| (object.shape, object.looks) = (shape.clone(), looks.clone()));
        self.gpu.set_mesh(&renderers, &shape.borrow().mesh, &materials_of(&looks)).unwrap();
    }

    fn change_looks(&mut self) {
        for _ in 0..self.rng.usize(1..12) {
            let look = self.rng.choice(&self.looks).unwrap().clone();
            self.change_look(&mut look.borrow_mut());
        }
    }

    fn change_shape(&mut self) {
        let mut shape = self.rng.choice(&self.shapes).unwrap().borrow_mut();
        shape.change_vertices(self.gpu, &mut self.rng);
        shape.change_triangle(self.gpu, &mut self.rng);
    }

    /// Ends every use of a shape and of a look, and makes new ones, which may take their places.
    fn replace_resources(&mut self) {
        let shape = self.shapes.swap_remove(self.rng.usize(..self.shapes.len()));
        let look = self.looks.swap_remove(self.rng.usize(..self.looks.len()));
        let uses = |object: &mut Object| {
            object.shape.as_ptr() == shape.as_ptr() || object.looks.iter().any(|own| own.as_ptr() == look.as_ptr())
        };
        let renderers: Vec<_> = self.objects.extract_if(.., uses).map(|object| object.renderer).collect();
        self.gpu.destroy_renderers(&renderers).unwrap();
        drop((shape, look));
        if self.rng.bool() {
            self.gpu.send();
        }
        self.add_shape(0);
        self.add_look();
        self.add_objects(renderers.len(), false);
    }

    fn refuse_a_bulk_move(&mut self) {
        let renderers = self.pick(30, |_| ());
        let mut transforms: Vec<_> = renderers.iter().map(|_| random_transform(&mut self.rng, Self::SPREAD)).collect();
        *transforms.last_mut().unwrap() = Mat4::NAN;
        assert_eq!(self.gpu.set_transforms(&renderers, &transforms).unwrap_err().status(), Status::InvalidArgument);
    }

    fn have_a_submit_rejected(&mut self) {
        self.gpu.request_gbuffer(&self.random_shot(), || ());
        self.gpu.record(|cmd| cmd.set_global_keyword("_ALPHATEST_ON", true).set_targets(&[], None));
        assert_eq!(self.gpu.submit().unwrap_err().status(), Status::InvalidCommand);
    }
}
