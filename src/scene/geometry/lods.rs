//! LOD groups: meshes whose parts are the submeshes of other meshes, level after level.
//!
//! A renderer is a member of the buckets of all levels, and each cull leaves it in one, or in two while they
//! cross-fade. So changing level costs the CPU nothing, and breaks no batch.

use glam::{Vec3, Vec4, Vec4Swizzles};

use super::bounds::{Aabb, BoundsTable};
use super::meshes::{Mesh, MeshInfo, Meshes};
use crate::base::{Camera, IndexPool, MAX_LOD_LEVELS, Mirror, Owner, Result, Slots, ensure};
use crate::scene::Scene;
use crate::scene::renderers::{Object, Rows, to_world};

/// A cross-fade takes one step for each kind of pixel in the dither pattern.
const STEPS: u32 = u32::BITS;

/// One level of detail.
#[derive(Clone, Copy)]
pub struct LodLevel<'a> {
    /// What it draws. It is no LOD group itself.
    pub mesh: &'a Mesh,
    /// It shows down to this size: the longest side of the group's box, as a share of the view's height. Below the last
    /// level's, nothing is drawn.
    pub screen_size: f32,
    /// The renderer's material that its first submesh takes; the others take those that follow. With 0 throughout, the
    /// levels share their materials.
    pub first_material: u32,
}

impl<'a> LodLevel<'a> {
    /// A level that starts with the renderer's first material.
    pub fn new(mesh: &'a Mesh, screen_size: f32) -> Self {
        Self { mesh, screen_size, first_material: 0 }
    }
}

/// A LOD group to create.
#[derive(Clone, Copy, Default)]
pub struct LodGroupDesc<'a> {
    /// Shown in messages.
    pub name: &'a str,
    /// The finest first, with ever smaller screen sizes.
    pub levels: &'a [LodLevel<'a>],
    /// A level starts to dither into the next at this share above its screen size. With 0 they switch at once.
    pub cross_fade: f32,
}

/// What never changes of a group.
pub(super) struct GroupInfo {
    levels: Vec<Mesh>,
    /// Each as its level, its submesh and its material.
    parts: Vec<(u8, usize, usize)>,
    material_count: usize,
    fades: bool,
}

/// One submesh that a renderer draws.
pub(crate) struct MeshPart<'a> {
    /// No LOD group.
    pub mesh: &'a Mesh,
    pub submesh: usize,
    /// Its index among the renderer's materials.
    pub material: usize,
    pub level: u8,
}

impl Mesh {
    pub(crate) fn is_lod_group(&self) -> bool {
        self.info().group.is_some()
    }

    pub(crate) fn expect_geometry(&self) -> Result<()> {
        ensure!(!self.is_lod_group(), InvalidArgument, "{self:?} is a LOD group; give the mesh of one of its levels");
        Ok(())
    }

    /// Any other mesh is its own one level.
    pub(crate) fn levels(&self) -> &[Mesh] {
        self.info().group.as_ref().map_or(std::slice::from_ref(self), |group| &group.levels)
    }

    pub(crate) fn fades(&self) -> bool {
        self.info().group.as_ref().is_some_and(|group| group.fades)
    }

    pub(crate) fn material_count(&self) -> usize {
        self.info().group.as_ref().map_or(self.info().submeshes.len(), |group| group.material_count)
    }

    pub(crate) fn part_count(&self) -> usize {
        self.info().group.as_ref().map_or(self.info().submeshes.len(), |group| group.parts.len())
    }

    pub(crate) fn part(&self, number: usize) -> MeshPart<'_> {
        let (level, submesh, material) =
            self.info().group.as_ref().map_or((0, number, number), |group| group.parts[number]);
        MeshPart { mesh: &self.levels()[usize::from(level)], submesh, material, level }
    }
}

/// `Lods` in `lod.glsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct LodRecord {
    center: Vec3,
    pub level_count: u32,
    /// The squares of the box's sides.
    sides: Vec4,
    /// Each as its screen size, and the size that one step of its fade spans.
    levels: [[f32; 2]; MAX_LOD_LEVELS],
}

impl LodRecord {
    /// That of an object which is a LOD group.
    pub fn of<'a>(object: &Object, records: &'a [Self]) -> Option<&'a Self> {
        object.lods().checked_sub(1).map(|record| &records[record as usize])
    }

    /// `lod.glsl` multiplies and adds in the same order and never divides, so the two agree to the bit.
    pub fn choose(&self, rows @ &[x, y, z]: &Rows, eye: Vec4) -> LodChoice {
        let size = (((x * x + y * y) + z * z) * self.sides).xyz().max_element() * eye.w.abs();
        let away = to_world(rows, self.center) - eye.xyz();
        let distance = if eye.w < 0.0 { 1.0 } else { (away.x * away.x + away.y * away.y) + away.z * away.z };
        let reaches = |screen_size: f32| size >= screen_size * screen_size * distance;
        let mut levels = (0..self.level_count).zip(self.levels);
        let Some((level, [least, step])) = levels.find(|&(_, [least, _])| reaches(least)) else {
            return LodChoice(self.level_count * STEPS);
        };
        let try_more = |steps, more| if reaches(least + step * (steps + more) as f32) { steps + more } else { steps };
        LodChoice(level * STEPS + STEPS - 1 - [16, 8, 4, 2, 1].into_iter().fold(0, try_more))
    }
}

/// A cull's choice for one renderer: a level times `STEPS`, plus the steps by which that has given way to the next.
#[derive(Clone, Copy)]
pub(crate) struct LodChoice(u32);

