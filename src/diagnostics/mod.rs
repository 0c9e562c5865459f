//! Profiling and explaining. They watch a frame from outside, and change nothing of what it draws.
//!
//! The planner reports to its journal, and the encoder to an `Observer`, which is the profiler. A capture then reads
//! what the GPU wrote, and a snapshot of the scene, to say why batches broke and why renderers were not drawn.

mod breaks;
mod outcome;
mod probes;
mod profiler;
mod scene_snapshot;
mod snapshots;
mod tallies;
mod verdicts;

pub(crate) use breaks::Breaks;
pub use breaks::{BatchBreak, BatchExplanation};
pub(crate) use outcome::Outcome;
pub(crate) use profiler::Profiler;
pub(crate) use scene_snapshot::SceneSnapshot;
pub(crate) use snapshots::Output;
pub(crate) use verdicts::DrawTrace;
pub use verdicts::{RendererExplanation, Verdict};
