//! `judge gen`

mod authoring;
mod common;

use std::fs;

use authoring::{TESTS, pair, printing, snapshot, workspace};
use common::{CHECKOUT, Desk, Ran, has_tools};

/// Gives `sum` a recipe for each name and argument.
fn recipes<'a>(desk: &'a Desk, recipes: &[(&str, u32)]) -> &'a Desk {
    let table = |(name, argument): &(&str, u32)| format!("[[recipe]]\nname = '{name}'\nargs = [{argument}]\n");
    desk.write("problems/sum/problem.toml", recipes.iter().map(table).collect::<String>())
}

/// `sum`, with the generated tests `a` and `b`.
fn generated() -> Option<Desk> {
    let desk = has_tools(&["gcc"]).then(workspace)?;
    recipes(&desk, &[("a", 10), ("b", 20)]).judge("gen").exits(0);
    Some(desk)
}

/// `NAME STATUS` for each test of the first problem.
fn statuses(ran: &Ran) -> Vec<String> {
    let tests = ran.json()["problems"][0]["tests"].as_array().unwrap().clone();
    tests.iter().map(|test| format!("{} {}", test["name"], test["status"]).replace('"', "")).collect()
}

fn has_test(desk: &Desk, name: &str) -> [bool; 2] {
    ["in", "out"].map(|extension| desk.path(&format!("{TESTS}/{name}.{extension}")).exists())
}

#[test]
fn seeds_and_arguments_reach_the_generator() {
    let Some(desk) = generated() else { return };
    desk.write("problems/sum/problem.toml", "[[recipe]]\nname = 'deep/x'\nargs = ['4']\nseed = 7\ncount = 2");
    desk.judge("gen sum").exits(0).says("2 written");
    assert_eq!([pair(&desk, "deep/x-1"), pair(&desk, "deep/x-2")], [["7 4\n", "11\n"], ["8 4\n", "12\n"]]);
    let before = snapshot(&desk);
    desk.judge("gen").exits(0).says("2 up to date");
    desk.judge("gen --check").exits(0);
    assert_eq!(snapshot(&desk), before);
}

#[test]
fn check_reports_drift_and_gen_mends_it() {
    let Some(desk) = generated() else { return };
    recipes(&desk, &[("a", 11), ("c", 30)]);
    let (before, drift) = (snapshot(&desk), ["a changed", "c new", "b removed"]);
    assert_eq!(statuses(desk.judge("gen --check --json").exits(1)), drift);
    assert_eq!(snapshot(&desk), before);

    assert_eq!(statuses(desk.judge("gen --json").exits(0)), drift);
    assert_eq!([pair(&desk, "a"), pair(&desk, "c")], [["1 11\n", "12\n"], ["1 30\n", "31\n"]]);
    assert_eq!([has_test(&desk, "b"), has_test(&desk, "sample-1")], [[false; 2], [true; 2]]);
    desk.judge("gen --check").exits(0);
}

#[test]
fn broken_pairs_are_mended() {
    let Some(desk) = generated() else { return };
    let whole = snapshot(&desk);
    for lost in ["a.in", "b.out"] {
        fs::remove_file(desk.path(&format!("{TESTS}/{lost}"))).unwrap();
    }
    assert_eq!(statuses(desk.judge("gen --check --json").exits(1)), ["a new", "b missing_answer"]);
    desk.judge("gen").exits(0);
    assert_eq!(snapshot(&desk), whole);
    desk.write(&format!("{TESTS}/mine.in"), "4 4\n").judge("gen").exits(2).says("mine.in has no expected output");
}

#[test]
fn a_recipe_never_replaces_somebodys_own_test() {
    let Some(desk) = generated() else { return };
    for name in ["mine", "Other", "a"] {
        desk.write(&format!("{TESTS}/{name}.in"), "4 4\n").write(&format!("{TESTS}/{name}.out"), "8\n");
    }
    recipes(&desk, &[("a", 10), ("mine", 5), ("other", 6)]);
    let before = snapshot(&desk);
    desk.judge("gen").exits(1).says("3 in conflict").says("edited by hand").says("added by hand").says("letter case");
    assert_eq!(snapshot(&desk), before);

    recipes(&desk, &[]).judge("gen").exits(0);
    assert_eq!(pair(&desk, "a"), ["4 4\n", "8\n"]);
    assert_eq!([has_test(&desk, "b"), has_test(&desk, "mine")], [[false; 2], [true; 2]]);
}

