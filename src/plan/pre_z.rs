//! What Pre-Z passes have drawn, so that a pass with an Equal test never vanishes for want of one.

use rustc_hash::FxHashMap;

use super::{Area, Plane, Planner, Sieve};
use crate::command::{DrawRequest, FilteringSettings};
use crate::scene::MaterialData;
use crate::shader::{CullMode, DepthState, DepthTest, RenderState};

/// What two passes must share to draw the same surfaces at the same depth.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Surfaces {
    target: Plane,
    area: Area,
    camera: usize,
    view: Option<u32>,
    shader: u32,
    queue: i32,
    cull_mode: CullMode,
    bias: [u32; 2],
    rendering_layer_mask: u32,
    shadow_casters: bool,
}

#[derive(Default)]
pub(super) struct PreZ {
    /// The layers that a Pre-Z pass has drawn since its target's clear: of the early subset, of the late one, and of
    /// what is hidden.
    primed: FxHashMap<Surfaces, [u32; 3]>,
    /// The textures that still hold the depth that occlusion was resolved against.
    pub resolved: Vec<u32>,
}

impl PreZ {
    /// The depth that this texture held is being replaced.
    pub fn forget_depth(&mut self, texture: u32) {
        self.primed.retain(|key, _| key.target.texture != texture);
        self.resolved.retain(|&other| other != texture);
    }

    pub fn reset(&mut self) {
        self.primed.clear();
        self.resolved.clear();
    }
}

impl Planner {
    /// An Equal pass would vanish where no Pre-Z pass drew the same faces, so there it tests and writes depth itself.
    /// That shows the same surfaces. A state block's depth is taken as it is.
    pub(super) fn depth_state(
        &mut self,
        (material, program): (&MaterialData, usize),
        state: &RenderState,
        request: &DrawRequest,
        sieve: Sieve,
    ) -> DepthState {
        let (depth, &FilteringSettings { layer_mask, rendering_layer_mask, shadow_casters, .. }) =
            (state.depth, &request.filter);
        let Some(target) = self.targets.depth() else { return depth };
        // An override material says nothing of whose faces it draws.
        let key = request.material.is_none().then(|| Surfaces {
            target: target.plane,
            area: self.targets.area(),
            camera: request.camera,
            view: self.views.current().map(|view| view.offset),
            shader: material.shader.index(),
            queue: material.queue,
            cull_mode: state.cull,
            bias: [state.bias.steps, state.bias.slope].map(f32::to_bits),
            rendering_layer_mask,
            shadow_casters,
        });
        let is_pre_z = || {
            depth.write
                && request.state.stencil.is_none()
                && material.shader.info().programs[program].color_outputs == 0
        };
        let parts = match sieve {
            Sieve::Early(_) => [layer_mask, 0, 0],
            Sieve::Late(_) => [0, layer_mask, 0],
            Sieve::Unoccluded(_) => [layer_mask, layer_mask, 0],
            Sieve::None => [layer_mask; 3],
        };
        match (depth.test, key) {
            (DepthTest::Nearer | DepthTest::NearerOrEqual, Some(key)) if is_pre_z() => {
                let primed = self.pre_z.primed.entry(key).or_default();
                primed.iter_mut().zip(parts).for_each(|(primed, part)| *primed |= part);
                depth
            }
            (DepthTest::Equal, _) if request.state.depth.is_none() => {
                // What is hidden fails the test anyway, while the depth that hides it lasts.
                let needed = &parts[..3 - usize::from(self.pre_z.resolved.contains(&target.plane.texture))];
                let holds = |primed: &[u32; 3]| needed.iter().zip(primed).all(|(part, primed)| part & !primed == 0);
                let covers = |key: Surfaces| self.pre_z.primed.get(&key).is_some_and(holds);
                let is_primed =
                    key.is_some_and(|key| covers(key) || covers(Surfaces { rendering_layer_mask: u32::MAX, ..key }));
                if is_primed { depth } else { self.targets.depth_without_pre_z() }
            }
            _ => depth,
        }
    }
}
