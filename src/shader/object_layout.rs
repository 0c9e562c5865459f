//! Layouts of per-object records.
//!
//! ```text
//! | signature | properties in declared order, packed at 4 bytes | padding to 16 bytes |
//! ```
//!
//! Like an id, a layout is made once for each distinct declaration, lasts for the process and suits every context.

use std::fmt;
use std::sync::Mutex;

use bytemuck::{CheckedBitPattern, Pod, Zeroable};
use glam::{Mat4, Vec4};

use crate::base::{Handle, Id, Kind, MAX_OBJECT_PROPERTIES, Result, ensure, fail, lock};

const MAX_LAYOUTS: usize = 1 << 14;
const MAX_NAME_BYTES: usize = 128;

static LAYOUTS: Mutex<Vec<ObjectLayout>> = Mutex::new(Vec::new());

/// The type of a per-object property.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern)]
pub enum PropertyType {
    /// A 32-bit signed integer.
    Int = 0,
    /// A float.
    Float = 1,
    /// Four floats.
    Float4 = 2,
    /// Four floats: linear red, green, blue and alpha.
    Color = 3,
    /// 16 floats, with the translation at 12 to 14.
    Matrix = 4,
}

impl PropertyType {
    pub(crate) fn words(self) -> usize {
        [1, 1, 4, 4, 16][self as usize]
    }

    #[inline(always)]
    pub(crate) fn holds_nan(self, value: &[u32]) -> bool {
        self != Self::Int && value.iter().fold(false, |found, &word| found | f32::from_bits(word).is_nan())
    }
}

impl fmt::Display for PropertyType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["an int", "a float", "a float4", "a colour", "a matrix"][*self as usize])
    }
}

/// Linear red, green, blue and alpha.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
pub struct Color(pub [f32; 4]);

/// What a per-object property can hold: an `i32`, an `f32`, a `Vec4`, a `Color` or a `Mat4`.
pub trait PropertyValue: Pod {
    #[doc(hidden)]
    const TYPE: PropertyType;

    #[doc(hidden)]
    #[inline(always)]
    fn words(&self) -> &[u32] {
        &bytemuck::cast_slice(bytemuck::bytes_of(self))[..Self::TYPE.words()]
    }
}

macro_rules! property_values {
    ($($value:ty => $variant:ident),*) => {$(
        impl PropertyValue for $value {
            const TYPE: PropertyType = PropertyType::$variant;
        }
    )*};
}

property_values!(i32 => Int, f32 => Float, Vec4 => Float4, Color => Color, Mat4 => Matrix);

/// A property to declare.
#[derive(Clone, Copy)]
pub struct PropertyDesc<'a> {
    name: &'a str,
    ty: PropertyType,
    default: [u32; 16],
}

impl<'a> PropertyDesc<'a> {
    /// The property has the type of its default.
    pub fn new<T: PropertyValue>(name: &'a str, default: T) -> Self {
        let default = std::array::from_fn(|word| default.words().get(word).copied().unwrap_or(0));
        Self { name, ty: T::TYPE, default }
    }
}

#[derive(PartialEq)]
pub(crate) struct Property {
    pub name: String,
    id: Id,
    pub ty: PropertyType,
    /// Its first word in the record.
    pub word: usize,
}

#[derive(PartialEq)]
pub(crate) struct Declaration {
    /// A new record: the signature, the defaults and the padding.
    pub record: Vec<u32>,
    pub identifier: String,
    pub properties: Vec<Property>,
}

/// The properties that a renderer's record holds, with their types and defaults. It never changes.
#[derive(Clone, Copy)]
pub struct ObjectLayout {
    /// From 1.
    pub(crate) number: u32,
    pub(crate) declaration: &'static Declaration,
}

/// One property of one layout, already looked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ObjectProperty(pub(crate) Handle);

impl ObjectProperty {
    /// Its byte in the record. The handle's generation is its layout's number.
    pub(crate) fn offset(self) -> Result<u32> {
        self.0.expect(Kind::ObjectProperty, 0)?;
        ObjectLayout::from_handle(Handle::new(Kind::ObjectLayout, 0, self.0.generation(0), 0))?.offset(self)
    }
}

