//! Each target on seeded mutations of its seeds.

use std::panic::catch_unwind;

use fastrand::Rng;
use scoria_fuzz::TARGETS;

const MUTATIONS: u64 = 300;

/// Most of these keep a file's words and lines in their places, which takes it further into its parser.
fn mutate(input: &mut Vec<u8>, rng: &mut Rng) {
    let (at, from) = (rng.usize(..input.len()), rng.usize(..input.len()));
    let length = rng.usize(1..=32).min(input.len() - at.max(from));
    match rng.u8(..6) {
        0 => input[at] ^= 1 << rng.u8(..8),
        1 => input[at] = rng.choice(*b"\0\xFF\x7F-09\"[{=\n").unwrap(),
        2 => input.copy_within(from..from + length, at),
        3 => drop(input.drain(at..at + length)),
        4 => drop(input.splice(at..at, input[from..from + length].repeat(rng.usize(1..40)))),
        _ => input[at..].iter_mut().filter(|byte| byte.is_ascii_digit()).take(length).for_each(|digit| *digit = b'9'),
    }
}

#[test]
fn every_mutation_is_accepted_or_refused() {
    for target in TARGETS {
        let (name, seeds) = (target.name, (target.seeds)());
        assert!(seeds.iter().any(|seed| (target.run)(seed)), "{name} accepts none of its seeds");
        let is_accepted = |&number: &u64| {
            let mut input = seeds[number as usize % seeds.len()].clone();
            mutate(&mut input, &mut Rng::with_seed(number));
            catch_unwind(|| (target.run)(&input)).unwrap_or_else(|_| panic!("{name} panics at mutation {number}"))
        };
        let accepted = (0..MUTATIONS).filter(is_accepted).count() as u64;
        assert!((MUTATIONS / 20..MUTATIONS * 19 / 20).contains(&accepted), "{name} accepts {accepted} mutations");
    }
}
