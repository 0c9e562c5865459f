//! What every other layer shares: errors, names, handles, formats, views and small containers.

mod any_case;
mod changed_slots;
mod error;
mod files;
mod format;
mod handle;
mod id;
pub(crate) mod instance;
mod limits;
mod mirror;
mod ownership;
mod ranges;
mod rect;
mod slots;
mod statistics;
mod strided;
mod sync;
mod time;
mod view;
mod writes;

pub use any_case::AnyCase;
pub(crate) use changed_slots::{ChangedSlots, SlotSet};
pub use error::{Error, Result, Status};
pub(crate) use error::{ensure, fail};
pub(crate) use files::{read_file, replace_file};
pub use format::Format;
pub(crate) use format::FormatSupport;
pub(crate) use handle::{Handle, HandleTable, Kind};
pub use id::Id;
pub(crate) use id::c_string;
pub use limits::Limits;
pub(crate) use limits::{
    ARENA_INDEX_WORDS, ARENA_VERTICES, MAX_BINDLESS_TEXTURES, MAX_BONES, MAX_COLOR_TARGETS, MAX_COMMANDS, MAX_CULLS,
    MAX_LOD_LEVELS, MAX_OBJECT_PROPERTIES, MAX_PASS_TAGS, MAX_SEMAPHORES, MAX_SHADER_BUFFERS,
    MAX_SHADER_STORAGE_TEXTURES, MAX_SHADER_TEXTURES, MAX_SUBMESHES, MAX_SUBMIT_BYTES, UNIFORM_RANGE,
};
pub(crate) use mirror::{Mirror, Table};
pub(crate) use ownership::{CountedResource, Owner, resource};
pub(crate) use ranges::RangeAllocator;
pub use rect::Rect;
pub(crate) use slots::{IndexPool, Slots};
pub use statistics::{ScopeStatistics, Statistics, UploadStatistics};
pub use strided::Strided;
pub(crate) use strided::span;
pub(crate) use sync::{lock, unpoisoned};
pub(crate) use time::SplitTime;
pub(crate) use view::{Camera, origin_near};
pub use view::{ClipSpace, View, Winding};
pub(crate) use writes::{Patch, PendingWrites, Staging};
