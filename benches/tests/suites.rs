//! Runs the smaller case of two suites for a moment. The program itself fails where its subjects' pixels differ.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

/// Returns what looks a subject's metric up in the JSON report.
fn run(suite: &str, case: &str) -> impl Fn(&str, &str) -> f64 {
    let json = Path::new(env!("CARGO_TARGET_TMPDIR")).join(suite).with_extension("json");
    let mut bench = Command::new(env!("CARGO_BIN_EXE_scoria-bench"));
    assert!(bench.args([suite, "--frames=1", "--case", case, "--json"]).arg(&json).status().unwrap().success());
    let records: Vec<Value> = serde_json::from_slice(&fs::read(json).unwrap()).unwrap();
    move |subject, metric| {
        let record = records.iter().find(|record| record["subject"] == subject && record["metric"] == metric);
        record.unwrap()["value"].as_f64().unwrap()
    }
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
