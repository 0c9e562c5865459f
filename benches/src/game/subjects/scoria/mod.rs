//! The game on Scoria, through its public, checked C ABI. Every frame records its commands afresh, as a host would.

mod load;

use std::ptr::null;

use anyhow::Result;
use scoria::ffi::*;
use scoria::{Format, Statistics};

use super::{Counts, Subject};
use crate::frame::image::target_bytes;
use crate::frame::scene::Camera;
use crate::frame::subjects::scoria::calls::{check, defaults, id};
use crate::frame::subjects::scoria::load::create_target;
use crate::game::animation::{Events, Frame};
use crate::game::counts::BONES;
use crate::game::picture::{Picture, Probe, target_sizes};
use crate::game::scene::Scene;
use crate::game::views::{Atlas, CASCADE_ATLAS, LAMP_ATLAS, PROBE, Rect};
use load::Loaded;

const LAST_OPAQUE_QUEUE: i32 = 2500;
const FORMATS: [Format; 6] =
    [Format::Rgba8Srgb, Format::Rgb10a2, Format::Rgba8, Format::Depth, Format::Depth, Format::Depth];

struct Scoria {
    context: ScoriaContext,
    cmd: ScoriaCommandBuffer,
    loaded: Loaded,
    movers: Vec<ScoriaRenderer>,
    lamps: usize,
    lights: ScoriaBuffer,
    /// In the order of `target_sizes`.
    targets: [ScoriaTexture; FORMATS.len()],
    /// A readback takes a whole texture, so the probe's texels are copied to this one.
    probe_target: ScoriaTexture,
    readback: Option<ScoriaReadback>,
    probe: Probe,
    time: f64,
    view: ScoriaView,
    drawing: ScoriaDrawingSettings,
    opaque: ScoriaFilteringSettings,
    casters: ScoriaFilteringSettings,
    transparent: ScoriaFilteringSettings,
}

pub fn create(scene: &Scene) -> Result<Box<dyn Subject>> {
    let context = get!(scoria_context_create(null()))?;
    let cmd = get!(scoria_cmd_acquire(context, c"frame".as_ptr()))?;
    let bytes = bytemuck::bytes_of(&scene.lights);
    let lights = get!(scoria_buffer_create(context, c"lights".as_ptr(), bytes.as_ptr().cast(), bytes.len()))?;
    call!(scoria_cmd_set_global_buffer(cmd, id(c"_Lights"), lights))?;
    call!(scoria_execute(context, cmd))?;
    let mut targets = [ScoriaTexture::default(); FORMATS.len()];
    for ((target, format), size) in targets.iter_mut().zip(FORMATS).zip(target_sizes(scene.lamps.len())) {
        *target = create_target(context, format, size)?;
    }
    let all = defaults(scoria_filtering_settings_init);
    let opaque = ScoriaFilteringSettings { max_queue: LAST_OPAQUE_QUEUE, ..all };
    Ok(Box::new(Scoria {
        context,
        cmd,
        loaded: Loaded::new(context, scene)?,
        movers: Vec::new(),
        lamps: scene.lamps.len(),
        lights,
        targets,
        probe_target: create_target(context, Format::Rgba8, (PROBE.width, PROBE.height))?,
        readback: None,
        probe: [0; _],
        time: 0.0,
        view: ScoriaView { reversed_z: 1, ..defaults(scoria_view_init) },
        drawing: ScoriaDrawingSettings { pass_tag_count: 1, ..defaults(scoria_drawing_settings_init) },
        opaque,
        casters: ScoriaFilteringSettings { shadow_casters: 1, ..opaque },
        transparent: ScoriaFilteringSettings { min_queue: LAST_OPAQUE_QUEUE + 1, ..all },
    }))
}

impl Subject for Scoria {
    fn submit(&mut self, frame: &Frame) -> Result<()> {
        let (context, ids, [albedo, normal, material, depth, cascades, lamps]) =
            (self.context, self.loaded.ids, self.targets);
        self.time += 1.0 / 60.0;
        call!(scoria_begin_frame(context, self.time))?;
        self.move_and_pose(frame)?;
        if let Some(events) = &frame.events {
            self.apply(events)?;
        }

        let view = self.view_of(&frame.camera);
        let seen = get!(scoria_cull(context, &raw const view))?;
        self.draw_shadows(cascades, CASCADE_ATLAS, &frame.cascades, seen)?;
        if !frame.lamps.is_empty() {
            self.draw_shadows(lamps, LAMP_ATLAS, frame.lamps, seen)?;
        }
        self.set_targets(&[], depth, SCORIA_CLEAR_DEPTH)?;
        self.draw(seen, ids.depth_only, &self.opaque)?;
        self.set_targets(&[albedo, normal, material], depth, SCORIA_CLEAR_COLOR)?;
        self.draw(seen, ids.gbuffer, &self.opaque)?;
        self.set_targets(&[albedo], depth, 0)?;
        self.draw(seen, ids.forward, &self.transparent)?;
        if frame.events.is_some() {
            self.request_probe(material)?;
        }
        call!(scoria_submit(context))
    }

