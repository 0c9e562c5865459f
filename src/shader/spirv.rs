//! The structural check of a SPIR-V module, which reflects it on the way and runs before the driver sees it.
//!
//! It refuses truncated and malformed modules, and capabilities that the device was not created with. What the
//! code computes is trusted.

use rustc_hash::{FxHashMap, FxHashSet};
use spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, MAGIC_NUMBER, Op, Scope};

use super::ShaderSupport;
use super::constants::Constants;
use super::reflection::{Reflection, Variable};
use super::type_sizes::TypeSizes;
use super::varyings::OutputLocations;
use crate::base::{Result, ensure, fail};

pub(super) const HEADER_WORDS: usize = 5;
const MAX_BYTES: usize = 64 << 20;
/// The most that the specification has every consumer take. A driver allocates for each id below a module's bound.
const MAX_BOUND: u32 = 0x3F_FFFF;
/// A sound module has one or two, and far fewer words in its entry point. Patching adds to both.
const MAX_POSITIONS: usize = 16;
const MAX_ENTRY_POINT_WORDS: usize = 1 << 15;

/// A module that passed the check.
pub(super) struct Module {
    /// The code, with its position output made invariant, so that passes which share a transform agree in depth.
    pub words: Vec<u32>,
    pub entry_point: String,
    pub variables: Vec<Variable>,
    /// The (set, binding) of each resource that the code touches.
    pub used: FxHashSet<(u32, u32)>,
    /// Those of the textures that it reads through a depth comparison. Slang does not say so in their types.
    pub compared: FxHashSet<(u32, u32)>,
    pub writes_point_size: bool,
    pub writes_depth: bool,
    pub discards: bool,
    /// The location after those of all its outputs.
    pub free_output: u32,
    /// A compute shader's threads along each axis.
    pub workgroup: [u32; 3],
}

impl Module {
    pub fn parse(bytes: &[u8], stage: ExecutionModel, support: &ShaderSupport) -> Result<Self> {
        let size = bytes.len();
        ensure!(size <= MAX_BYTES, LimitExceeded, "the SPIR-V has {size} bytes; the limit is {MAX_BYTES}");
        let magic = MAGIC_NUMBER.to_ne_bytes();
        ensure!(
            magic.starts_with(&bytes[..size.min(4)]),
            InvalidShader,
            "this is not SPIR-V: the magic number is wrong"
        );
        let whole = size > HEADER_WORDS * 4 && size.is_multiple_of(4);
        ensure!(whole, InvalidShader, "the SPIR-V is truncated: it has {size} bytes");
        let mut words: Vec<u32> = bytemuck::pod_collect_to_vec(bytes);
        let known = (0x1_0000..=0x1_0600).contains(&words[1]);
        ensure!(known, InvalidShader, "the SPIR-V has version {:#x}, but 1.0 to 1.6 is needed", words[1]);

        let bound = words[3];
        ensure!(bound <= MAX_BOUND, InvalidShader, "the SPIR-V is damaged: the bound of its ids is {bound}");

        let mut scan = Scan { bound, ..Scan::default() };
        let (mut at, mut declarations_end) = (HEADER_WORDS, HEADER_WORDS);
        while at < words.len() {
            let length = (words[at] >> 16) as usize;
            ensure!(length > 0, InvalidShader, "the SPIR-V is damaged: the instruction at word {at} has no length");
            let Some(instruction) = words.get(at..at + length) else {
                fail!(InvalidShader, "the SPIR-V is truncated inside the instruction at word {at}");
            };
            scan.visit(at, instruction, stage, support)?;
            at += length;
            if scan.defined.is_empty() {
                declarations_end = at;
            }
        }
        scan.finish()?;
        let reflection = Reflection::new(&words[HEADER_WORDS..declarations_end], &scan.constants)?;

        for (at, decoration) in scan.positions.iter().rev() {
            if !scan.invariants.contains(decoration) {
                words.splice(*at..*at, decoration.iter().copied());
            }
        }
        let place = |id| Some((scan.sets.get(id).copied().unwrap_or(0), *scan.bindings.get(id)?));
        Ok(Self {
            words,
            used: scan.touched.iter().filter_map(place).collect(),
            compared: scan.compared.iter().filter_map(place).collect(),
            writes_point_size: scan.point_sizes.iter().any(|pointer| scan.touched.contains(pointer)),
            writes_depth: scan.writes_depth,
            discards: scan.discards,
            free_output: scan.outputs.end,
            workgroup: scan.workgroup_ids.map_or(scan.workgroup, |ids| ids.map(|id| scan.constant(id))),
            entry_point: reflection.entry_point,
            variables: reflection.variables,
        })
    }
}

