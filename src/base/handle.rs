//! 64-bit handles that carry their kind, owner, generation and index, so that every misuse can be named.

use std::fmt;

use super::{Error, Result, Status, ensure};

/// What a handle refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Context = 1,
    Mesh,
    Texture,
    Temporary,
    Buffer,
    Shader,
    Material,
    Renderer,
    CommandBuffer,
    CullingResults,
    Window,
    BackBuffer,
    AnimationClip,
    Instancer,
    ObjectLayout,
    ObjectProperty,
    ObjectBlock,
    OcclusionHistory,
    Capture,
    #[cfg(feature = "deferred")]
    DeferredPipeline,
    Readback,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Context => "context",
            Self::Mesh => "mesh",
            Self::Texture => "texture",
            Self::Temporary => "temporary target",
            Self::Buffer => "buffer",
            Self::Shader => "shader",
            Self::Material => "material",
            Self::Renderer => "renderer",
            Self::CommandBuffer => "command buffer",
            Self::CullingResults => "culling results",
            Self::Window => "window",
            Self::BackBuffer => "back buffer",
            Self::AnimationClip => "clip",
            Self::Instancer => "instancer",
            Self::ObjectLayout => "layout",
            Self::ObjectProperty => "property",
            Self::OcclusionHistory => "occlusion history",
            Self::Capture => "capture",
            Self::ObjectBlock => "block",
            #[cfg(feature = "deferred")]
            Self::DeferredPipeline => "pipeline",
            Self::Readback => "readback",
        })
    }
}

/// From the top: 6 bits of kind, 12 of context index, 22 of generation and 24 of index. Zero is null.
///
/// An owner's number is its context index, and then 20 bits that flip the top of each generation. Those tell the
/// handles of a context from those of the ones that had its context index before.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
pub(crate) struct Handle(pub u64);

impl Handle {
    pub const CONTEXTS: u32 = 1 << 12;
    pub const GENERATIONS: u32 = 1 << 22;
    pub const INDICES: u32 = 1 << 24;

    /// The number of the owner that has a context index after so many others. Their count is reversed, so that it meets
    /// the generations, which count from the other end, as late as possible.
    pub fn owner_number(context_index: u32, earlier: u32) -> u32 {
        context_index << 20 | earlier.reverse_bits() >> 12
    }

    /// The context index in an owner's number.
    pub fn context_index_of(owner: u32) -> u32 {
        owner >> 20
    }

    #[inline]
    pub fn new(kind: Kind, owner: u32, generation: u32, index: u32) -> Self {
        Self((kind as u64) << 58 | (u64::from(owner) << 26 ^ u64::from(generation) << 24) | u64::from(index))
    }

    /// The handle of another kind that has the same place.
    pub fn with_kind(self, kind: Kind) -> Self {
        Self((kind as u64) << 58 | (self.0 % (1 << 58)))
    }

    pub fn is(self, kind: Kind) -> bool {
        self.0 >> 58 == kind as u64
    }

    /// Its context's place among those that exist.
    pub fn context_index(self) -> u32 {
        (self.0 >> 46) as u32 % Self::CONTEXTS
    }

    /// As its owner counts it.
    pub fn generation(self, owner: u32) -> u32 {
        ((self.0 >> 24) as u32 ^ owner << 2) % Self::GENERATIONS
    }

    #[inline]
    pub fn index(self) -> usize {
        (self.0 as u32 % Self::INDICES) as usize
    }

    pub fn expect_kind(self, kind: Kind) -> Result<()> {
        ensure!(self.0 != 0, InvalidHandle, "the {kind} handle is null");
        ensure!(self.is(kind), InvalidHandle, "{:#x} is not a {kind} handle", self.0);
        Ok(())
    }

    /// Checks everything but whether the handle is still live.
    pub fn expect(self, kind: Kind, owner: u32) -> Result<()> {
        self.expect_kind(kind)?;
        ensure!(
            self.context_index() == Self::context_index_of(owner),
            InvalidHandle,
            "the {kind} belongs to another context"
        );
        Ok(())
    }

