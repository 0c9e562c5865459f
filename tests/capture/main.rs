//! A capture's files. None of this needs a device.
//!
//! `version-1/` stands for the captures that users have kept: never change it.

#[path = "../gpu/support/checkout.rs"]
mod checkout;

use std::fs;
use std::path::{Path, PathBuf};

use half::f16;
use scoria::capture::{Capture, Event, EventKind, Table, Target, VERSION, Value};
use scoria::{Format, Status};
use tempfile::TempDir;

fn version_1() -> PathBuf {
    checkout::in_checkout("tests/capture/version-1")
}

/// Puts a copy of `version-1/` in a folder `capture`, with this `frame.json`.
fn copy_with(edit: impl FnOnce(String) -> Vec<u8>) -> (TempDir, PathBuf) {
    let outer = tempfile::tempdir().unwrap();
    let folder = outer.path().join("capture");
    Capture::open(&version_1()).unwrap().save(&folder).unwrap();
    fs::write(folder.join("frame.json"), edit(fs::read_to_string(version_1().join("frame.json")).unwrap())).unwrap();
    (outer, folder)
}

fn changed(old: &str, new: &str) -> (TempDir, PathBuf) {
    copy_with(|json| {
        assert!(json.contains(old), "{old}");
        json.replacen(old, new, 1).into()
    })
}

/// Why the capture does not open, or one of its images does not.
fn fault(folder: &Path) -> scoria::Error {
    let read_all = |capture: Capture| (0..capture.images().len()).try_for_each(|place| capture.texels(place).map(drop));
    Capture::open(folder).and_then(read_all).expect_err("it should be refused")
}

fn values(capture: &Capture, image: Option<usize>) -> Vec<f32> {
    capture.texels(image.unwrap()).unwrap().values().collect()
}

#[test]
fn version_1_opens() {
    use EventKind::*;
    let capture = Capture::open(&version_1()).unwrap();
    let events = &capture.frame.events;
    let kinds = [Submit, Scope, RenderPass, DrawRenderers, Draw, Clear, Dispatch, Cull, Copy, Readback, Other];
    assert_eq!(Vec::from_iter(events.iter().map(|event| event.kind)), kinds);
    assert_eq!(events[0].statistics, Table::default().with("draw_calls", 1).with("cpu_ms", 0.25).with("gpu_ms", 1.5));
    assert_eq!(events[2].barriers[0].to, "color target");

    let Event { parent, targets, program, batch_break, state, values: material, .. } = &events[4];
    assert_eq!(*parent, Some(3));
    assert_eq!(program.as_ref().unwrap().keywords, ["_NORMALMAP"]);
    assert_eq!(batch_break.as_ref().unwrap().cause, "texture");
    assert_eq!(state.get("depth_write"), Some(&Value::Flag(false)));
    assert_eq!(material.get("_Tint"), Some(&Value::Numbers(vec![1.0, 0.5, 0.25, 1.0])));
    assert_eq!((targets[0].load.as_deref(), targets[0].store.as_deref()), (Some("clear"), Some("store")));
    assert_eq!(values(&capture, targets[0].color)[4..], [0., 255., 0., 128., 0., 0., 255., 0., 9., 8., 7., 6.]);
    assert_eq!(values(&capture, targets[1].depth), [0.0, 0.25, 0.5, 1.0]);
    assert_eq!(values(&capture, targets[1].stencil), [0.0, 1.0, 2.0, 200.0]);
}

