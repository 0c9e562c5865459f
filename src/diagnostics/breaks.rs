//! Says why each batch of a script could not join the one before, by comparing the two draws that were planned.

use std::collections::BTreeMap;

use crate::base::Id;
use crate::plan::{Draw, Page};
use crate::scene::{Binding, IndexType, JOINTS, MaterialData, Scene, Semantic};
use crate::shader::ResourceKind;

/// What keeps a batch apart from the one before. Where several things do, the first of these is given.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BatchBreak {
    /// It is the first of its command. Batches never span commands.
    NewCommand = 0,
    /// The order of drawing puts something else between it and a batch that it could join.
    SortOrder = 1,
    /// The materials' queues.
    Queue = 2,
    /// Their shaders.
    Shader = 3,
    /// A keyword selects another variant.
    Keyword = 4,
    /// A part of the render state.
    RenderState = 5,
    /// The meshes' attributes, topology or index type; or the meshes are in two buffers, since one was full.
    VertexLayout = 6,
    /// One side's transforms mirror.
    Mirroring = 7,
    /// One side's levels of detail cross-fade.
    CrossFade = 8,
    /// A texture, or its sampler.
    Texture = 9,
    /// A buffer.
    Buffer = 10,
    /// The materials' values are in two uniform pages.
    MaterialPage = 11,
}

/// Why a batch could not join the one before.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BatchExplanation {
    /// The answer.
    pub cause: BatchBreak,
    /// What differs, such as a keyword, a part of the state, or a texture's name in the shader.
    pub subject: String,
    /// What that is in the batch before.
    pub before: String,
    /// What it is in this one.
    pub after: String,
    /// The same in a sentence, which also names a material of each.
    pub text: String,
}

/// A cause, its subject, and both sides.
type Difference = (BatchBreak, String, [String; 2]);

/// What tells the runs of one command apart: a material, a program, an arena, and whether it mirrors and fades.
type RunKey = (u32, usize, (u32, IndexType), [bool; 2]);

/// A draw, the index of its command, and the material that names it.
type Batch<'a> = (&'a Draw, usize, u32);

/// Follows the draws of one script.
#[derive(Default)]
pub(crate) struct Breaks<'a> {
    last: Option<Batch<'a>>,
    /// The last batch of each run of that command.
    runs: BTreeMap<RunKey, u32>,
}

impl<'a> Breaks<'a> {
    pub fn next(&mut self, batch: u32, next @ (draw, command, material): Batch<'a>, scene: &Scene) -> BatchExplanation {
        let name = |material: u32| scene.materials.data[material].name.clone();
        let last = self.last.replace(next);
        let before = last.filter(|&(_, other, _)| other == command).map(|(before, ..)| before);
        if before.is_none() {
            self.runs.clear();
        }
        let key = |arena| (draw.call.material, draw.call.program, arena, [draw.mirrored, draw.call.patches.fades]);
        let alike = draw.geometry.arena().and_then(|arena| self.runs.insert(key(arena), batch));
        let materials = [last.map(|(.., before)| name(before)).unwrap_or_default(), name(material)];
        let opening = format!("batch {batch} (material {:?})", materials[1]);
        let explain = |(cause, subject, [before, after]): Difference, text| BatchExplanation {
            cause,
            subject,
            before,
            after,
            text,
        };
        let Some(before) = before else {
            let text = format!("{opening} is the first of its command");
            return explain((BatchBreak::NewCommand, "material".into(), materials), text);
        };
        let opening = format!("{opening} cannot join batch {} (material {:?})", batch - 1, materials[0]);
        let Some(found) = difference([before, draw], scene) else {
            let text = format!("{opening}: the sort order has something between them that this pass does not draw");
            return explain((BatchBreak::SortOrder, "material".into(), materials), text);
        };
        let (_, subject, [was, is]) = &found;
        let text = format!("{opening}: {subject} is {is:?}, and was {was:?}");
        match alike.filter(|alike| alike + 1 < batch) {
            Some(alike) => explain(
                (BatchBreak::SortOrder, "material".into(), materials),
                format!("{text}; it is like batch {alike}, but the sort order parts them"),
            ),
            None => explain(found, text),
        }
    }
}

fn differ(cause: BatchBreak, subject: &str, sides: [String; 2]) -> Option<Difference> {
    (sides[0] != sides[1]).then(|| (cause, subject.into(), sides))
}

