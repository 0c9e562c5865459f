//! The limits that are quick to reach.

use scoria::ash::vk;
use scoria::glam::{Mat4, Vec3};
use scoria::*;

use crate::host::{Host, adopt};
use crate::support::*;
use crate::{assert_corner_works, refuses, target};

fn ids(prefix: &str, count: u32) -> Vec<Id> {
    (0..count).map(|number| Id::new(&format!("{prefix}{number}"))).collect()
}

#[test]
fn texture_size_and_layers() -> Result<()> {
    let gpu = Gpu::new();
    let Limits { texture_size: side, texture_layers: layers, .. } = gpu.limits();
    let array = |layers| TextureDesc { kind: TextureKind::Tex2dArray, layers, ..target(1, 1) };
    assert_corner_works(&gpu, &target(side, 1), 0)?;
    assert_corner_works(&gpu, &target(1, side), 0)?;
    assert_corner_works(&gpu, &array(layers), layers - 1)?;
    refuses(side, || gpu.create_texture(&target(side + 1, 1)));
    refuses(side, || gpu.create_texture(&target(1, side + 1)));
    refuses(layers, || gpu.create_texture(&array(layers + 1)));
    Ok(())
}

#[test]
fn viewport_size_and_place() {
    let gpu = Gpu::new();
    let (limit, material) = (gpu.limits().texture_size, gpu.material(Pass::fullscreen("", "1")));
    let draw = |viewport| {
        let canvas = gpu.canvas(2, 1);
        gpu.record(|cmd| cmd.set_viewport(viewport).draw_fullscreen(&material, MAIN));
        canvas
    };
    let farthest = 1 - limit as i32;
    assert_eq!(gpu.finish(draw(rect(farthest, 0, limit, limit))).reds(), [1.0, 0.0]);
    assert_eq!(gpu.finish(draw(rect(0, farthest, limit, limit))).reds(), [1.0, 1.0]);
    for viewport in [rect(0, 0, limit + 1, 1), rect(0, 0, 1, limit + 1), rect(farthest - 1, 0, limit, 1)] {
        draw(viewport);
        refuses(limit, || gpu.submit());
    }
}

#[test]
fn the_greatest_size_with_the_most_layers_is_refused_by_its_bytes() {
    let gpu = Gpu::new();
    let Limits { texture_size: side, texture_layers: layers, texture_bytes, .. } = gpu.limits();
    let desc = TextureDesc { kind: TextureKind::Tex2dArray, layers, format: Format::Rgba32f, ..target(side, side) };
    refuses(texture_bytes, || gpu.create_texture(&desc));
}

#[test]
fn color_targets() {
    let gpu = Gpu::new();
    let limit = gpu.limits().color_targets;
    let targets: Vec<Target> = (0..=limit).map(|_| (&gpu.target("one of many", 1, 1, Format::R8)).into()).collect();
    gpu.record(|cmd| cmd.set_targets(&targets[1..], None).clear(Clear::color([1.0; 4])));
    assert_eq!(gpu.finish(&targets[limit as usize]).reds(), [1.0]);
    gpu.record(|cmd| cmd.set_targets(&targets, None));
    refuses(limit, || gpu.submit());
}

#[test]
fn pass_tags() -> Result<()> {
    let (gpu, filter) = (Gpu::new(), FilteringSettings::default());
    let limit = gpu.limits().pass_tags;
    let tags = [ids("Absent", limit), vec![MAIN.into()]].concat();
    gpu.tile(0, &gpu.material(Pass::paint()));
    assert_eq!(gpu.row_in_every_mode(1, &DrawingSettings::new(&tags[1..]), &filter), [1.0]);
    let results = gpu.cull(&Camera::grid(1, 1).view())?;
    refuses(limit, || gpu.draw_renderers(results, &DrawingSettings::new(&tags), &filter));
    Ok(())
}

