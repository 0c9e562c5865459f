//! How a description spells a property's default.

use anyhow::{Context, Result, anyhow, bail};
use scoria::{AnyCase, MaterialDefault, Value, ValueType};
use serde::Deserialize;
use toml::Value as Toml;

use crate::state::Finite;

/// `declared` is the member's type in the material struct, which decides what a whole number is.
pub fn default(given: &Toml, declared: Option<ValueType>) -> Result<MaterialDefault> {
    Ok(MaterialDefault::Value(match given {
        Toml::String(_) => return Ok(MaterialDefault::Texture(parse(given)?)),
        &Toml::Boolean(flag) => Value::Int(flag.into()),
        &Toml::Integer(number) if declared == Some(ValueType::Int) => {
            let bits = i32::try_from(number).or(u32::try_from(number).map(u32::cast_signed));
            Value::Int(bits.ok().with_context(|| format!("{number} does not fit 32 bits"))?)
        }
        Toml::Integer(_) | Toml::Float(_) => Value::Float(parse::<Finite>(given)?.0),
        Toml::Array(_) => match parse::<Vec<Finite>>(given)?.iter().map(|float| float.0).collect::<Vec<_>>()[..] {
            [x, y] => Value::Float2([x, y]),
            [x, y, z] => Value::Float3([x, y, z]),
            [x, y, z, w] => Value::Float4([x, y, z, w]),
            ref all => Value::Matrix(all.try_into().ok().context("a vector has 2, 3 or 4 numbers, and a matrix 16")?),
        },
        _ => bail!("a default is a number, true or false, a list of numbers, or a texture's name"),
    }))
}

fn parse<'a, T: Deserialize<'a>>(given: &Toml) -> Result<T> {
    T::deserialize(AnyCase(given.clone())).map_err(|error| anyhow!("{}", error.message()))
}
