//! Renderers.

use std::mem::MaybeUninit;
use std::ptr::null;

use glam::Mat4;

use super::args::{checked, list, optional, output, returning, strided};
use super::descriptor::{descriptor_fields, descriptors, initialise};
use super::guard::guard;
use super::handles::*;
use super::host::{Host, Resource};
use crate::base::{Error, Kind, Result, Status, Strided};
use crate::scene::{Bounds, Material, Renderer, RendererDesc, ShadowCasting, Transform};

/// A renderer to create.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaRendererDesc {
    /// Set by the initialiser.
    pub size: u32,
    /// The length of `materials`, which is the mesh's number of submeshes, or a LOD group's of material slots. The
    /// default is 1.
    pub material_count: u32,
    /// What is drawn.
    pub mesh: ScoriaMesh,
    /// One for each of those.
    pub materials: *const ScoriaMaterial,
    /// The box that it is culled by, for shaders that move vertices. With null it is the mesh's.
    pub bounds: *const Bounds,
    /// Object space to world space. The default is the identity.
    pub transform: [f32; 16],
    /// 0 to 31, for layer masks.
    pub layer: u32,
    /// Whether it is drawn at all. The default is yes.
    pub enabled: ScoriaBool,
    /// Where draws are sorted by priority, lower ones come first.
    pub priority: i32,
    /// It is drawn where this shares a bit with the filter's rendering-layer mask. The default is 1.
    pub rendering_layers: u32,
    /// Whether it is a shadow caster. The default is on.
    pub shadows: MaybeUninit<ShadowCasting>,
    /// Whether static batching may merge it. It can still be changed, at the cost of building its chunk again.
    pub is_static: ScoriaBool,
}

descriptor_fields!(ScoriaRendererDesc:
    material_count, mesh, materials, bounds, transform, layer, enabled, priority, rendering_layers, shadows, is_static
);

impl Default for ScoriaRendererDesc {
    fn default() -> Self {
        Self {
            size: 0,
            material_count: 1,
            mesh: ScoriaMesh::default(),
            materials: null(),
            bounds: null(),
            transform: Mat4::IDENTITY.to_cols_array(),
            layer: 0,
            enabled: 1,
            priority: 0,
            rendering_layers: 1,
            shadows: MaybeUninit::new(ShadowCasting::On),
            is_static: 0,
        }
    }
}

pub(super) unsafe fn read_materials(
    host: &Host,
    first: *const ScoriaMaterial,
    count: usize,
    out: &mut impl Extend<Material>,
) -> Result<()> {
    list(first, count, "materials")?
        .iter()
        .try_for_each(|&material| host.get(material).map(|material| out.extend([material])))
}

unsafe fn create(
    context: ScoriaContext,
    descs: *const ScoriaRendererDesc,
    count: usize,
    stride: usize,
) -> Result<Vec<Renderer>> {
    let host = context.host()?;
    host.context.limits().expect_bulk_count(count)?;
    let raw_descs = descriptors(descs, count, stride, "renderer")?;
    let (mut parts, mut materials) = (Vec::with_capacity(count), Vec::with_capacity(count));
    let tables = (host.read::<ScoriaMesh>(), host.read::<ScoriaMaterial>());
    for (index, raw) in raw_descs.clone().enumerate() {
        let mut read = || {
            let first = materials.len();
            for material in list(raw.materials, raw.material_count as usize, "materials")? {
                materials.push(tables.1.get(material.handle())?.clone());
            }
            let (mesh, bounds) = (tables.0.get(raw.mesh.handle())?.clone(), optional(raw.bounds, "bounds")?);
            Ok((mesh, first, bounds, checked(raw.shadows, "shadows")?))
        };
        parts.push(read().map_err(|error: Error| error.within(format_args!("renderer {index}")))?);
    }
    drop(tables);
    let descs = raw_descs.zip(&parts).map(|(raw, (mesh, first, bounds, shadows))| RendererDesc {
        mesh,
        materials: &materials[*first..][..raw.material_count as usize],
        transform: Mat4::from_cols_array(&raw.transform),
        layer: raw.layer,
        enabled: raw.enabled != 0,
        bounds: *bounds,
        priority: raw.priority,
        rendering_layers: raw.rendering_layers,
        shadows: *shadows,
        is_static: raw.is_static != 0,
    });
    host.context.add_renderers(descs)
}

/// Calls `change` with the list, and the host that its first renderer belongs to.
#[inline]
pub(super) unsafe fn bulk(
    (first, count, stride): (*const ScoriaRenderer, usize, usize),
    change: impl FnOnce(&Host, Strided<Renderer>) -> Result<()>,
) -> Status {
    guard(|| {
        let renderers = strided::<Renderer>(first.cast(), count, stride, "renderers")?;
        if count == 0 { Ok(()) } else { change(&*Host::of(renderers.get(0).0, Kind::Renderer)?, renderers) }
    })
}

