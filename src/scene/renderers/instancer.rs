//! Instancing without renderers. Submitted instances gather in buckets on the CPU, with no lock on the scene.
//!
//! A flush hands each bucket's instances to renderers that no handle names, and reuses those of the last flush. So
//! instances are culled, sorted and batched like everything else, and values that stay the same upload nothing.

use std::sync::Mutex;

use glam::Mat4;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::move_log::MoveMemory;
use super::objects::{Role, ShadowCasting};
use super::transform::Transform;
use super::transform_copy::to_matrix;
use super::{Renderer, RendererDesc, check_layer, check_parts};
use crate::base::{Result, Slots, Strided, ensure, fail, lock, resource, span};
use crate::scene::Scene;
use crate::scene::animation::check_matrices;
use crate::scene::geometry::Mesh;
use crate::scene::materials::Material;
use crate::scene::object_data::UNIT;
use crate::shader::ObjectLayout;

resource! {
    /// Draws a list of instances that the host gives afresh, in place of renderers.
    Instancer(InstancerInfo)
}

/// An instancer to create.
#[derive(Clone, Copy)]
pub struct InstancerDesc<'a> {
    /// Shown in messages.
    pub name: &'a str,
    /// That of the instances' values, which shaders read like any per-object values.
    pub layout: Option<ObjectLayout>,
    /// 0 to 31, for layer masks.
    pub layer: u32,
    /// The instances are drawn where this shares a bit with the filter's rendering-layer mask.
    pub rendering_layers: u32,
    /// Whether they are shadow casters.
    pub shadows: ShadowCasting,
}

impl Default for InstancerDesc<'_> {
    fn default() -> Self {
        Self { name: "", layout: None, layer: 0, rendering_layers: 1, shadows: ShadowCasting::On }
    }
}

/// The values of some instances. Each one's are the layout's properties, in order, packed at 4 bytes.
#[derive(Clone, Copy)]
pub struct InstanceValues<'a> {
    /// Starts at the first instance's.
    pub bytes: &'a [u8],
    /// The bytes of one instance's.
    pub size: usize,
    /// From one instance's to the next; 0 means tightly packed.
    pub stride: usize,
}

impl<'a, T: bytemuck::Pod> From<&'a [T]> for InstanceValues<'a> {
    fn from(values: &'a [T]) -> Self {
        Self { bytes: bytemuck::cast_slice(values), size: size_of::<T>(), stride: 0 }
    }
}

pub(crate) struct InstancerInfo {
    pub name: String,
    desc: InstancerDesc<'static>,
    limit: usize,
    pending: Mutex<Pending>,
}

/// The indices of a mesh and its materials.
type InstanceKey = SmallVec<[u32; 4]>;

/// The renderers of each bucket, as the last flush left them.
type Flushed = FxHashMap<InstanceKey, Vec<Renderer>>;

#[derive(Default)]
struct Pending {
    buckets: Vec<InstanceBucket>,
    by_key: FxHashMap<InstanceKey, usize>,
    count: usize,
}

struct InstanceBucket {
    key: InstanceKey,
    mesh: Mesh,
    materials: Vec<Material>,
    transforms: Vec<[f32; 12]>,
    values: Vec<u32>,
}

impl Instancer {
    pub(crate) fn create(scene: &Scene, desc: &InstancerDesc) -> Result<Self> {
        let &InstancerDesc { name, layout, layer, rendering_layers, shadows } = desc;
        check_layer(layer).map_err(|error| error.within(format_args!("instancer {name:?}")))?;
        let desc = InstancerDesc { name: "", layout, layer, rendering_layers, shadows };
        let records =
            layout.map_or(usize::MAX, |layout| scene.limits.buffer_size as usize / (layout.units() * 4 * UNIT));
        let (limit, pending) = (records.min(scene.limits.renderers as usize), Mutex::default());
        Ok(Self::new(&scene.owner, InstancerInfo { name: name.into(), desc, limit, pending }))
    }

    /// Forgets the instances that were submitted. What was flushed is drawn until the next flush.
    pub fn begin(&self) {
        let pending = &mut *lock(&self.info().pending);
        pending.count = 0;
        for bucket in &mut pending.buckets {
            bucket.transforms.clear();
            bucket.values.clear();
        }
    }

    /// Adds an instance for each transform, with a material for each submesh. Without values they have the defaults.
    pub fn submit<'a, T: Transform>(
        &self,
        mesh: &Mesh,
        materials: &[Material],
        transforms: impl Into<Strided<'a, T>>,
        values: Option<InstanceValues>,
    ) -> Result<()> {
        self.add(mesh, materials, transforms.into(), values).map_err(|error| error.within(format_args!("{self:?}")))
    }

    fn add(
        &self,
        mesh: &Mesh,
        materials: &[Material],
        transforms: Strided<impl Transform>,
        values: Option<InstanceValues>,
    ) -> Result<()> {
        let &InstancerInfo { desc: InstancerDesc { layout, .. }, limit, ref pending, .. } = self.info();
        let (Pending { buckets, by_key, count }, more) = (&mut *lock(pending), transforms.len());
        ensure!(more <= limit - *count, LimitExceeded, "it holds at most {limit} instances");
        check_parts(&self.0.owner, mesh, materials)?;
        check_matrices(transforms.iter(), "instance")?;

        let key: InstanceKey = [mesh.index()].into_iter().chain(materials.iter().map(Material::index)).collect();
        let at = *by_key.entry(key).or_insert_with_key(|key| {
            let (key, mesh, materials) = (key.clone(), mesh.clone(), materials.to_vec());
            buckets.push(InstanceBucket { key, mesh, materials, transforms: Vec::new(), values: Vec::new() });
            buckets.len() - 1
        });
        let (before, bucket) = (buckets[at].values.len(), &mut buckets[at]);
        append_values(&mut bucket.values, layout, values, more).inspect_err(|_| bucket.values.truncate(before))?;
        bucket.transforms.extend(transforms.iter().map(|transform| bytemuck::cast::<_, [f32; 12]>(transform.rows())));
        *count += more;
        Ok(())
    }
}

