//! Draws and dispatches. Each piece of state is set only where it differs from the one before.

use ash::vk;

use super::bindings::Sets;
use super::geometry::BoundStreams;
use super::recorder::Recorder;
use super::{Encoder, changes};
use crate::base::Result;
use crate::plan::{Area, Call, Draw, Workgroups};
use crate::scene::Store;
use crate::shader::{CullMode, DepthTest, RenderState, StencilState};
use crate::vulkan::pipelines::{PipelineState, TargetFormats};

/// What the command buffer has bound.
#[derive(Default)]
pub(crate) struct DrawState {
    pub targets: TargetFormats,
    pub area: Option<Area>,
    pub graphics: Sets,
    pub compute: Sets,
    /// The binds of descriptor sets with dynamic offsets so far.
    pub dynamic_binds: u32,
    pub streams: BoundStreams,
    pub dynamic: Dynamic,
}

impl Encoder<'_> {
    pub(super) fn record_draw(&mut self, draw @ Draw { call, geometry, .. }: &Draw) -> Result<()> {
        let (scene, targets) = (self.frame.scene, self.state.targets);
        let (shader, state) = (&scene.materials.data[call.material].shader, PipelineState::new(draw, targets, scene));
        let pipeline = self.resources.pipelines.get(shader, call.program, Some(state))?;
        self.state.dynamic.set(&mut self.recorder, *pipeline.raw, draw);
        self.bind_sets(vk::PipelineBindPoint::GRAPHICS, &pipeline.layout, call, geometry.has_own_transform())?;
        self.draw_geometry(geometry, &state);
        Ok(())
    }

    pub(super) fn record_dispatch(&mut self, call: &Call, groups: Workgroups) -> Result<()> {
        let shader = &self.frame.scene.materials.data[call.material].shader;
        let pipeline = self.resources.pipelines.get(shader, call.program, None)?;
        self.bind_sets(vk::PipelineBindPoint::COMPUTE, &pipeline.layout, call, false)?;
        let (recorder, stores) = (&mut self.recorder, &self.resources.stores);
        recorder.statistics.dispatches += 1;
        let commands = recorder.commands;
        // SAFETY: everything that the pipeline reads is bound, and the planner checked the counts or their offset.
        unsafe {
            recorder.api().cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, *pipeline.raw);
            match groups {
                Workgroups::Direct([x, y, z]) => recorder.api().cmd_dispatch(commands, x, y, z),
                Workgroups::Indirect(buffer, offset) => {
                    recorder.api().cmd_dispatch_indirect(commands, stores.raw(Store::Buffer(buffer)), offset)
                }
            }
        }
        Ok(())
    }
}

/// The graphics pipeline, and the states that every one leaves dynamic.
#[derive(Default)]
pub(crate) struct Dynamic {
    pipeline: Option<vk::Pipeline>,
    cull_mode: Option<CullMode>,
    clockwise: Option<bool>,
    depth_test: Option<DepthTest>,
    depth_write: Option<bool>,
    bias: Option<[f32; 2]>,
    stencil: Option<StencilState>,
}

impl Dynamic {
    fn set(&mut self, recorder: &mut Recorder, pipeline: vk::Pipeline, draw: &Draw) {
        let (commands, &RenderState { depth, stencil, cull, bias, .. }) = (recorder.commands, &draw.state);
        // SAFETY: the pipeline lives until this submit has finished, and has these states dynamic.
        unsafe {
            if changes(&mut self.pipeline, pipeline) {
                recorder.statistics.set_pass_calls += 1;
                recorder.api().cmd_bind_pipeline(commands, vk::PipelineBindPoint::GRAPHICS, pipeline);
            }
            if changes(&mut self.cull_mode, cull) {
                recorder.api().cmd_set_cull_mode(commands, cull.into());
            }
            if changes(&mut self.clockwise, draw.clockwise) {
                let front = if draw.clockwise { vk::FrontFace::CLOCKWISE } else { vk::FrontFace::COUNTER_CLOCKWISE };
                recorder.api().cmd_set_front_face(commands, front);
            }
            if changes(&mut self.depth_test, depth.test) {
                recorder.api().cmd_set_depth_compare_op(commands, depth.test.into());
            }
            if changes(&mut self.depth_write, depth.write) {
                recorder.api().cmd_set_depth_write_enable(commands, depth.write);
            }
            if changes(&mut self.bias, [bias.steps, bias.slope]) {
                recorder.api().cmd_set_depth_bias_enable(commands, bias.steps != 0.0 || bias.slope != 0.0);
                // Under reverse-Z, away from the camera is down.
                recorder.api().cmd_set_depth_bias(commands, -bias.steps, 0.0, -bias.slope);
            }
        }
        if changes(&mut self.stencil, stencil) {
            set_stencil(recorder, &stencil);
        }
    }
}

fn set_stencil(recorder: &Recorder, stencil: &StencilState) {
    use vk::StencilFaceFlags as Faces;
    let commands = recorder.commands;
    // SAFETY: every pipeline has these states dynamic.
    unsafe {
        recorder.api().cmd_set_stencil_test_enable(commands, stencil.is_on());
        if !stencil.is_on() {
            return;
        }
        for (faces, face) in [(Faces::FRONT, stencil.front), (Faces::BACK, stencil.back)] {
            let [fail, pass, depth_fail] = [face.fail, face.pass, face.depth_fail].map(Into::into);
            recorder.api().cmd_set_stencil_op(commands, faces, fail, pass, depth_fail, face.test.into());
        }
        recorder.api().cmd_set_stencil_reference(commands, Faces::FRONT_AND_BACK, stencil.reference & 0xFF);
        recorder.api().cmd_set_stencil_compare_mask(commands, Faces::FRONT_AND_BACK, stencil.read_mask & 0xFF);
        recorder.api().cmd_set_stencil_write_mask(commands, Faces::FRONT_AND_BACK, stencil.write_mask & 0xFF);
    }
}
