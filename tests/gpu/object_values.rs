//! Per-object records: what shaders read, what is uploaded, and when a block goes stale.

use scoria::glam::{Mat4, Vec4};
use scoria::*;

use crate::support::*;

const UPLOADS: [ObjectUpload; 3] = [ObjectUpload::Automatic, ObjectUpload::Compute, ObjectUpload::Copies];

fn tiles(gpu: &Gpu, count: u32) -> Vec<Renderer> {
    let material = gpu.show_number();
    (0..count).map(|column| gpu.tile(column, &material)).collect()
}

fn wide() -> ObjectLayout {
    ObjectLayout::new("Wide", &[PropertyDesc::new("_Number", 1.0), PropertyDesc::new("_Turn", Mat4::IDENTITY)]).unwrap()
}

#[test]
fn each_way_to_name_a_property_reaches_the_shader_in_one_draw() -> Result<()> {
    let gpu = Gpu::new();
    let (blocks, handle) = (gpu.bind_blocks(&tiles(&gpu, 6), numbered())?, numbered().property("_Number")?);
    gpu.set_object_value(blocks[0], "_Number", 1.0)?;
    gpu.set_object_value(blocks[1], Id::new("_Number"), 2.0)?;
    gpu.set_object_value(blocks[2], handle, 3.0)?;
    let hosts = [[0.0, 4.0, 0.0], [0.0, 5.0, 0.0f32]];
    gpu.set_object_values::<f32>(&blocks[3..5], handle, Strided::new(&bytemuck::bytes_of(&hosts)[4..], 2, 12)?)?;
    let expected = [1.0, 2.0, 3.0, 4.0, 5.0, 7.0];
    assert_eq!(
        gpu.row_in_every_mode(6, &DrawingSettings::new(&[MAIN.into()]), &FilteringSettings::default()),
        expected
    );
    assert_eq!(gpu.statistics().draw_calls, 1);
    assert_eq!(gpu.object_values::<f32>(&blocks, handle)?, expected);
    assert_eq!((gpu.object_value(blocks[1], "_Number")?, gpu.object_value(blocks[1], Id::new("_Count"))?), (2.0, 0));
    Ok(())
}

#[test]
fn whatever_has_no_record_of_the_layout_reads_the_defaults() -> Result<()> {
    let gpu = Gpu::new();
    let renderers = tiles(&gpu, 5);
    gpu.set_object_value(gpu.bind_blocks(&renderers[..1], numbered())?[0], "_Number", 1.0)?;
    gpu.bind_blocks(&renderers[1..2], wide())?;
    gpu.set_user_values(&renderers[2..4], &[gpu.user_value(renderers[0])?, u32::MAX])?;
    let (canvas, material) = (gpu.canvas(600, 1), gpu.show_number());
    // Single draws take their slots from another array, and a late renderer lies past all links.
    let single = |column| DrawDesc::new(&material, MAIN, place(column, 0, 8.0));
    let late: Vec<_> = (5..598).map(|column| gpu.tile(column, &material)).collect();
    gpu.set_object_values(&gpu.bind_blocks(&late[..400], numbered())?, "_Number", &[2.0; 400])?;
    gpu.draw_all(&Camera::grid(600, 1));
    gpu.record(|cmd| cmd.draw_mesh(&gpu.quad, 0, &single(598)).draw_mesh(&gpu.quad, 0, &single(599)));
    assert_eq!(gpu.finish(canvas).reds(), [&[1.0][..], &[7.0; 4], &[2.0; 400], &[7.0; 195]].concat());
    Ok(())
}

#[test]
fn a_full_screen_draw_reads_the_defaults() -> Result<()> {
    let gpu = Gpu::new();
    gpu.set_object_values(&gpu.bind_blocks(&tiles(&gpu, 1), numbered())?, "_Number", &[1.0])?;
    let declarations = selecting("Numbered", numbered());
    let material = gpu.material(Pass::fullscreen(&declarations, "scoria_get_Number(instance)"));
    assert_eq!(gpu.evaluate(&material, 1, 1).reds(), [7.0]);
    Ok(())
}

