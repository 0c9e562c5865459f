//! Changes that random scenes seldom make alone, so that a busier frame would hide their faults.

use scoria::*;

use crate::support::*;

#[test]
fn a_bucket_grows_and_shrinks_while_nothing_else_changes() -> Result<()> {
    let (gpu, mut rng) = (Gpu::new(), fastrand::Rng::with_seed(8));
    let shader = gpu.shader(&[Pass::paint().additive()]);
    let materials = [1.0, 1000.0].map(|number| gpu.paint(&shader, number));
    let mut tiles = materials.each_ref().map(|material| vec![gpu.tile(0, material)]);
    for frame in 0..60 {
        let at = rng.usize(..2);
        if frame < 30 || rng.u32(..4) == 0 {
            tiles[at].extend((0..=frame).map(|_| gpu.tile(0, &materials[at])));
        } else {
            rng.shuffle(&mut tiles[at]);
            let kept = tiles[at].len().div_ceil(2);
            gpu.destroy_renderers(&tiles[at].split_off(kept))?;
        }
        assert_eq!(gpu.row(1), [(tiles[0].len() + 1000 * tiles[1].len()) as f32], "frame {frame}");
    }
    Ok(())
}

/// The GPU applies moves in parallel. A software driver hides that race, but the bytes uploaded show it.
#[test]
fn of_two_transforms_for_one_slot_only_the_later_is_uploaded() -> Result<()> {
    const COUNT: usize = 1000;
    let gpu = Gpu::new();
    let materials = [gpu.material(Pass::paint().additive())];
    let create =
        |column| gpu.create_renderers(&[RendererDesc::new(&gpu.quad, &materials, place(column, 0, 8.0)); COUNT]);
    let mut renderers = create(0)?;
    gpu.send();
    for replace in [false, true] {
        let mut bytes = Vec::new();
        for columns in [&[0][..], &[0, 1]] {
            for &column in columns {
                if replace {
                    gpu.destroy_renderers(&renderers)?;
                    renderers = create(column)?;
                } else {
                    gpu.set_transforms(&renderers, &[place(column, 0, 8.0); COUNT])?;
                }
            }
            assert_eq!(gpu.row(2)[columns.len() - 1], COUNT as f32);
            bytes.push(gpu.statistics().upload_bytes);
        }
        assert!(bytes[1] < bytes[0] * 5 / 4, "{bytes:?} for one transform each and for two; replaced: {replace}");
    }
    Ok(())
}
