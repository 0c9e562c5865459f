//! Node animation: the three interpolations, the choice of clip and time, and the messages for damaged clips.

use scoria::glam::{Mat4, Quat};
use serde_json::json;

use crate::support::{CAMERA, F32, File, I16};

fn along_x<const N: usize>(places: [f32; N]) -> [[f32; 3]; N] {
    places.map(|x| [x, 0.0, 0.0])
}

/// The normal of the square, once it has turned about Y.
fn turned(radians: f32) -> [f32; 3] {
    [radians.sin(), 0.0, radians.cos()]
}

#[test]
fn linear_and_step_keys_hold_before_the_first_and_after_the_last() {
    let mut file = File::square();
    file.animate(0, "translation", &[1.0, 2.0, 4.0], &along_x([-1.0, 1.0, 0.5]));
    for (interpolation, time, x) in [
        (None, 0.0, -1.0),
        (None, 1.25, -0.5),
        (Some("LINEAR"), 3.0, 0.75),
        (Some("LINEAR"), 9.0, 0.5),
        (Some("STEP"), 1.99, -1.0),
        (Some("STEP"), 2.0, 1.0),
        (Some("STEP"), 4.0, 0.5),
    ] {
        if let Some(interpolation) = interpolation {
            file.json["animations"][0]["samplers"][0]["interpolation"] = interpolation.into();
        }
        file.draw_at(time).assert_covers(x - 1.0..x + 1.0, -1.0..1.0);
    }
}

#[test]
fn a_cubic_spline_follows_its_tangents_which_are_per_second() {
    // From 1 to 3 seconds, x = s³ / 2 - s² + s / 2 - 1 / 2, where s = time - 1. The outer tangents play no part.
    let mut file = File::square();
    let outputs = along_x([99.0, -0.5, 0.5, 2.5, 0.5, 99.0]);
    file.animate(0, "translation", &[1.0, 3.0], &outputs)["interpolation"] = "CUBICSPLINE".into();
    for (time, x) in [(0.0, -0.5), (1.5, -0.4375), (2.5, -0.3125), (5.0, 0.5)] {
        file.draw_at(time).assert_covers(x - 1.0..x + 1.0, -1.0..1.0);
    }
}

#[test]
fn linear_rotations_turn_steadily_and_the_shorter_way() {
    // A straight mix of these quaternions would be 4 degrees short at a quarter of the way.
    let mut file = File::square();
    let end = (-Quat::from_rotation_y(3.0)).to_array().map(|axis| (axis * 32767.0) as i16);
    let quantised = file.accessor(I16, &[[0, 0, 0, 32767], end]);
    file.json["accessors"][quantised]["normalized"] = true.into();
    file.animate::<4>(0, "rotation", &[0.0, 1.0], &[])["output"] = quantised.into();
    file.draw_at(0.25).assert_normal([0.0, 0.0], turned(0.75));
}

#[test]
fn a_cubic_rotation_is_normalised() {
    let mut file = File::square();
    let ([start, end], flat) = ([-0.6, 2.0].map(|angle| Quat::from_rotation_y(angle).to_array()), [0.0; 4]);
    let outputs = [flat, start, flat, flat, end, flat];
    file.animate(0, "rotation", &[0.0, 1.0], &outputs)["interpolation"] = "CUBICSPLINE".into();
    file.draw_at(0.5).assert_normal([0.0, 0.0], turned(0.7));
}

#[test]
fn a_parent_carries_its_child_even_into_a_mirror_and_keeps_what_is_not_animated() {
    let mut file = File::square();
    file.json["nodes"] = json!([{"children": [1], "translation": [0, 1, 0]}, {"mesh": 0, "translation": [2, 0, 0]}]);
    file.animate(0, "scale", &[0.0, 1.0], &[[1.0; 3], [-1.0, 1.0 / 3.0, 1.0]]);
    let pictures = file.draw_at(0.75);
    pictures.assert_covers(-1.5..-0.5, 0.5..1.5);
    pictures.assert_normal([-1.0, 1.0], [0.0, 0.0, 1.0]);
    assert_eq!(file.draw_at(0.5).covered(), 0);
}

