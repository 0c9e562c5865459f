//! Instancing without renderers.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::ptr::null;

use smallvec::SmallVec;

use super::args::{checked, label, returning, spanned, strided};
use super::descriptor::{descriptor, descriptor_fields, initialise};
use super::guard::guard;
use super::handles::*;
use super::host::Resource;
use super::renderers::read_materials;
use crate::base::Status;
use crate::scene::{InstanceValues, InstancerDesc, ShadowCasting};

/// An instancer to create.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaInstancerDesc {
    /// Set by the initialiser.
    pub size: u32,
    /// 0 to 31, for layer masks.
    pub layer: u32,
    /// Shown in messages.
    pub name: *const c_char,
    /// That of the instances' values, which shaders read like any per-object values. With null they have none.
    pub layout: ScoriaObjectLayout,
    /// The instances are drawn where this shares a bit with the filter's rendering-layer mask. The default is 1.
    pub rendering_layers: u32,
    /// Whether they are shadow casters. The default is on.
    pub shadows: MaybeUninit<ShadowCasting>,
}

descriptor_fields!(ScoriaInstancerDesc: layer, name, layout, rendering_layers, shadows);

impl Default for ScoriaInstancerDesc {
    fn default() -> Self {
        let InstancerDesc { layer, rendering_layers, shadows, .. } = InstancerDesc::default();
        let (layout, shadows) = (ScoriaObjectLayout::default(), MaybeUninit::new(shadows));
        Self { size: 0, layer, name: null(), layout, rendering_layers, shadows }
    }
}

/// Instances of one mesh.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaInstances {
    /// Set by the initialiser.
    pub size: u32,
    /// The length of `materials`, which is the mesh's number of submeshes, or a LOD group's of material slots. The
    /// default is 1.
    pub material_count: u32,
    /// What is drawn.
    pub mesh: ScoriaMesh,
    /// One for each of those.
    pub materials: *const ScoriaMaterial,
    /// The number of instances. The default is 1.
    pub count: usize,
    /// 16 floats for each instance.
    pub matrices: *const f32,
    /// The bytes from one matrix to the next.
    pub matrix_stride: usize,
    /// For each instance, the layout's properties in order, packed at 4 bytes. With null they have the defaults.
    pub values: *const c_void,
    /// The bytes of one instance's values. It is checked against the layout.
    pub value_size: usize,
    /// The bytes from one instance's values to the next.
    pub value_stride: usize,
}

descriptor_fields!(ScoriaInstances:
    material_count, mesh, materials, count, matrices, matrix_stride, values, value_size, value_stride
);

impl Default for ScoriaInstances {
    fn default() -> Self {
        // SAFETY: zero is a valid value of every field.
        let zeros = unsafe { std::mem::zeroed() };
        Self { material_count: 1, count: 1, ..zeros }
    }
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_instancer_desc_init(out: *mut ScoriaInstancerDesc, size: usize) -> Status {
    initialise(out, size)
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_instances_init(out: *mut ScoriaInstances, size: usize) -> Status {
    initialise(out, size)
}

/// Creates an instancer with no instances. End the handle with `scoria_instancer_release`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_instancer_create(
    context: ScoriaContext,
    desc: *const ScoriaInstancerDesc,
    out: *mut ScoriaInstancer,
) -> Status {
    returning(out, || {
        let (host, desc) = (context.host()?, descriptor(desc, "desc")?);
        host.add(host.context.create_instancer(&InstancerDesc {
            name: &label(desc.name),
            layout: (desc.layout.id != 0).then(|| desc.layout.read()).transpose()?,
            layer: desc.layer,
            rendering_layers: desc.rendering_layers,
            shadows: checked(desc.shadows, "shadows")?,
        })?)
    })
}

/// Forgets the instances that were submitted. What was flushed is drawn until the next flush.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_instancer_begin(instancer: ScoriaInstancer) -> Status {
    guard(|| {
        instancer.with(|_, instancer| {
            instancer.begin();
            Ok(())
        })
    })
}

/// Adds one instance or many, in any order of meshes and materials. It does not wait for the scene's lock.
/// Fails where a matrix is not finite and affine, a value is NaN, or the materials are not one for each submesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_instancer_submit(
    instancer: ScoriaInstancer,
    instances: *const ScoriaInstances,
) -> Status {
    guard(|| {
        instancer.with(|host, instancer| {
            let (raw, mut materials) = (descriptor(instances, "instances")?, SmallVec::<[_; 4]>::new());
            let ScoriaInstances { count, value_size: size, value_stride: stride, .. } = raw;
            read_materials(host, raw.materials, raw.material_count as usize, &mut materials)?;
            let matrices = strided::<[f32; 16]>(raw.matrices.cast(), count, raw.matrix_stride, "matrices")?;
            let values = (!raw.values.is_null()).then(|| spanned(raw.values.cast(), size, count, stride, "values"));
            let values = values.transpose()?.map(|bytes| InstanceValues { bytes, size, stride });
            instancer.submit(&host.get(raw.mesh)?, &materials, matrices, values)
        })
    })
}

/// Puts the instances that were submitted since the begin in the scene, in place of this instancer's earlier ones.
/// Each is culled on its own and drawn by every `scoria_draw_renderers` that it matches, and counts as a renderer
/// against the limit. Fails past that limit.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_instancer_flush(instancer: ScoriaInstancer) -> Status {
    guard(|| instancer.with(|host, instancer| host.context.flush_instancer(instancer)))
}

/// Ends the handle, and takes its instances out of the scene.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_instancer_release(instancer: ScoriaInstancer) -> Status {
    instancer.release()
}
