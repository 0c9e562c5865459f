//! Turns a submit's commands into a script that the GPU layer can follow blindly.
//!
//! One walk over the commands checks them, merges neighbouring uses of the same targets, folds clears into load
//! operations and derives barriers. It never reorders draws. What it changes that outlives the submit (globals and
//! image states) is undone by `finish` unless the script ran.

mod draws;
mod passes;
mod renderers;
mod script;

pub(crate) use passes::{Barrier, Sharing, Usage};
pub(crate) use renderers::{
    Cull, CullBatch, CullJob, Culling, Fill, Frustum, ListMemory, ListedCommand, PlacedCull, VisibilityMask,
};
pub(crate) use script::{
    Area, Attachment, Bound, Call, Culled, CulledRange, Draw, Geometry, Listed, OcclusionResolve, Page, Plane, Read,
    Region, RenderPass, Script, Segment, SegmentCopy, Single, Step, VertexSource, Watch, Workgroups,
};

use self::draws::{Draws, Globals, Views};
use self::passes::{Passes, set_camera_size};
use self::renderers::RendererCuller;
use crate::base::{Error, Result, SplitTime, Status, ensure, fail};
use crate::command::{self, Command, Stream};
use crate::scene::{Scene, Texture, TextureDesc};

/// Makes the textures that planning turns out to need.
pub(crate) type CreateTexture<'a> = &'a mut dyn FnMut(&TextureDesc) -> Result<Texture>;

/// When something pooled was last used.
#[derive(Clone, Copy, Default)]
pub(crate) struct Clock {
    frame: u64,
    submit: u64,
}

impl Clock {
    /// Submits count too, so that pools also age for a host that never begins a frame.
    fn is_recent(self, now: Self) -> bool {
        now.frame - self.frame <= 4 && now.submit - self.submit <= 64
    }
}

#[derive(Default)]
pub(crate) struct Planner {
    pub passes: Passes,
    /// The script will only be read for its pipelines, so nothing need be bound.
    pub is_warming_up: bool,
    globals: Globals,
    views: Views,
    renderers: RendererCuller,
}

/// What planning reads, beside the planner's own state.
pub(crate) struct Inputs<'a> {
    scene: &'a Scene,
    stream: &'a Stream,
    create: CreateTexture<'a>,
    lists: &'a mut dyn ListMemory,
}

impl Planner {
    pub fn new(uniform_alignment: usize, counted_limit: usize) -> Self {
        let mut planner = Self::default();
        planner.passes.script = Script::new(uniform_alignment);
        planner.renderers.culls.counted_limit = counted_limit as u32;
        planner
    }

    pub fn begin_frame(&mut self, time: f64, delta: f64) {
        (self.views.time, self.views.split_time) = ([time as f32, delta as f32], SplitTime::new(time));
        self.passes.clock.frame += 1;
        self.passes.temporaries.age(self.passes.clock);
    }

    /// Fills the script. Whether or not this succeeds, `finish` must follow.
    pub fn plan(
        &mut self,
        scene: &Scene,
        stream: &Stream,
        create: CreateTexture,
        lists: &mut dyn ListMemory,
    ) -> Result<()> {
        let (mut inputs, is_watched) = (Inputs { scene, stream, create, lists }, self.passes.script.journal.is_on());
        self.passes.script.culling.slot_count = scene.renderers.identities.slot_count() as u32;
        self.passes.script.begin_segments();
        if is_watched {
            self.passes.script.open_journal();
        }
        for (index, command) in stream.list.commands.iter().enumerate() {
            self.apply(command, &mut inputs).map_err(|error| self.locate(error, stream, index))?;
            if is_watched {
                self.passes.script.note_command(index, &mut inputs)?;
            }
        }
        // To the host, a present is no submit.
        self.passes.end_script(match &stream.list.commands[..] {
            [Command::Present(_, image)] => Some(image.index()),
            _ => None,
        })?;
        self.renderers.culls.finish(scene, &mut self.passes.script)?;
        self.passes.script.end_segments();
        if is_watched {
            self.passes.script.close_journal(&mut inputs)?;
        }
        let unended = self.passes.script.labels.last();
        unended.map_or(Ok(()), |name| fail!(InvalidCommand, "scope {name:?} does not end in this submit"))
    }

