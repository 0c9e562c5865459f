//! A validated context, and the few steps that most tests share.
//!
//! The simplest scenes are tiles: unit squares that each fill one pixel of a `Camera::grid`, painted with a number.

mod camera;
mod cards;
mod checkout;
mod device;
mod gbuffer;
mod image;
mod objects;
mod shaders;
mod vertices;
mod windows;

use std::cell::Cell;
use std::ops::Deref;

use scoria::glam::{Mat4, Vec3, vec3};
use scoria::*;

pub use camera::Camera;
pub use cards::{Card, share};
pub use checkout::in_checkout;
pub use device::has_or_skips;
pub use gbuffer::{DepthMode, GBUFFER_FORMATS, GBuffer, Shot};
pub use image::{Image, assert_near, from_srgb};
pub use objects::{numbered, selecting};
pub use shaders::{MAIN, Pass, compile};
pub use vertices::{QUAD, QUAD_INDICES, attribute, encode};
pub use windows::{Painter, quarters};

pub const MODES: [BatchingMode; 3] = [BatchingMode::Indirect, BatchingMode::Persistent, BatchingMode::None];
pub const FRONT_TO_BACK: SortingCriteria =
    SortingCriteria { depth: Some(DepthOrder::FrontToBack), ..SortingCriteria::OPAQUE };

pub fn is_strict() -> bool {
    std::env::var("SCORIA_TEST_STRICT").is_ok_and(|value| value == "1")
}

/// Puts the unit square over one pixel of a `Camera::grid`.
pub fn place(column: u32, row: u32, distance: f32) -> Mat4 {
    Mat4::from_translation(vec3(column as f32, -(row as f32), -distance))
}

/// Mirrors the unit square from left to right, in place.
pub fn mirror() -> Mat4 {
    Mat4::from_translation(Vec3::X) * Mat4::from_scale(vec3(-1.0, 1.0, 1.0))
}

pub fn rect(x: i32, y: i32, width: u32, height: u32) -> Option<Rect> {
    Some(Rect { x, y, width, height })
}

/// A temporary float target.
pub fn floats(width: u32, height: u32) -> TemporaryDesc {
    TemporaryDesc::new(TemporarySize::Fixed(width, height), Format::R32f)
}

/// A 2D texture without mips.
pub fn flat_texture(format: Format, width: u32, height: u32, data: &[u8]) -> TextureDesc<'_> {
    TextureDesc { format, width, height, data: Some(data), ..TextureDesc::default() }
}

/// The call fails with this status, and a message that holds `cause`.
#[track_caller]
pub fn assert_fails<T>(result: Result<T>, status: Status, cause: &str) {
    let Err(error) = result else { panic!("it succeeded, but should fail with {cause:?}") };
    assert!(error.status() == status && error.message().contains(cause), "{error:?} is not {status:?} {cause:?}");
}

/// The message of a C call that failed.
pub fn c_result(status: Status) -> Result<(), String> {
    // SAFETY: the text is a C string, and lasts until the next failure.
    let message = unsafe { std::ffi::CStr::from_ptr(ffi::scoria_last_error()) };
    if status == Status::Ok { Ok(()) } else { Err(message.to_string_lossy().into()) }
}

/// Fails the test, when dropped, if the validation layer has said anything.
pub struct Silence(pub Diagnostics);

impl Drop for Silence {
    fn drop(&mut self) {
        let messages: Vec<_> = std::iter::from_fn(|| self.0.next_message()).take(5).collect();
        if std::thread::panicking() {
            messages.iter().for_each(|message| eprintln!("{message}"));
        } else {
            assert!(messages.is_empty(), "the validation layer said:\n{}", messages.join("\n\n"));
        }
    }
}

pub struct Gpu {
    context: Context,
    /// Dropped after the context, so that it hears of leaks too.
    _silence: Silence,
    /// The unit square from (0, 0) to (1, 1), with positions alone, facing +Z.
    pub quad: Mesh,
    statistics: Cell<Statistics>,
}

impl Deref for Gpu {
    type Target = Context;

    fn deref(&self) -> &Context {
        &self.context
    }
}

impl Gpu {
    pub fn new() -> Self {
        Self::with_frames_in_flight(ContextDesc::default().frames_in_flight)
    }

    pub fn with_frames_in_flight(frames_in_flight: u32) -> Self {
        let desc = ContextDesc { frames_in_flight, validation: true, strict: is_strict(), ..ContextDesc::default() };
        Self::around(Context::new(&desc).unwrap())
    }

    pub fn around(context: Context) -> Self {
        let (_silence, quad) = (Silence(context.diagnostics()), vertices::quad_with(&context, &[]));
        Self { context, _silence, quad, statistics: Cell::default() }
    }

    /// Another unit square, with more attributes.
    pub fn quad_with(&self, attributes: &[VertexAttribute]) -> Mesh {
        vertices::quad_with(self, attributes)
    }

    pub fn add(&self, mesh: &Mesh, material: &Material, transform: Mat4) -> Renderer {
        self.create_renderer(&RendererDesc::new(mesh, std::slice::from_ref(material), transform)).unwrap()
    }

    /// A unit square in the top row, at a distance of 8.
    pub fn tile(&self, column: u32, material: &Material) -> Renderer {
        self.add(&self.quad, material, place(column, 0, 8.0))
    }

    pub fn target(&self, name: &str, width: u32, height: u32, format: Format) -> Texture {
        let desc = TextureDesc { name, width, height, format, target: true, ..TextureDesc::default() };
        self.create_texture(&desc).unwrap()
    }

