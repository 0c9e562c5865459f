//! Targets that stand for a texture. A temporary one is pooled, and goes by a name until it is released or the submit
//! ends. A back buffer is replaced when its window changes size.

use super::{Clock, CreateTexture, Planner};
use crate::base::{Format, Id, Owner, Result, Slots, ensure, fail};
use crate::command::Target;
use crate::scene::{Texture, TextureDesc};

struct Entry {
    texture: Texture,
    /// While it is in use.
    name: Option<Id>,
    /// Until it is, the texture holds whatever its last user left.
    written: bool,
    used: Clock,
}

#[derive(Default)]
pub(crate) struct Temporaries {
    pool: Vec<Entry>,
    pub back_buffers: Slots<Texture>,
}

impl Temporaries {
    fn find(&self, name: Id) -> Result<usize> {
        let Some(at) = self.pool.iter().position(|entry| entry.name == Some(name)) else {
            fail!(
                InvalidCommand,
                "temporary target {name:?} does not exist here; it lasts from get_temporary until its release or the submit's end"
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

    /// Says whether this is the first write to a temporary target.
    pub fn mark_written(&mut self, texture: &Texture) -> bool {
        let entry = self.pool.iter_mut().find(|entry| entry.texture == *texture);
        entry.is_some_and(|entry| !std::mem::replace(&mut entry.written, true))
    }

    pub(super) fn release_all(&mut self, now: Clock) {
        self.pool.iter_mut().for_each(|entry| entry.name = None);
        self.age(now);
    }

    pub(super) fn age(&mut self, now: Clock) {
        self.pool.retain(|entry| entry.used.is_recent(now));
    }
}

impl Planner {
    pub(super) fn get_temporary(&mut self, name: Id, shape: (u32, u32, Format), create: CreateTexture) -> Result<()> {
        let (pool, target) = (&mut self.temporaries.pool, Target::Temporary(name));
        let taken = pool.iter().any(|entry| entry.name == Some(name));
        ensure!(!taken, InvalidCommand, "{target:?} exists already; release it first");
        let fits = |entry: &Entry| {
            let info = entry.texture.info();
            entry.name.is_none() && (info.width, info.height, info.format) == shape
        };
        let (name, written, used) = (Some(name), false, self.clock);
        if let Some(entry) = pool.iter_mut().find(|entry| fits(entry)) {
            (entry.name, entry.written, entry.used) = (name, written, used);
        } else {
            let (width, height, format) = shape;
            let desc = TextureDesc { name: "temporary", width, height, format, target: true, ..TextureDesc::default() };
            let texture = create(&desc).map_err(|error| error.within(format_args!("{target:?}")))?;
            pool.push(Entry { texture, name, written, used });
        }
        Ok(())
    }

    pub(super) fn release_temporary(&mut self, target: &Target) -> Result<()> {
        let Target::Temporary(name) = target else { fail!(InvalidCommand, "{target:?} is not a temporary target") };
        let at = self.temporaries.find(*name)?;
        self.temporaries.pool[at].name = None;
        self.detach(&self.temporaries.pool[at].texture.clone());
        Ok(())
    }
}