/// One of the three ways to name a property, from the slowest to the fastest.
#[derive(Clone, Copy)]
pub enum PropertyKey<'a> {
    /// Its name.
    Name(&'a str),
    /// The id of its name.
    Id(Id),
    /// What its layout's `property` gave.
    Handle(ObjectProperty),
}

impl<'a> From<&'a str> for PropertyKey<'a> {
    fn from(name: &'a str) -> Self {
        Self::Name(name)
    }
}

impl From<Id> for PropertyKey<'_> {
    fn from(id: Id) -> Self {
        Self::Id(id)
    }
}

impl From<ObjectProperty> for PropertyKey<'_> {
    fn from(property: ObjectProperty) -> Self {
        Self::Handle(property)
    }
}

impl ObjectLayout {
    /// Declaring the same again gives the same layout. The identifier and the names are ASCII identifiers, as in C.
    pub fn new(identifier: &str, properties: &[PropertyDesc]) -> Result<Self> {
        check_name(identifier).map_err(|error| error.within("the layout's identifier"))?;
        let declaration = declare(identifier, properties);
        let declaration = declaration.map_err(|error| error.within(format_args!("layout {identifier:?}")))?;
        let all = &mut *lock(&LAYOUTS);
        if let Some(&old) = all.iter().find(|old| *old.declaration == declaration) {
            return Ok(old);
        }
        ensure!(all.len() < MAX_LAYOUTS, LimitExceeded, "a process declares at most {MAX_LAYOUTS} different layouts");
        all.push(Self { number: all.len() as u32 + 1, declaration: Box::leak(Box::new(declaration)) });
        Ok(all[all.len() - 1])
    }

    /// The record's first word: a checksum of the identifier, and of the names, types, offsets and defaults.
    pub fn signature(self) -> u32 {
        self.declaration.record[0]
    }

    /// The bytes of a record.
    pub fn stride(self) -> u32 {
        size_of_val(&self.declaration.record[..]) as u32
    }

    /// Looks a property up once, for many calls.
    pub fn property(self, name: &str) -> Result<ObjectProperty> {
        Ok(ObjectProperty(Handle::new(Kind::ObjectProperty, 0, self.number, self.find(name.into())?.0 as u32)))
    }

    /// A property's byte in the record.
    pub fn offset<'a>(self, property: impl Into<PropertyKey<'a>>) -> Result<u32> {
        Ok(4 * self.find(property.into())?.1.word as u32)
    }

    pub(crate) fn handle(self) -> Handle {
        Handle::new(Kind::ObjectLayout, 0, self.number, 0)
    }

    pub(crate) fn from_handle(handle: Handle) -> Result<Self> {
        handle.expect(Kind::ObjectLayout, 0)?;
        match lock(&LAYOUTS).get((handle.generation(0) as usize).wrapping_sub(1)) {
            Some(&layout) if layout.handle() == handle => Ok(layout),
            _ => fail!(InvalidHandle, "{:#x} is not a layout handle", handle.0),
        }
    }

    /// A record's size, in units of 16 bytes.
    pub(crate) fn units(self) -> usize {
        self.declaration.record.len() / 4
    }

    /// The properties' defaults: a record without its signature and padding.
    pub(crate) fn defaults(self) -> &'static [u32] {
        let Declaration { record, properties, .. } = self.declaration;
        &record[1..properties.last().map_or(1, |last| last.word + last.ty.words())]
    }

    /// A property, and its place among the others.
    #[inline]
    pub(crate) fn find(self, key: PropertyKey) -> Result<(usize, &'static Property)> {
        let all = &self.declaration.properties;
        let at = match key {
            PropertyKey::Name(name) => all.iter().position(|property| property.name == name),
            PropertyKey::Id(id) => all.iter().position(|property| property.id == id),
            PropertyKey::Handle(ObjectProperty(handle)) => {
                let own = Handle::new(Kind::ObjectProperty, 0, self.number, handle.index() as u32);
                Some(handle.index()).filter(|&at| handle == own && at < all.len())
            }
        };
        at.map_or_else(|| self.refuse(key), |at| Ok((at, &all[at])))
    }

    #[cold]
    fn refuse<T>(self, key: PropertyKey) -> Result<T> {
        let name = match key {
            PropertyKey::Name(name) => name,
            PropertyKey::Id(id) => id.name(),
            PropertyKey::Handle(ObjectProperty(handle)) => {
                handle.expect(Kind::ObjectProperty, 0)?;
                fail!(InvalidHandle, "the property handle belongs to another layout, not to {self:?}");
            }
        };
        let known: Vec<_> = self.declaration.properties.iter().map(|property| &property.name).collect();
        fail!(InvalidArgument, "{self:?} has no property {name:?}; it has {known:?}")
    }

    /// Shaders tell layouts apart by their identifiers and signatures, so two that meet must differ in both.
    pub(crate) fn expect_distinct(self, other: Self) -> Result<()> {
        let (identifier, is_same) = (&self.declaration.identifier, self == other);
        let is_distinct = is_same || *identifier != other.declaration.identifier;
        ensure!(is_distinct, InvalidArgument, "two different layouts have the identifier {identifier:?}");
        let is_distinct = is_same || self.signature() != other.signature();
        ensure!(is_distinct, InvalidArgument, "{self:?} and {other:?} happen to have one signature; rename either");
        Ok(())
    }
}

