//! Draws and dispatches. Each piece of state is set only where it differs from the one before.

use ash::vk;

use super::Gpu;
use super::bindings::Sets;
use super::encode::{Frame, changes};
use super::geometry::Streams;
use super::pipelines::{Fixed, TargetFormats};
use super::recorder::Recorder;
use crate::base::Result;
use crate::plan::{Area, Call, Draw, Groups};
use crate::scene::Store;
use crate::shader::{CullMode, DepthTest, RenderState, StencilState};

/// What the command buffer has bound.
pub(super) struct DrawState {
    pub targets: TargetFormats,
    pub area: Option<Area>,
    graphics: Sets,
    compute: Sets,
    streams: Streams,
    dynamic: Dynamic,
}

impl DrawState {
    pub fn new() -> Self {
        let [graphics, compute] = [vk::PipelineBindPoint::GRAPHICS, vk::PipelineBindPoint::COMPUTE].map(Sets::new);
        let (targets, area, streams, dynamic) = Default::default();
        Self { targets, area, graphics, compute, streams, dynamic }
    }

    pub fn dynamic_binds(&self) -> u32 {
        self.graphics.dynamic_binds + self.compute.dynamic_binds
    }

    /// A built-in kernel binds its own set.
    pub fn forget_compute(&mut self) {
        self.graphics.dynamic_binds += std::mem::replace(&mut self.compute, Self::new().compute).dynamic_binds;
    }

    /// A new command buffer has nothing bound.
    pub fn forget_bindings(&mut self) {
        *self = Self { targets: self.targets, area: self.area, ..Self::new() };
    }
}

impl Gpu {
    pub(super) fn record_draw(
        &mut self,
        recorder: &mut Recorder,
        frame: &Frame,
        state: &mut DrawState,
        draw: &Draw,
    ) -> Result<()> {
        let (shader, fixed) =
            (&frame.scene.materials.data[draw.call.material].shader, Fixed::new(draw, state.targets, frame.scene));
        let pipeline = self.pipelines.get(shader, draw.call.program, Some(fixed))?;
        state.dynamic.set(recorder, *pipeline.raw, draw);
        self.bind_sets(
            recorder,
            frame,
            &mut state.graphics,
            &pipeline.layout,
            (&draw.call, draw.geometry.has_own_transform()),
        )?;
        self.draw_geometry(recorder, frame, &mut state.streams, &draw.geometry, &fixed);
        Ok(())
    }

    pub(super) fn record_dispatch(
        &mut self,
        recorder: &mut Recorder,
        frame: &Frame,
        state: &mut DrawState,
        (call, groups): (&Call, Groups),
    ) -> Result<()> {
        let pipeline = self.pipelines.get(&frame.scene.materials.data[call.material].shader, call.program, None)?;
        self.bind_sets(recorder, frame, &mut state.compute, &pipeline.layout, (call, false))?;
        recorder.statistics.dispatches += 1;
        let commands = recorder.commands;
        // SAFETY: everything that the pipeline reads is bound, and the planner checked the counts or their place.
        unsafe {
            recorder.api().cmd_bind_pipeline(commands, vk::PipelineBindPoint::COMPUTE, *pipeline.raw);
            match groups {
                Groups::Direct([x, y, z]) => recorder.api().cmd_dispatch(commands, x, y, z),
                Groups::Indirect(buffer, offset) => {
                    recorder.api().cmd_dispatch_indirect(commands, self.stores.raw(Store::Buffer(buffer)), offset)
                }
            }
        }
        Ok(())
    }
}

/// The graphics pipeline, and the states that every one leaves dynamic.
#[derive(Default)]
struct Dynamic {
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
