//! A rejected submit names the command and the cause, runs nothing, keeps the scene's changes, and harms no later one.

use std::cell::Cell;

use scoria::*;

use crate::support::*;

/// Surrounds each faulty submit with commands and changes whose fate shows afterwards.
struct Trial {
    /// Single-pixel float targets. The first is only ever written by rejected commands.
    untouched: Texture,
    color: Texture,
    mover: Renderer,
    paint: Material,
    show_level: Material,
    show_keyword: Material,
    show_map: Material,
    count: Cell<u32>,
    gpu: Gpu,
}

impl Trial {
    fn new() -> Self {
        let gpu = Gpu::new();
        let [untouched, color] = ["untouched", "colour"].map(|name| gpu.target(name, 1, 1, Format::R32f));
        let [paint, show_level, show_keyword, show_map] =
            [Pass::paint(), Pass::show_level(), Pass::show_keyword(), Pass::show_map()].map(|pass| gpu.material(pass));
        gpu.record(|cmd| cmd.set_global("_Level", 3.0).set_global_texture("_Map", &untouched, None));
        gpu.record(|cmd| cmd.blit(&gpu.numbers(1, &[4.0]), &untouched, false));
        gpu.send();
        let mover = gpu.tile(0, &paint);
        Self { untouched, color, mover, paint, show_level, show_keyword, show_map, count: Cell::new(0), gpu }
    }

    /// Submits whatever `give` adds, with `color` as the target, and expects a message that has all of `words`.
    #[track_caller]
    fn expect(&self, status: Status, words: &[&str], give: impl FnOnce()) {
        let (gpu, number) = (&self.gpu, self.count.replace(self.count.get() + 1));
        gpu.set_transform(self.mover, place(number % 2, 0, 8.0)).unwrap();
        gpu.set_value(&self.paint, "_Color", [1.0 + number as f32; 4]).unwrap();
        let (new, untouched) = (gpu.numbers(1, &[number as f32]), Target::from(&self.untouched));
        gpu.record(|cmd| {
            cmd.set_global("_Level", -1.0).set_global_keyword("_A", true).set_global_texture("_Map", &new, None)
        });
        gpu.record(|cmd| cmd.set_targets(&[untouched], None).clear(Clear::color([-1.0; 4])));
        gpu.record(|cmd| cmd.blit(&new, &self.color, false).set_targets(&[(&self.color).into()], None));
        let readback = gpu.request_texture_readback(&new, 0, 0).unwrap();
        give();

        let error = gpu.submit().unwrap_err();
        assert_eq!(error.status(), status, "{error}");
        assert!(words.iter().all(|word| error.message().contains(word)), "{words:?} are not all in: {error}");
        assert!(gpu.read(&readback).unwrap_err().message().contains("rejected"));
        let shown =
            [&self.show_level, &self.show_keyword, &self.show_map].map(|show| gpu.evaluate(show, 1, 1).reds()[0]);
        assert_eq!(shown, [3.0, 1.0, 4.0], "a global, a keyword or a target changed in: {error}");
        let mut row = [0.0; 2];
        row[number as usize % 2] = 1.0 + number as f32;
        assert_eq!((gpu.row(2), gpu.finish(&new).reds()), (row.into(), vec![number as f32]), "after: {error}");
    }

    /// The last command that `fill` records is at fault.
    #[track_caller]
    fn refuse(&self, verb: &str, cause: &str, fill: impl FnOnce(&mut CommandBuffer) -> &mut CommandBuffer) {
        let command = format!("({verb}) of command buffer \"test\"");
        self.expect(Status::InvalidCommand, &[&command, cause], || self.gpu.record(fill));
    }

    #[track_caller]
    fn refuse_draw(
        &self,
        material: &Material,
        cause: &str,
        prepare: impl FnOnce(&mut CommandBuffer) -> &mut CommandBuffer,
    ) {
        self.refuse("draw_fullscreen", cause, |cmd| prepare(cmd).draw_fullscreen(material, MAIN));
    }
}

