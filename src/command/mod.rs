//! Recorded commands. They are plain CPU data that keeps alive what it names; nothing here touches the scene.

mod buffer;
mod list;
mod occlusion;
mod readback;
mod settings;
mod sorting;
mod state_block;
mod stream;
mod target;

pub use buffer::{Clear, CommandBuffer, DrawDesc};
pub(crate) use list::{BufferPlace, ColorTargets, Command, Global, Groups, SingleDraw, Vertices};
pub use occlusion::{OcclusionHistory, Subset};
pub use readback::{Readback, ReadbackLayout};
pub(crate) use readback::{ReadbackInfo, Source};
pub(crate) use settings::{DrawRequest, PassTags};
pub use settings::{DrawingSettings, FilteringSettings};
pub use sorting::{DepthOrder, SortingCriteria};
pub use state_block::RenderStateBlock;
pub use stream::CullingResults;
pub(crate) use stream::Stream;
pub(crate) use target::BackBufferInfo;
pub use target::{BackBuffer, Slice, Target, TemporaryDesc, TemporarySize};
