//! Runs the smaller case of some suites for a moment. The program itself fails where its subjects' pixels differ.
//!
//! The validation layer is on, since a software driver forgives a peer's missing barrier and a real one hangs.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// Returns what looks a subject's metric up in the JSON report.
fn run(suite: &str, case: &str) -> impl Fn(&str, &str) -> f64 {
    run_some(suite, case, &[])
}

fn run_some(suite: &str, case: &str, subjects: &[&str]) -> impl Fn(&str, &str) -> f64 + use<> {
    let json = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{suite}-{case}")).with_extension("json");
    let mut bench = Command::new(env!("CARGO_BIN_EXE_scoria-bench"));
    bench.args(subjects.iter().map(|subject| format!("--subject={subject}")));
    bench.args([suite, "--frames=1", "--case", case, "--json"]).arg(&json);
    let output = bench.env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation").output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && !said.contains("Validation Error"), "{said}");
    let records: Vec<Value> = serde_json::from_slice(&fs::read(json).unwrap()).unwrap();
    move |subject, metric| {
        let record = records.iter().find(|record| record["subject"] == subject && record["metric"] == metric);
        record.unwrap()["value"].as_f64().unwrap()
    }
}

#[test]
fn the_subjects_that_cull_in_compute_move_objects_as_scoria_does() {
    let subjects = ["scoria", "sdl3-gpu", "floor"];
    let value = run_some("frame", "10k-moving10", &subjects);
    assert!(subjects.iter().all(|subject| value(subject, "cpu_ms") > 0.0));
}

#[test]
fn every_subject_draws_the_same_busy_game_and_the_peers_merge_their_depth_draws() {
    // Two multi-draws for each of 4 cascades, 24 lamps and Pre-Z, and one for each of 6 opaque programs in 5 layouts.
    const MOST_OPAQUE_DRAWS: f64 = 2.0 * (4.0 + 24.0 + 1.0) + 6.0 * 5.0;
    const MOST_TRANSPARENT_DRAWS: f64 = 40.0;
    let value = run("game", "small");
    assert!(["scoria", "near"].iter().all(|subject| value(subject, "gpu_mb") > 0.0));
    assert_eq!(value("sdl3", "draw_calls"), value("wgpu", "draw_calls"));
    assert!(value("sdl3", "draw_calls") <= MOST_OPAQUE_DRAWS + MOST_TRANSPARENT_DRAWS);
}

#[test]
fn scoria_and_its_peer_blend_in_the_same_order() {
    let value = run("sorted", "10k");
    assert!(value("scoria", "cpu_ms") > 0.0 && value("sdl3", "cpu_ms") > 0.0);
}

#[test]
fn each_batching_subject_draws_in_its_own_way() {
    let value = run("batching", "500");
    let subjects = ["none", "persistent", "static", "persistent+static", "indirect"];
    let [none, persistent, merged, persistent_merged, indirect] = subjects.map(|subject| value(subject, "draw_calls"));
    assert_eq!((persistent, persistent_merged, indirect), (none, merged, 1.0));
    assert!(1.0 < merged && merged < none && none < 500.0, "{merged} chunks and {none} objects were drawn");
    assert_eq!(subjects.map(|subject| value(subject, "upload_bytes") > 0.0), [true, false, true, false, false]);
}

#[test]
fn every_way_to_paint_shows_the_same_and_only_changes_upload() {
    let subjects = ["per-draw-values", "by-name", "by-id", "by-handle", "bulk"];
    for (case, bytes) in [("1k-changing", 16_000.0), ("1k-unchanged", 0.0)] {
        let value = run_some("per-object", case, &subjects);
        assert!(subjects[1..].iter().all(|subject| value(subject, "upload_bytes") == bytes), "{case}");
    }
}

#[test]
fn a_crowd_moves_in_one_draw_with_no_uploads() {
    let value = run("crowd", "2k");
    assert_eq!([value("scoria", "draw_calls"), value("scoria", "upload_bytes")], [1.0, 0.0]);
}

#[test]
fn the_pipeline_draws_shadows_and_features_without_encoding_them_again() {
    let value = run("pipeline", "1k");
    assert!(value("scoria", "vulkan_calls") < 4.0 && value("scoria", "draw_calls") >= 20.0);
}

#[test]
fn the_peers_draw_varied_replaced_and_few_objects_as_scoria_does() {
    for case in ["unique", "churn", "tiny"] {
        let value = run("scale", case);
        assert!(["scoria", "sdl3", "wgpu"].iter().all(|subject| value(subject, "cpu_p99_ms") > 0.0), "{case}");
        assert!(case == "churn" || value("floor", "cpu_p99_ms") > 0.0, "{case}");
    }
}

#[test]
fn a_million_objects_stay_within_their_host_memory() {
    let bytes = run_some("scale", "1m-static", &["scoria"])("scoria", "host_bytes_per_object");
    assert!((16.0..=256.0).contains(&bytes), "{bytes} bytes for each object");
}

#[test]
fn occlusion_culling_and_the_peers_show_the_same_street() {
    let subjects = ["scoria", "sdl3", "wgpu"];
    let value = run_some("occlusion", "street", &subjects);
    assert!(subjects.iter().all(|subject| value(subject, "wall_ms") > 0.0));
}

#[test]
fn statistics_count_the_half_of_the_objects_that_is_in_view() {
    let value = run("diagnostics", "100k-static");
    let in_each_pass = value("statistics", "drawn_objects") / 2.0;
    assert!((50_000.0..58_000.0).contains(&in_each_pass), "{in_each_pass}");
}
