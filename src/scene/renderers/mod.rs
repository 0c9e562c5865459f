//! Renderers, and changing them. Each has an object slot in the GPU's arrays for life.

mod identities;
mod instancer;
mod move_log;
mod moves;
mod objects;
mod spatial_groups;
mod spawn;
mod transform;
mod transform_copy;

pub(crate) use identities::Identities;
pub(crate) use instancer::Instancers;
pub use instancer::{InstanceValues, Instancer, InstancerDesc};
pub(crate) use move_log::{MoveBlock, MoveMemory};
pub use objects::ShadowCasting;
pub(crate) use objects::{Object, Role, Selection, Settings, visible_renderer};
pub(crate) use spatial_groups::{GROUP_SIZE, Grouping, NODE_SIZE, SpatialGroups};
pub use transform::Transform;
pub(crate) use transform::check_transform;
pub(crate) use transform_copy::{Rows, TransformCopy, relative_to, to_matrix, to_world};

use bytemuck::{Pod, Zeroable};
use glam::Mat4;

use self::move_log::MoveLog;
use self::moves::Scratch;
use super::Scene;
use super::geometry::{Bounds, Mesh};
use super::materials::Material;
use crate::base::{Handle, Mirror, Owner, Result, Strided, ensure};

/// One mesh in the scene, with its materials and its transform. It stays until it is destroyed.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
pub struct Renderer(pub(crate) Handle);

/// A renderer to create.
#[derive(Clone, Copy)]
pub struct RendererDesc<'a> {
    /// What is drawn: a mesh, or a LOD group.
    pub mesh: &'a Mesh,
    /// One for each submesh; or as many as a LOD group's levels name.
    pub materials: &'a [Material],
    /// Object space to world space.
    pub transform: Mat4,
    /// 0 to 31, for layer masks.
    pub layer: u32,
    /// Whether it is drawn at all.
    pub enabled: bool,
    /// The box that it is culled by, in place of the mesh's: for shaders that move vertices.
    pub bounds: Option<Bounds>,
    /// Where draws are sorted by priority, lower ones come first.
    pub priority: i32,
    /// It is drawn where this shares a bit with the filter's rendering-layer mask.
    pub rendering_layers: u32,
    /// Whether it is a shadow caster.
    pub shadows: ShadowCasting,
    /// Whether static batching may merge it. It can still be changed, at the cost of building its chunk again.
    pub is_static: bool,
}

impl<'a> RendererDesc<'a> {
    /// An enabled renderer on layer 0 and rendering layer 0, which casts shadows.
    pub fn new(mesh: &'a Mesh, materials: &'a [Material], transform: Mat4) -> Self {
        Self {
            mesh,
            materials,
            transform,
            layer: 0,
            enabled: true,
            bounds: None,
            priority: 0,
            rendering_layers: 1,
            shadows: ShadowCasting::On,
            is_static: false,
        }
    }
}

/// Parallel arrays, by object slot.
pub(crate) struct Renderers {
    pub identities: Identities,
    pub objects: Mirror<Object>,
    pub settings: Vec<Settings>,
    pub(super) births: u64,
    pub log: MoveLog,
    pub(super) scratch: Scratch,
}

impl Renderers {
    pub(super) fn new(owner: u32) -> Self {
        Self {
            identities: Identities::new(owner),
            objects: Mirror::default(),
            settings: Vec::new(),
            births: 0,
            log: MoveLog::default(),
            scratch: Scratch::default(),
        }
    }
}

pub(super) fn check_layer(layer: u32) -> Result<()> {
    ensure!(layer < u32::BITS, InvalidArgument, "the layer is {layer}, not 0 to 31");
    Ok(())
}

#[inline]
pub(super) fn check_parts(owner: &Owner, mesh: &Mesh, materials: &[Material]) -> Result<()> {
    mesh.expect_owner(owner)?;
    let (needed, given) = (mesh.material_count(), materials.len());
    let noun = slots_noun(mesh);
    ensure!(given == needed, InvalidArgument, "{mesh:?} has {needed} {noun}, but {given} materials were given");
    materials.iter().try_for_each(|material| material.expect_owner(owner))
}

/// What a mesh takes one material for each of.
fn slots_noun(mesh: &Mesh) -> &'static str {
    if mesh.is_lod_group() { "material slots" } else { "submeshes" }
}

impl Scene {
    pub fn set_priority(&mut self, renderers: Strided<Renderer>, priority: i32) -> Result<()> {
        self.edit(renderers, |scene, slot| scene.renderers.settings[slot].priority = priority)
    }

    pub fn set_rendering_layers(&mut self, renderers: Strided<Renderer>, mask: u32) -> Result<()> {
        self.edit(renderers, |scene, slot| scene.renderers.settings[slot].rendering_layers = mask)
    }

    pub fn set_shadow_casting(&mut self, renderers: Strided<Renderer>, shadows: ShadowCasting) -> Result<()> {
        self.edit(renderers, |scene, slot| scene.renderers.settings[slot].shadows = shadows)
    }

    pub fn set_static(&mut self, renderers: Strided<Renderer>, is_static: bool) -> Result<()> {
        self.edit(renderers, |scene, slot| scene.renderers.settings[slot].is_static = is_static)
    }

    pub fn set_enabled(&mut self, renderers: Strided<Renderer>, enabled: bool) -> Result<()> {
        self.edit(renderers, |scene, slot| scene.renderers.settings[slot].enabled = enabled)
    }

    pub fn set_layer(&mut self, renderers: Strided<Renderer>, layer: u32) -> Result<()> {
        check_layer(layer)?;
        self.edit(renderers, |scene, slot| scene.renderers.settings[slot].layer = layer as u8)
    }

