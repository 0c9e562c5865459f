//! Descriptor sets, cached by their contents. A set is written once, and never changed.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use ash::vk::{self, DescriptorType as Type, Handle};
use rustc_hash::FxHashMap;

use crate::base::Result;
use crate::plan::Usage;
use crate::vulkan::device::{Device, Owned, image_state};
use crate::vulkan::encoder::{Name, Recordings};
use crate::vulkan::memory::Buffer;

const SETS_PER_POOL: u32 = 256;
/// A set that this many recordings in a row have not used is freed, unless one of them still binds it.
const PATIENCE: u64 = 256;

/// A buffer and its range, or an image view and its sampler.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Descriptor(u64, u64);

impl Descriptor {
    pub fn uniform(buffer: vk::Buffer, range: u64) -> Self {
        Self(buffer.as_raw(), range)
    }

    pub fn storage(buffer: &Buffer) -> Self {
        Self(buffer.raw.as_raw(), buffer.storage_range())
    }

    pub fn buffer(self) -> vk::Buffer {
        Handle::from_raw(self.0)
    }

    pub fn image(view: vk::ImageView, sampler: vk::Sampler) -> Self {
        Self(view.as_raw(), sampler.as_raw())
    }
}

pub(crate) struct SetLayout {
    pub raw: Owned<vk::DescriptorSetLayout>,
    bindings: Vec<(u32, Type)>,
}

impl SetLayout {
    pub fn new(device: &Arc<Device>, stages: vk::ShaderStageFlags, bindings: Vec<(u32, Type)>) -> Result<Self> {
        let single = vk::DescriptorSetLayoutBinding::default().descriptor_count(1).stage_flags(stages);
        let all: Vec<_> = bindings.iter().map(|&(binding, ty)| single.binding(binding).descriptor_type(ty)).collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&all);
        // SAFETY: the bindings are distinct, and were counted against the device's limits when the shader loaded.
        let raw = Owned::new(device, |api| unsafe { api.create_descriptor_set_layout(&info, None) })?;
        Ok(Self { raw, bindings })
    }
}

struct Set {
    raw: vk::DescriptorSet,
    pool: usize,
    /// The number of the last recording that used it.
    used: u64,
}

type Users = BTreeMap<(u64, vk::DescriptorSet), Arc<[Descriptor]>>;

#[derive(Default)]
pub(crate) struct Descriptors {
    /// Keyed by the layout, and then a descriptor for each of its bindings.
    sets: FxHashMap<Arc<[Descriptor]>, Set>,
    /// The same keys, under each buffer or view that a set names and then the set.
    users: Users,
    key: Vec<Descriptor>,
    /// Each with whether it has refused a set since one was last freed from it.
    pools: Vec<(Owned<vk::DescriptorPool>, bool)>,
    /// Buffers and views that were destroyed since the last collection. Their handles may come back as new objects.
    destroyed: Vec<u64>,
    /// Each with the timeline value after which it can be freed.
    dropped: VecDeque<(u64, Set)>,
    /// The number of the current recording, and of the one at the last sweep for unused sets.
    now: u64,
    swept: u64,
    /// The sets that were given out since this was last cleared.
    pub used: Vec<vk::DescriptorSet>,
}

impl Descriptors {
    pub fn get(
        &mut self,
        device: &Arc<Device>,
        layout: &SetLayout,
        descriptors: &[Descriptor],
    ) -> Result<vk::DescriptorSet> {
        self.key.clear();
        self.key.push(Descriptor(0, layout.raw.as_raw()));
        self.key.extend_from_slice(descriptors);
        if let Some(set) = self.sets.get_mut(&self.key[..]) {
            set.used = self.now;
            self.used.push(set.raw);
            return Ok(set.raw);
        }
        let (raw, pool) = self.allocate(device, layout)?;
        for (&(binding, ty), &Descriptor(first, second)) in layout.bindings.iter().zip(descriptors) {
            let write = vk::WriteDescriptorSet::default().dst_set(raw).dst_binding(binding).descriptor_type(ty);
            let buffer = [vk::DescriptorBufferInfo::default().buffer(Handle::from_raw(first)).range(second)];
            let image = vk::DescriptorImageInfo::default()
                .image_view(Handle::from_raw(first))
                .sampler(Handle::from_raw(second));
            let usage = if ty == Type::STORAGE_IMAGE { Usage::Storage } else { Usage::Sampled };
            let image = [image.image_layout(image_state(usage).1)];
            let is_buffer =
                matches!(ty, Type::UNIFORM_BUFFER_DYNAMIC | Type::STORAGE_BUFFER | Type::STORAGE_BUFFER_DYNAMIC);
            let write = if is_buffer { write.buffer_info(&buffer) } else { write.image_info(&image) };
            // SAFETY: the set is new, and the caller gives a live object of the right kind for each binding.
            unsafe { device.api().update_descriptor_sets(&[write], &[]) }
        }
        let key = Arc::<[_]>::from(&self.key[..]);
        self.users.extend(descriptors.iter().map(|descriptor| ((descriptor.0, raw), key.clone())));
        self.sets.insert(key, Set { raw, pool, used: self.now });
        // Dropping it in a steady frame then allocates nothing.
        self.dropped.reserve(self.sets.len());
        self.used.push(raw);
        Ok(raw)
    }