impl PartialEq for ObjectLayout {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}

impl Eq for ObjectLayout {}

/// Shows the identifier, as error messages do.
impl fmt::Debug for ObjectLayout {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "layout {:?}", self.declaration.identifier)
    }
}

fn declare(identifier: &str, descs: &[PropertyDesc]) -> Result<Declaration> {
    let count = descs.len();
    ensure!(count > 0, InvalidArgument, "it has no properties");
    let limit = MAX_OBJECT_PROPERTIES;
    ensure!(count <= limit, LimitExceeded, "it has {count} properties; the limit is {limit}");
    let (mut record, mut properties, mut signature) = (vec![0], Vec::<Property>::new(), crc32fast::Hasher::new());
    signature.update(identifier.as_bytes());
    for &PropertyDesc { name, ty, ref default } in descs {
        check_name(name)?;
        ensure!(properties.iter().all(|old| old.name != name), InvalidArgument, "{name:?} is declared twice");
        let (word, default) = (record.len(), &default[..ty.words()]);
        let is_finite = ty == PropertyType::Int || default.iter().all(|&bits| f32::from_bits(bits).is_finite());
        ensure!(is_finite, InvalidArgument, "the default of {name:?} holds a NaN or an infinity");
        let numbers = [ty as u32, 4 * word as u32];
        for part in [b"\0", name.as_bytes(), b"\0", bytemuck::bytes_of(&numbers), bytemuck::cast_slice(default)] {
            signature.update(part);
        }
        record.extend_from_slice(default);
        properties.push(Property { name: name.into(), id: Id::new(name), ty, word });
    }
    record[0] = signature.finalize();
    record.resize(record.len().next_multiple_of(4), 0);
    Ok(Declaration { record, identifier: identifier.into(), properties })
}

/// Names are written into shader code, so they can be nothing but names.
fn check_name(name: &str) -> Result<()> {
    let size = name.len();
    ensure!(size <= MAX_NAME_BYTES, LimitExceeded, "a name has {size} bytes; the limit is {MAX_NAME_BYTES}");
    let is_identifier = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    ensure!(
        is_identifier,
        InvalidArgument,
        "{name:?} must be ASCII letters, digits and underscores, with no digit first"
    );
    let is_reserved = name.contains("__") || ["gl_", "scoria_", "SCORIA_"].iter().any(|start| name.starts_with(start));
    ensure!(!is_reserved, InvalidArgument, "shaders reserve {name:?}: it has __, or starts with gl_ or scoria_");
    Ok(())
}
