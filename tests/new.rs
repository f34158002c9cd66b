//! `judge new`

mod authoring;
mod common;

use std::fs;

use authoring::snapshot;
use common::{Desk, Ran, has_tools};

/// A workspace with nothing but a new problem `fresh`, which has passed the author's checks.
fn fresh(kind: &str, input: &str) -> Option<Desk> {
    let desk = has_tools(&["rustc"]).then(Desk::new)?;
    desk.write("judge.toml", "").judge(&format!("new fresh --kind {kind}")).exits(0).says("problems/lib/reader.rs");
    desk.judge("verify").exits(0).says("wrong_answer/");
    desk.judge("gen --check").exits(0).says("up to date");
    desk.judge("gen --answers").exits(0);
    let wrong = fs::read_dir(desk.path("problems/fresh/solutions/wrong_answer")).unwrap().next().unwrap().unwrap();
    Ran::of(desk.command(&["stress", "fresh", "--seed", "1", "--seconds", "120"]).arg(wrong.path()))
        .exits(1)
        .says("WA");
    desk.write("input", input).judge("add fresh input").exits(0).says("catches 1 of 1");
    desk.write("input", "0\n").judge("add fresh input").exits(1).says("line 1: ");
    Some(desk)
}

/// A Rust program whose `main` has this body.
fn submit(desk: &Desk, body: &str) -> Ran {
    desk.write("mine.rs", format!("fn main() {{ {body} }}")).judge("run fresh mine.rs --test sample-1 --json")
}

#[test]
fn a_batch_problem_works_at_once() {
    let Some(desk) = fresh("batch", "2\n-3 -2\n") else { return };
    assert_eq!(desk.read("problems/fresh/tests/added-1.out"), "-2\n");
}

#[test]
fn a_checker_problem_takes_any_right_answer() {
    let Some(desk) = fresh("checker", "3\n0 1 1\n") else { return };
    desk.write("input", "3\n5 -9 5\n").write("other", "3 3\n").judge("add fresh input --expected other").exits(0);
    desk.judge("run fresh --json").gets("AC");
    submit(&desk, r#"println!("2 99")"#).gets("WA").says("expected L and R");
}

#[test]
fn an_interactive_problem_rejects_a_program_that_leaves() {
    let Some(desk) = fresh("interactive", "2 2\n") else { return };
    submit(&desk, "").gets("WA").says("stopped guessing");
}

#[test]
fn a_subtasks_problem_gives_partial_points() {
    let Some(desk) = fresh("subtasks", "3\n1000000000 1000000000 1000000000\n") else { return };
    let ran = desk.judge("run fresh problems/fresh/solutions/wrong_answer/sums_in_32_bits.rs --json");
    assert_eq!(ran.gets("WA").json()["score"], 30);
}

#[test]
fn the_workspaces_own_helpers_are_kept() {
    if !has_tools(&["rustc"]) {
        return;
    }
    let desk = Desk::new();
    let own = format!("{}// Mine.\n", include_str!("../problems/lib/rng.rs"));
    desk.write("judge.toml", "").write("problems/lib/rng.rs", &own);
    assert_eq!(desk.judge("new fresh --json").exits(0).never_says("rng.rs").json()["kind"], "batch");
    assert_eq!(desk.read("problems/lib/rng.rs"), own);
}

#[test]
fn a_taken_or_unfit_id_changes_nothing() {
    let desk = Desk::new();
    desk.judge("new fresh").exits(2).says("judge init");
    desk.write("judge.toml", "").write("problems/old/statement.md", "").write("reference/solved.cpp", "");
    let before = snapshot(&desk);
    for id in ["old", "OLD", "solved"] {
        desk.judge(&format!("new {id}")).exits(2).says("exists already");
    }
    for id in ["lib", "../up", "a/b", ".hidden", "''", "'two words'"] {
        desk.judge(&format!("new {id}")).exits(2).says(" id");
    }
    assert_eq!(snapshot(&desk), before);
}
