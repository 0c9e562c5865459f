//! Tells each story again and again, with one fault at another of its Vulkan calls each time.

use std::collections::BTreeSet;

use crate::driver::{Fault, driver, with_driver};
use crate::stories::{self, Story};

/// With `most`, it takes only that many of the calls for each fault, at random.
fn sweep(story: Story, most: Option<usize>) {
    let tell = |fault, after| with_driver(|| story(&|| driver(|driver| driver.fail(fault, after))));
    let sweep_with = |seed, fault| {
        tell(fault, usize::MAX);
        let calls = driver(|driver| std::mem::take(&mut driver.passed));
        assert!(!calls.is_empty(), "no call can give {fault:?}");
        let chosen = fastrand::Rng::with_seed(seed).choose_multiple(0..calls.len(), most.unwrap_or(calls.len()));
        for &call in &chosen {
            let _told = Telling(fault, call, calls[call]);
            tell(fault, call);
            assert_eq!(driver(|driver| driver.struck), Some(calls[call]));
        }
        let functions = BTreeSet::from_iter(chosen.iter().map(|&call| calls[call]));
        println!("{fault:?} at {} of {} calls, to {functions:?}", chosen.len(), calls.len());
    };
    std::thread::scope(|scope| {
        for (seed, fault) in (0..).zip(Fault::ALL) {
            // A skipped check is recorded under the name of its thread.
            let thread = std::thread::Builder::new().name(std::thread::current().name().unwrap().into());
            thread.spawn_scoped(scope, move || sweep_with(seed, fault)).unwrap();
        }
    });
}

/// Names the fault and the call, where a story fails.
struct Telling(Fault, usize, &'static str);

impl Drop for Telling {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("that was with {:?} at call {}, {}", self.0, self.1, self.2);
        }
    }
}

macro_rules! sweeps {
    ($($(#[$condition:meta])? $story:ident: $sample:literal,)*) => {$(
        $(#[$condition])?
        mod $story {
            use super::*;

            #[test]
            fn survives_faults_at_some_calls() {
                sweep(stories::$story, Some($sample));
            }

            #[test]
            #[ignore = "long: run by `cargo xtask endure`"]
            fn survives_faults_at_every_call() {
                sweep(stories::$story, None);
            }
        }
    )*};
}

sweeps! {
    start_up: 2,
    frames: 2,
    backlog: 1,
    window: 3,
    #[cfg(feature = "deferred")]
    pipeline: 1,
}