/// A shader with a plain variant that draws 1, and for each list of keywords one that draws 2.
fn with_variants(gpu: &Gpu, lists: &[&[Id]]) -> impl FnOnce() -> Result<Shader> {
    let source = "#version 450\nvoid main() { gl_Position = vec4(gl_VertexIndex / 2 * 4 - 1, gl_VertexIndex % 2 * 4 - 1, 0, 1); }";
    let vertex = compile("glsl", "vert", source);
    let fragments = [1, 2].map(|number| {
        let source =
            format!("#version 450\nlayout(location = 0) out vec4 color;\nvoid main() {{ color = vec4({number}); }}");
        compile("glsl", "frag", &source)
    });
    move || {
        let variant = |keywords: &'_ [Id]| (usize::from(!keywords.is_empty()), keywords.to_vec());
        let all: Vec<_> = [&[][..]].iter().chain(lists).map(|keywords| variant(keywords)).collect();
        let variants: Vec<_> = (all.iter())
            .map(|(at, keywords)| VariantDesc {
                keywords,
                vertex: &vertex,
                fragment: Some(&fragments[*at]),
                compute: None,
            })
            .collect();
        let passes = &[PassDesc { tag: MAIN.into(), state: Pass::show_map().state, variants: &variants }];
        gpu.create_shader(&ShaderDesc { passes, ..ShaderDesc::default() })
    }
}

#[track_caller]
fn assert_selects(gpu: &Gpu, shader: &Shader, keywords: &[Id]) -> Result<()> {
    let material = gpu.create_material(shader, "keyed")?;
    for &keyword in keywords {
        assert_eq!(gpu.evaluate(&material, 1, 1).reds(), [1.0]);
        gpu.set_keyword(&material, keyword, true)?;
    }
    assert_eq!(gpu.evaluate(&material, 1, 1).reds(), [2.0]);
    Ok(())
}

#[test]
fn shader_keywords() -> Result<()> {
    let gpu = Gpu::new();
    let limit = gpu.limits().shader_keywords;
    let keywords = ids("_K", limit + 1);
    assert_selects(&gpu, &with_variants(&gpu, &[&keywords[1..]])()?, &keywords[1..])?;
    refuses(limit, with_variants(&gpu, &[&keywords]));
    Ok(())
}

#[test]
fn shader_variants() -> Result<()> {
    let gpu = Gpu::new();
    let (limit, keywords) = (gpu.limits().shader_variants, ids("_K", 64));
    let pairs: Vec<_> =
        (0..64).flat_map(|a| (0..a).map(move |b| (a, b))).map(|(a, b)| [keywords[a], keywords[b]]).collect();
    let lists: Vec<&[Id]> = pairs.iter().map(|pair| &pair[..]).take(limit as usize).collect();
    assert_selects(&gpu, &with_variants(&gpu, &lists[1..])()?, lists[limit as usize - 1])?;
    refuses(limit, with_variants(&gpu, &lists));
    Ok(())
}

/// A compute shader with `count` resources, which `#` numbers, and with a statement for each.
fn kernel_with(gpu: &Gpu, count: u32, declaration: &str, statement: &str) -> Result<Shader> {
    let each = |text: &str| (0..count).map(|number| text.replace('#', &number.to_string()) + "\n").collect::<String>();
    let result = "SCORIA_RESOURCE(100) layout(r32f) writeonly uniform image2D _Sum;";
    let body = format!("float sum = 0; {} imageStore(_Sum, id.xy, vec4(sum));", each(statement));
    gpu.try_kernel("local_size_x = 1", &(each(declaration) + result), &body)
}

fn storage_pixel(gpu: &Gpu) -> Result<Texture> {
    gpu.create_texture(&TextureDesc { format: Format::R32f, storage: true, ..target(1, 1) })
}

/// What the shader sums once `give` has set each of its resources.
fn sum(gpu: &Gpu, shader: &Shader, count: u32, give: impl Fn(&Material, Id) -> Result<()>) -> Result<f32> {
    let (material, result) = (gpu.create_material(shader, "sum")?, storage_pixel(gpu)?);
    ids("_R", count).into_iter().try_for_each(|name| give(&material, name))?;
    gpu.set_texture(&material, "_Sum", &result, None)?;
    gpu.record(|cmd| cmd.dispatch(&material, MAIN, [1; 3]));
    Ok(gpu.finish(&result).reds()[0])
}

