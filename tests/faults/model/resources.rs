//! Steps that create, change and release resources.

use std::cell::RefCell;
use std::ffi::CString;
use std::mem::MaybeUninit;
use std::ptr::null;
use std::rc::Rc;

use scoria::ffi::*;
use scoria::{Format, Result, Semantic, Status, VertexFormat};

use super::Model;
use super::shader::bundle;
use super::state::{Look, Map, Number, number};
use crate::c_abi::{defaults, id};

/// Two triangles that cover this many columns.
fn strip(columns: f32) -> [[f32; 3]; 6] {
    [[0.0, 0.0], [columns, 0.0], [columns, 1.0], [0.0, 0.0], [columns, 1.0], [0.0, 1.0]].map(|[x, y]| [x, y, 0.0])
}

fn attribute(semantic: Semantic, values: &[[f32; 3]]) -> ScoriaVertexAttribute {
    let (semantic, format) = (MaybeUninit::new(semantic), MaybeUninit::new(VertexFormat::Float3));
    ScoriaVertexAttribute { semantic, format, data: values.as_ptr().cast(), stride: 0 }
}

impl Model {
    pub fn load_shader(&mut self) -> Result<()> {
        let bundle = bundle(1);
        let shader = try_get!(scoria_shader_load(self.context, bundle.as_ptr().cast(), bundle.len()))?;
        self.shaders.add(shader, number(1.0), &mut self.dice);
        Ok(())
    }

    pub fn reload_shader(&mut self) -> Result<()> {
        let (shader, version) = self.shaders.any(&mut self.dice);
        let bundle = bundle(3 - version.get() as u32);
        let size = bundle.len() - 4 * usize::from(self.dice.errs(Status::InvalidShader));
        try_call!(scoria_shader_reload(shader, bundle.as_ptr().cast(), size))?;
        version.update(|version| 3.0 - version);
        Ok(())
    }

    pub fn reload_pipeline_cache(&mut self) -> Result<()> {
        let path =
            format!("{}/scoria-cache-{}-{}", std::env::temp_dir().display(), std::process::id(), self.context.id);
        let text = CString::new(&*path).unwrap();
        try_call!(scoria_pipeline_cache_save(self.context, text.as_ptr()))?;
        let is_used = try_get!(scoria_pipeline_cache_load(self.context, text.as_ptr()));
        std::fs::remove_file(path).unwrap();
        is_used.map(|is_used: ScoriaBool| assert_eq!(is_used, 1))
    }

    pub fn create_buffer(&mut self) -> Result<()> {
        let data = vec![self.dice.number(); self.dice.one_of([1, 100, 30_000])];
        let buffer = try_get!(scoria_buffer_create(self.context, null(), data.as_ptr().cast(), 4 * data.len()))?;
        self.buffers.add(buffer, number(data[0]), &mut self.dice);
        Ok(())
    }

    pub fn update_buffer(&mut self) -> Result<()> {
        let ((buffer, first), value) = (self.buffers.any(&mut self.dice), self.dice.number());
        let offset = if self.dice.errs(Status::InvalidArgument) { 1 << 20 } else { 0 };
        try_call!(scoria_buffer_update(buffer, offset, (&raw const value).cast(), 4)).map(|()| first.set(value))
    }

    pub fn create_texture(&mut self) -> Result<()> {
        let (side, mut desc) = (self.dice.one_of([1, 5, 64, 100]), defaults(scoria_texture_desc_init));
        let data = vec![self.dice.number(); (side * side) as usize];
        (desc.width, desc.height, desc.format) = (side, side, MaybeUninit::new(Format::R32f));
        (desc.data, desc.data_size) = (data.as_ptr().cast(), 4 * data.len());
        (desc.target, desc.generate_mips) = (self.dice.rng.bool().into(), 1);
        let texture = try_get!(scoria_texture_create(self.context, &desc))?;
        self.textures.add(texture, Map { side, is_target: desc.target == 1, texel: number(data[0]) }, &mut self.dice);
        Ok(())
    }

    pub fn update_texture(&mut self) -> Result<()> {
        let (texture, Map { side, texel, .. }) = self.textures.any(&mut self.dice);
        let data =
            vec![self.dice.number(); (side * side) as usize + usize::from(self.dice.errs(Status::InvalidArgument))];
        try_call!(scoria_texture_update(texture, data.as_ptr().cast(), 4 * data.len())).map(|()| texel.set(data[0]))
    }

    /// It has one of two layouts, and triangles with no area that make its arena grow.
    pub fn create_mesh(&mut self) -> Result<()> {
        let ballast = self.dice.one_of([0, 0, 0, 10, 200, 2000]);
        self.create_mesh_with(ballast)
    }

    pub fn create_mesh_with(&mut self, ballast: usize) -> Result<()> {
        let has_normals = self.dice.rng.bool();
        self.new_mesh(ballast, has_normals).map(|(mesh, columns)| self.meshes.add(mesh, columns, &mut self.dice))
    }

