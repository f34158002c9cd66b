//! Groups of tests, and their scores.

mod common;

use common::{Desk, SUM_C};
use serde_json::{Value, json};

/// `sum.c` passes `a-1`, `a-2` and `b-2`, gets `WA` on `b-1`, and `RE` on `c-1`.
fn problem(groups: &str) -> Desk {
    let desk = Desk::new();
    for (name, input) in [("a-1", "1 2"), ("a-2", "2 1"), ("b-1", "5 5"), ("b-2", "3 0"), ("c-1", "x")] {
        desk.write(&format!("p/tests/{name}.in"), input).write(&format!("p/tests/{name}.out"), "3");
    }
    desk.write("p/problem.toml", groups).write("sum.c", SUM_C);
    desk
}

fn scores(report: &Value) -> Value {
    report["groups"].as_array().unwrap().iter().map(|group| group["score"].clone()).collect()
}

#[test]
fn all_sum_and_min_over_shared_tests() {
    let desk = problem(
        "group = [
            { name = 'crash', points = 5, tests = ['c-*'] },
            { name = 'easy', points = 10, tests = ['a-*'] },
            { name = 'all', points = 20, tests = ['a-*', 'b-*'] },
            { name = 'sum', points = 40, tests = ['a-*', 'b-*'], scoring = 'sum' },
            { name = 'min', points = 25, tests = ['b-*'], scoring = 'min' },
        ]",
    );
    let ran = desk.judge("run p sum.c --json");
    let report = ran.gets("WA").json();
    assert_eq!(scores(&report), json!([0, 10, 0, 30, 0]));
    assert_eq!([&report["score"], &report["max_score"]], [40, 100]);
    assert_eq!(ran.each_test("verdict"), ["AC", "AC", "WA", "AC", "RE"]);
    desk.judge("run p sum.c").says("30/40").says("3/4").says("score 40/100");
}

#[test]
fn lost_groups_are_skipped_whatever_the_number_of_jobs() {
    let desk = problem(
        "group = [
            { name = 'a', points = 10, tests = ['a-*'] },
            { name = 'b', points = 20, tests = ['b-*'], requires = ['a'], skip_rest = true },
            { name = 'c', points = 70, tests = ['c-*'], requires = ['b'] },
        ]",
    );
    for jobs in [1, 5] {
        let ran = desk.judge(&format!("run p sum.c --json -j {jobs}"));
        assert_eq!(ran.gets("WA").each_test("verdict"), ["AC", "AC", "WA", "SKIP", "SKIP"]);
        assert_eq!(scores(&ran.json()), json!([10, 0, 0]));
    }
}

#[test]
fn a_test_in_no_group_counts_for_the_verdict_alone() {
    let desk = problem("group = [{ name = 'a', points = 100, tests = ['a-*'] }]");
    assert_eq!(desk.judge("run p sum.c --json").gets("WA").json()["score"], 100);
}

#[test]
fn partial_credit_skips_no_test_that_could_lower_the_minimum() {
    let desk = problem("group = [{ name = 'a', points = 100, tests = ['a-*'], scoring = 'min', skip_rest = true }]");
    let checker = r#"#include <stdio.h>
int main(int argc, char **argv) { fputs(getc(fopen(argv[1], "r")) == '1' ? "points 0.5" : "points 0.25", stderr); return 7; }"#;
    assert_eq!(desk.write("p/checker.c", checker).judge("run p sum.c --json").json()["score"], 25);
}

#[test]
fn verify_holds_a_partial_solution_to_its_score() {
    let groups = "group = [{ name = 'a', points = 30, tests = ['a-*'] }, { name = 'b', points = 70, tests = ['b-*'] }]";
    let desk = problem(groups);
    desk.write("p/solutions/partially_accepted/sum.c", SUM_C).judge("verify p").exits(0);
    desk.write("p/problem.toml", format!("{groups}\n[[solution]]\npath = 'partially_accepted/sum.c'\nscore = 70"));
    desk.judge("verify p").exits(1).says("must score 70, but scores 30");
    desk.write("p/problem.toml", groups.replace("b-*", "b-2")).judge("verify p").exits(1).says("scores 100 of 100");
}

#[test]
fn faults_in_groups_are_named() {
    for (groups, complaint) in [
        ("{ name = 'a', points = 1, tests = ['z-*'] }", "no test matches \"z-*\""),
        ("{ name = 'a', tests = ['a-*'] }", "needs points"),
        ("{ name = 'a', points = inf, tests = ['a-*'] }", "no number of points"),
        ("{ name = 'a', points = 1 }", "has no tests"),
        ("{ points = 1, tests = ['*'] }", "needs a name"),
        ("{ name = 'a', point = 1 }", "did you mean `points`"),
        ("{ name = 'a', points = 1, tests = ['*'] }, { name = 'a', points = 1, tests = ['*'] }", "two groups"),
        ("{ name = 'a', points = 1, tests = ['*'], requires = ['b'] }, { name = 'b' }", "earlier group"),
    ] {
        problem(&format!("group = [{groups}]")).judge("run p sum.c").exits(2).says("problem.toml").says(complaint);
    }
}
