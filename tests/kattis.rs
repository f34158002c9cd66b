//! Kattis packages.

mod common;
mod packages;

use std::{fs, os::unix::fs::symlink};

use common::{SUM_C, has_tools};
use packages::{kattis, kattis_subtasks, pair, small_only};

const ECHO: &str = "#include <stdio.h>\nint main(void) { for (int c; (c = getchar()) != EOF;) putchar(c); }";

#[test]
fn the_default_validator_follows_its_flags_and_tests_go_in_text_order() {
    let cases = [
        ("1", "Yes 7\n", "yES\n7", "", "AC"),
        ("10", "Yes", "yes", "case_sensitive", "WA"),
        ("2", "2.0", "2", "", "WA"),
        ("3", "200", "2.0001e2", "float_tolerance 1e-4", "AC"),
        ("4", "0", "1e-12", "float_relative_tolerance 1e-6", "WA"),
        ("5", "200", "200.01", "float_absolute_tolerance 1e-4", "WA"),
        ("6", "nan", "NaN", "float_tolerance 1e-6", "AC"),
        ("7", "7\n", "7", "space_change_sensitive", "WA"),
    ];
    let desk = kattis("");
    for (name, answer, output, flags, _) in cases {
        pair(&desk, &format!("secret/{name}/t"), output, answer);
        desk.write(&format!("k/data/secret/{name}/testdata.yaml"), format!("output_validator_flags: {flags}"));
    }
    let ran = desk.write("k/.timelimit", "1").write("echo.c", ECHO).judge("run k echo.c --json --test 'secret/*'");
    assert_eq!(ran.each_test("name"), cases.map(|case| format!("secret/{}/t", case.0)));
    assert_eq!(ran.each_test("verdict"), cases.map(|case| case.4));
}

#[test]
fn a_time_limit_is_stated_or_derived_once() {
    let desk = kattis("limits:\n  time_multiplier: 10\n  memory: 100");
    let burns = "#include <time.h>\n".to_owned() + &SUM_C.replace("long a, b;", "long a, b; while (clock() < 220000);");
    desk.write("k/submissions/accepted/burns.c", burns)
        .judge("run k sum.c")
        .exits(0)
        .never_says(" 1 s, ")
        .never_says(" 2 s, ");
    assert_eq!(desk.judge("verify k --json").exits(0).json()["problems"][0]["solutions"][0]["reused"], 1);
    desk.write("k/.timelimit", "1.5").judge("run k sum.c").says("1.5 s, 100 MiB");
    desk.write("k/domjudge-problem.ini", "timelimit = '2.5'").judge("run k sum.c").says("2.5 s");
}

#[test]
fn subtasks_share_a_linked_test_and_each_validates_it() {
    let desk = kattis_subtasks();
    let ran = desk.judge("run k small.c --json");
    assert_eq!(ran.gets("WA").each_test("name"), ["sample/1", "secret/g1/1", "secret/g2/10", "secret/g2/2"]);
    assert_eq!(ran.each_test("verdict"), ["AC", "AC", "WA", "SKIP"]);
    assert_eq!([&ran.json()["score"], &ran.json()["max_score"]], [30, 100]);
    desk.judge("verify k").exits(0).says("2 solutions as expected");
    desk.write("k/data/secret/g2/testdata.yaml", desk.read("k/data/secret/g2/testdata.yaml").replace("99", "0"));
    desk.judge("verify k").exits(1).says("secret/g1/1: illegal input");
}

#[test]
fn a_custom_validator_may_have_a_build_script_and_give_scores() {
    let desk = kattis("type: scoring\nvalidation: custom score\nvalidator_flags: 7");
    let validator = r#"#include <stdio.h>
#include <string.h>
int main(int c, char **v) { char path[999]; fputs(v[4], fopen(strcat(strcpy(path, v[3]), "score.txt"), "w")); return 42; }"#;
    desk.write("k/output_validators/v/v.txt", validator)
        .write("k/output_validators/v/build", "#!/bin/sh\ngcc -x c v.txt -o run");
    pair(&desk, "secret/1", "2 2", "");
    let report = desk.judge("run k sum.c --json").gets("AC").json();
    assert_eq!([&report["score"], &report["max_score"]], [14, 14]);
    desk.write("k/problem.yaml", "validation: custom\nvalidator_flags: 7");
    assert_eq!(desk.judge("run k sum.c --json").gets("AC").json()["score"], 100);
}

