//! Skinning, live and baked, against skinning on the CPU.
//!
//! A probe mesh is a row of points, each over its own pixel. It shows where skinning takes a vertex that it carries.

use scoria::glam::{Mat3, Mat4, Quat, Vec3, Vec4Swizzles, vec3};
use scoria::*;

use crate::support::*;

const BONES: usize = 5;
const VERTICES: usize = 16;
const EVERYWHERE: Option<Bounds> = Some(Bounds { center: [0.0; 3], extents: [1e4; 3] });

fn random_vector(random: &mut fastrand::Rng) -> Vec3 {
    Vec3::from([(); 3].map(|()| random.f32() * 2.0 - 1.0))
}

/// Stretched, so that normals need the inverse transpose.
fn random_bones(random: &mut fastrand::Rng, count: usize) -> Vec<Mat4> {
    let bone = |_| {
        let [scale, turn, shift] = [(); 3].map(|()| random_vector(random));
        Mat4::from_scale_rotation_translation(scale * 0.5 + 1.0, Quat::from_scaled_axis(turn * 0.5), shift)
    };
    (0..count).map(bone).collect()
}

fn mix(from: &[Mat4], to: &[Mat4], share: f32) -> Vec<Mat4> {
    from.iter().zip(to).map(|(&from, &to)| from * (1.0 - share) + to * share).collect()
}

/// Four frames, a second apart.
struct Baked {
    clip: AnimationClip,
    joints: Vec<Mat4>,
    inverse_bind_poses: Vec<Mat4>,
}

impl Baked {
    fn new(gpu: &Gpu, seed: u64) -> Self {
        let joints = random_bones(&mut fastrand::Rng::with_seed(seed), 4 * BONES);
        let inverse_bind_poses = random_bones(&mut fastrand::Rng::with_seed(0), BONES);
        let desc = AnimationClipDesc {
            name: "walk",
            bone_count: BONES as u32,
            duration: 3.0,
            joints: (&joints).into(),
            inverse_bind_poses: &inverse_bind_poses,
        };
        Self { clip: gpu.create_clip(&desc).unwrap(), joints, inverse_bind_poses }
    }

    fn joints_at(&self, seconds: f32) -> Vec<Mat4> {
        let frame = (seconds as usize).min(2);
        mix(&self.joints[frame * BONES..][..BONES], &self.joints[(frame + 1) * BONES..], seconds - frame as f32)
    }

    fn at(&self, seconds: f32) -> Vec<Mat4> {
        self.joints_at(seconds).iter().zip(&self.inverse_bind_poses).map(|(&joint, &bind)| joint * bind).collect()
    }
}

struct Probe {
    gpu: Gpu,
    renderer: Renderer,
    /// By vertex: a position and a normal, and its joints with their weights.
    vertices: Vec<[Vec3; 2]>,
    skin: Vec<Vec<(u16, f32)>>,
}

impl Probe {
    fn new(weights_per_vertex: u32) -> Self {
        let (gpu, random) = (Gpu::new(), &mut fastrand::Rng::with_seed(weights_per_vertex.into()));
        let vertices: Vec<_> =
            (0..VERTICES).map(|_| [random_vector(random), random_vector(random).normalize()]).collect();
        let mut influences =
            || (0..weights_per_vertex).map(|_| (random.u16(..BONES as u16), random.f32() + 0.1)).collect();
        let skin: Vec<Vec<_>> = (0..VERTICES).map(|_| influences()).collect();
        let (joints, weights): (Vec<_>, Vec<_>) = skin.concat().into_iter().unzip();
        let [positions, normals] =
            [0, 1].map(|part| Vec::from_iter(vertices.iter().map(|vertex| vertex[part].to_array())));
        let pixels = Vec::from_iter((0..VERTICES).map(|column| [column as f32 + 0.5, 0.5]));
        let attributes = [
            attribute(Semantic::Position, &positions),
            attribute(Semantic::Normal, &normals),
            attribute(Semantic::Uv0, &pixels),
        ];
        let mesh = gpu.create_mesh(&MeshDesc {
            vertex_count: VERTICES as u32,
            attributes: &attributes,
            topology: Topology::Points,
            skin: Some(SkinDesc { weights_per_vertex, joints: &joints, weights: &weights }),
            ..MeshDesc::default()
        });
        let declarations = "#include \"scoria_skin.glsl\"
            SCORIA_POSITION in vec3 position; SCORIA_NORMAL in vec3 normal; SCORIA_UV0 in vec2 pixel;";
        let bodies = ["p", "n"].map(|shown| {
            format!(
                "vec3 p = position, n = normal; vec4 t = vec4(1); scoria_skin(p, n, t);
                value.xyz = {shown}; gl_Position = scoria_object_to_clip(vec3(pixel, 0));"
            )
        });
        let pass = |tag, body| Pass { tag, vertex: (declarations, body), fragment: ("", "value"), ..Pass::paint() };
        let material = gpu.paint(&gpu.shader(&[pass("Position", &bodies[0]), pass("Normal", &bodies[1])]), 0.0);
        let renderer = gpu.add(&mesh.unwrap(), &material, place(0, 0, 8.0));
        gpu.set_bounds(&[renderer], EVERYWHERE).unwrap();
        Self { gpu, renderer, vertices, skin }
    }