#[test]
fn tests_that_match_their_recipes_are_adopted_however_they_were_checked_out() {
    let Some(desk) = generated() else { return };
    fs::remove_file(desk.path("problems/sum/recipes.lock")).unwrap();
    desk.write(&format!("{TESTS}/a.in"), "1 10\r\n").judge("gen --check").exits(0);
    desk.judge("gen").exits(0);
    desk.write("problems/sum/recipes.lock", desk.read("problems/sum/recipes.lock").replace('\n', "\r\n"));
    recipes(&desk, &[("a", 11)]).judge("gen").exits(0);
    assert_eq!(pair(&desk, "a"), ["1 11\n", "12\n"]);
}

#[test]
fn an_answer_under_another_extension_is_replaced_with_its_input() {
    let Some(desk) = generated() else { return };
    fs::rename(desk.path(&format!("{TESTS}/a.out")), desk.path(&format!("{TESTS}/a.ans"))).unwrap();
    recipes(&desk, &[("a", 11)]).judge("gen").exits(0);
    desk.judge("run sum --json").gets("AC");
}

#[test]
fn an_illegal_input_or_a_failing_program_loses_no_test() {
    let Some(desk) = generated() else { return };
    let intact = || assert_eq!([pair(&desk, "a"), pair(&desk, "b")], [["1 10\n", "11\n"], ["1 20\n", "21\n"]]);
    recipes(&desk, &[("a", 500)]).judge("gen").exits(1).says("line 1: too large");
    intact();
    desk.write("problems/sum/problem.toml", "[[recipe]]\nname = 'a'").judge("gen").exits(2).says("status 7");
    intact();
    recipes(&desk, &[("a", 11)]).write("reference/sum.c", "int main(void) { return 3; }").judge("gen").exits(2);
    intact();
    fs::remove_file(desk.path("reference/sum.c")).unwrap();
    desk.judge("gen").exits(2).says("no reference");
    intact();
}

#[test]
fn answers_change_only_when_asked_and_never_a_samples() {
    let Some(desk) = generated() else { return };
    desk.write(&format!("{TESTS}/mine.in"), "4 40\n").write(&format!("{TESTS}/mine.out"), "44\n");
    desk.judge("gen --answers").exits(0);
    desk.write("reference/sum.c", printing("b > 10 ? -b : a + b"));
    let before = snapshot(&desk);
    desk.judge("gen").exits(0);
    assert_eq!(statuses(desk.judge("gen --check --json").exits(1)), ["a unchanged", "b stale_answer"]);
    let stale = ["sample-1 unchanged", "a unchanged", "b stale_answer", "mine stale_answer"];
    assert_eq!(statuses(desk.judge("gen --answers --json").exits(1)), stale);
    desk.judge("gen --save").exits(2).says("--answers");
    assert_eq!(snapshot(&desk), before);

    desk.judge("gen --answers --save").exits(0).says("2 rewritten");
    assert_eq!([pair(&desk, "b"), pair(&desk, "mine")], [["1 20\n", "-20\n"], ["4 40\n", "-40\n"]]);
    desk.write("reference/sum.c", printing("0")).judge("gen --answers --save").exits(1).says("1 contradicted");
    assert_eq!(pair(&desk, "sample-1"), ["1 2\n", "3\n"]);
}

#[test]
fn one_broken_problem_does_not_stop_the_others() {
    let Some(desk) = generated() else { return };
    desk.write("problems/broken/problem.toml", "time_limt = 1");
    recipes(&desk, &[("a", 11)]).judge("gen").exits(2).says("time_limit");
    assert_eq!(pair(&desk, "a"), ["1 11\n", "12\n"]);
}

#[test]
fn outside_a_workspace_a_folder_must_be_named() {
    let desk = Desk::with_sum();
    desk.judge("gen").exits(2).says("judge.toml");
    desk.judge("gen sum").exits(0).says("no recipes");
    desk.judge("gen sum --answers").exits(2).says("no reference");
}

#[test]
fn every_shipped_problem_matches_its_recipes() {
    if !has_tools(&["rustc"]) {
        return;
    }
    let result = Ran::of(&mut Desk::new().command(&["-C", CHECKOUT, "gen", "--check", "--json"])).exits(0).json();
    let problems = result["problems"].as_array().unwrap();
    assert_eq!(problems.len(), fs::read_dir(format!("{CHECKOUT}/reference")).unwrap().count());
    for problem in problems {
        let lock = format!("{CHECKOUT}/problems/{}/recipes.lock", problem["problem"].as_str().unwrap());
        let listed: toml::Table = fs::read_to_string(lock).unwrap().parse().unwrap();
        assert_eq!(listed.len(), problem["tests"].as_array().unwrap().len(), "{}", problem["problem"]);
    }
}