#[test]
fn only_the_named_clip_plays_and_pictures_without_one_show_the_rest_pose() {
    let mut file = File::square();
    file.animate(0, "translation", &[0.0], &along_x([1.0]));
    let second = file.json["animations"][0].clone();
    file.json["animations"][0]["channels"][0]["target"] = json!({"path": "pointer"});
    file.push("animations", second);
    file.draw().assert_covers(-1.0..1.0, -1.0..1.0);

    let first = file.draw_at(0.0);
    first.assert_covers(-1.0..1.0, -1.0..1.0);
    assert!(first.warnings.contains("1 of its channels"), "{}", first.warnings);
    file.draw_as(&file.text(), &[&CAMERA[..], &["--clip=1"]].concat()).assert_covers(0.0..2.0, -1.0..1.0);
}

#[test]
fn without_camera_options_the_whole_clip_is_framed() {
    let mut file = File::square();
    file.animate(0, "translation", &[0.0, 1.0], &along_x([0.0, 6.0]));
    let [start, end] = ["--time=0", "--time=1"].map(|time| file.draw_as(&file.text(), &["--clip=0", time]));
    for (pictures, columns) in [(start, 1..32), (end, 32..63)] {
        let mut drawn = pictures.albedo.0.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] == 255);
        assert!(pictures.covered() > 50 && drawn.all(|(column, ..)| columns.contains(&column)));
    }
}

#[test]
fn a_time_needs_a_clip_and_must_be_a_number_from_zero_up() {
    let mut file = File::square();
    file.animate(0, "translation", &[0.0], &along_x([1.0]));
    for (arguments, cause) in [
        (&["--clip=0", "--time=NaN"][..], "0 or more"),
        (&["--clip=0", "--time=inf"], "0 or more"),
        (&["--clip=0", "--time=-1"], "0 or more"),
        (&["--time=1"], "--clip"),
    ] {
        let output = file.run(&file.text(), arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(cause), "{arguments:?}: {message}");
    }
}

#[test]
fn each_fault_in_a_clip_gets_one_line_that_names_it() {
    let mut file = File::square();
    file.animate(0, "translation", &[0.0, 1.0], &along_x([0.0, 1.0]))["interpolation"] = "LINEAR".into();
    file.assert_refused_with(&file.text(), &["--clip=1"], "animation 1 does not exist: the file has 1");

    let [backwards, repeated, not_a_time, no_times] =
        [&[1.0, 0.5][..], &[1.0, 1.0], &[0.0, f32::NAN], &[]].map(|times| file.accessor(F32, times.as_chunks::<1>().0));
    let too_many = file.accessor(F32, &along_x([0.0; 3]));
    let not_a_number = file.accessor(F32, &along_x([0.0, f32::NAN]));
    let channel = file.json["animations"][0]["channels"][0].clone();

    let sound = file.json.clone();
    for (pointer, value, cause) in [
        ("/animations/0/samplers/0/input", json!(backwards), "channel 0: its times must increase, but 0.5 follows 1"),
        ("/animations/0/samplers/0/input", json!(repeated), "1 follows 1"),
        ("/animations/0/samplers/0/input", json!(not_a_time), "a time is a NaN"),
        ("/animations/0/samplers/0/input", json!(no_times), "no keys"),
        ("/animations/0/samplers/0/output", json!(too_many), "3 outputs, but its 2 keys need 1 each"),
        ("/animations/0/samplers/0/output", json!(not_a_number), "an output holds a NaN"),
        ("/animations/0/samplers/0/interpolation", json!("CUBICSPLINE"), "2 outputs, but its 2 keys need 3 each"),
        ("/animations/0/samplers/0/interpolation", json!("SMOOTH"), "interpolation"),
        ("/animations/0/channels/0/sampler", json!(1), "sampler 1 does not exist"),
        ("/animations/0/channels/0/target/node", json!(1), "node 1 does not exist"),
        ("/animations/0/channels/0/target/path", json!("rotation"), "3 components, but 4 are needed"),
        ("/animations/0/channels/0/target/path", json!("weights"), "node 0 has no morph targets"),
        ("/animations/0/channels", json!([channel, channel]), "the same property of node 0"),
        ("/nodes/0", json!({"matrix": Mat4::IDENTITY.to_cols_array()}), "node 0 has a matrix"),
    ] {
        file.json = sound.clone();
        *file.json.pointer_mut(pointer).unwrap() = value;
        file.assert_refused_with(&file.text(), &["--clip=0"], cause);
    }
}
