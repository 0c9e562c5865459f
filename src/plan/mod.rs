//! Turns a submit's commands into a script that the GPU layer can follow blindly.
//!
//! One walk over the commands checks them, merges neighbouring uses of the same targets, folds clears into load
//! operations and derives barriers. It never reorders draws. What it changes that outlives the submit (globals and
//! image states) is undone by `finish` unless the script ran.

mod bindings;
mod breaks;
mod buffers;
mod culler;
mod culls;
mod draws;
mod figures;
mod geometry;
mod globals;
mod hazards;
mod holes;
mod journal;
mod listed;
mod lists;
mod occlusion;
mod pre_z;
mod renderers;
mod runs;
mod scopes;
mod script;
mod segments;
mod singles;
mod sort;
mod sorted;
mod targets;
mod temporaries;
mod transfers;
mod verdicts;
mod views;

pub(crate) use breaks::Breaks;
pub use breaks::{BatchBreak, BatchExplanation};
pub(crate) use culls::{Cull, CullBatch, CullJob, Culling, Fill, PlacedCull, Sieve};
pub use figures::{ScopeStatistics, UploadStatistics};
pub(crate) use geometry::{Culled, Geometry, Listed, Single, Source};
pub(crate) use hazards::{Barrier, Sharing, Usage};
pub(crate) use journal::{CulledRange, Journal, Watch};
pub(crate) use listed::{ListMemory, ListTotals, ListedCommand};
pub(crate) use script::{
    Area, Attachment, Bound, Call, Draw, Groups, OcclusionResolve, Page, Plane, Read, Region, RenderingScope, Script,
    Sort, Step,
};
pub(crate) use segments::{Segment, SegmentCopy, Span};
pub(crate) use verdicts::Hearing;
pub use verdicts::{RendererExplanation, Verdict};

use crate::base::{Error, Id, Result, SplitTime, Status, ensure, fail};
use crate::command::{Command, Stream};
use crate::scene::{Scene, Texture, TextureDesc};

/// Makes the textures that planning turns out to need.
pub(crate) type CreateTexture<'a> = &'a mut dyn FnMut(&TextureDesc) -> Result<Texture>;

/// When something pooled was last used.
#[derive(Clone, Copy, Default)]
struct Clock {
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
    pub script: Script,
    pub hazards: hazards::Hazards,
    pub temporaries: temporaries::Temporaries,
    /// The script will only be read for its pipelines, so nothing need be bound.
    pub is_warming_up: bool,
    clock: Clock,
    /// The frame's time, and the time since the frame before.
    time: [f32; 2],
    split_time: SplitTime,
    plans: runs::Plans,
    globals: globals::Globals,
    targets: targets::Targets,
    scope: Option<scopes::OpenScope>,
    views: views::Views,
    culls: culls::Culls,
    list_scratch: listed::Scratch,
    pre_z: pre_z::PreZ,
    buffers: buffers::BufferHazards,
    /// The readback that counts the next draw command's fragments.
    counter: Option<u32>,
    /// The profiling scopes that are open, outermost first.
    labels: Vec<Id>,
}

/// What planning reads, beside the planner's own state.
struct Inputs<'a> {
    scene: &'a Scene,
    stream: &'a Stream,
    create: CreateTexture<'a>,
    lists: &'a mut dyn ListMemory,
}

impl Planner {
    pub fn new(uniform_alignment: usize, counted_limit: usize) -> Self {
        let mut planner = Self { script: Script::new(uniform_alignment), ..Self::default() };
        planner.culls.counted_limit = counted_limit as u32;
        planner
    }

    pub fn begin_frame(&mut self, time: f64, delta: f64) {
        self.clock.frame += 1;
        (self.time, self.split_time) = ([time as f32, delta as f32], SplitTime::new(time));
        self.temporaries.age(self.clock);
    }

    /// Fills `script`. Whether or not this succeeds, `finish` must follow.
    pub fn plan(
        &mut self,
        scene: &Scene,
        stream: &Stream,
        create: CreateTexture,
        lists: &mut dyn ListMemory,
    ) -> Result<()> {
        let (mut inputs, is_watched) = (Inputs { scene, stream, create, lists }, self.script.journal.is_on());
        self.script.culling.slot_count = scene.renderers.identities.slot_count() as u32;
        self.script.begin_segments();
        if is_watched {
            self.open_journal();
        }
        for (index, command) in stream.list.commands.iter().enumerate() {
            self.apply(command, &mut inputs).map_err(|error| self.locate(error, stream, index))?;
            if is_watched {
                self.note(index, &mut inputs)?;
            }
        }
        self.close_scope();
        self.buffers.end_script(&mut self.script);
        // To the host, a present is no submit.
        let presented = match &stream.list.commands[..] {
            [Command::Present(_, image)] => Some(image.index()),
            _ => None,
        };
        self.hazards.hand_back(presented, &mut self.script);
        self.culls.finish(scene, &mut self.script)?;
        self.script.end_segments();
        if is_watched {
            self.close_journal(&mut inputs)?;
        }
        ensure!(self.counter.is_none(), InvalidCommand, "a fragment count was requested, but no draw follows it");
        self.labels.last().map_or(Ok(()), |name| fail!(InvalidCommand, "scope {name:?} does not end in this submit"))
    }

