//! Targets that stand for a texture. A temporary one is pooled, and goes by a name until it is released or the submit
//! ends. A back buffer is replaced when its window changes size.

use std::sync::LazyLock;

use super::Passes;
use crate::base::{Id, Owner, Result, Slots, ensure, fail};
use crate::command::{Global, Target, TemporaryDesc, TemporarySize};
use crate::plan::draws::Globals;
use crate::plan::script::Temporary;
use crate::plan::{Clock, Inputs};
use crate::scene::{Scene, Texture, TextureDesc};
use crate::shader::{TextureKind, Value};

static CAMERA_SIZE: LazyLock<Id> = LazyLock::new(|| Id::new("_CameraSize"));
/// A scaled target takes no image with more than this many times its texels.
const MOST_WASTE: u64 = 16;

/// Whether the image may be larger than the part in use. At a scale of 1 it is not, so the screen's UV samples it.
fn may_have_margin(size: TemporarySize) -> bool {
    matches!(size, TemporarySize::Scaled(scale) if scale != 1.0)
}

/// What this submit has done to an entry.
#[derive(Clone, Copy, PartialEq)]
enum Change {
    Added,
    /// Its name has been kept in another shape, so its contents must not come back.
    Displaced,
}

struct PooledTarget {
    texture: Texture,
    /// What it was made for.
    desc: TemporaryDesc,
    /// The name that it is kept for.
    keeper: Option<Id>,
    /// The part in use.
    size: (u32, u32),
    /// While it is in use.
    name: Option<Id>,
    /// Until it is, the texture holds whatever its last user left.
    written: bool,
    used: Clock,
    change: Option<Change>,
}

impl PooledTarget {
    fn fits(&self, desc: &TemporaryDesc, keeper: Option<Id>, (width, height): (u32, u32)) -> bool {
        let (w, h) = self.texture.info().mip_size(0);
        let has_size = match (self.desc.size, desc.size) {
            (TemporarySize::Scaled(_), wanted @ TemporarySize::Scaled(_)) if !may_have_margin(wanted) => {
                (width, height) == (w, h)
            }
            (TemporarySize::Scaled(_), TemporarySize::Scaled(_)) => {
                width <= w
                    && height <= h
                    && u64::from(w) * u64::from(h) <= MOST_WASTE * u64::from(width) * u64::from(height)
            }
            (made, wanted) => made == wanted,
        };
        has_size
            && self.change != Some(Change::Displaced)
            && (self.name, self.keeper) == (None, keeper)
            && self.desc == TemporaryDesc { size: self.desc.size, ..*desc }
    }
}

#[derive(Default)]
pub(crate) struct Temporaries {
    pool: Vec<PooledTarget>,
    pub back_buffers: Slots<Texture>,
}

impl Temporaries {
    fn find(&self, name: Id) -> Result<usize> {
        let Some(at) = self.pool.iter().position(|entry| entry.name == Some(name)) else {
            fail!(
                InvalidCommand,
                "temporary target {name:?} does not exist here; it lasts from get_temporary \
                 until its release or the submit's end"
            );
        };
        Ok(at)
    }

    pub fn resolve<'a>(&'a self, target: &'a Target, owner: &Owner) -> Result<&'a Texture> {
        match target {
            Target::Texture(texture) => texture.expect_owner(owner).map(|()| texture),
            Target::Temporary(name) => Ok(&self.pool[self.find(*name)?].texture),
            Target::BackBuffer(back_buffer) => {
                back_buffer.expect_owner(owner)?;
                let Some(texture) = self.back_buffers.get(back_buffer.index()) else {
                    fail!(InvalidCommand, "{target:?} does not exist until its window is asked for it");
                };
                Ok(texture)
            }
        }
    }

    /// Resolves a target that is about to be read.
    pub fn resolve_written<'a>(&'a self, target: &'a Target, owner: &Owner) -> Result<&'a Texture> {
        if let Target::Temporary(name) = target {
            ensure!(
                self.pool[self.find(*name)?].written,
                InvalidCommand,
                "{target:?} is read before anything is written to it"
            );
        }
        self.resolve(target, owner)
    }

    /// The size of a mip; for a scaled target, of the part in use.
    pub fn size(&self, texture: &Texture, mip: u32) -> (u32, u32) {
        let entry = self.pool.iter().find(|entry| mip == 0 && entry.texture == *texture);
        entry.map_or(texture.info().mip_size(mip), |entry| entry.size)
    }

    /// Says whether this is the first write to a temporary target.
    pub fn mark_written(&mut self, texture: &Texture) -> bool {
        let entry = self.pool.iter_mut().find(|entry| entry.texture == *texture);
        entry.is_some_and(|entry| !std::mem::replace(&mut entry.written, true))
    }

    /// Releases all. A submit that did not run leaves the pool with what it had.
    pub(super) fn finish(&mut self, ran: bool) {
        self.pool.retain_mut(|entry| {
            entry.name = None;
            match std::mem::take(&mut entry.change) {
                Some(Change::Added) => ran,
                Some(Change::Displaced) => !ran,
                None => true,
            }
        });
    }

