//! Builds glTF files, runs the viewer on them, and looks up its pictures by world position.

use std::fs;
use std::io::Cursor;
use std::ops::Range;
use std::path::Path;
use std::process::{Command, Output};

use base64::prelude::{BASE64_STANDARD, Engine};
use bytemuck::Pod;
use image::{DynamicImage, ImageFormat, RgbaImage};
use scoria::glam::Vec3;
use serde_json::{Value, json};
use tempfile::TempDir;

pub const I8: u32 = 5120;
pub const U8: u32 = 5121;
pub const I16: u32 = 5122;
pub const U16: u32 = 5123;
pub const F32: u32 = 5126;

/// A normal map's texel that stands for (0.48, 0.6, 0.64).
pub const SLANT: [u8; 4] = [189, 204, 209, 255];

/// Sees -2 to 2 along X and Y in the plane Z = 0.
pub const CAMERA: [&str; 3] = ["--eye=0,0,2", "--target=0,0,0", "--fov=90"];
const SIZE: u32 = 64;

pub struct File {
    pub json: Value,
    /// The one buffer.
    pub bytes: Vec<u8>,
    pub folder: TempDir,
}

impl File {
    /// A square from -1 to 1 that faces +Z, with an upright TEXCOORD_0, no normals and an empty material.
    pub fn square() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"material": 0}]}],
            "materials": [{}],
        });
        let mut file = Self { json, bytes: Vec::new(), folder: TempDir::new().unwrap() };
        file.attribute("POSITION", F32, &[[-1f32, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, 1.0, 0.0], [-1.0, 1.0, 0.0]]);
        file.attribute("TEXCOORD_0", F32, &[[0f32, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]]);
        file.primitive()["indices"] = file.accessor(U8, &[0u8, 1, 2, 0, 2, 3].map(|index| [index])).into();
        file
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn material(&mut self) -> &mut Value {
        &mut self.json["materials"][0]
    }

    /// Appends to one of the file's lists, and returns the new item's index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        push(&mut self.json, list, item)
    }

    pub fn view<T: Pod>(&mut self, values: &[T]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": size_of_val(values)});
        self.bytes.extend(bytemuck::cast_slice::<T, u8>(values));
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: Pod, const N: usize>(&mut self, component: u32, rows: &[[T; N]]) -> usize {
        let kind = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        let view = self.view(rows.as_flattened());
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": component, "count": rows.len(), "type": kind}),
        )
    }

    /// Sets an attribute of the first primitive, and returns its accessor.
    pub fn attribute<T: Pod, const N: usize>(&mut self, name: &str, component: u32, rows: &[[T; N]]) -> &mut Value {
        let index = self.accessor(component, rows);
        self.primitive()["attributes"][name] = index.into();
        &mut self.json["accessors"][index]
    }

    /// Adds an unfiltered texture, and returns a reference to it.
    pub fn texture(&mut self, encoded: &[u8]) -> Value {
        let image = self.push("images", json!({"uri": data_uri(encoded)}));
        let sampler = self.push("samplers", json!({"magFilter": 9728, "minFilter": 9728}));
        json!({"index": self.push("textures", json!({"source": image, "sampler": sampler}))})
    }

    /// Gives the first node a skin of new nodes, and each vertex four joints with their weights.
    pub fn skin(&mut self, nodes: &[Value], joints: [[u8; 4]; 4], weights: [[f32; 4]; 4]) {
        let nodes: Vec<_> = nodes.iter().map(|node| self.push("nodes", node.clone())).collect();
        self.json["nodes"][0]["skin"] = self.push("skins", json!({"joints": nodes})).into();
        self.attribute("JOINTS_0", U8, &joints);
        self.attribute("WEIGHTS_0", F32, &weights);
    }

    /// Adds a channel and its sampler to the first animation, and returns the sampler.
    pub fn animate<const N: usize>(
        &mut self,
        node: usize,
        path: &str,
        times: &[f32],
        outputs: &[[f32; N]],
    ) -> &mut Value {
        let (input, output) = (self.accessor(F32, times.as_chunks::<1>().0), self.accessor(F32, outputs));
        if self.json["animations"].is_null() {
            self.push("animations", json!({}));
        }
        let animation = &mut self.json["animations"][0];
        let sampler = push(animation, "samplers", json!({"input": input, "output": output}));
        push(animation, "channels", json!({"sampler": sampler, "target": {"node": node, "path": path}}));
        &mut animation["samplers"][sampler]
    }

    /// The file as JSON, with its buffer in a data URI unless it names its own.
    pub fn text(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        if json["buffers"].is_null() {
            json["buffers"] = json!([{"byteLength": self.bytes.len(), "uri": data_uri(&self.bytes)}]);
        }
        json.to_string().into_bytes()
    }

    pub fn run(&self, contents: &[u8], arguments: &[&str]) -> Output {
        self.run_with("--gbuffer=.", contents, arguments)
    }

    fn run_with(&self, out: &str, contents: &[u8], arguments: &[&str]) -> Output {
        fs::write(self.folder.path().join("model.gltf"), contents).unwrap();
        let mut viewer = Command::new(std::env::var("CARGO_BIN_EXE_scoria-viewer").expect("cargo names the program"));
        viewer.args(["model.gltf", out, "--validate", &format!("--size={SIZE}x{SIZE}")]).args(arguments);
        viewer.current_dir(&self.folder).output().unwrap()
    }

    #[track_caller]
    pub fn draw(&self) -> Pictures {
        self.draw_as(&self.text(), &CAMERA)
    }

    /// Draws the first clip at a time.
    #[track_caller]
    pub fn draw_at(&self, time: f32) -> Pictures {
        self.draw_as(&self.text(), &[&CAMERA[..], &["--clip=0", &format!("--time={time}")]].concat())
    }

    #[track_caller]
    pub fn draw_as(&self, contents: &[u8], arguments: &[&str]) -> Pictures {
        let output = self.run(contents, arguments);
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let open = |name| Picture::open(&self.folder.path().join(name));
        let [albedo, normal, surface, emission] = ["albedo.png", "normal.png", "surface.png", "emission.png"].map(open);
        Pictures { albedo, normal, surface, emission, warnings: String::from_utf8_lossy(&output.stderr).into() }
    }

    /// The lit picture. These arguments may replace the camera's.
    #[track_caller]
    pub fn draw_lit(&self, arguments: &[&str]) -> Picture {
        let output = self.run_with("--out=.", &self.text(), &[&CAMERA, arguments].concat());
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Picture::open(&self.folder.path().join("lit.png"))
    }

    /// Checks that the viewer refuses these contents with one line that holds `cause`.
    #[track_caller]
    pub fn assert_refused(&self, contents: &[u8], cause: &str) {
        self.assert_refused_with(contents, &[], cause);
    }

    #[track_caller]
    pub fn assert_refused_with(&self, contents: &[u8], arguments: &[&str], cause: &str) {
        let output = self.run(contents, arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        let is_clear = message.lines().count() == 1 && message.contains("model.gltf") && message.contains(cause);
        assert!(output.status.code() == Some(1) && is_clear, "expected {cause:?}, but got {message:?}");
    }
}

