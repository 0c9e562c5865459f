//! A capture's images. Each is kept once, and compressed, as the bytes of its files.

use std::hash::BuildHasher;
use std::io::Cursor;

use miniz_oxide::{deflate, inflate};
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::{Capture, Texels};
use crate::base::{Error, Format, Result, Status, ensure, fail};

/// That of the largest RGBA float target that Vulkan devices commonly allow: 16,384 pixels each way.
const MAX_IMAGE_BYTES: u64 = 1 << 32;

/// One entry of the list of images in `frame.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Image {
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
    /// From 1 to 4.
    pub channels: usize,
    /// What a channel is.
    pub storage: Storage,
    /// The path of its PNG, within the capture's folder. Floats are cut to 8 bits there.
    pub file: String,
    /// The path of the floats themselves: [`Texels::bytes`] as a zlib stream.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub floats: Option<String>,
}

/// How a channel of a pixel is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Storage {
    /// A byte: 255 stands for 1. A stencil value stands for itself.
    Unorm8,
    /// A byte, in sRGB but for alpha.
    Srgb8,
    /// A little-endian float.
    Float32,
}

impl Storage {
    pub(super) fn size(self) -> usize {
        if self == Self::Float32 { 4 } else { 1 }
    }
}

#[derive(Default)]
pub(super) struct Images {
    pub list: Vec<Image>,
    /// The files, by path.
    pub files: FxHashMap<String, Vec<u8>>,
    places: FxHashMap<Fingerprint, usize>,
}

/// Two unrelated hashes, with 96 bits between them, stand for an image's bytes.
type Fingerprint = (Format, (u32, u32), u32, u64);

impl Capture {
    /// Keeps tightly packed texels, as a readback gives them, and returns their place among the images. Equal images
    /// share one. Give stencil as [`Format::R8`].
    pub fn add_image(&mut self, format: Format, size: (u32, u32), bytes: &[u8]) -> Result<usize> {
        let Images { list, files, places } = &mut self.images;
        let fingerprint = (format, size, crc32fast::hash(bytes), FxBuildHasher.hash_one(bytes));
        if let Some(&place) = places.get(&fingerprint) {
            return Ok(place);
        }
        let (place, texels) = (list.len(), Texels::new(format, size, bytes)?);
        let mut add_file = |extension, bytes| {
            let path = format!("images/{place:05}.{extension}");
            files.insert(path.clone(), bytes);
            path
        };
        let Texels { width, height, channels, storage, .. } = texels;
        let file = add_file("png", encode_png(&texels).map_err(|error| damaged(&error).with_status(Status::Internal))?);
        let floats = (storage == Storage::Float32).then(|| add_file("f32.zlib", compress(&texels.bytes)));
        list.push(Image { width, height, channels, storage, file, floats });
        places.insert(fingerprint, place);
        Ok(place)
    }

    /// The images that targets name by their places.
    pub fn images(&self) -> &[Image] {
        &self.images.list
    }

    /// The contents of the image at this place.
    pub fn texels(&self, place: usize) -> Result<Texels> {
        let Some(image) = self.images().get(place) else { fail!(InvalidArgument, "there is no image {place}") };
        let path = image.floats.as_ref().unwrap_or(&image.file);
        image.decode(&self.images.files[path]).map_err(|error| error.within(format_args!("image {path:?}")))
    }
}

impl Image {
    pub(super) fn paths(&self) -> impl Iterator<Item = &String> {
        [&self.file].into_iter().chain(&self.floats)
    }

    pub(super) fn check(&self) -> Result<()> {
        let Self { width, height, channels, storage, .. } = *self;
        ensure!((1..=4).contains(&channels), InvalidArgument, "it has {channels} channels, and not 1 to 4");
        let pixels = u64::from(width) * u64::from(height);
        ensure!(pixels > 0, InvalidArgument, "it has no pixels");
        let fits = pixels <= MAX_IMAGE_BYTES / 16;
        ensure!(fits, LimitExceeded, "it has {width}x{height} pixels; the limit is {}", MAX_IMAGE_BYTES / 16);
        let agrees = self.floats.is_some() == (storage == Storage::Float32);
        ensure!(agrees, InvalidArgument, "an image has \"floats\" if its storage is \"float32\", and only then");
        Ok(())
    }

    fn decode(&self, file: &[u8]) -> Result<Texels> {
        let Self { width, height, channels, storage, .. } = *self;
        let size = width as usize * height as usize * channels * storage.size();
        let bytes = match storage {
            Storage::Float32 => inflate::decompress_to_vec_zlib_with_limit(file, size).map_err(|e| damaged(&e))?,
            Storage::Unorm8 | Storage::Srgb8 => self.decode_png(file)?,
        };
        ensure!(bytes.len() == size, InvalidArgument, "it holds {} bytes, and not {size}", bytes.len());
        Ok(Texels { width, height, channels, storage, bytes })
    }

    /// Takes any kind of PNG, since a tool may have packed ours into a smaller one.
    fn decode_png(&self, file: &[u8]) -> Result<Vec<u8>> {
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
        let mut reader = decoder.read_info().map_err(|error| damaged(&error))?;
        let (found, stated) = (reader.info().size(), (self.width, self.height));
        ensure!(found == stated, InvalidArgument, "its size is {found:?}, and not {stated:?}");
        let mut bytes = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let layout = reader.next_frame(&mut bytes).map_err(|error| damaged(&error))?.color_type;
        if layout == png::ColorType::GrayscaleAlpha {
            bytes = bytes.as_chunks().0.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect();
        }
        if self.channels < 4 {
            bytes = bytes.chunks_exact(4).flat_map(|pixel| &pixel[..self.channels]).copied().collect();
        }
        Ok(bytes)
    }
}

/// As a zlib stream. A capture has hundreds of images, so speed counts for more than size.
pub(super) fn compress(bytes: &[u8]) -> Vec<u8> {
    deflate::compress_to_vec_zlib(bytes, 1)
}

fn encode_png(texels: &Texels) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, texels.width, texels.height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&texels.picture())?;
    writer.finish()?;
    Ok(file)
}

fn damaged(cause: &dyn std::fmt::Display) -> Error {
    Error::new(Status::InvalidArgument, format_args!("it is damaged: {cause}"))
}
