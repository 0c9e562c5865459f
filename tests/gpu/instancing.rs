//! Instancing without renderers.

use std::slice::from_ref;

use scoria::glam::Mat4;
use scoria::*;

use crate::support::*;

/// The values of the layout `numbered`.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Values(i32, f32);

fn instancer(gpu: &Gpu) -> Instancer {
    gpu.create_instancer(&InstancerDesc { name: "grass", layout: Some(numbered()), ..InstancerDesc::default() })
        .unwrap()
}

fn submit(instancer: &Instancer, (mesh, material): (&Mesh, &Material), columns: &[u32]) {
    let transforms: Vec<_> = columns.iter().map(|&column| place(column, 0, 8.0)).collect();
    let values: Vec<_> = columns.iter().map(|&column| Values(1, column as f32)).collect();
    instancer.submit(mesh, from_ref(material), &transforms, Some(values[..].into())).unwrap();
}

#[test]
fn thousands_of_instances_take_one_draw_and_are_culled_one_by_one() -> Result<()> {
    let gpu = Gpu::new();
    let (instancer, material, meshes) = (instancer(&gpu), gpu.show_number(), [gpu.quad.clone(), gpu.quad_with(&[])]);
    (0..1000).for_each(|column| submit(&instancer, (&meshes[column as usize % 2], &material), &[column]));
    submit(&instancer, (&meshes[0], &material), &Vec::from_iter(1000..3000));
    gpu.flush_instancer(&instancer)?;
    assert_eq!(gpu.row(3000), Vec::from_iter((100..3100).map(|number| number as f32)));
    assert_eq!(gpu.statistics().draw_calls, 1);
    for mode in MODES[1..].iter().copied() {
        gpu.set_batching_mode(mode)?;
        // The fourth touches the edge of the view.
        assert_eq!((gpu.row(3), gpu.statistics().draw_calls), (vec![100.0, 101.0, 102.0], 4));
    }
    Ok(())
}

#[test]
fn a_flush_replaces_the_last_one() -> Result<()> {
    let gpu = Gpu::new();
    let (instancer, materials) = (instancer(&gpu), [gpu.show_number(), gpu.material(Pass::paint())]);
    let mut random = fastrand::Rng::with_seed(4);
    let mut expected = vec![0.0; 40];
    for _ in 0..20 {
        let (shown, share) = (std::mem::replace(&mut expected, vec![0.0; 40]), [random.f32(), random.f32()]);
        instancer.begin();
        for column in (0..40).filter(|_| random.f32() < share[0]) {
            let which = usize::from(column as f32 > 40.0 * share[1]);
            submit(&instancer, (&gpu.quad, &materials[which]), &[column]);
            expected[column as usize] = [100.0 + column as f32, 1.0][which];
        }
        assert_eq!(gpu.row(40), shown, "before the flush");
        gpu.flush_instancer(&instancer)?;
        assert_eq!(gpu.row(40), expected);
    }
    drop(instancer);
    assert_eq!((gpu.row(40), gpu.statistics().draw_calls), (vec![0.0; 40], 0));
    Ok(())
}

#[test]
fn instances_are_in_every_pass_and_filter_but_in_no_list_of_renderers() -> Result<()> {
    let gpu = Gpu::new();
    let (desc, material) = (InstancerDesc { layer: 3, ..InstancerDesc::default() }, gpu.standard([1.0; 4]));
    let (instancer, renderer, camera) = (gpu.create_instancer(&desc)?, gpu.tile(2, &material), Camera::grid(3, 1));
    instancer.submit(&gpu.quad, from_ref(&material), &[place(0, 0, 8.0), place(1, 0, 4.0) * mirror()], None)?;
    gpu.flush_instancer(&instancer)?;
    let visible = gpu.request_visible_renderers(gpu.cull(&camera.view())?, &FilteringSettings::default())?;
    let all = gpu.gbuffer(camera);
    assert_eq!((all.covered_pixels(), all.depth.reds()), (3, vec![0.5, 0.75, 0.5]));
    assert_eq!(gpu.read_visible_renderers(&visible)?, [renderer]);
    let filter = FilteringSettings { layer_mask: 1 << 3, ..FilteringSettings::default() };
    assert_eq!(gpu.gbuffer(Shot { filter, ..camera.into() }).depth.reds(), [0.5, 0.75, 0.0]);

    let guessed: Renderer = bytemuck::cast(bytemuck::cast::<_, u64>(renderer) + 1);
    assert_fails(gpu.destroy_renderers(&[guessed]), Status::InvalidHandle, "never given out");
    Ok(())
}