    /// Names the command at fault.
    #[cold]
    fn locate(&self, error: Error, stream: &Stream, index: usize) -> Error {
        let mut error = error.within(stream.describe(index));
        if let Some(name) = self.labels.last() {
            error = error.within(format_args!("scope {name:?}"));
        }
        if error.status() == Status::InvalidArgument { error.with_status(Status::InvalidCommand) } else { error }
    }

    fn apply(&mut self, command: &Command, inputs: &mut Inputs) -> Result<()> {
        let (scene, stream) = (inputs.scene, inputs.stream);
        match command {
            Command::GetTemporary(name, desc) => self.get_temporary(*name, desc, inputs),
            Command::ReleaseTemporary(target) => self.release_temporary(target),
            Command::SetCameraSize(width, height) => self.set_camera_size(*width, *height, scene),
            Command::SetTargets { colors, depth, read_only } => {
                self.set_targets(colors, depth.as_ref(), *read_only, scene)
            }
            Command::SetViewport(viewport) => self.set_viewport(*viewport, scene),
            Command::SetScissor(scissor) => self.set_scissor(*scissor),
            Command::Clear(clear) => self.clear(clear),
            Command::Resolve(source, destination) => self.resolve(source, destination, scene),
            &Command::SetViewMatrices(view, projection) => self.set_view_matrices(view, projection),
            Command::SetView(view) => self.set_view(view.as_ref()),
            Command::SetGlobal(name, global) => self.globals.set(*name, global.as_ref(), &scene.owner),
            Command::SetKeyword(keyword, enabled) => {
                self.globals.set_keyword(*keyword, *enabled);
                Ok(())
            }
            Command::Cull(camera) => self.add_camera(&stream.cameras[*camera]),
            Command::ResolveOcclusion(camera) => self.resolve_occlusion(*camera, inputs),
            Command::DrawRenderers(request) => self.draw_renderers(&stream.requests[*request], inputs),
            Command::Draw(draw) => self.draw_single(draw, inputs),
            Command::DrawFullscreen { material, pass_tag } => self.draw_fullscreen(material, *pass_tag, inputs),
            Command::Dispatch { material, pass_tag, groups } => self.dispatch(material, *pass_tag, groups, inputs),
            Command::Blit { source, destination, flip } => self.blit(source, destination, *flip, scene),
            Command::BlitWith { source, destination, material, pass_tag } => {
                self.blit_with((source, destination), material, *pass_tag, inputs)
            }
            Command::CopyTexture { source, area, destination, at } => {
                self.copy_texture((source, *area), (destination, *at), scene)
            }
            Command::GenerateMips(target) => self.generate_mips(target, scene),
            Command::UpdateBuffer { destination, size, data } => {
                self.update_buffer(destination, *size, &stream.list.bytes[data.clone()], scene)
            }
            Command::CopyBuffer { source, destination, size } => self.copy_buffer(source, destination, *size, scene),
            Command::BeginScope(name) => {
                self.labels.push(*name);
                self.script.steps.push(Step::BeginLabel(*name));
                Ok(())
            }
            Command::EndScope => {
                ensure!(self.labels.pop().is_some(), InvalidCommand, "no scope has begun in this submit");
                self.script.steps.push(Step::EndLabel);
                Ok(())
            }
            Command::Readback(readback, source) => self.readback(readback, source, inputs),
            Command::Present(back_buffer, image) => self.present(back_buffer, image, scene),
        }
    }

    /// Ends the submit. Unless the script `ran`, it leaves no trace.
    pub fn finish(&mut self, ran: bool) {
        self.hazards.finish(if ran { &[] } else { &self.script.barriers });
        self.globals.finish(ran);
        self.temporaries.finish(ran);
        if ran {
            self.clock.submit += 1;
            self.temporaries.age(self.clock);
            self.plans.age(self.clock);
        }
        self.targets.clear();
        self.views.reset();
        self.culls.reset();
        self.pre_z.finish(ran, self.clock);
        self.buffers.reset();
        self.labels.clear();
        (self.scope, self.counter) = (None, None);
        self.script.clear();
    }
}
