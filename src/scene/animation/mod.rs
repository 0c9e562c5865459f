//! Skins, baked clips, and the poses of renderers.

mod clip_bounds;
mod clips;
mod poses;
mod rigs;
mod skin;

pub use clips::{AnimationClip, AnimationClipDesc, Playback};
pub(crate) use clips::{Clips, check_bone_count, check_matrices};
pub(crate) use rigs::Rigs;
pub(crate) use skin::Skin;
pub use skin::SkinDesc;
