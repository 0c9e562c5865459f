//! Shows a glTF model in a window, or writes its GBuffer as PNG files.
//!
//! `scene` hands the model to Scoria, `player` poses it, `frame` scripts the passes, and `window` puts them on the
//! screen. The rest makes no calls into Scoria: `model` turns a glTF file into plain data, `camera` makes the view, and
//! `pictures` decodes what comes back.

mod camera;
mod frame;
mod model;
mod options;
mod pictures;
mod player;
mod scene;
mod window;

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context as _, Result, bail};
use clap::Parser;
use scoria::{Context, ContextDesc};

use camera::Camera;
use model::Model;
use options::{Options, Size};
use pictures::GBuffer;

fn main() -> ExitCode {
    let Err(error) = run(&Options::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {}", format!("{error:#}").trim_end().replace(['\r', '\n'], " "));
    ExitCode::FAILURE
}

fn run(options: &Options) -> Result<()> {
    let path = || options.model.display().to_string();
    let model = Model::load(&options.model, options.clip()).with_context(path)?;
    let camera = Camera::new(options, model.bounds(options.time))?;

    let device = options.device.as_deref().unwrap_or_default();
    let context = Context::new(&ContextDesc { device, validation: options.validate, ..ContextDesc::default() })?;
    let mut player = scene::create(&context, model).with_context(path)?;
    player.pose(&context, options.time).with_context(path)?;
    match &options.out {
        Some(folder) => {
            let draw_calls = save_gbuffer(&context, &camera, options.size, folder)?;
            let (renderers, device, folder) = (player.renderer_count(), context.device_name(), folder.display());
            println!("{renderers} renderers in {draw_calls} draw calls on {device}; the pictures are in {folder}");
        }
        None => window::show(&context, player, camera, options)?,
    }
    if let Some(message) = context.diagnostics().next_message() {
        bail!("the validation layer says: {message}");
    }
    Ok(())
}

/// Draws one frame without a window, and returns the number of its draw calls.
fn save_gbuffer(context: &Context, camera: &Camera, size: Size, folder: &Path) -> Result<u64> {
    context.begin_frame(0.0)?;
    let targets = frame::draw_gbuffer(context, &camera.view(size), size)?;

    // A readback takes its place in the frame like any command. `read` waits for it; a game would poll `is_ready`.
    let [albedo, normal, surface, emission] = targets.map(|target| context.request_texture_readback(target, 0, 0));
    let statistics = context.submit()?;
    let gbuffer = GBuffer {
        width: size.width,
        height: size.height,
        albedo: context.read(&albedo?)?,
        normal: context.read(&normal?)?,
        surface: context.read(&surface?)?,
        emission: context.read(&emission?)?,
    };
    gbuffer.save(folder)?;
    Ok(statistics.draw_calls)
}
