//! Skins in motion. In these files node 0 has the mesh, and joint `n` is node `n + 1`.

use scoria::glam::{Mat4, Quat, Vec3};
use serde_json::json;

use crate::support::{F32, File, SLANT, U8, png};

const FIRST_ONLY: [[f32; 4]; 4] = [[1.0, 0.0, 0.0, 0.0]; 4];

/// Joint 0 holds the square's left edge, and joint 1 its right.
fn hinged() -> File {
    let mut file = File::square();
    file.skin(&[json!({}), json!({})], [0, 1, 1, 0].map(|joint| [joint, 0, 0, 0]), FIRST_ONLY);
    file
}

#[test]
fn joints_move_vertices_by_their_weights_and_the_mesh_s_own_node_moves_nothing() {
    let mut file = File::square();
    let joints = [json!({"children": [2]}), json!({"translation": [1, 0, 0]})];
    file.skin(&joints, [[0, 1, 9, 9]; 4], [0.0, 0.25, 0.25, 0.0].map(|share| [1.0 - share, share, 0.0, 0.0]));
    let binds = [Mat4::IDENTITY, Mat4::from_translation(Vec3::NEG_X)].map(|bind| bind.to_cols_array());
    file.json["skins"][0]["inverseBindMatrices"] = file.accessor(F32, &binds).into();
    file.animate(0, "translation", &[0.0], &[[9.0; 3]]);
    file.animate(1, "translation", &[0.0, 1.0], &[[0.0; 3], [0.0, 1.0, 0.0]]);
    file.animate(2, "translation", &[0.0, 1.0], &[[1.0, 0.0, 0.0], [5.0, 0.0, 0.0]]);
    file.draw().assert_covers(-1.0..1.0, -1.0..1.0);
    file.draw_at(0.5).assert_covers(-1.0..1.5, -0.5..1.5);
}

#[test]
fn nodes_that_share_a_mesh_follow_skins_of_their_own() {
    let mut file = hinged();
    let joint = file.push("nodes", json!({}));
    let skin = file.push("skins", json!({"joints": [joint, joint]}));
    file.json["scenes"][0]["nodes"] = json!([0, file.push("nodes", json!({"mesh": 0, "skin": skin}))]);
    file.animate(joint, "translation", &[0.0], &[[0.0, 1.0, 0.0]]);
    file.draw_at(0.0).assert_covers(-1.0..1.0, -1.0..2.0);
}

#[test]
fn given_normals_and_tangents_turn_with_their_joint() {
    let mut file = File::square();
    file.skin(&[json!({})], [[0; 4]; 4], FIRST_ONLY);
    file.material()["normalTexture"] = file.texture(&png(&[SLANT]));
    file.attribute("NORMAL", F32, &[[0f32, 0.0, 1.0]; 4]);
    let turn = Quat::from_rotation_y(0.5) * Quat::from_rotation_z(1.0);
    file.animate(1, "rotation", &[0.0], &[turn.to_array()]);
    file.draw_at(0.0).assert_normal([0.0, 0.0], (turn * Vec3::new(0.48, 0.6, 0.64)).into());
}

#[test]
fn flat_normals_are_those_of_the_skinned_faces() {
    // Neither joint turns, so a normal that was merely skinned would stay as it is.
    let mut file = hinged();
    file.animate(2, "translation", &[0.0], &[[0.0, 0.0, -1.5]]);
    file.draw_at(0.0).assert_normal([0.0, 0.0], [0.6, 0.0, 0.8]);

    file.material()["normalTexture"] = file.texture(&png(&[SLANT]));
    let mapped = Vec3::new(0.8, 0.0, -0.6) * 0.48 + Vec3::Y * 0.6 + Vec3::new(0.6, 0.0, 0.8) * 0.64;
    file.draw_at(0.0).assert_normal([0.0, 0.0], mapped.into());
}

