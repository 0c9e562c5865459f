//! A brute-force rasteriser with no culling, batching or clipping. It lists every surface that may show at a pixel.
//!
//! Triangles stay in homogeneous pixel coordinates, where the inverse of the matrix of their corners gives a pixel's
//! weights, even for a triangle that passes behind the camera. A GPU snaps corners to a grid, so each result may be
//! that of any point within the snapping distance of the pixel's centre. No other tolerance depends on the scene.

use scoria::glam::{DMat3, DVec2, DVec3, Vec3, Vec3Swizzles, Vec4Swizzles, dvec2};
use scoria::{CullMode, Winding};

use crate::support::{Camera, GBuffer, Gpu};

/// The snapping distance, in pixels, for 8 bits of sub-pixel precision and the rounding of floats.
const SNAP: f64 = 0.015;
/// What floats, 8 bits of sRGB and 10 bits of octahedron can keep.
const DEPTH_ERROR: f64 = 1e-5;
const ALBEDO_ERROR: f64 = 0.012;
const NORMAL_ERROR: f64 = 0.01;

/// In world space.
pub struct Triangle {
    pub object: usize,
    pub positions: [Vec3; 3],
    pub normals: [Vec3; 3],
    pub colors: [Vec3; 3],
    pub mirrored: bool,
    pub cull: CullMode,
}

struct Projected {
    object: usize,
    /// From a pixel to the corners' weights, before they are scaled to a sum of 1.
    to_weights: DMat3,
    distances: DVec3,
    normals: DMat3,
    colors: DMat3,
    /// So thin that snapping may turn it over.
    sliver: bool,
    snap: f64,
}

#[derive(Clone, Copy)]
struct Fragment {
    triangle: usize,
    depth: f64,
    slack: f64,
    /// It is clear of every edge, and of the near and far planes.
    certain: bool,
}

pub struct Reference {
    camera: Camera,
    /// The snapping distance, in pixels.
    snap: f64,
    triangles: Vec<Projected>,
    /// For each pixel, the fragments that no certain one hides.
    pixels: Vec<Vec<Fragment>>,
}

impl Projected {
    /// The weights at a pixel's centre, and a little to its right and below it.
    fn weights(&self, centre: DVec2) -> [DVec3; 3] {
        let at_centre = self.to_weights * centre.extend(1.0);
        [at_centre, at_centre + self.to_weights.x_axis * self.snap, at_centre + self.to_weights.y_axis * self.snap]
            .map(|weights| weights / weights.element_sum())
    }
}

/// Whether `actual` is the first sample, give or take `error` and the change towards the other two.
fn agrees(actual: Vec3, [centre, right, below]: [DVec3; 3], error: f64) -> bool {
    let change = (right - centre).abs() + (below - centre).abs();
    (actual.as_dvec3() - centre).abs().max_element() <= error + change.max_element()
}

impl Reference {
    pub fn new(gpu: &Gpu, camera: Camera, triangles: &[Triangle]) -> Self {
        let pixels = vec![Vec::new(); (camera.width * camera.height) as usize];
        let snap = SNAP + f64::from(gpu.extra_snapping());
        let mut reference = Self { camera, snap, triangles: Vec::new(), pixels };
        triangles.iter().for_each(|triangle| reference.add(triangle));
        for fragments in &mut reference.pixels {
            let certain = fragments.iter().filter(|fragment| fragment.certain);
            let nearest = certain.map(|fragment| fragment.depth - fragment.slack).fold(f64::MIN, f64::max);
            fragments.retain(|fragment| fragment.depth + fragment.slack >= nearest);
        }
        reference
    }

    fn add(&mut self, triangle: &Triangle) {
        let projected = triangle.positions.map(|position| self.camera.project(position));
        let (corners, distances) = (projected.map(|corner| corner.0), DVec3::from(projected.map(|corner| corner.1)));
        let matrix = DMat3::from_cols(corners[0], corners[1], corners[2]);
        if matrix.determinant() == 0.0 || distances.max_element() <= 0.0 {
            return;
        }
        let (to_weights, snap) = (matrix.inverse(), self.snap);
        let edges = [0, 1, 2].map(|corner| to_weights.row(corner) / to_weights.row(corner).xy().length());
        let sliver = (0..3).any(|corner| edges[corner].dot(corners[corner] / corners[corner].z).abs() < 2.0 * snap);

        // Rows run downwards, so a positive area is a clockwise triangle.
        let clockwise = matrix.determinant() > 0.0;
        let front = (clockwise == (self.camera.front_face == Winding::Clockwise)) != triangle.mirrored;
        if !sliver && triangle.cull == if front { CullMode::Front } else { CullMode::Back } {
            return;
        }
        let columns = |[a, b, c]: [Vec3; 3]| DMat3::from_cols(a.as_dvec3(), b.as_dvec3(), c.as_dvec3());
        let (normals, colors) = (columns(triangle.normals) * if front { 1.0 } else { -1.0 }, columns(triangle.colors));
        self.triangles.push(Projected {
            object: triangle.object,
            to_weights,
            distances,
            normals,
            colors,
            sliver,
            snap,
        });

        let size = dvec2(self.camera.width.into(), self.camera.height.into());
        let (mut least, mut most) = (DVec2::ZERO, size);
        if corners.iter().all(|corner| corner.z > 0.0) {
            let [a, b, c] = corners.map(|corner| corner.xy() / corner.z);
            (least, most) = (a.min(b).min(c), a.max(b).max(c).ceil().min(size));
        }
        for row in least.y as u32..most.y as u32 {
            for column in least.x as u32..most.x as u32 {
                let (x, y) = (f64::from(column) + 0.5, f64::from(row) + 0.5);
                let inside = |edge: &DVec3| edge.x * x + edge.y * y + edge.z;
                let inset = inside(&edges[0]).min(inside(&edges[1])).min(inside(&edges[2]));
                if inset > -snap {
                    self.add_fragment((row * self.camera.width + column) as usize, inset > snap && !sliver);
                }
            }
        }
    }

