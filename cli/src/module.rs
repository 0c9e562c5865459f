//! Reads facts out of a SPIR-V module that the compiler has just written, and moves its inputs.

use std::collections::{BTreeMap, BTreeSet};

use spirv::{BuiltIn, Decoration, Op, StorageClass};

const HEADER_WORDS: usize = 5;
/// Beyond the locations of any vertex stage's outputs.
const UNFED_LOCATION: u32 = 1024;
/// How the includes take an instance apart: its object's bits, and the shift to its material's.
const OBJECT_MASK: u32 = 0x3F_FFFF;
const MATERIAL_SHIFT: u32 = 22;
const MATERIAL_SET: u32 = 1;
/// The sets and bindings of the blocks that the library fills in: the view, the globals and the materials.
const FILLED_BLOCKS: [(u32, u32); 3] = [(0, 0), (0, 1), (MATERIAL_SET, 0)];

/// By subscript, such as `[1]`: the compiler splits an array in a struct into its elements, and drops unread ones. A
/// whole variable has an empty subscript.
pub type Locations = BTreeMap<String, u32>;

pub struct Module(Vec<(Option<Op>, Vec<u32>)>);

impl Module {
    pub fn new(bytes: &[u8]) -> Self {
        let words: Vec<u32> =
            bytes.as_chunks().0.iter().skip(HEADER_WORDS).map(|&word| u32::from_ne_bytes(word)).collect();
        let mut rest = &words[..];
        let instructions = std::iter::from_fn(|| rest.split_off(..(rest.first()? >> 16) as usize)?.split_first());
        Self(instructions.map(|(first, rest)| (Op::from_u32(first & 0xFFFF), rest.into())).collect())
    }

    fn all(&self, wanted: Op) -> impl Iterator<Item = &[u32]> {
        self.0.iter().filter(move |(op, _)| *op == Some(wanted)).map(|(_, operands)| &operands[..])
    }

    /// The ids that have this decoration, each with its value.
    fn decorated(&self, kind: Decoration) -> impl Iterator<Item = (u32, u32)> {
        self.all(Op::Decorate).filter_map(move |operands| match *operands {
            [id, given, value] if given == kind as u32 => Some((id, value)),
            _ => None,
        })
    }

    /// The inputs or the outputs, each with its location.
    fn located(&self, class: StorageClass) -> impl Iterator<Item = (u32, u32)> {
        let is_of_class =
            move |id| self.all(Op::Variable).any(|variable| variable.get(1..3) == Some(&[id, class as u32]));
        self.decorated(Decoration::Location).filter(move |&(id, _)| is_of_class(id))
    }

    /// The input or output of this name: the id, the subscript and the location of each of its parts.
    fn named(&self, class: StorageClass, name: &str) -> impl Iterator<Item = (u32, String, u32)> {
        self.located(class).filter_map(move |(id, location)| {
            let words = self.all(Op::Name).find_map(|operands| operands.strip_prefix(&[id]))?;
            let subscript = text(words)?.strip_prefix(name)?.to_owned();
            (subscript.is_empty() || subscript.starts_with('[')).then_some((id, subscript, location))
        })
    }

    pub fn output_locations(&self, name: &str) -> Locations {
        self.named(StorageClass::Output, name).map(|(_, subscript, location)| (subscript, location)).collect()
    }

    /// Gives the named inputs of the module in `bytes` the locations of these outputs.
    pub fn move_inputs(bytes: &mut [u8], moves: &[(&str, &Locations)]) {
        let (module, mut locations) = (Self::new(bytes), BTreeMap::new());
        for (name, output) in moves {
            for (id, subscript, _) in module.named(StorageClass::Input, name) {
                // A part with no like among the output's gets a location that the library will refuse.
                locations.insert(id, output.get(&subscript).copied().unwrap_or(UNFED_LOCATION + id));
            }
        }
        let mut end = HEADER_WORDS;
        for (op, operands) in &module.0 {
            end += 1 + operands.len();
            if let (Some(Op::Decorate), &[id, kind, _]) = (op, &operands[..])
                && let Some(location) = locations.get(&id).filter(|_| kind == Decoration::Location as u32)
            {
                bytes.as_chunks_mut().0[end - 1] = location.to_ne_bytes();
            }
        }
    }