    fn play(&self, playback: Playback) {
        self.gpu.play(&[self.renderer], &[playback]).unwrap();
    }

    #[track_caller]
    fn assert_pose(&self, time: f64, bones: &[Mat4]) {
        self.gpu.begin_frame(time).unwrap();
        let [positions, normals] = ["Position", "Normal"].map(|tag| {
            let canvas = self.gpu.canvas(VERTICES as u32, 1);
            self.gpu.draw(&Camera::grid(VERTICES as u32, 1), &[tag], &FilteringSettings::default());
            self.gpu.finish(canvas).texels
        });
        for (vertex, (&[position, normal], skin)) in self.vertices.iter().zip(&self.skin).enumerate() {
            let sum: f32 = skin.iter().map(|(_, weight)| weight).sum();
            let matrix: Mat4 = skin.iter().map(|&(joint, weight)| bones[usize::from(joint)] * (weight / sum)).sum();
            let normal = (Mat3::from_mat4(matrix).inverse().transpose() * normal).normalize();
            let expected = [(matrix * position.extend(1.0)).xyz(), normal].map(|part| part.to_array()).concat();
            let actual = [positions[vertex], normals[vertex]].map(|part| part.xyz().to_array()).concat();
            assert_near(actual, expected, 3e-4, &format!("vertex {vertex} at {time} s"));
        }
    }
}

#[test]
fn live_bones_move_vertices_with_one_two_or_four_weights() -> Result<()> {
    for weights in [1, 2, 4] {
        let probe = Probe::new(weights);
        probe.assert_pose(0.0, &[Mat4::IDENTITY; BONES]);
        for (seed, count) in [(1, BONES), (2, BONES), (3, 300)] {
            let bones = random_bones(&mut fastrand::Rng::with_seed(seed), count);
            probe.gpu.set_bones(&[probe.renderer], &bones)?;
            probe.assert_pose(seed as f64, &bones);
            assert_eq!(probe.gpu.joint(probe.renderer, 2)?, bones[2]);
        }
        probe.gpu.reset_pose(&[probe.renderer])?;
        probe.assert_pose(0.0, &[Mat4::IDENTITY; BONES]);
    }
    Ok(())
}

#[test]
fn a_baked_clip_follows_its_start_speed_and_looping_however_late_it_is() -> Result<()> {
    let probe = Probe::new(4);
    let baked = Baked::new(&probe.gpu, 1);
    // A week of uptime, and the seconds since 1970.
    for start in [-5.25, 604_800.3, 1.8e9 + 0.7] {
        let plain = Playback::new(&baked.clip, start);
        let once = Playback { looping: false, ..plain };
        for (playback, elapsed, shown) in [
            (plain, 0.0, 0.0),
            (plain, 1.25, 1.25),
            (plain, 7.5, 1.5),
            (plain, -0.5, 2.5),
            (plain, 30_000.123, 0.123),
            (Playback { speed: 0.5, offset: 2.0, ..plain }, 3.0, 0.5),
            (Playback { speed: -7.0, ..plain }, 1.1, 1.3),
            (Playback { speed: 0.0, offset: 1.7, ..plain }, 9.0, 1.7),
            (once, -4.0, 0.0),
            (once, 2.9, 2.9),
            (once, 50.0, 3.0),
            (Playback { speed: -1.0, offset: 3.0, ..once }, 0.75, 2.25),
        ] {
            probe.play(playback);
            probe.assert_pose(start + elapsed, &baked.at(shown));
            assert_near(
                probe.gpu.joint(probe.renderer, 3)?.as_ref(),
                baked.joints_at(shown)[3].as_ref(),
                1e-4,
                "a joint",
            );
        }
    }
    Ok(())
}

