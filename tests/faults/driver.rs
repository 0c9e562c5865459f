//! A driver that fails when a test says so, and keeps a ledger of its objects. Each thread has its own.
//!
//! It is also as awkward as Vulkan allows: its heaps and descriptor pools are small, its memory is not coherent, and no
//! submit is seen to finish until it is waited for. That last makes a run's calls the same every time. A test
//! may give it another card's memory types instead, or have it pass for MoltenVK.

use std::cell::RefCell;
use std::collections::BTreeMap;

use scoria::Status;
use scoria::ash::vk::{self, Handle};

use crate::blocks::Blocks;
use crate::layer::Arguments;
use crate::memory_types::{self, MemoryTypes};
use crate::moltenvk::{self, MoltenVk};

const HEAP_BYTES: u64 = 64 << 20;
/// The largest block that vk-mem takes from such a heap.
pub const BLOCK_BYTES: u64 = HEAP_BYTES / 8;
const SETS_PER_POOL: usize = 32;

/// The functions whose names start so have no failure to report.
const INFALLIBLE: [&str; 14] = [
    "vkCmd",
    "vkDestroy",
    "vkFree",
    "vkUnmapMemory",
    "vkUpdateDescriptorSets",
    "vkResetQueryPool",
    "vkGetDeviceQueue",
    "vkGetBufferMemoryRequirements",
    "vkGetImageMemoryRequirements",
    "vkGetPhysicalDeviceFeatures",
    "vkGetPhysicalDeviceProperties",
    "vkGetPhysicalDeviceFormatProperties",
    "vkGetPhysicalDeviceMemoryProperties",
    "vkGetPhysicalDeviceQueueFamilyProperties",
];
/// Those that may report a lost device, after which the work that they waited for counts as finished.
const WAITING: [&str; 3] = ["vkWaitSemaphores", "vkQueueWaitIdle", "vkGetQueryPoolResults"];
/// The others that may.
const LOSING: [&str; 6] = [
    "vkCreateDevice",
    "vkQueueSubmit2",
    "vkGetSemaphoreCounterValue",
    "vkCreateSwapchainKHR",
    "vkAcquireNextImageKHR",
    "vkQueuePresentKHR",
];

/// A failure, and the number of calls in a row that give it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fault(pub Status, pub u32);

impl Fault {
    pub const ALL: [Self; 4] = [
        Self(Status::OutOfMemory, 1),
        // More than the allocator has other places to try.
        Self(Status::OutOfMemory, 32),
        Self(Status::DeviceLost, 1),
        Self(Status::DeviceLost, u32::MAX),
    ];

    /// What this function gives, where the specification lets it fail in this way.
    fn result_of(self, name: &str) -> Option<vk::Result> {
        match self.0 {
            Status::DeviceLost => {
                (WAITING.contains(&name) || LOSING.contains(&name)).then_some(vk::Result::ERROR_DEVICE_LOST)
            }
            _ if INFALLIBLE.iter().any(|start| name.starts_with(start)) => None,
            _ if matches!(name, "vkAllocateMemory" | "vkResetCommandBuffer") => {
                Some(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY)
            }
            _ => Some(vk::Result::ERROR_OUT_OF_HOST_MEMORY),
        }
    }
}

#[derive(Default)]
pub struct Driver {
    /// The fault to come, and the calls that could give it and are to pass first.
    plan: Option<(Fault, usize)>,
    /// The calls that have passed.
    pub passed: Vec<&'static str>,
    /// The first that failed.
    pub struck: Option<&'static str>,
    /// All memory together may have this many bytes.
    pub budget: Option<u64>,
    /// By handle: what created it, and its bytes of memory.
    pub objects: BTreeMap<usize, (&'static str, u64)>,
    pub blocks: Blocks,
    pub memory: MemoryTypes,
    pub moltenvk: Option<MoltenVk>,
    /// By descriptor pool.
    sets: BTreeMap<usize, usize>,
}

thread_local! {
    static DRIVER: RefCell<Driver> = RefCell::default();
}

pub fn driver<T>(call: impl FnOnce(&mut Driver) -> T) -> T {
    DRIVER.with_borrow_mut(call)
}

impl Driver {
    pub fn fail(&mut self, fault: Fault, after: usize) {
        (self.plan, self.passed, self.struck) = (Some((fault, after)), Vec::new(), None);
    }

    /// Lets every call pass again, and gives the fault that has struck, if any.
    pub fn relent(&mut self) -> Option<Fault> {
        self.plan.take().filter(|_| self.struck.is_some()).map(|(fault, _)| fault)
    }

    /// Whether the device has been lost, and nothing has been done about it.
    pub fn is_lost(&self) -> bool {
        self.struck.is_some() && matches!(self.plan, Some((Fault(Status::DeviceLost, _), _)))
    }

    /// The call that has just run out of memory, unless the library can do without it. The allocator has other places
    /// to try, and an arena need not shrink into a new buffer.
    pub fn unmet_need(&self) -> Option<&'static str> {
        const OPTIONAL: [&str; 5] =
            ["vkAllocateMemory", "vkMapMemory", "vkCreateBuffer", "vkBindBufferMemory", "vkSetDebugUtilsObjectNameEXT"];
        let is_short = matches!(self.plan, Some((Fault(Status::OutOfMemory, _), _)));
        self.struck.filter(|name| is_short && !OPTIONAL.contains(name))
    }

    pub fn bytes(&self) -> u64 {
        self.objects.values().map(|(_, bytes)| bytes).sum()
    }

