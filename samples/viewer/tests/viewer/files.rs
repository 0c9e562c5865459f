//! The forms that a file may take, and the messages for damaged ones.

use std::fs;

use image::{GrayImage, ImageFormat, Luma};
use scoria::capture::{Capture, EventKind};
use serde_json::json;

use crate::support::{F32, File, U8, encode, png};

fn glb(file: &mut File) -> Vec<u8> {
    file.json["buffers"] = json!([{"byteLength": file.bytes.len()}]);
    let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
    gltf::Glb { header, json: file.text().into(), bin: Some(file.bytes.as_slice().into()) }.to_vec().unwrap()
}

#[test]
fn unusual_but_valid_json_draws_the_same() {
    let mut file = File::square();
    let plain = file.draw_as(&file.text(), &[]);

    fs::create_dir(file.folder.path().join("my data")).unwrap();
    fs::write(file.folder.path().join("my data/é+.bin"), &file.bytes).unwrap();
    file.json["buffers"] = json!([{"byteLength": file.bytes.len(), "uri": "my%20data/%C3%A9+.bin"}]);
    file.json["accessors"][0]["count"] = json!(4.0);
    file.json["nodes"][0]["extras"] = json!("any value");
    file.json["animations"] = json!([{"channels": [{"sampler": 0, "target": {"path": "pointer"}}]}]);
    file.primitive()["attributes"]["_CUSTOM"] = 0.into();
    let unusual = file.draw_as(&["\u{feff}".as_bytes(), &file.text()].concat(), &[]);
    assert!(plain.covered() > 0 && plain.normal.0 == unusual.normal.0);
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let mut file = File::square();
    file.assert_refused(&file.text()[..100], "valid JSON");
    let whole = glb(&mut file);
    assert!(file.draw_as(&whole, &[]).covered() > 0);
    for length in [4, 12, 30, whole.len() - 1] {
        file.assert_refused(&whole[..length], "damaged GLB");
    }
}

#[test]
fn each_fault_gets_one_line_that_names_it() {
    let mut file = File::square();
    let image = png(&[[0; 4]]);
    file.material()["emissiveTexture"] = file.texture(&image);
    let past_the_end = file.accessor(U8, &[[0u8], [1], [4]]);
    let not_a_number = file.accessor(F32, &[[f32::NAN; 3]; 4]);
    let half_an_image = file.view(&image[..image.len() / 2]);
    let jpeg = encode(GrayImage::from_fn(64, 64, |x, y| Luma([(x * y) as u8])), ImageFormat::Jpeg);
    let half_a_jpeg = file.view(&jpeg[..jpeg.len() / 2]);
    file.json["extensionsRequired"] = json!([]);
    file.json["buffers"] = json!(null);

    let sound = file.json.clone();
    for (pointer, value, cause) in [
        ("/asset/version", json!("1.0"), "glTF 1.0"),
        ("/extensionsRequired", json!(["KHR_draco_mesh_compression"]), "KHR_draco_mesh_compression"),
        ("/extensionsRequired", json!(["EXT_meshopt_compression"]), "EXT_meshopt_compression"),
        ("/extensionsRequired", json!(["KHR_texture_basisu"]), "KHR_texture_basisu"),
        ("/buffers", json!([{"byteLength": 4, "uri": "gone.bin"}]), "gone.bin"),
        ("/buffers", json!([{"byteLength": 4, "uri": "data:;base64,AAAA"}]), "3 of its 4 bytes"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "past the end of buffer 0"),
        ("/accessors/0/count", json!(u64::MAX), "past the end of its buffer view"),
        ("/accessors/0/count", json!("four"), "accessors[0].count"),
        ("/accessors/0/componentType", json!(1), "componentType"),
        ("/accessors/1/count", json!(3), "3 elements, but 4 are needed"),
        ("/images/0", json!({"uri": "gone.png"}), "gone.png"),
        ("/images/0", json!({"bufferView": half_an_image}), "image 0: cannot decode"),
        ("/images/0", json!({"bufferView": half_a_jpeg}), "JPEG data is cut short"),
        ("/textures/0/source", json!(7), "image 7 does not exist"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(99), "accessor 99 does not exist"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(not_a_number), "NaN"),
        ("/meshes/0/primitives/0/indices", json!(past_the_end), "vertex 4"),
        ("/nodes/0/mesh", json!(1), "mesh 1 does not exist"),
        ("/nodes", json!([{"children": [1]}, {"children": [0]}]), "cycle"),
        ("/nodes", json!([{"children": [1]}, {"children": [1]}]), "cycle"),
    ] {
        file.json = sound.clone();
        *file.json.pointer_mut(pointer).unwrap() = value;
        file.assert_refused(&file.text(), cause);
    }
}

#[test]
fn a_capture_ends_in_the_lit_picture() {
    let file = File::square();
    fs::write(file.folder.path().join("small.toml"), "shadow_size = 64\n").unwrap();
    file.draw_lit(&["--capture=frame", "--pipeline=small.toml"]);

    let capture = Capture::open(&file.folder.path().join("frame")).unwrap();
    let mut draws = capture.frame.events.iter().filter(|event| event.kind == EventKind::Draw);
    assert!(draws.clone().any(|draw| draw.program.as_ref().unwrap().pass == "GBuffer"));
    let last = capture.texels(draws.next_back().unwrap().targets[0].color.unwrap()).unwrap();
    assert_eq!(last.bytes, image::open(file.folder.path().join("lit.png")).unwrap().into_bytes());
    assert!(file.folder.path().join("frame/frame.html").is_file());
}
