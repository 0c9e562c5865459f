//! The `occlusion` suite: Pre-Z and the GBuffer of a town, at 1280×720, with and without occlusion culling.
//!
//! The camera walks down a street, or flies over the same town with its houses flattened so that none hides another.

use anyhow::{Result, ensure};
use scoria::glam::camera::rh::{proj::directx, view::look_at_mat4};
use scoria::glam::{Mat4, Vec3, vec3};
use scoria::*;

use crate::harness::{self, Timing};
use crate::report::{self, Table, verdict};
use crate::{Names, Options};

const CASES: [&str; 2] = ["street", "open"];
const SUBJECTS: [&str; 2] = ["scoria", "no-occlusion"];
const FRAMES: u32 = 7;
const SIZE: (u32, u32) = (1280, 720);
const OBJECTS: usize = 100_000;
/// The houses in a row, and the distance from one to the next.
const ROW: usize = 316;
const PITCH: f32 = 10.0;
/// Each of a box's faces is cut into this many squares along a side, which makes 192 triangles.
const CUTS: u16 = 4;
const FORMATS: [Format; 4] = [Format::Rgba8Srgb, Format::Rgb10a2, Format::Rgba8, Format::R11g11b10f];
/// In `street`, the least that `wall_ms` must fall by; in `open`, the most that it may grow by.
const LEAST_GAIN: f64 = 3.0;
const MOST_COST: f64 = 1.15;

pub fn names() -> Names {
    Names { cases: CASES.into(), subjects: SUBJECTS.into() }
}

/// A cube from -1 to 1.
fn create_box(context: &Context) -> Result<Mesh> {
    let (mut positions, mut normals, mut indices) = (Vec::<[f32; 3]>::new(), Vec::<[f32; 3]>::new(), Vec::new());
    for normal in [Vec3::X, Vec3::Y, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Y, Vec3::NEG_Z] {
        let across = vec3(normal.y, normal.z, normal.x);
        let first = positions.len() as u16;
        for (row, column) in (0..=CUTS).flat_map(|row| (0..=CUTS).map(move |column| (row, column))) {
            let [x, y] = [column, row].map(|step| f32::from(2 * step) / f32::from(CUTS) - 1.0);
            positions.push((normal + across * x + normal.cross(across) * y).into());
            normals.push(normal.into());
            if row < CUTS && column < CUTS {
                indices.extend(
                    [0, 1, CUTS + 2, 0, CUTS + 2, CUTS + 1].map(|step| first + row * (CUTS + 1) + column + step),
                );
            }
        }
    }
    let attributes = &[(Semantic::Position, &positions), (Semantic::Normal, &normals)].map(|(semantic, values)| {
        VertexAttribute { semantic, format: VertexFormat::Float3, data: bytemuck::cast_slice(values), stride: 0 }
    });
    let (vertex_count, indices) = (positions.len() as u32, Some(Indices::U16(&indices)));
    Ok(context.create_mesh(&MeshDesc { vertex_count, attributes, indices, ..MeshDesc::default() })?)
}

struct Town {
    is_street: bool,
    history: Option<OcclusionHistory>,
    colors: Vec<Target>,
    depth: Target,
    context: Context,
}

impl Town {
    fn new(is_street: bool, occludes: bool) -> Result<Self> {
        let (context, mut random) = (Context::new(&ContextDesc::default())?, fastrand::Rng::with_seed(1));
        let mesh = create_box(&context)?;
        let materials = (0..64).map(|_| {
            let material = context.create_material(&context.standard_shader()?, "house")?;
            context.set_value(&material, "_BaseColor", [random.f32(), random.f32(), random.f32(), 1.0])?;
            Ok([material])
        });
        let materials = materials.collect::<Result<Vec<_>>>()?;
        let houses = Vec::from_iter((0..OBJECTS).map(|house| {
            let [x, z] = [house % ROW, house / ROW].map(|place| (place as f32 - (ROW / 2) as f32 + 0.5) * PITCH);
            let height = if is_street { 3.0 + 9.0 * random.f32() } else { 0.1 };
            let extents = vec3(2.5 + random.f32(), height, 2.5 + random.f32());
            let transform = Mat4::from_translation(vec3(x, height, z)) * Mat4::from_scale(extents);
            RendererDesc::new(&mesh, &materials[random.usize(..materials.len())], transform)
        }));
        context.create_renderers(&houses)?;
        let target = |format| {
            let desc = TextureDesc { format, width: SIZE.0, height: SIZE.1, target: true, ..TextureDesc::default() };
            context.create_texture(&desc).map(Target::Texture)
        };
        let (colors, depth) = (FORMATS.into_iter().map(target).collect::<Result<_, _>>()?, target(Format::Depth)?);
        let history = occludes.then(|| context.create_occlusion_history()).transpose()?;
        Ok(Self { is_street, history, colors, depth, context })
    }

