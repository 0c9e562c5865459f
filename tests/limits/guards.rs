//! The guards on contexts, handles, layouts and fragment counts.

use std::process::Command;
use std::ptr::null;
use std::slice::from_ref;

use scoria::ffi::*;
use scoria::*;

use crate::c_abi::{defaults, id};
use crate::host::{Host, adopt};
use crate::refuses;
use crate::support::*;

const CONTEXTS: u32 = 4096;

/// Runs the calling test again in a process of its own, since it uses up what a process shares.
fn alone(test: impl FnOnce() -> Result<()>) -> Result<()> {
    const FLAG: &str = "SCORIA_TEST_IS_ALONE";
    if std::env::var_os(FLAG).is_some() {
        return test();
    }
    let (mut again, thread) = (Command::new(std::env::current_exe().unwrap()), std::thread::current());
    let output = again.args([thread.name().unwrap(), "--exact", "--include-ignored"]).env(FLAG, "1").output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && report.contains(" 1 passed"), "{}\n{report}", output.status);
    Ok(())
}

#[test]
#[ignore = "heavy"]
fn contexts() -> Result<()> {
    alone(|| {
        // The host has one of its own.
        let host = Host::new();
        // SAFETY: the host outlives every context.
        let create = || unsafe { Context::adopt(&ContextDesc::default(), &host.vulkan) };
        let _others = (2..CONTEXTS).map(|_| create()).collect::<Result<Vec<_>>>()?;
        for number in [7.0, 8.0] {
            let last = adopt(&host.vulkan);
            refuses(CONTEXTS, create);
            last.tile(0, &last.paint(&last.shader(&[Pass::paint()]), number));
            assert_eq!(last.row(1), [number]);
        }
        Ok(())
    })
}

/// Has the next context take the place of the last one. A context that cannot start has had its turn all the same.
fn go_round() {
    for _ in 1..CONTEXTS {
        // SAFETY: a null instance is refused.
        assert!(unsafe { Context::adopt(&ContextDesc::default(), &VulkanDevice::default()) }.is_err());
    }
}

/// A handle's first 18 bits are its kind and its context's place.
#[track_caller]
fn assert_same_place(old: u64, new: u64) {
    assert_eq!(old >> 46, new >> 46, "the contexts have different places, so this would prove nothing");
}

#[test]
fn a_context_that_takes_a_dead_ones_place_refuses_its_renderers_blocks_and_results() -> Result<()> {
    alone(|| {
        let (view, tags, filter) = (Camera::grid(1, 1).view(), [MAIN.into()], FilteringSettings::default());
        let mut dead: Vec<(Renderer, ObjectBlock, CullingResults)> = Vec::new();
        for _ in 0..3 {
            let gpu = Gpu::new();
            let (renderer, results) = (gpu.tile(0, &gpu.show_number()), gpu.cull(&view)?);
            let block = gpu.bind_blocks(&[renderer], numbered())?[0];
            gpu.set_object_value(block, "_Number", 3.0)?;
            for &(old_renderer, old_block, old_results) in &dead {
                assert_same_place(bytemuck::cast(old_renderer), bytemuck::cast(renderer));
                assert_fails(gpu.set_transform(old_renderer, place(9, 0, 8.0)), Status::InvalidHandle, "stale");
                assert_fails(gpu.destroy_renderers(&[old_renderer]), Status::InvalidHandle, "stale");
                assert_fails(gpu.set_object_value(old_block, "_Number", 4.0), Status::InvalidHandle, "stale");
                let drawn = gpu.draw_renderers(old_results, &DrawingSettings::new(&tags), &filter);
                assert_fails(drawn, Status::InvalidHandle, "stale");
            }
            let visible = gpu.request_visible_renderers(results, &filter)?;
            assert_eq!((gpu.row(1), gpu.read_visible_renderers(&visible)?), (vec![3.0], vec![renderer]));
            dead.push((renderer, block, results));
            drop((visible, gpu));
            go_round();
        }
        Ok(())
    })
}

fn c_context() -> ScoriaContext {
    get!(scoria_context_create(&defaults(scoria_context_desc_init)))
}

#[test]
fn a_context_that_takes_a_dead_ones_place_refuses_its_c_handles() -> Result<()> {
    alone(|| {
        let mut dead: Vec<(ScoriaContext, ScoriaOcclusionHistory, ScoriaCommandBuffer, ScoriaTexture)> = Vec::new();
        for _ in 0..3 {
            let context = c_context();
            let history = get!(scoria_occlusion_history_create(context));
            let cmd = get!(scoria_cmd_acquire(context, null()));
            let temporary = get!(scoria_temporary_handle(context, id(c"_Scratch")));
            for &(old_context, old_history, old_cmd, old_temporary) in &dead {
                assert_same_place(old_context.id, context.id);
                for result in [
                    try_call!(scoria_context_destroy(old_context)),
                    try_call!(scoria_occlusion_history_release(old_history)),
                    try_call!(scoria_cmd_release(old_cmd)),
                    try_call!(scoria_cmd_release_temporary(cmd, old_temporary)),
                ] {
                    assert_fails(result, Status::InvalidHandle, "stale");
                }
            }
            call!(scoria_cmd_release_temporary(cmd, temporary));
            call!(scoria_occlusion_history_release(history));
            call!(scoria_context_destroy(context));
            dead.push((context, history, cmd, temporary));
            go_round();
        }
        Ok(())
    })
}

