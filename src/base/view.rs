//! The host's view, in its own conventions, and its one normalised form: reverse-Z, with images top row first.
//!
//! Rendering is camera-relative: a view's origin is subtracted from an object's translation before anything else is
//! added to it. Both are large where the scene is far away, and their difference is exact.

use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};

use super::{Result, ensure};

/// The clip space that a projection matrix was made for.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::CheckedBitPattern)]
pub enum ClipSpace {
    /// Y up, depth from -1 to 1: GLM's default, and Unity's `Camera.projectionMatrix`.
    Opengl = 0,
    /// Y up, depth from 0 to 1: DirectXMath, System.Numerics, Metal and WebGPU.
    #[default]
    Direct3d = 1,
    /// Y down, depth from 0 to 1.
    Vulkan = 2,
}

/// The order in which a triangle's corners appear in the upright image.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::CheckedBitPattern)]
pub enum Winding {
    /// Anticlockwise, as in OpenGL and glTF.
    #[default]
    CounterClockwise = 0,
    /// Clockwise, as in Direct3D and Unity.
    Clockwise = 1,
}

/// A camera, or a light that casts shadows.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// World space to view space.
    pub view: Mat4,
    /// View space to clip space. It may be perspective, orthographic, off-centre or infinite.
    pub projection: Mat4,
    /// The convention of `projection`.
    pub clip_space: ClipSpace,
    /// Whether `projection` puts the near plane at the greater depth.
    pub reversed_z: bool,
    /// The winding of front faces. Mirrored renderers are handled without the host's help.
    pub front_face: Winding,
    /// Multiplies the screen size of LOD groups, so above 1 their finer levels last longer. The default is 1.
    pub lod_bias: f32,
}

impl Default for View {
    fn default() -> Self {
        let (view, projection, clip_space, reversed_z, front_face) = Default::default();
        Self { view, projection, clip_space, reversed_z, front_face, lod_bias: 1.0 }
    }
}

impl View {
    /// The same view as shaders get it: in Vulkan's clip space, with reversed depth. Fails where a matrix is not
    /// finite or has no inverse.
    pub fn normalized(&self) -> Result<Self> {
        let projection = Camera::new(self)?.matrices[1];
        Ok(Self { projection, clip_space: ClipSpace::Vulkan, reversed_z: true, ..*self })
    }
}

/// The point from which to measure positions near this one. It is the world's own origin while floats there are finer
/// than 0.0001, so that a shader which multiplies by `view_projection` itself gets the same depth, to the bit.
pub(crate) fn origin_near(point: Vec3) -> Vec3 {
    if point.abs().max_element() < 1024.0 { Vec3::ZERO } else { point }
}

/// A checked, normalised view.
#[derive(Clone, Copy)]
pub(crate) struct Camera {
    /// In the order of the view block: view, projection, their product, and the inverse of each.
    pub matrices: [Mat4; 6],
    /// What relative positions are measured from.
    pub origin: Vec3,
    /// Takes a relative position to clip space, and back.
    pub relative_to_clip: Mat4,
    pub clip_to_relative: Mat4,
    pub front_face: Winding,
    /// The conventions that the projection was given in: its clip space, and whether its depth was reversed.
    pub conventions: (ClipSpace, bool),
    /// Where levels of detail are chosen from. W is the square of the screen size of one unit at a distance of 1,
    /// negated where the distance makes no difference.
    pub lod_eye: Vec4,
}

impl Camera {
    pub fn new(source: &View) -> Result<Self> {
        let (view, projection) = (source.view, normalisation(source) * source.projection);
        let (inverse_view, inverse_projection) = (invert(&view, "view")?, invert(&projection, "projection")?);
        let products = [projection * view, inverse_view * inverse_projection];
        ensure!(products.iter().all(is_finite), InvalidArgument, "the view's matrices overflow a float");
        let matrices = [view, projection, products[0], inverse_view, inverse_projection, products[1]];
        let bias = source.lod_bias;
        ensure!(bias > 0.0 && bias.is_finite(), InvalidArgument, "the LOD bias is {bias}, not a positive number");
        let lod_eye = inverse_view.w_axis.with_w(lod_scale(&projection, &products[0]) * bias * bias);
        let origin = origin_near(inverse_view.w_axis.xyz());
        let translation = view.as_dmat4() * origin.as_dvec3().extend(1.0);
        let relative_view = Mat4::from_cols(view.x_axis, view.y_axis, view.z_axis, translation.as_vec4());
        let inverse_relative_view = if origin == Vec3::ZERO { inverse_view } else { invert(&relative_view, "view")? };
        Ok(Self {
            matrices,
            origin,
            relative_to_clip: projection * relative_view,
            clip_to_relative: inverse_relative_view * inverse_projection,
            front_face: source.front_face,
            conventions: (source.clip_space, source.reversed_z),
            lod_eye,
        })
    }