    pub(super) fn new_mesh(&mut self, ballast: usize, has_normals: bool) -> Result<(ScoriaMesh, Number)> {
        let (columns, mut desc) = (self.dice.one_of([1.0, 2.0, 3.0]), defaults(scoria_mesh_desc_init));
        let positions = [&strip(columns)[..], &vec![[0.0; 3]; 3 * ballast]].concat();
        let attributes = [Semantic::Position, Semantic::Normal].map(|semantic| attribute(semantic, &positions));
        (desc.vertex_count, desc.attributes) = (positions.len() as u32, attributes.as_ptr());
        desc.attribute_count = 1 + u32::from(has_normals);
        try_get!(scoria_mesh_create(self.context, &desc)).map(|mesh| (mesh, number(columns)))
    }

    /// No picture shows it near a change of level, so a cross-fade changes nothing.
    pub fn create_lod_group(&mut self) -> Result<()> {
        let [(fine, near), (coarse, far)] = [(); 2].map(|()| self.meshes.any(&mut self.dice));
        let level = |(mesh, screen_size)| ScoriaLodLevel { mesh, screen_size, first_material: 0 };
        let (levels, mut desc) = ([(fine, 0.5), (coarse, 0.001)].map(level), defaults(scoria_lod_group_desc_init));
        (desc.levels, desc.level_count, desc.cross_fade) = (levels.as_ptr(), 2, self.dice.one_of([0.0, 0.1]));
        let group = try_get!(scoria_lod_group_create(self.context, &desc))?;
        self.lod_groups.add(group, [near, far], &mut self.dice);
        Ok(())
    }

    pub fn release_newest_mesh(&mut self) {
        call!(scoria_mesh_release(self.meshes.live.pop().unwrap().0));
    }

    pub fn update_mesh(&mut self) -> Result<()> {
        let ((mesh, columns), new) = (self.meshes.any(&mut self.dice), self.dice.one_of([1.0, 2.0, 3.0]));
        let (positions, first) = (strip(new), if self.dice.errs(Status::InvalidArgument) { 1 << 20 } else { 0 });
        try_call!(scoria_mesh_update_vertices(mesh, first, 6, &attribute(Semantic::Position, &positions), 1))?;
        columns.set(new);
        Ok(())
    }

    pub fn create_material(&mut self) -> Result<()> {
        let ((shader, version), (buffer, data)) =
            (self.shaders.any(&mut self.dice), self.buffers.any_live(&mut self.dice));
        let material = try_get!(scoria_material_create(shader, null()))?;
        call!(scoria_material_set_buffer(material, id(c"_Data"), buffer));
        let look = Look { version, value: 0.0, map: None, data, is_bright: false };
        self.materials.add(material, Rc::new(RefCell::new(look)), &mut self.dice);
        Ok(())
    }

    pub fn change_material(&mut self) -> Result<()> {
        let (dice, map) = (&mut self.dice, id(c"_Map"));
        let (material, look) = self.materials.any(dice);
        let look = &mut *look.borrow_mut();
        match dice.rng.u32(..8) {
            0 | 1 => {
                let (texture, model) = self.textures.any(dice);
                try_call!(scoria_material_set_texture(material, map, texture, null())).map(|()| look.map = Some(model))
            }
            2 => try_call!(scoria_material_unset(material, map)).map(|()| look.map = None),
            3 => {
                let (buffer, data) = self.buffers.any(dice);
                try_call!(scoria_material_set_buffer(material, id(c"_Data"), buffer)).map(|()| look.data = data)
            }
            4 => try_call!(scoria_material_set_keyword(material, id(c"_BRIGHT"), (!look.is_bright).into()))
                .map(|()| look.is_bright ^= true),
            5 => try_call!(scoria_material_set_queue(material, dice.one_of([1000, 2000, 3000]))),
            _ => {
                let (name, value) =
                    (if dice.errs(Status::InvalidArgument) { map } else { id(c"_Value") }, dice.number());
                try_call!(scoria_material_set_float(material, name, value)).map(|()| look.value = value)
            }
        }
    }

    pub fn create_history(&mut self) -> Result<()> {
        let history = try_get!(scoria_occlusion_history_create(self.context))?;
        self.histories.add(history, (), &mut self.dice);
        Ok(())
    }

    /// Renderers, materials and commands may still be using it, and so may the GPU.
    pub fn release(&mut self) -> Result<()> {
        let dice = &mut self.dice;
        match dice.rng.u32(..12) {
            0 | 1 => self.buffers.release_one(dice),
            2 | 3 => self.textures.release_one(dice),
            4 | 5 => self.meshes.release_one(dice),
            6 | 7 => self.materials.release_one(dice),
            8 => self.instancers.release_one(dice),
            9 => self.histories.release_one(dice),
            10 => self.lod_groups.release_one(dice),
            _ => self.shaders.release_one(dice),
        }
        Ok(())
    }
}
