//! The limits that lavapipe puts far off or out of reach, on a device that says it has less.

use std::slice::from_ref;

use scoria::ash::vk;
use scoria::*;

use crate::host::shim::{StandIn, edit_properties, real};
use crate::host::{Host, adopt};
use crate::refuses;
use crate::support::*;

const MODEST: &[StandIn] =
    &[(c"vkGetPhysicalDeviceProperties", properties as _), (c"vkGetPhysicalDeviceProperties2", properties2 as _)];

extern "system" fn properties(device: vk::PhysicalDevice, out: &mut vk::PhysicalDeviceProperties) {
    // SAFETY: the device is the caller's.
    *out = real(|instance, _| unsafe { instance.get_physical_device_properties(device) });
    (out.limits.max_sampler_allocation_count, out.limits.max_storage_buffer_range) = (200, 1 << 18);
}

extern "system" fn properties2(device: vk::PhysicalDevice, out: &mut vk::PhysicalDeviceProperties2) {
    edit_properties(device, out, |v12| v12.max_per_stage_update_after_bind_resources = 500);
}

fn on_modest_device(test: impl FnOnce(&Gpu) -> Result<()>) -> Result<()> {
    let host = Host::new();
    test(&adopt(&host.with_stand_ins(MODEST)))
}

/// Each number below 288 gives another.
fn sampler(number: u32) -> Option<Sampler> {
    let wrap = |number: u32| [Wrap::Repeat, Wrap::Mirror, Wrap::Clamp][number as usize % 3];
    let filter = [Filter::Nearest, Filter::Linear][number as usize / 144];
    Some(Sampler { anisotropy: 1 + number % 16, wrap_u: wrap(number / 16), ..Sampler::new(filter, wrap(number / 48)) })
}

/// A tile in the first column, which adds its texture's number.
fn mapped_tile(gpu: &Gpu, shader: &Shader, map: &Texture, sampler: Option<Sampler>) -> Result<Material> {
    let material = gpu.create_material(shader, "mapped")?;
    gpu.set_texture(&material, "_Map", map, sampler)?;
    gpu.tile(0, &material);
    Ok(material)
}

/// It draws at every depth.
fn adding_maps(gpu: &Gpu) -> Shader {
    gpu.shader(&[Pass { state: Pass::show_map().state, ..Pass::show_map().on_meshes() }.additive()])
}

#[test]
fn samplers_of_globals() -> Result<()> {
    on_modest_device(|gpu| {
        let (limit, one) = (gpu.limits().samplers, gpu.numbers(1, &[1.0]));
        let material = gpu.material(Pass::show_map().additive());
        gpu.unset_material_property(&material, "_Map")?;
        let draw = |count| {
            let canvas = gpu.canvas(1, 1);
            for sampler in (0..count).map(sampler) {
                gpu.record(|cmd| cmd.set_global_texture("_Map", &one, sampler).draw_fullscreen(&material, MAIN));
            }
            canvas
        };
        assert_eq!(gpu.finish(draw(limit)).reds(), [limit as f32]);
        draw(limit + 1);
        refuses(limit, || gpu.submit());
        assert_eq!(gpu.finish(draw(limit)).reds(), [limit as f32]);
        Ok(())
    })
}

/// These are in the heap, where there is one.
#[test]
fn samplers_of_materials() -> Result<()> {
    on_modest_device(|gpu| {
        let (limit, shader, one) = (gpu.limits().samplers, adding_maps(gpu), gpu.numbers(1, &[1.0]));
        (0..limit).try_for_each(|number| mapped_tile(gpu, &shader, &one, sampler(number)).map(drop))?;
        assert_eq!(gpu.row(1), [limit as f32]);
        let one_more = mapped_tile(gpu, &shader, &one, sampler(limit))?;
        gpu.canvas(1, 1);
        gpu.draw_all(&Camera::grid(1, 1));
        refuses(limit, || gpu.submit());
        gpu.set_texture(&one_more, "_Map", &gpu.numbers(1, &[2.0]), sampler(0))?;
        assert_eq!(gpu.row(1), [(limit + 2) as f32]);
        Ok(())
    })
}

/// Those that fit take no more draws than if they had one texture, and each of the others takes its own.
#[test]
fn bindless_textures() -> Result<()> {
    on_modest_device(|gpu| {
        let (limit, shader) = (gpu.limits().bindless_textures, adding_maps(gpu));
        let add = |number: u32| mapped_tile(gpu, &shader, &gpu.numbers(1, &[number as f32]), None).map(drop);
        (1..=limit).try_for_each(add)?;
        let pages = limit.div_ceil(16);
        for more in 0..3 {
            let sum = (1..=limit + more).sum::<u32>();
            assert_eq!((gpu.row(1), gpu.statistics().draw_calls), (vec![sum as f32], (pages + more).into()));
            add(limit + more + 1)?;
        }
        Ok(())
    })
}

