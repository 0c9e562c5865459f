//! `scoria info` and `scoria report`. The page itself is tested in a browser, by `tests/page/`.

use std::process::{Command, Output};

use scoria::{Context, ContextDesc};

use crate::project::{Project, program};
use crate::support::in_checkout;

fn failure(output: Output) -> String {
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn info_names_the_device_that_a_context_gets() {
    let output = Command::new(program()).arg("info").output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{text}");

    let context = Context::new(&ContextDesc::default()).unwrap();
    let (before, after) = text.split_once("yes, and the default").expect(&text);
    assert_eq!(before.lines().rfind(|line| !line.starts_with(' ')), Some(context.device_name()));
    assert!(after.contains(&format!(" {} renderers", context.limits().renderers)), "{text}");
}

#[test]
fn info_without_a_driver_says_to_install_one() {
    let message = failure(Project::new().scoria().arg("info").output().unwrap());
    assert!(message.contains("no Vulkan d") && message.contains("install"), "{message}");
}

#[test]
fn report_takes_a_folder_or_its_file_and_needs_no_driver() {
    let (project, capture) = (Project::new(), in_checkout("tests/capture/version-1"));
    assert!(project.scoria().arg("report").arg(&capture).args(["-o", "new/a.html"]).status().unwrap().success());
    let mut from_within = project.scoria();
    from_within.current_dir(&capture).args(["report", "frame.json", "-o"]).arg(project.path("b.html"));
    assert!(from_within.status().unwrap().success());
    assert!(project.read("b.html").starts_with(b"<!doctype html>"));
    assert_eq!(project.read("new/a.html"), project.read("b.html"));
}

#[test]
fn a_report_that_fails_names_the_cause_and_keeps_the_old_page() {
    let project = Project::new();
    project.write("page.html", "old").write("newer/frame.json", r#"{"version": 99}"#);
    for (capture, cause) in [("newer", "version 99"), ("absent", "cannot read \"absent\""), ("page.html", "line 1")] {
        let message = failure(project.scoria().args(["report", capture, "-o", "page.html"]).output().unwrap());
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(project.read("page.html"), b"old");

    let capture = in_checkout("tests/capture/version-1");
    let refusal = project.scoria().arg("report").arg(capture).args(["-o", "newer/frame.json"]).output().unwrap();
    assert!(failure(refusal).contains("ends in .html"));
    assert_eq!(project.read("newer/frame.json"), br#"{"version": 99}"#);
}