#[test]
fn a_submit_that_is_refused_adds_nothing() -> Result<()> {
    let (gpu, other) = (Gpu::new(), Gpu::new());
    let (instancer, materials, invalid) = (instancer(&gpu), [gpu.show_number()], Status::InvalidArgument);
    let (two, nan) = ([place(0, 0, 8.0); 2], [Values(0, 1.0), Values(0, f32::NAN)]);
    assert_fails(
        instancer.submit(&gpu.quad, &materials, &two, Some(nan[..].into())),
        invalid,
        "instance 1: \"_Number\"",
    );
    assert_fails(instancer.submit(&gpu.quad, &materials, &two, Some(nan[..1].into())), invalid, "need 16 bytes");
    assert_fails(
        instancer.submit(&gpu.quad, &materials, &two, Some([1.0f32; 4][..].into())),
        invalid,
        "8 bytes, not 4",
    );
    assert_fails(instancer.submit(&gpu.quad, &materials, &[two[0], Mat4::NAN], None), invalid, "instance 1");
    assert_fails(instancer.submit(&gpu.quad, &[], &two, None), invalid, "instancer \"grass\": mesh \"quad\" has 1");
    assert_fails(instancer.submit(&other.quad, &materials, &two, None), Status::InvalidHandle, "another context");
    assert_fails(other.flush_instancer(&instancer), Status::InvalidHandle, "another context");
    let plain = gpu.create_instancer(&InstancerDesc::default())?;
    assert_fails(plain.submit(&gpu.quad, &materials, &two, Some(nan[..].into())), invalid, "no layout");

    instancer.submit(&gpu.quad, &materials, &[place(1, 0, 8.0)], None)?;
    gpu.flush_instancer(&instancer)?;
    assert_eq!(gpu.row(2), [0.0, 7.0]);
    Ok(())
}

#[test]
fn an_instance_in_the_slot_of_a_static_renderer_is_no_renderer() -> Result<()> {
    let gpu = Gpu::new();
    let (instancer, material) = (instancer(&gpu), gpu.show_number());
    gpu.set_static_batching(Some(8.0))?;
    let scenery = [gpu.tile(0, &material)];
    gpu.set_static(&scenery, true)?;
    gpu.row(1);
    gpu.destroy_renderers(&scenery)?;
    submit(&instancer, (&gpu.quad, &material), &[0]);
    gpu.flush_instancer(&instancer)?;
    let visible =
        gpu.request_visible_renderers(gpu.cull(&Camera::grid(1, 1).view())?, &FilteringSettings::default())?;
    assert_eq!((gpu.row(1), gpu.read_visible_renderers(&visible)?), (vec![100.0], vec![]));
    Ok(())
}

#[test]
fn a_released_instancer_makes_way_for_a_new_layout_of_its_name() -> Result<()> {
    let gpu = Gpu::new();
    let (old, material) = (instancer(&gpu), gpu.material(Pass::paint()));
    submit(&old, (&gpu.quad, &material), &[0]);
    gpu.flush_instancer(&old)?;
    let layout = Some(ObjectLayout::new("Numbered", &[PropertyDesc::new("_Other", 1.0)])?);
    let new = gpu.create_instancer(&InstancerDesc { layout, ..InstancerDesc::default() })?;
    drop(old);
    new.submit(&gpu.quad, from_ref(&material), &[place(1, 0, 8.0)], None)?;
    gpu.flush_instancer(&new)?;
    assert_eq!(gpu.row(2), [0.0, 1.0]);
    Ok(())
}

#[test]
fn records_that_cannot_fit_are_refused_and_take_no_memory() -> Result<()> {
    let gpu = Gpu::new();
    let names: Vec<_> = (0..256).map(|number| format!("_M{number}")).collect();
    let properties: Vec<_> = names.iter().map(|name| PropertyDesc::new(name, Mat4::IDENTITY)).collect();
    let (layout, material) = (ObjectLayout::new("Huge", &properties)?, gpu.material(Pass::paint()));
    let transforms = vec![place(0, 5, 8.0); gpu.limits().buffer_size as usize / (256 * 64) + 1];
    let instancer = gpu.create_instancer(&InstancerDesc { layout: Some(layout), ..InstancerDesc::default() })?;
    assert_fails(instancer.submit(&gpu.quad, from_ref(&material), &transforms, None), Status::LimitExceeded, "at most");

    let desc = RendererDesc::new(&gpu.quad, from_ref(&material), transforms[0]);
    let renderers = gpu.create_renderers(&vec![desc; transforms.len()])?;
    gpu.row(1);
    assert_fails(gpu.bind_blocks(&renderers, layout), Status::LimitExceeded, "at most");
    gpu.row(1);
    assert_eq!(gpu.statistics().upload_bytes, 0);
    Ok(())
}