#[test]
fn the_2025_format_scores_groups_and_checks_submissions_yaml() {
    let desk = kattis("problem_format_version: 2025-09\ntype: scoring\nlimits: {time_limit: 1}\nconstants: {easy: 20}");
    desk.write("k/data/secret/a/test_group.yaml", "max_score: {{easy}}");
    desk.write("k/data/secret/b/test_group.yaml", "max_score: 50\nscore_aggregation: sum");
    desk.write("k/data/secret/c/test_group.yaml", "max_score: 30\nrequire_pass: [sample, secret/b]");
    for (name, input, answer) in
        [("a/1", "2 2", "4"), ("b/1", "11 2", "13"), ("b/more/2", "3 3", "6"), ("c/1", "4 4", "8")]
    {
        pair(&desk, &format!("secret/{name}"), input, answer);
    }
    desk.write("k/submissions/wrong_answer/small.c", small_only().replace("% 10", "% ({{easy}} / 2)"));
    let rules = "wrong_answer/*.c:\n  score: 45\n  secret/a: {permitted: [AC], score: [20, 20]}\n";
    desk.write("k/submissions/submissions.yaml", rules).judge("verify k").exits(0).says("2 solutions as expected");
    desk.write("k/submissions/submissions.yaml", rules.replace("secret/a", "secret/b"));
    desk.judge("verify k").exits(1).says("must get only AC in secret/b, but gets WA on secret/b/1");
}

#[test]
fn what_cannot_run_is_named_and_leftovers_are_passed_over() {
    let desk = kattis("");
    desk.write("k/submissions/accepted/a.cs", "").write("k/submissions/accepted/old.py", "print 3");
    desk.write("k/submissions/accepted/sum.c.bin", "").write("k/submissions/slow/x.c", "").write("k/data/gen.sh", "");
    desk.write("k/submissions/accepted/two/main.c", "#include \"sum.h\"")
        .write("k/submissions/accepted/two/sum.h", SUM_C);
    let ran = desk.write("k/input_validators/v.ctd", "EOF").judge("verify k");
    ran.exits(0)
        .says("2 solutions as expected, 2 skipped")
        .says("python2")
        .says("Checktestdata")
        .says("slow/x.c was not run");
    desk.judge("run k --json").gets("AC");
}

#[test]
fn what_is_unsupported_or_broken_is_refused() {
    for (file, contents, complaint) in [
        ("problem.yaml", "type: [pass-fail, multi-pass]", "multi-pass problems aren't supported"),
        ("problem.yaml", "problem_format_version: 2099-01", "2099-01 isn't supported"),
        ("problem.yaml", "validation: custom", "there is none"),
        ("problem.yaml", "validator_flags: fuzzy", "no flag fuzzy"),
        ("problem.yaml", "limits: {memory: much}", "is no number"),
        ("problem.yaml", "a: [", "problem.yaml"),
        ("data/testdata.yaml", "grading: custom", "custom graders"),
        ("data/secret/1.in", "", "1.in has no expected output"),
        ("data/secret/1.ans", "", "1.in is missing"),
    ] {
        kattis("").write(&format!("k/{file}"), contents).judge("run k sum.c").exits(2).says(complaint);
    }
    let desk = kattis("");
    desk.judge("run . sum.c").exits(2).says("holds packages");
    symlink(desk.path("sum.c"), desk.path("k/data/sample/2.in")).unwrap();
    desk.judge("run k sum.c").exits(2).says("2.in leads outside the package");
    fs::remove_file(desk.path("k/data/sample/2.in")).unwrap();
    symlink(".", desk.path("k/data/sample/loop")).unwrap();
    desk.judge("run k sum.c").exits(2).says("folders deep");
}

