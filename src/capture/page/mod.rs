//! The HTML page of a capture: one file, which loads nothing else.
//!
//! The capture travels in it as JSON, and the script puts names on the page only as text.

mod patches;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::Capture;
use super::files::invalid;
use crate::base::Result;

/// Each imports only from those before it, so that without their imports they are one module.
const SCRIPTS: [&str; 9] = [
    include_str!("elements.js"),
    include_str!("capture.js"),
    include_str!("images.js"),
    include_str!("paint.js"),
    include_str!("stage.js"),
    include_str!("tree.js"),
    include_str!("details.js"),
    include_str!("viewer.js"),
    include_str!("main.js"),
];

impl Capture {
    /// The text of a page on which to step through the frame.
    pub fn page(&self) -> Result<String> {
        self.check()?;
        let patches = patches::of(self)?;
        let mut page = include_str!("page.html").replace("/* page.css */", include_str!("page.css"));

        // Only a `<` can end a script element early, and JSON has one nowhere but in a string.
        let json = serde_json::to_string(&(&self.frame, &patches)).map_err(invalid)?.replace('<', "\\u003c");
        page.extend(["<script type=\"application/json\" id=\"capture\">", &json, "</script>\n"]);
        // An element each, since all of them together may pass a browser's longest string.
        for (place, patch) in &patches {
            page += &format!("<script type=\"text/plain\" id=\"image-{place}\">");
            BASE64_STANDARD.encode_string(&patch.data, &mut page);
            page += "</script>\n";
        }

        page += "<script type=\"module\">\n";
        let lines = SCRIPTS.iter().flat_map(|script| script.split_inclusive('\n'));
        page.extend(lines.filter(|line| !line.starts_with("import ")));
        Ok(page + "</script>\n")
    }
}
