//! Reads a pipeline asset from TOML. Every error has its line.

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::asset::BadSetting;
use super::{BuiltInFeature, CameraType, FeatureAsset, MAX_FEATURES, PipelineAsset};
use crate::{AnyCase, Error, Result, Status};

/// The version of the format that this code reads.
const VERSION: u32 = 1;
const MAX_BYTES: usize = 1 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum FeatureName {
    RenderObjects,
    OcclusionHighlight,
    Outline,
}

impl PipelineAsset {
    /// Reads a TOML file's bytes: UTF-8, or what a byte order mark says. An error starts with `NAME:LINE`.
    pub fn from_toml(name: &str, bytes: &[u8]) -> Result<Self> {
        if bytes.len() > MAX_BYTES {
            refuse!(LimitExceeded, "{name} has {} bytes; an asset has at most {MAX_BYTES}", bytes.len());
        }
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
        let file = AssetFile { name, text: &text };
        if is_damaged {
            let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            return Err(file.fault(offset, Status::InvalidArgument, "this is not UTF-8; save the file as that"));
        }
        file.read()
    }
}

struct AssetFile<'a> {
    name: &'a str,
    text: &'a str,
}

impl AssetFile<'_> {
    fn read(&self) -> Result<PipelineAsset> {
        let root = DeTable::parse(self.text).map_err(|error| self.refusal(&error))?;
        let root = Spanned::new(root.span(), DeValue::Table(root.into_inner()));
        let mut rest = root.clone();
        if let Some(version) = self.take::<u32>(&mut rest, "version")?.filter(|&version| version != VERSION) {
            let problem = format!("the asset has version {version}, but this Scoria reads version {VERSION}");
            return Err(self.fault(offset_of(&root, "version"), Status::Unsupported, &problem));
        }
        let tables = match remove(&mut rest, "feature") {
            None => Vec::new(),
            Some(list) => match list.get_ref().as_array() {
                Some(tables) => tables.to_vec(),
                None => return Err(self.invalid(&root, "feature", "write each feature as [[feature]]")),
            },
        };
        FeatureAsset::expect_count(tables.len())
            .map_err(|error| self.fault(tables[MAX_FEATURES].span().start, error.status(), &error.to_string()))?;
        let mut asset: PipelineAsset = self.convert(rest)?;
        asset.features = tables.iter().map(|table| self.feature(table)).collect::<Result<_>>()?;
        asset.check().map(|()| asset).map_err(|BadSetting { feature, key, problem }| {
            self.invalid(feature.map_or(&root, |place| &tables[place]), key, &format!("`{key}` {problem}"))
        })
    }

    fn feature(&self, table: &Spanned<DeValue>) -> Result<FeatureAsset> {
        let mut rest = table.clone();
        let Some(kind) = self.take(&mut rest, "type")? else {
            let problem = "a feature needs a `type`: \"render_objects\", \"occlusion_highlight\" or \"outline\"";
            return Err(self.invalid(table, "type", problem));
        };
        let name = self.take(&mut rest, "name")?.unwrap_or_default();
        let enabled = self.take(&mut rest, "enabled")?.unwrap_or(true);
        let cameras: Option<Vec<CameraType>> = self.take(&mut rest, "cameras")?;
        let camera_types = cameras.map_or(u32::MAX, |types| types.iter().fold(0, |mask, kind| mask | kind.bit()));
        let settings = match kind {
            FeatureName::RenderObjects => BuiltInFeature::RenderObjects(self.convert(rest)?),
            FeatureName::OcclusionHighlight => BuiltInFeature::OcclusionHighlight(self.convert(rest)?),
            FeatureName::Outline => BuiltInFeature::Outline(self.convert(rest)?),
        };
        Ok(FeatureAsset { name, enabled, camera_types, settings })
    }

    fn take<T: DeserializeOwned>(&self, table: &mut Spanned<DeValue>, key: &str) -> Result<Option<T>> {
        remove(table, key).map(|value| self.convert(value)).transpose()
    }

    fn convert<T: DeserializeOwned>(&self, value: Spanned<DeValue>) -> Result<T> {
        T::deserialize(AnyCase(ValueDeserializer::from(value))).map_err(|error| self.refusal(&error))
    }

    fn refusal(&self, error: &toml::de::Error) -> Error {
        self.fault(error.span().map_or(0, |span| span.start), Status::InvalidArgument, error.message())
    }

    fn invalid(&self, table: &Spanned<DeValue>, key: &str, problem: &str) -> Error {
        self.fault(offset_of(table, key), Status::InvalidArgument, problem)
    }

    fn fault(&self, offset: usize, status: Status, problem: &str) -> Error {
        let line = 1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        Error::new(status, format_args!("{}:{line}: {problem}", self.name))
    }
}

/// Where a key's value is, or else its table.
fn offset_of(table: &Spanned<DeValue>, key: &str) -> usize {
    table.get_ref().get(key).unwrap_or(table).span().start
}

fn remove<'a>(table: &mut Spanned<DeValue<'a>>, key: &str) -> Option<Spanned<DeValue<'a>>> {
    let DeValue::Table(table) = table.get_mut() else { return None };
    table.remove(key)
}

/// A list of layers, as a mask.
pub(super) fn layers<'de, D: Deserializer<'de>>(source: D) -> Result<u32, D::Error> {
    Vec::<u32>::deserialize(source)?.into_iter().try_fold(0, |mask, layer| match 1_u32.checked_shl(layer) {
        Some(bit) => Ok(mask | bit),
        None => Err(D::Error::custom(format_args!("there is no layer {layer}; they are 0 to 31"))),
    })
}

/// Up to three splits of the shadow cascades, followed by zeros.
pub(super) fn splits<'de, D: Deserializer<'de>>(source: D) -> Result<[f32; 3], D::Error> {
    match Vec::<f32>::deserialize(source)? {
        list if list.len() > 3 => Err(D::Error::custom(format_args!("there are at most 3 splits, not {}", list.len()))),
        list => Ok(std::array::from_fn(|split| list.get(split).copied().unwrap_or(0.0))),
    }
}

/// A list of just so many numbers. An array would leave any more of them unread.
pub(super) fn numbers<'de, D: Deserializer<'de>, const N: usize>(source: D) -> Result<[f32; N], D::Error> {
    let list = Vec::<f32>::deserialize(source)?;
    list.try_into().map_err(|list: Vec<_>| D::Error::custom(format_args!("this needs {N} numbers, not {}", list.len())))
}