#[test]
fn a_fade_starts_from_whatever_showed() -> Result<()> {
    let probe = Probe::new(2);
    let [walk, run] = [1, 2].map(|seed| Baked::new(&probe.gpu, seed));
    probe.play(Playback::new(&walk.clip, 0.0));
    probe.play(Playback { fade: 2.0, ..Playback::new(&run.clip, 1.0) });
    probe.assert_pose(0.5, &walk.at(0.5));
    probe.assert_pose(3.5, &run.at(2.5));
    let halfway = mix(&walk.at(1.5), &run.at(0.5), 0.25);
    probe.assert_pose(1.5, &halfway);
    let joint = mix(&walk.joints_at(1.5), &run.joints_at(0.5), 0.25)[4];
    assert_near(probe.gpu.joint(probe.renderer, 4)?.as_ref(), joint.as_ref(), 1e-4, "a joint");

    probe.play(Playback { fade: 1.0, ..Playback::new(&walk.clip, 1.5) });
    probe.assert_pose(1.5, &halfway);
    probe.assert_pose(2.25, &mix(&halfway, &walk.at(0.75), 0.75));

    let live = random_bones(&mut fastrand::Rng::with_seed(3), BONES);
    probe.gpu.set_bones(&[probe.renderer], &live)?;
    probe.assert_pose(2.25, &live);
    probe.play(Playback { fade: 1.0, ..Playback::new(&run.clip, 3.0) });
    let expected = mix(&live, &run.at(0.5), 0.5);
    drop((walk, run));
    probe.assert_pose(3.5, &expected);
    Ok(())
}

/// The unit square. Bone 0 moves its left edge, and bone 1 its right.
fn skinned_quad(gpu: &Gpu, weights_per_vertex: u32) -> Mesh {
    let joints = [0, 1, 1, 0].map(|joint| vec![joint; weights_per_vertex as usize]).concat();
    let skin = Some(SkinDesc { weights_per_vertex, joints: &joints, weights: &vec![1.0; joints.len()] });
    let (attributes, indices) = (&[attribute(Semantic::Position, &QUAD)], Some(Indices::U16(&QUAD_INDICES)));
    gpu.create_mesh(&MeshDesc { name: "limb", vertex_count: 4, attributes, indices, skin, ..MeshDesc::default() })
        .unwrap()
}

fn shifted(x: f32) -> [Mat4; 2] {
    [Mat4::from_translation(Vec3::X * x); 2]
}

/// Takes both bones from one shift to another in a second.
fn slide(gpu: &Gpu, from: f32, to: f32) -> AnimationClip {
    let joints = [shifted(from), shifted(to)].concat();
    let desc = AnimationClipDesc {
        name: "slide",
        bone_count: 2,
        duration: 1.0,
        joints: (&joints).into(),
        inverse_bind_poses: &[],
    };
    gpu.create_clip(&desc).unwrap()
}

#[test]
fn bounds_follow_the_pose_and_still_cull() -> Result<()> {
    let gpu = Gpu::new();
    let (mesh, camera) = (skinned_quad(&gpu, 1), Camera::grid(4, 1));
    // Its own shape lies far to the left, and a unit of its space is two pixels.
    let transform = Mat4::from_translation(vec3(-100.0, 0.0, -8.0)) * Mat4::from_scale(vec3(2.0, 1.0, 1.0));
    let renderers = [gpu.add(&mesh, &gpu.standard([1.0; 4]), transform)];
    let assert_seen = |time, expected: bool| {
        for mode in MODES {
            gpu.set_batching_mode(mode).and(gpu.begin_frame(time)).unwrap();
            let visible =
                gpu.request_visible_renderers(gpu.cull(&camera.view()).unwrap(), &FilteringSettings::default());
            let covered = gpu.gbuffer(camera).covered_pixels();
            let visible = gpu.read_visible_renderers(&visible.unwrap()).unwrap().len();
            assert_eq!((covered, visible), if expected { (2, 1) } else { (0, 0) }, "{mode:?} at {time}");
        }
    };
    assert_seen(0.0, false);
    for (x, is_seen) in [(50.0, true), (70.0, false)] {
        gpu.set_bones(&renderers, &shifted(x))?;
        assert_seen(0.0, is_seen);
    }
    gpu.play(&renderers, &[Playback::new(&slide(&gpu, 0.0, 100.0), 0.0)])?;
    assert_seen(0.5, true);
    gpu.play(&renderers, &[Playback::new(&slide(&gpu, 0.0, 0.0), 0.0)])?;
    assert_seen(0.5, false);
    gpu.play(&renderers, &[Playback { fade: 1.0, ..Playback::new(&slide(&gpu, 100.0, 100.0), 0.0) }])?;
    assert_seen(0.5, true);

    gpu.play(&renderers, &[Playback::new(&slide(&gpu, 20.0, 20.0), 0.0)])?;
    assert_seen(0.5, false);
    gpu.update_vertices(&mesh, 0, 4, &[attribute(Semantic::Position, &QUAD.map(|[x, y, z]| [x + 30.0, y, z]))])?;
    assert_seen(0.5, true);
    gpu.set_mesh(&renderers, &skinned_quad(&gpu, 2), &[gpu.standard([1.0; 4])])?;
    assert_seen(0.5, false);
    Ok(())
}

