//! Loading a damaged module returns: it does not abort, hang, or ask for much memory. None is ever drawn.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use fastrand::Rng;
use scoria::*;
use spirv::ExecutionModel::{Fragment, Vertex};
use spirv::{BuiltIn, Decoration, Op};

use crate::allocations::Allocations;
use crate::modules::{
    HEADER_WORDS, assert_refused, built_in, compile_gbuffer_pass, instructions, load, load_passes, pass, words,
};
use crate::support::{Gpu, MAIN};

const SEEDS: u64 = 4000;
/// Far more than loading a sound module takes, and far less than a damaged count would ask for.
const MOST_BYTES: usize = 32 << 20;
/// Only there to turn a hang into a failure that names its seed.
const PATIENCE: Duration = Duration::from_secs(30);

fn corrupt(words: &mut Vec<u32>, rng: &mut Rng) {
    let starts: Vec<_> = instructions(words).map(|(start, ..)| start).collect();
    let ids = words[3];
    // A stretch of whole instructions passes the first checks, and so reaches further than any other.
    let first = rng.usize(..starts.len() - 8);
    let whole = starts[first]..starts[first + rng.usize(1..=8)];
    let ragged = whole.start - rng.usize(..HEADER_WORDS)..whole.end + 1;
    let stretch = if rng.u8(..4) == 0 { ragged } else { whole };
    match rng.u8(..6) {
        0 => drop(words.drain(stretch)),
        1 => {
            let (at, copies) = (starts[rng.usize(..starts.len())], words[stretch].repeat(rng.usize(1..40)));
            words.splice(at..at, copies);
        }
        kind => {
            for _ in 0..rng.usize(1..=3) {
                let at = rng.usize(..words.len());
                words[at] = match kind {
                    2 => words[at] ^ 1 << rng.u32(..32),
                    3 => rng.choice([0, 1 << 16, 1 << 31, i32::MAX as u32, u32::MAX]).unwrap(),
                    4 => rng.u32(..ids),
                    _ => words[at].wrapping_add_signed(rng.i32(-4..=4)),
                };
            }
        }
    }
}

fn load_vertex(gpu: &Gpu, vertex: &[u8]) -> Result<Shader> {
    load_passes(gpu, &[pass(MAIN, &[VariantDesc { vertex, ..VariantDesc::default() }])])
}

/// Runs `work` on a thread of its own. It announces each case that it starts, so that a hang can be named.
fn watch<T: Send + 'static>(work: fn(&dyn Fn(String)) -> T) -> T {
    let (sender, cases) = mpsc::channel();
    let worker = std::thread::spawn(move || work(&|case| sender.send(case).unwrap()));
    let mut case = String::from("setting up");
    loop {
        match cases.recv_timeout(PATIENCE) {
            Ok(next) => case = next,
            Err(RecvTimeoutError::Timeout) => panic!("{case} hangs"),
            Err(RecvTimeoutError::Disconnected) => return worker.join().unwrap_or_else(|_| panic!("{case} panics")),
        }
    }
}

/// Loads each seed's corruption, announcing it first, and counts those that are refused.
fn load_corruptions(announce: &dyn Fn(String)) -> u64 {
    let gpu = Gpu::new();
    // This one writes every varying that a shipped fragment module reads.
    let [partner, _] = compile_gbuffer_pass("-D_ALPHATEST_ON");
    let of_stage = |stage| built_in(stage).into_iter().map(move |module| (stage, module));
    let modules: Vec<_> = [Vertex, Fragment].into_iter().flat_map(of_stage).collect();
    let load_as = |stage, module: &[u8]| match stage {
        Vertex => load_vertex(&gpu, module),
        _ => load(&gpu, &partner, module),
    };
    for (stage, module) in &modules {
        let (allocations, sound) = Allocations::of(|| load_as(*stage, module));
        assert!(sound.is_ok() && allocations != Allocations::NONE, "a {stage:?} module must load while it is whole");
    }
    let is_refused = |&seed: &u64| {
        let (stage, module) = &modules[seed as usize % modules.len()];
        let (case, mut words) = (format!("seed {seed}, {stage:?}"), words(module));
        corrupt(&mut words, &mut Rng::with_seed(seed));
        announce(case.clone());
        let (allocations, result) = Allocations::of(|| load_as(*stage, bytemuck::cast_slice(&words)));
        assert!(allocations.bytes <= MOST_BYTES, "{case}: {allocations:?}");
        let Err(error) = result else { return false };
        assert!(matches!(error.status(), Status::InvalidShader | Status::LimitExceeded), "{case}: {error:?}");
        true
    };
    (0..SEEDS).filter(is_refused).count() as u64
}

