//! Steps on renderers and instancers. A list with one bad entry must change none of the others.

use std::mem::MaybeUninit;
use std::ops::Range;
use std::ptr::null;

use scoria::ffi::*;
use scoria::{BatchingMode, ObjectUpload, PropertyType, Result, Status};

use super::Model;
use super::state::{Thing, transform};
use crate::c_abi::{defaults, id};
use crate::support::MODES;

/// Some lie past the right edge of most pictures.
const COLUMNS: u32 = 14;
const CROWD_LAYER: u32 = 3;
const CROWD: usize = 1100;
/// Destroying leaves no more.
const MOST: usize = 60;

impl Model {
    fn any_place(&mut self) -> (u32, bool) {
        (self.dice.rng.u32(..COLUMNS), self.dice.rng.u32(..4) == 0)
    }

    fn any_thing(&mut self) -> (ScoriaMesh, ScoriaMaterial, Thing) {
        let (mesh, material, thing) = self.any_single_thing();
        if self.dice.rng.u32(..4) > 0 {
            return (mesh, material, thing);
        }
        let (group, columns) = self.lod_groups.any_live(&mut self.dice);
        (if self.dice.refusal.is_some() { mesh } else { group }, material, Thing { columns, ..thing })
    }

    /// One with no levels of detail.
    pub(super) fn any_single_thing(&mut self) -> (ScoriaMesh, ScoriaMaterial, Thing) {
        let ((mesh, columns), (material, look)) = (self.meshes.any(&mut self.dice), self.materials.any(&mut self.dice));
        let columns = [columns.clone(), columns];
        (mesh, material, Thing { columns, look, place: self.any_place(), layer: 0, enabled: true, own: None })
    }

    /// Some neighbours in the model's list, and their handles. Now and then the last is stale.
    fn any_renderers(&mut self) -> (Range<usize>, Vec<ScoriaRenderer>) {
        let start = self.dice.rng.usize(..self.renderers.len().max(1));
        let range = start..(start + self.dice.one_of([1, 3, 9, 40])).min(self.renderers.len());
        let mut handles: Vec<_> = self.renderers[range.clone()].iter().map(|&(handle, _)| handle).collect();
        handles.extend(self.dice.errs(Status::InvalidHandle).then_some(self.destroyed));
        (range, handles)
    }

    fn edit(&mut self, range: Range<usize>, mut edit: impl FnMut(&mut Thing)) {
        self.renderers[range].iter_mut().for_each(|(_, thing)| edit(thing));
    }

    fn add_renderers(&mut self, things: Vec<(ScoriaMesh, ScoriaMaterial, Thing)>) -> Result<()> {
        let mut descs = vec![defaults(scoria_renderer_desc_init); things.len()];
        for (desc, (mesh, material, thing)) in descs.iter_mut().zip(&things) {
            (desc.mesh, desc.materials, desc.transform) = (*mesh, material, transform(thing.place));
            (desc.layer, desc.is_static) = (thing.layer, (thing.layer != CROWD_LAYER && self.dice.rng.bool()).into());
        }
        let mut handles = vec![ScoriaRenderer::default(); things.len()];
        try_call!(scoria_renderers_create(self.context, descs.as_ptr(), descs.len(), 0, handles.as_mut_ptr()))?;
        self.renderers.extend(handles.into_iter().zip(things.into_iter().map(|(.., thing)| thing)));
        Ok(())
    }

    pub fn create_renderers(&mut self) -> Result<()> {
        let things = (0..self.dice.rng.u32(3..8)).map(|_| self.any_thing()).collect();
        self.add_renderers(things)
    }

    /// Adds one material's renderers, enough for the GPU to sort them and to pack their commands, and draws them so.
    pub fn create_crowd(&mut self) -> Result<()> {
        let ((material, look), mut meshes) = (self.materials.any(&mut self.dice), Vec::new());
        let made = (0..70).try_for_each(|_| self.new_mesh(0, false).map(|mesh| meshes.push(mesh)));
        let count = CROWD.saturating_sub(self.renderers.len().saturating_sub(MOST)).max(1);
        let members = meshes.iter().cycle().take(count).map(|(mesh, columns)| {
            let (columns, place) = ([columns.clone(), columns.clone()], (self.any_place().0, false));
            (
                *mesh,
                material,
                Thing { columns, look: look.clone(), place, layer: CROWD_LAYER, enabled: true, own: None },
            )
        });
        let members = members.collect();
        let added = made.and_then(|()| self.add_renderers(members));
        meshes.into_iter().for_each(|(mesh, _)| call!(scoria_mesh_release(mesh)));
        added?;
        call!(scoria_context_set_batching_mode(self.context, MaybeUninit::new(BatchingMode::Indirect)));
        self.draw_layers(1 << CROWD_LAYER, SCORIA_SORT_TRANSPARENT, false)?;
        self.draw_layers(1 << CROWD_LAYER, SCORIA_SORT_STATE, false)?;
        self.submit()
    }

