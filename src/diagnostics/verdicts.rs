//! Says what one `draw_renderers` did with one renderer.
//!
//! Whether it was drawn is read from the commands and instances that the GPU was given or wrote. Only where it was not
//! are the filter, the CPU's culler and the results of occlusion asked why.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::scene_snapshot::{BucketSnapshot, ObjectSnapshot, SceneSnapshot};
use crate::base::{Camera, Id, Result, instance};
use crate::command::{DrawRequest, FilteringSettings, Stream, Subset};
use crate::plan::{Frustum, ListedCommand};
use crate::scene::{Renderer, Selection, ShadowCasting, Submesh};

/// What a draw did with a renderer. Where several reasons hold, the first of these is given.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It was drawn.
    Drawn = 0,
    /// It is disabled.
    Disabled = 1,
    /// The filter's layer mask leaves out its layer.
    LayerMask = 2,
    /// The filter's rendering-layer mask shares no bit with its own.
    RenderingLayerMask = 3,
    /// The filter asks for shadow casters, and it is none.
    NotShadowCaster = 4,
    /// It only casts shadows, and the filter asks for what is seen.
    ShadowsOnly = 5,
    /// Its material's queue is outside the filter's range.
    QueueRange = 6,
    /// Its shader has no pass with any of the draw's tags.
    NoPass = 7,
    /// Its box is outside the frustum.
    OutsideFrustum = 8,
    /// It is smaller on screen than its last level of detail.
    BelowLastLod = 9,
    /// The submesh is of a level of detail that was not chosen.
    OtherLod = 10,
    /// The resolve of occlusion found it hidden.
    Occluded = 11,
    /// It belongs to the other phase of occlusion culling.
    OtherSubset = 12,
}

/// Why a draw did, or did not, draw a submesh of a renderer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RendererExplanation {
    /// The answer.
    pub verdict: Verdict,
    /// The batch that drew it.
    pub batch: Option<u32>,
    /// The tags of its shader's passes.
    pub pass_tags: Vec<Id>,
    /// The same in a sentence.
    pub text: String,
}

/// One captured `draw_renderers`.
pub(crate) struct DrawTrace {
    camera: Camera,
    tags: Vec<Id>,
    filter: FilteringSettings,
    selection: Selection,
    replaces_materials: bool,
    /// A bit for each slot, where its camera's occlusion was resolved.
    unoccluded: Option<Arc<[u32]>>,
    /// The batch of all that it drew, by slot, arena and offsets in the arena.
    drawn: FxHashMap<(usize, u32, [u32; 3]), u32>,
}

impl DrawTrace {
    pub fn new(request: &DrawRequest, stream: &Stream, unoccluded: Option<Arc<[u32]>>) -> Self {
        Self {
            camera: stream.cameras[request.camera],
            tags: request.tags.to_vec(),
            filter: request.filter.clone(),
            selection: stream.selection_of(request),
            replaces_materials: request.material.is_some(),
            unoccluded,
            drawn: FxHashMap::default(),
        }
    }

    pub fn add_batch(&mut self, batch: u32, arena: u32, (commands, instances): (&[ListedCommand], &[u32])) {
        for &[index_count, count, first_index, base_vertex, first] in commands.iter().filter(|command| command[1] > 0) {
            let slots = instances[first as usize..][..count as usize].iter().map(|&word| instance::object(word));
            let triangles = [first_index, index_count, base_vertex];
            self.drawn.extend(slots.map(|slot| ((slot as usize, arena, triangles), batch)));
        }
    }

    /// The material of the first instance among a batch's, unless the draw replaced them all.
    pub fn first_material(
        &self,
        scene: &SceneSnapshot,
        arena: u32,
        (commands, instances): (&[ListedCommand], &[u32]),
    ) -> Option<u32> {
        let &[index_count, _, first_index, base_vertex, first] =
            commands.iter().find(|command| command[1] > 0 && !self.replaces_materials)?;
        let slot = instance::object(instances[first as usize]);
        scene.material_of(slot as usize, arena, Submesh { first_index, index_count, base_vertex })
    }

