//! Real windows, on an X server that each test starts for itself.

use std::ffi::CString;
use std::io::{BufRead, BufReader};
use std::mem::MaybeUninit;
use std::process::{Child, Command, Stdio};
use std::ptr::NonNull;
use std::time::{Duration, Instant};

use scoria::ash::vk::{self, Handle};
use scoria::raw_window_handle::{XcbDisplayHandle, XcbWindowHandle, XlibDisplayHandle, XlibWindowHandle};
use scoria::*;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConfigureWindowAux, ConnectionExt, ImageFormat, WindowClass};
use x11rb::xcb_ffi::XCBConnection;

use crate::support::*;

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        // With `-terminate`, it ends with its last client. A test that has failed may have left one open.
        if std::thread::panicking() {
            self.0.kill().unwrap();
        }
        self.0.wait().unwrap();
    }
}

struct Screen {
    connection: XCBConnection,
    name: CString,
    _server: Server,
}

impl Screen {
    /// Skips the test where the driver cannot present to it, as a GPU's may not to a server that has no GPU.
    fn new_or_skip() -> Option<Self> {
        // The test kit runs where there may be no X server to start.
        has_or_skips(std::env::var_os("SCORIA_TEST_HEADLESS").is_none(), "a display").then_some(())?;
        let (screen, gpu) = (Self::start(), Gpu::new());
        let id = screen.open(0, 1, 1);
        // SAFETY: the result is dropped at once.
        let refusal = unsafe { gpu.create_window(&window_desc(screen.xcb(id), true)) }.err();
        screen.connection.destroy_window(id).unwrap().check().unwrap();
        let presents = refusal.is_none_or(|error| error.status() != Status::Unsupported);
        has_or_skips(presents, "presentation to Xvfb").then_some(screen)
    }

