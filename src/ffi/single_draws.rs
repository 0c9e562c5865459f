//! Commands that run one material's pass.

use std::mem::MaybeUninit;
use std::ptr::null;

use glam::Mat4;
use smallvec::SmallVec;

use super::args::{checked, list, optional};
use super::descriptor::{descriptor, descriptor_fields, initialise};
use super::handles::*;
use super::host::Host;
use super::shaders::ScoriaNamedValue;
use crate::base::{Id, Result, Status};
use crate::command::DrawDesc;
use crate::scene::Topology;

/// How a mesh or procedural vertices are drawn.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ScoriaDrawDesc {
    /// Set by the initialiser.
    pub size: u32,
    /// One of the material's passes.
    pub pass_tag: ScoriaId,
    /// The material, as it is at the submit.
    pub material: ScoriaMaterial,
    /// 16 floats, from object space to world space. Null is the identity.
    pub transform: *const f32,
    /// Values that replace the material's, for this draw alone.
    pub values: *const ScoriaNamedValue,
    /// The length of `values`.
    pub value_count: u32,
    /// The default is 1. All have the one transform, and shaders tell them apart by their instance index.
    pub instances: u32,
    /// Unless it is null, the GPU finds the counts here instead: a VkDrawIndirectCommand, or for a mesh a
    /// VkDrawIndexedIndirectCommand that stays within the submesh, and counts from its start.
    pub arguments: ScoriaBuffer,
    /// In bytes, a multiple of 4.
    pub arguments_offset: u64,
}

descriptor_fields!(ScoriaDrawDesc:
    pass_tag, material, transform, values, value_count, instances, arguments, arguments_offset
);

impl Default for ScoriaDrawDesc {
    fn default() -> Self {
        Self {
            size: 0,
            pass_tag: 0,
            material: ScoriaMaterial::default(),
            transform: null(),
            values: null(),
            value_count: 0,
            instances: 1,
            arguments: ScoriaBuffer::default(),
            arguments_offset: 0,
        }
    }
}

unsafe fn with_desc<T>(host: &Host, desc: *const ScoriaDrawDesc, call: impl FnOnce(&DrawDesc) -> T) -> Result<T> {
    let raw = descriptor(desc, "desc")?;
    let mut values = SmallVec::<[_; 16]>::new();
    for named in list(raw.values, raw.value_count as usize, "values")? {
        values.push((Id::from_number(named.name)?, named.value.read()?));
    }
    let arguments = (raw.arguments.id != 0).then(|| host.get(raw.arguments)).transpose()?;
    Ok(call(&DrawDesc {
        material: &host.get(raw.material)?,
        pass_tag: Id::from_number(raw.pass_tag)?,
        transform: optional(raw.transform.cast(), "transform")?.as_ref().map_or(Mat4::IDENTITY, Mat4::from_cols_array),
        values: &values,
        instances: raw.instances,
        arguments: arguments.as_ref().map(|buffer| (buffer, raw.arguments_offset)),
    }))
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_draw_desc_init(out: *mut ScoriaDrawDesc, size: usize) -> Status {
    initialise(out, size)
}

/// Draws one submesh, without culling it, with the view that was last culled, drawn or set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_cmd_draw_mesh(
    cmd: ScoriaCommandBuffer,
    mesh: ScoriaMesh,
    submesh: u32,
    desc: *const ScoriaDrawDesc,
) -> Status {
    cmd.record(|host, commands| {
        let mesh = host.get(mesh)?;
        with_desc(host, desc, |desc| commands.draw_mesh(&mesh, submesh as usize, desc))
    })
}

/// Draws vertices that the shader makes from their index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn scoria_cmd_draw_procedural(
    cmd: ScoriaCommandBuffer,
    topology: MaybeUninit<Topology>,
    vertex_count: u32,
    desc: *const ScoriaDrawDesc,
) -> Status {
    cmd.record(|host, commands| {
        let topology = checked(topology, "topology")?;
        with_desc(host, desc, |desc| commands.draw_procedural(topology, vertex_count, desc))
    })
}

/// Draws one triangle over the viewport, with the view that was last culled, drawn or set. A pass with the default
/// depth state neither tests nor writes depth here, unless its fragments give their own.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_cmd_draw_fullscreen(
    cmd: ScoriaCommandBuffer,
    material: ScoriaMaterial,
    pass_tag: ScoriaId,
) -> Status {
    cmd.record(|host, commands| Ok(commands.draw_fullscreen(&host.get(material)?, Id::from_number(pass_tag)?)))
}

/// Runs a compute pass, with this many workgroups along each axis.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_cmd_dispatch(
    cmd: ScoriaCommandBuffer,
    material: ScoriaMaterial,
    pass_tag: ScoriaId,
    x: u32,
    y: u32,
    z: u32,
) -> Status {
    cmd.record(|host, commands| Ok(commands.dispatch(&host.get(material)?, Id::from_number(pass_tag)?, [x, y, z])))
}

/// The same, with three `uint32_t` counts at this offset in a buffer. They must be within the limits.
#[unsafe(no_mangle)]
pub extern "C" fn scoria_cmd_dispatch_indirect(
    cmd: ScoriaCommandBuffer,
    material: ScoriaMaterial,
    pass_tag: ScoriaId,
    arguments: ScoriaBuffer,
    offset: usize,
) -> Status {
    cmd.record(|host, commands| {
        let arguments = (&host.get(arguments)?, offset as u64);
        Ok(commands.dispatch_indirect(&host.get(material)?, Id::from_number(pass_tag)?, arguments))
    })
}
