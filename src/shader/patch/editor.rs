//! Adds declarations and code to a SPIR-V module that has passed the structural check.

use spirv::{BuiltIn, Capability, Decoration, Op, StorageClass};

use crate::base::{Result, fail};
use crate::shader::spirv::HEADER_WORDS;

/// The header's words for the version, and for the first id that is free.
const VERSION: usize = 1;
const BOUND: usize = 3;

#[derive(Clone)]
pub(super) struct Instruction(pub Op, pub Vec<u32>);

pub(super) struct Editor {
    header: Vec<u32>,
    /// From the capabilities to the decorations.
    pub head: Vec<Instruction>,
    /// Types, constants and variables.
    pub globals: Vec<Instruction>,
    pub functions: Vec<Instruction>,
    /// Where the entry point's interface starts, among its operands.
    interface: usize,
}

impl Editor {
    pub fn new(words: &[u32]) -> Result<Self> {
        let (header, mut rest) = words.split_at(HEADER_WORDS);
        let mut head: Vec<_> = std::iter::from_fn(|| {
            let (first, operands) = rest.split_off(..(rest.first()? >> 16) as usize)?.split_first()?;
            Some(Instruction(Op::from_u32(first & 0xFFFF)?, operands.to_vec()))
        })
        .collect();
        let is_global =
            |op| (Op::TypeVoid..=Op::TypeForwardPointer).contains(&op) || op == Op::Line || op == Op::NoLine;
        let globals = head.iter().position(|Instruction(op, _)| is_global(*op)).unwrap_or(0);
        let functions = head.iter().position(|Instruction(op, _)| *op == Op::Function).unwrap_or(0);
        // The last word of a string ends in a zero.
        let entry = head[..globals].iter().find(|Instruction(op, _)| *op == Op::EntryPoint);
        let name = entry.and_then(|Instruction(_, operands)| operands.iter().skip(2).position(|word| word >> 24 == 0));
        let Some(name) = name.filter(|_| globals < functions && header[BOUND] < u32::MAX / 2) else {
            fail!(InvalidShader, "the SPIR-V is damaged: its sections are out of order");
        };
        let (functions, globals) = (head.split_off(functions), head.split_off(globals));
        Ok(Self { header: header.to_vec(), head, globals, functions, interface: name + 3 })
    }

    pub fn finish(self) -> Vec<u32> {
        let mut words = self.header;
        for Instruction(op, operands) in [self.head, self.globals, self.functions].into_iter().flatten() {
            words.push((operands.len() as u32 + 1) << 16 | op as u32);
            words.extend(operands);
        }
        words
    }

    pub fn id(&mut self) -> u32 {
        self.header[BOUND] += 1;
        self.header[BOUND] - 1
    }

    pub fn require(&mut self, capabilities: &[Capability], extension: &str) {
        let mut name = extension.as_bytes().to_vec();
        name.resize((name.len() + 1).next_multiple_of(4), 0);
        let at = self.head.partition_point(|Instruction(op, _)| *op == Op::Capability);
        let capabilities = capabilities.iter().map(|&capability| Instruction(Op::Capability, vec![capability as u32]));
        let extension = Instruction(Op::Extension, bytemuck::pod_collect_to_vec(&name));
        self.head.splice(at..at, capabilities.chain([extension]));
    }

    pub fn decorate(&mut self, id: u32, decoration: Decoration, values: &[u32]) {
        self.head.push(Instruction(Op::Decorate, [&[id, decoration as u32], values].concat()));
    }

    /// The ids that have a decoration with this value.
    pub fn decorated(&self, decoration: Decoration, value: u32) -> impl Iterator<Item = u32> {
        self.head.iter().filter_map(move |Instruction(op, operands)| match (op, &operands[..]) {
            (Op::Decorate, &[id, kind, given]) if (kind, given) == (decoration as u32, value) => Some(id),
            _ => None,
        })
    }

    /// The pointer type of a variable of this class.
    pub fn find_variable(&self, id: u32, class: StorageClass) -> Option<u32> {
        self.globals.iter().find_map(|Instruction(op, operands)| match (op, &operands[..]) {
            (Op::Variable, &[pointer, own, storage, ..]) if (own, storage) == (id, class as u32) => Some(pointer),
            _ => None,
        })
    }

    /// The type that a pointer type points at.
    pub fn pointee(&self, pointer: u32) -> Option<u32> {
        self.globals.iter().find_map(|Instruction(op, operands)| match (op, &operands[..]) {
            (Op::TypePointer, &[id, _, pointee]) if id == pointer => Some(pointee),
            _ => None,
        })
    }

    /// A type that may be declared only once.
    pub fn plain_type(&mut self, op: Op, operands: &[u32]) -> u32 {
        let known = self.globals.iter().find(|other| other.0 == op && other.1.get(1..) == Some(operands));
        known.map(|known| known.1[0]).unwrap_or_else(|| self.new_type(op, operands))
    }

