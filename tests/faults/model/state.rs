//! What the library should hold, as plain numbers, and the row of pixels that they add up to.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use scoria::glam::Mat4;

use crate::support::{mirror, place};

/// A buffer's first float, a shader's version, or the columns that a mesh covers. Whatever uses the resource shares
/// this, and so keeps it after its handle is released.
pub type Number = Rc<Cell<f32>>;

pub fn number(value: f32) -> Number {
    Rc::new(Cell::new(value))
}

/// A square texture, with one number in every texel of its first mip.
#[derive(Clone)]
pub struct Map {
    pub side: u32,
    /// Any other can be bindless.
    pub is_target: bool,
    pub texel: Number,
}

/// A material.
#[derive(Clone)]
pub struct Look {
    pub version: Number,
    pub value: f32,
    pub map: Option<Map>,
    pub data: Number,
    pub is_bright: bool,
}

impl Look {
    fn shade(&self) -> f32 {
        let (texel, bonus) = (self.map.as_ref().map_or(1.0, |map| map.texel.get()), 100.0 * f32::from(self.is_bright));
        self.version.get() * (self.value + texel + self.data.get() + bonus)
    }
}

/// A renderer, an instance or a single draw.
#[derive(Clone)]
pub struct Thing {
    /// In a picture of one row, and in a taller one. They differ for a LOD group.
    pub columns: [Number; 2],
    pub look: Rc<RefCell<Look>>,
    /// Its first column, and whether it reaches left from there.
    pub place: (u32, bool),
    pub layer: u32,
    pub enabled: bool,
    /// Its per-object value, while it is bound.
    pub own: Option<f32>,
}

pub fn transform((column, is_mirrored): (u32, bool)) -> [f32; 16] {
    (place(column, 0, 8.0) * if is_mirrored { mirror() } else { Mat4::IDENTITY }).to_cols_array()
}

/// What the things on these layers add to each pixel of a picture's top row, and in how many fragments.
pub fn draw<'a>(
    things: impl Iterator<Item = &'a Thing>,
    layers: u32,
    level: f32,
    (width, height): (u32, u32),
) -> (Vec<f32>, u64) {
    let (mut row, mut fragments) = (vec![0.0; width as usize], 0);
    for thing in things.filter(|thing| thing.enabled && layers >> thing.layer & 1 != 0) {
        let (first, step) = (thing.place.0 as isize, if thing.place.1 { -1 } else { 1 });
        for column in (0..thing.columns[usize::from(height > 1)].get() as isize).map(|column| first + step * column) {
            if let Some(pixel) = row.get_mut(column as usize) {
                *pixel += thing.look.borrow().shade() + thing.own.unwrap_or(7.0) + level;
                fragments += 1;
            }
        }
    }
    (row, fragments)
}
