//! What MoltenVK is given: shaders that translate to Metal, no counted draws, and the portability features.

use std::collections::BTreeSet;

use scoria::ash::vk::{self, Handle};
use scoria::ffi::*;
use scoria::*;
use spirv::{Decoration, Op};

use crate::c_abi::defaults;
use crate::driver::{driver, with_driver};
use crate::host::{Host, adopt};
use crate::instructions::instructions;
use crate::moltenvk::{MoltenVk, Subset, moltenvk};
use crate::support::*;

const HANDLES: [Op; 3] = [Op::TypeSampledImage, Op::TypeImage, Op::TypeSampler];

fn with_moltenvk<T>(keeps_driver_id: bool, test: impl FnOnce() -> T) -> T {
    with_driver(|| {
        let offered = Subset::default().mutable_comparison_samplers(true).vertex_attribute_access_beyond_stride(true);
        driver(|driver| driver.moltenvk = Some(MoltenVk { keeps_driver_id, offered, ..MoltenVk::default() }));
        test()
    })
}

fn needed(subset: &Subset) -> [bool; 2] {
    [subset.mutable_comparison_samplers, subset.vertex_attribute_access_beyond_stride].map(|flag| flag == vk::TRUE)
}

/// The operands of each instruction with this opcode.
fn all(module: &[u32], wanted: Op) -> impl Iterator<Item = &[u32]> {
    instructions(module).filter(move |&(_, op, _)| op == wanted).map(|(.., operands)| operands)
}

/// The opcodes of the element types of a module's arrays over the heap.
fn heap_arrays(module: &[u32]) -> Vec<Op> {
    let declared = |op, id| all(module, op).find(|operands| operands[0] == id);
    let is_in_heap = |id| all(module, Op::Decorate).any(|it| it == [id, Decoration::DescriptorSet as u32, 3]);
    let element = |variable: &[u32]| {
        let array = declared(Op::TypePointer, variable[0]).unwrap()[2];
        let element = declared(Op::TypeRuntimeArray, array).unwrap()[1];
        HANDLES.into_iter().find(|&op| declared(op, element).is_some())
    };
    all(module, Op::Variable).filter(|variable| is_in_heap(variable[1])).map(|it| element(it).unwrap()).collect()
}

/// Each name, with the id that has it.
fn names(module: &[u32]) -> impl Iterator<Item = (u32, &str)> {
    let text = |words| std::str::from_utf8(bytemuck::cast_slice(words)).unwrap().trim_end_matches('\0');
    all(module, Op::Name).map(move |operands| (operands[0], text(&operands[1..])))
}

/// The name of a texture, its kind, and its GLSL type.
type Map = (&'static str, TextureKind, &'static str);

const SEPARATE: [Map; 2] = [("_A", TextureKind::Tex2d, "texture2D"), ("_B", TextureKind::Tex2d, "texture2D")];
const COMBINED: [Map; 4] = [
    ("_C", TextureKind::Tex2d, "sampler2D"),
    ("_D", TextureKind::Tex2d, "sampler2D"),
    ("_E", TextureKind::Cube, "samplerCube"),
    ("_F", TextureKind::Tex2dArray, "sampler2DArray"),
];

/// A fragment shader's declaration of the texture with this number, and an expression that samples it.
fn declare_and_sample((number, &(name, kind, ty)): (usize, &Map)) -> (String, String) {
    let mut declaration = format!("SCORIA_RESOURCE({}) uniform {ty} {name};", 2 * number);
    let mut combined = name.to_owned();
    if ty == "texture2D" {
        declaration += &format!("SCORIA_RESOURCE({}) uniform sampler sampler{name};", 2 * number + 1);
        combined = format!("sampler2D({name}, sampler{name})");
    }
    (declaration, format!("texture({combined}, vec{}(0.25))", if kind == TextureKind::Tex2d { 2 } else { 3 }))
}