#[test]
fn renderers_of_one_bulk_call() -> Result<()> {
    on_modest_device(|gpu| {
        let (limit, material) = (gpu.limits().renderers, gpu.material(Pass::append_digit()));
        let unseen = RendererDesc::new(&gpu.quad, from_ref(&material), place(9, 0, 8.0));
        let mut all = gpu.create_renderers(&vec![unseen; limit as usize])?;
        let mut transforms = vec![place(9, 0, 8.0); limit as usize];
        transforms[limit as usize - 1] = place(0, 0, 8.0);
        gpu.set_transforms(&all, &transforms)?;
        assert_eq!(gpu.row(2), [1.0, 0.0]);

        all.push(all[0]);
        transforms.push(place(1, 0, 8.0));
        refuses(limit, || gpu.set_transforms(&all, &transforms));
        refuses(limit, || gpu.bind_blocks(&all, numbered()));
        refuses(limit, || gpu.destroy_renderers(&all));
        assert_eq!(gpu.row(2), [1.0, 0.0]);
        gpu.destroy_renderers(&all[..limit as usize])?;
        assert_eq!(gpu.row(2), [0.0, 0.0]);
        Ok(())
    })
}

/// The manual gives their size as a range, so the renderers grow one by one through it.
#[test]
fn results_of_one_cull() -> Result<()> {
    const SUBMESHES: u32 = 1024;
    on_modest_device(|gpu| {
        let (limit, attributes) = (gpu.limits().buffer_size, &[attribute(Semantic::Position, &QUAD)]);
        let submeshes = &[Submesh { index_count: 6, ..Submesh::default() }; SUBMESHES as usize];
        let indices = Some(Indices::U16(&QUAD_INDICES));
        let mesh =
            gpu.create_mesh(&MeshDesc { vertex_count: 4, attributes, indices, submeshes, ..MeshDesc::default() })?;
        let materials = vec![gpu.material(Pass::paint().additive()); SUBMESHES as usize];
        let add = |column| gpu.create_renderer(&RendererDesc::new(&mesh, &materials, place(column, 0, 8.0)));
        let draw = || {
            let canvas = gpu.canvas(1, 1);
            gpu.draw_all(&Camera::grid(1, 1));
            canvas
        };
        let [least, most] = [13, 4].map(|bytes| (limit / SUBMESHES - 20) as usize / bytes);
        let mut all = (0..least).map(|_| add(1)).collect::<Result<Vec<_>>>()?;
        // Each new renderer is the only one in view.
        while let Ok(readback) = gpu.request_texture_readback(draw(), 0, 0).and_then(|it| gpu.submit().map(|_| it)) {
            assert_eq!(gpu.image(&readback).reds(), [if all.len() > least { SUBMESHES as f32 } else { 0.0 }]);
            assert!(all.len() <= most, "the results cannot have fitted");
            gpu.set_transform(all[all.len() - 1], place(1, 0, 8.0))?;
            all.push(add(0)?);
        }
        draw();
        refuses(limit, || gpu.submit());
        gpu.destroy_renderers(&all.split_off(least))?;
        assert_eq!(gpu.row(2), [0.0, (least as u32 * SUBMESHES) as f32]);
        Ok(())
    })
}

#[test]
fn data_before_a_single_draw() -> Result<()> {
    on_modest_device(|gpu| {
        let limit = gpu.limits().renderers * 48;
        let (buffer, material) = (gpu.create_buffer("filler", limit.into(), &[])?, gpu.material(Pass::paint()));
        let draw_after = |bytes: u32| {
            let (canvas, desc) = (gpu.canvas(2, 1), DrawDesc::new(&material, MAIN, place(1, 0, 8.0)));
            // The first draw lays down the view, so that the second adds only its transform.
            gpu.record(|cmd| cmd.set_view(Some(&Camera::grid(2, 1).view())));
            gpu.record(|cmd| cmd.draw_mesh(&gpu.quad, 0, &DrawDesc::new(&material, MAIN, place(0, 0, 8.0))));
            gpu.record(|cmd| cmd.update_buffer(&buffer, 0, &vec![0; bytes as usize]).draw_mesh(&gpu.quad, 0, &desc));
            canvas
        };
        // The view, the first transform and their alignment take less than this.
        let sizes: Vec<_> = (limit - 2048..limit).step_by(48).collect();
        let fitting = sizes.partition_point(|&bytes| (draw_after(bytes), gpu.submit()).1.is_ok());
        assert_eq!(gpu.finish(draw_after(sizes[fitting - 1])).reds(), [1.0, 1.0]);
        draw_after(sizes[fitting]);
        refuses(limit, || gpu.submit());
        Ok(())
    })
}
