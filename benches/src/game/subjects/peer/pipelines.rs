//! The peers' pipelines, in terms of no API: two for all depth passes, and one for each program and vertex layout.
//!
//! A program is one variant of one shader. The vertex buffers are the instances, the positions and the attributes.

use crate::game::assets::Blending;
use crate::game::meshes::{Attribute, Layout};

/// The numbers of the pipelines that draw depth, without a skin and with one.
pub const DEPTH_PIPELINES: [usize; 2] = [0, 1];

/// What a pipeline is made of.
#[derive(Clone, Copy)]
pub struct Pipeline {
    pub layout: Layout,
    /// A depth pipeline has none.
    pub program: Option<usize>,
}

impl Pipeline {
    /// All, by number. The skinned layout's come last.
    pub fn all(programs: usize) -> impl Iterator<Item = Self> {
        let depth = [Layout::Plain, Layout::Skinned].map(|layout| Self { layout, program: None });
        let shaded = move |layout| (0..programs).map(move |program| Self { layout, program: Some(program) });
        depth.into_iter().chain(Layout::ALL.into_iter().flat_map(shaded))
    }

    /// That of a program's pipeline, where there are so many programs.
    #[inline]
    pub fn number(layout: Layout, program: usize, programs: usize) -> usize {
        DEPTH_PIPELINES.len() + layout as usize * programs + program
    }

    /// Its place in `vertex_shaders!`.
    pub fn vertex_shader(self) -> usize {
        match (self.program, self.layout) {
            (None, layout) => usize::from(layout == Layout::Skinned),
            (_, Layout::Compact | Layout::Plain) => 2,
            (_, Layout::Colored) => 3,
            (_, Layout::Tangent) => 4,
            (_, Layout::Skinned) => 5,
        }
    }

    pub fn blending(self) -> Option<Blending> {
        Blending::of(self.program? / 2)
    }

    /// How many of the colour targets it writes.
    pub fn color_targets(self) -> usize {
        self.program.map_or(0, |_| if self.blending().is_some() { 1 } else { 3 })
    }

    /// What it reads from the attribute buffer, each with its offset and its location in `game/peer.vert`.
    pub fn attributes(self) -> impl Iterator<Item = (Attribute, u32, u32)> {
        self.layout.attributes().filter_map(move |(attribute, offset)| {
            let (location, moves_position) = match attribute {
                Attribute::Normal | Attribute::PackedNormal => (2, false),
                Attribute::Uv | Attribute::PackedUv => (3, false),
                Attribute::Tangent => (4, false),
                Attribute::Color => (5, false),
                Attribute::Joints => (6, true),
                Attribute::Weights => (7, true),
            };
            (moves_position || self.program.is_some()).then_some((attribute, offset, location))
        })
    }
}

#[inline]
pub fn program(shader: usize, has_keyword: bool) -> u8 {
    (2 * shader + usize::from(has_keyword)) as u8
}