#[test]
fn every_corruption_is_loaded_or_refused() {
    let refused = watch(load_corruptions);
    assert!((SEEDS / 10..SEEDS).contains(&refused), "{refused} were refused; some damage must reach every check");
}

/// A reflector that follows access chains to their variable never finds one here.
#[test]
fn an_access_chain_that_is_its_own_base_does_not_hang() {
    let status = watch(|announce| {
        let (gpu, mut words) = (Gpu::new(), words(&built_in(Vertex)[0]));
        let is_chain = |(start, op, _)| (op == Op::AccessChain).then_some(start);
        let chains: Vec<_> = instructions(&words).filter_map(is_chain).collect();
        assert!(!chains.is_empty());
        for start in chains {
            words[start + 3] = words[start + 2];
        }
        announce("the circular chain".into());
        load_vertex(&gpu, bytemuck::cast_slice(&words)).err().map(|error| error.status())
    });
    assert!(matches!(status, None | Some(Status::InvalidShader)), "{status:?}");
}

/// A sound vertex module, with what `more` gives before its first function. That gets a float type and the first free
/// id.
fn with_declarations(more: impl FnOnce(u32, u32) -> Vec<(Op, Vec<u32>)>) -> Vec<u8> {
    let mut words = words(&built_in(Vertex)[0]);
    let first = |wanted| instructions(&words).find(|(_, op, _)| *op == wanted).unwrap();
    let (at, more) = (first(Op::Function).0, more(first(Op::TypeFloat).2[0], words[3]));
    words[3] += more.len() as u32;
    let encode =
        |(op, operands): (Op, Vec<u32>)| [vec![(1 + operands.len() as u32) << 16 | op as u32], operands].concat();
    words.splice(at..at, more.into_iter().flat_map(encode));
    bytemuck::pod_collect_to_vec(&words)
}

/// Structs that each hold the one before so many times.
fn nested_structs(depth: u32, copies: usize) -> Vec<u8> {
    with_declarations(|float, free| {
        let member = |id| if id == free { float } else { id - 1 };
        (free..free + depth).map(|id| (Op::TypeStruct, [vec![id], vec![member(id); copies]].concat())).collect()
    })
}

#[test]
fn types_that_would_take_all_memory_or_all_of_the_stack_are_refused() {
    let gpu = Gpu::new();
    load_vertex(&gpu, &nested_structs(64, 1)).and(load_vertex(&gpu, &nested_structs(10, 2))).unwrap();
    for (depth, copies, cause) in [(65, 1, "64 deep"), (100_000, 1, "64 deep"), (60, 2, "members in all")] {
        let module = nested_structs(depth, copies);
        let (allocations, result) = Allocations::of(|| load_vertex(&gpu, &module));
        assert_refused(result, Status::LimitExceeded, &[cause]);
        assert!(allocations.bytes <= MOST_BYTES, "{allocations:?}");
    }
}

/// A driver allocates for every id up to the bound.
#[test]
fn a_bound_on_ids_that_is_damaged_is_refused() {
    let (gpu, mut words) = (Gpu::new(), words(&built_in(Vertex)[0]));
    for bound in [0, words[3] / 2, u32::MAX] {
        words[3] = bound;
        assert_refused(load_vertex(&gpu, bytemuck::cast_slice(&words)), Status::InvalidShader, &["damaged", "bound"]);
    }
}

/// Each would be patched, at a cost that grows with their number.
#[test]
fn a_flood_of_positions_is_refused() {
    let position = [Decoration::BuiltIn as u32, BuiltIn::Position as u32];
    let module = with_declarations(|_, free| vec![(Op::Decorate, [&[free], &position[..]].concat()); 100_000]);
    assert_refused(load_vertex(&Gpu::new(), &module), Status::InvalidShader, &["damaged", "positions"]);
}

#[test]
fn a_declaration_among_the_functions_is_refused() {
    let mut words = words(&built_in(Vertex)[0]);
    words.extend([4 << 16 | Op::Decorate as u32, 1, Decoration::BuiltIn as u32, BuiltIn::Position as u32]);
    let result = load_vertex(&Gpu::new(), bytemuck::cast_slice(&words));
    assert_refused(result, Status::InvalidShader, &["damaged", "OpDecorate comes after a function"]);
}
