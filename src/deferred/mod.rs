//! A ready deferred pipeline, which hosts extend with renderer features.
//!
//! It is written on the public API alone: `tests/public_api.rs` compiles it outside the library.
//!
//! ```no_run
//! use scoria::deferred::{Camera, DeferredPipeline, PipelineAsset};
//!
//! fn run(context: &scoria::Context, view: scoria::View, target: &scoria::Texture) -> scoria::Result<()> {
//!     let asset = PipelineAsset::from_toml("high.toml", b"shadow_size = 4096")?;
//!     let mut pipeline = DeferredPipeline::new(context, &asset)?;
//!     context.begin_frame(0.0)?;
//!     pipeline.render(context, &[Camera::new(view, target)]).map(drop)
//! }
//! ```

/// The id of a name, looked up once.
macro_rules! id {
    ($name:literal) => {{
        static ID: std::sync::LazyLock<crate::Id> = std::sync::LazyLock::new(|| crate::Id::new($name));
        *ID
    }};
}

/// Returns an error with this status and message.
macro_rules! refuse {
    ($status:ident, $($message:tt)+) => {
        return Err(crate::Error::new(crate::Status::$status, format_args!($($message)+)))
    };
}

/// Returns an invalid-argument error unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        match $condition {
            true => {}
            false => refuse!(InvalidArgument, $($message)+),
        }
    };
}

mod asset;
mod asset_file;
mod bloom;
mod camera;
mod cascades;
mod environment;
mod exposure;
mod feature;
mod filtered_sky;
mod frame;
mod frustum;
mod highlight;
mod lighting;
mod lights;
mod outline;
mod pipeline;
mod post;
mod queue;
mod render_objects;
mod screen;
mod shadows;

pub use asset::{BuiltInFeature, FeatureAsset, GbufferLayout, MAX_FEATURES, PipelineAsset, ToneMapping};
pub use camera::{Camera, CameraType, DebugView, MAX_CAMERAS};
pub use environment::Environment;
pub use feature::{PassContext, RenderPass, RenderPassEvent, RendererFeature, camera_color, camera_depth, gbuffer};
pub use highlight::OcclusionHighlight;
pub use lights::{Light, LightType, MAX_LIGHTS};
pub use outline::Outline;
pub use pipeline::DeferredPipeline;
pub use queue::{MAX_PASSES, PassQueue};
pub use render_objects::{RenderObjects, RenderQueueType};

/// Refuses a list of things that is longer than its limit.
fn expect_at_most(limit: usize, count: usize, things: &str) -> crate::Result<()> {
    if count > limit {
        refuse!(LimitExceeded, "{count} {things} were given; the limit is {limit}");
    }
    Ok(())
}
