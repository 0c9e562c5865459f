//! Triangles and their vertices.

use scoria::glam::Vec3;

/// Each attribute has a value for every vertex, or is empty. Every triangle names vertices that exist.
#[derive(Clone)]
pub struct Geometry {
    pub triangles: Vec<[u32; 3]>,
    pub positions: Vec<[f32; 3]>,
    pub normals: Vec<[f32; 3]>,
    pub tangents: Vec<[f32; 4]>,
    pub colors: Vec<[f32; 4]>,
    pub uvs: [Vec<[f32; 2]>; 2],
    /// The joints that move a vertex, and their weights, the largest first.
    pub joints: Vec<[u16; 4]>,
    pub weights: Vec<[f32; 4]>,
}

impl Geometry {
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.positions.iter().copied().map(Vec3::from)
    }

    /// Replaces the vertices by copies of those listed, for triangles that have been renumbered to match.
    pub fn copy_vertices(&mut self, originals: &[u32]) {
        fn copy<T: Copy>(values: &mut Vec<T>, originals: &[u32]) {
            if !values.is_empty() {
                *values = originals.iter().map(|&vertex| values[vertex as usize]).collect();
            }
        }
        copy(&mut self.positions, originals);
        copy(&mut self.normals, originals);
        copy(&mut self.tangents, originals);
        copy(&mut self.colors, originals);
        copy(&mut self.joints, originals);
        copy(&mut self.weights, originals);
        self.uvs.iter_mut().for_each(|uvs| copy(uvs, originals));
    }

    /// Gives each triangle vertices of its own.
    pub fn split_triangles(&mut self) {
        let corners = std::mem::take(&mut self.triangles).into_flattened();
        self.copy_vertices(&corners);
        self.triangles = (0..corners.len() as u32).step_by(3).map(|first| [first, first + 1, first + 2]).collect();
    }

    /// Splits the triangles, and gives each the normal of its face.
    pub fn add_flat_normals(&mut self) {
        self.split_triangles();
        let normals = self.positions.as_chunks().0.iter().map(|triangle: &[_; 3]| {
            // In doubles, so that the area of a tiny triangle does not vanish.
            let [a, b, c] = triangle.map(|corner| Vec3::from(corner).as_dvec3());
            [(b - a).cross(c - a).normalize_or_zero().as_vec3().to_array(); 3]
        });
        self.normals = normals.collect::<Vec<_>>().into_flattened();
    }
}