#[test]
fn depth_shadow_and_gbuffer_passes_agree() -> Result<()> {
    let gpu = Gpu::new();
    let (mesh, material, random) = (skinned_quad(&gpu, 4), gpu.standard([1.0; 4]), &mut fastrand::Rng::with_seed(5));
    let joints = random_bones(random, 6);
    let clip =
        AnimationClipDesc { name: "", bone_count: 2, duration: 1.0, joints: (&joints).into(), inverse_bind_poses: &[] };
    let (clip, camera) = (gpu.create_clip(&clip)?, Camera::at(vec3(1.0, 2.0, 7.0)));
    for _ in 0..60 {
        let renderer = gpu.add(&mesh, &material, Mat4::from_translation(random_vector(random) * 3.0));
        gpu.play(&[renderer], &[Playback::new(&clip, random.f64())])?;
    }
    let [primed, plain] = [DepthMode::PreZ, DepthMode::NoPreZ].map(|mode| gpu.gbuffer(Shot { mode, ..camera.into() }));
    assert!(primed == plain, "Pre-Z changes the image");
    assert!(primed.covered_pixels() > 500, "{} pixels", primed.covered_pixels());
    let map = gpu.target("shadows", camera.width, camera.height, Format::Depth);
    gpu.record(|cmd| cmd.set_targets(&[], Some(&(&map).into())).clear(Clear::DEPTH));
    gpu.draw(&camera, &["ShadowCaster"], &FilteringSettings { shadow_casters: true, ..FilteringSettings::default() });
    assert_eq!(gpu.finish(&map), primed.depth);
    Ok(())
}

#[test]
fn a_playing_crowd_takes_one_draw_a_pass_and_uploads_nothing() -> Result<()> {
    let gpu = Gpu::new();
    let (meshes, material) = ([1, 2, 4].map(|weights| skinned_quad(&gpu, weights)), gpu.standard([1.0; 4]));
    let (clip, camera) = (slide(&gpu, 0.0, 4.0), Camera::grid(4, 300));
    let crowd = Vec::from_iter((0..300).map(|row| gpu.add(&meshes[row as usize % 3], &material, place(0, row, 8.0))));
    gpu.play(&crowd, &Vec::from_iter((0..300).map(|row| Playback::new(&clip, -0.25 * f64::from(row)))))?;
    gpu.set_static(&crowd, true).and(gpu.set_static_batching(Some(100.0)))?;
    for frame in 0..3 {
        gpu.begin_frame(0.25 * frame as f64)?;
        let covered = gpu.gbuffer(camera).albedo.texels.iter().map(|texel| texel.w == 1.0).collect::<Vec<_>>();
        assert_eq!(covered, Vec::from_iter((0..1200).map(|pixel| pixel % 4 == (pixel / 4 + frame) % 4)));
        let Statistics { draw_calls, upload_bytes, static_chunks, .. } = gpu.statistics();
        assert_eq!((draw_calls, upload_bytes > 0, static_chunks), (2, frame == 0, 0));
    }
    Ok(())
}

#[test]
fn poses_and_clips_give_their_room_back() -> Result<()> {
    let gpu = Gpu::new();
    let (mesh, material, random) = (skinned_quad(&gpu, 1), gpu.standard([1.0; 4]), &mut fastrand::Rng::with_seed(6));
    let renderers = [(); 4].map(|()| gpu.add(&mesh, &material, Mat4::IDENTITY));
    for step in 0..2000 {
        let (some, time) = ([(); 2].map(|()| renderers[random.usize(..4)]), f64::from(step));
        gpu.begin_frame(time)?;
        match random.u8(..6) {
            0 => gpu.reset_pose(&some)?,
            1 => gpu.set_bones(&some, &[Mat4::IDENTITY; 4])?,
            fade => gpu.play(
                &some,
                &[Playback { fade: f32::from(fade - 2), ..Playback::new(&slide(&gpu, 0.0, 1.0), time) }; 2],
            )?,
        }
    }
    gpu.destroy_renderers(&renderers).and(gpu.wait_idle())?;
    let all = Vec::from_iter((0..4000).map(|_| gpu.tile(0, &material)));
    gpu.bind_blocks(&all, numbered())?;
    let addresses = all.iter().map(|&renderer| gpu.user_value(renderer).unwrap());
    assert!(addresses.eq(1..=4000), "something still holds room in the buffer");
    Ok(())
}