    fn allocate(&mut self, device: &Arc<Device>, layout: &SetLayout) -> Result<(vk::DescriptorSet, usize)> {
        loop {
            let open = self.pools.iter().position(|(_, full)| !full);
            if open.is_none() {
                self.pools.push((create_pool(device)?, false));
            }
            let (at, layouts) = (open.unwrap_or(self.pools.len() - 1), [*layout.raw]);
            let info =
                vk::DescriptorSetAllocateInfo::default().descriptor_pool(*self.pools[at].0).set_layouts(&layouts);
            // SAFETY: the pool is used under the context's lock.
            match unsafe { device.api().allocate_descriptor_sets(&info) } {
                Err(vk::Result::ERROR_OUT_OF_POOL_MEMORY | vk::Result::ERROR_FRAGMENTED_POOL) if open.is_some() => {
                    self.pools[at].1 = true;
                }
                sets => return Ok((sets?[0], at)),
            }
        }
    }

    /// A buffer or view is being destroyed. `collect` must follow before the next `get`.
    pub fn forget(&mut self, handle: u64) {
        self.destroyed.push(handle);
    }

    pub fn begin_recording(&mut self) {
        self.now += 1;
    }

    /// Drops the sets that name what was destroyed, with the commands that bind them; and those long out of use.
    pub fn collect(&mut self, device: &Device, recordings: &mut Recordings, completed: u64, submitted: u64) {
        while let Some(handle) = self.destroyed.pop() {
            let range = (handle, Handle::from_raw(0))..=(handle, Handle::from_raw(u64::MAX));
            while let Some(key) = self.users.range(range.clone()).next().map(|(_, key)| key.clone()) {
                let set = self.sets.remove(&key).expect("every key in use has a set");
                recordings.forget(Name::set(set.raw));
                forget_users(&mut self.users, &key, &set);
                self.dropped.push_back((submitted, set));
            }
        }
        if self.swept + PATIENCE < self.now {
            self.swept = self.now;
            let is_unused = |set: &Set| set.used + PATIENCE < self.now && !recordings.names(Name::set(set.raw));
            for (key, set) in self.sets.extract_if(|_, set| is_unused(set)) {
                forget_users(&mut self.users, &key, &set);
                self.dropped.push_back((submitted, set));
            }
        }
        while let Some((_, set)) = self.dropped.pop_front_if(|(value, _)| *value <= completed) {
            let (pool, full) = &mut self.pools[set.pool];
            *full = false;
            // SAFETY: the set is this pool's, and the last submit that used it has finished. This call cannot fail.
            let _ = unsafe { device.api().free_descriptor_sets(**pool, &[set.raw]) };
        }
    }
}

fn forget_users(users: &mut Users, key: &[Descriptor], set: &Set) {
    key[1..].iter().for_each(|descriptor| _ = users.remove(&(descriptor.0, set.raw)));
}

fn create_pool(device: &Arc<Device>) -> Result<Owned<vk::DescriptorPool>> {
    let per_set = [
        (Type::UNIFORM_BUFFER_DYNAMIC, 2),
        (Type::STORAGE_BUFFER, 2),
        (Type::STORAGE_BUFFER_DYNAMIC, 1),
        (Type::COMBINED_IMAGE_SAMPLER, 6),
        (Type::SAMPLED_IMAGE, 2),
        (Type::SAMPLER, 2),
        (Type::STORAGE_IMAGE, 1),
    ];
    let sizes = per_set.map(|(ty, count)| vk::DescriptorPoolSize { ty, descriptor_count: count * SETS_PER_POOL });
    let flags = vk::DescriptorPoolCreateFlags::FREE_DESCRIPTOR_SET;
    let info = vk::DescriptorPoolCreateInfo::default().flags(flags).max_sets(SETS_PER_POOL).pool_sizes(&sizes);
    // SAFETY: no size is zero.
    Owned::new(device, |api| unsafe { api.create_descriptor_pool(&info, None) })
}
