//! The kit's report: one HTML file, with no script, that holds the device, each step's result and the pictures.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use pulldown_cmark_escape::escape_html;

use crate::dist::VERSION;
use crate::files;
use crate::test::Counts;

const STYLE: &str = "body { font: 15px system-ui; margin: 2em } pre { overflow-x: auto } td { padding-right: 2em } \
    .FAILED { color: #c00; font-weight: bold } figure { display: inline-block; margin: 0 1em 1em 0 }";

/// What came of one step.
pub struct Outcome {
    pub name: String,
    pub has_passed: bool,
    pub duration: Duration,
    /// What it printed, and why it failed.
    pub output: String,
    /// Each test that was skipped, with the feature that it needs.
    pub skips: BTreeSet<String>,
    pub pictures: Vec<PathBuf>,
}

impl Outcome {
    fn verdict(&self) -> &str {
        if self.has_passed { "passed" } else { "FAILED" }
    }
}

pub fn html(kind: &str, device: &str, counts: Counts, duration: Duration, outcomes: &[Outcome]) -> Result<String> {
    let (title, seconds) = (format!("Scoria {VERSION}: {kind}"), duration.as_secs());
    let mut page = format!("<!doctype html>\n<meta charset=utf-8>\n<title>{title}</title>\n<style>{STYLE}</style>\n");
    writeln!(
        page,
        "<h1>{title}</h1>\n<p>{counts}, in {seconds} s.</p>\n<h2>Device</h2>\n<pre>{}</pre>",
        text(device)?
    )?;

    page += "<h2>Results</h2>\n<table>\n";
    for outcome in outcomes {
        let (name, verdict, seconds) = (text(&outcome.name)?, outcome.verdict(), outcome.duration.as_secs_f32());
        writeln!(page, "<tr><td><a href=\"#{name}\">{name}</a><td class={verdict}>{verdict}<td>{seconds:.1} s")?;
    }
    page += "</table>\n";

    for outcome in outcomes {
        let (name, verdict) = (text(&outcome.name)?, outcome.verdict());
        writeln!(page, "<h3 id=\"{name}\" class={verdict}>{name}: {verdict}</h3>")?;
        let skips: String = outcome.skips.iter().map(|skip| format!("\nskipped {skip}")).collect();
        writeln!(page, "<pre>{}</pre>", text(&(outcome.output.trim().to_owned() + &skips))?)?;
        for picture in &outcome.pictures {
            let (name, data) = (text(&files::name(picture))?, BASE64_STANDARD.encode(fs::read(picture)?));
            let image = format!("<img alt=\"{name}\" src=\"data:image/png;base64,{data}\">");
            writeln!(page, "<figure>{image}<figcaption>{name}</figcaption></figure>")?;
        }
    }
    Ok(page)
}

fn text(plain: &str) -> Result<String> {
    let mut escaped = String::new();
    escape_html(&mut escaped, plain)?;
    Ok(escaped)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_driver_or_a_test_says_stays_text() {
        let (name, output, skips) = ("a".into(), "</pre><script>".into(), ["<i>".to_owned()].into());
        let outcome = Outcome { name, has_passed: false, duration: Duration::ZERO, output, skips, pictures: vec![] };
        let page = html("tests", "<b>GPU", Counts::default(), Duration::ZERO, &[outcome]).unwrap();
        assert!(["<script>", "<i>", "<b>"].iter().all(|tag| !page.contains(tag)), "{page}");
        assert!(page.contains("&lt;b&gt;GPU") && page.contains("a: FAILED"), "{page}");
    }
}