#[test]
fn a_newer_version_is_refused_whatever_else_it_holds() {
    let (_keep, folder) = copy_with(|_| format!(r#"{{"frame": 7, "version": {}}}"#, VERSION + 1).into());
    let error = fault(&folder);
    assert_eq!(error.status(), Status::Unsupported);
    assert!(error.message().contains(&format!("it has version {}", VERSION + 1)), "{error}");
}

#[test]
fn fields_and_kinds_that_a_later_release_adds_are_passed_over() {
    let (_keep, folder) = changed(r#""kind": "cull""#, r#""rays": [{}], "kind": "trace""#);
    assert_eq!(Capture::open(&folder).unwrap().frame.events[7].kind, EventKind::Other);
}

#[test]
fn a_capture_opens_as_editors_save_it() {
    let windows = |json: String| format!("\u{FEFF}{}", json.replace('\n', "\r\n"));
    let utf8 = copy_with(|json| windows(json).into());
    let utf16 = copy_with(|json| windows(json).encode_utf16().flat_map(u16::to_le_bytes).collect());
    for (_keep, folder) in [utf8, utf16] {
        assert_eq!(
            Capture::open(&folder.join("frame.json")).unwrap().frame,
            Capture::open(&version_1()).unwrap().frame
        );
    }
}

#[test]
fn a_damaged_capture_is_refused_with_the_cause() {
    for (old, new, cause) in [
        (r#""version": 1,"#, "", "missing field `version`"),
        (r#""name": "Opaque""#, r#""name": 5"#, "line 8"),
        (r#""parent": 3"#, r#""parent": 4"#, "event 4: its parent"),
        (r#""parent": 3"#, r#""parent": 2"#, "event 4: its parent"),
        (r#""stencil": 2"#, r#""stencil": 3"#, "event 4: there is no image 3"),
        (r#""channels": 4"#, r#""channels": 5"#, "image 0: it has 5 channels"),
        (r#""height": 2, "channels""#, r#""height": 3, "channels""#, "its size is (2, 2), and not (2, 3)"),
        (r#""height": 2, "channels""#, r#""height": 4000000000, "channels""#, "the limit is"),
        (r#""channels": 1,"#, r#""channels": 2,"#, "it holds 16 bytes, and not 32"),
        ("srgb8", "float32", "\"floats\""),
        ("00001.f32.zlib", "00001.png", "it is damaged"),
        ("00000.png", "00001.f32.zlib", "it is damaged"),
        ("00000.png", "missing.png", "missing.png"),
    ] {
        let error = fault(&changed(old, new).1);
        assert!(error.message().contains(cause), "{new}: {error}");
    }
}

#[test]
fn no_image_is_read_from_outside_the_folder() {
    let outside = version_1().join("images/00000.png").display().to_string().replace('\\', "/");
    for path in [&outside, "../outside.png", "images/../../outside.png", "..\\\\outside.png", "C:outside.png"] {
        let (outer, folder) = changed("images/00000.png", path);
        fs::copy(&outside, outer.path().join("outside.png")).unwrap();
        assert!(fault(&folder).message().contains("within the capture's folder"), "{path}");
    }
    #[cfg(unix)]
    {
        let (_keep, folder) = changed("images/00000.png", "link.png");
        std::os::unix::fs::symlink(&outside, folder.join("link.png")).unwrap();
        assert!(fault(&folder).message().contains("a link out of"));
    }
}

#[test]
fn every_target_format_comes_back_exactly() {
    let floats = |values: &[f32]| Vec::from_iter(values.iter().flat_map(|value| value.to_le_bytes()));
    let halves = |values: &[f32]| Vec::from_iter(values.iter().flat_map(|&value| f16::from_f32(value).to_le_bytes()));
    let wide = [-2.5, 1000.0, f32::INFINITY, 0.125];
    // The exponents have a bias of 15.
    let small_floats = (15 << 6 | 32) | (17 << 6) << 11 | (14 << 5 | 8) << 22;
    let cases: [(Format, Vec<u8>, &[f32]); 12] = [
        (Format::R8, vec![7], &[7.0]),
        (Format::Rg8, vec![7, 9], &[7.0, 9.0]),
        (Format::Rgba8Srgb, vec![1, 2, 3, 0], &[1.0, 2.0, 3.0, 0.0]),
        (Format::Bgra8, vec![1, 2, 3, 4], &[3.0, 2.0, 1.0, 4.0]),
        (Format::Rgb10a2, u32::to_le_bytes(1023 | 1 << 20 | 2 << 30).into(), &[1.0, 0.0, 1.0 / 1023.0, 2.0 / 3.0]),
        (Format::R11g11b10f, u32::to_le_bytes(small_floats).into(), &[1.5, 4.0, 0.625]),
        (Format::R16f, halves(&wide[..1]), &wide[..1]),
        (Format::Rg16f, halves(&wide[..2]), &wide[..2]),
        (Format::Rgba16f, halves(&wide), &wide),
        (Format::Rg32f, floats(&wide[..2]), &wide[..2]),
        (Format::Rgba32f, floats(&wide), &wide),
        (Format::DepthStencil, floats(&[1e-7]), &[1e-7]),
    ];
    let (mut capture, folder) = (Capture::default(), tempfile::tempdir().unwrap());
    let places = Vec::from_iter(cases.iter().map(|(format, bytes, _)| capture.add_image(*format, (1, 1), bytes)));
    capture.save(folder.path()).unwrap();
    let capture = Capture::open(folder.path()).unwrap();
    for ((format, _, expected), place) in cases.iter().zip(places) {
        assert_eq!(values(&capture, place.ok()), *expected, "{format:?}");
    }
}

#[test]
fn equal_images_share_their_files() {
    let (mut capture, folder) = (Capture::default(), tempfile::tempdir().unwrap());
    for event in 0..10_000 {
        let color = Some(capture.add_image(Format::R8, (4, 4), &[(event / 2_500) as u8; 16]).unwrap());
        capture.frame.events.push(Event { targets: vec![Target { color, ..Target::default() }], ..Event::default() });
    }
    capture.save(folder.path()).unwrap();
    assert_eq!(fs::read_dir(folder.path().join("images")).unwrap().count(), 4);
}

#[test]
fn numbers_that_json_lacks_survive_as_text() {
    let (mut capture, folder) = (Capture::default(), tempfile::tempdir().unwrap());
    capture.frame.details = Table::default().with("b", f32::NAN).with("a", &[1.0, f32::INFINITY][..]).with("c", 2.0);
    capture.save(folder.path()).unwrap();
    let expected = Table::default().with("b", "NaN").with("a", "[1.0, inf]").with("c", 2.0);
    assert_eq!(Capture::open(folder.path()).unwrap().frame.details, expected);
}

#[test]
fn a_number_too_great_for_a_float_is_saved_so_that_it_opens_again() {
    for (number, text) in [("1e60", "inf"), ("[1, -1e60]", "[1.0, -inf]")] {
        let (_outer, folder) = changed("\"gpu_ms\": 1.5", &format!("\"gpu_ms\": {number}"));
        Capture::open(&folder).unwrap().save(&folder).unwrap();
        let again = Capture::open(&folder).unwrap();
        assert_eq!(again.frame.events[0].statistics.get("gpu_ms"), Some(&Value::Text(text.into())));
    }
}
