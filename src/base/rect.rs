//! Rectangles of pixels.

/// A rectangle of pixels, measured from the top left.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    /// Its left edge.
    pub x: i32,
    /// Its top edge.
    pub y: i32,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
}

impl Rect {
    pub(crate) fn whole((width, height): (u32, u32)) -> Self {
        Self { x: 0, y: 0, width, height }
    }

    pub(crate) fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }

    /// The part that lies in `bounds`. It may be empty.
    pub(crate) fn within(self, bounds: Self) -> Self {
        let clip = |start: i32, length: u32, least: i32, room: u32| {
            let clamp = |edge: i64| edge.clamp(least.into(), i64::from(least) + i64::from(room));
            let (first, end) = (clamp(start.into()), clamp(i64::from(start) + i64::from(length)));
            (first as i32, (end - first) as u32)
        };
        let ((x, width), (y, height)) =
            (clip(self.x, self.width, bounds.x, bounds.width), clip(self.y, self.height, bounds.y, bounds.height));
        Self { x, y, width, height }
    }
}