#[inline]
unsafe fn set_transforms<T: Transform>(
    list: (*const ScoriaRenderer, usize, usize),
    matrices: *const f32,
    stride: usize,
) -> Status {
    bulk(list, |host, renderers| {
        host.context.set_transforms(renderers, strided::<T>(matrices.cast(), list.1, stride, "matrices")?)
    })
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_renderer_desc_init(out: *mut ScoriaRendererDesc, size: usize) -> Status {
    initialise(out, size)
}

/// Adds a renderer to the scene, until `scoria_renderer_destroy`. It keeps its mesh and materials alive.
/// Fails where the transform is not finite and affine, or the materials are not one for each submesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_renderer_create(
    context: ScoriaContext,
    desc: *const ScoriaRendererDesc,
    out: *mut ScoriaRenderer,
) -> Status {
    returning(out, || Ok(ScoriaRenderer { id: create(context, desc, 1, 0)?[0].0.0 }))
}

/// Moves a renderer to a matrix of 16 floats. Fails where that is not finite and affine.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_renderer_set_transform(renderer: ScoriaRenderer, matrix: *const f32) -> Status {
    set_transforms::<[f32; 16]>((&renderer, 1, 0), matrix, 0)
}

/// Removes a renderer from the scene.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_renderer_destroy(renderer: ScoriaRenderer) -> Status {
    scoria_renderers_destroy(&renderer, 1, 0)
}

/// Adds `count` renderers, or none, and writes their handles to the tightly packed `out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_renderers_create(
    context: ScoriaContext,
    descs: *const ScoriaRendererDesc,
    count: usize,
    stride: usize,
    out: *mut ScoriaRenderer,
) -> Status {
    guard(|| {
        if count > 0 {
            output(out)?;
        }
        for (index, renderer) in create(context, descs, count, stride)?.into_iter().enumerate() {
            out.add(index).write(ScoriaRenderer { id: renderer.0.0 });
        }
        Ok(())
    })
}

/// Moves each renderer to the matrix of 16 floats at its place in `matrices`. This is the fast way to move many.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_renderers_set_transforms(
    renderers: *const ScoriaRenderer,
    count: usize,
    stride: usize,
    matrices: *const f32,
    matrix_stride: usize,
) -> Status {
    set_transforms::<[f32; 16]>((renderers, count, stride), matrices, matrix_stride)
}

/// The same with packed matrices: three rows of four floats, with the translation at 3, 7 and 11.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_renderers_set_transforms_3x4(
    renderers: *const ScoriaRenderer,
    count: usize,
    stride: usize,
    matrices: *const f32,
    matrix_stride: usize,
) -> Status {
    set_transforms::<[f32; 12]>((renderers, count, stride), matrices, matrix_stride)
}

/// Shows or hides renderers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_renderers_set_enabled(
    renderers: *const ScoriaRenderer,
    count: usize,
    stride: usize,
    enabled: ScoriaBool,
) -> Status {
    bulk((renderers, count, stride), |host, renderers| host.context.set_enabled(renderers, enabled != 0))
}

/// Puts renderers on a layer, 0 to 31.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_renderers_set_layer(
    renderers: *const ScoriaRenderer,
    count: usize,
    stride: usize,
    layer: u32,
) -> Status {
    bulk((renderers, count, stride), |host, renderers| host.context.set_layer(renderers, layer))
}

/// Sets the one box that each of these renderers is culled by, or with null goes back to their mesh's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_renderers_set_bounds(
    renderers: *const ScoriaRenderer,
    count: usize,
    stride: usize,
    bounds: *const Bounds,
) -> Status {
    bulk((renderers, count, stride), |host, renderers| host.context.set_bounds(renderers, optional(bounds, "bounds")?))
}

/// Gives renderers another mesh, with a material for each of its submeshes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_renderers_set_mesh(
    renderers: *const ScoriaRenderer,
    count: usize,
    stride: usize,
    mesh: ScoriaMesh,
    materials: *const ScoriaMaterial,
    material_count: usize,
) -> Status {
    bulk((renderers, count, stride), |host, renderers| {
        let mut all = Vec::new();
        read_materials(host, materials, material_count, &mut all)?;
        host.context.set_mesh(renderers, &host.get(mesh)?, &all)
    })
}

/// Gives one submesh of each renderer another material. Fails where a renderer has no such submesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_renderers_set_material(
    renderers: *const ScoriaRenderer,
    count: usize,
    stride: usize,
    submesh: u32,
    material: ScoriaMaterial,
) -> Status {
    bulk((renderers, count, stride), |host, renderers| {
        host.context.set_material(renderers, submesh as usize, &host.get(material)?)
    })
}

/// Removes renderers from the scene. Fails where one is named twice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_renderers_destroy(
    renderers: *const ScoriaRenderer,
    count: usize,
    stride: usize,
) -> Status {
    bulk((renderers, count, stride), |host, renderers| host.context.destroy_renderers(renderers))
}