/// Draws a tile that can cross-fade, whose shader adds up these textures, and gives the modules that were made for it.
/// Gives none where the context has no bindless textures.
fn modules_of_a_patched_draw(keeps_driver_id: bool, maps: &[Map]) -> Option<Vec<Vec<u32>>> {
    let (declarations, terms): (String, Vec<_>) = maps.iter().enumerate().map(declare_and_sample).unzip();
    with_moltenvk(keeps_driver_id, || {
        let gpu = Gpu::new();
        let material = gpu.material(Pass { fragment: (&declarations, &terms.join("+")), ..Pass::paint() });
        for (bit, &(name, kind, _)) in maps.iter().enumerate() {
            let faces = vec![(1 << bit) as f32; if kind == TextureKind::Cube { 6 } else { 1 }];
            let desc = TextureDesc { kind, ..flat_texture(Format::R32f, 1, 1, bytemuck::cast_slice(&faces)) };
            let sampler = Sampler::new(Filter::Nearest, Wrap::Clamp);
            gpu.set_texture(&material, name, &gpu.create_texture(&desc).unwrap(), Some(sampler)).unwrap();
        }
        let levels = &[LodLevel { mesh: &gpu.quad, screen_size: 0.1, first_material: 0 }];
        let group = gpu.create_lod_group(&LodGroupDesc { name: "", levels, cross_fade: 0.1 }).unwrap();
        gpu.add(&group, &material, place(0, 0, 8.0));
        assert_eq!(gpu.row(1), [((1 << maps.len()) - 1) as f32]);
        let has_heap = !is_strict() && has_or_skips(gpu.limits().bindless_textures > 0, "descriptor indexing");
        has_heap.then(|| moltenvk(|it| std::mem::take(&mut it.modules)))
    })
}

/// The arrays over the heap that such a draw declares: combined ones, those of images, and those of samplers.
#[track_caller]
fn assert_heap_arrays(keeps_driver_id: bool, maps: &[Map], expected: [usize; 3]) {
    let Some(modules) = modules_of_a_patched_draw(keeps_driver_id, maps) else { return };
    let arrays = Vec::from_iter(modules.iter().flat_map(|module| heap_arrays(module)));
    assert_eq!(HANDLES.map(|op| arrays.iter().filter(|&&element| element == op).count()), expected);
}

#[test]
fn a_stage_has_one_bindless_array_for_each_type() {
    assert_heap_arrays(true, &[&SEPARATE[..], &COMBINED].concat(), [3, 1, 1]);
}

#[test]
fn on_moltenvk_textures_that_would_alias_another_array_are_bound_instead() {
    assert_heap_arrays(false, &COMBINED, [1, 0, 0]);
    assert_heap_arrays(false, &SEPARATE, [0, 1, 1]);
    assert_heap_arrays(false, &[SEPARATE[0], COMBINED[0]], [0, 0, 0]);
}

#[test]
fn only_the_entry_point_of_a_patched_module_is_called_main() {
    let Some(modules) = modules_of_a_patched_draw(true, &COMBINED[..1]) else { return };
    let mut patched = 0;
    for module in &modules {
        let entry_points = Vec::from_iter(all(module, Op::EntryPoint).map(|operands| operands[1]));
        let mains = Vec::from_iter(names(module).filter(|&(_, name)| name == "main").map(|(id, _)| id));
        assert_eq!((entry_points.len(), &mains), (1, &entry_points));
        // A patch appends its entry point, where the compiler puts its own first.
        patched += usize::from(all(module, Op::Function).next().unwrap()[1] != entry_points[0]);
    }
    assert_eq!(patched, 2, "both stages of the draw have a new entry point");
}

#[test]
fn moltenvk_gets_no_name_that_could_clash_with_one_of_metals() {
    let [elsewhere, on_moltenvk] = [true, false].map(|keeps_driver_id| {
        with_moltenvk(keeps_driver_id, || {
            let gpu = Gpu::new();
            let fragment = ("float level(float bias) { return bias + 1; }", "level(tint.r)");
            gpu.tile(0, &gpu.material(Pass { fragment, ..Pass::paint() }));
            assert_eq!(gpu.row(1), [2.0]);
            let modules = moltenvk(|it| std::mem::take(&mut it.modules));
            let names = modules.iter().flat_map(|module| names(module)).map(|(_, name)| name.to_owned());
            (BTreeSet::from_iter(names), modules.iter().flat_map(|module| all(module, Op::MemberName)).count())
        })
    });
    assert!(elsewhere.0.contains("level(f1;") && elsewhere.1 > 0, "other drivers keep the names, for debuggers");
    assert_eq!(on_moltenvk, (BTreeSet::new(), 0));
}

