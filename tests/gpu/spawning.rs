//! Scenes of many buckets, most of them out of view, in which some come and go.

use scoria::*;

use crate::support::*;

/// Buckets for many pairs of a mesh and a material. Each material adds its number, counted from 1.
struct Yard {
    meshes: Vec<Mesh>,
    materials: Vec<Material>,
    gpu: Gpu,
}

impl Yard {
    fn new(meshes: usize, materials: usize) -> Self {
        let gpu = Gpu::new();
        let shader = gpu.shader(&[Pass::paint().additive()]);
        let materials = (1..=materials).map(|number| gpu.paint(&shader, number as f32)).collect();
        Self { meshes: (0..meshes).map(|_| gpu.quad_with(&[])).collect(), materials, gpu }
    }

    fn add(&self, mesh: usize, material: usize, column: u32) -> Renderer {
        self.gpu.add(&self.meshes[mesh], &self.materials[material], place(column, 0, 8.0))
    }
}

#[test]
fn the_picture_follows_as_buckets_and_whole_batches_come_and_go() -> Result<()> {
    let (yard, mut random) = (Yard::new(30, 200), fastrand::Rng::with_seed(4));
    let (gpu, mut live) = (&yard.gpu, Vec::new());
    for frame in 0..120 {
        // The materials in use drift through the pages. Then the scene dies away.
        let born = [1500, 40, 0][usize::from(frame > 0) + usize::from(frame > 90)];
        for _ in 0..born {
            let (material, column) = (frame + random.usize(..64), random.u32(..24));
            live.push((yard.add(random.usize(..30), material, column), material, column));
        }
        if frame % 4 == 3 {
            gpu.set_material_queue(&yard.materials[frame + random.usize(..64)], random.i32(1998..2002))?;
        }
        let dead =
            live.extract_if(.., |&mut (_, material, _)| material < frame || random.usize(..60) == 0 || frame > 117);
        gpu.destroy_renderers(&Vec::from_iter(dead.map(|(renderer, ..)| renderer)))?;

        let mut expected = [0.0; 16];
        live.iter()
            .filter(|it| it.2 < 16)
            .for_each(|&(_, material, column)| expected[column as usize] += 1.0 + material as f32);
        let (canvas, tags) = (gpu.canvas(16, 1), [MAIN.into()]);
        for sorting in [SortingCriteria::OPAQUE, FRONT_TO_BACK] {
            let drawing = DrawingSettings { sorting: Some(sorting), ..DrawingSettings::new(&tags) };
            gpu.draw_renderers(gpu.cull(&Camera::grid(16, 1).view())?, &drawing, &FilteringSettings::default())?;
        }
        assert_eq!(gpu.finish(canvas).reds(), expected.map(|sum| 2.0 * sum), "frame {frame}");
    }
    Ok(())
}

#[test]
fn a_bucket_that_comes_or_goes_uploads_a_few_words_whatever_the_scenes_size() -> Result<()> {
    let yard = Yard::new(251, 33);
    let (gpu, mut costs) = (&yard.gpu, Vec::new());
    (0..250 * 32).for_each(|pair| _ = yard.add(1 + pair / 32, pair % 32, 1));
    gpu.row(1);
    let mut last = yard.add(0, 0, 0);
    gpu.row(1);
    costs.push(gpu.statistics().upload_bytes);
    for material in 1..33 {
        gpu.destroy_renderers(&[std::mem::replace(&mut last, yard.add(0, material, 0))])?;
        assert_eq!(gpu.row(1), [1.0 + material as f32]);
        costs.push(gpu.statistics().upload_bytes);
    }
    assert!(costs.iter().all(|&bytes| bytes < 256), "{costs:?}");
    Ok(())
}

/// A shader's draw index counts the commands that the GPU was given before its own.
#[test]
fn the_gpu_is_given_no_command_for_a_bucket_that_is_out_of_view() {
    let gpu = Gpu::new();
    if !has_or_skips(gpu.vulkan_device().features.v11.shader_draw_parameters != 0, "shaderDrawParameters") {
        return;
    }
    let material = gpu.material(Pass::show_draw_index());
    for bucket in 0..1000 {
        gpu.add(&gpu.quad_with(&[]), &material, place(if bucket % 300 == 99 { bucket / 300 } else { 9 }, 0, 8.0));
    }
    // A later draw of the same submit must still get all of its commands.
    let later = gpu.material(Pass::paint().additive());
    (0..20).for_each(|_| _ = gpu.add(&gpu.quad_with(&[]), &later, place(4, 0, 8.0)));
    assert_eq!(gpu.row(5), [1.0, 2.0, 3.0, 4.0, 20.0]);
}