#[derive(Default)]
struct Scan {
    bound: u32,
    types: TypeSizes,
    entry_points: usize,
    in_function: bool,
    writes_depth: bool,
    discards: bool,
    defined: FxHashSet<u32>,
    /// The entry point, and every function that is called.
    called: Vec<u32>,
    touched: FxHashSet<u32>,
    /// The variable that each loaded value came from.
    origins: FxHashMap<u32, u32>,
    compared: Vec<u32>,
    sets: FxHashMap<u32, u32>,
    bindings: FxHashMap<u32, u32>,
    /// Where each Position decoration stands, and the instruction that makes its target invariant.
    positions: Vec<(usize, Vec<u32>)>,
    invariants: Vec<Vec<u32>>,
    constants: Constants,
    /// The type that each pointer type, and each variable, points at.
    pointees: FxHashMap<u32, u32>,
    /// The block type and the member that is the point size, and the pointers to the point size.
    point_size_member: Option<(u32, u32)>,
    point_sizes: Vec<u32>,
    workgroup: [u32; 3],
    workgroup_ids: Option<[u32; 3]>,
    outputs: OutputLocations,
}

impl Scan {
    fn visit(&mut self, at: usize, instruction: &[u32], stage: ExecutionModel, support: &ShaderSupport) -> Result<()> {
        const POSITION: [u32; 2] = [Decoration::BuiltIn as u32, BuiltIn::Position as u32];
        const INVARIANT: u32 = Decoration::Invariant as u32;
        let opcode = instruction[0] & 0xFFFF;
        let Some(op) = Op::from_u32(opcode) else {
            fail!(InvalidShader, "the SPIR-V is damaged: word {at} has the unknown opcode {opcode}");
        };
        self.check_place(op, &instruction[1..])?;
        if self.defined.is_empty() {
            self.constants.follow(op, &instruction[1..]);
        }
        self.follow_built_ins(op, &instruction[1..]);
        self.follow_comparisons(op, &instruction[1..]);
        self.outputs.follow(op, &instruction[1..], &self.constants);
        self.discards |= matches!(op, Op::Kill | Op::TerminateInvocation | Op::DemoteToHelperInvocation);
        match (op, &instruction[1..]) {
            (Op::Capability, &[number]) => support.expect_capability(number)?,
            (Op::GroupNonUniformElect, _) => support.expect_subgroups(stage)?,
            (Op::ControlBarrier, &[scope, ..]) if self.constant(scope) == Scope::Subgroup as u32 => {
                support.expect_subgroups(stage)?
            }
            (Op::EntryPoint, &[model, function, ..]) => {
                ensure!(model == stage as u32, InvalidShader, "the SPIR-V has an entry point of another stage");
                self.entry_points += 1;
                self.called.push(function);
            }
            (Op::Decorate, &[id, kind, set]) if kind == Decoration::DescriptorSet as u32 => {
                self.sets.insert(id, set);
            }
            (Op::Decorate, &[id, kind, binding]) if kind == Decoration::Binding as u32 => {
                self.bindings.insert(id, binding);
            }
            (Op::Decorate, [_, rest @ ..]) | (Op::MemberDecorate, [_, _, rest @ ..]) => {
                if rest == POSITION {
                    let target = &instruction[1..instruction.len() - 2];
                    self.positions.push((at, [&[instruction[0] - (1 << 16)], target, &[INVARIANT]].concat()));
                } else if rest == [INVARIANT] {
                    self.invariants.push(instruction.to_vec());
                }
            }
            (Op::Function, &[_, function, ..]) => {
                self.in_function = true;
                self.defined.insert(function);
            }
            (Op::FunctionEnd, _) => self.in_function = false,
            (Op::FunctionCall, [_, _, function, arguments @ ..]) => {
                self.called.push(*function);
                self.touched.extend(arguments);
            }
            (Op::CopyMemory, &[target, source, ..]) => self.touched.extend([target, source]),
            (Op::Store, &[pointer, ..])
            | (
                Op::Load | Op::AccessChain | Op::InBoundsAccessChain | Op::ArrayLength | Op::CopyObject,
                &[_, _, pointer, ..],
            ) => {
                self.touched.insert(pointer);
            }
            _ => {}
        }
        Ok(())
    }

