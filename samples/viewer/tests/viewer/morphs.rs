//! Morph targets whose weights a clip animates.

use serde_json::json;

use crate::support::{F32, File, SLANT, png};

/// The first target moves the square's right edge to the right, and the second its top edge up.
fn stretchable() -> File {
    let mut file = File::square();
    let right = file.accessor(F32, &[0f32, 1.0, 1.0, 0.0].map(|x| [x, 0.0, 0.0]));
    let up = file.accessor(F32, &[0f32, 0.0, 1.0, 1.0].map(|y| [0.0, y, 0.0]));
    file.primitive()["targets"] = json!([{"POSITION": right}, {"POSITION": up}]);
    file
}

#[test]
fn animated_weights_replace_the_file_s_own() {
    let mut file = stretchable();
    file.json["meshes"][0]["weights"] = json!([1, 1]);
    file.animate(0, "weights", &[0.0, 1.0], &[[0.0], [1.0], [1.0], [-1.0]]);
    file.draw().assert_covers(-1.0..2.0, -1.0..2.0);
    file.draw_at(0.25).assert_covers(-1.0..1.25, -1.0..1.5);
}

#[test]
fn a_cubic_key_holds_all_the_tangents_before_then_all_the_weights_then_all_the_tangents_after() {
    // Halfway, a spline is at the mean of its ends, plus an eighth of its first tangent less its last.
    let mut file = stretchable();
    let outputs = [9.0, 9.0, 0.0, 1.0, 2.0, 0.0, 0.0, 4.0, 1.0, 0.5, 9.0, 9.0].map(|output| [output]);
    file.animate(0, "weights", &[0.0, 1.0], &outputs)["interpolation"] = "CUBICSPLINE".into();
    file.draw_at(0.5).assert_covers(-1.0..1.75, -1.0..1.25);
}

#[test]
fn nodes_that_share_a_mesh_keep_weights_of_their_own() {
    let mut file = File::square();
    let tilt = file.accessor(F32, &[-1f32, 1.0, 1.0, -1.0].map(|z| [0.0, 0.0, z]));
    file.primitive()["targets"] = json!([{"POSITION": tilt}]);
    file.json["nodes"] = [-1, 0, 1].map(|y| json!({"mesh": 0, "translation": [0, y, 0], "scale": [1, 0.4, 1]})).into();
    file.json["scenes"][0]["nodes"] = json!([0, 1, 2]);
    file.animate(0, "weights", &[0.0, 1.0], &[[0.0], [1.0]]);
    file.animate(2, "weights", &[0.0, 1.0], &[[0.0], [-0.5]]);
    let pictures = file.draw_at(0.5);
    for (y, weight) in [(-1.0, 0.5), (0.0, 0.0), (1.0, -0.25)] {
        pictures.assert_normal([0.0, y], [-weight, 0.0, 1.0]);
    }
}

#[test]
fn given_normals_and_tangents_are_morphed() {
    let mut file = File::square();
    file.material()["normalTexture"] = file.texture(&png(&[SLANT]));
    file.attribute("NORMAL", F32, &[[0f32, 0.0, 1.0]; 4]);
    file.attribute("TANGENT", F32, &[[1f32, 0.0, 0.0, 1.0]; 4]);
    let [normal, tangent] = [[1.2f32, 0.0, -0.4], [-2.0, 2.0, 0.0]].map(|offset| file.accessor(F32, &[offset; 4]));
    file.primitive()["targets"] = json!([{"NORMAL": normal, "TANGENT": tangent}]);
    file.animate(0, "weights", &[0.0, 1.0], &[[0.0], [1.0]]);
    // The normal is (0.6, 0, 0.8), the tangent +Y, and so the bitangent (-0.8, 0, 0.6).
    file.draw_at(0.5).assert_normal([0.0, 0.0], [0.64 * 0.6 - 0.6 * 0.8, 0.48, 0.64 * 0.8 + 0.6 * 0.6]);
}

#[test]
fn generated_tangents_follow_the_morph_on_each_side_of_a_seam() {
    // The image is mirrored about the diagonal, and the target turns the square anticlockwise by a quarter.
    let mut file = File::square();
    file.material()["normalTexture"] = file.texture(&png(&[SLANT]));
    file.attribute("NORMAL", F32, &[[0f32, 0.0, 1.0]; 4]);
    let turn = file.accessor(F32, &[[2f32, 0.0, 0.0], [0.0, 2.0, 0.0], [-2.0, 0.0, 0.0], [0.0, -2.0, 0.0]]);
    file.primitive()["targets"] = json!([{"POSITION": turn}]);
    file.attribute("TEXCOORD_0", F32, &[[0f32, 1.0], [1.0, 1.0], [1.0, 0.0], [1.0, 1.0]]);
    file.animate(0, "weights", &[0.0, 1.0], &[[0.0], [1.0]]);
    let pictures = file.draw_at(1.0);
    pictures.assert_normal([0.3, 0.3], [-0.6, 0.48, 0.64]);
    pictures.assert_normal([-0.3, -0.3], [-0.48, 0.6, 0.64]);
}

#[test]
fn a_skinned_mesh_is_morphed_first() {
    let mut file = stretchable();
    file.skin(&[json!({})], [[0; 4]; 4], [[1.0, 0.0, 0.0, 0.0]; 4]);
    file.animate(0, "weights", &[0.0, 1.0], &[[0.0], [0.0], [2.0], [0.0]]);
    file.animate(1, "scale", &[0.0], &[[-0.5, 1.0, 1.0]]);
    file.draw_at(1.0).assert_covers(-1.5..0.5, -1.0..1.0);
}

#[test]
fn a_mesh_that_morphs_into_view_is_not_culled() {
    let mut file = File::square();
    file.json["nodes"][0]["translation"] = json!([50, 0, 0]);
    file.primitive()["targets"] = json!([{"POSITION": file.accessor(F32, &[[-50f32, 0.0, 0.0]; 4])}]);
    file.animate(0, "weights", &[0.0, 1.0], &[[0.0], [1.0]]);
    file.draw_at(1.0).assert_covers(-1.0..1.0, -1.0..1.0);
}

#[test]
fn each_key_needs_a_weight_for_every_target_and_the_shape_must_stay_finite() {
    let mut file = stretchable();
    file.animate(0, "weights", &[0.0, 1.0], &[[0.0], [1.0]]);
    file.assert_refused_with(&file.text(), &["--clip=0"], "2 outputs, but its 2 keys need 2 each");

    let mut file = stretchable();
    file.primitive()["targets"][1]["POSITION"] = file.accessor(F32, &[[f32::NAN; 3]; 4]).into();
    file.animate(0, "weights", &[0.0, 1.0], &[[0.0], [0.0], [0.0], [1.0]]);
    file.assert_refused_with(&file.text(), &["--clip=0", "--time=1"], "a position holds a NaN");
}