    pub fn set_bounds(&mut self, renderers: Strided<Renderer>, bounds: Option<Bounds>) -> Result<()> {
        bounds.iter().try_for_each(Bounds::check)?;
        self.edit(renderers, |scene, slot| scene.give_bounds(slot, bounds))
    }

    pub fn set_mesh(&mut self, renderers: Strided<Renderer>, mesh: &Mesh, materials: &[Material]) -> Result<()> {
        check_parts(&self.owner, mesh, materials)?;
        self.check_handles(renderers)?;
        for (index, Renderer(handle)) in renderers.iter().enumerate() {
            self.expect_rig_fits(handle.index(), mesh)
                .map_err(|error| error.within(format_args!("renderer {index}")))?;
        }
        self.edit(renderers, |scene, slot| {
            scene.rigs.touch(slot);
            if scene.buckets.of(slot).count() > mesh.part_count() {
                scene.buckets.leave(slot);
            }
            scene.join_buckets(slot, mesh, |part| &materials[mesh.part(part).material]);
        })
    }

    pub fn set_material(&mut self, renderers: Strided<Renderer>, submesh: usize, material: &Material) -> Result<()> {
        material.expect_owner(&self.owner)?;
        self.limits.expect_bulk_count(renderers.len())?;
        for (index, renderer) in renderers.iter().enumerate() {
            self.check_handle(index, renderer)?;
            let mesh = self.buckets.mesh_of(renderer.0.index());
            let (count, noun) = (mesh.material_count(), slots_noun(mesh));
            ensure!(
                submesh < count,
                InvalidArgument,
                "renderer {index}: it has {count} {noun}, so none is number {submesh}"
            );
        }
        self.edit(renderers, |scene, slot| scene.rejoin_buckets(slot, |number| (number == submesh).then_some(material)))
    }

    /// Checks every handle, and then changes every renderer.
    pub(super) fn edit(
        &mut self,
        renderers: Strided<Renderer>,
        mut change: impl FnMut(&mut Self, usize),
    ) -> Result<()> {
        self.check_handles(renderers)?;
        for slot in renderers.iter().map(|Renderer(handle)| handle.index()) {
            let (old, revision) = (self.renderers.settings[slot], self.buckets.changed_slots.revision());
            change(self, slot);
            let new = self.renderers.settings[slot];
            if (old, revision) != (new, self.buckets.changed_slots.revision()) {
                [old, new].iter().for_each(|settings| self.statics.touch(slot as u32, settings));
                self.write_object(slot);
            }
        }
        Ok(())
    }

    pub(super) fn check_handles(&self, renderers: Strided<Renderer>) -> Result<()> {
        self.limits.expect_bulk_count(renderers.len())?;
        renderers.iter().enumerate().try_for_each(|(index, renderer)| self.check_handle(index, renderer))
    }

    #[inline]
    pub(super) fn check_handle(&self, index: usize, Renderer(handle): Renderer) -> Result<()> {
        self.renderers.identities.check(index, handle)?;
        let is_hosts = self.renderers.settings[handle.index()].role != Role::Instance;
        ensure!(is_hosts, InvalidHandle, "renderer {index}: {:#x} was never given out", handle.0);
        Ok(())
    }

    fn join_buckets<'a>(&mut self, slot: usize, mesh: &Mesh, material_of: impl Fn(usize) -> &'a Material) {
        self.buckets.memberships.reserve(slot, mesh.part_count());
        for part in 0..mesh.part_count() {
            let material = material_of(part);
            let bucket = self.buckets.find_or_open(mesh, part, material, self.renderers.identities.is_mirrored(slot));
            self.buckets.join(slot, part, bucket, self.materials.data[material.index()].slot);
        }
    }

    /// Puts a renderer in its buckets again after its winding changed, or with some of its materials replaced.
    pub(super) fn rejoin_buckets<'a>(&mut self, slot: usize, replacement: impl Fn(usize) -> Option<&'a Material>) {
        let mesh = self.buckets.mesh_of(slot).clone();
        let materials = self
            .buckets
            .of(slot)
            .map(|bucket| replacement(mesh.part(bucket.part).material).unwrap_or(&bucket.material));
        let materials: smallvec::SmallVec<[Material; 4]> = materials.cloned().collect();
        self.join_buckets(slot, &mesh, |part| &materials[part]);
    }

    #[inline]
    pub(super) fn give_bounds(&mut self, slot: usize, bounds: Option<Bounds>) {
        let own = &mut self.renderers.settings[slot].own_bounds;
        if let Some(bounds) = bounds {
            let index = *own.get_or_insert_with(|| self.bounds.indices.take());
            self.bounds.set(index, bounds);
            self.bounds.note_resized(slot as u32);
        } else if let Some(index) = own.take() {
            self.bounds.indices.give(index);
        }
    }

    pub(super) fn write_object(&mut self, slot: usize) {
        let object = self.object_of(slot, self.buckets.mesh_of(slot));
        if object.bounds != self.renderers.objects[slot].bounds {
            self.bounds.note_resized(slot as u32);
        }
        self.renderers.objects.set(slot as u32, object);
        self.buckets.changed_slots.note(slot as u32);
    }

    #[inline(always)]
    pub(super) fn object_of(&self, slot: usize, mesh: &Mesh) -> Object {
        let settings = &self.renderers.settings[slot];
        let (bounds, lods) = self.lods.entries_of(mesh).unwrap_or_else(|| (self.meshes.data[mesh.index()].bounds, 0));
        let bounds = settings.own_bounds.or_else(|| self.rig_bounds(slot)).unwrap_or(bounds);
        Object::new(settings, self.renderers.identities.generation(slot), bounds, lods)
    }
}