    fn start() -> Self {
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp", "-terminate"]);
        let mut server =
            Server(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is not installed"));
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let name = CString::new(format!(":{number}")).unwrap();
        Self { connection: XCBConnection::connect(Some(&name)).unwrap().0, name, _server: server }
    }

    fn open(&self, x: i16, width: u16, height: u16) -> u32 {
        let (id, root) = (self.connection.generate_id().unwrap(), self.connection.setup().roots[0].root);
        let (class, plain) = (WindowClass::INPUT_OUTPUT, Default::default());
        self.connection.create_window(0, id, root, x, 0, width, height, 0, class, 0, &plain).unwrap();
        self.connection.map_window(id).unwrap().check().unwrap();
        id
    }

    fn xcb(&self, id: u32) -> NativeWindow {
        let display = XcbDisplayHandle::new(NonNull::new(self.connection.get_raw_xcb_connection()), 0);
        NativeWindow::Raw(display.into(), XcbWindowHandle::new(id.try_into().unwrap()).into())
    }

    fn resize(&self, id: u32, width: u32, height: u32) {
        let size = ConfigureWindowAux::new().width(width).height(height);
        self.connection.configure_window(id, &size).unwrap().check().unwrap();
    }

    /// Takes screenshots until one has the picture, since a driver may present on a thread of its own.
    #[track_caller]
    fn expect(&self, id: u32, width: u16, height: u16, blue: u8) {
        let (expected, start) = (quarters(width.into(), height.into(), blue), Instant::now());
        loop {
            let shot = self.connection.get_image(ImageFormat::Z_PIXMAP, id, 0, 0, width, height, !0).unwrap();
            let shot: Vec<_> = shot.reply().unwrap().data.chunks(4).map(|bgr| [bgr[2], bgr[1], bgr[0]]).collect();
            let Some(at) = shot.iter().zip(&expected).position(|(seen, expected)| seen != expected) else { return };
            assert!(start.elapsed().as_secs() < 30, "pixel {at} is {:?}, not {:?}", shot[at], expected[at]);
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

fn window_desc(native: NativeWindow, vsync: bool) -> WindowDesc<'static> {
    WindowDesc { name: "x11", native, size: None, vsync }
}

fn connect(gpu: &Gpu, native: NativeWindow, vsync: bool) -> Window {
    // SAFETY: each test drops its windows before their connections.
    unsafe { gpu.create_window(&window_desc(native, vsync)) }.unwrap()
}

#[test]
fn xcb_and_xlib_windows_show_their_own_upright_pictures_at_once() {
    let Some(screen) = Screen::new_or_skip() else { return };
    let xlib = x11_dl::xlib::Xlib::open().unwrap();
    // SAFETY: the name is a C string.
    let display = NonNull::new(unsafe { (xlib.XOpenDisplay)(screen.name.as_ptr()) }).unwrap();
    let (gpu, ids) = (Gpu::new(), [screen.open(0, 101, 75), screen.open(200, 64, 130)]);
    let xlib_window = NativeWindow::Raw(
        XlibDisplayHandle::new(Some(display.cast()), 0).into(),
        XlibWindowHandle::new(ids[1].into()).into(),
    );
    let (painter, windows) =
        (Painter::new(&gpu), [connect(&gpu, screen.xcb(ids[0]), true), connect(&gpu, xlib_window, false)]);
    for blue in [0, 255, 0, 255, 0] {
        painter.draw(&gpu, &windows[0], blue).unwrap();
        painter.draw(&gpu, &windows[1], !blue).unwrap();
        windows.iter().for_each(|window| gpu.present(window).unwrap());
        screen.expect(ids[0], 101, 75, blue);
        screen.expect(ids[1], 64, 130, !blue);
    }
    drop(windows);
    // SAFETY: nothing uses the connection any more.
    unsafe { (xlib.XCloseDisplay)(display.as_ptr()) };
}

#[test]
fn a_scene_is_the_same_way_up_on_screen_and_offscreen() {
    let Some(screen) = Screen::new_or_skip() else { return };
    let gpu = Gpu::new();
    let (id, shader) = (screen.open(0, 2, 2), gpu.shader(&[Pass::paint()]));
    let window = connect(&gpu, screen.xcb(id), true);
    for (column, row, color) in [(0, 0, [0.502, 1.0]), (1, 0, [0.0, 1.0]), (0, 1, [0.502, 0.0])] {
        let material = gpu.paint(&shader, 0.0);
        gpu.set_value(&material, "_Color", [color[0], color[1], 0.0, 1.0]).unwrap();
        gpu.add(&gpu.quad, &material, place(column, row, 8.0));
    }
    assert_eq!(gpu.render(&Camera::grid(2, 2)).reds(), [0.502, 0.0, 0.502, 0.0]);
    assert_eq!(
        gpu.render(&Camera::grid(2, 2)).texels.iter().map(|texel| texel.y).collect::<Vec<_>>(),
        [1.0, 1.0, 0.0, 0.0]
    );

    let (target, depth) = (gpu.back_buffer(&window).unwrap().0, gpu.target("depth", 2, 2, Format::Depth));
    gpu.record(|cmd| cmd.set_targets(&[target], Some(&(&depth).into())).clear(Clear::all([0.0; 4])));
    gpu.draw_all(&Camera::grid(2, 2));
    gpu.send();
    gpu.present(&window).unwrap();
    screen.expect(id, 2, 2, 0);
}

#[test]
fn a_storm_of_resizes_ends_with_the_right_picture_and_no_more_memory() {
    let Some(screen) = Screen::new_or_skip() else { return };
    let (gpu, mut random) = (Gpu::new(), fastrand::Rng::with_seed(3));
    let (id, painter) = (screen.open(0, 300, 200), Painter::new(&gpu));
    let window = connect(&gpu, screen.xcb(id), true);
    let settle = |blue| {
        screen.resize(id, 300, 200);
        // Each submit in flight has its own uniforms, so their number must not follow the driver's speed.
        for frame in 0..408 {
            if frame < 400 {
                gpu.send()
            } else {
                painter.show(&gpu, &window, blue).unwrap()
            }
            gpu.wait_idle().unwrap();
        }
        screen.expect(id, 300, 200, blue);
        gpu.statistics().memory_bytes
    };
    let before = settle(0);
    for frame in 0..200 {
        let mut maybe_resize = || random.bool().then(|| screen.resize(id, random.u32(1..640), random.u32(1..480)));
        maybe_resize();
        painter.draw(&gpu, &window, 0).unwrap();
        maybe_resize();
        window.set_vsync(frame % 50 < 25);
        gpu.present(&window).unwrap();
    }
    let after = settle(255);
    assert!(after < before + 300 * 200 * 4, "{before} bytes grew to {after}");
}

#[test]
fn a_window_that_is_closed_under_scoria_is_a_lost_surface() {
    let Some(screen) = Screen::new_or_skip() else { return };
    let gpu = Gpu::new();
    let (id, painter) = (screen.open(0, 40, 30), Painter::new(&gpu));
    let window = connect(&gpu, screen.xcb(id), true);
    painter.show(&gpu, &window, 0).unwrap();
    screen.expect(id, 40, 30, 0);
    screen.connection.destroy_window(id).unwrap().check().unwrap();
    assert_fails(painter.show(&gpu, &window, 0), Status::SurfaceLost, r#"window "x11""#);
    drop(window);

    let id = screen.open(0, 40, 30);
    let window = connect(&gpu, screen.xcb(id), true);
    painter.show(&gpu, &window, 255).unwrap();
    screen.expect(id, 40, 30, 255);
}

#[test]
fn the_c_api_shows_an_xcb_window_and_a_surface_that_stays_the_hosts() -> Result<(), String> {
    use scoria::ffi::*;
    let Some(screen) = Screen::new_or_skip() else { return Ok(()) };
    let (connection, ids) = (screen.connection.get_raw_xcb_connection(), [screen.open(0, 8, 6), screen.open(20, 8, 6)]);
    // SAFETY: every struct is plain data that the call before its use fills in, and the surface outlives its window.
    unsafe {
        let (mut desc, mut context, mut vulkan, mut window_desc, mut window, mut back) = std::mem::zeroed();
        scoria_context_desc_init(&raw mut desc, size_of_val(&desc));
        c_result(scoria_context_create(&ScoriaContextDesc { validation: 1, ..desc }, &raw mut context))?;
        c_result(scoria_context_vulkan_device(context, &raw mut vulkan, size_of_val(&vulkan)))?;
        let entry = ash::Entry::load().unwrap();
        let instance = ash::Instance::load(entry.static_fn(), vk::Instance::from_raw(vulkan.instance as u64));
        let info = vk::XcbSurfaceCreateInfoKHR::default().connection(connection).window(ids[1]);
        let surface = ash::khr::xcb_surface::Instance::new(&entry, &instance).create_xcb_surface(&info, None).unwrap();

        let picture: Vec<_> =
            quarters(8, 6, 255).into_iter().flat_map(|[red, green, blue]| [red, green, blue, 255]).collect();
        let (mut texture_desc, mut texture, mut cmd) = std::mem::zeroed();
        scoria_texture_desc_init(&raw mut texture_desc, size_of_val(&texture_desc));
        let (data, data_size) = (picture.as_ptr().cast(), picture.len());
        c_result(scoria_texture_create(
            context,
            &ScoriaTextureDesc { width: 8, height: 6, data, data_size, ..texture_desc },
            &raw mut texture,
        ))?;

        scoria_window_desc_init(&raw mut window_desc, size_of_val(&window_desc));
        let natives =
            [(ScoriaWindowSystem::Vulkan, surface.as_raw(), ids[1]), (ScoriaWindowSystem::Xcb, ids[0].into(), ids[0])];
        for (system, native, id) in natives {
            let desc = ScoriaWindowDesc {
                system: MaybeUninit::new(system),
                display: connection,
                window: native,
                ..window_desc
            };
            c_result(scoria_window_create(context, &desc, &raw mut window))?;
            c_result(scoria_window_set_vsync(window, 0))?;
            c_result(scoria_window_resize(window, 0, 0))?;
            assert_eq!(scoria_window_back_buffer(window, &raw mut back), Status::NotPresentable);
            c_result(scoria_window_resize(window, 1, 1))?;
            c_result(scoria_window_back_buffer(window, &raw mut back))?;
            assert_eq!((back.width, back.height, scoria_texture_release(back.texture)), (8, 6, Status::InvalidHandle));
            c_result(scoria_cmd_acquire(context, std::ptr::null(), &raw mut cmd))?;
            c_result(scoria_cmd_blit(cmd, texture, back.texture, 0))?;
            c_result(scoria_execute(context, cmd))?;
            c_result(scoria_submit(context))?;
            c_result(scoria_window_present(window))?;
            screen.expect(id, 8, 6, 255);
            if system == ScoriaWindowSystem::Vulkan {
                c_result(scoria_window_destroy(window))?;
                assert_eq!(
                    [scoria_window_present(window), scoria_cmd_blit(cmd, texture, back.texture, 0)],
                    [Status::InvalidHandle; 2]
                );
                ash::khr::surface::Instance::new(&entry, &instance).destroy_surface(surface, None);
            }
        }
        // The other window goes with the context, which reports any validation message.
        c_result(scoria_context_destroy(context))
    }
}

#[test]
fn the_queues_holder_does_not_wait_for_a_thread_that_presents() {
    let Some(screen) = Screen::new_or_skip() else { return };
    let gpu = Gpu::new();
    let id = screen.open(0, 4, 4);
    let (context, window): (&Context, _) = (&gpu, connect(&gpu, screen.xcb(id), true));
    Painter::new(&gpu).draw(&gpu, &window, 255).unwrap();
    std::thread::scope(|scope| {
        let while_held = |_| {
            scope.spawn(|| context.present(&window).unwrap());
            let refusal = std::iter::repeat_with(|| context.back_buffer(&window)).find(Result::is_err).unwrap();
            assert_fails(refusal, Status::InvalidArgument, "unlock that first");
            window.resize(4, 4);
        };
        context.with_queue(while_held).unwrap();
    });
    screen.expect(id, 4, 4, 255);
}
