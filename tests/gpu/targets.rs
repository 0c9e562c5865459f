//! Targets, clears, temporaries and blits, and the render passes and barriers that they cost.

use scoria::glam::Vec4;
use scoria::*;

use crate::support::*;

#[test]
fn neighbouring_uses_of_the_same_targets_merge_and_leading_clears_are_free() {
    let gpu = Gpu::new();
    let add = gpu.material(Pass::fullscreen("", "1").additive());
    let [a, b] = ["a", "b"].map(|name| [Target::from(&gpu.target(name, 1, 1, Format::R32f))]);
    let cost = |fill: &dyn Fn(&mut CommandBuffer) -> &mut CommandBuffer| {
        gpu.record(|cmd| fill(cmd.set_targets(&a, None)).draw_fullscreen(&add, MAIN));
        let sum = gpu.finish(&a[0]).reds()[0];
        (sum, gpu.statistics().render_passes, gpu.statistics().barriers)
    };
    cost(&|cmd| cmd);
    let (sum, passes, barriers) = cost(&|cmd| cmd);
    assert_eq!((sum, passes, gpu.statistics().draw_calls), (2.0, 1, 1));
    let [five, nine] = [5.0, 9.0].map(|level| Clear::color([level; 4]));
    assert_eq!(cost(&|cmd| cmd.clear(nine).set_targets(&a, None).clear(five)), (6.0, 1, barriers));
    let detour = cost(&|cmd| cmd.draw_fullscreen(&add, MAIN).set_targets(&b, None).set_targets(&a, None));
    assert_eq!(detour, (8.0, 1, barriers), "targets that nothing is drawn to cost nothing");
    let visit = cost(&|cmd| cmd.draw_fullscreen(&add, MAIN).set_targets(&b, None).clear(nine).set_targets(&a, None));
    assert_eq!(visit, (10.0, 3, barriers + 2));
    assert_eq!(gpu.finish(&b[0]).reds(), [9.0]);
    assert_eq!(cost(&|cmd| cmd.draw_fullscreen(&add, MAIN).clear(five)).0, 6.0, "a clear follows an earlier draw");
}

#[test]
fn a_clear_leaves_what_it_does_not_name() {
    let gpu = Gpu::new();
    let color = Target::from(&gpu.target("colour", 1, 1, Format::R32f));
    let depth = Target::from(&gpu.target("depth", 1, 1, Format::DepthStencil));
    for (clear, expected) in [
        (Clear { depth: Some(0.75), ..Clear::color([2.0; 4]) }, [2.0, 0.75]),
        (Clear::color([3.0; 4]), [3.0, 0.75]),
        (Clear { stencil: Some(1), ..Clear::default() }, [3.0, 0.75]),
        (Clear::DEPTH, [3.0, 0.0]),
    ] {
        gpu.record(|cmd| cmd.set_targets(std::slice::from_ref(&color), Some(&depth)).clear(clear));
        assert_near([&color, &depth].map(|target| gpu.finish(target).reds()[0]), expected, 1e-6, &format!("{clear:?}"));
    }
}

#[test]
fn each_output_goes_to_its_own_target_and_targets_without_one_are_kept() {
    use Format::*;
    let gpu = Gpu::new();
    let pass = Pass::fullscreen("layout(location = 2) out vec4 third;", "(third = vec4(0.5)) / 2");
    let material = gpu.material(pass);
    let targets = [Rgba16f, Rgba8, Bgra8Srgb, R32f].map(|format| Target::from(&gpu.target("", 1, 1, format)));
    gpu.record(|cmd| cmd.set_targets(&targets, None).clear(Clear::color([0.8; 4])).draw_fullscreen(&material, MAIN));
    assert_near(targets.map(|target| gpu.finish(target).reds()[0]), [0.25, 0.8, 0.5, 0.8], 0.004, "four targets");
}