    /// Says why this handle, which was not found, is no live `kind` of `owner`.
    #[cold]
    pub fn refusal(self, kind: Kind, owner: u32) -> Error {
        self.expect(kind, owner).err().unwrap_or_else(|| {
            Error::new(Status::InvalidHandle, format_args!("the {kind} handle is stale: it was already released"))
        })
    }
}

/// Values of one kind, found by handle. A handle is never given out twice.
pub(crate) struct HandleTable<T> {
    kind: Kind,
    owner: u32,
    entries: Vec<(Handle, Option<T>)>,
    free: Vec<u32>,
}

impl<T> HandleTable<T> {
    pub fn new(kind: Kind, owner: u32) -> Self {
        Self { kind, owner, entries: Vec::new(), free: Vec::new() }
    }

    pub fn insert(&mut self, value: T) -> Result<Handle> {
        let (kind, owner) = (self.kind, self.owner);
        if let Some(index) = self.free.pop() {
            let entry = &mut self.entries[index as usize];
            *entry = (Handle::new(kind, owner, entry.0.generation(owner) + 1, index), Some(value));
            return Ok(entry.0);
        }
        let index = self.entries.len() as u32;
        ensure!(index < Handle::INDICES, LimitExceeded, "a context holds at most {index} {kind} handles");
        let handle = Handle::new(kind, owner, 0, index);
        self.entries.push((handle, Some(value)));
        Ok(handle)
    }

    pub fn get(&self, handle: Handle) -> Result<&T> {
        match self.entries.get(handle.index()) {
            Some((current, Some(value))) if *current == handle => Ok(value),
            _ => Err(handle.refusal(self.kind, self.owner)),
        }
    }

    pub fn remove(&mut self, handle: Handle) -> Result<T> {
        self.get(handle)?;
        if handle.generation(self.owner) + 1 < Handle::GENERATIONS {
            self.free.push(handle.index() as u32);
        }
        Ok(self.entries[handle.index()].1.take().expect("the handle was just found"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_misuse_of_a_handle_is_named() {
        let owner = Handle::owner_number(3, 1);
        let mut table = HandleTable::new(Kind::Mesh, owner);
        let old = table.insert('a').unwrap();
        table.remove(old).unwrap();
        let new = table.insert('b').unwrap();
        assert_eq!((new.index(), table.get(new).unwrap()), (old.index(), &'b'));
        for (handle, cause) in [
            (Handle(0), "null"),
            (old, "stale"),
            (Handle::new(Kind::Mesh, Handle::owner_number(3, 0), 1, 0), "stale"),
            (Handle::new(Kind::Mesh, Handle::owner_number(4, 1), 1, 0), "another context"),
            (Handle::new(Kind::Shader, owner, 1, 0), "not a mesh"),
        ] {
            assert!(table.get(handle).unwrap_err().message().contains(cause));
        }
    }

    #[test]
    fn the_owners_of_a_context_index_share_no_handle_while_their_number_times_the_generations_fits() {
        for owners in [2, 1 << 10, 1 << 20] {
            let mut is_taken = vec![false; Handle::GENERATIONS as usize];
            for owner in (0..owners).map(|earlier| Handle::owner_number(7, earlier)) {
                for generation in 0..Handle::GENERATIONS / owners {
                    let handle = Handle::new(Kind::Mesh, owner, generation, 0);
                    assert_eq!((handle.context_index(), handle.generation(owner)), (7, generation));
                    assert!(!std::mem::replace(&mut is_taken[handle.generation(0) as usize], true));
                }
            }
        }
    }

    #[test]
    fn a_slot_that_runs_out_of_generations_is_not_reused() {
        let owner = Handle::owner_number(0, 5);
        let mut table = HandleTable::new(Kind::Mesh, owner);
        let last = Handle::new(Kind::Mesh, owner, Handle::GENERATIONS - 1, 0);
        table.entries.push((last, Some(())));
        table.remove(last).unwrap();
        assert_eq!(table.insert(()).unwrap().index(), 1);
    }
}
