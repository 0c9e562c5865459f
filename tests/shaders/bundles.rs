//! The bundle format: version 1 opens for ever, and whatever is damaged or newer is refused as that.

use fastrand::Rng;
use scoria::*;

use crate::modules::{pass, variant};
use crate::records::{Record, records, seal};
use crate::support::{Camera, Gpu, assert_fails};

const VERSION_1: &[u8] = include_bytes!("version_1/paint.bundle");

fn edited(edit: impl FnOnce(&mut Vec<Record>)) -> Vec<u8> {
    let mut records = records(VERSION_1);
    edit(&mut records);
    seal(1, &records)
}

fn body<'a>(records: &'a mut [Record], tag: &str) -> &'a mut Vec<u8> {
    &mut records.iter_mut().find(|record| record.0 == tag).unwrap().1
}

#[test]
fn version_1_opens_and_draws() -> Result<()> {
    let gpu = Gpu::new();
    // One byte in, because a host's memory need not be aligned.
    let shader = gpu.load_shader(&[&[0], VERSION_1].concat()[1..])?;
    let [plain, inverted] = [0, 2].map(|column| {
        let material = gpu.create_material(&shader, "").unwrap();
        gpu.tile(column, &material);
        material
    });
    gpu.set_keyword(&inverted, "_INVERT", true)?;
    let canvas = gpu.canvas(4, 1);
    gpu.draw(&Camera::grid(4, 1), &["Paint"], &FilteringSettings::default());
    let texels: Vec<_> = gpu.finish(canvas).texels.iter().map(|texel| texel.to_array()).collect();
    assert_eq!(texels, [[0.0; 4], [1.0, 1.0, 0.0, 1.0], [0.0; 4], [0.0, 0.0, 1.0, 0.0]]);
    assert_eq!(gpu.material_value(&plain, "_Matrix")?, Value::Matrix(std::array::from_fn(|at| at as f32 + 1.0)));
    assert_eq!(gpu.material_value(&plain, "_Three")?, Value::Float3([1.0, 2.0, 3.0]));
    assert_eq!(gpu.material_value(&plain, "_Two")?, Value::Float2([1.0, 2.0]));

    let result = gpu.create_buffer("result", 4, &[0; 4])?;
    gpu.set_buffer(&plain, "_Result", &result)?;
    gpu.record(|cmd| cmd.dispatch(&plain, "Count", [1; 3]));
    let readback = gpu.request_buffer_readback(&result)?;
    gpu.send();
    assert_eq!(gpu.read(&readback)?, (-3i32).to_ne_bytes());
    Ok(())
}

#[test]
fn what_is_written_is_the_documented_format_with_each_module_once() -> Result<()> {
    let modules: Vec<_> = records(VERSION_1).into_iter().filter(|record| record.0 == "SPRV").collect();
    let variants = &[variant(&modules[0].1, &modules[1].1)];
    let defaults = &[("_Slide".into(), MaterialDefault::Value(2.0.into()))];
    let passes = &[pass("A", variants), pass("B", variants)];
    let bundle = ShaderDesc { name: "x", passes, defaults, queue: 258 }.to_bundle()?;
    let mut found = records(&bundle);
    assert_eq!(seal(1, &found), bundle);
    let tags: Vec<_> = found.iter().map(|record| &record.0).collect();
    assert_eq!(tags, ["SHDR", "PASS", "SPRV", "SPRV", "VARI", "PASS", "VARI", "VALU"]);
    assert_eq!(body(&mut found, "SHDR"), b"\x02\x01\0\0\x01\0\0\0x");
    assert_eq!(body(&mut found, "PASS").len(), 23 * 4 + 4 + 1);
    assert_eq!(body(&mut found, "VARI"), b"\0\0\0\0\x01\0\0\0\xFF\xFF\xFF\xFF");
    assert_eq!(body(&mut found, "VALU"), b"\x06\0\0\0_Slide\x01\0\0\0\0\0\0\x40");
    Ok(())
}

#[test]
fn every_truncation_is_refused_as_that() {
    let gpu = Gpu::new();
    for size in 0..VERSION_1.len() {
        assert_fails(gpu.load_shader(&VERSION_1[..size]), Status::InvalidShader, "the bundle is truncated");
    }
    assert_fails(gpu.load_shader(&[VERSION_1, b"\n"].concat()), Status::InvalidShader, "the bundle is damaged");
}

#[test]
fn every_flipped_bit_is_refused_and_never_taken_for_a_newer_version() {
    let (gpu, mut bundle) = (Gpu::new(), VERSION_1.to_vec());
    for bit in 0..bundle.len() * 8 {
        let cause = match bit / 8 {
            0..8 => "not a shader bundle",
            12..16 => "but says",
            _ => "the bundle is damaged",
        };
        bundle[bit / 8] ^= 1 << (bit % 8);
        assert_fails(gpu.load_shader(&bundle), Status::InvalidShader, cause);
        bundle[bit / 8] ^= 1 << (bit % 8);
    }
}

#[test]
fn a_newer_bundle_is_refused_unless_all_that_is_new_is_optional() {
    let gpu = Gpu::new();
    let refuse = |bundle: Vec<u8>, cause| assert_fails(gpu.load_shader(&bundle), Status::Unsupported, cause);
    refuse(seal(2, &records(VERSION_1)), "version 2, newer than 1");
    refuse(edited(|records| records.push(("MESH".into(), vec![1, 2, 3]))), "newer kind of record, MESH");
    refuse(edited(|records| body(records, "PASS")[0] = 8), "newer kind of state");
    gpu.load_shader(&edited(|records| records.insert(2, ("note".into(), vec![1, 2, 3])))).unwrap();
}

#[test]
fn a_malformed_bundle_is_refused_although_its_checksum_holds() {
    let gpu = Gpu::new();
    let refuse = |bundle: Vec<u8>, cause| assert_fails(gpu.load_shader(&bundle), Status::InvalidShader, cause);
    refuse(seal(0, &records(VERSION_1)), "its version is 0");
    refuse(seal(1, &[]), "no name");
    refuse(edited(|records| records.truncate(1)), "no passes");
    refuse(edited(|records| drop(records.remove(1))), "before any pass");
    refuse(edited(|records| body(records, "VARI")[0] = 9), "no module 9");
    refuse(edited(|records| body(records, "SHDR")[8] = 0xFF), "not UTF-8");
    refuse(edited(|records| body(records, "SHDR")[7] = 0xFF), "ends too soon");
    refuse(edited(|records| body(records, "TEXT").push(0)), "TEXT is too long");
    refuse(edited(|records| body(records, "SPRV").truncate(400)), "truncated");
    refuse(body(&mut records(VERSION_1), "SPRV").clone(), "not a shader bundle");
}

#[test]
fn every_scrambling_of_the_records_is_loaded_or_refused() {
    let gpu = Gpu::new();
    let is_refused = |&seed: &u64| {
        let mut rng = Rng::with_seed(seed);
        let bundle = edited(|records| {
            let [a, b] = [(); 2].map(|()| rng.usize(..records.len()));
            let at = rng.usize(..records[a].1.len());
            match rng.u8(..5) {
                0 => records.swap(a, b),
                1 => drop(records.remove(a)),
                2 => records[a].0 = records[b].0.clone(),
                3 => records[a].1.truncate(at),
                _ => records[a].1[at] = rng.u8(..),
            }
        });
        gpu.load_shader(&bundle).is_err()
    };
    let refused = (0..400).filter(is_refused).count();
    assert!((100..400).contains(&refused), "{refused} were refused");
}
