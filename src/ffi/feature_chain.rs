//! Device features as C passes them: a `VkPhysicalDeviceFeatures2` and its chain.

use std::ffi::c_void;

use ash::vk::{self, TaggedStructure};

use super::args::input;
use crate::base::{Result, fail};
use crate::vulkan::VulkanFeatures;

/// Vulkan has far fewer feature structs, so a longer chain is a loop.
const MAX_LINKS: usize = 4096;

/// The structs of a host's chain that Scoria knows.
pub(super) struct Links {
    head: *mut vk::PhysicalDeviceFeatures2<'static>,
    v11: *mut vk::PhysicalDeviceVulkan11Features<'static>,
    v12: *mut vk::PhysicalDeviceVulkan12Features<'static>,
    v13: *mut vk::PhysicalDeviceVulkan13Features<'static>,
    portability: Option<*mut vk::PhysicalDevicePortabilitySubsetFeaturesKHR<'static>>,
}

impl Links {
    pub unsafe fn find(head: *mut c_void, what: &str) -> Result<Self> {
        Ok(Self {
            head: link(head, what)?,
            v11: link(head, what)?,
            v12: link(head, what)?,
            v13: link(head, what)?,
            portability: optional_link(head, what)?,
        })
    }

    pub unsafe fn read(&self) -> VulkanFeatures {
        let portability = self.portability.map(|link| *link).unwrap_or_default();
        VulkanFeatures { core: (*self.head).features, v11: *self.v11, v12: *self.v12, v13: *self.v13, portability }
    }

    /// `features` came from `read`, so it has the chain's own links. Fails where the chain lacks a struct for them.
    pub unsafe fn write(&self, features: &VulkanFeatures, what: &str) -> Result<()> {
        if features.is_portability_subset() {
            *link(self.head.cast(), what)? = features.portability;
        }
        VulkanFeatures { core: (*self.head).features, v11: *self.v11, v12: *self.v12, v13: *self.v13, .. } = *features;
        Ok(())
    }
}

unsafe fn link<T: TaggedStructure>(head: *mut c_void, what: &str) -> Result<*mut T> {
    let Some(link) = optional_link(head, what)? else {
        fail!(InvalidArgument, "{what} has no VK_STRUCTURE_TYPE_{:?} in its chain", T::STRUCTURE_TYPE);
    };
    Ok(link)
}

unsafe fn optional_link<T: TaggedStructure>(head: *mut c_void, what: &str) -> Result<Option<*mut T>> {
    let mut next = head.cast::<vk::BaseOutStructure>();
    for _ in 0..MAX_LINKS {
        let link = input(next, what)?;
        if link.s_type == T::STRUCTURE_TYPE {
            return Ok(Some(next.cast()));
        }
        next = link.p_next;
        if next.is_null() {
            return Ok(None);
        }
    }
    fail!(InvalidArgument, "the chain of {what} is a loop")
}

/// A chain of ours, which stays at one address.
pub(super) struct FeatureChain {
    head: Vec<vk::PhysicalDeviceFeatures2<'static>>,
    _links: Vec<VulkanFeatures>,
}

impl FeatureChain {
    pub fn new(features: VulkanFeatures) -> Self {
        let mut links = vec![features];
        let vk::PhysicalDeviceFeatures2 { p_next, features, .. } = links[0].chain();
        Self { head: vec![vk::PhysicalDeviceFeatures2 { p_next, features, ..Default::default() }], _links: links }
    }

    pub fn head(&self) -> *const c_void {
        self.head.as_ptr().cast()
    }
}
