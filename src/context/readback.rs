//! Readbacks. A request takes its place among the next submit's commands; its data can be polled for, or waited for.

use super::Context;
use crate::base::{Result, ensure, fail, lock};
use crate::command::{
    Command, CullingResults, FilteringSettings, Readback, ReadbackInfo, ReadbackLayout, Source, Stream, Target,
};
use crate::scene::{Buffer, Renderer, visible_renderer};

const VISIBLE: &str = "visible renderers";

impl Context {
    /// Asks for one mip of one layer or face, as it is at this point of the next submit. Depth comes as floats.
    pub fn request_texture_readback(&self, texture: impl Into<Target>, mip: u32, layer: u32) -> Result<Readback> {
        self.request("texture", Source::Texture { target: texture.into(), mip, layer })
    }

    /// Asks for a buffer's bytes, as the commands given so far leave them.
    pub fn request_buffer_readback(&self, buffer: &Buffer) -> Result<Readback> {
        self.request("buffer", Source::Buffer(buffer.clone()))
    }

    /// Asks how many fragments the next `draw_renderers` or full-screen draw shades, as one `u64`.
    pub fn request_fragment_count(&self) -> Result<Readback> {
        ensure!(self.device.adapter.can_count_fragments(), Unsupported, "the device has no pipeline statistics");
        self.request("fragment count", Source::FragmentCount)
    }

    /// Asks which renderers these results hold, of those that pass the filter, for `read_visible_renderers`. The
    /// filter's queues do not apply, since those belong to materials.
    pub fn request_visible_renderers(&self, results: CullingResults, filter: &FilteringSettings) -> Result<Readback> {
        let mut stream = lock(&self.stream);
        let camera = stream.camera_of(self.owner.number, results)?;
        let filter = stream.narrowed(camera, filter);
        self.request_in(&mut stream, VISIBLE, Source::VisibleRenderers { camera, filter })
    }

    fn request(&self, name: &'static str, source: Source) -> Result<Readback> {
        self.request_in(&mut lock(&self.stream), name, source)
    }

    fn request_in(&self, stream: &mut Stream, name: &'static str, source: Source) -> Result<Readback> {
        let readback = Readback::new(&self.owner, ReadbackInfo { name, submit: stream.number });
        stream.push(Command::Readback(readback.clone(), source)).map(|()| readback)
    }

    /// The size and shape of a readback that has been submitted.
    pub fn readback_layout(&self, readback: &Readback) -> Result<ReadbackLayout> {
        Ok(self.readback_status(readback)?.0)
    }

    /// Whether a submitted readback's data has arrived. It does not wait for the GPU.
    pub fn is_ready(&self, readback: &Readback) -> Result<bool> {
        let (_, value) = self.readback_status(readback)?;
        Ok(self.device.poll(value)? >= value)
    }

    /// Copies a submitted readback's data to `out`, which has exactly its size. It waits unless the data is ready.
    pub fn read_into(&self, readback: &Readback, out: &mut [u8]) -> Result<()> {
        let is_plain = readback.info().name != VISIBLE;
        ensure!(is_plain, InvalidArgument, "{readback:?} holds a list; read it as visible renderers");
        self.copy_out(readback, out)
    }

    /// The renderers that a submitted request found visible. It waits unless the data is ready. The handles are those
    /// of the submit, so one whose renderer has since been destroyed is stale.
    pub fn read_visible_renderers(&self, readback: &Readback) -> Result<Vec<Renderer>> {
        ensure!(readback.info().name == VISIBLE, InvalidArgument, "{readback:?} does not hold visible renderers");
        let mut words = vec![0u32; self.readback_layout(readback)?.size as usize / size_of::<u32>()];
        self.copy_out(readback, bytemuck::cast_slice_mut(&mut words))?;
        Ok((0..).zip(words).filter_map(|(slot, word)| visible_renderer(self.owner.number, slot, word)).collect())
    }

    fn copy_out(&self, readback: &Readback, out: &mut [u8]) -> Result<()> {
        let (ReadbackLayout { size, .. }, value) = self.readback_status(readback)?;
        ensure!(
            out.len() as u64 == size,
            InvalidArgument,
            "{readback:?} has {size} bytes, but room for {} was given",
            out.len()
        );
        self.device.wait(value)?;
        self.state()?.gpu.resources.readbacks.read(&self.device, readback.index(), out)
    }

    /// A submitted readback's data. It waits unless the data is ready.
    pub fn read(&self, readback: &Readback) -> Result<Vec<u8>> {
        let mut bytes = vec![0; self.readback_layout(readback)?.size as usize];
        self.read_into(readback, &mut bytes).map(|()| bytes)
    }

    fn readback_status(&self, readback: &Readback) -> Result<(ReadbackLayout, u64)> {
        readback.expect_owner(&self.owner)?;
        let state = self.state()?;
        match state.gpu.resources.readbacks.status(readback.index()) {
            Some(status) => Ok(status),
            None if readback.info().submit == lock(&self.stream).number => {
                fail!(InvalidArgument, "{readback:?} has not been submitted yet")
            }
            None => fail!(InvalidArgument, "{readback:?} has no data, because its submit was rejected"),
        }
    }
}