#[test]
fn shader_textures_and_buffers() -> Result<()> {
    let gpu = Gpu::new();
    let Limits { shader_textures, shader_buffers, shader_storage_textures, .. } = gpu.limits();
    let (one, ones) = (gpu.numbers(1, &[1.0]), gpu.words("one", &[1]));
    let reads =
        |n| kernel_with(&gpu, n, "SCORIA_RESOURCE(#) uniform sampler2D _R#;", "sum += texelFetch(_R#, id.xy, 0).r;");
    let give = |material: &Material, name| gpu.set_texture(material, name, &one, None);
    assert_eq!(sum(&gpu, &reads(shader_textures)?, shader_textures, give)?, shader_textures as f32);
    refuses(shader_textures, || reads(shader_textures + 1));

    let reads = |n| kernel_with(&gpu, n, "SCORIA_RESOURCE(#) readonly buffer _R# { uint word#; };", "sum += word#;");
    let give = |material: &Material, name| gpu.set_buffer(material, name, &ones);
    assert_eq!(sum(&gpu, &reads(shader_buffers)?, shader_buffers, give)?, shader_buffers as f32);
    refuses(shader_buffers, || reads(shader_buffers + 1));

    // The sum is one of them.
    let (declaration, others) = ("SCORIA_RESOURCE(#) layout(r32f) uniform image2D _R#;", shader_storage_textures - 1);
    let writes = |n| kernel_with(&gpu, n, declaration, "imageStore(_R#, id.xy, vec4(1)); sum += 1;");
    let give = |material: &Material, name| gpu.set_texture(material, name, &storage_pixel(&gpu)?, None);
    assert_eq!(sum(&gpu, &writes(others)?, others, give)?, others as f32);
    refuses(shader_storage_textures, || writes(others + 1));
    Ok(())
}

#[test]
fn shader_varyings() -> Result<()> {
    let gpu = Gpu::new();
    let limit = gpu.limits().shader_varyings;
    // The common frame takes the first two locations.
    let declare = |direction, all: u32| format!("layout(location = 2) {direction} vec4 more[{}];", all - 2);
    let (output, input, last) = (declare("out", limit), declare("in", limit), format!("more[{}]", limit - 3));
    let body = format!("scoria_fullscreen(); {last} = vec4(6);");
    let material = gpu.material(Pass { vertex: (&output, &body), ..Pass::fullscreen(&input, &last) });
    assert_eq!(gpu.evaluate(&material, 1, 1).reds(), [6.0]);

    let source = format!("#version 450\n{}\nvoid main() {{ {last} = vec4(6); }}", declare("out", limit + 1));
    let variants = &[VariantDesc { vertex: &compile("glsl", "vert", &source), ..VariantDesc::default() }];
    let passes = &[PassDesc { tag: MAIN.into(), state: RenderState::default(), variants }];
    refuses(limit, || gpu.create_shader(&ShaderDesc { passes, ..ShaderDesc::default() }));
    Ok(())
}

#[test]
fn lod_levels() -> Result<()> {
    let gpu = Gpu::new();
    let limit = gpu.limits().lod_levels;
    // The tile is as high as the view, so only the last level suits it.
    let level = |number| LodLevel { mesh: &gpu.quad, screen_size: (limit - number) as f32 + 0.5, first_material: 0 };
    let levels: Vec<_> = (0..=limit).map(level).collect();
    let group = |levels| gpu.create_lod_group(&LodGroupDesc { levels, ..LodGroupDesc::default() });
    gpu.add(&group(&levels[1..])?, &gpu.material(Pass::paint().additive()), place(0, 0, 8.0));
    assert_eq!(gpu.row(1), [1.0]);
    refuses(limit, || group(&levels));
    Ok(())
}

