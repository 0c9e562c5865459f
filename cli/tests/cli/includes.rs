//! What the includes compute, in both languages, against arithmetic.

use scoria::glam::{Mat3, Mat4, Quat, Vec3, Vec4, vec2, vec3, vec4};
use scoria::*;

use crate::project::Project;
use crate::support::*;

/// Each covers the target with what `probe` returns in the vertex stage.
const SOURCES: [(&str, &str); 2] = [
    (
        "glsl",
        "SCORIA_VARYING(0) flat vec4 value;
        #ifdef SCORIA_VERTEX
        SCORIA_POSITION in vec3 position;
        void vertex() { gl_Position = scoria_uv_to_clip(position.xy); value = probe(scoria_instance); }
        #else
        layout(location = 0) out vec4 color;
        void fragment() { color = value; }
        #endif",
    ),
    (
        "hlsl",
        "struct Varyings { float4 position : SV_Position; nointerpolation float4 value : VALUE; };
        Varyings vertex(SCORIA_POSITION float3 position : POSITION, SCORIA_INSTANCE uint instance : INSTANCE) {
            Varyings output = { scoria_uv_to_clip(position.xy), probe(instance) };
            return output;
        }
        float4 fragment(Varyings input) : SV_Target { return input.value; }",
    ),
];

struct Probe {
    gpu: Gpu,
    material: Material,
    language: &'static str,
}

impl Probe {
    /// `body` returns a float4 from `a`, `b` and `instance`, for an object with this transform.
    fn in_both_languages(body: &str, transform: Mat4) -> [Self; 2] {
        SOURCES.map(|(language, stages)| {
            let version = if language == "glsl" { "#version 450" } else { "" };
            let source = format!(
                "{version}\n#include \"scoria_gbuffer.{language}\"
                struct M {{ float4 a; float4 b; }}; SCORIA_MATERIAL(M, 4);
                #ifdef SCORIA_VERTEX
                float4 probe(uint instance) {{
                    float4 a = scoria_material(instance).a, b = scoria_material(instance).b;
                    {body}
                }}
                #else
                #define probe(instance) 0
                #endif\n{stages}"
            );
            let pass = "[[pass]]\ntag = 'Main'\nvertex = 'vertex'\nfragment = 'fragment'\ncull = 'none'";
            let (name, project, gpu) = (format!("probe.{language}"), Project::new(), Gpu::new());
            project.write(&name, source).write("shader.toml", format!("source = '{name}'\n{pass}"));
            let material = gpu.create_material(&gpu.load_shader(&project.build()).unwrap(), "").unwrap();
            gpu.add(&gpu.quad, &material, transform);
            Self { gpu, material, language }
        })
    }

    #[track_caller]
    fn expect(&self, view: &View, [a, b]: [Vec4; 2], expected: Vec4) {
        let Self { gpu, material, language } = self;
        gpu.set_value(material, "a", a).and_then(|()| gpu.set_value(material, "b", b)).unwrap();
        let (canvas, results) = (gpu.canvas(1, 1), gpu.cull(view).unwrap());
        gpu.draw_renderers(results, &DrawingSettings::new(&[MAIN.into()]), &FilteringSettings::OPAQUE).unwrap();
        let found = gpu.finish(canvas).texels[0];
        assert_near(found.to_array(), expected.to_array(), 2e-3, &format!("{language}, of {a} and {b}, in {view:?}"));
    }
}

fn camera() -> Camera {
    Camera::at(vec3(3.0, 4.0, 8.0))
}

/// Runs each case's body on its `a` and `b`.
fn expect_all(transform: Mat4, cases: &[(&str, [Vec4; 2], Vec4)]) {
    for &(body, arguments, expected) in cases {
        for probe in Probe::in_both_languages(body, transform) {
            probe.expect(&camera().view(), arguments, expected);
        }
    }
}

#[test]
fn depth_gives_the_position_and_distance_for_every_projection_and_handedness() {
    let point = vec3(1.0, 0.5, -1.5);
    let body = "return float4(scoria_world_from_depth(a.xy, a.z), scoria_linear_depth(a.xy, a.z));";
    let behind = Camera { orthographic: true, window: [-9.0, 9.0, -9.0, 9.0], near: -5.0, ..camera() };
    let behind = Camera { world_to_view: Mat4::from_translation(Vec3::Z * 3.0), ..behind };
    for probe in Probe::in_both_languages(body, Mat4::IDENTITY) {
        for camera in camera().in_every_convention().into_iter().step_by(2).chain([behind]) {
            let (pixel, distance) = camera.project(point);
            let uv = (pixel.truncate() / pixel.z).as_vec2() / vec2(camera.width as f32, camera.height as f32);
            let (right, flip) = (camera.view(), Mat4::from_scale(vec3(1.0, 1.0, -1.0)));
            for view in [right, View { view: flip * right.view, projection: right.projection * flip, ..right }] {
                let place = vec4(uv.x, uv.y, camera.depth(distance) as f32, 0.0);
                probe.expect(&view, [place, Vec4::ZERO], point.extend(distance as f32));
            }
        }
    }
}