#[test]
fn moltenvk_gets_no_counted_draw() {
    // Enough for the GPU to sort the renderers, and to compact the commands of their meshes.
    const TILES: u32 = 1100;
    for keeps_driver_id in [true, false] {
        with_moltenvk(keeps_driver_id, || {
            let gpu = Gpu::new();
            let (material, tags) = (gpu.material(Pass::paint()), [MAIN.into()]);
            (0..TILES).for_each(|column| _ = gpu.add(&gpu.quad_with(&[]), &material, place(column, 0, 8.0)));
            let is_counted = keeps_driver_id && gpu.has_draw_count_or_skips();
            for sorting in [SortingCriteria::OPAQUE, FRONT_TO_BACK] {
                let drawing = DrawingSettings { sorting: Some(sorting), ..DrawingSettings::new(&tags) };
                assert_eq!(gpu.row_in_every_mode(4, &drawing, &FilteringSettings::default()), [1.0; 4]);
                assert_eq!(moltenvk(|it| std::mem::take(&mut it.counted_draws)) > 0, is_counted, "{sorting:?}");
            }
        });
    }
}

#[test]
fn our_own_device_has_the_subset_enabled_and_one_that_lacks_its_features_is_refused() {
    with_moltenvk(false, || {
        let gpu = Gpu::new();
        let (has_extension, enabled) = moltenvk(|it| it.devices.pop().unwrap());
        assert_eq!((has_extension, needed(&enabled)), (true, [true; 2]));
        assert_eq!(needed(&gpu.vulkan_device().features.portability), [true; 2]);

        moltenvk(|it| it.offered = Subset::default());
        let cause = "lacks mutableComparisonSamplers, vertexAttributeAccessBeyondStride";
        assert_fails(Context::new(&ContextDesc::default()), Status::Unsupported, cause);
    });
}

#[test]
fn a_hosts_device_is_adopted_only_with_the_subsets_features() {
    with_moltenvk(false, || {
        let host = Host::new();
        assert_eq!(needed(&moltenvk(|it| it.devices.pop().unwrap().1)), [true; 2]);
        let gpu = adopt(&host.vulkan);
        gpu.tile(0, &gpu.material(Pass::paint()));
        assert_eq!(gpu.row(1), [1.0]);

        let lacking = Host::with_features(|features| features.portability.mutable_comparison_samplers = vk::FALSE);
        // SAFETY: the device is as described.
        let refused = unsafe { Context::adopt(&ContextDesc::default(), &lacking.vulkan) };
        assert_fails(refused, Status::Unsupported, "was created without mutableComparisonSamplers");
    });
}

#[test]
fn a_c_hosts_chain_must_hold_the_subsets_struct() {
    with_moltenvk(false, || {
        let host = Host::new();
        let mut device = ScoriaVulkanDevice {
            instance: host.vulkan.instance.as_raw() as _,
            physical_device: host.vulkan.physical_device.as_raw() as _,
            device: host.vulkan.device.as_raw() as _,
            queue: host.vulkan.queue.as_raw() as _,
            queue_family: host.vulkan.queue_family,
            ..defaults(scoria_vulkan_device_init)
        };
        let (mut features, mut subset) = (VulkanFeatures::default(), Subset::default());
        let mut chain = features.chain();
        let error = try_call!(scoria_vulkan_enable_features(&device, (&raw mut chain).cast())).unwrap_err();
        assert!(error.message().contains("PORTABILITY_SUBSET_FEATURES_KHR"), "{error}");
        assert_eq!(chain.features.multi_draw_indirect, vk::FALSE, "a call that fails changes nothing");

        let mut chain = chain.push_next(&mut subset);
        call!(scoria_vulkan_enable_features(&device, (&raw mut chain).cast()));
        device.enabled_features = (&raw const chain).cast();
        let desc = ScoriaContextDesc { host_device: &device, ..defaults(scoria_context_desc_init) };
        call!(scoria_context_destroy(get!(scoria_context_create(&desc))));
        assert_eq!(needed(&subset), [true; 2]);
    });
}