    /// Holds declarations before the functions, and the ids of types, variables, functions and labels below the bound.
    fn check_place(&mut self, op: Op, operands: &[u32]) -> Result<()> {
        let is_type = (Op::TypeVoid..=Op::TypeFunction).contains(&op);
        let id = match op {
            Op::Function | Op::Variable | Op::Constant => operands.get(1),
            _ => operands.first().filter(|_| is_type || op == Op::Label),
        };
        let (bound, is_below) = (self.bound, id.is_none_or(|&id| id < self.bound));
        ensure!(is_below, InvalidShader, "the SPIR-V is damaged: an id of Op{op:?} passes the bound of {bound}");
        let is_few = self.positions.len() <= MAX_POSITIONS;
        ensure!(is_few, InvalidShader, "the SPIR-V is damaged: it has more than {MAX_POSITIONS} positions");
        let is_short = op != Op::EntryPoint || operands.len() <= MAX_ENTRY_POINT_WORDS;
        ensure!(is_short, InvalidShader, "the SPIR-V is damaged: its entry point has {} words", operands.len());
        if self.defined.is_empty() {
            return self.types.visit(op, operands);
        }
        let is_late = is_type || matches!(op, Op::Capability | Op::EntryPoint | Op::Decorate | Op::MemberDecorate);
        ensure!(!is_late, InvalidShader, "the SPIR-V is damaged: an Op{op:?} comes after a function");
        Ok(())
    }

    /// Finds the point size, the workgroup's size, and whether fragments give their own depth.
    fn follow_built_ins(&mut self, op: Op, operands: &[u32]) {
        const BUILT_IN: u32 = Decoration::BuiltIn as u32;
        const POINT_SIZE: u32 = BuiltIn::PointSize as u32;
        const LOCAL_SIZE: u32 = ExecutionMode::LocalSize as u32;
        const LOCAL_SIZE_ID: u32 = ExecutionMode::LocalSizeId as u32;
        const DEPTH_REPLACING: u32 = ExecutionMode::DepthReplacing as u32;
        match (op, operands) {
            (Op::ExecutionMode, &[_, DEPTH_REPLACING]) => self.writes_depth = true,
            (Op::ExecutionMode, &[_, LOCAL_SIZE, x, y, z]) => self.workgroup = [x, y, z],
            (Op::ExecutionModeId, &[_, LOCAL_SIZE_ID, x, y, z]) => self.workgroup_ids = Some([x, y, z]),
            (Op::Decorate, &[variable, BUILT_IN, POINT_SIZE]) => self.point_sizes.push(variable),
            (Op::MemberDecorate, &[block, member, BUILT_IN, POINT_SIZE]) => {
                self.point_size_member = Some((block, member))
            }
            (Op::TypePointer, &[id, _, pointee]) => drop(self.pointees.insert(id, pointee)),
            (Op::Variable, &[ty, id, ..]) => self.pointees.extend(self.pointees.get(&ty).map(|&pointee| (id, pointee))),
            (Op::AccessChain, &[_, pointer, base, index]) => {
                let member = self.pointees.get(&base).map(|&block| (block, self.constant(index)));
                self.point_sizes.extend((member.is_some() && member == self.point_size_member).then_some(pointer));
            }
            _ => {}
        }
    }