#[test]
fn a_temporary_starts_from_zero_although_its_memory_is_used_again() -> Result<()> {
    const BYTES: u64 = 512 * 512 * 4;
    let gpu = Gpu::new();
    let (add, result) = (gpu.material(Pass::fullscreen("", "1").additive()), gpu.target("result", 1, 1, Format::R32f));
    let frame = |names: &[&str], release: bool| {
        let mut cmd = CommandBuffer::new("temporaries");
        for &name in names {
            let target = cmd.get_temporary(name, 512, 512, Format::R32f);
            cmd.set_targets(std::slice::from_ref(&target), None)
                .draw_fullscreen(&add, MAIN)
                .blit(&target, &result, false);
            if release {
                cmd.release_temporary(&target);
            }
        }
        gpu.begin_frame(0.0).and_then(|()| gpu.execute(&cmd)).unwrap();
        assert_eq!(gpu.finish(&result).reds(), [1.0]);
        gpu.statistics().memory_bytes
    };
    let one = frame(&["_A"], false);
    let more_targets = |bytes: u64| ((bytes as f64 - one as f64) / BYTES as f64).round();
    assert_eq!(more_targets(frame(&["_B"], false)), 0.0);
    assert_eq!(more_targets(frame(&["_A", "_B", "_A"], true)), 0.0);
    assert_eq!(more_targets(frame(&["_A", "_B", "_C"], false)), 2.0);
    assert_eq!([(); 10].map(|()| frame(&[], false)).map(more_targets)[9], -1.0, "an idle pool empties");
    Ok(())
}

#[test]
fn a_chain_of_passes_each_samples_what_the_last_one_drew() -> Result<()> {
    let gpu = Gpu::new();
    let material = gpu.material(Pass::fullscreen(Pass::show_map().fragment.0, "2 * texture(_Map, value.xy) + 1"));
    let mut cmd = CommandBuffer::new("chain");
    let mut source = Target::from(&gpu.numbers(1, &[0.0]));
    for step in 0..8 {
        let next = cmd.get_temporary(["_Ping", "_Pong"][step % 2], 4, 4, Format::R32f);
        cmd.set_global_texture("_Map", &source, None).set_targets(std::slice::from_ref(&next), None);
        cmd.draw_fullscreen(&material, MAIN);
        if step > 0 {
            cmd.release_temporary(&source);
        }
        source = next;
    }
    for _ in 0..2 {
        gpu.execute(&cmd)?;
        assert_eq!(gpu.finish(&source).reds(), [255.0; 16]);
    }
    Ok(())
}

#[test]
fn a_blit_is_upright_unless_it_is_asked_to_flip() {
    let gpu = Gpu::new();
    let (source, target) = (gpu.numbers(2, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]), gpu.target("copy", 2, 3, Format::R16f));
    for (flip, expected) in [(false, [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]), (true, [5.0, 6.0, 3.0, 4.0, 1.0, 2.0])] {
        gpu.record(|cmd| cmd.blit(&source, &target, flip));
        assert_eq!(gpu.finish(&target).reds(), expected);
    }
}

#[test]
fn a_blit_scales_and_converts_in_linear_light() -> Result<()> {
    let gpu = Gpu::new();
    let source = gpu.create_texture(&flat_texture(Format::Rgba8, 2, 1, &[255, 0, 0, 255, 0, 0, 0, 255]))?;
    let target = gpu.target("small", 1, 1, Format::Bgra8Srgb);
    gpu.record(|cmd| cmd.blit(&source, &target, false));
    assert_near(gpu.finish(&target).texels[0].to_array(), (Vec4::X / 2.0 + Vec4::W).to_array(), 0.01, "the average");
    Ok(())
}

#[test]
fn blits_and_draws_to_one_image_land_in_the_order_given() {
    let gpu = Gpu::new();
    let (add, canvas) = (gpu.material(Pass::fullscreen("", "1").additive()), gpu.canvas(1, 1));
    let ([ten, twenty], copy) =
        ([10.0, 20.0].map(|texel| gpu.numbers(1, &[texel])), gpu.target("copy", 1, 1, Format::R32f));
    gpu.record(|cmd| cmd.draw_fullscreen(&add, MAIN).blit(&twenty, &canvas, false).blit(&ten, &canvas, false));
    gpu.record(|cmd| cmd.draw_fullscreen(&add, MAIN).blit(&canvas, &copy, false));
    gpu.record(|cmd| cmd.blit(&twenty, &canvas, false).draw_fullscreen(&add, MAIN));
    assert_eq!([gpu.finish(canvas).reds(), gpu.finish(&copy).reds()], [[21.0], [11.0]]);
}