    fn is_headless(&self, surface: usize) -> bool {
        self.objects.get(&surface).is_some_and(|&(creator, _)| creator == "vkCreateHeadlessSurfaceEXT")
    }

    /// Says whether the pool had room.
    fn take_set(&mut self, pool: usize) -> bool {
        let sets = self.sets.entry(pool).or_default();
        let has_room = *sets < SETS_PER_POOL;
        *sets += usize::from(has_room);
        has_room
    }

    fn failure(&mut self, name: &'static str, bytes: u64) -> Option<vk::Result> {
        if bytes > 0 && self.budget.is_some_and(|budget| self.bytes() + bytes > budget) {
            return Some(vk::Result::ERROR_OUT_OF_DEVICE_MEMORY);
        }
        let (fault, after) = self.plan.as_mut()?;
        let result = fault.result_of(name)?;
        if self.passed.len() < *after {
            self.passed.push(name);
            return None;
        }
        fault.1 = fault.1.checked_sub(1)?;
        self.struck.get_or_insert(name);
        Some(result)
    }
}

/// # Safety
/// The arguments are those of a valid call to the function of this name, which `real` makes.
pub unsafe fn answer(name: &'static str, arguments: Arguments, real: impl Fn(Arguments) -> vk::Result) -> vk::Result {
    // SAFETY: the caller's promise. Each argument is read as the type that its function gives it.
    unsafe {
        let is_memory = name == "vkAllocateMemory";
        let bytes = if is_memory { (*(arguments[1] as *const vk::MemoryAllocateInfo)).allocation_size } else { 0 };
        if let Some(failure) = driver(|driver| driver.failure(name, bytes)) {
            if failure == vk::Result::ERROR_DEVICE_LOST && WAITING.contains(&name) {
                real(arguments).result().unwrap();
            }
            return failure;
        }
        match name {
            "vkGetSemaphoreCounterValue" => {
                *(arguments[2] as *mut u64) = 0;
                return vk::Result::SUCCESS;
            }
            "vkAllocateDescriptorSets" => {
                let pool = (*(arguments[1] as *const vk::DescriptorSetAllocateInfo)).descriptor_pool;
                if !driver(|driver| driver.take_set(pool.as_raw() as usize)) {
                    return vk::Result::ERROR_OUT_OF_POOL_MEMORY;
                }
            }
            "vkFreeDescriptorSets" => driver(|driver| *driver.sets.get_mut(&arguments[1]).unwrap() -= 1),
            "vkDestroyDescriptorPool" => _ = driver(|driver| driver.sets.remove(&arguments[1])),
            _ => {}
        }
        let (card, is_moltenvk) = driver(|driver| (driver.memory.card, driver.moltenvk.is_some()));
        let real = |arguments| if is_moltenvk { moltenvk::answer(name, arguments, &real) } else { real(arguments) };
        let result = match card {
            Some(card) => memory_types::answer(card, name, arguments, real),
            None => real(arguments),
        };
        if name == "vkGetPhysicalDeviceMemoryProperties" && card.is_none() {
            make_awkward(&mut *(arguments[1] as *mut _));
        } else if (name.starts_with("vkCreate") || is_memory) && result == vk::Result::SUCCESS {
            let out = if name.ends_with("Pipelines") { 5 } else { 3 - usize::from(name == "vkCreateInstance") };
            let handle = *(arguments[out] as *const usize);
            driver(|driver| driver.objects.insert(handle, (name, bytes)));
            if is_memory {
                driver(|driver| driver.blocks.add(handle, bytes));
            }
        } else if name.starts_with("vkDestroy") || name == "vkFreeMemory" {
            let handle = arguments[usize::from(!matches!(name, "vkDestroyInstance" | "vkDestroyDevice"))];
            driver(|driver| (driver.objects.remove(&handle), driver.blocks.remove(handle)));
        } else if name == "vkGetPhysicalDeviceSurfaceCapabilitiesKHR" && driver(|it| it.is_headless(arguments[1])) {
            // The host then chooses the size, although SwiftShader would fix it.
            let capabilities = &mut *(arguments[2] as *mut vk::SurfaceCapabilitiesKHR);
            capabilities.current_extent = vk::Extent2D { width: u32::MAX, height: u32::MAX };
        } else if name.ends_with("MemoryRequirements2") {
            let needs = (*(arguments[2] as *const vk::MemoryRequirements2)).memory_requirements;
            driver(|driver| driver.blocks.wanted = needs.size);
        } else if name.starts_with("vkBind") && result == vk::Result::SUCCESS {
            driver(|driver| driver.blocks.bind(arguments[1], arguments[2], arguments[3] as u64));
        }
        result
    }
}

fn make_awkward(memory: &mut vk::PhysicalDeviceMemoryProperties) {
    memory.memory_heaps.iter_mut().for_each(|heap| heap.size = HEAP_BYTES);
    memory.memory_types.iter_mut().for_each(|ty| ty.property_flags &= !vk::MemoryPropertyFlags::HOST_COHERENT);
}

/// Runs a test over this driver. Afterwards none of its objects may be left.
pub fn with_driver<T>(test: impl FnOnce() -> T) -> T {
    crate::loader::install();
    DRIVER.take();
    let result = test();
    let leaked: Vec<_> = driver(|driver| driver.objects.values().map(|(name, _)| *name).collect());
    assert!(leaked.is_empty(), "objects from these calls leaked: {leaked:?}");
    result
}
