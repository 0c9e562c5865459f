//! Gives each object a colour of its own, in each of the ways that Scoria has.

use std::ffi::CStr;
use std::mem::MaybeUninit;
use std::ptr::null;

use anyhow::Result;
use scoria::PropertyType;
use scoria::ffi::*;

use super::calls::{check, defaults, id};
use super::{Scoria, Setup, Shading};
use crate::frame::scene::{self, Frame, Scene};
use crate::frame::subjects::{Pass, Subject};
use crate::per_object::{Paint, Painter, Way};

const TINT: &CStr = c"_Tint";
const COLOR: MaybeUninit<PropertyType> = MaybeUninit::new(PropertyType::Color);

fn layout() -> Result<ScoriaObjectLayout> {
    let tint = ScoriaPropertyDesc { name: TINT.as_ptr(), property_type: COLOR, integer: 0, floats: [1.0; 16] };
    get!(scoria_object_layout_declare(c"Painted".as_ptr(), &raw const tint, 1))
}

pub fn create(scene: &Scene, way: Way) -> Result<Box<dyn Painter>> {
    if way == Way::PerDrawValues {
        return Ok(Box::new(Draws::new(scene)?));
    }
    let (scoria, layout) = (Scoria::new(scene, &Setup { shading: Shading::PerObject, ..Setup::DEFERRED })?, layout()?);
    let renderers = &scoria.loaded.renderers;
    let mut blocks = vec![ScoriaObjectBlock::default(); renderers.len()];
    call!(scoria_renderers_bind(renderers.as_ptr(), renderers.len(), 0, layout, blocks.as_mut_ptr()))?;
    let handle = get!(scoria_object_layout_property(layout, TINT.as_ptr()))?;
    Ok(Box::new(Blocks { scoria, way, blocks, id: id(TINT), handle }))
}

struct Blocks {
    scoria: Scoria,
    way: Way,
    blocks: Vec<ScoriaObjectBlock>,
    id: ScoriaId,
    handle: ScoriaObjectProperty,
}

impl Painter for Blocks {
    fn write(&mut self, paints: &[Paint], _: &[u32]) -> Result<()> {
        let Self { blocks, id, handle, .. } = &*self;
        let mut each = blocks.iter().zip(paints).map(|(&block, paint)| (block, paint.color.as_ptr().cast()));
        match self.way {
            Way::ByName => each.try_for_each(|(block, color)| {
                call!(scoria_object_block_set_by_name(block, TINT.as_ptr(), COLOR, color))
            }),
            Way::ById => {
                each.try_for_each(|(block, color)| call!(scoria_object_block_set_by_id(block, *id, COLOR, color)))
            }
            Way::ByHandle => {
                each.try_for_each(|(block, color)| call!(scoria_object_block_set(block, *handle, COLOR, color)))
            }
            _ => {
                let (colors, stride) = (paints.as_ptr().cast(), size_of::<Paint>());
                call!(scoria_object_blocks_set(blocks.as_ptr(), blocks.len(), 0, *handle, COLOR, colors, stride))
            }
        }
    }

    fn submit(&mut self, frame: &Frame) -> Result<()> {
        self.scoria.submit(frame)
    }

    fn subject(&mut self) -> Option<&mut dyn Subject> {
        Some(&mut self.scoria)
    }

    fn counts(&self) -> Result<[u64; 2]> {
        Ok([self.scoria.statistics()?.upload_bytes, 0])
    }
}

/// The property-block way: each object in view is a draw in each pass, and has its own values in the second.
struct Draws {
    scoria: Scoria,
    objects: Vec<(ScoriaMesh, ScoriaMaterial, [f32; 16])>,
    desc: ScoriaDrawDesc,
    /// One for each pass.
    buffers: [ScoriaCommandBuffer; 2],
    color: ScoriaId,
}

impl Draws {
    fn new(scene: &Scene) -> Result<Self> {
        let scoria = Scoria::new(scene, &Setup::DEFERRED)?;
        let (loaded, acquire) = (&scoria.loaded, || get!(scoria_cmd_acquire(scoria.context, null())));
        call!(scoria_renderers_destroy(loaded.renderers.as_ptr(), loaded.renderers.len(), 0))?;
        let objects = (scene.objects.iter().zip(&scene.transforms))
            .map(|(object, rows)| (loaded.meshes[object.mesh], loaded.materials[object.material], scene::matrix(rows)));
        let (desc, buffers) = (defaults(scoria_draw_desc_init), [acquire()?, acquire()?]);
        Ok(Self { objects: objects.collect(), desc, buffers, color: id(c"_Color"), scoria })
    }
}

impl Painter for Draws {
    fn write(&mut self, paints: &[Paint], in_view: &[u32]) -> Result<()> {
        let value =
            ScoriaValue { value_type: MaybeUninit::new(scoria::ValueType::Float4), integer: 0, floats: [0.0; 16] };
        let mut value = ScoriaNamedValue { name: self.color, value };
        for (cmd, &(pass, pass_tag)) in self.buffers.into_iter().zip(&self.scoria.passes) {
            call!(scoria_cmd_reset(cmd))?;
            for &object in in_view {
                let (mesh, material, ref matrix) = self.objects[object as usize];
                value.value.floats[..4].copy_from_slice(&paints[object as usize].color);
                let (transform, value_count) = (matrix.as_ptr(), (pass == Pass::GBuffer).into());
                let desc = ScoriaDrawDesc { pass_tag, material, transform, values: &value, value_count, ..self.desc };
                call!(scoria_cmd_draw_mesh(cmd, mesh, 0, &raw const desc))?;
            }
        }
        Ok(())
    }

    fn submit(&mut self, frame: &Frame) -> Result<()> {
        let (context, buffers) = (self.scoria.context, self.buffers);
        self.scoria.submit_with(frame, |_, &(pass, _)| {
            call!(scoria_execute(context, buffers[usize::from(pass == Pass::GBuffer)]))
        })
    }

    fn subject(&mut self) -> Option<&mut dyn Subject> {
        Some(&mut self.scoria)
    }

    fn counts(&self) -> Result<[u64; 2]> {
        Ok([self.scoria.statistics()?.uniform_bytes, 0])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_committed_include_is_current() -> Result<()> {
        let (layout, path) = (layout()?, c"shaders/scoria/layouts.inc".as_ptr());
        if get!(scoria_object_include_is_current(&raw const layout, 1, path))? == 0 {
            call!(scoria_object_include_write(&raw const layout, 1, path))?;
            panic!("it was stale, and has been written again");
        }
        Ok(())
    }
}
