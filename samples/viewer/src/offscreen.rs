//! Draws one frame without a window, and reads its GBuffer back through a renderer feature.

use std::path::Path;
use std::sync::mpsc::{Sender, channel};

use anyhow::{Context as _, Result};
use scoria::deferred::{
    Camera, DebugView, DeferredPipeline, PassContext, PassQueue, RenderPass, RenderPassEvent, RendererFeature, gbuffer,
};
use scoria::{Context, Readback, Target, TextureDesc, View};

use crate::options::{Options, Size};
use crate::pictures::{self, GBuffer};
use crate::studio;

/// Asks for the four targets once they are drawn, and sends the requests out with their size.
struct ReadGBuffer(Sender<([Readback; 4], (u32, u32))>);

impl RendererFeature for ReadGBuffer {
    fn add_passes(&mut self, _: &Camera, _: usize, queue: &mut PassQueue) -> scoria::Result<()> {
        let pass = RenderPass::new("Read the GBuffer", RenderPassEvent::BeforeLighting);
        queue.enqueue(&RenderPass { inputs: &gbuffer(), ..pass })
    }

    // A readback takes its place in the frame like any command.
    fn execute(&mut self, _: usize, pass: &PassContext) -> scoria::Result<()> {
        let request = |name| pass.context.request_texture_readback(Target::Temporary(name), 0, 0);
        let [albedo, normal, surface, emission] = gbuffer().map(request);
        self.0.send(([albedo?, normal?, surface?, emission?], pass.size)).ok();
        Ok(())
    }
}

/// Writes the GBuffer's pictures, and with `is_lit` the finished frame too. Returns the number of draw calls.
pub fn save(
    context: &Context,
    mut pipeline: DeferredPipeline,
    view: View,
    options: &Options,
    is_lit: bool,
    folder: &Path,
) -> Result<u64> {
    let (size, (sender, requests)) = (options.size, channel());
    pipeline.add_feature("GBuffer readback", u32::MAX, Box::new(ReadGBuffer(sender)))?;
    let desc = TextureDesc { name: "picture", target: true, ..TextureDesc::default() };
    let target = context.create_texture(&TextureDesc { width: size.width, height: size.height, ..desc })?;

    // With a debug view the frame ends before the lighting.
    let debug_view = if is_lit { DebugView::None } else { DebugView::Albedo };
    context.begin_frame(0.0)?;
    if options.capture.is_some() {
        context.begin_capture(true)?;
    }
    let statistics =
        pipeline.render(context, &[Camera { debug_view, shadows: is_lit, ..studio::camera(view, &target) }])?;
    if let Some(folder) = &options.capture {
        context.end_capture()?.save(folder)?;
    }

    // `read` waits for the data; a game would poll `is_ready`.
    let (readbacks, (width, height)) = requests.try_recv().context("the GBuffer's pass did not run")?;
    let [albedo, normal, surface, emission] = readbacks.map(|readback| context.read(&readback));
    let size_drawn = Size { width, height };
    GBuffer { size: size_drawn, albedo: albedo?, normal: normal?, surface: surface?, emission: emission? }
        .save(folder)?;
    if is_lit {
        let readback = context.request_texture_readback(&target, 0, 0)?;
        context.submit()?;
        pictures::save(&folder.join("lit.png"), &context.read(&readback)?, size)?;
    }
    Ok(statistics.draw_calls)
}