    /// Adds a fragment of the last triangle.
    fn add_fragment(&mut self, pixel: usize, clear_of_edges: bool) {
        let (triangle, projected) = (self.triangles.len() - 1, self.triangles.last().unwrap());
        let [depth, right, below] =
            projected.weights(self.centre(pixel)).map(|weights| self.camera.depth(weights.dot(projected.distances)));
        let slack = DEPTH_ERROR + (right - depth).abs() + (below - depth).abs();
        let from_planes = depth.min(1.0 - depth);
        if from_planes > -slack {
            self.pixels[pixel].push(Fragment {
                triangle,
                depth,
                slack,
                certain: clear_of_edges && from_planes > slack,
            });
        }
    }

    fn centre(&self, pixel: usize) -> DVec2 {
        let width = self.camera.width as usize;
        dvec2((pixel % width) as f64, (pixel / width) as f64) + 0.5
    }

    /// The object that shows at each pixel that leaves no doubt.
    pub fn certain_objects(&self) -> impl Iterator<Item = usize> {
        let sole = |fragments: &&Vec<Fragment>| fragments.len() == 1 && fragments[0].certain;
        self.pixels.iter().filter(sole).map(|fragments| self.triangles[fragments[0].triangle].object)
    }

    /// The share of pixels that may show more than one thing.
    pub fn ambiguous_share(&self) -> f64 {
        let covered = self.pixels.iter().filter(|fragments| !fragments.is_empty()).count();
        (covered - self.certain_objects().count()) as f64 / self.pixels.len() as f64
    }

    /// Describes each pixel that shows none of the things that it may.
    pub fn faults(&self, gbuffer: &GBuffer) -> Vec<String> {
        let mut faults = Vec::new();
        for (pixel, fragments) in self.pixels.iter().enumerate() {
            let (depth, albedo) = (f64::from(gbuffer.depth.texels[pixel].x), gbuffer.albedo.texels[pixel]);
            if depth == 0.0 && albedo.w == 0.0 && !fragments.iter().any(|fragment| fragment.certain) {
                continue;
            }
            let normal = gbuffer.world_normal(pixel);
            let expected = |fragment: &Fragment| {
                let triangle = &self.triangles[fragment.triangle];
                let weights = triangle.weights(self.centre(pixel));
                (weights.map(|at| triangle.colors * at), weights.map(|at| (triangle.normals * at).normalize()))
            };
            let shows = |fragment: &Fragment| {
                let (colors, normals) = expected(fragment);
                (depth - fragment.depth).abs() <= fragment.slack
                    && agrees(albedo.xyz(), colors, ALBEDO_ERROR)
                    && (agrees(normal, normals, NORMAL_ERROR) || self.triangles[fragment.triangle].sliver)
            };
            if albedo.w != 1.0 || !fragments.iter().any(shows) {
                let describe = |fragment: &Fragment| {
                    let ([color, ..], [normal, ..]) = expected(fragment);
                    format!("depth {:.6}, albedo {color:.3}, normal {normal:.3}", fragment.depth)
                };
                let (centre, allowed) = (self.centre(pixel), fragments.iter().map(describe).collect::<Vec<_>>());
                faults.push(format!(
                    "{centre}: depth {depth:.6}, albedo {albedo:.3}, normal {normal:.3}; not {allowed:?}"
                ));
            }
        }
        faults
    }

    #[track_caller]
    pub fn assert_matches(&self, gbuffer: &GBuffer, subject: &str) {
        let (faults, ambiguous) = (self.faults(gbuffer), self.ambiguous_share());
        let first = faults[..faults.len().min(6)].join("\n");
        assert!(faults.is_empty(), "{subject}: {} pixels differ\n{first}", faults.len());
        // A coarser grid widens the band of doubt along each edge.
        assert!(
            ambiguous < 0.15 + 2.0 * (self.snap - SNAP),
            "{subject}: the reference is unsure of {ambiguous} of the pixels"
        );
    }
}