    pub fn new_type(&mut self, op: Op, operands: &[u32]) -> u32 {
        let id = self.id();
        self.globals.push(Instruction(op, [&[id], operands].concat()));
        id
    }

    pub fn uint(&mut self) -> u32 {
        self.plain_type(Op::TypeInt, &[32, 0])
    }

    pub fn constant(&mut self, value: u32) -> u32 {
        let (uint, id) = (self.uint(), self.id());
        self.globals.push(Instruction(Op::Constant, vec![uint, id, value]));
        id
    }

    pub fn variable(&mut self, class: StorageClass, ty: u32) -> u32 {
        let (pointer, id) = (self.new_type(Op::TypePointer, &[class as u32, ty]), self.id());
        self.globals.push(Instruction(Op::Variable, vec![pointer, id, class as u32]));
        // Before SPIR-V 1.4, an entry point lists only its inputs and outputs.
        if matches!(class, StorageClass::Input | StorageClass::Output) || self.header[VERSION] >= 0x1_0400 {
            self.expose(id);
        }
        id
    }

    fn entry_point(&mut self) -> &mut Vec<u32> {
        let entry = self.head.iter_mut().find(|Instruction(op, _)| *op == Op::EntryPoint);
        &mut entry.expect("it was found when the module was split").1
    }

    fn expose(&mut self, variable: u32) {
        let (interface, operands) = (self.interface, self.entry_point());
        operands.extend((!operands[interface..].contains(&variable)).then_some(variable));
    }

    /// Takes a variable that nothing uses any more out of the entry point's interface.
    pub fn hide(&mut self, variable: u32) {
        let (interface, operands) = (self.interface, self.entry_point());
        operands.extract_if(interface.., |id| *id == variable).for_each(drop);
    }

    /// The input that has this decoration, which is declared where the module lacks it.
    fn input(&mut self, ty: u32, decoration: Decoration, value: u32) -> u32 {
        let known = self.decorated(decoration, value).find(|&id| self.find_variable(id, StorageClass::Input).is_some());
        let id = known.unwrap_or_else(|| {
            let id = self.variable(StorageClass::Input, ty);
            self.decorate(id, decoration, &[value]);
            id
        });
        self.expose(id);
        id
    }

    pub fn vertex_input(&mut self, location: u32) -> u32 {
        let uint = self.uint();
        self.input(uint, Decoration::Location, location)
    }

    pub fn built_in_input(&mut self, ty: u32, built_in: BuiltIn) -> u32 {
        self.input(ty, Decoration::BuiltIn, built_in as u32)
    }

    fn varying(&mut self, class: StorageClass, location: u32, component: u32) -> u32 {
        let uint = self.uint();
        let id = self.variable(class, uint);
        self.decorate(id, Decoration::Location, &[location]);
        self.decorate(id, Decoration::Component, &[component]);
        self.decorate(id, Decoration::Flat, &[]);
        id
    }

    pub fn varying_input(&mut self, location: u32, component: u32) -> u32 {
        self.varying(StorageClass::Input, location, component)
    }

    /// Copies each of these vertex inputs to its component of a varying.
    pub fn forward(&mut self, inputs: &[(u32, u32)], varying: u32) {
        self.run_first(|editor| {
            for &(location, component) in inputs {
                let (input, uint) = (editor.vertex_input(location), editor.uint());
                let output = editor.varying(StorageClass::Output, varying, component);
                let value = editor.compute(Op::Load, uint, &[input]);
                editor.add(Op::Store, &[output, value]);
            }
        });
    }

    /// Appends an instruction to the functions.
    pub fn add(&mut self, op: Op, operands: &[u32]) {
        self.functions.push(Instruction(op, operands.to_vec()));
    }

    /// The same, for one that has a result.
    pub fn compute(&mut self, op: Op, ty: u32, operands: &[u32]) -> u32 {
        let id = self.id();
        self.add(op, &[&[ty, id], operands].concat());
        id
    }

    /// Makes a new entry point, which runs what `write` adds and then calls the old one. It takes over the old one's
    /// name, or a translation to Metal would have two functions called `main0`.
    pub fn run_first(&mut self, write: impl FnOnce(&mut Self)) {
        let void = self.plain_type(Op::TypeVoid, &[]);
        let signature = self.plain_type(Op::TypeFunction, &[void]);
        let (new, label) = (self.compute(Op::Function, void, &[0, signature]), self.id());
        self.add(Op::Label, &[label]);
        write(self);
        let old = std::mem::replace(&mut self.entry_point()[1], new);
        self.compute(Op::FunctionCall, void, &[old]);
        self.add(Op::Return, &[]);
        self.add(Op::FunctionEnd, &[]);
        for Instruction(op, operands) in &mut self.head {
            if let (Op::ExecutionMode | Op::ExecutionModeId | Op::Name, [function, ..]) = (op, &mut operands[..])
                && *function == old
            {
                *function = new;
            }
        }
    }
}
