//! What a tool such as RenderDoc is told. These stand between Scoria and the validation layer, as such a tool does.

use std::cell::RefCell;

use scoria::ash::{ext::debug_utils, vk};
use scoria::*;

use crate::host::shim::{StandIn, real};
use crate::host::{Host, adopt};
use crate::support::*;

const LISTENERS: &[StandIn] = &[
    (c"vkSetDebugUtilsObjectNameEXT", name_object as _),
    (c"vkCmdBeginDebugUtilsLabelEXT", begin_label as _),
    (c"vkCmdEndDebugUtilsLabelEXT", end_label as _),
    (c"vkCmdDraw", draw as _),
    (c"vkEndCommandBuffer", end_commands as _),
];

thread_local! {
    static HEARD: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

fn hear(what: String) {
    HEARD.with_borrow_mut(|heard| heard.push(what));
}

extern "system" fn name_object(device: vk::Device, info: &vk::DebugUtilsObjectNameInfoEXT) -> vk::Result {
    // SAFETY: the arguments are the caller's.
    unsafe {
        hear(format!("{:?} {}", info.object_type, info.object_name_as_c_str().unwrap().to_str().unwrap()));
        (real(debug_utils::Device::new).fp().set_debug_utils_object_name_ext)(device, info)
    }
}

extern "system" fn begin_label(commands: vk::CommandBuffer, label: &vk::DebugUtilsLabelEXT) {
    // SAFETY: the arguments are the caller's.
    unsafe {
        hear(format!("> {}", label.label_name_as_c_str().unwrap().to_str().unwrap()));
        real(debug_utils::Device::new).cmd_begin_debug_utils_label(commands, label)
    }
}

extern "system" fn end_label(commands: vk::CommandBuffer) {
    hear("> end".into());
    // SAFETY: the argument is the caller's.
    unsafe { real(debug_utils::Device::new).cmd_end_debug_utils_label(commands) }
}

extern "system" fn draw(commands: vk::CommandBuffer, vertices: u32, instances: u32, vertex: u32, instance: u32) {
    hear("> draw".into());
    // SAFETY: the arguments are the caller's.
    real(|_, device| unsafe { device.cmd_draw(commands, vertices, instances, vertex, instance) })
}

extern "system" fn end_commands(commands: vk::CommandBuffer) -> vk::Result {
    hear("end of buffer".into());
    // SAFETY: the argument is the caller's.
    real(|_, device| unsafe { (device.fp_v1_0().end_command_buffer)(commands) })
}

#[test]
fn every_command_buffer_ends_the_labels_that_it_begins() {
    let host = Host::new();
    let gpu = adopt(&host.with_stand_ins(LISTENERS));
    let cover = gpu.material(Pass::show_keyword());
    gpu.record(|cmd| cmd.begin_scope("Outer").begin_scope("Inner"));
    for side in 1..=3 {
        gpu.record(|cmd| cmd.set_targets(&[(&gpu.target("target", side, side, Format::R32f)).into()], None));
        gpu.record(|cmd| cmd.draw_fullscreen(&cover, MAIN));
    }
    gpu.record(|cmd| cmd.end_scope().end_scope());
    gpu.send();

    let (mut open, mut draws) = (Vec::new(), 0);
    for heard in HEARD.take() {
        match heard.as_str() {
            "> Outer" | "> Inner" => open.push(heard),
            "> end" => assert!(open.pop().is_some(), "a label ends in a buffer that did not begin it"),
            "> draw" => draws += usize::from(open == ["> Outer", "> Inner"]),
            "end of buffer" => assert_eq!(open, [""; 0]),
            _ => {}
        }
    }
    assert_eq!(draws, 3);
}

#[test]
fn scopes_enclose_their_draws_and_images_buffers_and_pipelines_have_their_names() -> Result<()> {
    let host = Host::new();
    let gpu = adopt(&host.with_stand_ins(LISTENERS));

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
