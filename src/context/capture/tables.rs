//! The parts of an event, in the words of the capture's format.

use super::events::Writer;
use crate::base::{Format, Rect, ScopeStatistics, Statistics, UploadStatistics};
use crate::capture::{self, Table};
use crate::command::{Clear, DrawRequest, SortingCriteria};
use crate::diagnostics::{BatchExplanation, Output};
use crate::plan::{Area, Barrier, Bound, Call, Draw, Geometry, Page, Region, Step, Usage};
use crate::scene::{BatchingMode, Scene, TextureInfo};
use crate::shader::{BlockLayout, Value};

/// The name of an enum's variant, in snake case.
fn word(variant: impl std::fmt::Debug) -> String {
    let parted = |letter: char| letter.is_uppercase().then_some('_').into_iter().chain(letter.to_lowercase());
    format!("{variant:?}").chars().flat_map(parted).skip(1).collect()
}

fn rect(Rect { x, y, width, height }: Rect) -> capture::Value {
    [x as f32, y as f32, width as f32, height as f32][..].into()
}

fn milliseconds(nanoseconds: u64) -> f32 {
    nanoseconds as f32 / 1e6
}

pub(super) fn time(figures: &ScopeStatistics) -> Table {
    Table::default().with("gpu_ms", milliseconds(figures.gpu_nanoseconds))
}

pub(super) fn step(figures: &ScopeStatistics, step: &Step) -> Table {
    let Step::Draw(draw) = step else { return time(figures) };
    let table = time(figures).with("draw_calls", figures.draw_calls);
    match &draw.geometry {
        Geometry::Single(single) if single.arguments.is_some() => table.with("instances", "from a buffer"),
        Geometry::Single(single) => table.with("instances", single.instances).with("triangles", figures.triangles),
        _ => table.with("instances", figures.drawn).with("triangles", figures.triangles),
    }
}

pub(super) fn group(figures: &ScopeStatistics) -> Table {
    let counts = [
        ("objects", figures.objects),
        ("frustum_culled", figures.frustum_culled),
        ("occluded", figures.occluded),
        ("lod_culled", figures.lod_culled),
        ("drawn", figures.drawn),
        ("triangles", figures.triangles),
        ("batches", figures.batches),
        ("draw_calls", figures.draw_calls),
        ("set_pass_calls", figures.set_pass_calls),
        ("barriers", figures.barriers),
        ("uniform_bytes", figures.uniform_bytes),
    ];
    let times = time(figures).with("cpu_ms", milliseconds(figures.cpu_nanoseconds));
    counts.into_iter().fold(times, |table, (name, count)| table.with(name, count))
}

pub(super) fn submit(whole: &ScopeStatistics, counts: &Statistics, batching: BatchingMode) -> Table {
    let uploads = [
        ("transforms", whole.transforms),
        ("renderers", whole.renderers),
        ("object_data", whole.object_data),
        ("materials", whole.materials),
        ("meshes", whole.meshes),
        ("textures", whole.textures),
        ("buffers", whole.buffers),
    ];
    let table = Table::default().with("batching_mode", word(batching)).with("static_chunks", counts.static_chunks);
    let table = table.with("compiled_pipelines", counts.compiled_pipelines).with("target_bytes", whole.target_bytes);
    uploads.into_iter().fold(table, |table, (kind, UploadStatistics { bytes, ranges })| {
        table.with(format!("{kind}_upload_bytes"), bytes).with(format!("{kind}_upload_ranges"), ranges)
    })
}

pub(super) fn request(request @ DrawRequest { filter, material, .. }: &DrawRequest) -> Table {
    let sortings = Vec::from_iter(request.parts().map(|(_, sorting)| criteria(sorting)));
    let table = Table::default()
        .with("queues", format!("{} to {}", filter.queues.start(), filter.queues.end()))
        .with("layer_mask", format!("{:#x}", filter.layer_mask))
        .with("rendering_layer_mask", format!("{:#x}", filter.rendering_layer_mask))
        .with("shadow_casters", filter.shadow_casters)
        .with("subset", word(filter.subset))
        .with("sorting", sortings.join(", and then "));
    material.iter().fold(table, |table, (material, _)| table.with("override_material", material.info().name.as_str()))
}

fn criteria(SortingCriteria { queue, priority, depth, state }: SortingCriteria) -> String {
    let named = |is_on: bool, name: &str| is_on.then(|| name.to_owned());
    let keys = [named(queue, "queue"), named(priority, "priority"), depth.map(word), named(state, "state")];
    format!("by [{}]", Vec::from_iter(keys.into_iter().flatten()).join(", "))
}

pub(super) fn barrier(resource: String, &Barrier { from, to, .. }: &Barrier) -> capture::Barrier {
    let [from, to] = [from, to].map(|usage| match usage {
        Usage::Host(layout) => format!("the host's, in layout {layout}"),
        _ => word(usage),
    });
    capture::Barrier { resource, from, to }
}