#[test]
fn a_block_lasts_until_its_record_goes() -> Result<()> {
    let gpu = Gpu::new();
    let renderers = tiles(&gpu, 1);
    let assert_stale =
        |block| assert_fails(gpu.set_object_value(block, "_Number", 1.0), Status::InvalidHandle, "stale");
    gpu.set_user_values(&renderers, &[77])?;
    let (first, address) = (gpu.bind_blocks(&renderers, numbered())?[0], gpu.user_value(renderers[0])?);
    gpu.set_object_value(first, "_Number", 3.0)?;
    assert_eq!(
        (gpu.bind_blocks(&[renderers[0]; 2], numbered())?, gpu.user_value(renderers[0])?),
        (vec![first; 2], address)
    );
    assert_eq!(gpu.row(1), [3.0]);
    assert_fails(gpu.set_user_values(&renderers, &[1]), Status::InvalidArgument, "unbind");

    let second = gpu.bind_blocks(&renderers, wide())?[0];
    assert_stale(first);
    assert_eq!((gpu.object_value(second, "_Number")?, gpu.row(1)), (1.0, vec![7.0]));
    gpu.unbind_blocks(&renderers)?;
    assert_stale(second);
    assert_eq!(gpu.user_value(renderers[0])?, 77);

    let third = gpu.bind_blocks(&renderers, numbered())?[0];
    assert_eq!((gpu.object_value(third, "_Number")?, gpu.user_value(renderers[0])?), (7.0, address));
    gpu.set_object_value(third, "_Number", 4.0)?;
    gpu.destroy_renderers(&renderers)?;
    let heirs = tiles(&gpu, 1);
    assert_stale(third);
    assert_eq!((gpu.user_value(heirs[0])?, gpu.row(1)), (0, vec![7.0]));
    gpu.bind_blocks(&heirs, numbered())?;
    assert_stale(third);
    assert_eq!(gpu.user_value(heirs[0])?, address, "the destroyed renderer's record was freed");
    Ok(())
}

#[test]
fn a_shader_reads_the_user_value() -> Result<()> {
    let gpu = Gpu::new();
    let material = gpu.material(Pass { fragment: ("", "scoria_user_value(instance)"), ..Pass::paint() });
    gpu.set_user_values(&[gpu.tile(0, &material), gpu.tile(1, &material)], &[5, 6])?;
    assert_eq!(gpu.row(2), [5.0, 6.0]);
    Ok(())
}

#[test]
fn a_write_that_is_refused_changes_nothing() -> Result<()> {
    let (gpu, other) = (Gpu::new(), Gpu::new());
    let renderers = tiles(&gpu, 3);
    let (blocks, wide_block) =
        (gpu.bind_blocks(&renderers[..2], numbered())?, gpu.bind_blocks(&renderers[2..], wide())?[0]);
    let (foreign, invalid) = (other.bind_blocks(&tiles(&other, 1), numbered())?[0], Status::InvalidArgument);
    assert_fails(gpu.set_object_value(blocks[0], "_Number", 1), invalid, "\"_Number\" is a float, not an int");
    assert_fails(gpu.object_value::<Vec4>(blocks[0], "_Number"), invalid, "not a float4");
    assert_fails(gpu.set_object_value(blocks[0], "_Numbr", 1.0), invalid, "it has [\"_Count\", \"_Number\"]");
    assert_fails(gpu.set_object_value(blocks[0], "_Number", f32::NAN), invalid, "NaN");
    assert_fails(
        gpu.set_object_value(blocks[0], wide().property("_Number")?, 1.0),
        Status::InvalidHandle,
        "another layout",
    );
    for (second, value, status, cause) in [
        (blocks[1], f32::NAN, invalid, "value 1 holds a NaN"),
        (wide_block, 1.0, Status::InvalidHandle, "block 1: the block has another layout"),
        (foreign, 1.0, Status::InvalidHandle, "block 1: the block belongs to another context"),
    ] {
        assert_fails(gpu.set_object_values(&[blocks[0], second], "_Number", &[1.0, value]), status, cause);
    }
    assert_fails(gpu.set_object_values(&blocks, "_Number", &[1.0]), invalid, "2 blocks were given with 1 values");
    assert_eq!(gpu.row(3), [7.0; 3]);
    Ok(())
}

#[test]
fn an_identifier_has_one_layout_at_a_time() -> Result<()> {
    let gpu = Gpu::new();
    let (renderers, edited) = (tiles(&gpu, 2), ObjectLayout::new("Numbered", &[PropertyDesc::new("_Number", 8.0)])?);
    gpu.bind_blocks(&renderers[..1], numbered())?;
    assert_fails(gpu.bind_blocks(&renderers[1..], edited), Status::InvalidArgument, "identifier \"Numbered\"");
    gpu.unbind_blocks(&renderers)?;
    gpu.bind_blocks(&renderers, edited)?;
    assert_eq!(gpu.row(2), [7.0; 2], "the shader was built for the earlier layout");
    Ok(())
}

