//! The files of `shaders/include/`, built in, so that they always suit this version's contract.

macro_rules! includes {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../shaders/include/", $name)))),*]
    };
}

/// Each file's name and text.
pub const ALL: &[(&str, &str)] = includes![
    "scoria.glsl",
    "scoria.hlsl",
    "scoria_cutout.glsl",
    "scoria_cutout.hlsl",
    "scoria_gbuffer.glsl",
    "scoria_gbuffer.hlsl",
    "scoria_lighting.glsl",
    "scoria_lighting.hlsl",
    "scoria_skin.glsl",
    "scoria_skin.hlsl",
    "scoria_vertex.glsl",
    "scoria/brdf.inc",
    "scoria/common.inc",
    "scoria/cutout.inc",
    "scoria/gbuffer.inc",
    "scoria/lighting.inc",
    "scoria/lights.inc",
    "scoria/object.inc",
    "scoria/record.inc",
    "scoria/shadows.inc",
    "scoria/skin.inc",
];
