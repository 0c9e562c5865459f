//! Render passes and transfers: what the targets are, what each texture holds, and the barriers between their uses.

mod buffers;
mod hazards;
mod render_passes;
mod targets;
mod temporaries;
mod transfers;

pub(crate) use hazards::{Barrier, Sharing, Usage};
pub(crate) use temporaries::set_camera_size;

use self::buffers::BufferHazards;
use self::hazards::Hazards;
use self::render_passes::OpenRenderPass;
use self::targets::Targets;
use self::temporaries::Temporaries;
use super::Clock;
use super::draws::PreZ;
use super::script::Script;
use crate::base::{Result, ensure};

#[derive(Default)]
pub(crate) struct Passes {
    pub script: Script,
    pub hazards: Hazards,
    pub temporaries: Temporaries,
    pub(super) buffers: BufferHazards,
    pub(super) targets: Targets,
    pub(super) open: Option<OpenRenderPass>,
    pub(super) pre_z: PreZ,
    /// The readback that counts the next draw command's fragments.
    pub(super) counter: Option<u32>,
    pub(super) clock: Clock,
}

impl Passes {
    /// Ends the last render pass, and gives the host its textures back: all of them, or only the one that is presented.
    pub(super) fn end_script(&mut self, presented: Option<u32>) -> Result<()> {
        self.close_render_pass();
        self.buffers.end_script(&mut self.script);
        self.hazards.release_shared(presented, &mut self.script);
        ensure!(self.counter.is_none(), InvalidCommand, "a fragment count was requested, but no draw follows it");
        Ok(())
    }

    /// Ends the submit. Unless the script `ran`, it leaves no trace.
    pub(super) fn finish(&mut self, ran: bool) {
        self.hazards.finish(if ran { &[] } else { &self.script.barriers });
        self.temporaries.finish(ran);
        if ran {
            self.clock.submit += 1;
            self.temporaries.age(self.clock);
        }
        self.targets.clear();
        self.pre_z.finish(ran, self.clock);
        self.buffers.reset();
        (self.open, self.counter) = (None, None);
        self.script.clear();
    }
}
