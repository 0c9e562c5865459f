//! Maps, their images and coordinates, and the material extensions.

use std::f32::consts::FRAC_PI_2;

use image::{GrayImage, ImageBuffer, ImageFormat, Luma, Rgb, RgbImage};
use serde_json::{Value, json};

use crate::support::{F32, File, SLANT, encode, png};

const MIDDLE: [f32; 2] = [0.0, 0.0];

fn transformed(mut reference: Value, transform: Value) -> Value {
    reference["extensions"]["KHR_texture_transform"] = transform;
    reference
}

#[test]
fn one_image_is_srgb_as_colour_and_linear_as_data() {
    let mut file = File::square();
    let map = file.texture(&png(&[[100, 188, 200, 255]]));
    *file.material() = json!({
        "pbrMetallicRoughness": {"baseColorTexture": map, "metallicRoughnessTexture": map, "metallicFactor": 0.5},
        "occlusionTexture": {"index": map["index"], "strength": 0.2},
        "emissiveTexture": map,
        "emissiveFactor": [0.25, 0.125, 0],
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 4}},
    });
    let pictures = file.draw();
    pictures.albedo.assert(MIDDLE, [100, 188, 200]);
    pictures.surface.assert(MIDDLE, [188, 200 / 2, 255 - (255 - 100) / 5]);
    // sRGB 188 is a half, and a quarter is 137.
    pictures.emission.assert(MIDDLE, [100, 137, 0]);
}

#[test]
fn every_kind_of_image_is_decoded() {
    let color = || RgbImage::from_pixel(8, 8, Rgb([200, 100, 50]));
    for (encoded, expected) in [
        (encode(ImageBuffer::from_pixel(3, 5, Rgb([200u16 * 257, 0, 65535])), ImageFormat::Png), [200, 0, 255]),
        (encode(GrayImage::from_pixel(1, 1, Luma([90])), ImageFormat::Png), [90; 3]),
        (encode(color(), ImageFormat::Jpeg), [200, 100, 50]),
        (encode(color(), ImageFormat::WebP), [200, 100, 50]),
    ] {
        let mut file = File::square();
        file.material()["pbrMetallicRoughness"]["baseColorTexture"] = file.texture(&encoded);
        if encoded.starts_with(b"RIFF") {
            file.json["textures"][0] = json!({"extensions": {"EXT_texture_webp": {"source": 0}}});
        }
        file.draw().albedo.assert(MIDDLE, expected);
    }
}

#[test]
fn any_tex_coord_and_transform_reaches_any_map() {
    let mut file = File::square();
    file.attribute("TEXCOORD_3", F32, &[[0.375f32, 0.0]; 4]);
    file.attribute("TEXCOORD_5", F32, &[[0.0, 0.125f32]; 4]);
    let mut map = file.texture(&png(&[10, 70, 130, 190].map(|level| [level, level, level, 255])));
    map["texCoord"] = 3.into();
    // A quarter turn takes V to U, so this reads at U = 0.125 × 3 + 0.5.
    let turn = json!({"texCoord": 5, "scale": [1, 3], "rotation": FRAC_PI_2, "offset": [0.5, 0]});
    *file.material() = json!({
        "pbrMetallicRoughness": {"baseColorTexture": map},
        "emissiveFactor": [1, 1, 1],
        "emissiveTexture": transformed(map.clone(), json!({"offset": [0.25, 0]})),
        "occlusionTexture": transformed(map.clone(), turn),
    });
    let pictures = file.draw();
    pictures.albedo.assert(MIDDLE, [70; 3]);
    pictures.emission.assert(MIDDLE, [130; 3]);
    pictures.surface.assert(MIDDLE, [255, 255, 190]);
}

#[test]
fn tangents_are_made_from_the_normal_maps_coordinates_unless_given_with_normals() {
    let mut file = File::square();
    file.material()["normalTexture"] = file.texture(&png(&[SLANT]));
    file.attribute("TANGENT", F32, &[[0f32, 1.0, 0.0, 1.0]; 4]);
    file.draw().assert_normal(MIDDLE, [0.48, 0.6, 0.64]);

    // The image is mirrored about the square's diagonal: its right is down, and its top is to the left.
    file.attribute("TEXCOORD_1", F32, &[[1f32, 0.0], [1.0, 1.0], [0.0, 1.0], [0.0, 0.0]]);
    file.material()["normalTexture"]["texCoord"] = 1.into();
    file.draw().assert_normal(MIDDLE, [-0.6, -0.48, 0.64]);

    file.attribute("NORMAL", F32, &[[0f32, 0.0, 1.0]; 4]);
    file.material()["normalTexture"]["scale"] = 0.5.into();
    file.draw().assert_normal(MIDDLE, [-0.3, 0.24, 0.64]);
}

#[test]
fn a_vertex_on_a_mirror_seam_gets_a_tangent_for_each_side() {
    let mut file = File::square();
    file.material()["normalTexture"] = file.texture(&png(&[SLANT]));
    file.attribute("NORMAL", F32, &[[0f32, 0.0, 1.0]; 4]);
    file.attribute("TEXCOORD_0", F32, &[[0f32, 1.0], [1.0, 1.0], [1.0, 0.0], [1.0, 1.0]]);
    let pictures = file.draw();
    pictures.assert_normal([0.3, -0.3], [0.48, 0.6, 0.64]);
    pictures.assert_normal([-0.3, 0.3], [0.6, 0.48, 0.64]);
}

#[test]
fn specular_glossiness_shows_its_diffuse_part() {
    let mut file = File::square();
    let map = file.texture(&png(&[[255, 255, 60, 255]]));
    file.json["extensionsRequired"] = json!(["KHR_materials_pbrSpecularGlossiness", "KHR_lights_punctual"]);
    file.material()["extensions"]["KHR_materials_pbrSpecularGlossiness"] =
        json!({"diffuseFactor": [0.5, 0, 1, 1], "diffuseTexture": map, "glossinessFactor": 0.8});
    let pictures = file.draw();
    pictures.albedo.assert(MIDDLE, [188, 0, 60]);
    pictures.surface.assert(MIDDLE, [255 / 5, 0, 255]);
}

#[test]
fn vertex_alpha_counts_towards_the_mask() {
    let mut file = File::square();
    file.attribute("COLOR_0", F32, &[0f32, 1.0, 1.0, 0.0].map(|alpha| [1.0, 1.0, 1.0, alpha]));
    for (mode, columns) in [("OPAQUE", 32), ("MASK", 8), ("BLEND", 0)] {
        *file.material() = json!({"alphaMode": mode, "alphaCutoff": 0.75});
        assert_eq!(file.draw().covered(), columns * 32, "{mode}");
    }
}

#[test]
fn a_short_texel_of_a_normal_map_keeps_its_direction() {
    let mut file = File::square();
    file.material()["normalTexture"] = file.texture(&png(&[[191, 128, 191, 255]]));
    file.draw().assert_normal(MIDDLE, [1.0, 0.0, 1.0]);
}