#[test]
#[ignore = "heavy"]
fn c_handles_of_one_kind() -> Result<()> {
    const LIMIT: u32 = 1 << 24;
    let context = c_context();
    let create = || try_get!(scoria_shader_create_standard(context));
    (1..LIMIT).try_for_each(|_| create().map(drop))?;
    for _ in 0..2 {
        let last = create()?;
        refuses(LIMIT, create);
        let _: ScoriaMaterial = get!(scoria_material_create(last, null()));
        call!(scoria_shader_release(last));
    }
    try_call!(scoria_context_destroy(context))
}

#[test]
fn object_layouts() -> Result<()> {
    const LIMIT: u32 = 16_384;
    alone(|| {
        let declare = |number| ObjectLayout::new(&format!("Layout{number}"), &[PropertyDesc::new("_Value", 0.0)]);
        (1..LIMIT).try_for_each(|number| declare(number).map(drop))?;
        let (gpu, last) = (Gpu::new(), numbered());
        refuses(LIMIT, || declare(LIMIT));
        let block = gpu.bind_blocks(&[gpu.tile(0, &gpu.show_number())], last)?[0];
        gpu.set_object_value(block, "_Number", 42.0)?;
        assert_eq!(gpu.row(1), [42.0]);
        Ok(())
    })
}

#[test]
fn names_of_layouts_and_properties() -> Result<()> {
    const LIMIT: usize = 128;
    let (gpu, [longest, longer]) =
        (Gpu::new(), [LIMIT, LIMIT + 1].map(|bytes| "_".to_owned() + &"A".repeat(bytes - 1)));
    let declare = |identifier, name| ObjectLayout::new(identifier, &[PropertyDesc::new(name, 6.0)]);
    let layout = declare(&longest, &longest)?;
    let (declarations, expression) = (selecting(&longest, layout), format!("scoria_get{longest}(instance)"));
    let renderer = gpu.tile(0, &gpu.material(Pass { fragment: (&declarations, &expression), ..Pass::paint() }));
    gpu.set_object_value(gpu.bind_blocks(&[renderer], layout)?[0], longest.as_str(), 9.0)?;
    assert_eq!(gpu.row(1), [9.0]);
    refuses(LIMIT as u32, || declare(&longer, "_Short"));
    refuses(LIMIT as u32, || declare("Short", &longer));
    Ok(())
}

/// What the submit bound before the count makes no difference.
#[test]
fn binds_within_a_fragment_count() -> Result<()> {
    const LIMIT: u32 = 16_384;
    let (gpu, tags) = (Gpu::new(), [MAIN.into()]);
    if !gpu.counts_fragments_or_skips() {
        return Ok(());
    }
    let shader = gpu.shader(&[Pass::paint().additive()]);
    let materials: Vec<_> = (0..17).map(|_| gpu.paint(&shader, 1.0)).collect();
    // The first and the last lie on different pages, and the order keeps them in turn.
    let tile =
        |number: u32| RendererDesc::new(&gpu.quad, from_ref(&materials[number as usize % 2 * 16]), place(0, 0, 8.0));
    let drawing = DrawingSettings { sorting: Some(SortingCriteria::TRANSPARENT), ..DrawingSettings::new(&tags) };
    let draw = || gpu.draw_renderers(gpu.cull(&Camera::grid(1, 1).view())?, &drawing, &FilteringSettings::default());
    let count_after = |uncounted: u32| {
        let canvas = gpu.canvas(1, 1);
        (0..uncounted).try_for_each(|_| draw())?;
        let count = gpu.request_fragment_count()?;
        draw().map(|()| (canvas, count))
    };
    // One bind is the view's.
    gpu.create_renderers(&(1..LIMIT).map(tile).collect::<Vec<_>>())?;
    for uncounted in [0, 1] {
        let (canvas, count) = count_after(uncounted)?;
        assert_eq!(gpu.finish(canvas).reds(), [((1 + uncounted) * (LIMIT - 1)) as f32]);
        assert!(gpu.fragments(&count) >= (LIMIT - 1).into());
    }
    gpu.create_renderer(&tile(LIMIT))?;
    // With no count that is allowed. The scene's arrays grow here, so that only the refusal is weighed.
    let canvas = gpu.canvas(1, 1);
    draw()?;
    assert_eq!(gpu.finish(canvas).reds(), [LIMIT as f32]);
    count_after(0)?;
    refuses(LIMIT, || gpu.submit());
    Ok(())
}