#[test]
fn the_sky_of_an_infinite_projection_is_far_but_finite() {
    let body = "float d = scoria_linear_depth(a.xy, 0.0); return float4(d > 1e6 && d < 1e30 ? 1.0 : 0.0, b.yzw);";
    for probe in Probe::in_both_languages(body, Mat4::IDENTITY) {
        probe.expect(&Camera { far: f32::INFINITY, ..camera() }.view(), [Vec4::splat(0.3), Vec4::ZERO], Vec4::X);
    }
}

#[test]
fn a_stretched_and_mirrored_object_has_the_right_matrices() {
    let turn = Quat::from_axis_angle(vec3(1.0, 2.0, 3.0).normalize(), 0.7);
    let matrix = Mat4::from_scale_rotation_translation(vec3(-2.0, 0.5, 3.0), turn, vec3(0.5, -0.25, 1.0));
    let v = vec3(0.3, -0.5, 0.8);
    let (arguments, world) = ([v.extend(1.0), Vec4::ZERO], matrix.transform_point3(v));
    let (pixel, _) = camera().project(world);
    let uv = (pixel.truncate() / pixel.z).as_vec2() / vec2(96.0, 64.0);
    let normal = (Mat3::from_mat4(matrix).inverse().transpose() * v).normalize();
    let cases = [
        ("return scoria_mul(scoria_object_matrix(instance), a);", world.extend(1.0)),
        (
            "return float4(scoria_world_to_object(instance, a.xyz), 0);",
            matrix.inverse().transform_point3(v).extend(0.0),
        ),
        ("return float4(scoria_normal_to_world(instance, a.xyz), 0);", normal.extend(0.0)),
        ("return scoria_tangent_to_world(instance, a);", matrix.transform_vector3(v).normalize().extend(-1.0)),
        ("return scoria_clip_to_uv(scoria_object_to_clip(instance, a.xyz)).xyxy;", vec4(uv.x, uv.y, uv.x, uv.y)),
    ];
    expect_all(matrix, &cases.map(|(body, expected)| (body, arguments, expected)));
}

#[test]
fn screen_uvs_stay_inside_what_is_in_use() {
    let size = vec4(5.0, 10.0, 0.2, 0.1);
    let scaled = "return float4(scoria_scaled_uv(a.xy, a.zw, b, float2(4, 8)), scoria_screen_uv(a, b));";
    // Three by five texels of the four by eight are in use.
    let cases = [
        (scaled, [vec4(1.0, 0.5, 0.5, 0.5), size], vec4(2.5 / 4.0, 2.5 / 8.0, 0.2, 0.05)),
        (
            "return scoria_blit_uv(a.xy, b).xyxy;",
            [vec4(1.0, 0.5, 0.0, 0.0), vec4(0.5, 0.5, 0.4, 0.4)],
            vec4(0.4, 0.25, 0.4, 0.25),
        ),
    ];
    expect_all(Mat4::IDENTITY, &cases);
}

#[test]
fn a_surface_survives_the_gbuffer() {
    let packed = "ScoriaSurface s = { b.xyz, a.xyz, 2u, 0.25, 0.5, 0.75, true, b.zyx };
        float4 t0, t1, t2, t3; scoria_pack_gbuffer(s, t0, t1, t2, t3); s = scoria_unpack_gbuffer(t0, t1, t2, t3);";
    let arguments = [vec3(0.3, -0.5, -0.8).normalize().extend(0.0), vec4(0.1, 0.2, 0.3, 0.0)];
    let [layout, back] = ["return float4(t1.a, t2.gb, t3.r);", "return float4(s.normal, s.shading_model);"]
        .map(|ending| format!("{packed} {ending}"));
    let cases = [(&*layout, arguments, vec4(2.0 / 3.0, 0.5, 0.75, 0.3)), (&back, arguments, arguments[0].with_w(2.0))];
    expect_all(Mat4::IDENTITY, &cases);
}
