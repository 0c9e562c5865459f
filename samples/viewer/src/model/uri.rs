//! Reads what a URI names: a file beside the model, or data within the URI itself. Nothing is ever downloaded.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

pub fn read(folder: &Path, uri: &str) -> Result<Vec<u8>> {
    if let Some(rest) = uri.strip_prefix("data:") {
        let (header, data) = rest.split_once(',').context("its data URI has no comma")?;
        let data = std::borrow::Cow::from(percent_decode_str(data));
        return match header.ends_with(";base64") {
            true => BASE64.decode(data).context("its data URI is not valid base64"),
            false => Ok(data.into_owned()),
        };
    }
    ensure!(!uri.contains("://"), "{uri} is not a relative path; put the file beside the model and name it there");
    // Exporters on Windows leave backslashes in paths.
    let path = folder.join(percent_decode_str(uri).decode_utf8_lossy().replace('\\', "/"));
    // Reading a pipe or a device might never end.
    ensure!(path.is_file() || !path.exists(), "{} is not a file", path.display());
    fs::read(&path).with_context(|| format!("cannot read {}", path.display()))
}
