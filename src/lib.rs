//! A thin Vulkan backend with a retained scene, GPU culling, and a frame that the host scripts pass by pass.
//!
//! Everything starts from a [`Context`]. Meshes, textures, buffers, shaders and materials are shared handles: they live
//! until the last clone, and the last thing that uses them, is gone. The C API in `include/scoria.h` is this one.
//!
//! ```no_run
//! use scoria::*;
//!
//! fn render(context: &Context, view: &View, color: &Texture, lighting: &Material) -> Result<Statistics> {
//!     let (width, height, opaque) = (1280, 720, FilteringSettings::OPAQUE);
//!     let results = context.cull(view)?;
//!
//!     let mut cmd = CommandBuffer::new("Pre-Z");
//!     let depth = cmd.get_temporary("_Depth", width, height, Format::Depth);
//!     cmd.set_targets(&[], Some(&depth));
//!     cmd.clear(Clear::DEPTH);
//!     context.execute(&cmd)?;
//!     context.draw_renderers(results, &DrawingSettings::new(&["DepthOnly".into()]), &opaque)?;
//!
//!     let mut cmd = CommandBuffer::new("GBuffer");
//!     let gbuffer = [
//!         cmd.get_temporary("_GBuffer0", width, height, Format::Rgba8Srgb),
//!         cmd.get_temporary("_GBuffer1", width, height, Format::Rgb10a2),
//!         cmd.get_temporary("_GBuffer2", width, height, Format::Rgba8),
//!         cmd.get_temporary("_GBuffer3", width, height, Format::R11g11b10f),
//!     ];
//!     cmd.set_targets(&gbuffer, Some(&depth));
//!     context.execute(&cmd)?;
//!     context.draw_renderers(results, &DrawingSettings::new(&["GBuffer".into()]), &opaque)?;
//!
//!     let mut cmd = CommandBuffer::new("Lighting");
//!     cmd.set_targets(&[color.into()], None);
//!     cmd.draw_fullscreen(lighting, "Lighting");
//!     context.execute(&cmd)?;
//!     context.submit()
//! }
//! ```

mod base;
/// cbindgen:ignore
pub mod capture;
mod command;
mod context;
#[cfg(feature = "deferred")]
pub mod deferred;
mod diagnostics;
pub mod ffi;
mod plan;
mod scene;
mod shader;
mod vulkan;

pub use base::{
    AnyCase, ClipSpace, Error, Format, Id, Limits, Rect, Result, ScopeStatistics, Statistics, Status, Strided,
    UploadStatistics, View, Winding,
};
pub use command::{
    BackBuffer, Clear, CommandBuffer, CullingResults, DepthOrder, DrawDesc, DrawingSettings, FilteringSettings,
    OcclusionHistory, Readback, ReadbackLayout, RenderStateBlock, Slice, SortingCriteria, Subset, Target,
    TemporaryDesc, TemporarySize,
};
pub use context::{Context, ContextDesc, FrameCapture, Window, WindowDesc};
pub use diagnostics::{BatchBreak, BatchExplanation, RendererExplanation, Verdict};
pub use scene::{
    AnimationClip, AnimationClipDesc, BatchingMode, Bounds, Buffer, Filter, IndexType, Indices, InstanceValues,
    Instancer, InstancerDesc, LodGroupDesc, LodLevel, Material, Mesh, MeshDesc, ObjectBlock, ObjectUpload, Playback,
    Renderer, RendererDesc, Sampler, Semantic, ShadowCasting, SkinDesc, Submesh, Texture, TextureDesc, Topology,
    Transform, VertexAttribute, VertexFormat, Wrap,
};
pub use shader::{
    Blend, BlendFactor, BlendOp, BlendState, Color, CullMode, DefaultTexture, DepthBias, DepthState, DepthTest,
    MaterialDefault, ObjectLayout, ObjectProperty, PassDesc, PropertyDesc, PropertyKey, PropertyType, PropertyValue,
    RenderState, Shader, ShaderDesc, StencilFace, StencilOp, StencilState, StencilTest, TextureKind, Value, ValueType,
    VariantDesc,
};
pub use vulkan::{DeviceFit, DeviceInfo, Diagnostics, NativeWindow, VulkanDevice, VulkanFeatures, VulkanImage};
pub use {ash, glam, raw_window_handle};
