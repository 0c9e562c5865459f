//! Shows a glTF model through the deferred pipeline, in a window or as PNG files.
//!
//! `scene` hands the model to Scoria, `player` poses it, and `lighting` lights it, with its own lamps or in the
//! `studio`. `window` renders it to the screen, and `offscreen` to files. The rest makes no calls into Scoria: `model`
//! turns a glTF file into plain data, `camera` makes the view, `meter` finds the exposure, and `pictures` decodes what
//! comes back.

mod camera;
mod lighting;
mod meter;
mod model;
mod offscreen;
mod options;
mod pictures;
mod player;
mod scene;
mod studio;
mod window;

use std::fs;
use std::process::ExitCode;

use anyhow::{Context as _, Result, bail};
use clap::Parser;
use scoria::deferred::{DeferredPipeline, GbufferLayout, PipelineAsset};
use scoria::{Context, ContextDesc};

use camera::Camera;
use lighting::Lighting;
use model::Model;
use options::Options;
use player::Player;

fn main() -> ExitCode {
    let Err(error) = run(&Options::parse()) else { return ExitCode::SUCCESS };
    eprintln!("error: {}", format!("{error:#}").trim_end().replace(['\r', '\n'], " "));
    ExitCode::FAILURE
}

fn run(options: &Options) -> Result<()> {
    let path = || options.model.display().to_string();
    let model = Model::load(&options.model, options.clip()).with_context(path)?;
    let camera = Camera::new(options, model.bounds(options.time))?;
    let asset = pipeline_asset(options, &camera)?;
    let light_scale = options.light_scale.unwrap_or_else(|| meter::light_scale(&model));
    let Model { images, surfaces, parts, lamps, nodes } = model;
    let lighting = Lighting::new(lamps, light_scale, options.sky);

    let device_name = options.device.as_deref().unwrap_or_default();
    let context = Context::new(&ContextDesc { device_name, validation: options.validate, ..ContextDesc::default() })?;
    let mut pipeline = DeferredPipeline::new(&context, &asset)?;
    let is_lit = options.gbuffer.is_none();
    if is_lit && lighting.sky > 0.0 {
        pipeline.set_sky(&context, Some(&studio::create_sky(&context)?))?;
    }
    let actors = scene::create(&context, images, &surfaces, parts).with_context(path)?;
    let mut player = Player { nodes, actors, lighting };
    player.pose(&context, &mut pipeline, options.time).with_context(path)?;

    match options.folder() {
        Some(folder) => {
            let draw_calls = offscreen::save(&context, pipeline, camera.view(options.size), options, is_lit, folder)?;
            let (renderers, device, folder) = (player.renderer_count(), context.device_name(), folder.display());
            println!("{renderers} renderers in {draw_calls} draw calls on {device}; the pictures are in {folder}");
        }
        None => window::show(&context, pipeline, player, camera, options)?,
    }
    if let Some(message) = context.diagnostics().next_message() {
        bail!("the validation layer says: {message}");
    }
    Ok(())
}

/// The settings from `--pipeline`, or else ones whose shadows fit the model.
fn pipeline_asset(options: &Options, camera: &Camera) -> Result<PipelineAsset> {
    let Some(path) = &options.pipeline else {
        let shadow_distance = camera.reach().clamp(1e-6, 1e9);
        return Ok(PipelineAsset { shadow_size: 2048, shadow_cascades: 2, shadow_distance, ..Default::default() });
    };
    let name = path.display().to_string();
    let mut asset = PipelineAsset::from_toml(&name, &fs::read(path).with_context(|| format!("cannot read {name}"))?)?;
    if options.folder().is_some() {
        // The compact layout has no target for emission.png.
        asset.gbuffer_layout = GbufferLayout::Full;
    }
    Ok(asset)
}