    pub fn explain(&self, scene: &SceneSnapshot, renderer: Renderer, submesh: usize) -> Result<RendererExplanation> {
        let own = scene.slot_of(renderer)?;
        let (slot, bucket) = scene.bucket(own, submesh, self.selection)?;
        let (member, levels) = (&scene.members[slot], scene.levels(slot, &self.camera));
        let Submesh { first_index, index_count, base_vertex } = bucket.submesh;
        let drawn = self.drawn.get(&(slot, bucket.arena, [first_index, index_count, base_vertex])).copied();
        // Two of its submeshes may have the same triangles.
        let refusal = self.refuse_member(member).or_else(|| self.refuse_material(bucket));
        let batch = drawn.filter(|_| refusal.is_none() && levels.contains(&bucket.level));
        let (verdict, words) = match batch {
            Some(batch) => (Verdict::Drawn, format!("it was drawn in batch {batch}")),
            None => refusal.unwrap_or_else(|| self.cull(slot, member, bucket.level, &levels)),
        };
        let text = if slot == own { words } else { format!("as part of a static chunk, {words}") };
        Ok(RendererExplanation { verdict, batch, pass_tags: bucket.pass_tags.clone(), text })
    }

    fn refuse_member(&self, member: &ObjectSnapshot) -> Option<(Verdict, String)> {
        let FilteringSettings { layer_mask, rendering_layer_mask, .. } = self.filter;
        let (enabled, layer, rendering_layers, shadows) = member.filtered();
        Some(match shadows {
            _ if member.is_in(self.selection) => return None,
            _ if !enabled => (Verdict::Disabled, "it is disabled".into()),
            _ if layer_mask >> layer & 1 == 0 => {
                (Verdict::LayerMask, format!("it is on layer {layer}, which the layer mask {layer_mask:#x} leaves out"))
            }
            _ if rendering_layers & rendering_layer_mask == 0 => (
                Verdict::RenderingLayerMask,
                format!("its rendering layers, {rendering_layers:#x}, are not in the mask {rendering_layer_mask:#x}"),
            ),
            ShadowCasting::Only => (Verdict::ShadowsOnly, "it only casts shadows, and this draws what is seen".into()),
            _ => (Verdict::NotShadowCaster, "it casts no shadow, and this draws shadow casters".into()),
        })
    }

    fn refuse_material(
        &self,
        BucketSnapshot { material, shader, queue, pass_tags, .. }: &BucketSnapshot,
    ) -> Option<(Verdict, String)> {
        let (queues, tags) = (&self.filter.queues, &self.tags);
        if !queues.contains(queue) {
            let range = format!("{} to {}", queues.start(), queues.end());
            return Some((Verdict::QueueRange, format!("material {material:?} is in queue {queue}, not in {range}")));
        }
        let words = || {
            format!("shader {shader:?} of material {material:?} has none of the passes {tags:?}; it has {pass_tags:?}")
        };
        tags.iter().all(|tag| !pass_tags.contains(tag)).then(|| (Verdict::NoPass, words()))
    }

    /// Why the cull dropped what the filter admits.
    fn cull(&self, slot: usize, member: &ObjectSnapshot, level: u8, levels: &[u8]) -> (Verdict, String) {
        let outside = || (Verdict::OutsideFrustum, "its box is outside the frustum".into());
        let is_hidden = self.unoccluded.as_ref().is_some_and(|bits| bits[slot / 32] >> (slot % 32) & 1 == 0);
        match self.filter.subset {
            _ if !Frustum::new(&self.camera).sees_box(&member.rows, member.bounds) => outside(),
            _ if levels.is_empty() => (Verdict::BelowLastLod, "it is smaller on screen than its last LOD".into()),
            _ if !levels.contains(&level) => {
                (Verdict::OtherLod, format!("the submesh is of LOD {level}, and LOD {} was chosen", levels[0]))
            }
            Subset::Early | Subset::Late | Subset::Unoccluded if is_hidden => {
                (Verdict::Occluded, "it is occluded: its box is behind the depth that was resolved".into())
            }
            Subset::Early => (Verdict::OtherSubset, "the history has not seen it, so it is not early".into()),
            Subset::Late => (Verdict::OtherSubset, "it is in the early subset, so it is not late".into()),
            // Its box touches a plane, and the GPU rounded the other way.
            Subset::Frustum | Subset::Unoccluded => outside(),
        }
    }
}
