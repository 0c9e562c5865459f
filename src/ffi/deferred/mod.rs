//! The deferred pipeline's C ABI, which becomes `include/scoria_deferred.h`.

mod callbacks;

// The header lists functions in the order of these modules; the blank lines keep rustfmt from sorting them.
mod assets;

mod pipeline;

mod cameras;
mod lights;

mod features;

pub(super) use callbacks::expect_outside_callbacks;
pub use {assets::*, cameras::*, features::*, lights::*, pipeline::*};