    pub fn destroy_renderers(&mut self) -> Result<()> {
        let (mut range, mut handles) = self.any_renderers();
        if self.renderers.len() > 2 * MOST && handles.len() == range.len() {
            range = MOST..self.renderers.len();
            handles = self.renderers[MOST..].iter().map(|&(handle, _)| handle).collect();
        }
        try_call!(scoria_renderers_destroy(handles.as_ptr(), handles.len(), 0))?;
        self.destroyed = self.renderers.drain(range).next().map_or(self.destroyed, |(handle, _)| handle);
        Ok(())
    }

    pub fn move_renderers(&mut self) -> Result<()> {
        let (range, handles) = self.any_renderers();
        let mut places: Vec<_> = handles.iter().map(|_| self.any_place()).collect();
        let mut matrices: Vec<_> = places.iter().copied().map(transform).collect();
        if let Some(last) = matrices.last_mut().filter(|_| self.dice.errs(Status::InvalidArgument)) {
            last[0] = f32::NAN;
        }
        try_call!(scoria_renderers_set_transforms(handles.as_ptr(), handles.len(), 0, matrices.as_ptr().cast(), 0))?;
        self.edit(range, |thing| thing.place = places.remove(0));
        Ok(())
    }

    pub fn change_renderers(&mut self) -> Result<()> {
        let (range, handles) = self.any_renderers();
        let (list, count, on) = (handles.as_ptr(), handles.len(), self.dice.rng.u32(..3) > 0);
        match self.dice.rng.u32(..5) {
            0 => try_call!(scoria_renderers_set_enabled(list, count, 0, on.into()))
                .map(|()| self.edit(range, |thing| thing.enabled = on)),
            1 => try_call!(scoria_renderers_set_static(list, count, 0, on.into())),
            2 => {
                let layer = self.dice.rng.u32(..CROWD_LAYER);
                try_call!(scoria_renderers_set_layer(list, count, 0, layer))
                    .map(|()| self.edit(range, |thing| thing.layer = layer))
            }
            3 => {
                try_call!(scoria_renderers_unbind(list, count, 0)).map(|()| self.edit(range, |thing| thing.own = None))
            }
            _ if count == 0 => Ok(()),
            _ => {
                let (mesh, material, new) = self.any_thing();
                try_call!(scoria_renderers_set_mesh(list, count, 0, mesh, &material, 1))?;
                self.edit(range, |thing| (thing.columns, thing.look) = (new.columns.clone(), new.look.clone()));
                Ok(())
            }
        }
    }

    pub fn bind_renderers(&mut self) -> Result<()> {
        let ((range, handles), value) = (self.any_renderers(), self.dice.number());
        let mut blocks = vec![ScoriaObjectBlock::default(); handles.len()];
        try_call!(scoria_renderers_bind(handles.as_ptr(), handles.len(), 0, self.layout, blocks.as_mut_ptr()))?;
        for block in blocks {
            let float = MaybeUninit::new(PropertyType::Float);
            call!(scoria_object_block_set_by_id(block, id(c"_Number"), float, (&raw const value).cast()));
        }
        self.edit(range, |thing| thing.own = Some(value));
        Ok(())
    }

    pub fn create_instancer(&mut self) -> Result<()> {
        let instancer = try_get!(scoria_instancer_create(self.context, &defaults(scoria_instancer_desc_init)))?;
        self.instancers.add(instancer, Default::default(), &mut self.dice);
        Ok(())
    }

    pub fn flush_instancer(&mut self) -> Result<()> {
        let ((instancer, flushed), mut things) = (self.instancers.any(&mut self.dice), Vec::new());
        try_call!(scoria_instancer_begin(instancer))?;
        for _ in 0..self.dice.rng.u32(..5) {
            let ((mesh, material, thing), mut desc) = (self.any_thing(), defaults(scoria_instances_init));
            let matrix = transform(thing.place);
            (desc.mesh, desc.materials, desc.matrices, desc.values) = (mesh, &material, matrix.as_ptr(), null());
            try_call!(scoria_instancer_submit(instancer, &desc))?;
            things.push(thing);
        }
        try_call!(scoria_instancer_flush(instancer)).map(|()| *flushed.borrow_mut() = things)
    }

    /// None of this may change a picture.
    pub fn change_batching(&mut self) -> Result<()> {
        let mode = self.dice.one_of([BatchingMode::Indirect, MODES[0], MODES[1], MODES[2]]);
        let upload = self.dice.one_of([ObjectUpload::Automatic, ObjectUpload::Copies]);
        let chunk_size = if self.dice.is_reckless { self.dice.one_of([0.0, 4.0, 100.0]) } else { 4.0 };
        try_call!(scoria_context_set_batching_mode(self.context, MaybeUninit::new(mode)))?;
        try_call!(scoria_context_set_object_upload(self.context, MaybeUninit::new(upload)))?;
        try_call!(scoria_context_set_static_batching(self.context, chunk_size))
    }
}
