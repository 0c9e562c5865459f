//! The boxes that clips take skinned meshes to. Each is measured once, and lasts until its mesh or its clip changes.

use std::collections::{BTreeMap, BTreeSet};

use crate::scene::geometry::Aabb;

/// Forgetting a mesh or a clip costs as much as it has boxes, however many the others have.
#[derive(Default)]
pub(crate) struct ClipBounds {
    /// By mesh and clip.
    boxes: BTreeMap<(u32, u32), Aabb>,
    /// The same pairs, by clip and mesh.
    by_clip: BTreeSet<(u32, u32)>,
}

impl ClipBounds {
    pub fn get(&mut self, mesh: u32, clip: u32, measure: impl FnOnce() -> Aabb) -> Aabb {
        *self.boxes.entry((mesh, clip)).or_insert_with(|| {
            self.by_clip.insert((clip, mesh));
            measure()
        })
    }

    pub fn forget_mesh(&mut self, mesh: u32) {
        for ((_, clip), _) in self.boxes.extract_if((mesh, 0)..=(mesh, u32::MAX), |_, _| true) {
            self.by_clip.remove(&(clip, mesh));
        }
    }

    pub fn forget_clip(&mut self, clip: u32) {
        for (_, mesh) in self.by_clip.extract_if((clip, 0)..=(clip, u32::MAX), |_| true) {
            self.boxes.remove(&(mesh, clip));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_boxes_of_what_was_forgotten_are_measured_again() {
        let measured = |bounds: &mut ClipBounds| {
            let mut pairs = Vec::new();
            for (mesh, clip) in (0..3).flat_map(|mesh| (0..2).map(move |clip| (mesh, clip))) {
                bounds.get(mesh, clip, || {
                    pairs.push((mesh, clip));
                    Aabb::EMPTY
                });
            }
            pairs
        };
        let bounds = &mut ClipBounds::default();
        assert_eq!([measured(bounds).len(), measured(bounds).len()], [6, 0]);
        bounds.forget_mesh(1);
        assert_eq!((bounds.by_clip.len(), measured(bounds)), (4, vec![(1, 0), (1, 1)]));
        bounds.forget_clip(0);
        assert_eq!(measured(bounds), [(0, 0), (1, 0), (2, 0)]);
    }
}
