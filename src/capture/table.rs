//! Named values that keep their order.

use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A JSON object, in the order in which it was filled.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table(Vec<(String, Value)>);

/// JSON has no NaN and no infinity, so `from` turns numbers that hold one into text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "a flag, a number, a list of numbers, or text")]
pub enum Value {
    /// On or off.
    Flag(bool),
    /// A count, or an integer.
    Integer(i64),
    /// A finite number.
    Number(f32),
    /// A vector, a matrix or a rectangle, all finite.
    Numbers(Vec<f32>),
    /// A name, or words.
    Text(String),
}

impl Table {
    /// Adds a row, or replaces the one of that name.
    pub fn set(&mut self, name: impl Into<String>, value: impl Into<Value>) {
        let (name, value) = (name.into(), value.into());
        match self.0.iter_mut().find(|row| row.0 == name) {
            Some(row) => row.1 = value,
            None => self.0.push((name, value)),
        }
    }

    /// [`set`](Self::set), for a chain of calls.
    pub fn with(mut self, name: impl Into<String>, value: impl Into<Value>) -> Self {
        self.set(name, value);
        self
    }

    /// The value of that name.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.iter().find(|row| row.0 == name).map(|row| row.1)
    }

    /// The rows, in order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// Whether it has no row.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Table {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for Table {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut rows: A) -> Result<Self, A::Error> {
        while let Some((name, value)) = rows.next_entry()? {
            // A number that is too great for a float has become infinite.
            let value = match value {
                Value::Number(number) => number.into(),
                Value::Numbers(numbers) => numbers.as_slice().into(),
                other => other,
            };
            self.0.push((name, value));
        }
        Ok(self)
    }
}

macro_rules! values_from {
    ($($type:ty => |$given:ident| $value:expr;)+) => {$(
        impl From<$type> for Value {
            fn from($given: $type) -> Self {
                $value
            }
        }
    )+};
}

values_from! {
    bool => |flag| Self::Flag(flag);
    i32 => |integer| Self::Integer(integer.into());
    u32 => |count| Self::Integer(count.into());
    u64 => |count| Self::Integer(count.try_into().unwrap_or(i64::MAX));
    f32 => |number| if number.is_finite() { Self::Number(number) } else { Self::Text(number.to_string()) };
    &[f32] => |numbers| match numbers.iter().all(|number| number.is_finite()) {
        true => Self::Numbers(numbers.into()),
        false => Self::Text(format!("{numbers:?}")),
    };
    &str => |text| Self::Text(text.into());
    String => |text| Self::Text(text);
}