    /// A texture whose red channel holds `values`, row after row.
    pub fn numbers(&self, width: u32, values: &[f32]) -> Texture {
        let height = values.len() as u32 / width;
        self.create_texture(&flat_texture(Format::R32f, width, height, bytemuck::cast_slice(values))).unwrap()
    }

    /// Executes what `fill` records in a command buffer named "test".
    pub fn record(&self, fill: impl FnOnce(&mut CommandBuffer) -> &mut CommandBuffer) {
        self.execute(fill(&mut CommandBuffer::new("test"))).unwrap();
    }

    /// The submit of what `fill` records is rejected, with a message that holds `cause`.
    #[track_caller]
    pub fn rejects(&self, cause: &str, fill: impl FnOnce(&mut CommandBuffer) -> &mut CommandBuffer) {
        self.record(fill);
        let Err(error) = self.submit() else { panic!("it ran, but should fail with {cause:?}") };
        assert!(error.message().contains(cause) && error.message().contains("command"), "{error} lacks {cause:?}");
    }

    pub fn words(&self, name: &str, words: &[u32]) -> Buffer {
        self.create_buffer(name, size_of_val(words) as u64, bytemuck::cast_slice(words)).unwrap()
    }

    /// Submits, and returns what `buffer` holds at the end.
    #[track_caller]
    pub fn finish_words(&self, buffer: &Buffer) -> Vec<u32> {
        let readback = self.request_buffer_readback(buffer).unwrap();
        self.send();
        bytemuck::pod_collect_to_vec(&self.read(&readback).unwrap())
    }

    /// Submits, and returns the red channel of a slice.
    #[track_caller]
    pub fn finish_slice(&self, slice: &Slice) -> Vec<f32> {
        let readback = self.request_texture_readback(&slice.target, slice.mip, slice.layer).unwrap();
        self.send();
        self.image(&readback).reds()
    }

    /// Sets a temporary float colour target and a temporary depth and stencil target, and returns the first.
    pub fn canvas(&self, width: u32, height: u32) -> Target {
        let mut cmd = CommandBuffer::new("canvas");
        let color = cmd.get_temporary("_Canvas", width, height, Format::Rgba32f);
        let depth = cmd.get_temporary("_CanvasDepth", width, height, Format::DepthStencil);
        self.execute(cmd.set_targets(std::slice::from_ref(&color), Some(&depth))).unwrap();
        color
    }

    pub fn draw(&self, camera: &Camera, tags: &[&str], filter: &FilteringSettings) {
        let tags: Vec<_> = tags.iter().copied().map(Id::new).collect();
        self.draw_renderers(self.cull(&camera.view()).unwrap(), &DrawingSettings::new(&tags), filter).unwrap();
    }

    /// Draws the main pass of everything.
    pub fn draw_all(&self, camera: &Camera) {
        self.draw(camera, &[MAIN], &FilteringSettings::default());
    }

    /// Submits, and keeps the statistics.
    #[track_caller]
    pub fn send(&self) {
        self.statistics.set(self.submit().unwrap());
    }

    /// Those of the last `send`.
    pub fn statistics(&self) -> Statistics {
        self.statistics.get()
    }

    /// Submits, and returns what `target` holds at the end.
    #[track_caller]
    pub fn finish(&self, target: impl Into<Target>) -> Image {
        let readback = self.request_texture_readback(target, 0, 0).unwrap();
        self.send();
        self.image(&readback)
    }

    pub fn image(&self, readback: &Readback) -> Image {
        let (width, _, format) = self.readback_layout(readback).unwrap().image.unwrap();
        Image::decode(width, format, &self.read(readback).unwrap())
    }

    pub fn fragments(&self, count: &Readback) -> u64 {
        bytemuck::pod_read_unaligned(&self.read(count).unwrap())
    }

    /// The main pass of everything, as `camera` sees it.
    #[track_caller]
    pub fn render(&self, camera: &Camera) -> Image {
        let canvas = self.canvas(camera.width, camera.height);
        self.draw_all(camera);
        self.finish(canvas)
    }

    /// The main pass as these settings draw it, in the first `count` tiles. Every batching mode must agree on it.
    #[track_caller]
    pub fn row_in_every_mode(&self, count: u32, drawing: &DrawingSettings, filter: &FilteringSettings) -> Vec<f32> {
        let [none, persistent, indirect] = [2, 1, 0].map(|mode| {
            self.set_batching_mode(MODES[mode]).unwrap();
            let canvas = self.canvas(count, 1);
            self.draw_renderers(self.cull(&Camera::grid(count, 1).view()).unwrap(), drawing, filter).unwrap();
            self.finish(canvas).reds()
        });
        assert_eq!([&none, &persistent], [&indirect; 2], "the modes differ");
        indirect
    }

    /// The numbers that the first `count` tiles show.
    #[track_caller]
    pub fn row(&self, count: u32) -> Vec<f32> {
        self.render(&Camera::grid(count, 1)).reds()
    }

    /// The memory held once the GPU is idle and the pools have aged.
    pub fn settled_memory(&self) -> Result<u64> {
        for _ in 0..50 {
            self.begin_frame(0.0)?;
            self.row(1);
            self.wait_idle()?;
        }
        Ok(self.statistics().memory_bytes)
    }

    /// What a full-screen material draws.
    #[track_caller]
    pub fn evaluate(&self, material: &Material, width: u32, height: u32) -> Image {
        let canvas = self.canvas(width, height);
        self.record(|cmd| cmd.draw_fullscreen(material, MAIN));
        self.finish(canvas)
    }
}
