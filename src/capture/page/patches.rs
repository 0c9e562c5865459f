//! Packs a capture's images for its page. Most events change little of a target, so most images are sent as their
//! difference from an earlier one. `images.js` undoes this, to the bit.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::base::Result;
use crate::capture::images::compress;
use crate::capture::{Capture, Storage, Texels};

/// The most patches that the page applies to show one image.
const LONGEST_CHAIN: usize = 32;

#[derive(Serialize)]
pub struct Patch {
    width: u32,
    height: u32,
    channels: usize,
    storage: Storage,
    /// The image that it is added to. Without one, it is added to zeros.
    base: Option<usize>,
    area: Area,
    /// A zlib stream with a plane for each byte of a pixel. A plane has the area's pixels in reading order, each as the
    /// step from what the one before adds to what it adds itself.
    #[serde(skip)]
    pub data: Vec<u8>,
}

#[derive(Clone, Copy, Serialize)]
struct Area {
    left: usize,
    top: usize,
    right: usize,
    bottom: usize,
}

struct Base {
    place: usize,
    texels: Texels,
    chain: usize,
}

/// The patch of each image that an event names, by its place.
pub fn of(capture: &Capture) -> Result<BTreeMap<usize, Patch>> {
    let (mut patches, mut latest) = (BTreeMap::new(), FxHashMap::<_, Base>::default());
    for target in capture.frame.events.iter().flat_map(|event| &event.targets) {
        for (aspect, place) in target.images().into_iter().enumerate() {
            let Some(place) = place.filter(|place| !patches.contains_key(place)) else { continue };
            let texels = capture.texels(place)?;
            let key = (&target.name, aspect, texels.width, texels.height, texels.channels, texels.storage.size());
            let base = latest.remove(&key).filter(|base| base.chain < LONGEST_CHAIN);
            let change = base.and_then(|base| Some((small_change(&base.texels, &texels)?, base)));
            let chain = change.as_ref().map_or(1, |(_, base)| base.chain + 1);
            patches.insert(place, Patch::new(&texels, change));
            latest.insert(key, Base { place, texels, chain });
        }
    }
    Ok(patches)
}

impl Patch {
    fn new(texels: &Texels, change: Option<(Area, Base)>) -> Self {
        let Texels { width, height, channels, storage, .. } = *texels;
        let whole = Area { left: 0, top: 0, right: width as usize, bottom: height as usize };
        let (area, base) = change.map_or((whole, None), |(area, base)| (area, Some(base)));

        let (pixel, mut added) = (pixel_bytes(texels), Vec::new());
        for row in (area.top..area.bottom).map(|y| y * whole.right) {
            let bytes = (row + area.left) * pixel..(row + area.right) * pixel;
            let new = &texels.bytes[bytes.clone()];
            match &base {
                Some(base) => added.extend(new.iter().zip(&base.texels.bytes[bytes]).map(|(a, &b)| a.wrapping_sub(b))),
                None => added.extend_from_slice(new),
            }
        }
        let mut planes = Vec::with_capacity(added.len());
        for plane in 0..pixel {
            let (mut before, bytes) = (0, added.iter().skip(plane).step_by(pixel));
            planes.extend(bytes.map(|&byte| byte.wrapping_sub(std::mem::replace(&mut before, byte))));
        }
        Self { width, height, channels, storage, base: base.map(|base| base.place), area, data: compress(&planes) }
    }
}

/// The box round the pixels that differ, unless most of them do.
fn small_change(old: &Texels, new: &Texels) -> Option<Area> {
    let (pixel, width, height) = (pixel_bytes(new), new.width as usize, new.height as usize);
    let (mut area, mut count) = (Area { left: width, top: height, right: 0, bottom: 0 }, 0);
    let rows = old.bytes.chunks_exact(width * pixel).zip(new.bytes.chunks_exact(width * pixel));
    for (y, (old, new)) in rows.enumerate().filter(|(_, (old, new))| old != new) {
        let pixels = old.chunks_exact(pixel).zip(new.chunks_exact(pixel));
        for (x, _) in pixels.enumerate().filter(|(_, (old, new))| old != new) {
            area = Area { left: area.left.min(x), top: area.top.min(y), right: area.right.max(x + 1), bottom: y + 1 };
            count += 1;
        }
    }
    (1..=width * height / 2).contains(&count).then_some(area)
}

fn pixel_bytes(texels: &Texels) -> usize {
    texels.channels * texels.storage.size()
}
