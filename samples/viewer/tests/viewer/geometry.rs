//! Accessors, nodes, and the rest pose.

use std::f32::consts::FRAC_1_SQRT_2;

use scoria::glam::{Mat4, Vec3};
use serde_json::json;

use crate::support::{F32, File, I8, I16, U8, U16};

const WHITE: [u8; 3] = [255; 3];

#[test]
fn quantised_and_padded_attributes_are_decoded() {
    let mut file = File::square();
    file.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    file.json["nodes"][0]["scale"] = json!([0.01, 0.01, 0.01]);
    let positions =
        file.attribute("POSITION", I16, &[[-50i16, -50, 0, 9], [50, -50, 0, 9], [50, 50, 0, 9], [-50, 50, 0, 9]]);
    positions["type"] = "VEC3".into();
    file.json["bufferViews"][3]["byteStride"] = 8.into();
    file.attribute("NORMAL", I8, &[[-128i8, 0, 127]; 4])["normalized"] = true.into();
    file.attribute("COLOR_0", U16, &[[65535u16, 32768, 0]; 4])["normalized"] = true.into();

    let pictures = file.draw();
    assert_eq!(pictures.covered(), 16 * 16);
    pictures.assert_normal([0.0, 0.0], [-1.0, 0.0, 1.0]);
    pictures.albedo.assert([0.0, 0.0], [255, 188, 0]);
}

#[test]
fn a_sparse_accessor_without_a_view_is_zero_elsewhere() {
    let mut file = File::square();
    let (places, values) = (file.view(&[70u16, 900]), file.view(&[[2f32, 0.0, 0.0], [0.0, 2.0, 0.0]]));
    let indices = json!({"bufferView": places, "componentType": U16});
    file.json["accessors"][0] = json!({
        "componentType": F32, "count": 1000, "type": "VEC3",
        "sparse": {"count": 2, "indices": indices, "values": {"bufferView": values}},
    });
    file.primitive()["indices"] = file.accessor(U16, &[[500u16], [70], [900]]).into();
    let pictures = file.draw();
    assert!((32 * 31 / 2..=32 * 33 / 2).contains(&pictures.covered()));
    pictures.albedo.assert([0.5, 0.5], WHITE);
}

#[test]
fn node_weights_replace_mesh_weights_and_flat_normals_follow_the_morph() {
    let mut file = File::square();
    let tilt = file.accessor(F32, &[-1f32, 1.0, 1.0, -1.0].map(|z| [0.0, 0.0, z]));
    file.primitive()["targets"] = json!([{"POSITION": tilt}]);
    file.json["meshes"][0]["weights"] = json!([0.5]);
    file.draw().assert_normal([0.0, 0.0], [-0.5, 0.0, 1.0]);
    file.json["nodes"][0]["weights"] = json!([-0.25]);
    file.draw().assert_normal([0.0, 0.0], [0.25, 0.0, 1.0]);
}

#[test]
fn joints_alone_place_a_skinned_mesh_even_when_they_mirror_it() {
    let mut file = File::square();
    file.json["nodes"] = json!([
        {"mesh": 0, "skin": 0, "translation": [9, 9, 9]},
        {"scale": [-0.5, 0.5, 1], "children": [2]},
        {"translation": [-2, 0, 0]},
    ]);
    let binds = file.accessor(F32, &[Mat4::from_translation(Vec3::Y * 2.0).to_cols_array(); 2]);
    file.push("skins", json!({"joints": [1, 2], "inverseBindMatrices": binds}));
    file.attribute("NORMAL", F32, &[[0.6f32, 0.0, 0.8]; 4]);
    for set in 0..2u8 {
        file.attribute(&format!("JOINTS_{set}"), U8, &[[set, 0, 0, 0]; 4]);
        file.attribute(&format!("WEIGHTS_{set}"), F32, &[[0.5f32, 0.0, 0.0, 0.0]; 4]);
    }
    // The two joints put the centre at (0, 1) and (1, 1).
    let pictures = file.draw();
    assert_eq!(pictures.covered(), 16 * 16);
    pictures.assert_normal([0.05, 0.55], [0.6 / -0.5, 0.0, 0.8]);
    pictures.albedo.assert([0.95, 1.45], WHITE);
}

#[test]
fn instances_may_be_mirrored_flattened_or_shrunk_to_nothing() {
    let mut file = File::square();
    let translations = file.accessor(F32, &[[-1f32, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, -1.0, 0.0]]);
    let scales = file.accessor(F32, &[[-0.5f32, 0.5, 1.0], [0.5, 0.5, 0.0], [0.0; 3]]);
    file.json["nodes"][0] = json!({
        "mesh": 0,
        "rotation": [0, 0, FRAC_1_SQRT_2, FRAC_1_SQRT_2],
        "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": translations, "SCALE": scales}}},
    });
    let pictures = file.draw();
    assert_eq!(pictures.covered(), 2 * 16 * 16);
    pictures.assert_normal([0.0, -1.0], [0.0, 0.0, 1.0]);
    pictures.assert_normal([0.0, 1.0], [0.0, 0.0, 1.0]);
}

#[test]
fn a_deep_hierarchy_adds_up() {
    const DEPTH: usize = 1 << 16;
    let mut file = File::square();
    let links = (1..=DEPTH).map(|child| json!({"children": [child], "translation": [1.0 / DEPTH as f64, 0, 0]}));
    file.json["nodes"] = links.chain([json!({"mesh": 0})]).collect();
    let pictures = file.draw();
    assert_eq!(pictures.covered(), 32 * 32);
    pictures.albedo.assert([1.99, 0.0], WHITE);
}

#[test]
fn only_the_visible_nodes_of_the_default_scene_are_drawn() {
    let mut file = File::square();
    file.push("nodes", json!({"children": [2], "extensions": {"KHR_node_visibility": {"visible": false}}}));
    file.push("nodes", json!({"mesh": 0}));
    file.push("nodes", json!({"mesh": 0, "scale": [0.5, 0.5, 0.5]}));
    file.json["scenes"] = json!([{"nodes": [0]}, {"nodes": [1, 3]}, {}]);
    for (scene, side) in [(json!(null), 32), (json!(1), 16), (json!(2), 0)] {
        file.json["scene"] = scene;
        assert_eq!(file.draw().covered(), side * side);
    }
}

#[test]
fn without_camera_options_a_model_of_any_size_is_framed() {
    for scale in [1e-5, 1e6] {
        let mut file = File::square();
        file.json["nodes"][0] = json!({"mesh": 0, "scale": [scale, scale, scale], "translation": [scale * 50.0, 0, 0]});
        let pictures = file.draw_as(&file.text(), &[]);
        let mut border = pictures.albedo.0.enumerate_pixels().filter(|(x, y, _)| x % 63 == 0 || y % 63 == 0);
        assert!(border.all(|(_, _, pixel)| pixel[3] == 0));
        assert!(pictures.covered() > 64 * 64 / 4);
    }
}
