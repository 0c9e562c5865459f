//! The lit picture: the file's lights, their exposure, shadows, transparents and the pipeline's asset.

use std::f32::consts::{FRAC_PI_4, PI};
use std::fs;

use scoria::glam::{Quat, Vec3, vec3};
use serde_json::{Value, json};

use crate::support::{CAMERA, File, Picture};

const ALBEDO: Vec3 = vec3(0.8, 0.4, 0.2);
const EYE: Vec3 = vec3(0.0, 0.0, 2.0);
/// The centres of pixels.
const PLACES: [[f32; 2]; 3] = [[0.03125, 0.03125], [0.53125, -0.28125], [-0.90625, 0.84375]];
const AS_GIVEN: &str = "--light-scale=1";

/// The square, as a dielectric with a roughness of 1.
fn matt_square() -> File {
    let mut file = File::square();
    file.material()["pbrMetallicRoughness"] =
        json!({"baseColorFactor": ALBEDO.extend(1.0).to_array(), "metallicFactor": 0});
    file.json["extensions"]["KHR_lights_punctual"]["lights"] = json!([]);
    file
}

fn add_to_scene(file: &mut File, node: Value) -> usize {
    let node = file.push("nodes", node);
    file.json["scenes"][0]["nodes"].as_array_mut().unwrap().push(node.into());
    node
}

fn add_light(file: &mut File, light: Value, mut node: Value) -> usize {
    let lights = file.json["extensions"]["KHR_lights_punctual"]["lights"].as_array_mut().unwrap();
    node["extensions"]["KHR_lights_punctual"]["light"] = lights.len().into();
    lights.push(light);
    add_to_scene(file, node)
}

/// Adds a copy of the square with a material of its own.
fn add_square(file: &mut File, material: Value, mut node: Value) {
    let mut primitive = file.primitive().clone();
    primitive["material"] = file.push("materials", material).into();
    node["mesh"] = file.push("meshes", json!({"primitives": [primitive]})).into();
    add_to_scene(file, node);
}

/// Draws with no sky, bloom or tone mapping, so that a pixel is the light that leaves its surface.
#[track_caller]
fn draw_plain(file: &File, arguments: &[&str]) -> Picture {
    let asset = "tone_mapping = 'none'\nbloom_intensity = 0\ngbuffer_layout = 'compact'\nshadow_cascades = 1";
    fs::write(file.folder.path().join("plain.toml"), asset).unwrap();
    file.draw_lit(&[&["--sky=0", "--pipeline=plain.toml"], arguments].concat())
}

/// What the square sends to the eye for each lux from a direction, by appendix B of the glTF specification. At a
/// roughness of 1 the distribution is 1 / π, and the visibility is a half over the sum of the two cosines.
fn reflected([x, y]: [f32; 2], to_light: Vec3) -> Vec3 {
    let (to_eye, to_light) = ((EYE - vec3(x, y, 0.0)).normalize(), to_light.normalize());
    let fresnel = 0.04 + 0.96 * (1.0 - to_eye.dot((to_eye + to_light).normalize())).powi(5);
    ((1.0 - fresnel) * ALBEDO + fresnel * 0.5 / (to_eye.z + to_light.z)) / PI * to_light.z
}

/// The same for each candela of a lamp.
fn reflected_from(lamp: Vec3, place @ [x, y]: [f32; 2]) -> Vec3 {
    let to_lamp = lamp - vec3(x, y, 0.0);
    reflected(place, to_lamp) / to_lamp.length_squared()
}

#[track_caller]
fn assert_light(picture: &Picture, place: [f32; 2], light: Vec3) {
    let encode =
        |linear: f32| if linear < 0.003_130_8 { 12.92 * linear } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
    picture.assert(place, light.to_array().map(|linear| (encode(linear) * 255.0).round() as u8));
}