    pub fn age(&mut self, now: Clock) {
        self.pool.retain(|entry| entry.used.is_recent(now));
    }
}

impl Passes {
    pub fn get_temporary(
        &mut self,
        name: Id,
        desc: &TemporaryDesc,
        globals: &mut Globals,
        inputs: &mut Inputs,
    ) -> Result<()> {
        let target = Target::Temporary(name);
        let taken = self.temporaries.pool.iter().any(|entry| entry.name == Some(name));
        ensure!(!taken, InvalidCommand, "{target:?} exists already; release it first");
        let at = wanted_size(desc, globals).and_then(|size| self.take_entry(name, desc, size, inputs));
        let at = at.map_err(|error| error.within(format_args!("{target:?}")))?;
        let entry = &mut self.temporaries.pool[at];
        // A render pass zeroes only the one image that it draws to. A kept target was zeroed when it was made.
        let needs_zero = !desc.keep && (desc.storage || !entry.texture.info().is_one_image());
        (entry.name, entry.written, entry.used) = (Some(name), desc.keep || needs_zero, self.clock);
        let (step, texture) = (self.script.steps.len(), entry.texture.index());
        self.script.temporaries.push(Temporary { step, texture, name, size: entry.size });
        if let Some(texture) = needs_zero.then(|| entry.texture.clone()) {
            self.pre_z.forget_depth(texture.index());
            self.zero(&texture)?;
        }
        globals.set(name, Some(&Global::Texture(target, None)), &inputs.scene.owner)
    }

    fn take_entry(&mut self, name: Id, desc: &TemporaryDesc, size: (u32, u32), inputs: &mut Inputs) -> Result<usize> {
        let (pool, keeper) = (&mut self.temporaries.pool, desc.keep.then_some(name));
        if let Some(at) = pool.iter().position(|entry| entry.fits(desc, keeper, size)) {
            pool[at].size = size;
            return Ok(at);
        }
        let limit = inputs.scene.limits.texture_size;
        let [width, height] = [size.0, size.1].map(|side| match may_have_margin(desc.size) {
            true => side.saturating_add(side / 4).min(limit).max(side),
            false => side,
        });
        let &TemporaryDesc { format, kind, layers, mips, samples, storage, .. } = desc;
        let shape =
            TextureDesc { name: "temporary", kind, format, width, height, layers, mips, ..TextureDesc::default() };
        let texture = (inputs.create)(&TextureDesc { target: true, storage, samples, ..shape })?;
        if keeper.is_some() {
            pool.retain_mut(|entry| {
                entry.keeper != keeper || entry.change.replace(Change::Displaced) != Some(Change::Added)
            });
        }
        pool.push(PooledTarget {
            texture,
            desc: *desc,
            keeper,
            size,
            name: None,
            written: false,
            used: self.clock,
            change: Some(Change::Added),
        });
        Ok(pool.len() - 1)
    }

    pub fn release_temporary(&mut self, target: &Target) -> Result<()> {
        let Target::Temporary(name) = target else { fail!(InvalidCommand, "{target:?} is not a temporary target") };
        let at = self.temporaries.find(*name)?;
        self.temporaries.pool[at].name = None;
        self.detach(&self.temporaries.pool[at].texture.clone());
        Ok(())
    }
}

fn wanted_size(desc: &TemporaryDesc, globals: &Globals) -> Result<(u32, u32)> {
    let scale = match desc.size {
        TemporarySize::Fixed(width, height) => return Ok((width, height)),
        TemporarySize::Scaled(scale) => scale,
    };
    ensure!(scale > 0.0 && scale.is_finite(), InvalidCommand, "its scale is {scale}");
    ensure!(desc.kind == TextureKind::Tex2d && desc.mips <= 1, InvalidCommand, "a scaled target is 2D, with one mip");
    let Some(&Global::Value(Value::Float4([width, height, ..]))) = globals.get(*CAMERA_SIZE) else {
        fail!(InvalidCommand, "it is scaled, but no camera size has been set");
    };
    // A product such as 1600 × 0.6 comes out a hair above the whole number that was meant. Shaders have
    // the same sum, in `scoria_scaled_size`.
    let side = |side: f32| (side * scale - 1.0 / 256.0).ceil().max(1.0) as u32;
    Ok((side(width), side(height)))
}

pub(crate) fn set_camera_size(globals: &mut Globals, width: u32, height: u32, scene: &Scene) -> Result<()> {
    ensure!(width > 0 && height > 0, InvalidCommand, "the camera's size is {width}×{height}");
    let (width, height) = (width as f32, height as f32);
    let size = Global::Value(Value::Float4([width, height, 1.0 / width, 1.0 / height]));
    globals.set(*CAMERA_SIZE, Some(&size), &scene.owner)
}
