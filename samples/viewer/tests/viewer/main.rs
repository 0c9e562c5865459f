//! Runs the viewer, under the validation layer, on small glTF files that the tests write. Expected values are worked
//! out by arithmetic from the glTF specification.

mod clips;
mod files;
mod geometry;
mod lights;
mod materials;
mod morphs;
mod skins;
mod support;