#[test]
fn point_lights_add_up_and_fall_with_the_square_of_the_distance_and_with_their_range() {
    let (mut file, far, near) = (matt_square(), vec3(0.0, 0.0, 100.0), vec3(0.5, 0.0, 1.0));
    add_light(&mut file, json!({"type": "point", "intensity": 5000}), json!({"translation": far.to_array()}));
    let ranged = json!({"type": "point", "color": [0.5, 1, 0], "intensity": 3, "range": 1.5});
    add_light(&mut file, ranged, json!({"translation": near.to_array(), "scale": [3, 3, 3]}));
    let picture = draw_plain(&file, &[AS_GIVEN]);
    for place @ [x, y] in PLACES {
        let window = (1.0 - (near.distance(vec3(x, y, 0.0)) / 1.5).powi(4)).max(0.0);
        let ranged = vec3(1.5, 3.0, 0.0) * window * reflected_from(near, place);
        assert_light(&picture, place, 5000.0 * reflected_from(far, place) + ranged);
    }
}

#[test]
fn a_spot_follows_its_animated_parent_and_fades_between_its_angles() {
    let (mut file, turn) = (matt_square(), Quat::from_rotation_y(0.1));
    let spot = json!({"type": "spot", "intensity": 8, "spot": {"innerConeAngle": 0.1, "outerConeAngle": 0.4}});
    let child = add_light(&mut file, spot, json!({"translation": [0, 0, 2]}));
    let parent = file.push("nodes", json!({"children": [child]}));
    file.json["scenes"][0]["nodes"] = json!([0, parent]);
    file.animate(parent, "rotation", &[0.0, 2.0], &[Quat::IDENTITY, turn * turn].map(|key| key.to_array()));
    let (picture, lamp) = (draw_plain(&file, &[AS_GIVEN, "--clip=0", "--time=1"]), turn * vec3(0.0, 0.0, 2.0));
    for place @ [x, y] in PLACES {
        let cosine = (vec3(x, y, 0.0) - lamp).normalize().dot(turn * Vec3::NEG_Z);
        let cone = ((cosine - 0.4f32.cos()) / (0.1f32.cos() - 0.4f32.cos())).clamp(0.0, 1.0);
        assert_light(&picture, place, 8.0 * cone * cone * reflected_from(lamp, place));
    }
}

#[test]
fn the_first_directional_light_casts_shadows_and_daylight_is_exposed_for_white() {
    let (mut file, turn) = (matt_square(), Quat::from_rotation_y(FRAC_PI_4));
    add_light(&mut file, json!({"type": "directional", "intensity": 75_000}), json!({"rotation": turn.to_array()}));
    add_light(&mut file, json!({"type": "directional", "intensity": 25_000}), json!({}));
    // Out of sight, it shades the second place.
    add_square(&mut file, json!({}), json!({"translation": [3.53, -0.28, 3], "scale": [0.2, 0.2, 1]}));
    let picture = draw_plain(&file, &[]);
    for (place, sun) in PLACES.into_iter().zip([0.75, 0.0, 0.75]) {
        assert_light(&picture, place, PI * (sun * reflected(place, turn * Vec3::Z) + 0.25 * reflected(place, Vec3::Z)));
    }
}

#[test]
fn a_lamp_of_any_power_is_exposed_for_the_model_and_emission_is_left_as_it_is() {
    for intensity in [0.01, 1e7] {
        let mut file = matt_square();
        file.material()["emissiveFactor"] = json!([0, 0, 0.1]);
        file.material()["extensions"]["KHR_materials_emissive_strength"]["emissiveStrength"] = 5.into();
        add_light(&mut file, json!({"type": "point", "intensity": intensity}), json!({"translation": [0, 0, 50]}));
        let expected = PI * reflected(PLACES[0], Vec3::Z) + vec3(0.0, 0.0, 0.5);
        assert_light(&draw_plain(&file, &[]), PLACES[0], expected);
    }
}

