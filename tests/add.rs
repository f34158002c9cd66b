//! `judge add`

mod authoring;
mod common;

use std::fs::File;

use authoring::{pair, printing, snapshot, workspace};
use common::{Desk, Ran, SUM_C, has_tools};
use serde_json::json;

/// Accepts any output with the answer's parity, and trusts the answer file.
const PARITY_CHECKER: &str = r#"#include <stdio.h>
int main(int count, char **words) {
    int printed, answer;
    if (fscanf(fopen(words[2], "r"), "%d", &printed) != 1) return puts("no number"), 1;
    if (fscanf(fopen(words[3], "r"), "%d", &answer) != 1) return 0;
    if ((printed - answer) % 2) return puts("other parity"), 1;
}"#;

#[test]
fn the_reference_answers_and_names_are_numbered() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let desk = workspace();
    desk.write("one", "5 6\n").write("two", "7 8\n");
    desk.judge("add sum one").exits(0).says("added-1").says("11");
    Ran::of(desk.command(&["add", "sum", "-"]).stdin(File::open(desk.path("two")).unwrap())).exits(0);
    assert_eq!(pair(&desk, "added-1"), ["5 6\n", "11\n"]);
    assert_eq!(pair(&desk, "added-2"), ["7 8\n", "15\n"]);
}

#[test]
fn however_an_input_was_saved_the_test_is_clean() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let desk = workspace();
    let utf16: Vec<u8> = "\u{feff}5 1\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let saved = [&b"5 0\r\n"[..], &utf16, b"\xef\xbb\xbf5 2\n", b"5 3", b"5 4 \t\r\n\r\n\n"];
    for (b, bytes) in saved.into_iter().enumerate() {
        desk.write("input", bytes).judge(&format!("add sum input --name saved/{b}")).exits(0);
        assert_eq!(pair(&desk, &format!("saved/{b}")), [format!("5 {b}\n"), format!("{}\n", 5 + b)]);
    }
}

#[test]
fn a_refusal_gives_its_reason_and_changes_nothing() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let desk = workspace();
    desk.write("problems/sum/problem.toml", "[[recipe]]\nname = 'planned'\nargs = [1]");
    desk.write("good", "5 6\n").write("large", "5 600\n").write("again", "1 2\r\n").write("twelve", "12\n");
    let before = snapshot(&desk);
    for (arguments, reason, words) in [
        ("large", "illegal", "line 1: too large"),
        ("again", "duplicate", "sample-1"),
        ("good --name sample-1", "name_taken", "sample-1"),
        ("good --name SAMPLE-1", "name_taken", "SAMPLE-1"),
        ("good --name planned", "name_taken", "planned"),
        ("good --expected twelve", "contradicted", "expected 12, found 11"),
    ] {
        desk.judge(&format!("add sum {arguments}")).exits(1).says(words);
        let result = desk.judge(&format!("add sum {arguments} --json")).exits(1).json();
        assert_eq!([&result["added"], &result["reason"]], [&json!(false), &json!(reason)]);
    }
    desk.judge("add sum good --name ../outside").exits(2).says("can't name a test");
    desk.judge("add sum absent").exits(2).says("absent");
    desk.judge("add sum - --expected -").exits(2).says("both");
    assert_eq!(snapshot(&desk), before);
}

#[test]
fn a_reference_that_fails_adds_nothing() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let desk = workspace();
    desk.write("reference/sum.c", "int main(void) { return 3; }").write("input", "5 6\n");
    let before = snapshot(&desk);
    desk.judge("add sum input").exits(2).says("RE");
    assert_eq!(snapshot(&desk), before);
}

#[test]
fn expected_is_weighed_by_the_problems_comparison() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let desk = workspace();
    desk.write("input", "5 6\n").write("near", "11.004\r\n");
    desk.judge("add sum input --expected near").exits(1);
    desk.write("problems/sum/problem.toml", "tolerance = 0.01");
    desk.judge("add sum input --expected near").exits(0);
    assert_eq!(pair(&desk, "added-1"), ["5 6\n", "11.004\n"]);
}

#[test]
fn expected_is_weighed_by_the_problems_checker() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let desk = workspace();
    desk.write("problems/sum/checker.c", PARITY_CHECKER).write("input", "5 6\n");
    desk.write("expected", "12\n").judge("add sum input --expected expected").exits(1).says("other parity");
    desk.write("expected", "junk\n").judge("add sum input --expected expected").exits(1).says("no number");
    desk.write("expected", "13\n").judge("add sum input --expected expected").exits(0);
    assert_eq!(pair(&desk, "added-1"), ["5 6\n", "13\n"]);
}

