//! Random sequences of calls, valid and not, against the model and under synchronisation validation.

use std::ops::Range;

use scoria::Status;

use crate::discrete::{NO_WINDOW, SMALL_WINDOW};
use crate::driver::{Fault, driver, with_driver};
use crate::memory_types::Card;
use crate::model::{Model, STEPS};
use crate::real_driver::has_one_memory_type;

/// Runs some steps and a frame, again and again. Where `is_short` of memory, most of those rounds run out of it.
fn run(seeds: Range<u64>, rounds: u32, is_short: bool, card: Option<Card>) {
    for seed in seeds {
        println!("seed {seed}");
        with_driver(|| {
            driver(|driver| driver.memory.card = card);
            let mut model = Model::reckless(seed, true);
            for _ in 0..rounds {
                if is_short {
                    let (fault, after) = (Fault::ALL[model.rng().usize(..2)], model.rng().usize(..25));
                    driver(|driver| driver.fail(fault, after));
                }
                (0..model.rng().u32(..16)).for_each(|_| model.take_any_step().unwrap());
                model.take("frame", Model::frame).unwrap();
            }
            let Model { compared, refused, retried, .. } = model;
            assert!(compared > rounds / 2 && refused > rounds / 4, "{compared} were compared, and {refused} refused");
            assert_eq!(retried > rounds / 4, is_short, "{retried} ran out of memory");
        });
    }
}

#[test]
fn random_calls_give_the_models_pictures_and_refusals() {
    run(0..2, 150, false, None);
}

#[test]
fn random_calls_do_so_while_memory_keeps_running_out() {
    run(2..4, 150, true, None);
}

#[test]
fn random_calls_do_so_on_discrete_cards() {
    if !has_one_memory_type() {
        return;
    }
    run(4..5, 60, false, Some(NO_WINDOW));
    run(5..6, 60, true, Some(SMALL_WINDOW));
}

#[test]
#[ignore = "long: run by `cargo xtask endure`"]
fn many_more_sequences() {
    run(100..120, 500, false, None);
    run(120..140, 500, true, None);
}

/// Each attempt gets one call further than the last, so that failures also follow one another.
#[test]
fn a_frame_that_runs_out_of_memory_at_each_call_in_turn_is_right_in_the_end() {
    with_driver(|| {
        let (mut model, mut failures) = (Model::new(5, true).unwrap(), 0);
        for &(_, name, step) in STEPS {
            model.take(name, step).unwrap();
            for after in 0.. {
                driver(|driver| driver.fail(Fault::ALL[1], after));
                let Err(error) = model.check() else { break };
                assert_eq!(error.status(), Status::OutOfMemory, "after {name}: {error}");
                failures += 1;
            }
            driver(|driver| driver.relent());
        }
        assert!(failures > 10 * STEPS.len() && model.compared > 20, "{failures} failed, {} compared", model.compared);
    });
}

#[test]
fn releasing_a_mesh_that_has_no_room_lets_frames_go_on() {
    with_driver(|| {
        let mut model = Model::reckless(0, true);
        model.take("check", Model::check).unwrap();
        model.create_mesh_with(200_000).unwrap();
        driver(|driver| driver.budget = Some(driver.bytes() + (2 << 20)));
        assert_eq!(model.submit().unwrap_err().status(), Status::OutOfMemory);
        model.release_newest_mesh();
        model.take("check", Model::check).unwrap();
    });
}