    /// Names the command at fault.
    #[cold]
    fn locate(&self, error: Error, stream: &Stream, index: usize) -> Error {
        let mut error = error.within(stream.describe(index));
        if let Some(name) = self.passes.script.labels.last() {
            error = error.within(format_args!("scope {name:?}"));
        }
        if error.status() == Status::InvalidArgument { error.with_status(Status::InvalidCommand) } else { error }
    }

    fn apply(&mut self, command: &Command, inputs: &mut Inputs) -> Result<()> {
        let Self { passes, globals, views, renderers, is_warming_up } = self;
        let (scene, stream) = (inputs.scene, inputs.stream);
        let draws = &mut Draws { scene, stream, passes, globals, views, is_warming_up: *is_warming_up };
        let Draws { passes, globals, views, .. } = draws;
        match command {
            Command::GetTemporary(name, desc) => passes.get_temporary(*name, desc, globals, inputs),
            Command::ReleaseTemporary(target) => passes.release_temporary(target),
            Command::SetCameraSize(width, height) => set_camera_size(globals, *width, *height, scene),
            Command::SetTargets { colors, depth, read_only } => {
                passes.set_targets(colors, depth.as_ref(), *read_only, scene)
            }
            Command::SetViewport(viewport) => passes.targets.set_viewport(*viewport, scene),
            Command::SetScissor(scissor) => passes.targets.set_scissor(*scissor),
            Command::Clear(clear) => passes.clear(clear),
            Command::Resolve(source, destination) => passes.resolve(source, destination, scene),
            &Command::SetViewMatrices(view, projection) => {
                views.set_view_matrices(view, projection, &mut passes.script)
            }
            Command::SetView(view) => views.set_view(view.as_ref(), &mut passes.script),
            Command::SetGlobal(name, global) => globals.set(*name, global.as_ref(), &scene.owner),
            Command::SetKeyword(keyword, enabled) => {
                globals.set_keyword(*keyword, *enabled);
                Ok(())
            }
            Command::Cull(camera) => views.use_camera(*camera, stream, &mut passes.script),
            Command::ResolveOcclusion(camera) => draws.resolve_occlusion(*camera, &mut renderers.culls),
            Command::DrawRenderers(request) => renderers.draw(&stream.requests[*request], draws, inputs.lists),
            Command::Draw(draw) => draws.draw_single(draw),
            Command::DrawFullscreen { material, pass_tag } => draws.draw_fullscreen(material, *pass_tag),
            Command::Dispatch { material, pass_tag, groups } => draws.dispatch(material, *pass_tag, groups),
            Command::Blit { source, destination, flip } => passes.blit(source, destination, *flip, scene),
            Command::BlitWith { source, destination, material, pass_tag } => {
                draws.blit_with((source, destination), material, *pass_tag)
            }
            Command::CopyTexture { source, area, destination, at } => {
                passes.copy_texture((source, *area), (destination, *at), scene)
            }
            Command::GenerateMips(target) => passes.generate_mips(target, scene),
            Command::UpdateBuffer { destination, size, data } => {
                passes.update_buffer(destination, *size, &stream.list.bytes[data.clone()], scene)
            }
            Command::CopyBuffer { source, destination, size } => passes.copy_buffer(source, destination, *size, scene),
            Command::BeginScope(name) => {
                passes.script.labels.push(*name);
                passes.script.steps.push(Step::BeginLabel(*name));
                Ok(())
            }
            Command::EndScope => {
                ensure!(passes.script.labels.pop().is_some(), InvalidCommand, "no scope has begun in this submit");
                passes.script.steps.push(Step::EndLabel);
                Ok(())
            }
            Command::Readback(readback, source) => match (readback.index(), source) {
                (readback, command::Source::VisibleRenderers { camera, filter }) => {
                    renderers.read_visible(readback, *camera, filter, draws)
                }
                (readback, command::Source::FragmentCount) => passes.count_fragments(readback),
                (readback, command::Source::Buffer(buffer)) => passes.read_buffer(readback, buffer, scene),
                (readback, command::Source::Texture { target, mip, layer }) => {
                    passes.read_texture(readback, target, (*mip, *layer), scene)
                }
            },
            Command::Present(back_buffer, image) => passes.present(back_buffer, image, scene),
        }
    }

    /// Ends the submit. Unless the script `ran`, it leaves no trace.
    pub fn finish(&mut self, ran: bool) {
        self.passes.finish(ran);
        self.globals.finish(ran);
        if ran {
            self.renderers.plans.age(self.passes.clock);
        }
        self.renderers.culls.reset();
        self.views.reset();
    }
}