#[test]
fn it_says_which_solutions_the_test_catches() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let desk = workspace();
    desk.write("problems/sum/solutions/wrong_answer/ors.c", printing("a | b"))
        .write("problems/sum/solutions/wrong_answer/only_small.c", printing("(a + b) % 50"))
        .write("problems/sum/solutions/accepted/not_really.c", printing("a ^ b"))
        .write("problems/sum/solutions/accepted/unknown.cobol", "");
    let ran = desk.write("input", "5 6\n").judge("add sum input");
    ran.exits(0).says("catches 1 of 2").says("wrong_answer/ors.c").never_says("only_small");
    ran.says("accepted/not_really.c gets WA").says("unknown.cobol was not tried");

    let result = desk.write("input", "32 64\n").judge("add sum input --json").exits(0).json();
    let verdicts: Vec<_> = result["solutions"].as_array().unwrap().iter().map(|one| one["verdict"].clone()).collect();
    assert_eq!(json!(verdicts), json!(["AC", null, "WA", "AC"]));
}

#[test]
fn a_bare_folder_needs_only_the_expected_output() {
    let desk = Desk::with_sum();
    desk.write("input", "5  6 \n").write("expected", "11\n");
    desk.judge("add sum input").exits(2).says("--expected");
    desk.judge("add sum input --expected expected").exits(0);
    // With no validator, nothing says that the blanks are stray.
    assert_eq!([desk.read("sum/added-1.in"), desk.read("sum/added-1.out")], ["5  6 \n", "11\n"]);
}

#[test]
fn a_bare_folders_other_tests_keep_their_names() {
    if !has_tools(&["gcc"]) {
        return;
    }
    let desk = Desk::new();
    desk.write("sum/tests/sample1.in", "1 2").write("sum/tests/sample1.ans", "3").write("sum.c", SUM_C);
    desk.write("expected", "11\n");
    desk.write("input", "1 2\n").judge("add sum input --expected expected").exits(1).says("duplicate");
    desk.write("input", "5 6\n").judge("add sum input --expected expected").exits(0);
    assert_eq!(desk.judge("run sum sum.c --json").gets("AC").each_test("name"), ["sample1", "added-1"]);
}

#[test]
fn a_test_that_would_hide_another_is_taken_back() {
    let desk = Desk::new();
    desk.write("sum/input.txt", "1 2\n").write("sum/output.txt", "3\n").write("new", "5 6\n").write("answer", "11\n");
    let before = snapshot(&desk);
    desk.judge("add sum new --expected answer").exits(2).says("NAME.in");
    assert_eq!(snapshot(&desk), before);
}

#[test]
fn a_raw_problem_keeps_its_bytes() {
    let desk = Desk::with_sum();
    desk.write("sum/problem.toml", "raw = true").write("input", "5\r\n6").write("expected", "11\r\n");
    desk.judge("add sum input --expected expected").exits(0);
    assert_eq!([desk.read("sum/added-1.in"), desk.read("sum/added-1.out")], ["5\r\n6", "11\r\n"]);
}

#[test]
fn an_input_saved_among_the_tests_gets_advice() {
    let desk = Desk::with_sum();
    desk.write("sum/mine.in", "5 6\n").judge("add sum sum/mine.in").exits(2).says("move the input out");
}

#[test]
fn a_test_that_no_group_holds_is_pointed_out() {
    let desk = Desk::with_sum();
    desk.write("sum/problem.toml", "[[group]]\nname = 'all'\npoints = 100\ntests = ['{1,big}']").write("answer", "9\n");
    desk.write("input", "4 5\n").judge("add sum input --expected answer").exits(0).says("earns no points");
    desk.write("input", "3 6\n").judge("add sum input --expected answer --name big").exits(0).never_says("points");
}

#[test]
fn a_group_can_be_given_its_first_test() {
    let desk = Desk::with_sum();
    let group = |name: &str| format!("[[group]]\nname = '{name}'\npoints = 50\ntests = ['{name}-*']\n");
    desk.write("sum/problem.toml", group("small") + &group("big")).write("answer", "9\n");
    let first = desk.write("input", "4 5\n").judge("add sum input --expected answer --name small-1");
    first.exits(0).says("can't be judged yet").says("big-*");
    desk.judge("add sum input --expected answer --name big-1").exits(1).says("duplicate of test small-1");
    desk.write("input", "3 6\n").judge("add sum input --expected answer --name big-1").exits(0).never_says("warning");
}