pub(super) fn buffer_barrier() -> capture::Barrier {
    capture::Barrier { resource: "all buffers".into(), from: "any use".into(), to: "any use".into() }
}

pub(super) fn batch_break(explanation: &BatchExplanation) -> capture::BatchBreak {
    capture::BatchBreak { cause: word(explanation.cause), message: explanation.text.clone() }
}

pub(super) fn area(Area { viewport, scissor }: Area) -> Table {
    Table::default().with("viewport", rect(viewport)).with("scissor", rect(scissor))
}

pub(super) fn regions(source: Region, destination: Region) -> Table {
    let table = Table::default().with("source_mip", source.plane.mip).with("source_layer", source.plane.layer);
    table.with("source", rect(source.rect)).with("destination", rect(destination.rect))
}

pub(super) fn clear(part: Rect, clear: &Clear) -> Table {
    with_clear(Table::default().with("rectangle", rect(part)), clear)
}

fn with_clear(mut table: Table, Clear { color, depth, stencil }: &Clear) -> Table {
    color.inspect(|color| table.set("clear_color", &color[..]));
    depth.inspect(|&depth| table.set("clear_depth", depth));
    stencil.inspect(|&stencil| table.set("clear_stencil", u32::from(stencil)));
    table
}

pub(super) fn state(draw: &Draw) -> Table {
    let parts =
        draw.state.described().into_iter().fold(Table::default(), |table, (part, words)| table.with(part, words));
    parts.with("front_face", if draw.clockwise { "Clockwise" } else { "CounterClockwise" })
}

pub(super) fn program(call: &Call, scene: &Scene) -> capture::Program {
    let data = &scene.materials.data[call.material];
    let shader = data.shader.info();
    capture::Program {
        shader: shader.name.clone(),
        pass: shader.passes[shader.programs[call.program].pass].tag.name().into(),
        keywords: shader.keywords_of(call.program).map(|keyword| keyword.name().into()).collect(),
        material: data.name.clone(),
    }
}

/// The material's values as the call has them, the globals that it reads, and its textures and buffers.
pub(super) fn values(writer @ Writer { state, script, .. }: &Writer, call: &Call, slot: Option<u32>) -> Table {
    let (mut table, data) = (Table::default(), &state.scene.materials.data[call.material]);
    let (shader, program) = (data.shader.info(), &data.shader.info().programs[call.program]);
    if let Some(layout) = &shader.page {
        let bytes = match call.page.zip(slot) {
            Some((Page::Copied(page), slot)) => &script.uniforms[page as usize + slot as usize * layout.stride..],
            _ => state.scene.materials.values(data),
        };
        add_block(&mut table, &layout.material, bytes);
    }
    call.globals
        .inspect(|&offset| add_block(&mut table, &program.interface.globals, &script.uniforms[offset as usize..]));
    for &at in &program.resources {
        table.set(shader.resources[at].name.name(), data.given(at).map_or("the global one", |binding| binding.name()));
    }
    for ((_, at), bound) in
        shader.bound_slots(program, call.patches.bindless).zip(&script.bindings[call.bindings.range()])
    {
        if let Bound::Texture(texture, _) | Bound::StorageTexture(texture) = *bound {
            table.set(shader.resources[at].name.name(), writer.name(texture));
        }
    }
    table
}

fn add_block(table: &mut Table, layout: &BlockLayout, bytes: &[u8]) {
    for field in &layout.fields {
        let value: capture::Value = match Value::read(field.ty, &bytes[field.offset..]) {
            Value::Int(integer) => integer.into(),
            Value::Float(number) => number.into(),
            vector => bytemuck::cast_slice::<u8, f32>(vector.parts().1).into(),
        };
        table.set(field.name.name(), value);
    }
}

/// Without its images. `resolve` names what it is resolved to.
pub(super) fn target(name: String, output: &Output, info: &TextureInfo, resolve: Option<String>) -> capture::Target {
    let (&Output { plane, size: (width, height), attachment, .. }, format) = (output, info.format);
    let mut details = Table::default().with("mip", plane.mip).with("layer", plane.layer).with("samples", info.samples);
    let mut target = capture::Target { name, format: format!("{format:?}"), width, height, ..Default::default() };
    if let Some(attachment) = attachment {
        let (color, depth) = match format.is_depth() {
            true => (None, attachment.clear.map(|[depth, ..]| depth)),
            false => (attachment.clear, None),
        };
        let stencil = attachment.clear_stencil.filter(|_| format == Format::DepthStencil);
        details = with_clear(details, &Clear { color, depth, stencil });
        let store = if attachment.read_only { "none" } else { resolve.as_ref().map_or("store", |_| "resolve") };
        (target.load, target.store) = (Some(attachment.clear.map_or("load", |_| "clear").into()), Some(store.into()));
    }
    resolve.into_iter().for_each(|name| details.set("resolved_to", name));
    capture::Target { details, ..target }
}