#[test]
fn targets_that_do_not_fit_together_are_refused() {
    let trial = Trial::new();
    let [color, wide, depth] = [("colour", 1, Format::Rgba8), ("wide", 2, Format::Rgba8), ("depth", 1, Format::Depth)]
        .map(|(name, width, format)| Target::from(&trial.gpu.target(name, width, 1, format)));
    let plain = Target::from(&trial.gpu.numbers(1, &[0.0]));
    let cases: [(&[_], _, _); 7] = [
        (&[color.clone(), wide.clone()], None, "\"wide\" is 2×1"),
        (&[wide], Some(&depth), "\"depth\" is 1×1"),
        (std::slice::from_ref(&depth), None, "cannot be a colour target"),
        (&[], Some(&color), "cannot be the depth target"),
        (&[color.clone(), color.clone()], None, "given twice"),
        (&[plain], None, "not created as a target"),
        (&[], None, "no target"),
    ];
    for (colors, depth, cause) in cases {
        trial.refuse("set_targets", cause, |cmd| cmd.set_targets(colors, depth));
    }
    let too_many = [(); 9].map(|()| Target::from(&trial.gpu.target("", 1, 1, Format::R8)));
    trial.expect(Status::LimitExceeded, &["set_targets", "limit"], || {
        trial.gpu.record(|cmd| cmd.set_targets(&too_many, None))
    });
}

#[test]
fn a_pass_that_does_not_fit_its_targets_is_refused() {
    let trial = Trial::new();
    let (gpu, depth) = (&trial.gpu, Target::from(&trial.gpu.target("depth", 1, 1, Format::Depth)));
    let words = ["(draw_renderers)", "material \"paint\"", "no depth target"];
    trial.expect(Status::InvalidCommand, &words, || gpu.draw_all(&Camera::grid(1, 1)));
    trial.refuse_draw(&trial.show_level, "1 colour target", |cmd| cmd.set_targets(&[], Some(&depth)));
    let mut stencilled = Pass::show_level();
    stencilled.state.stencil.back.pass = StencilOp::Replace;
    trial.refuse_draw(&gpu.material(stencilled), "stencil", |cmd| {
        cmd.set_targets(&[(&trial.color).into()], Some(&depth))
    });
    trial.refuse("draw_fullscreen", "no pass \"Other\"", |cmd| cmd.draw_fullscreen(&trial.show_level, "Other"));
}

#[test]
fn a_draw_whose_inputs_are_missing_or_wrong_is_refused() -> Result<()> {
    let trial = Trial::new();
    let Trial { gpu, show_map, show_level, color, .. } = &trial;
    let cube = gpu.create_texture(&TextureDesc { kind: TextureKind::Cube, ..TextureDesc::default() })?;
    let (buffer, shadow) =
        (gpu.create_buffer("", 4, &[])?, Sampler { compare: Some(DepthTest::Nearer), ..Sampler::default() });
    trial.refuse_draw(show_map, "\"_Map\", which is also one of the targets", |cmd| {
        cmd.set_global_texture("_Map", color, None)
    });
    trial.refuse_draw(show_map, "reads \"_Map\"", |cmd| cmd.unset_global("_Map"));
    trial.refuse_draw(show_map, "a cube texture was given", |cmd| cmd.set_global_texture("_Map", &cube, None));
    trial.refuse_draw(show_map, "a buffer was given", |cmd| cmd.set_global_buffer("_Map", &buffer));
    trial.refuse_draw(show_map, "needs depth", |cmd| cmd.set_global_texture("_Map", &trial.untouched, Some(shadow)));
    trial.refuse_draw(show_level, "\"_Level\" is a float, but a float4", |cmd| cmd.set_global("_Level", [0.0; 4]));
    trial.refuse_draw(show_level, "\"_Level\" is a float", |cmd| cmd.set_global_buffer("_Level", &buffer));
    trial.refuse_draw(&gpu.material(Pass::fullscreen("", "scoria_view.time")), "not culled", |cmd| cmd);
    let reads_buffer = Pass::fullscreen("SCORIA_RESOURCE(0) readonly buffer _Data { float data; };", "data");
    trial.refuse_draw(&gpu.material(reads_buffer), "reads \"_Data\", a buffer", |cmd| cmd);
    trial.refuse("set_global", "NaN", |cmd| cmd.set_global("_Level", f32::NAN));
    Ok(())
}