fn push(object: &mut Value, list: &str, item: Value) -> usize {
    let list = object.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
    list.push(item);
    list.len() - 1
}

fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}

pub fn encode(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// A PNG that is one row of these texels.
pub fn png(texels: &[[u8; 4]]) -> Vec<u8> {
    encode(RgbaImage::from_raw(texels.len() as u32, 1, texels.concat()).unwrap(), ImageFormat::Png)
}

pub struct Pictures {
    pub albedo: Picture,
    pub normal: Picture,
    pub surface: Picture,
    pub emission: Picture,
    pub warnings: String,
}

impl Pictures {
    /// The pixels drawn. The square alone covers 32 × 32.
    pub fn covered(&self) -> usize {
        self.albedo.0.pixels().filter(|pixel| pixel[3] == 255).count()
    }

    /// Checks that just this rectangle of the plane Z = 0 is drawn. Its sides must lie between pixels.
    #[track_caller]
    pub fn assert_covers(&self, x: Range<f32>, y: Range<f32>) {
        for (column, row, pixel) in self.albedo.0.enumerate_pixels() {
            let [right, down] = [column, row].map(|axis| (axis as f32 + 0.5) / SIZE as f32 * 4.0 - 2.0);
            let is_inside = x.contains(&right) && y.contains(&-down);
            assert_eq!(pixel[3] == 255, is_inside, "at ({right}, {}), for {x:?} by {y:?}", -down);
        }
    }

    #[track_caller]
    pub fn assert_normal(&self, place: [f32; 2], direction: [f32; 3]) {
        self.normal
            .assert(place, Vec3::from(direction).normalize().to_array().map(|axis| (axis * 127.5 + 128.0) as u8));
    }
}

pub struct Picture(pub RgbaImage);

impl Picture {
    fn open(path: &Path) -> Self {
        Self(image::open(path).unwrap().into_rgba8())
    }

    /// The pixel that shows this point of the plane Z = 0.
    pub fn at(&self, [x, y]: [f32; 2]) -> [u8; 4] {
        let [column, row] = [x, -y].map(|axis| ((axis + 2.0) / 4.0 * SIZE as f32) as u32);
        self.0.get_pixel(column, row).0
    }

    /// Checks that pixel, to two levels.
    #[track_caller]
    pub fn assert(&self, [x, y]: [f32; 2], expected: [u8; 3]) {
        let found = self.at([x, y]);
        let is_close = found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 2);
        assert!(is_close && found[3] == 255, "at ({x}, {y}): expected {expected:?}, but found {found:?}");
    }
}
