//! A camera described by its geometry. The library gets it as matrices; the reference uses the geometry itself.

use scoria::glam::camera::rh::view::look_at_mat4;
use scoria::glam::{DVec3, Mat4, Vec3, dvec3, vec4};
use scoria::{ClipSpace, View, Winding};

/// It looks down -Z in view space, with Y up.
#[derive(Clone, Copy, Debug)]
pub struct Camera {
    pub width: u32,
    pub height: u32,
    pub world_to_view: Mat4,
    /// Left, right, bottom and top of what is seen, at a distance of 1.
    pub window: [f32; 4],
    pub near: f32,
    /// May be infinite, unless the camera is orthographic.
    pub far: f32,
    pub orthographic: bool,
    pub clip_space: ClipSpace,
    pub reversed_z: bool,
    pub front_face: Winding,
}

impl Camera {
    /// Orthographic, with one unit to a pixel. The depth at distance `d` is `1 - d / 16`.
    pub fn grid(width: u32, height: u32) -> Self {
        Self {
            width,
            height,
            world_to_view: Mat4::IDENTITY,
            window: [0.0, width as f32, 1.0 - height as f32, 1.0],
            near: 0.0,
            far: 16.0,
            orthographic: true,
            clip_space: ClipSpace::Direct3d,
            reversed_z: false,
            front_face: Winding::CounterClockwise,
        }
    }

    /// A perspective camera at `eye` that looks at the origin.
    pub fn at(eye: Vec3) -> Self {
        let (world_to_view, window) = (look_at_mat4(eye, Vec3::ZERO, Vec3::Y), [-0.6, 0.6, -0.4, 0.4]);
        Self { world_to_view, window, near: 2.0, far: 18.0, orthographic: false, ..Self::grid(96, 64) }
    }

    /// This camera with every kind of projection, in every clip space, depth direction and winding.
    pub fn in_every_convention(self) -> Vec<Self> {
        let off_centre = Self { window: [-0.2, 0.9, -0.6, 0.15], ..self };
        let orthographic = Self { orthographic: true, window: [-7.0, 5.0, -3.0, 5.0], ..self };
        let mut cameras = Vec::new();
        for shape in [self, off_centre, orthographic, Self { far: f32::INFINITY, ..self }] {
            for clip_space in [ClipSpace::Opengl, ClipSpace::Direct3d, ClipSpace::Vulkan] {
                for reversed_z in [false, true] {
                    let windings = [Winding::CounterClockwise, Winding::Clockwise];
                    cameras.extend(windings.map(|front_face| Self { clip_space, reversed_z, front_face, ..shape }));
                }
            }
        }
        cameras
    }

    pub fn view(&self) -> View {
        let &Self { window: [left, right, bottom, top], near, far, clip_space, reversed_z, front_face, .. } = self;
        let least = if clip_space == ClipSpace::Opengl { -1.0 } else { 0.0 };
        let (at_near, at_far) = if reversed_z { (1.0, least) } else { (least, 1.0) };
        let (w, z) = if self.orthographic {
            let slope = (at_far - at_near) / (far - near);
            (vec4(0.0, 0.0, 0.0, 1.0), vec4(0.0, 0.0, -slope, at_near - slope * near))
        } else {
            let scale = (at_near - at_far) / (1.0 / near - 1.0 / far);
            (vec4(0.0, 0.0, -1.0, 0.0), vec4(0.0, 0.0, scale / far - at_far, scale))
        };
        let x = (vec4(2.0, 0.0, 0.0, 0.0) - w * (right + left)) / (right - left);
        let up = (vec4(0.0, 2.0, 0.0, 0.0) - w * (top + bottom)) / (top - bottom);
        let y = if clip_space == ClipSpace::Vulkan { -up } else { up };
        let projection = Mat4::from_cols(x, y, z, w).transpose();
        View { view: self.world_to_view, projection, clip_space, reversed_z, front_face, lod_bias: 1.0 }
    }

    /// A world point's pixel as homogeneous (column, row, 1) coordinates, and its distance along the view.
    pub fn project(&self, point: Vec3) -> (DVec3, f64) {
        let point = self.world_to_view.transform_point3(point).as_dvec3();
        let [left, right, bottom, top] = self.window.map(f64::from);
        let w = if self.orthographic { 1.0 } else { -point.z };
        let column = (point.x - left * w) / (right - left) * f64::from(self.width);
        let row = (top * w - point.y) / (top - bottom) * f64::from(self.height);
        (dvec3(column, row, w), -point.z)
    }

    /// What a depth target holds for a surface at this distance: 1 at the near plane, and 0 at the far plane.
    pub fn depth(&self, distance: f64) -> f64 {
        let (near, far) = (f64::from(self.near), f64::from(self.far));
        match self.orthographic {
            true => (far - distance) / (far - near),
            false => (1.0 / distance - 1.0 / far) / (1.0 / near - 1.0 / far),
        }
    }
}
