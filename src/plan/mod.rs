//! Turns a submit's commands into a script that the GPU layer can follow blindly.
//!
//! One walk over the commands checks them, merges neighbouring uses of the same targets, folds clears into load
//! operations and derives barriers. It never reorders draws. What it changes that outlives the submit (globals and
//! image states) is undone by `finish` unless the script ran.

mod bindings;
mod draws;
mod globals;
mod hazards;
mod runs;
mod script;
mod targets;
mod temporaries;
mod transfers;

pub(crate) use hazards::{Barrier, Sharing, Usage};
pub(crate) use script::{Attachment, Bound, Cull, Draw, Geometry, Read, Scope, Script, Step};

use crate::base::{Result, Status, ensure};
use crate::command::{Command, Global, Stream, Target};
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
    clock: Clock,
    /// The frame's time, and the time since the frame before.
    time: [f32; 2],
    plans: runs::Plans,
    globals: globals::Globals,
    targets: targets::Targets,
    draws: draws::Draws,
    /// By texel, then by kind; each is made when it is first needed.
    default_textures: [[Option<Texture>; 3]; 3],
}

/// What planning reads, beside the planner's own state.
struct Inputs<'a> {
    scene: &'a Scene,
    stream: &'a Stream,
    create: CreateTexture<'a>,
}

impl Planner {
    pub fn new(uniform_alignment: usize) -> Self {
        Self { script: Script::new(uniform_alignment), ..Self::default() }
    }

    pub fn begin_frame(&mut self, time: f64, delta: f64) {
        self.clock.frame += 1;
        self.time = [time as f32, delta as f32];
        self.temporaries.age(self.clock);
    }

    /// Fills `script`. Whether or not this succeeds, `finish` must follow.
    pub fn plan(&mut self, scene: &Scene, stream: &Stream, create: CreateTexture) -> Result<()> {
        let mut inputs = Inputs { scene, stream, create };
        for (index, command) in stream.commands.iter().enumerate() {
            self.apply(command, &mut inputs).map_err(|error| {
                let error = error.within(stream.describe(index));
                if error.status() == Status::InvalidArgument {
                    error.with_status(Status::InvalidCommand)
                } else {
                    error
                }
            })?;
        }
        self.close_scope();
        self.hazards.hand_back(&mut self.script);
        ensure!(self.draws.counter.is_none(), InvalidCommand, "a fragment count was requested, but no draw follows it");
        Ok(())
    }

    fn apply(&mut self, command: &Command, inputs: &mut Inputs) -> Result<()> {
        match command {
            &Command::GetTemporary { name, width, height, format } => {
                self.get_temporary(name, (width, height, format), inputs.create)?;
                self.globals.set(name, Some(&Global::Texture(Target::Temporary(name), None)), &inputs.scene.owner)
            }
            Command::ReleaseTemporary(target) => self.release_temporary(target),
            Command::SetTargets { colors, depth } => self.set_targets(colors, depth.as_ref(), inputs.scene),
            Command::Clear(clear) => self.clear(clear),
            Command::SetGlobal(name, global) => self.globals.set(*name, global.as_ref(), &inputs.scene.owner),
            Command::SetKeyword(keyword, enabled) => {
                self.globals.set_keyword(*keyword, *enabled);
                Ok(())
            }
            Command::Cull(camera) => self.add_camera(&inputs.stream.cameras[*camera]),
            Command::DrawRenderers(request) => self.draw_renderers(request, inputs),
            Command::DrawFullscreen { material, pass_tag } => self.draw_fullscreen(material, *pass_tag, inputs),
            Command::Blit { source, destination, flip } => self.blit(source, destination, *flip, inputs.scene),
            Command::Readback(readback, source) => self.readback(readback, source, inputs.scene),
            Command::Present(back_buffer, image) => self.present(back_buffer, image, inputs.scene),
        }
    }

    /// Ends the submit. Unless the script `ran`, it leaves no trace.
    pub fn finish(&mut self, ran: bool) {
        self.hazards.finish(if ran { &[] } else { &self.script.barriers });
        self.globals.finish(ran);
        self.clock.submit += 1;
        self.temporaries.release_all(self.clock);
        self.plans.age(self.clock);
        self.targets.reset();
        self.draws.reset();
        self.script.clear();
    }
}