#[test]
fn a_joint_that_comes_to_mirror_turns_over_only_its_own_triangles() {
    // Each triangle has a joint, and the second is mirrored onto the square's upper right.
    let mut file = File::square();
    let corners = [[-1f32, -1.0], [0.0, -1.0], [-1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [-1.0, 1.0]];
    file.skin(&[json!({}), json!({})], [[0; 4]; 4], FIRST_ONLY);
    file.json["meshes"][0]["primitives"][0] = json!({});
    file.attribute("POSITION", F32, &corners.map(|[x, y]| [x, y, 0.0]));
    file.attribute("JOINTS_0", U8, &[0u8, 0, 0, 1, 1, 1].map(|joint| [0, joint, 0, 0]));
    file.attribute("WEIGHTS_0", F32, &[[0f32, 1.0, 0.0, 0.0]; 6]);
    file.animate(2, "scale", &[0.0, 1.0], &[[1.0; 3], [-1.0, 1.0, 1.0]]);
    for (time, x) in [(0.0, -0.8), (1.0, 0.8)] {
        let pictures = file.draw_at(time);
        pictures.assert_normal([-0.8, -0.8], [0.0, 0.0, 1.0]);
        pictures.assert_normal([x, 0.8], [0.0, 0.0, 1.0]);
    }
}

#[test]
fn of_more_than_four_weights_the_largest_are_kept_with_a_warning() {
    let mut file = File::square();
    let joints = [0, 40, 0, 0, 2].map(|x| json!({"translation": [x, 0, 0]}));
    file.skin(&joints, [[0, 1, 2, 3]; 4], [[0.2, 0.0, 0.2, 0.2]; 4]);
    file.attribute("JOINTS_1", U8, &[[4u8, 0, 0, 0]; 4]);
    file.attribute("WEIGHTS_1", F32, &[[0.2f32, 0.0, 0.0, 0.0]; 4]);
    assert_eq!(file.draw().warnings, "");

    file.attribute("WEIGHTS_0", F32, &[[0.225f32, 0.1, 0.225, 0.225]; 4]);
    file.attribute("WEIGHTS_1", F32, &[[0.225f32, 0.0, 0.0, 0.0]; 4]);
    let pictures = file.draw();
    pictures.assert_covers(-0.5..1.5, -1.0..1.0);
    assert!(pictures.warnings.contains("4 vertices have more than 4 weights"), "{}", pictures.warnings);
}

#[test]
fn a_vertex_without_weights_follows_the_first_joint() {
    let mut file = File::square();
    file.skin(&[json!({"translation": [1, 0, 0]}), json!({})], [[1; 4]; 4], [[0.0; 4]; 4]);
    file.draw().assert_covers(0.0..2.0, -1.0..1.0);
}

#[test]
fn without_camera_options_a_skin_is_framed_where_its_joints_put_it() {
    let mut file = File::square();
    file.skin(&[json!({}), json!({"translation": [500, 0, 0], "scale": [9, 9, 9]})], [[1, 0, 0, 0]; 4], FIRST_ONLY);
    assert!((64 * 64 / 4..64 * 64 / 2).contains(&file.draw_as(&file.text(), &[]).covered()));
}

#[test]
fn each_fault_in_a_skin_gets_one_line_that_names_it() {
    let mut file = hinged();
    let [negative, not_a_number] = [-1.0, f32::NAN].map(|weight| file.accessor(F32, &[[weight; 4]; 4]));
    let [one_bind, bad_binds] = [&[[0.0; 16]][..], &[[f32::NAN; 16]; 2]].map(|binds| file.accessor(F32, binds));

    let sound = file.json.clone();
    for (pointer, value, cause) in [
        ("/skins/0/joints", json!([1]), "names joint 1, but its skin has only 1"),
        ("/skins/0/joints", json!([]), "skin 0: it has no joints"),
        ("/skins/0/joints", json!([1, 3]), "node 3 does not exist"),
        ("/skins/0", json!({"joints": [1, 2], "inverseBindMatrices": one_bind}), "1 elements, but 2 are needed"),
        ("/skins/0", json!({"joints": [1, 2], "inverseBindMatrices": bad_binds}), "NaN"),
        ("/nodes/0/skin", json!(1), "skin 1 does not exist"),
        ("/meshes/0/primitives/0/attributes/WEIGHTS_0", json!(negative), "weight of -1"),
        ("/meshes/0/primitives/0/attributes/WEIGHTS_0", json!(not_a_number), "weight of NaN"),
    ] {
        file.json = sound.clone();
        *file.json.pointer_mut(pointer).unwrap() = value;
        file.assert_refused(&file.text(), cause);
    }
}
