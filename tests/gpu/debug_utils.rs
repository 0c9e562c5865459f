//! What a tool such as RenderDoc is told. These stand between Scoria and the validation layer, as such a tool does.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_char};
use std::mem::transmute;

use scoria::ash::{self, ext::debug_utils, vk};
use scoria::*;

use crate::host::{Host, adopt};
use crate::support::*;

thread_local! {
    static FIND: Cell<Option<vk::PFN_vkGetInstanceProcAddr>> = const { Cell::new(None) };
    static REAL: RefCell<Option<(ash::Instance, debug_utils::DeviceFn, ash::Device)>> = const { RefCell::new(None) };
    static HEARD: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

fn real() -> (ash::Instance, debug_utils::DeviceFn, ash::Device) {
    REAL.with_borrow(|real| real.clone().unwrap())
}

fn hear(what: String) {
    HEARD.with_borrow_mut(|heard| heard.push(what));
}

fn listener(name: *const c_char) -> vk::PFN_vkVoidFunction {
    // SAFETY: Vulkan passes C strings.
    let function = match unsafe { CStr::from_ptr(name) }.to_bytes() {
        b"vkGetDeviceProcAddr" => device_function as *const (),
        b"vkSetDebugUtilsObjectNameEXT" => name_object as _,
        b"vkCmdBeginDebugUtilsLabelEXT" => begin_label as _,
        b"vkCmdEndDebugUtilsLabelEXT" => end_label as _,
        b"vkCmdDraw" => draw as _,
        _ => return None,
    };
    // SAFETY: each function has the signature of its Vulkan namesake, as which it is called.
    unsafe { transmute::<*const (), vk::PFN_vkVoidFunction>(function) }
}

extern "system" fn instance_function(instance: vk::Instance, name: *const c_char) -> vk::PFN_vkVoidFunction {
    // SAFETY: the arguments are the caller's.
    listener(name).or_else(|| unsafe { FIND.get().unwrap()(instance, name) })
}

extern "system" fn device_function(device: vk::Device, name: *const c_char) -> vk::PFN_vkVoidFunction {
    // SAFETY: the arguments are the caller's.
    listener(name).or_else(|| unsafe { real().0.get_device_proc_addr(device, name) })
}

extern "system" fn name_object(device: vk::Device, info: &vk::DebugUtilsObjectNameInfoEXT) -> vk::Result {
    // SAFETY: the arguments are the caller's.
    unsafe {
        hear(format!("{:?} {}", info.object_type, info.object_name_as_c_str().unwrap().to_str().unwrap()));
        (real().1.set_debug_utils_object_name_ext)(device, info)
    }
}

extern "system" fn begin_label(commands: vk::CommandBuffer, label: &vk::DebugUtilsLabelEXT) {
    // SAFETY: the arguments are the caller's.
    unsafe {
        hear(format!("> {}", label.label_name_as_c_str().unwrap().to_str().unwrap()));
        (real().1.cmd_begin_debug_utils_label_ext)(commands, label)
    }
}

extern "system" fn end_label(commands: vk::CommandBuffer) {
    hear("> end".into());
    // SAFETY: the argument is the caller's.
    unsafe { (real().1.cmd_end_debug_utils_label_ext)(commands) }
}

extern "system" fn draw(commands: vk::CommandBuffer, vertices: u32, instances: u32, vertex: u32, instance: u32) {
    hear("> draw".into());
    // SAFETY: the arguments are the caller's.
    unsafe { real().2.cmd_draw(commands, vertices, instances, vertex, instance) }
}

#[test]
fn scopes_enclose_their_draws_and_images_buffers_and_pipelines_have_their_names() -> Result<()> {
    let mut host = Host::new();
    FIND.set(host.vulkan.get_instance_proc_addr.replace(instance_function));
    let utils = debug_utils::Device::new(&host.instance, &host.device).fp().clone();
    REAL.set(Some((host.instance.clone(), utils, host.device.clone())));
    let gpu = adopt(&host.vulkan);

    let (_texture, _buffer) = (gpu.target("brick\0wall", 1, 1, Format::Rgba8), gpu.words("größe", &[1]));
    let cover = gpu.material(Pass::show_keyword());
    gpu.set_keyword(&cover, "_A", true)?;
    gpu.canvas(1, 1);
    gpu.record(|cmd| cmd.begin_scope("Outer").draw_fullscreen(&cover, MAIN).begin_scope("Inner"));
    gpu.record(|cmd| cmd.draw_fullscreen(&cover, MAIN).end_scope().end_scope().draw_fullscreen(&cover, MAIN));
    gpu.send();

    let (commands, names): (Vec<_>, Vec<_>) = HEARD.take().into_iter().partition(|heard| heard.starts_with('>'));
    assert_eq!(commands, ["> Outer", "> draw", "> Inner", "> draw", "> end", "> end", "> draw"]);
    for name in ["IMAGE brick wall", "IMAGE _CanvasDepth", "BUFFER größe", "BUFFER Transforms", "PIPELINE test Main _A"]
    {
        assert!(names.iter().any(|heard| heard == name), "{name} is not among {names:#?}");
    }
    Ok(())
}
