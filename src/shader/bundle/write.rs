//! Writes a bundle. The same description always gives the same bytes.

use rustc_hash::FxHashMap;

use super::{
    CHECKSUM_BYTES, HEADER_BYTES, MAGIC, MODULE, NO_MODULE, PASS, SHADER, TEXTURE, Tag, VALUE, VARIANT, VERSION,
};
use crate::base::{Result, ensure};
use crate::shader::{MaterialDefault, RenderState, ShaderDesc};

impl ShaderDesc<'_> {
    /// Checks the shader, and gives the bundle that `load_shader` takes.
    pub fn to_bundle(&self) -> Result<Vec<u8>> {
        self.check()?;
        let mut records = Writer::default();
        records.record(SHADER, |body| body.words(&[self.queue as u32]).text(self.name));
        let mut numbers = FxHashMap::default();
        for pass in self.passes {
            records.record(PASS, |body| body.state(&pass.state).text(pass.tag.name()));
            for variant in pass.variants {
                let vertex = variant.compute.is_none().then_some(variant.vertex);
                let modules = [vertex, variant.fragment, variant.compute].map(|code| {
                    let (Some(code), next) = (code, numbers.len() as u32) else { return NO_MODULE };
                    *numbers.entry(code).or_insert_with(|| {
                        records.record(MODULE, |body| body.bytes(code));
                        next
                    })
                });
                records.record(VARIANT, |body| {
                    variant.keywords.iter().fold(body.words(&modules), |body, keyword| body.text(keyword.name()))
                });
            }
        }
        for (name, default) in self.defaults {
            match default {
                MaterialDefault::Value(value) => {
                    let (ty, bytes) = value.parts();
                    records.record(VALUE, |body| body.text(name.name()).words(&[ty as u32]).bytes(bytes));
                }
                &MaterialDefault::Texture(texel) => {
                    records.record(TEXTURE, |body| body.text(name.name()).words(&[texel as u32]));
                }
            }
        }

        let size = HEADER_BYTES + records.0.len() + CHECKSUM_BYTES;
        ensure!(size <= u32::MAX as usize, LimitExceeded, "the bundle would have {size} bytes; the limit is 4 GiB");
        let bundle = Writer::default().bytes(MAGIC).words(&[VERSION, size as u32]).bytes(&records.0);
        let checksum = crc32fast::hash(&bundle.0);
        Ok(bundle.words(&[checksum]).0)
    }
}

#[derive(Default)]
struct Writer(Vec<u8>);

impl Writer {
    fn record(&mut self, tag: Tag, fill: impl FnOnce(Self) -> Self) {
        *self = std::mem::take(self).bytes(&tag).sized(&fill(Self::default()).0);
    }

    fn bytes(mut self, bytes: &[u8]) -> Self {
        self.0.extend_from_slice(bytes);
        self
    }

    fn words(self, words: &[u32]) -> Self {
        self.bytes(bytemuck::cast_slice(words))
    }

    fn sized(self, bytes: &[u8]) -> Self {
        self.words(&[bytes.len() as u32]).bytes(bytes)
    }

    fn text(self, text: &str) -> Self {
        self.sized(text.as_bytes())
    }

    fn state(mut self, state: &RenderState) -> Self {
        let RenderState { depth, stencil, blend, cull, bias } = *state;
        self = self.words(&[depth.test as u32, depth.write.into()]);
        for face in [stencil.front, stencil.back] {
            self = self.words(&[face.test as u32, face.pass as u32, face.fail as u32, face.depth_fail as u32]);
        }
        self = self.words(&[stencil.reference, stencil.read_mask, stencil.write_mask, cull as u32]);
        for blend in [blend.color, blend.alpha] {
            self = self.words(&[blend.src as u32, blend.dst as u32, blend.op as u32]);
        }
        self.words(&[blend.color_mask, bias.steps.to_bits(), bias.slope.to_bits()])
    }
}