#[test]
fn a_lamp_inside_a_large_model_is_exposed_for_the_surfaces_near_it() {
    let (mut file, lamp) = (matt_square(), vec3(0.0, 0.0, 1.5));
    add_light(&mut file, json!({"type": "point", "intensity": 700}), json!({"translation": lamp.to_array()}));
    add_square(&mut file, json!({}), json!({"translation": [300, 200, -100], "scale": [3, 3, 3]}));
    // The square is a tenth of the model's area, and the nearest tenth of it is a disc with an area of 0.4.
    let square_of_distance = lamp.length_squared() + 0.4 / PI;
    assert_light(&draw_plain(&file, &[]), PLACES[0], PI * square_of_distance * reflected_from(lamp, PLACES[0]));
}

#[test]
fn transparents_are_lit_and_blend_from_back_to_front() {
    let mut file = matt_square();
    add_light(&mut file, json!({"type": "directional", "intensity": 2}), json!({}));
    let pane = json!({
        "alphaMode": "BLEND",
        "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 1, 0.25]},
        "extensions": {"KHR_materials_unlit": {}},
    });
    add_square(&mut file, pane.clone(), json!({"translation": [0, 0, 0.5]}));
    let mut backdrop = pane;
    backdrop["pbrMetallicRoughness"]["baseColorFactor"] = json!([0, 1, 0, 1]);
    add_square(&mut file, backdrop, json!({"translation": [0, 0, -0.5], "scale": [2, 2, 1]}));
    file.material()["alphaMode"] = "BLEND".into();
    file.material()["pbrMetallicRoughness"]["baseColorFactor"][3] = 0.5.into();
    let picture = draw_plain(&file, &[AS_GIVEN]);
    for place in PLACES {
        let behind_pane = Vec3::Y.lerp(2.0 * reflected(place, Vec3::Z), 0.5);
        assert_light(&picture, place, behind_pane.lerp(Vec3::Z, 0.25));
    }
}

#[test]
fn a_file_whose_lights_are_not_shown_gets_a_sun_whose_shadows_fit_its_size() {
    for size in [1e-3, 1e4] {
        let mut file = matt_square();
        file.json["nodes"][0]["scale"] = json!([size, size, size]);
        let hidden = json!({"extensions": {"KHR_node_visibility": {"visible": false}}});
        add_light(&mut file, json!({"type": "point"}), hidden);
        // Behind the camera and towards the sun, it shades the square's middle and not its corners.
        let shade =
            json!({"translation": (vec3(-1.35, 2.4, 2.1) * size).to_array(), "scale": [size / 3.0, size / 3.0, 1]});
        add_square(&mut file, json!({}), shade);
        let picture = file.draw_lit(&["--sky=0", &format!("--eye=0,0,{}", 2.0 * size)]);
        picture.assert(PLACES[0], [0; 3]);
        assert!(picture.at(PLACES[2])[0] > 128, "at size {size}, a corner is {:?}", picture.at(PLACES[2]));
    }
}

#[test]
fn bad_lights_and_assets_are_refused_by_name() {
    for (light, cause) in [
        (json!({"type": "area"}), "lights[0].type: unknown variant `area`"),
        (json!({"type": "point", "name": "Bulb", "intensity": -1}), "light 0 (Bulb): its color times its intensity"),
        (json!({"type": "point", "range": 0}), "node 1: light 0: its range is 0"),
        (json!({"type": "spot", "spot": {"innerConeAngle": 1}}), "its cone's angles are 1 and 0.785"),
    ] {
        let mut file = matt_square();
        add_light(&mut file, light, json!({}));
        file.assert_refused(&file.text(), cause);
    }
    let mut file = matt_square();
    file.json["nodes"][0]["extensions"]["KHR_lights_punctual"]["light"] = 3.into();
    file.assert_refused(&file.text(), "light 3 does not exist");

    let file = matt_square();
    fs::write(file.folder.path().join("bad.toml"), "pre_z = true\nshadow_size = 1").unwrap();
    let output = file.run(&file.text(), &[&CAMERA[..], &["--pipeline=bad.toml"]].concat());
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && message.contains("bad.toml:2"), "{message}");
}