fn difference(draws: [&Draw; 2], scene: &Scene) -> Option<Difference> {
    let materials @ [a, b] = draws.map(|draw| &scene.materials.data[draw.call.material]);
    let shaders = materials.map(|data| data.shader.info().name.clone());
    let choose = |sides: [bool; 2], [yes, no]: [&str; 2]| sides.map(|side| if side { yes } else { no }.to_owned());
    let keyword = |&keyword: &Id| {
        let sides = draws.map(|draw| a.shader.info().keywords_of(draw.call.program).any(|other| other == keyword));
        differ(BatchBreak::Keyword, keyword.name(), choose(sides, ["on", "off"]))
    };
    let mut state = draws[0].state.described().into_iter().zip(draws[1].state.described());
    let page = |draw: &Draw| match draw.call.page {
        Some(Page::Resident(page)) => page.to_string(),
        Some(Page::Copied(offset)) => format!("the copies at {offset}"),
        None => String::new(),
    };
    let (windings, fades) = (draws.map(|draw| draw.mirrored), draws.map(|draw| draw.call.patches.fades));
    let hashes = [0, 1].map(|side| materials[side].shader.info().programs[draws[side].call.program].code_hash);
    let code = || match a.shader == b.shader {
        _ if hashes[0].is_some() && hashes[0] == hashes[1] => None,
        true => a.shader.info().keywords.iter().find_map(keyword),
        false => Some((BatchBreak::Shader, "shader".into(), shaders)),
    };
    differ(BatchBreak::Queue, "queue", materials.map(|data| data.queue.to_string()))
        .or_else(code)
        .or_else(|| state.find_map(|((part, was), (_, is))| differ(BatchBreak::RenderState, part, [was, is])))
        .or_else(|| geometry_difference(draws, scene))
        .or_else(|| differ(BatchBreak::Mirroring, "transform", choose(windings, ["mirrored", "not mirrored"])))
        .or_else(|| differ(BatchBreak::CrossFade, "cross-fade", choose(fades, ["on", "off"])))
        .or_else(|| binding_difference(materials, draws[0].call.program))
        .or_else(|| differ(BatchBreak::MaterialPage, "material page", draws.map(page)))
}

fn geometry_difference(draws: [&Draw; 2], scene: &Scene) -> Option<Difference> {
    let attributes = |draw: &Draw| {
        let formats = (0u32..).zip(*draw.geometry.vertices(scene).0).filter_map(|(at, format)| Some((at, format?)));
        let name = |at| match bytemuck::checked::try_cast::<u32, Semantic>(at) {
            Ok(semantic) => format!("{semantic:?}"),
            Err(_) => if at as usize == JOINTS { "Joints" } else { "Weights" }.into(),
        };
        Vec::from_iter(formats.map(|(at, format)| format!("{} {format:?}", name(at)))).join(", ")
    };
    let arenas = [draws[0].geometry.arena()?, draws[1].geometry.arena()?];
    let parts = [
        ("vertex layout", draws.map(attributes)),
        ("topology", draws.map(|draw| format!("{:?}", draw.geometry.vertices(scene).1))),
        ("index type", arenas.map(|(_, index_type)| format!("{index_type:?}"))),
        ("geometry buffer", arenas.map(|(arena, _)| arena.to_string())),
    ];
    parts.into_iter().find_map(|(subject, sides)| differ(BatchBreak::VertexLayout, subject, sides))
}

fn binding_difference(materials @ [a, b]: [&MaterialData; 2], program: usize) -> Option<Difference> {
    let shader = a.shader.info();
    let at = *shader.programs[program].resources.iter().find(|&&at| !a.binds_like(b, at))?;
    let bindings = materials.map(|data| data.given(at));
    let sides = match bindings {
        [Some(Binding::Texture(texture, one)), Some(Binding::Texture(same, other))] if texture == same => {
            [one, other].map(|sampler| format!("{} with {sampler:?}", texture.info().name))
        }
        _ => bindings.map(|binding| binding.map_or("the global one", Binding::name).into()),
    };
    let resource = &shader.resources[at];
    let cause = if resource.kind == ResourceKind::Buffer { BatchBreak::Buffer } else { BatchBreak::Texture };
    Some((cause, resource.name.name().into(), sides))
}
