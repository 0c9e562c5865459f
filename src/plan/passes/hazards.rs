//! How each texture was last used, and so which barrier its next use needs.
//!
//! A shared texture is in the host's layout between submits. A submit acquires it at its first use, and releases it at
//! its end.

use crate::base::{Result, Slots, ensure};
use crate::plan::script::Script;
use crate::scene::Texture;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Usage {
    Sampled,
    ColorTarget,
    DepthTarget,
    /// Either side of a depth resolve, which Vulkan counts as colour output.
    ResolvedDepth,
    /// Tested, and perhaps sampled too.
    ReadOnlyDepth,
    Storage,
    CopySource,
    CopyDestination,
    CopyWithin,
    /// Whatever the host does with it, in this `VkImageLayout`.
    Host(i32),
}

impl Usage {
    /// A shared texture that holds nothing.
    pub const UNDEFINED: Self = Self::Host(0);

    /// The `VkImageUsageFlagBits` that it takes, and that bit's name.
    fn flag(self) -> (u32, &'static str) {
        match self {
            Self::CopySource => (0x1, "TRANSFER_SRC"),
            Self::CopyDestination | Self::CopyWithin => (0x2, "TRANSFER_DST"),
            Self::Sampled => (0x4, "SAMPLED"),
            Self::ColorTarget => (0x10, "COLOR_ATTACHMENT"),
            Self::Storage => (0x8, "STORAGE"),
            Self::DepthTarget | Self::ResolvedDepth | Self::ReadOnlyDepth => (0x20, "DEPTH_STENCIL_ATTACHMENT"),
            Self::Host(_) => (0, ""),
        }
    }

    fn only_reads(self) -> bool {
        matches!(self, Self::Sampled | Self::ReadOnlyDepth | Self::CopySource)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Barrier {
    pub texture: u32,
    pub from: Usage,
    pub to: Usage,
}

/// The terms on which a texture is shared with the host.
#[derive(Clone, Copy)]
pub(crate) struct Sharing {
    /// The image's `VkImageUsageFlags`.
    pub flags: u32,
    /// The `VkImageLayout` in which a submit finds it.
    pub entry: i32,
    /// The one in which a submit leaves it.
    pub exit: i32,
}

#[derive(Default)]
pub(crate) struct Hazards {
    /// A texture with no entry is `Sampled`, which is how an upload leaves it.
    last: Slots<Usage>,
    shared: Slots<Sharing>,
    /// The shared textures that are not with the host.
    acquired: Vec<u32>,
    /// The textures that may be in the heap, and that a copy has left in another layout.
    transitioned: Vec<u32>,
}

impl Hazards {
    /// Adds a barrier to the script, unless this is one read after another of the same kind. Says whether the texture
    /// held nothing until now.
    pub fn prepare(&mut self, texture: &Texture, to: Usage, script: &mut Script) -> Result<bool> {
        let index = texture.index();
        if self.shared.get(index).is_some() {
            self.acquire(texture, to)?;
        }
        let from = self.last.entry(index).replace(to).unwrap_or(Usage::Sampled);
        if from != to || !to.only_reads() {
            script.add_barrier(Barrier { texture: index, from, to });
            self.transitioned.extend((from == Usage::Sampled && texture.info().is_plain()).then_some(index));
        }
        Ok(from == Usage::UNDEFINED)
    }

    /// Readies every texture that may be in the heap for sampling.
    pub fn prepare_heap(&mut self, script: &mut Script) {
        for &texture in self.transitioned.iter().filter(|&&texture| self.shared.get(texture).is_none()) {
            if let Some(from) = self.last.entry(texture).replace(Usage::Sampled).filter(|&from| from != Usage::Sampled)
            {
                script.add_barrier(Barrier { texture, from, to: Usage::Sampled });
            }
        }
    }

    #[inline(never)]
    fn acquire(&mut self, texture: &Texture, to: Usage) -> Result<()> {
        self.expect_usage(texture, to)?;
        ensure!(
            !(self.is_undefined(texture) && (to.only_reads() || to == Usage::Storage)),
            InvalidCommand,
            "{texture:?} is used before this submit clears it, and with the entry layout UNDEFINED it holds nothing"
        );
        self.acquired.extend(matches!(self.last.get(texture.index()), Some(Usage::Host(_))).then_some(texture.index()));
        Ok(())
    }

    pub fn expect_usage(&self, texture: &Texture, usage: Usage) -> Result<()> {
        let (flag, name) = usage.flag();
        let is_allowed = self.sharing(texture.index()).is_none_or(|sharing| sharing.flags & flag != 0);
        ensure!(is_allowed, InvalidCommand, "{texture:?} was imported without VK_IMAGE_USAGE_{name}_BIT");
        Ok(())
    }

    pub(super) fn is_undefined(&self, texture: &Texture) -> bool {
        self.last.get(texture.index()) == Some(&Usage::UNDEFINED)
    }

    /// Ends the script by giving the host its textures in their exit layouts: all of them, or `only` one.
    pub(super) fn release_shared(&mut self, only: Option<u32>, script: &mut Script) {
        if !self.acquired.is_empty() {
            script.open_barriers();
        }
        for &texture in self.acquired.iter().filter(|&&texture| only.is_none_or(|only| only == texture)) {
            let Sharing { entry, exit, .. } = self.shared[texture];
            let from = self.last.entry(texture).replace(Usage::Host(entry)).unwrap_or(Usage::Sampled);
            script.add_barrier(Barrier { texture, from, to: Usage::Host(exit) });
        }
    }

    /// Ends the submit. `unrun` are the barriers that did not reach the GPU.
    pub(super) fn finish(&mut self, unrun: &[Barrier]) {
        for barrier in unrun.iter().rev() {
            self.last[barrier.texture] = barrier.from;
        }
        self.transitioned.sort_unstable();
        self.transitioned.dedup();
        self.transitioned.retain(|&texture| self.last.get(texture).is_some_and(|&usage| usage != Usage::Sampled));
        self.acquired.retain(|&texture| !matches!(self.last.get(texture), Some(Usage::Host(_))));
    }

    pub fn sharing(&self, texture: u32) -> Option<Sharing> {
        self.shared.get(texture).copied()
    }

    /// Starts sharing a texture, or changes the terms. One of ours is with the host after the next submit.
    pub fn share(&mut self, texture: &Texture, sharing: Sharing) {
        let index = texture.index();
        if self.shared.entry(index).replace(sharing).is_none() && !texture.info().imported {
            self.acquired.push(index);
        } else if !self.acquired.contains(&index) {
            self.last.insert(index, Usage::Host(sharing.entry));
        }
    }

    /// The next submit starts by uploading to the texture.
    pub fn restart(&mut self, texture: u32) {
        if let Some(Usage::Host(_)) = self.last.remove(texture) {
            self.acquired.push(texture);
        }
    }

    /// The texture is gone.
    pub fn forget(&mut self, texture: u32) {
        self.last.remove(texture);
        self.transitioned.retain(|&other| other != texture);
        if self.shared.remove(texture).is_some() {
            self.acquired.retain(|&other| other != texture);
        }
    }
}
