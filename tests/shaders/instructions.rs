//! Splits a SPIR-V module into its instructions.

use spirv::Op;

pub const HEADER_WORDS: usize = 5;

/// Each instruction of a sound module: the word where it starts, its opcode, and its operands.
pub fn instructions(words: &[u32]) -> impl Iterator<Item = (usize, Op, &[u32])> {
    let end = |start: usize| start + (words[start] >> 16) as usize;
    std::iter::successors(Some(HEADER_WORDS), move |&start| Some(end(start)).filter(|&next| next < words.len()))
        .map(move |start| (start, Op::from_u32(words[start] & 0xFFFF).unwrap(), &words[start + 1..end(start)]))
}
