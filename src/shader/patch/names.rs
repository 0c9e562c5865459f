//! Takes the debug names out of a module, for a driver that translates it to another language.
//!
//! A name that is free in GLSL or HLSL, such as `rank`, may be taken in the other language. A translator knows only
//! some of those, but the names that it makes up for unnamed ids never clash.

use spirv::Op;

use crate::shader::spirv::HEADER_WORDS;

/// The module has passed the structural check. Its entry point keeps its name, by which the pipeline finds it.
pub(crate) fn without_names(words: &[u32]) -> Vec<u32> {
    let (header, mut rest) = words.split_at(HEADER_WORDS);
    let instructions = std::iter::from_fn(|| rest.split_off(..(rest.first()? >> 16) as usize));
    let is_name = |words: &[u32]| matches!(Op::from_u32(words[0] & 0xFFFF), Some(Op::Name | Op::MemberName));
    header.iter().chain(instructions.filter(|words| !is_name(words)).flatten()).copied().collect()
}
