//! What a host does from start-up to shutdown, while one fault strikes. Each story calls `arm` where faults begin.

use scoria::ash::vk::{self, Handle};
use scoria::*;

use crate::driver::driver;
use crate::host::display::{display, with_window_system};
use crate::layer;
use crate::model::{Model, STEPS};
use crate::support::is_strict;

pub type Story = fn(arm: &dyn Fn());

/// Makes a call, and again where the driver had no memory for it. It fails only where the device is lost.
fn retry<T>(mut call: impl FnMut() -> Result<T>) -> Result<T> {
    let result = match call() {
        Err(error) if error.status() == Status::OutOfMemory && driver(|driver| driver.relent()).is_some() => call(),
        result => result,
    };
    let expected = driver(|driver| driver.is_lost()).then_some(Status::DeviceLost);
    assert_eq!(result.as_ref().err().map(Error::status), expected, "{:?}", result.as_ref().err());
    // An old swapchain's end is waited for again, and not reported.
    let is_hidden = |name: &&str| !matches!(*name, "vkWaitSemaphores" | "vkQueueSubmit2" | "vkQueueWaitIdle");
    assert_eq!(driver(|driver| driver.unmet_need()).filter(is_hidden), None, "running out of memory was hidden");
    result
}

fn start_again() {
    driver(|driver| driver.relent());
    draw_first_frame(Model::new(1, true).unwrap());
}

fn draw_first_frame(mut model: Model) {
    driver(|driver| driver.relent());
    model.furnish().unwrap();
    model.take("check", Model::check).unwrap();
    assert_eq!(model.compared, 1);
}

/// Creates a context on a device of its own.
pub fn start_up(arm: &dyn Fn()) {
    arm();
    match retry(|| Model::new(1, true)) {
        Ok(model) => draw_first_frame(model),
        Err(_) => start_again(),
    }
}

/// Takes each of the model's steps, with a frame after every few, and shuts down with frames in flight. To save
/// time, it takes only a few more steps after a retry.
pub fn frames(arm: &dyn Fn()) {
    with_model(|model| {
        arm();
        for steps in STEPS.chunks(4) {
            let has_recovered = model.retried > 0;
            steps.iter().try_for_each(|&(_, name, step)| model.take(name, step))?;
            model.take("frame", Model::frame)?;
            model.read_all()?;
            if has_recovered {
                break;
            }
        }
        (0..3).try_for_each(|_| model.take("frame", Model::frame))
    });
}

/// Never begins a frame, and so gets far enough ahead for its submits and warm-ups to wait.
pub fn backlog(arm: &dyn Fn()) {
    with_model(|model| {
        model.furnish()?;
        (0..40).try_for_each(|_| model.take("submit", Model::submit))?;
        arm();
        for step in [Model::submit, Model::warm_up] {
            model.take("set_level", Model::set_level)?;
            model.take("the wait", step)?;
        }
        model.take("check", Model::check)
    });
}

/// Starts up, has `tell` go on until it ends or the device is lost, and releases everything.
fn with_model(tell: impl FnOnce(&mut Model) -> Result<()>) {
    let mut model = Model::new(1, true).unwrap();
    if let Err(error) = tell(&mut model) {
        assert_eq!(error.status(), Status::DeviceLost, "{error}");
        model.assert_lost();
    }
    model.release_all();
    drop(model);
    if driver(|driver| driver.is_lost()) {
        start_again();
    }
}

/// Adopts the host's device, presents to a window that is resized, and closes it just after a present.
pub fn window(arm: &dyn Fn()) {
    with_window_system(|vulkan| {
        let vulkan = VulkanDevice { get_instance_proc_addr: vulkan.get_instance_proc_addr.map(layer::over), ..vulkan };
        let desc = ContextDesc { strict: is_strict(), ..ContextDesc::default() };
        let native = NativeWindow::Surface(vk::SurfaceKHR::from_raw(1));
        arm();
        // SAFETY: the device is as described, and the display takes any surface.
        let (context, window) = unsafe {
            let context = retry(|| Context::adopt(&desc, &vulkan)).unwrap();
            let window = retry(|| context.create_window(&WindowDesc { name: "", native, size: None, vsync: true }));
            (context, window.unwrap())
        };
        let shown = [(4, 2), (4, 2), (4, 2), (6, 3), (2, 2)].into_iter().zip(0..).try_for_each(|(size, frame)| {
            display(|display| display.size = Some(size));
            let color = [frame & 1, frame >> 1 & 1, frame >> 2, 1];
            retry(|| fill(&context, &window, color.map(f32::from)))?;
            retry(|| context.present(&window))?;
            let expected = vec![color.map(|channel: u8| 255 * channel); (size.0 * size.1) as usize];
            display(|display| assert_eq!(display.screen, expected));
            Ok::<_, Error>(())
        });
        if shown.is_err() {
            assert_eq!(context.submit().unwrap_err().status(), Status::DeviceLost);
            assert!(context.back_buffer(&window).and_then(|_| context.present(&window)).is_err());
        }
        drop((window, context));
        driver(|driver| driver.relent());
    });
}

fn fill(context: &Context, window: &Window, color: [f32; 4]) -> Result<()> {
    context.begin_frame(0.0)?;
    let (target, ..) = context.back_buffer(window)?;
    let clear = Clear { color: Some(color), depth: None, stencil: None };
    context.execute(CommandBuffer::new("fill").set_targets(&[target], None).clear(clear))?;
    context.submit().map(drop)
}

/// Renders with the ready pipeline, whose first frame also draws what it keeps: a white sky lights a grey square.
#[cfg(feature = "deferred")]
pub fn pipeline(arm: &dyn Fn()) {
    use scoria::deferred::{self, DeferredPipeline, Environment, PipelineAsset, ToneMapping};

    use crate::support::{Camera, Gpu, assert_near, place};

    let gpu = Gpu::new();
    gpu.add(&gpu.quad, &gpu.standard([0.5, 0.5, 0.5, 1.0]), place(0, 0, 8.0));
    let target = gpu.target("picture", 2, 1, Format::Rgba32f);
    let sky = TextureDesc { kind: TextureKind::Cube, data: Some(&[u8::MAX; 24]), ..TextureDesc::default() };
    let (sky, camera) = (gpu.create_texture(&sky).unwrap(), deferred::Camera::new(Camera::grid(2, 1).view(), &target));
    let (tone_mapping, occlusion_culling) = (ToneMapping::None, true);
    let asset = PipelineAsset { bloom_intensity: 0.0, tone_mapping, occlusion_culling, ..PipelineAsset::default() };
    arm();
    let mut pipeline = retry(|| DeferredPipeline::new(&gpu, &asset)).unwrap();
    pipeline.set_environment(&Environment { sun_color: [0.0; 3], ..Environment::default() }).unwrap();
    retry(|| pipeline.set_sky(&gpu, Some(&sky))).unwrap();
    if retry(|| pipeline.render(&gpu, std::slice::from_ref(&camera))).is_ok() {
        driver(|driver| driver.relent());
        assert_near(gpu.finish(&target).reds(), [0.5, 1.0], 0.05, "the square and the sky");
    }
}
