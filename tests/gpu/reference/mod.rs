//! An independent rendering: random scenes kept as plain data, and a small rasteriser that judges a GBuffer by them.

mod changes;
mod raster;
mod shape;
mod world;

pub use raster::Reference;
pub use world::{World, between, random_transform, random_vector};
