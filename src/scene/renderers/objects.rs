//! What a cull reads of a renderer beside its transform, and the filter that both cullers apply to it.

use bytemuck::{CheckedBitPattern, Pod, Zeroable};

use super::Renderer;
use crate::base::{Handle, Kind};

/// Whether a renderer is drawn where shadow casters are asked for.
#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, CheckedBitPattern)]
pub enum ShadowCasting {
    /// It is seen, and casts no shadow.
    Off = 0,
    /// It is seen, and casts a shadow.
    #[default]
    On = 1,
    /// It casts a shadow, and is left out of every other draw.
    Only = 2,
}

/// What a slot's renderer is for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Role {
    #[default]
    Single,
    /// A renderer whose triangles are also in chunks.
    Merged,
    /// A combined mesh, which no handle names.
    Chunk,
    /// One of an instancer's, which no handle names either.
    Instance,
}

/// What the host, and static batching, have said of one slot. It never straddles two lines of the cache.
#[repr(align(32))]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Settings {
    pub layer: u8,
    pub rendering_layers: u32,
    pub priority: i32,
    pub shadows: ShadowCasting,
    pub enabled: bool,
    pub is_static: bool,
    pub role: Role,
    /// Its entry in the bounds table, where it does not use its mesh's.
    pub own_bounds: Option<u32>,
    /// How many renderers were created before it.
    pub birth: u64,
}

const SEEN: u32 = 1;
const CASTS: u32 = 2;
/// It is drawn where chunks are, and where they are not.
const WITH_CHUNKS: u32 = 4;
const WITHOUT_CHUNKS: u32 = 8;
/// It is an instancer's, so no visible list names it.
const INSTANCE: u32 = 1 << 9;
/// The generation of the slot's handle lies above the flags, so that the GPU can say who was visible.
const FLAG_BITS: u32 = 10;

const LAYER_BITS: u32 = 5;

/// `Object` in `objects.glsl`. All zeros is selected by nothing.
#[repr(C, align(16))]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(crate) struct Object {
    rendering_layers: u32,
    /// While it is disabled it is neither seen, nor casts.
    flags: u32,
    pub bounds: u32,
    lods_and_layer: u32,
}

impl Object {
    /// The record of its LOD group, counted from 1; or 0.
    pub fn lods(&self) -> u32 {
        self.lods_and_layer >> LAYER_BITS
    }

    pub(super) fn new(settings: &Settings, generation: u32, bounds: u32, lods: u32) -> Self {
        let shadows = [SEEN, SEEN | CASTS, CASTS][settings.shadows as usize] * u32::from(settings.enabled);
        let always = WITH_CHUNKS | WITHOUT_CHUNKS;
        let role = [always, WITHOUT_CHUNKS, WITH_CHUNKS, always | INSTANCE][settings.role as usize];
        Self {
            rendering_layers: settings.rendering_layers,
            flags: generation << FLAG_BITS | shadows | role,
            bounds,
            lods_and_layer: lods << LAYER_BITS | u32::from(settings.layer),
        }
    }
}

/// Which objects a cull considers. `cull_objects.comp` applies it as `admits` does.
#[repr(C)]
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
pub(crate) struct Selection {
    pub layer_mask: u32,
    pub rendering_layer_mask: u32,
    /// An object must have all of these.
    flags: u32,
}

impl Selection {
    /// With `chunks`, those stand in for the renderers that were merged into them.
    pub fn new(layer_mask: u32, rendering_layer_mask: u32, shadow_casters: bool, chunks: bool) -> Self {
        let flags = if shadow_casters { CASTS } else { SEEN } | if chunks { WITH_CHUNKS } else { WITHOUT_CHUNKS };
        Self { layer_mask, rendering_layer_mask, flags }
    }

    pub fn admits(&self, object: &Object) -> bool {
        self.layer_mask >> (object.lods_and_layer % u32::BITS) & 1 != 0
            && object.rendering_layers & self.rendering_layer_mask != 0
            && object.flags & self.flags == self.flags
    }
}

/// The renderer that a slot held, from the word that the GPU's cull wrote for it, which is 0 where it was hidden.
pub(crate) fn visible_renderer(owner: u32, slot: u32, word: u32) -> Option<Renderer> {
    (word != 0 && word & INSTANCE == 0).then(|| Renderer(Handle::new(Kind::Renderer, owner, word >> FLAG_BITS, slot)))
}