#[test]
fn only_the_bytes_that_changed_are_uploaded() -> Result<()> {
    for upload in UPLOADS {
        let gpu = Gpu::new();
        gpu.set_object_upload(upload)?;
        let blocks = gpu.bind_blocks(&tiles(&gpu, 1001), numbered())?;
        gpu.row(1);
        gpu.set_object_values(&blocks, "_Number", &[7.0; 1001])?;
        gpu.set_object_value(blocks[500], "_Count", 1)?;
        assert_eq!((gpu.row(1001)[499..502].to_vec(), gpu.statistics().upload_bytes), (vec![7.0, 107.0, 7.0], 4));
        assert_eq!((gpu.row(501)[500], gpu.statistics().upload_bytes), (107.0, 0), "for a second camera");
    }
    Ok(())
}

#[test]
fn the_buffer_doubles_and_no_record_moves() -> Result<()> {
    let gpu = Gpu::new();
    let renderers = tiles(&gpu, 3000);
    gpu.set_object_value(gpu.bind_blocks(&renderers[..1], numbered())?[0], "_Number", 2.0)?;
    let address = gpu.user_value(renderers[0])?;
    for (bound, kibibytes) in [(800, 64), (900, 128), (3000, 256)] {
        gpu.bind_blocks(&renderers[1..bound], wide())?;
        assert_eq!((gpu.row(1), gpu.statistics().object_data_bytes >> 10), (vec![2.0], kibibytes));
        assert_eq!(gpu.user_value(renderers[0])?, address);
    }
    Ok(())
}

#[test]
fn random_changes_show_with_each_upload_and_frames_in_flight() -> Result<()> {
    for (seed, upload) in (0..).zip(UPLOADS) {
        let (gpu, mut random) = (Gpu::new(), fastrand::Rng::with_seed(seed));
        gpu.set_object_upload(upload)?;
        let (renderers, mut expected, mut frames) = (tiles(&gpu, 2000), vec![7.0; 2000], Vec::new());
        for frame in 0..24 {
            for _ in 0..random.usize(..4000) >> random.u32(..12) {
                let (at, number) = (random.usize(..2000), f32::from(random.u8(..)));
                expected[at] = 7.0;
                match random.u8(..8) {
                    0 => gpu.unbind_blocks(&[renderers[at]])?,
                    1 => drop(gpu.bind_blocks(&[renderers[at]], wide())?),
                    _ => {
                        gpu.set_object_value(gpu.bind_blocks(&[renderers[at]], numbered())?[0], "_Number", number)?;
                        expected[at] = number;
                    }
                }
            }
            if frame % 5 == 2 {
                gpu.rejects("no target", |cmd| cmd.clear(Clear::DEPTH));
            }
            let canvas = gpu.canvas(2000, 1);
            gpu.draw_all(&Camera::grid(2000, 1));
            frames.push((gpu.request_texture_readback(canvas, 0, 0)?, expected.clone()));
            gpu.send();
        }
        assert!(frames.iter().all(|(readback, expected)| gpu.image(readback).reds() == *expected), "{upload:?}");
    }
    Ok(())
}

#[test]
fn threads_write_while_frames_are_submitted() -> Result<()> {
    let gpu = Gpu::new();
    let (blocks, context) = (gpu.bind_blocks(&tiles(&gpu, 400), numbered())?, &*gpu);
    std::thread::scope(|scope| {
        for own in blocks.chunks(100) {
            scope.spawn(move || {
                (0..=200).for_each(|n| context.set_object_values(own, "_Number", &[n as f32; 100]).unwrap())
            });
        }
        for _ in 0..10 {
            assert!(gpu.row(400).chunks(100).all(|own| own == [own[0]; 100]), "a bulk write was torn");
        }
    });
    assert_eq!(gpu.row(400), [200.0; 400]);
    Ok(())
}

#[test]
fn static_batching_leaves_a_renderer_with_values_alone() -> Result<()> {
    let gpu = Gpu::new();
    let renderers = tiles(&gpu, 3);
    gpu.set_static(&renderers, true).and(gpu.set_static_batching(Some(100.0)))?;
    assert_eq!((gpu.row(3), gpu.statistics().static_chunks), (vec![7.0; 3], 1));
    gpu.set_object_value(gpu.bind_blocks(&renderers[1..2], numbered())?[0], "_Number", 2.0)?;
    assert_eq!(gpu.row(3), [7.0, 2.0, 7.0]);
    gpu.unbind_blocks(&renderers)?;
    assert_eq!(gpu.row(3), [7.0; 3]);
    Ok(())
}
