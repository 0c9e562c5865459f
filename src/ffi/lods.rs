//! LOD groups.

use std::ffi::c_char;
use std::ptr::null;

use super::args::{label, list, returning};
use super::descriptor::{descriptor, descriptor_fields, initialise};
use super::handles::*;
use crate::base::{Result, Status};
use crate::scene::{LodGroupDesc, LodLevel};

/// One level of detail.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaLodLevel {
    /// What it draws. It is no LOD group itself.
    pub mesh: ScoriaMesh,
    /// It shows down to this size: the longest side of the group's box, as a share of the view's height. Below the last
    /// level's, nothing is drawn.
    pub screen_size: f32,
    /// The renderer's material that its first submesh takes; the others take those that follow. With 0 throughout, the
    /// levels share their materials.
    pub first_material: u32,
}

/// A LOD group to create.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaLodGroupDesc {
    /// Set by the initialiser.
    pub size: u32,
    /// A level starts to dither into the next at this share above its screen size, 0 to 1. With the default, 0, they
    /// switch at once.
    pub cross_fade: f32,
    /// Shown in messages.
    pub name: *const c_char,
    /// The finest first, with ever smaller screen sizes.
    pub levels: *const ScoriaLodLevel,
    /// The length of `levels`.
    pub level_count: usize,
}

descriptor_fields!(ScoriaLodGroupDesc: cross_fade, name, levels, level_count);

impl Default for ScoriaLodGroupDesc {
    fn default() -> Self {
        Self { size: 0, cross_fade: 0.0, name: null(), levels: null(), level_count: 0 }
    }
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_lod_group_desc_init(out: *mut ScoriaLodGroupDesc, size: usize) -> Status {
    initialise(out, size)
}

/// Creates a LOD group, which stands wherever a renderer or an instancer takes a mesh. It keeps its levels alive. End
/// the handle with `scoria_mesh_release`. Fails where the screen sizes do not fall, or a material is skipped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_lod_group_create(
    context: ScoriaContext,
    desc: *const ScoriaLodGroupDesc,
    out: *mut ScoriaMesh,
) -> Status {
    returning(out, || {
        let (host, desc) = (context.host()?, descriptor(desc, "desc")?);
        let given = list(desc.levels, desc.level_count, "levels")?;
        let meshes = given.iter().map(|level| host.get(level.mesh)).collect::<Result<Vec<_>>>()?;
        let levels: Vec<_> = (given.iter().zip(&meshes))
            .map(|(&ScoriaLodLevel { screen_size, first_material, .. }, mesh)| LodLevel {
                mesh,
                screen_size,
                first_material,
            })
            .collect();
        let desc = LodGroupDesc { name: &label(desc.name), levels: &levels, cross_fade: desc.cross_fade };
        host.add(host.context.create_lod_group(&desc)?)
    })
}
