//! The view blocks of a submit, and which one draws see.

use glam::Mat4;
use rustc_hash::FxHashMap;

use crate::base::{Camera, ClipSpace, Result, SplitTime, View, Winding};
use crate::command::Stream;
use crate::plan::script::Script;
use crate::shader::VIEW_BYTES;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ViewBlock {
    /// In the uniforms.
    pub offset: u32,
    /// Equal for the views of a submit that show the same.
    pub identity: u32,
    front_face: Winding,
    conventions: (ClipSpace, bool),
}

#[derive(Default)]
pub(crate) struct Views {
    /// By the camera's index in the stream.
    pub cameras: Vec<ViewBlock>,
    /// The camera that was last culled or drawn.
    pub last: usize,
    replacement: Option<ViewBlock>,
    /// The frame's time, and the time since the frame before.
    pub time: [f32; 2],
    pub split_time: SplitTime,
    /// By the view and projection matrices, the eye for levels of detail, and the winding.
    identities: FxHashMap<([u32; 32], [u32; 4], u32), u32>,
}

impl Views {
    pub fn current(&self) -> Option<ViewBlock> {
        self.replacement.or(self.cameras.get(self.last).copied())
    }

    pub fn is_replaced(&self) -> bool {
        self.replacement.is_some()
    }

    /// Whether front faces are clockwise, for an object that is `mirrored` or not.
    pub fn is_clockwise(&self, mirrored: bool) -> bool {
        self.current().is_some_and(|view| view.front_face == Winding::Clockwise) != mirrored
    }

    pub fn reset(&mut self) {
        self.cameras.clear();
        self.replacement = None;
        self.identities.clear();
    }

    /// The stream names each camera for the first time in order, and that adds its block.
    pub fn use_camera(&mut self, camera: usize, stream: &Stream, script: &mut Script) -> Result<()> {
        if camera == self.cameras.len() {
            let block = self.add_view_block(&stream.cameras[camera], script)?;
            self.cameras.push(block);
        }
        self.last = camera;
        Ok(())
    }

    pub fn set_view(&mut self, view: Option<&View>, script: &mut Script) -> Result<()> {
        self.replacement = view.map(|view| self.add_view_block(&Camera::new(view)?, script)).transpose()?;
        Ok(())
    }

    pub fn set_view_matrices(&mut self, view: Mat4, projection: Mat4, script: &mut Script) -> Result<()> {
        let mut new = View { view, projection, ..View::default() };
        if let Some(current) = self.current() {
            ((new.clip_space, new.reversed_z), new.front_face) = (current.conventions, current.front_face);
        }
        self.set_view(Some(&new), script)
    }

    fn add_view_block(&mut self, camera: &Camera, script: &mut Script) -> Result<ViewBlock> {
        let (offset, block) = script.add_uniforms(VIEW_BYTES)?;
        let (matrices, rest) = block.split_at_mut(size_of_val(&camera.matrices));
        matrices.copy_from_slice(bytemuck::bytes_of(&camera.matrices));
        let ([time, step], [seconds, fraction]) = (self.time.map(f32::to_bits), bytemuck::cast(self.split_time));
        let [position, lod_eye, origin] =
            [camera.position(), camera.lod_eye, camera.origin.extend(0.0)].map(bytemuck::cast);
        let vectors: [[u32; 4]; 5] = [position, [time, step, 0, 0], [seconds, fraction, 0, 0], lod_eye, origin];
        let (first, rest) = rest.split_at_mut(size_of_val(&vectors));
        first.copy_from_slice(bytemuck::bytes_of(&vectors));
        rest.copy_from_slice(bytemuck::bytes_of(&[camera.relative_to_clip, camera.clip_to_relative]));
        let key = (bytemuck::cast([camera.matrices[0], camera.matrices[1]]), lod_eye, camera.front_face as u32);
        let identity = *self.identities.entry(key).or_insert(offset);
        Ok(ViewBlock { offset, identity, front_face: camera.front_face, conventions: camera.conventions })
    }
}