    /// The camera's place in the world.
    pub fn position(&self) -> Vec4 {
        self.matrices[3].w_axis
    }
}

/// See `Camera::lod_eye`. Clip space is two units high.
fn lod_scale(projection: &Mat4, to_clip: &Mat4) -> f32 {
    let (up, depth) = (projection.row(1), projection.row(3));
    match depth.xyz() == Vec3::ZERO {
        true => -to_clip.row(1).xyz().length_squared() / (4.0 * depth.w * depth.w),
        false => up.xy().length_squared() / (4.0 * depth.xyz().length_squared()),
    }
}

/// Times zero, a finite element vanishes, and any other becomes a NaN.
fn is_finite(matrix: &Mat4) -> bool {
    matrix.mul_vec4(Vec4::ZERO) == Vec4::ZERO
}

fn invert(matrix: &Mat4, name: &str) -> Result<Mat4> {
    ensure!(is_finite(matrix), InvalidArgument, "the {name} matrix holds a NaN or an infinity");
    let inverse = matrix.inverse();
    ensure!(is_finite(&inverse), InvalidArgument, "the {name} matrix has no inverse");
    Ok(inverse)
}

/// Takes the view's clip space to ours.
fn normalisation(view: &View) -> Mat4 {
    let (z, w) = match (view.clip_space, view.reversed_z) {
        (ClipSpace::Opengl, false) => (-0.5, 0.5),
        (ClipSpace::Opengl, true) => (0.5, 0.5),
        (_, false) => (-1.0, 1.0),
        (_, true) => (1.0, 0.0),
    };
    let y = if view.clip_space == ClipSpace::Vulkan { 1.0 } else { -1.0 };
    Mat4::from_cols(Vec4::X, Vec4::Y * y, Vec4::Z * z, Vec4::new(0.0, 0.0, w, 1.0))
}

#[cfg(test)]
mod tests {
    use glam::camera::rh::proj::{directx, opengl, vulkan};
    use glam::vec3;

    use super::*;

    #[test]
    fn every_convention_becomes_reverse_z_with_y_down() {
        let fov = std::f32::consts::FRAC_PI_2;
        for (clip_space, project) in [
            (ClipSpace::Opengl, opengl::perspective as fn(f32, f32, f32, f32) -> Mat4),
            (ClipSpace::Direct3d, directx::perspective),
            (ClipSpace::Vulkan, vulkan::perspective),
        ] {
            for (reversed_z, near, far) in [(false, 1.0, 9.0), (true, 9.0, 1.0)] {
                let view = View { projection: project(fov, 1.0, near, far), clip_space, reversed_z, ..View::default() };
                let to_clip = Camera::new(&view).unwrap().matrices[2];
                assert!(to_clip.project_point3(vec3(1.0, 1.0, -1.0)).abs_diff_eq(vec3(1.0, -1.0, 1.0), 1e-5));
                assert!(to_clip.project_point3(vec3(0.0, -9.0, -9.0)).abs_diff_eq(vec3(0.0, 1.0, 0.0), 1e-5));
            }
        }
    }

    #[test]
    fn a_nan_or_flat_matrix_is_refused() {
        for (projection, cause) in [(Mat4::NAN, "NaN"), (Mat4::ZERO, "no inverse")] {
            let error = Camera::new(&View { projection, ..View::default() }).err().unwrap();
            assert!(error.message().contains("projection") && error.message().contains(cause));
        }
    }
}