#[test]
fn a_temporary_outside_its_life_is_refused() {
    fn get(cmd: &mut CommandBuffer) -> &mut CommandBuffer {
        cmd.get_temporary("_Scratch", 1, 1, Format::R32f);
        cmd
    }
    let trial = Trial::new();
    let (scratch, missing) = (Target::Temporary("_Scratch".into()), "\"_Scratch\" does not exist");
    let only = std::slice::from_ref(&scratch);
    trial.gpu.record(get);
    trial.gpu.send();
    trial.refuse("set_targets", missing, |cmd| cmd.set_targets(only, None));
    trial.refuse("get_temporary", "exists already", |cmd| get(get(cmd)));
    trial.refuse("release_temporary", missing, |cmd| get(cmd).release_temporary(&scratch).release_temporary(&scratch));
    trial.refuse("release_temporary", "not a temporary", |cmd| cmd.release_temporary(&(&trial.color).into()));
    trial.refuse("blit", "before anything is written", |cmd| get(cmd).blit(&scratch, &trial.color, false));
    trial.refuse_draw(&trial.show_map, missing, |cmd| cmd.set_global_texture("_Map", &scratch, None));
    trial.refuse_draw(&trial.show_level, "no target is set", |cmd| {
        get(cmd).set_targets(only, None).release_temporary(&scratch)
    });
    trial.refuse("get_temporary", "0×1", |cmd| {
        cmd.get_temporary("_Map", 0, 1, Format::R8);
        cmd
    });
}

#[test]
fn a_bad_clear_blit_or_readback_is_refused() {
    let trial = Trial::new();
    let Trial { gpu, color, .. } = &trial;
    trial.refuse("clear", "NaN", |cmd| cmd.clear(Clear::color([f32::NAN; 4])));
    trial.refuse("clear", "not 0 to 1", |cmd| cmd.clear(Clear { depth: Some(1.5), ..Clear::DEPTH }));
    trial.refuse("blit", "both the source and the destination", |cmd| cmd.blit(color, color, true));
    trial.refuse("blit", "not created as a target", |cmd| cmd.blit(color, &gpu.numbers(1, &[0.0]), false));
    trial.refuse("blit", "not a 2D colour", |cmd| cmd.blit(&gpu.target("depth", 1, 1, Format::Depth), color, false));
    for (mip, layer) in [(1, 0), (0, 1)] {
        let cause = format!("no mip {mip} of layer {layer}");
        trial.expect(Status::InvalidCommand, &["readback", &cause], || {
            drop(gpu.request_texture_readback(color, mip, layer))
        });
    }
    if gpu.counts_fragments_or_skips() {
        trial.expect(Status::InvalidCommand, &["fragment count", "no draw"], || drop(gpu.request_fragment_count()));
    }
}

#[test]
fn another_context_s_resources_are_refused() {
    let (trial, other) = (Trial::new(), Gpu::new());
    let (texture, material) = (other.target("", 1, 1, Format::R8), other.material(Pass::show_level()));
    let buffer = other.create_buffer("", 4, &[]).unwrap();
    let refuse = |verb: &str, fill: &dyn Fn(&mut CommandBuffer) -> &mut CommandBuffer| {
        trial.expect(Status::InvalidHandle, &[verb, "another context"], || trial.gpu.record(fill));
    };
    refuse("set_targets", &|cmd| cmd.set_targets(&[(&texture).into()], None));
    refuse("set_global", &|cmd| cmd.set_global_texture("_Map", &texture, None));
    refuse("set_global", &|cmd| cmd.set_global_buffer("_Data", &buffer));
    refuse("blit", &|cmd| cmd.blit(&texture, &trial.color, false));
    refuse("draw_fullscreen", &|cmd| cmd.draw_fullscreen(&material, MAIN));
}

#[test]
fn targets_and_culling_results_end_with_their_submit_even_a_rejected_one() -> Result<()> {
    let gpu = Gpu::new();
    gpu.canvas(1, 1);
    gpu.send();
    let results = gpu.cull(&Camera::grid(1, 1).view())?;
    gpu.execute(CommandBuffer::new("late").set_global("_Level", 1.0).clear(Clear::DEPTH))?;
    let error = gpu.submit().unwrap_err();
    assert!(error.message().starts_with("command 1 (clear) of command buffer \"late\": no target is set"), "{error}");
    gpu.cull(&Camera::grid(1, 1).view())?;
    let stale = gpu.draw_renderers(results, &DrawingSettings::new(&[MAIN.into()]), &FilteringSettings::OPAQUE);
    assert_eq!(stale.unwrap_err().status(), Status::InvalidHandle);
    Ok(())
}