#[test]
fn what_cannot_be_skinned_is_refused_with_its_cause() -> Result<()> {
    let (gpu, invalid) = (Gpu::new(), Status::InvalidArgument);
    let mesh_with = |weights_per_vertex, joints: &[u16], weights: &[f32]| {
        let (attributes, skin) =
            (&[attribute(Semantic::Position, &QUAD[..3])], SkinDesc { weights_per_vertex, joints, weights });
        gpu.create_mesh(&MeshDesc { vertex_count: 3, attributes, skin: Some(skin), ..MeshDesc::default() })
    };
    assert_fails(mesh_with(3, &[0; 9], &[1.0; 9]), invalid, "not 1, 2 or 4");
    assert_fails(mesh_with(2, &[0; 6], &[1.0; 3]), invalid, "needs 6 joints and weights");
    for weight in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert_fails(mesh_with(1, &[0; 3], &[1.0, weight, 1.0]), invalid, "its skin: vertex 1");
    }

    let joints = [Mat4::IDENTITY, Mat4::IDENTITY, Mat4::NAN];
    let fine = AnimationClipDesc {
        name: "c",
        bone_count: 1,
        duration: 1.0,
        joints: (&joints[..2]).into(),
        inverse_bind_poses: &[],
    };
    for (desc, cause) in [
        (AnimationClipDesc { bone_count: 0, ..fine }, "no bones"),
        (AnimationClipDesc { bone_count: 3, ..fine }, "frames of 3 bones"),
        (AnimationClipDesc { duration: 0.0, ..fine }, "duration"),
        (AnimationClipDesc { joints: (&joints).into(), ..fine }, "clip \"c\": joint matrix 2"),
        (AnimationClipDesc { inverse_bind_poses: &joints[..2], ..fine }, "2 inverse bind poses"),
        (
            AnimationClipDesc { inverse_bind_poses: &[Mat4::from_scale(Vec3::ZERO)], ..fine },
            "inverse of inverse bind pose 0",
        ),
    ] {
        assert_fails(gpu.create_clip(&desc), invalid, cause);
    }

    let (materials, clip) = ([gpu.standard([1.0; 4])], slide(&gpu, 0.0, 1.0));
    let (limb, rigid) =
        ([gpu.add(&skinned_quad(&gpu, 1), &materials[0], Mat4::IDENTITY)], [gpu.tile(0, &materials[0])]);
    let plain = Playback::new(&clip, 0.0);
    assert_fails(gpu.joint(limb[0], 0), invalid, "no pose");
    assert_fails(gpu.play(&rigid, &[plain]), invalid, "mesh \"quad\" has no skin");
    assert_fails(gpu.play(&limb, &[Playback::new(&gpu.create_clip(&fine)?, 0.0)]), invalid, "needs 2 bones");
    assert_fails(gpu.play(&limb, &[Playback { speed: f32::NAN, ..plain }]), invalid, "finite");
    assert_fails(gpu.play(&limb, &[Playback { fade: -1.0, ..plain }]), invalid, "fade");
    assert_fails(gpu.set_bones(&limb, &joints[..1]), invalid, "needs 2 bones");
    assert_fails(gpu.set_bones(&limb[..0], &joints), invalid, "among 0 renderers");
    assert_fails(gpu.set_bones(&limb, &joints), invalid, "bone matrix 2");
    gpu.set_bones(&limb, &[Mat4::IDENTITY; 3])?;
    assert_fails(gpu.play(&limb, &[Playback { fade: 1.0, ..plain }]), invalid, "cannot fade from a pose of 3");
    assert_fails(gpu.joint(limb[0], 3), invalid, "has 3 joints");
    assert_fails(gpu.set_mesh(&limb, &mesh_with(1, &[0, 1, 3], &[1.0; 3])?, &materials), invalid, "needs 4 bones");
    gpu.set_mesh(&limb, &mesh_with(2, &[0, 9, 1, 9, 2, 9], &[1.0, 0.0, 1.0, 0.0, 1.0, 0.0])?, &materials)
}