    fn wait(&mut self) -> Result<()> {
        call!(scoria_context_wait_idle(self.context))
    }

    fn counts(&self) -> Result<Counts> {
        let mut statistics = Statistics::default();
        call!(scoria_context_statistics(self.context, &raw mut statistics, size_of::<Statistics>()))?;
        Ok(Counts { draw_calls: statistics.draw_calls, gpu_bytes: Some(statistics.memory_bytes) })
    }

    fn read(&mut self) -> Result<Picture> {
        Picture::read(self.lamps, self.probe, |target, size| {
            let mut bytes = vec![0u8; target_bytes(size) as usize];
            let readback = get!(scoria_request_texture_readback(self.context, self.targets[target], 0, 0))?;
            call!(scoria_submit(self.context))?;
            call!(scoria_readback_read(readback, bytes.as_mut_ptr().cast(), bytes.len())).map(|()| bytes)
        })
    }
}

impl Scoria {
    fn move_and_pose(&mut self, frame: &Frame) -> Result<()> {
        let renderers = &self.loaded.renderers;
        self.movers.clear();
        self.movers.extend(frame.movers.iter().map(|&object| renderers[object as usize]));
        let (rows, bones) = (frame.transforms.as_ptr().cast(), frame.bones.as_ptr().cast());
        call!(scoria_renderers_set_transforms_3x4(self.movers.as_ptr(), self.movers.len(), 0, rows, 0))?;
        call!(scoria_renderers_set_bones(renderers.as_ptr(), frame.bones.len(), 0, bones, BONES as u32, 0))
    }

    fn apply(&mut self, events: &Events) -> Result<()> {
        if let Some(readback) = self.readback.take() {
            call!(scoria_readback_read(readback, self.probe.as_mut_ptr().cast(), size_of::<Probe>()))?;
            call!(scoria_readback_release(readback))?;
        }
        self.loaded.apply(events)?;
        let lights = events.lights.bytes();
        self.execute(|cmd| call!(scoria_cmd_update_buffer(cmd, self.lights, 0, lights.as_ptr().cast(), lights.len())))
    }

    fn request_probe(&mut self, material: ScoriaTexture) -> Result<()> {
        let [source, target] = [material, self.probe_target].map(|texture| ScoriaSlice { texture, mip: 0, layer: 0 });
        let area = rect(PROBE);
        self.execute(|cmd| {
            call!(scoria_cmd_copy_texture(cmd, &raw const source, &raw const area, &raw const target, 0, 0))
        })?;
        self.readback = Some(get!(scoria_request_texture_readback(self.context, self.probe_target, 0, 0))?);
        Ok(())
    }

    fn draw_shadows(
        &self,
        target: ScoriaTexture,
        atlas: Atlas,
        lights: &[Camera],
        seen: ScoriaCullingResults,
    ) -> Result<()> {
        self.set_targets(&[], target, SCORIA_CLEAR_DEPTH)?;
        for (number, light) in lights.iter().enumerate() {
            let (view, viewport) = (self.view_of(light), rect(atlas.viewport(number)));
            let lit = get!(scoria_cull_shadows(self.context, &raw const view, seen))?;
            self.execute(|cmd| call!(scoria_cmd_set_viewport(cmd, &raw const viewport)))?;
            self.draw(lit, self.loaded.ids.shadow_caster, &self.casters)?;
        }
        Ok(())
    }

    fn set_targets(&self, colors: &[ScoriaTexture], depth: ScoriaTexture, clear: u32) -> Result<()> {
        self.execute(|cmd| {
            call!(scoria_cmd_set_targets(cmd, colors.as_ptr(), colors.len(), &raw const depth))?;
            if clear == 0 { Ok(()) } else { call!(scoria_cmd_clear(cmd, clear, null(), 0.0, 0)) }
        })
    }

    fn draw(&self, results: ScoriaCullingResults, tag: ScoriaId, filtering: &ScoriaFilteringSettings) -> Result<()> {
        let drawing = ScoriaDrawingSettings { pass_tags: &tag, ..self.drawing };
        call!(scoria_draw_renderers(self.context, results, &raw const drawing, &raw const *filtering))
    }

    fn execute(&self, record: impl FnOnce(ScoriaCommandBuffer) -> Result<()>) -> Result<()> {
        call!(scoria_cmd_reset(self.cmd))?;
        record(self.cmd)?;
        call!(scoria_execute(self.context, self.cmd))
    }

    fn view_of(&self, camera: &Camera) -> ScoriaView {
        ScoriaView { view: camera.view.to_cols_array(), projection: camera.projection.to_cols_array(), ..self.view }
    }
}

impl Drop for Scoria {
    fn drop(&mut self) {
        scoria_context_destroy(self.context);
    }
}

fn rect(Rect { x, y, width, height }: Rect) -> scoria::Rect {
    scoria::Rect { x: x as i32, y: y as i32, width, height }
}