    fn follow_comparisons(&mut self, op: Op, operands: &[u32]) {
        let &[_, result, source, ..] = operands else { return };
        let origin = || self.origins.get(&source).copied().unwrap_or(source);
        match op {
            Op::Load | Op::SampledImage | Op::CopyObject => drop(self.origins.insert(result, origin())),
            Op::ImageSampleDrefImplicitLod
            | Op::ImageSampleDrefExplicitLod
            | Op::ImageSampleProjDrefImplicitLod
            | Op::ImageSampleProjDrefExplicitLod
            | Op::ImageDrefGather => self.compared.push(origin()),
            _ => {}
        }
    }

    fn constant(&self, id: u32) -> u32 {
        self.constants.get(id).unwrap_or(0)
    }

    fn finish(&self) -> Result<()> {
        let complete = !self.in_function && !self.defined.is_empty();
        let complete = complete && self.called.iter().all(|function| self.defined.contains(function));
        ensure!(complete, InvalidShader, "the SPIR-V is truncated: it ends before its functions do");
        let count = self.entry_points;
        ensure!(count == 1, InvalidShader, "the SPIR-V has {count} entry points, but exactly one is needed");
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Slang's work. Like HLSL, it has no way to say that the position is invariant.
    const VERTEX: &[u8] = include_bytes!("../../cli/tests/cli/slang/vertex.spv");

    fn parse(bytes: &[u8]) -> Result<Module> {
        Module::parse(bytes, ExecutionModel::Vertex, &ShaderSupport::of_any_device())
    }

    /// What each instruction that ends in these words decorates.
    fn decorated(words: &[u32], decoration: &[u32]) -> Vec<Vec<u32>> {
        let mut rest = &words[HEADER_WORDS..];
        let instructions = std::iter::from_fn(|| rest.split_off(..(rest.first()? >> 16) as usize));
        let targets = instructions.filter_map(|instruction| match Op::from_u32(instruction[0] & 0xFFFF) {
            Some(Op::Decorate) => Some(instruction[1..].split_at(1)),
            Some(Op::MemberDecorate) => Some(instruction[1..].split_at(2)),
            _ => None,
        });
        targets.filter(|(_, given)| *given == decoration).map(|(target, _)| target.into()).collect()
    }

    fn compile(language: &str, source: &str) -> Vec<u8> {
        use std::process::{Command, Stdio};
        let mut glslc = Command::new("glslc");
        glslc
            .args(["-x", language, "-fshader-stage=vert", "-o", "-", "-"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut glslc = glslc.spawn().expect("glslc is not on PATH; run the tests through `cargo xtask exec`");
        std::io::Write::write_all(&mut glslc.stdin.take().unwrap(), source.as_bytes()).unwrap();
        glslc.wait_with_output().unwrap().stdout
    }

    #[test]
    fn a_position_is_made_invariant_once_in_every_language() {
        let glsl = compile("glsl", "#version 450\nvoid main() { gl_Position = vec4(1); }");
        let hlsl = compile("hlsl", "float4 main() : SV_Position { return 1; }");
        let invariants = |words: &[u32]| decorated(words, &[Decoration::Invariant as u32]);
        for module in [&glsl, &hlsl, VERTEX] {
            let words: Vec<u32> = bytemuck::pod_collect_to_vec(module);
            let positions = decorated(&words, &[Decoration::BuiltIn as u32, BuiltIn::Position as u32]);
            assert_eq!((positions.len(), invariants(&words).len()), (1, 0));
            let patched = parse(module).unwrap().words;
            assert_eq!(invariants(&patched), positions);
            assert_eq!(parse(bytemuck::cast_slice(&patched)).unwrap().words, patched);
        }
    }

    #[test]
    fn a_truncated_module_is_refused() {
        let words: Vec<u32> = bytemuck::pod_collect_to_vec(VERTEX);
        let mut accepted = Vec::new();
        for size in 0..VERTEX.len() {
            match parse(&VERTEX[..size]) {
                Ok(_) => accepted.push(size),
                Err(error) => assert!(error.message().contains("truncated"), "{size}: {error}"),
            }
        }
        assert_eq!(accepted, [0; 0], "of {} words", words.len());
    }
}
