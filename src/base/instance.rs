//! An instance is one word: an object's slot, and above it the slot of its material in its page.

pub(crate) const OBJECT_BITS: u32 = 22;
pub(crate) const OBJECT_MASK: u32 = (1 << OBJECT_BITS) - 1;
/// The most materials that one page can tell apart.
pub(crate) const MATERIAL_SLOTS: u32 = 1 << (u32::BITS - OBJECT_BITS);

pub(crate) fn new(material: u32, object: u32) -> u32 {
    material << OBJECT_BITS | object
}

pub(crate) fn object(instance: u32) -> u32 {
    instance & OBJECT_MASK
}

pub(crate) fn material(instance: u32) -> u32 {
    instance >> OBJECT_BITS
}
