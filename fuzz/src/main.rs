//! Runs the target that `SCORIA_FUZZ_TARGET` names under libFuzzer, with its seeds added to the folder that is the
//! first argument. Without that variable it lists the targets.

#![no_main]

use std::sync::LazyLock;
use std::{env, fs, panic, process};

use scoria_fuzz::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("SCORIA_FUZZ_TARGET").unwrap_or_default();
    TARGETS.iter().find(|target| target.name == name).unwrap_or_else(|| {
        TARGETS.iter().for_each(|target| println!("{}", target.name));
        process::exit(0)
    })
});

fn start() {
    let (seeds, corpus) = ((TARGET.seeds)(), env::args().nth(1).expect("the corpus is the first argument"));
    if fs::metadata(&corpus).is_ok_and(|found| found.is_dir()) {
        seeds.iter().enumerate().for_each(|(place, seed)| fs::write(format!("{corpus}/seed-{place}"), seed).unwrap());
    }
    // libFuzzer's own hook aborts at any panic, but the library catches those of its reflector.
    panic::set_hook(Box::new(|panic| {
        if !panic.location().is_some_and(|place| place.file().contains("registry")) {
            eprintln!("{panic}");
        }
    }));
}

libfuzzer_sys::fuzz_target!(init: start(), |input: &[u8]| {
    (TARGET.run)(input);
});
