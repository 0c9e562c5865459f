//! A capture's folder. Opening one checks all that the page relies on, and reads nothing outside the folder.

use std::borrow::Cow;
use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::{Capture, Frame, Image};
use crate::base::{Error, Result, Status, ensure, replace_file};

/// The version of `frame.json` that is written, and the newest that is read.
pub const VERSION: u32 = 1;

const INDEX: &str = "frame.json";

#[derive(Serialize, Deserialize)]
struct Index<'a> {
    version: u32,
    frame: Cow<'a, Frame>,
    images: Cow<'a, [Image]>,
}

/// All that every version has.
#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

impl Capture {
    /// Writes `frame.json`, `images/` and `frame.html` to a folder, which is made if need be. They replace any files
    /// of their names.
    pub fn save(&self, folder: &Path) -> Result<()> {
        let page = self.page()?;
        let index = Index { version: VERSION, frame: Cow::Borrowed(&self.frame), images: self.images().into() };
        let json = serde_json::to_vec_pretty(&index).map_err(invalid)?;
        for (name, bytes) in &self.images.files {
            let path = folder.join(name);
            let written = fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| fs::write(&path, bytes));
            written.map_err(cannot("write", &path))?;
        }
        fs::create_dir_all(folder).map_err(cannot("make the folder", folder))?;
        replace_file(&folder.join(INDEX), "the capture", &json)?;
        replace_file(&folder.join("frame.html"), "the page", page.as_bytes())
    }

    /// Reads a capture of this release or an earlier one, given its folder or its `frame.json`.
    pub fn open(path: &Path) -> Result<Self> {
        let path = if path.is_dir() { path.join(INDEX) } else { path.into() };
        let bytes = fs::read(&path).map_err(cannot("read", &path))?;
        let folder = path.parent().filter(|folder| *folder != "").unwrap_or(".".as_ref());
        Self::read(&bytes, folder).map_err(|error| error.within(format_args!("capture {path:?}")))
    }

    fn read(bytes: &[u8], folder: &Path) -> Result<Self> {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        let Versioned { version } = serde_json::from_str(&text).map_err(invalid)?;
        let is_known = (1..=VERSION.into()).contains(&version);
        ensure!(
            is_known,
            Unsupported,
            "it has version {version}, and this Scoria reads 1 to {VERSION}; use a newer one"
        );
        let Index { frame, images, .. } = serde_json::from_str(&text).map_err(invalid)?;

        let mut capture = Self { frame: frame.into_owned(), ..Self::default() };
        capture.images.list = images.into_owned();
        capture.check()?;
        let folder = fs::canonicalize(folder).map_err(cannot("read", folder))?;
        for name in capture.images.list.iter().flat_map(Image::paths) {
            if !capture.images.files.contains_key(name) {
                capture.images.files.insert(name.clone(), read_within(&folder, name)?);
            }
        }
        Ok(capture)
    }

    pub(super) fn check(&self) -> Result<()> {
        for (place, image) in self.images().iter().enumerate() {
            image.check().map_err(|error| error.within(format_args!("image {place}")))?;
        }
        // The event before, and its groups.
        let mut open = Vec::new();
        for (place, event) in self.frame.events.iter().enumerate() {
            while open.pop_if(|group| Some(*group) != event.parent).is_some() {}
            let is_nested = open.last() == event.parent.as_ref();
            ensure!(is_nested, InvalidArgument, "event {place}: its parent is neither the event before nor its group");
            open.push(place);
            for image in event.targets.iter().flat_map(|target| target.images()).flatten() {
                ensure!(image < self.images().len(), InvalidArgument, "event {place}: there is no image {image}");
            }
        }
        Ok(())
    }
}

/// A capture may be a stranger's, and its page is passed on. So neither a path nor a link may reach the user's files.
fn read_within(folder: &Path, name: &str) -> Result<Vec<u8>> {
    let is_plain = name.split('/').all(|part| !matches!(part, "" | "..") && !part.contains(['\\', ':']));
    ensure!(is_plain, InvalidArgument, "the image {name:?} must be a path within the capture's folder, with / in it");
    let path = folder.join(name);
    let real = fs::canonicalize(&path).map_err(cannot("read", &path))?;
    ensure!(real.starts_with(folder), InvalidArgument, "the image {name:?} is a link out of the capture's folder");
    ensure!(real.is_file(), InvalidArgument, "the image {name:?} is not a plain file");
    fs::read(real).map_err(cannot("read", &path))
}

pub(super) fn invalid(error: serde_json::Error) -> Error {
    Error::new(Status::InvalidArgument, format_args!("{error}"))
}

fn cannot(verb: &str, path: &Path) -> impl FnOnce(io::Error) -> Error {
    move |error| Error::new(Status::Io, format_args!("cannot {verb} {path:?}: {error}"))
}