fn append_values(
    all: &mut Vec<u32>,
    layout: Option<ObjectLayout>,
    values: Option<InstanceValues>,
    count: usize,
) -> Result<()> {
    let (defaults, first) = (layout.map_or(&[][..], ObjectLayout::defaults), all.len());
    let Some(InstanceValues { bytes, size, stride }) = values else {
        (0..count).for_each(|_| all.extend_from_slice(defaults));
        return Ok(());
    };
    let Some(layout) = layout else { fail!(InvalidArgument, "values were given, but it has no layout") };
    let (needed, given) = (size_of_val(defaults), bytes.len());
    ensure!(size == needed, InvalidArgument, "the values of {layout:?} take {needed} bytes, not {size}");
    let (stride, needed) = span(size, count, stride)?;
    ensure!(needed <= given, InvalidArgument, "the values of {count} instances need {needed} bytes, but got {given}");
    all.resize(first + count * defaults.len(), 0);
    for (index, (words, bytes)) in all[first..].chunks_mut(defaults.len()).zip(bytes.chunks(stride)).enumerate() {
        bytemuck::cast_slice_mut(words).copy_from_slice(&bytes[..size]);
        for property in &layout.declaration.properties {
            let is_number = !property.ty.holds_nan(&words[property.word - 1..][..property.ty.words()]);
            ensure!(is_number, InvalidArgument, "instance {index}: {:?} holds a NaN", property.name);
        }
    }
    Ok(())
}

/// The renderers of each instancer. They are ordinary ones, so the scene need not know of instancers.
#[derive(Default)]
pub(crate) struct Instancers(Slots<Flushed>);

impl Instancers {
    pub fn flush(&mut self, instancer: &Instancer, scene: &mut Scene, memory: &mut impl MoveMemory) -> Result<()> {
        instancer.expect_owner(&scene.owner)?;
        let (info, flushed) = (instancer.info(), self.0.entry(instancer.index()).get_or_insert_default());
        let result = replace_instances(scene, flushed, &mut lock(&info.pending), &info.desc, memory);
        result.map_err(|error| error.within(format_args!("{instancer:?}")))
    }

    pub fn free(&mut self, index: u32, scene: &mut Scene) {
        remove_instances(scene, self.0.remove(index).unwrap_or_default().into_values().flatten());
    }
}

fn replace_instances(
    scene: &mut Scene,
    flushed: &mut Flushed,
    pending: &mut Pending,
    desc: &InstancerDesc,
    memory: &mut impl MoveMemory,
) -> Result<()> {
    // Whatever can fail comes first.
    let kept = |bucket: &InstanceBucket| flushed.get(&bucket.key).map_or(0, Vec::len);
    let added = pending.buckets.iter().map(|bucket| bucket.transforms.len().saturating_sub(kept(bucket))).sum();
    let slots = scene.expect_room(added)?;
    scene.renderers.log.reserve(pending.count, slots, memory)?;
    desc.layout.map_or(Ok(()), |layout| scene.records.expect_room_for(layout))?;
    let units = desc.layout.map(|layout| std::iter::repeat_n(layout.units(), added));
    let mut records = scene.data.allocate_all(units.into_iter().flatten())?.into_iter();

    for InstanceBucket { key, transforms, .. } in &pending.buckets {
        let renderers = flushed.entry(key.clone()).or_default();
        remove_instances(scene, renderers.drain(transforms.len().min(renderers.len())..));
    }
    for InstanceBucket { key, mesh, materials, transforms, values } in &pending.buckets {
        let renderers = flushed.get_mut(key).expect("it was just entered");
        let (old, new) = transforms.split_at(renderers.len());
        scene.set_transforms::<[f32; 12], _>((&*renderers).into(), old.into(), memory)?;
        let &InstancerDesc { layer, rendering_layers, shadows, .. } = desc;
        let shared =
            RendererDesc { layer, rendering_layers, shadows, ..RendererDesc::new(mesh, materials, Mat4::ZERO) };
        let descs = new.iter().map(|&rows| RendererDesc { transform: to_matrix(rows.rows()), ..shared });
        for renderer in scene.create_renderers(descs, memory)? {
            let slot = renderer.0.index();
            scene.renderers.settings[slot].role = Role::Instance;
            scene.write_object(slot);
            if let Some((layout, range)) = desc.layout.zip(records.next()) {
                scene.add_record(slot, layout, range);
            }
            renderers.push(renderer);
        }
        if let Some(layout) = desc.layout {
            for (renderer, values) in renderers.iter().zip(values.chunks(layout.defaults().len())) {
                scene.data.words.write(scene.records.address(renderer.0.index()) as usize * UNIT + 1, values);
            }
        }
    }

    // An empty bucket would keep its mesh and materials alive.
    if pending.buckets.iter().any(|bucket| bucket.transforms.is_empty()) {
        flushed.retain(|_, renderers| !renderers.is_empty());
        pending.buckets.retain(|bucket| !bucket.transforms.is_empty());
        pending.by_key = pending.buckets.iter().map(|bucket| bucket.key.clone()).zip(0..).collect();
    }
    Ok(())
}

fn remove_instances(scene: &mut Scene, renderers: impl Iterator<Item = Renderer>) {
    for renderer in renderers {
        scene.renderers.identities.kill(renderer.0.index());
        scene.remove_renderer(renderer);
    }
}