    fn submit(&mut self, round: u32) -> Result<()> {
        let (context, step) = (&self.context, round as f32);
        let (eye, ahead) = match self.is_street {
            true => (vec3(0.0, 1.7, -0.2 * step), vec3(0.1 + 0.01 * step, 0.05, -1.0)),
            false => (vec3(0.0, 900.0, -2.0 * step), vec3(0.0, -1.0, -0.01)),
        };
        let projection = directx::perspective(60_f32.to_radians(), SIZE.0 as f32 / SIZE.1 as f32, 0.5, 2000.0);
        let view = View { view: look_at_mat4(eye, eye + ahead, Vec3::Y), projection, ..View::default() };
        context.begin_frame(0.0)?;
        let results =
            self.history.as_ref().map_or_else(|| context.cull(&view), |seen| context.cull_with_history(&view, seen))?;
        let draw = |tag: &str, subset| {
            let filter = FilteringSettings { subset, ..FilteringSettings::OPAQUE };
            context.draw_renderers(results, &DrawingSettings::new(&[tag.into()]), &filter)
        };
        let mut cmd = CommandBuffer::new("town");
        context.execute(cmd.set_targets(&[], Some(&self.depth)).clear(Clear::DEPTH))?;
        draw("DepthOnly", Subset::Early)?;
        context.resolve_occlusion(results)?;
        draw("DepthOnly", Subset::Late)?;
        context.execute(cmd.reset().set_targets(&self.colors, Some(&self.depth)).clear(Clear::color([0.0; 4])))?;
        draw("GBuffer", Subset::Unoccluded)?;
        Ok(context.submit().map(drop)?)
    }

    fn albedo(&self) -> Result<Vec<u8>> {
        let readback = self.context.request_texture_readback(&self.colors[0], 0, 0)?;
        self.context.submit()?;
        Ok(self.context.read(&readback)?)
    }
}

pub fn run(options: &Options) -> Result<Vec<Table>> {
    let mut table = Table::new(&Timing::METRICS, "scoria against no-occlusion");
    for case in CASES.into_iter().filter(|case| options.has_case(case)) {
        let (is_street, chosen) = (case == CASES[0], SUBJECTS.into_iter().filter(|name| options.has_subject(name)));
        let mut towns =
            chosen.clone().map(|name| Town::new(is_street, name == SUBJECTS[0])).collect::<Result<Vec<_>>>()?;
        let timings = harness::interleave(&mut towns, options.frames.map_or(FRAMES, u32::from), |town, round| {
            harness::time(town, |town| town.submit(round), |town| Ok(town.context.wait_idle()?))
        })?;
        let images = towns.iter().map(Town::albedo).collect::<Result<Vec<_>>>()?;
        let covered = images[0].chunks(4).filter(|texel| texel[3] > 0).count();
        ensure!(4 * covered > (SIZE.0 * SIZE.1) as usize, "case {case}: only {covered} pixels show the town");
        ensure!(images.iter().all(|image| *image == images[0]), "case {case}: the subjects' pixels differ");

        let rows = harness::rows(&Vec::from_iter(chosen.zip(timings)));
        let [with, without] = SUBJECTS.map(|subject| report::value(&rows, subject, 1));
        let standing = with.zip(without).map(|(with, without)| match (is_street, with / without) {
            (true, share) => format!(
                "wall {:.2}x as fast (target >= {LEAST_GAIN}x) {}",
                share.recip(),
                verdict(share.recip() >= LEAST_GAIN)
            ),
            (false, share) => {
                format!("wall {share:.2}x as long (target <= {MOST_COST}x) {}", verdict(share <= MOST_COST))
            }
        });
        table.add(case, rows, standing);
    }
    Ok(vec![table])
}