    /// The name of a matrix with this order, in a block that the library fills in and the module reads.
    pub fn filled_matrix(&self, order: Decoration) -> Option<String> {
        let is_read = |id| {
            let mut reads = self.all(Op::AccessChain).chain(self.all(Op::Load));
            reads.any(|operands| operands.get(2) == Some(&id))
        };
        let is_filled = |id| {
            let value = |kind| self.decorated(kind).find(|&(other, _)| other == id).map(|(_, value)| value);
            let place = value(Decoration::DescriptorSet).zip(value(Decoration::Binding));
            place.is_some_and(|place| FILLED_BLOCKS.contains(&place))
        };
        // A type comes after its parts, and a variable after its type.
        let mut types = BTreeSet::new();
        for (op, operands) in self.0.iter().rev() {
            match (op, &operands[..]) {
                (Some(Op::Variable), &[pointer, id, ..]) if is_filled(id) && is_read(id) => types.extend([pointer]),
                (Some(Op::TypePointer), &[id, _, part]) | (Some(Op::TypeArray), &[id, part, _])
                    if types.contains(&id) =>
                {
                    types.extend([part])
                }
                (Some(Op::TypeStruct), [id, members @ ..]) if types.contains(id) => {
                    types.extend(members.iter().copied())
                }
                _ => {}
            }
        }
        let member = self.all(Op::MemberDecorate).find_map(|operands| match *operands {
            [ty, member, given] if given == order as u32 && types.contains(&ty) => Some([ty, member]),
            _ => None,
        })?;
        text(self.all(Op::MemberName).find_map(|operands| operands.strip_prefix(&member))?)
    }

    /// Whether the built-in instance index, as it comes, selects an object or a material in either stage.
    pub fn takes_index_for_instance(&self, fragment: Option<&Self>) -> bool {
        let built_in = self.decorated(Decoration::BuiltIn).filter(|&(_, kind)| kind == BuiltIn::InstanceIndex as u32);
        let copies = self.copies_of(built_in.map(|(id, _)| id).collect());
        let passed =
            |location| self.located(StorageClass::Output).any(|(id, at)| at == location && copies.contains(&id));
        self.uses_as_instance(&copies)
            || fragment.is_some_and(|fragment| {
                let inputs = fragment.located(StorageClass::Input).filter(|&(_, location)| passed(location));
                fragment.uses_as_instance(&fragment.copies_of(inputs.map(|(id, _)| id).collect()))
            })
    }

    /// These ids, and every value and variable that gets one of them unchanged.
    fn copies_of(&self, mut ids: BTreeSet<u32>) -> BTreeSet<u32> {
        let (mut parameters, mut function) = (BTreeMap::<u32, Vec<u32>>::new(), 0);
        for (op, operands) in &self.0 {
            match (op, &operands[..]) {
                (Some(Op::Function), &[_, id, ..]) => function = id,
                (Some(Op::FunctionParameter), &[_, id]) => parameters.entry(function).or_default().push(id),
                _ => {}
            }
        }
        let mut moves = Vec::new();
        for (op, operands) in &self.0 {
            match (op, &operands[..]) {
                (Some(Op::Load | Op::CopyObject | Op::Bitcast), &[_, to, from, ..])
                | (Some(Op::Store), &[to, from, ..]) => moves.push((from, to)),
                (Some(Op::FunctionCall), [_, _, function, arguments @ ..]) => {
                    moves.extend(arguments.iter().copied().zip(parameters.get(function).into_iter().flatten().copied()))
                }
                _ => {}
            }
        }
        // A variable that is assigned twice may hold something else when it is read.
        let stores = |id| self.all(Op::Store).filter(|store| store.first() == Some(&id)).count();
        while let Some(&(_, to)) =
            moves.iter().find(|(from, to)| ids.contains(from) && !ids.contains(to) && stores(*to) < 2)
        {
            ids.insert(to);
        }
        ids
    }

    fn uses_as_instance(&self, ids: &BTreeSet<u32>) -> bool {
        let results = |op, number: u32| {
            let is_number = move |id| self.all(Op::Constant).any(|constant| constant.get(1..) == Some(&[id, number]));
            self.all(op).filter_map(move |operands| match *operands {
                [_, result, value, other] if ids.contains(&value) && is_number(other) => Some(result),
                _ => None,
            })
        };
        let is_page = |id| self.decorated(Decoration::DescriptorSet).any(|found| found == (id, MATERIAL_SET));
        let indexes_page = |slot| {
            self.all(Op::AccessChain)
                .any(|chain| matches!(chain, [_, _, base, _, index, ..] if *index == slot && is_page(*base)))
        };
        results(Op::BitwiseAnd, OBJECT_MASK).next().is_some()
            || results(Op::ShiftRightLogical, MATERIAL_SHIFT).any(indexes_page)
    }
}

fn text(words: &[u32]) -> Option<String> {
    String::from_utf8(words.iter().flat_map(|word| word.to_le_bytes()).take_while(|&byte| byte != 0).collect()).ok()
}