impl LodChoice {
    /// A bit for each kind of pixel in the dither pattern that shows this level.
    pub fn pixels(self, level: u8) -> u32 {
        let coarser = (1 << (self.0 % STEPS)) - 1;
        match u32::from(level).checked_sub(self.0 / STEPS) {
            Some(0) => !coarser,
            Some(1) => coarser,
            _ => 0,
        }
    }
}

struct Group {
    levels: Vec<Mesh>,
    /// Its entries in the bounds table, and among the records.
    bounds: u32,
    record: u32,
}

#[derive(Default)]
pub(crate) struct Lods {
    /// By mesh.
    groups: Slots<Group>,
    pub records: Mirror<LodRecord>,
    numbers: IndexPool,
}

impl Lods {
    /// A mesh's entry in the bounds table, and its record counted from 1, where it is a group.
    pub fn entries_of(&self, mesh: &Mesh) -> Option<(u32, u32)> {
        self.groups.get(mesh.index()).map(|group| (group.bounds, group.record + 1))
    }

    pub fn levels_of(&self, group: u32) -> &[Mesh] {
        &self.groups[group].levels
    }

    /// Fits a group's box round those of its levels.
    pub fn measure(&mut self, mesh: u32, meshes: &Meshes, bounds: &mut BoundsTable) {
        let (group, mut corners) = (&self.groups[mesh], Aabb::EMPTY);
        group.levels.iter().for_each(|level| corners.include(meshes.data[level.index()].corners));
        bounds.reshape(mesh, group.bounds, corners);
        let (center, extents) = corners.center_and_extents();
        let sides = (4.0 * extents * extents).extend(0.0);
        self.records.set(group.record, LodRecord { center, sides, ..self.records[group.record as usize] });
    }

    pub fn free(&mut self, mesh: u32, meshes: &mut Meshes, bounds: &mut BoundsTable) {
        let group = self.groups.remove(mesh).expect("a mesh without data is a group");
        for level in &group.levels {
            meshes.data[level.index()].groups.remove(&mesh);
        }
        bounds.indices.give(group.bounds);
        self.numbers.give(group.record);
    }
}

fn check_lod_group(
    &LodGroupDesc { levels, cross_fade, .. }: &LodGroupDesc,
    owner: &Owner,
) -> Result<(GroupInfo, LodRecord)> {
    let count = levels.len();
    ensure!(count > 0, InvalidArgument, "it has no levels");
    ensure!(count <= MAX_LOD_LEVELS, LimitExceeded, "it has {count} levels; the limit is {MAX_LOD_LEVELS}");
    ensure!((0.0..=1.0).contains(&cross_fade), InvalidArgument, "its cross-fade is {cross_fade}, not 0 to 1");
    let mut record = LodRecord { level_count: count as u32, ..LodRecord::default() };
    let (mut parts, mut material_count, mut above) = (Vec::new(), 0, f32::MAX);
    for (level, &LodLevel { mesh, screen_size: size, first_material }) in levels.iter().enumerate() {
        let (first, submeshes) = (first_material as usize, mesh.info().submeshes.len());
        let check = || {
            mesh.expect_owner(owner).and_then(|()| mesh.expect_geometry())?;
            let falls = (0.0..above).contains(&size);
            ensure!(falls, InvalidArgument, "its screen size is {size}; sizes fall from level to level, down to 0");
            let follows = first <= material_count;
            ensure!(follows, InvalidArgument, "its first material is {first}, but no level uses {material_count}");
            Ok(())
        };
        check().map_err(|error| error.within(format_args!("level {level}")))?;
        record.levels[level] = [size, (size * cross_fade).min(above - size) / (STEPS - 1) as f32];
        parts.extend((0..submeshes).map(|submesh| (level as u8, submesh, first + submesh)));
        (material_count, above) = (material_count.max(first + submeshes), size);
    }
    let levels = levels.iter().map(|level| level.mesh.clone()).collect();
    Ok((GroupInfo { levels, parts, material_count, fades: cross_fade > 0.0 }, record))
}

impl Scene {
    pub fn create_lod_group(&mut self, desc: &LodGroupDesc) -> Result<Mesh> {
        let (info, record) =
            check_lod_group(desc, &self.owner).map_err(|e| e.within(format_args!("LOD group {:?}", desc.name)))?;
        let group =
            Group { levels: info.levels.clone(), bounds: self.bounds.indices.take(), record: self.lods.numbers.take() };
        let mesh = Mesh::new(&self.owner, MeshInfo::of_group(desc.name, info));
        for level in &group.levels {
            self.meshes.data[level.index()].groups.insert(mesh.index());
        }
        self.lods.records.set(group.record, record);
        self.lods.groups.insert(mesh.index(), group);
        self.lods.measure(mesh.index(), &self.meshes, &mut self.bounds);
        Ok(mesh)
    }

    /// Whether a slot holds a group that is too small for any level. It needs the CPU's copy of the transforms.
    pub fn is_below_last_lod(&self, slot: usize, camera: &Camera) -> bool {
        let record = LodRecord::of(&self.renderers.objects[slot], &self.lods.records);
        record.is_some_and(|record| self.choose_lod(slot, camera).0 == record.level_count * STEPS)
    }

    /// What the GPU chooses too. It needs the CPU's copy of the transforms.
    #[inline]
    pub fn choose_lod(&self, slot: usize, camera: &Camera) -> LodChoice {
        let record = LodRecord::of(&self.renderers.objects[slot], &self.lods.records);
        record.map_or(LodChoice(0), |record| record.choose(&self.transforms.rows[slot], camera.lod_eye))
    }
}
