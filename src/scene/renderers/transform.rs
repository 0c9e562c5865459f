//! Object-to-world matrices, in either of the forms that hosts give, and the checks on them.

use bytemuck::Pod;
use glam::{Mat4, Vec4, Vec4Swizzles};

use crate::base::{Result, ensure};

/// An object-to-world matrix: a `Mat4` or its 16 floats, or the three rows of one as `[f32; 12]`.
pub trait Transform: Pod {
    /// The first three rows.
    #[doc(hidden)]
    fn rows(self) -> [Vec4; 3];

    /// Whether the last row is (0, 0, 0, 1). It may be a little off, as it is after an inverse.
    #[doc(hidden)]
    fn is_affine(self) -> bool;
}

impl Transform for Mat4 {
    #[inline]
    fn rows(self) -> [Vec4; 3] {
        let rows = self.transpose();
        [rows.x_axis, rows.y_axis, rows.z_axis]
    }

    #[inline]
    fn is_affine(self) -> bool {
        self.transpose().w_axis.abs_diff_eq(Vec4::W, 1e-3)
    }
}

impl Transform for [f32; 16] {
    #[inline]
    fn rows(self) -> [Vec4; 3] {
        Mat4::from_cols_array(&self).rows()
    }

    #[inline]
    fn is_affine(self) -> bool {
        Mat4::from_cols_array(&self).is_affine()
    }
}

impl Transform for [f32; 12] {
    #[inline]
    fn rows(self) -> [Vec4; 3] {
        bytemuck::cast(self)
    }

    #[inline]
    fn is_affine(self) -> bool {
        true
    }
}

/// Four terms that add up to the determinant. The translation's term is zero, unless it is not finite; so every NaN
/// or infinity in the matrix spoils the sum.
#[inline]
fn determinant_terms([x, y, z]: [Vec4; 3]) -> Vec4 {
    (x * y.yzxw() - y * x.yzxw()) * z.zxyw()
}

/// The determinants of four matrices at once.
#[inline]
pub(super) fn determinants(rows: [[Vec4; 3]; 4]) -> Vec4 {
    let [a, b, c, d] = [0, 1, 2, 3].map(|lane| determinant_terms(rows[lane]));
    let terms = Mat4::from_cols(a, b, c, d).transpose();
    (terms.x_axis + terms.y_axis) + (terms.z_axis + terms.w_axis)
}

/// Checks a transform, and says whether it mirrors.
#[inline]
pub(crate) fn check_transform(transform: impl Transform) -> Result<bool> {
    let determinant = determinant_terms(transform.rows()).element_sum();
    ensure!(determinant.is_finite(), InvalidArgument, "the transform holds a NaN, an infinity or a vast number");
    ensure!(
        transform.is_affine(),
        InvalidArgument,
        "the transform is not affine: elements 3, 7, 11 and 15 must be 0, 0, 0 and 1; is it transposed, or NaN?"
    );
    Ok(determinant < 0.0)
}

#[cfg(test)]
mod tests {
    use glam::{Quat, vec3};

    use super::*;

    #[test]
    fn any_element_that_is_not_finite_is_refused() {
        for matrix in [Mat4::IDENTITY, Mat4::from_scale(glam::Vec3::ZERO)] {
            for (element, bad) in (0..16).flat_map(|element| [(element, f32::NAN), (element, f32::INFINITY)]) {
                let mut spoiled = matrix;
                spoiled.as_mut()[element] = bad;
                assert!(check_transform(spoiled).is_err(), "element {element}");
                let rows = [matrix.rows(), matrix.rows(), spoiled.rows(), matrix.rows()];
                assert!(!determinants(rows).z.is_finite() || !spoiled.is_affine(), "element {element}");
            }
        }
    }

    #[test]
    fn determinants_agree_with_glam() {
        let scales = [vec3(1.0, 2.0, 3.0), vec3(-1.0, 1.0, 4.0), vec3(-2.0, -1.0, 1.0), vec3(0.5, 0.5, -0.5)];
        let rotation = Quat::from_axis_angle(vec3(0.6, 0.0, 0.8), 1.0);
        let matrices = scales.map(|scale| Mat4::from_scale_rotation_translation(scale, rotation, vec3(7.0, 8.0, 9.0)));
        let expected = Vec4::from(matrices.map(|matrix| matrix.determinant()));
        assert!(determinants(matrices.map(Mat4::rows)).abs_diff_eq(expected, 1e-5));
        assert_eq!(matrices.map(|matrix| check_transform(matrix).unwrap()), [false, true, false, true]);
    }
}