#[test]
fn workgroups_and_their_threads() -> Result<()> {
    let gpu = Gpu::new();
    let Limits { workgroup_threads: threads, workgroups, .. } = gpu.limits();
    let counter = |shape: &str| {
        gpu.try_kernel(shape, "SCORIA_RESOURCE(0) buffer _Count { uint count; };", "atomicAdd(count, 1);")
    };
    let count = |shader: &Shader, groups| {
        let (material, count) = (gpu.paint(shader, 0.0), gpu.words("count", &[0]));
        gpu.set_buffer(&material, "_Count", &count)?;
        gpu.record(|cmd| cmd.dispatch(&material, MAIN, groups));
        Ok::<_, Error>(count)
    };
    // The compiler has a limit of its own along X.
    let of = |threads: u32| counter(&format!("local_size_x = {}, local_size_y = 2", threads / 2));
    assert_eq!(gpu.finish_words(&count(&of(threads)?, [1; 3])?), [threads]);
    refuses(threads, || of(threads + 2));

    for axis in 0..3 {
        let groups = |along| std::array::from_fn(|at| if at == axis { along } else { 1 });
        assert_eq!(gpu.finish_words(&count(&of(2)?, groups(workgroups))?), [2 * workgroups]);
        count(&of(2)?, groups(workgroups + 1))?;
        refuses(workgroups, || gpu.submit());
    }

    assert_eq!(gpu.finish_words(&count(&counter("local_size_z = 64")?, [1; 3])?), [64]);
    // The GLSL compiler has that limit too.
    let deeper = compile("hlsl", "comp", "[numthreads(1, 1, 65)] void main() {}");
    let variants = &[VariantDesc { compute: Some(&deeper), ..VariantDesc::default() }];
    let passes = &[PassDesc { tag: MAIN.into(), state: RenderState::default(), variants }];
    refuses(64, || gpu.create_shader(&ShaderDesc { passes, ..ShaderDesc::default() }));
    Ok(())
}

#[test]
fn object_properties() -> Result<()> {
    let gpu = Gpu::new();
    let limit = gpu.limits().object_properties;
    let properties: Vec<_> =
        ids("_P", limit + 1).iter().map(|id| PropertyDesc::new(id.name(), Mat4::IDENTITY)).collect();
    let layout = ObjectLayout::new("Widest", &properties[1..])?;
    let (declarations, expression) = (selecting("Widest", layout), format!("scoria_get_P{limit}(instance)[2][2]"));
    let renderer = gpu.tile(0, &gpu.material(Pass { fragment: (&declarations, &expression), ..Pass::paint() }));
    let block = gpu.bind_blocks(&[renderer], layout)?[0];
    gpu.set_object_value(block, format!("_P{limit}").as_str(), Mat4::from_scale(Vec3::splat(5.0)))?;
    assert_eq!(gpu.row(1), [5.0]);
    refuses(limit, || ObjectLayout::new("Wider", &properties));
    Ok(())
}

#[test]
fn semaphores_that_are_waited_for() -> Result<()> {
    let gpu = Gpu::new();
    let limit = gpu.limits().semaphores;
    // SAFETY: the other context outlives the guest.
    let guest = Gpu::around(unsafe { Context::adopt(&ContextDesc::default(), &gpu.vulkan_device()) }?);
    (0..limit).for_each(|_| gpu.send());
    gpu.wait_idle()?;
    let (timeline, reached) = gpu.vulkan_timeline()?;
    // SAFETY: the timeline is of the same device, and has reached each of these values.
    let wait = |back: u32| unsafe { guest.wait_semaphore(timeline, reached - u64::from(back)) };
    (0..limit).try_for_each(wait)?;
    refuses(limit, || wait(limit));
    assert_eq!(guest.evaluate(&guest.material(Pass::fullscreen("", "tint")), 1, 1).reds(), [1.0]);
    Ok(())
}

#[test]
fn semaphores_that_are_signalled() -> Result<()> {
    let host = Host::new();
    let gpu = adopt(&host.vulkan);
    let limit = gpu.limits().semaphores;
    let timelines: Vec<_> = (0..=limit).map(|_| host.semaphore(vk::SemaphoreType::TIMELINE)).collect();
    // SAFETY: the timelines are the host's, and at zero.
    let signal = |&timeline| unsafe { gpu.signal_semaphore(timeline, 5) };
    timelines[1..].iter().try_for_each(signal)?;
    refuses(limit, || signal(&timelines[0]));
    gpu.send();
    // SAFETY: no other thread uses the queue.
    let values: Vec<_> = unsafe {
        host.device.device_wait_idle().unwrap();
        timelines.iter().map(|&timeline| host.device.get_semaphore_counter_value(timeline).unwrap()).collect()
    };
    assert_eq!(values, [vec![0], vec![5; limit as usize]].concat());
    Ok(())
}
