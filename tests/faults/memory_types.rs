//! The memory types that the driver offers in place of the real driver's, and the type that each resource lands in.
//!
//! Every allocation really comes from the real driver's first type that is mappable and coherent. A software driver
//! takes that for any buffer or image.

use std::collections::{BTreeMap, BTreeSet};

use scoria::ash::vk::{self, MemoryPropertyFlags as Flags};

use crate::driver::{Driver, driver};
use crate::layer::Arguments;

/// The name under which the placements of all images are kept.
pub const IMAGES: &str = "images";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MemoryType {
    /// A discrete card's own memory, which the CPU cannot map.
    Device,
    /// Host memory that the CPU writes quickly, and reads very slowly.
    WriteCombined,
    /// Host memory that the CPU caches.
    Cached,
    /// The part of a discrete card's memory that the CPU can map. It is write-combined too.
    Window,
    /// Memory that is the device's own, and that the CPU caches.
    Unified,
}

impl MemoryType {
    fn flags(self) -> Flags {
        let mappable = Flags::HOST_VISIBLE | Flags::HOST_COHERENT;
        match self {
            Self::Device => Flags::DEVICE_LOCAL,
            Self::WriteCombined => mappable,
            Self::Cached => mappable | Flags::HOST_CACHED,
            Self::Window => mappable | Flags::DEVICE_LOCAL,
            Self::Unified => mappable | Flags::DEVICE_LOCAL | Flags::HOST_CACHED,
        }
    }
}

/// A device's memory.
#[derive(Clone, Copy, Debug)]
pub struct Card {
    /// The bytes of each heap.
    pub heaps: &'static [u64],
    /// Each with its heap, in the order that the driver lists them.
    pub types: &'static [(MemoryType, u32)],
}

impl Card {
    fn properties(self) -> vk::PhysicalDeviceMemoryProperties {
        let (memory_type_count, memory_heap_count) = (self.types.len() as u32, self.heaps.len() as u32);
        let mut memory =
            vk::PhysicalDeviceMemoryProperties { memory_type_count, memory_heap_count, ..Default::default() };
        memory.memory_heaps.iter_mut().zip(self.heaps).for_each(|(heap, &size)| heap.size = size);
        for (index, &(ty, heap_index)) in self.types.iter().enumerate() {
            memory.memory_types[index] = vk::MemoryType { property_flags: ty.flags(), heap_index };
            if ty.flags().contains(Flags::DEVICE_LOCAL) {
                memory.memory_heaps[heap_index as usize].flags = vk::MemoryHeapFlags::DEVICE_LOCAL;
            }
        }
        memory
    }
}

#[derive(Default)]
pub struct MemoryTypes {
    /// With none, the real driver's types are offered.
    pub card: Option<Card>,
    /// The bytes that may still be allocated of a type, where there is a limit. Freeing does not add to them.
    pub room: BTreeMap<MemoryType, u64>,
    /// The types that have held the buffers of each name.
    pub placements: BTreeMap<String, BTreeSet<MemoryType>>,
    real_type: u32,
    /// By allocation, and by buffer.
    types: BTreeMap<usize, MemoryType>,
}

impl MemoryTypes {
    /// Says whether the type had room.
    fn take(&mut self, ty: MemoryType, bytes: u64) -> bool {
        self.room.get_mut(&ty).is_none_or(|room| room.checked_sub(bytes).map(|rest| *room = rest).is_some())
    }

    fn place(&mut self, name: &str, handle: usize) {
        self.placements.entry(name.into()).or_default().insert(self.types[&handle]);
    }
}

/// Passes a call on to `real`, as a device with this card's memory would answer it.
///
/// # Safety
/// The arguments are those of a valid call to the function of this name.
pub unsafe fn answer(
    card: Card,
    name: &str,
    mut arguments: Arguments,
    real: impl Fn(Arguments) -> vk::Result,
) -> vk::Result {
    let [_, object, second, out, ..] = arguments;
    // SAFETY: the caller's promise. Each argument is read as the type that its function gives it.
    unsafe {
        if name == "vkAllocateMemory" {
            let info = *(object as *const vk::MemoryAllocateInfo);
            let (ty, _) = card.types[info.memory_type_index as usize];
            if !driver(|driver| driver.memory.take(ty, info.allocation_size)) {
                return vk::Result::ERROR_OUT_OF_DEVICE_MEMORY;
            }
            let info = info.memory_type_index(driver(|driver| driver.memory.real_type));
            arguments[1] = &raw const info as usize;
            let result = real(arguments);
            if result == vk::Result::SUCCESS {
                driver(|driver| driver.memory.types.insert(*(out as *const usize), ty));
            }
            return result;
        }
        let result = real(arguments);
        driver(|Driver { memory, .. }| match name {
            "vkGetPhysicalDeviceMemoryProperties" => {
                let real = (object as *mut vk::PhysicalDeviceMemoryProperties).replace(card.properties());
                let is_mappable = |ty: &vk::MemoryType| ty.property_flags.contains(MemoryType::WriteCombined.flags());
                memory.real_type = real.memory_types.iter().position(is_mappable).unwrap() as u32;
            }
            "vkGetBufferMemoryRequirements2" | "vkGetImageMemoryRequirements2" => {
                let needs = &mut (*(second as *mut vk::MemoryRequirements2)).memory_requirements;
                needs.memory_type_bits = (1 << card.types.len()) - 1;
            }
            "vkMapMemory" => assert!(memory.types[&object].flags().contains(Flags::HOST_VISIBLE)),
            "vkBindBufferMemory" => _ = memory.types.insert(object, memory.types[&second]),
            "vkBindImageMemory" => memory.place(IMAGES, second),
            "vkSetDebugUtilsObjectNameEXT" => {
                let info = &*(object as *const vk::DebugUtilsObjectNameInfoEXT);
                if info.object_type == vk::ObjectType::BUFFER {
                    memory.place(info.object_name_as_c_str().unwrap().to_str().unwrap(), info.object_handle as usize);
                }
            }
            _ => {}
        });
        result
    }
}