#[test]
fn included_files_are_built_with_the_submission() {
    let desk = kattis("");
    desk.write("k/.timelimit", "1")
        .write("k/include/c/driver.c", "long add(long, long);\n".to_owned() + &SUM_C.replace("a + b", "add(a, b)"));
    desk.write("add.c", "long add(long a, long b) { return a + b; }").judge("run k add.c --json").gets("AC");
}

#[test]
fn python_is_pypy_and_gets_no_allowance() {
    if has_tools(&["pypy3"]) {
        let desk = kattis("");
        desk.write("k/.timelimit", "4").write("a.py", "import __pypy__\nprint(3)");
        desk.judge("run k a.py").exits(0).says("pypy, 4 s, 1024 MiB");
    }
}

#[test]
fn a_submission_sees_neither_answers_nor_jury_solutions() {
    let desk = kattis("");
    let path = |name: &str| desk.path(name).canonicalize().unwrap().display().to_string();
    let [answer, jury, own] = ["k/data/sample/1.ans", "k/submissions/accepted/sum.c", "small.c"].map(path);
    let reads = |file: &str| format!("((f = fopen({file:?}, \"r\")) && getc(f) != EOF)");
    let test = format!("FILE *f; if ({} || {} || !{}) return 9; long a, b;", reads(&answer), reads(&jury), reads(&own));
    let ran = desk.write("peek.c", SUM_C.replace("long a, b;", &test)).judge("run k peek.c --allow . --json");
    if common::available(ran.json()["sandbox"] != "off", "a sandbox") {
        ran.gets("AC");
    }
}

#[test]
fn arguments_and_constants_arrive_as_written() {
    let desk = kattis("problem_format_version: 2025-09\nlimits: {time_limit: 1}\nconstants: {n: !!int 3, big: 1e9}");
    let validator = r#"#include <string.h>
int main(int c, char **v) { char all[99] = ""; for (int i = 4; i < c; i++) strcat(strcat(all, v[i]), " ");
return strcmp(all, "no y 1.50 010 1e9 1e9 ") || strcmp("{{big}}", "1e" "9") ? 43 : 42; }"#;
    let args = "[no, y, 1.50, 010, 1e9, {{big}}]";
    desk.write("k/output_validator/v.c", validator);
    for settings in [
        format!("output_validator_args: {args}"),
        format!("output_validator_args: 1\nfull_feedback:\noutput_validator_args: {args}"),
        format!("input_visualizer_args: &list {args}\n<<: {{output_validator_args: *list}}"),
    ] {
        desk.write("k/data/sample/test_group.yaml", settings).judge("run k sum.c --json").gets("AC");
    }
    desk.write("k/data/sample/1.yaml", "output_validator_args: [false]").judge("run k sum.c --json").gets("WA");
}

#[test]
fn what_is_ignored_gets_a_warning() {
    let desk = kattis("languages: all\nlimits: {time_limit: 1}");
    desk.judge("run k sum.c").exits(0).never_says("warning");
    desk.write("k/problem.yaml", "languages: [java]\nlimits: {time_limit: 1}").write("k/submissions/stray.c", SUM_C);
    let ran = desk.write("k/data/invalid_input/1.in", "x").judge("run k sum.c");
    ran.exits(0).says("`languages` in problem.yaml is ignored");
    ran.says("submissions/stray.c is not run").says("data/invalid_input is not run");
}

#[test]
fn verify_counts_repeats_and_calls_no_surprise_accepted() {
    let desk = kattis("limits: {time_limit: 1}");
    pair(&desk, "secret/1", "1 2\n", "3\n");
    desk.judge("verify k").exits(0).says("1 test repeats another's input: secret/1").says("slowest accepted");
    pair(&desk, "secret/2", "1 2\n", "3\n");
    fs::rename(desk.path("k/submissions/accepted"), desk.path("k/submissions/time_limit_exceeded")).unwrap();
    desk.judge("verify k").exits(1).says("2 tests repeat another's input").never_says("slowest accepted");
}
