//! Reads a bundle. Nothing in it is believed before its checksum holds, and every length is checked even then.

use bytemuck::CheckedBitPattern;

use super::{
    CHECKSUM_BYTES, HEADER_BYTES, MAGIC, MODULE, NO_MODULE, PASS, SHADER, TEXTURE, Tag, VALUE, VARIANT, VERSION,
};
use crate::base::{Id, Result, ensure, fail};
use crate::shader::{
    BlendState, DepthBias, DepthState, MaterialDefault, PassDesc, RenderState, ShaderDesc, ShaderInfo, ShaderSupport,
    Value, ValueType, VariantDesc,
};

const ADVICE: &str = "build it with the `scoria` program of this version, or update the library";

pub(crate) fn load_bundle(bundle: &[u8], support: &ShaderSupport) -> Result<ShaderInfo> {
    let (mut records, mut contents) = (open(bundle)?, Contents::default());
    while !records.0.is_empty() {
        contents.add(records.item()?, records.sized()?)?;
    }
    let Some((queue, name)) = contents.shader else { fail!(InvalidShader, "the bundle is malformed: it has no name") };
    let variants: Vec<Vec<_>> =
        contents.passes.iter().map(|pass| pass.variants.iter().map(Variant::desc).collect()).collect();
    let passes: Vec<_> = (contents.passes.iter().zip(&variants))
        .map(|(pass, variants)| PassDesc { tag: pass.tag, state: pass.state, variants })
        .collect();
    ShaderInfo::load(&ShaderDesc { name, passes: &passes, defaults: &contents.defaults, queue }, support)
}

/// Checks the envelope, which every version shares, and gives the records. The version comes last, so that damage to
/// it is not taken for a newer format.
fn open(bundle: &[u8]) -> Result<Reader<'_>> {
    let given = bundle.len();
    let has_magic = MAGIC.starts_with(&bundle[..given.min(MAGIC.len())]);
    ensure!(has_magic, InvalidShader, "this is not a shader bundle; make one with `scoria shader build`");
    ensure!(given >= HEADER_BYTES + CHECKSUM_BYTES, InvalidShader, "the bundle is truncated: it has {given} bytes");
    let [version, size] = Reader(&bundle[MAGIC.len()..]).item::<[u32; 2]>()?;
    let fault = if given < size as usize { "truncated" } else { "damaged" };
    ensure!(given == size as usize, InvalidShader, "the bundle is {fault}: it has {given} bytes, but says {size}");
    let (checked, checksum) = bundle.split_at(given - CHECKSUM_BYTES);
    let is_whole = crc32fast::hash(checked).to_le_bytes() == checksum;
    ensure!(is_whole, InvalidShader, "the bundle is damaged: its checksum is wrong");
    ensure!(version <= VERSION, Unsupported, "the bundle is of version {version}, newer than {VERSION}; {ADVICE}");
    ensure!(version > 0, InvalidShader, "the bundle is malformed: its version is 0");
    Ok(Reader(&checked[HEADER_BYTES..]))
}

#[derive(Default)]
struct Contents<'a> {
    shader: Option<(i32, &'a str)>,
    modules: Vec<&'a [u8]>,
    passes: Vec<Pass<'a>>,
    defaults: Vec<(Id, MaterialDefault)>,
}

struct Pass<'a> {
    state: RenderState,
    tag: Id,
    variants: Vec<Variant<'a>>,
}

struct Variant<'a> {
    /// Vertex, fragment and compute.
    stages: [Option<&'a [u8]>; 3],
    keywords: Vec<Id>,
}

impl Variant<'_> {
    fn desc(&self) -> VariantDesc<'_> {
        let [vertex, fragment, compute] = self.stages;
        VariantDesc { keywords: &self.keywords, vertex: vertex.unwrap_or_default(), fragment, compute }
    }
}

impl<'a> Contents<'a> {
    fn add(&mut self, tag: Tag, mut body: Reader<'a>) -> Result<()> {
        match tag {
            SHADER => self.shader = Some((body.item()?, body.text()?)),
            MODULE => self.modules.push(std::mem::take(&mut body.0)),
            PASS => self.passes.push(Pass { state: body.state()?, tag: body.id()?, variants: Vec::new() }),
            VARIANT => self.add_variant(&mut body)?,
            VALUE => self.defaults.push((body.id()?, MaterialDefault::Value(body.value()?))),
            TEXTURE => self.defaults.push((body.id()?, MaterialDefault::Texture(body.item()?))),
            [b'a'..=b'z', ..] => return Ok(()),
            _ => fail!(Unsupported, "the bundle has a newer kind of record, {}; {ADVICE}", tag.escape_ascii()),
        }
        ensure!(body.0.is_empty(), InvalidShader, "the bundle is malformed: a {} is too long", tag.escape_ascii());
        Ok(())
    }

    fn add_variant(&mut self, body: &mut Reader) -> Result<()> {
        let mut variant = Variant { stages: [None; 3], keywords: Vec::new() };
        for (stage, number) in variant.stages.iter_mut().zip(body.item::<[u32; 3]>()?) {
            *stage = self.modules.get(number as usize).copied();
            let is_known = stage.is_some() || number == NO_MODULE;
            ensure!(is_known, InvalidShader, "the bundle is malformed: it has no module {number}");
        }
        while !body.0.is_empty() {
            variant.keywords.push(body.id()?);
        }
        let Some(pass) = self.passes.last_mut() else {
            fail!(InvalidShader, "the bundle is malformed: a variant comes before any pass");
        };
        pass.variants.push(variant);
        Ok(())
    }
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> Result<&'a [u8]> {
        let Some(bytes) = self.0.split_off(..count) else {
            fail!(InvalidShader, "the bundle is malformed: a record ends too soon");
        };
        Ok(bytes)
    }

    /// Words, an enum, or a struct of them. Enums have the numbers of the C API, which only ever gains more.
    fn item<T: CheckedBitPattern>(&mut self) -> Result<T> {
        let Ok(item) = bytemuck::checked::try_pod_read_unaligned(self.bytes(size_of::<T>())?) else {
            fail!(Unsupported, "the bundle has a newer kind of state or default; {ADVICE}");
        };
        Ok(item)
    }

    fn sized(&mut self) -> Result<Self> {
        let size = self.item::<u32>()?;
        self.bytes(size as usize).map(Self)
    }

    fn text(&mut self) -> Result<&'a str> {
        let Ok(text) = str::from_utf8(self.sized()?.0) else {
            fail!(InvalidShader, "the bundle is malformed: a name is not UTF-8");
        };
        Ok(text)
    }

    fn id(&mut self) -> Result<Id> {
        self.text().map(Id::new)
    }

    fn value(&mut self) -> Result<Value> {
        let ty = self.item::<ValueType>()?;
        Ok(Value::read(ty, self.bytes(ty.size())?))
    }

    fn state(&mut self) -> Result<RenderState> {
        Ok(RenderState {
            depth: DepthState { test: self.item()?, write: self.item::<u32>()? != 0 },
            stencil: self.item()?,
            cull: self.item()?,
            blend: BlendState { color: self.item()?, alpha: self.item()?, color_mask: self.item()? },
            bias: DepthBias { steps: self.item()?, slope: self.item()? },
        })
    }
}
