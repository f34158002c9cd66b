//! Checkers in both conventions, and files in place of the standard streams.

mod common;

use common::{Desk, SUM_C, has_tools};

/// Does what the test's answer says: `EXIT MESSAGE`, or one of several ways to fail.
const OBEDIENT: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int main(int argc, char **argv) {
    int kattis = argv[3][strlen(argv[3]) - 1] == '/';
    char order[99], words[99] = "", path[999];
    fscanf(fopen(argv[kattis ? 2 : 3], "r"), "%s %98[^\n]", order, words);
    if (!strcmp(order, "crash")) abort();
    if (!strcmp(order, "sleep")) pause();
    if (!strcmp(order, "spin")) for (;;);
    if (!strcmp(order, "hog")) for (int i = 0; i < 200; i++) { volatile char *p = malloc(1 << 20); for (int j = 0; j < 256; j++) p[j << 12] = 1; }
    if (!strcmp(order, "echo")) {
        int a, sum;
        fscanf(fopen(argv[1], "r"), "%d", &a);
        fscanf(kattis ? stdin : fopen(argv[2], "r"), "%d", &sum);
        fprintf(stderr, "input %d, output %d, flag %s", a, sum, argv[argc - 1]);
        return kattis ? 43 : 1;
    }
    if (!kattis) fputs(words, stderr);
    else if (*words) { sprintf(path, "%s%s", argv[3], strtok(words, " ")); fputs(strtok(0, ""), fopen(path, "w")); }
    return atoi(order);
}"#;

/// A problem with a test for each order to the checker.
fn problem(table: &str, orders: &[&str]) -> Desk {
    let desk = Desk::new();
    desk.write("p/problem.toml", format!("[checker]\n{table}")).write("p/checker.c", OBEDIENT).write("sum.c", SUM_C);
    for (number, order) in orders.iter().enumerate() {
        desk.write(&format!("p/tests/{number}.in"), "1 2\n").write(&format!("p/tests/{number}.out"), order);
    }
    desk
}

#[test]
fn testlib_exit_statuses_and_messages() {
    let desk = problem("args = [7]", &["0 ok", "1 too small", "2 no number", "echo", "3 bad answer", "42", "1"]);
    let ran = desk.judge("run p sum.c --json");
    assert_eq!(ran.exits(2).each_test("verdict"), ["AC", "WA", "WA", "WA", "JE", "JE", "WA"]);
    ran.says("too small").says("input 1, output 3, flag 7").says("fault in the problem: bad answer");
    ran.says("the checker exited with status 42").says("gave no reason");
}

#[test]
fn kattis_exit_statuses_and_messages() {
    let orders = ["42", "43 judgemessage.txt too small", "echo", "43 score.txt 1", "0", "42 nextpass.in 1"];
    let ran = problem("convention = 'kattis'\nargs = ['x']", &orders).judge("run p sum.c --json");
    assert_eq!(ran.each_test("verdict"), ["AC", "WA", "WA", "WA", "JE", "JE"]);
    ran.says("too small").says("input 1, output 3, flag x").says("multi-pass");
}

#[test]
fn a_checker_that_crashes_or_passes_its_own_limits_is_a_judge_error() {
    let desk = problem("time_limit = 0.3\nmemory_limit = 16", &["crash", "sleep", "spin", "hog"]);
    let ran = desk.judge("run p sum.c --json");
    assert_eq!(ran.gets("JE").each_test("verdict"), ["JE"; 4]);
    ran.says("SIGABRT").says("was idle").says("more than 0.3 s").says("more than 16 MiB");
}

#[test]
fn partial_scores() {
    let desk = problem("full_score = 10", &["7 points 10", "7 points 2.5 some", "40 partially correct (40)"]);
    let ran = desk.judge("run p sum.c --json");
    assert_eq!(ran.each_test("verdict"), ["AC", "WA", "WA"]);
    assert_eq!(ran.json()["score"], 25);
    assert_eq!(desk.judge("run p sum.c --json --test 2").json()["score"], 40);
    desk.write("p/tests/0.out", "7 points 11").judge("run p sum.c --json").gets("JE").says("not from 0 to 10");

    let desk = problem("convention = 'kattis'", &["42 score.txt 0.75", "42 score_multiplier.txt 0.5"]);
    assert_eq!(desk.judge("run p sum.c --json").gets("AC").json()["score"], 50);
    desk.write("p/tests/0.out", "42 score.txt nan").judge("run p sum.c --json").gets("JE");
}

#[test]
fn a_failed_program_is_not_shown_to_the_checker() {
    let desk = problem("", &["0"]);
    desk.write("fails.c", "int main(void) { return 3; }").judge("run p fails.c --json").gets("RE");
}

#[test]
fn an_exception_in_a_python_checker_is_no_rejection() {
    if has_tools(&["python3"]) {
        let desk = Desk::with_sum();
        desk.write("sum.c", SUM_C).write("sum/checker.py", "import sys\nsys.exit(open(sys.argv[2]).read() != '3\\n')");
        desk.judge("run sum sum.c --json").gets("AC");
        desk.write("sum/checker.py", "1 / 0").judge("run sum sum.c --json").gets("JE").says("ZeroDivisionError");
    }
}

#[test]
fn a_changed_checker_reuses_no_result() {
    let desk = problem("", &["0"]);
    desk.write("p/reference.c", SUM_C).judge("verify p").exits(0);
    desk.write("p/checker.c", "int main(void) { return 1; }").judge("verify p").exits(1);
}

#[test]
fn a_broken_checker_is_named() {
    let desk = Desk::with_sum();
    desk.write("sum.c", SUM_C)
        .write("sum/problem.toml", "[checker]")
        .judge("run sum sum.c")
        .exits(2)
        .says("needs a program");
    desk.write("sum/checker.c", "nonsense").judge("run sum sum.c").exits(2).says("checker.c does not compile");
    desk.write("sum/problem.toml", "[checker]\nfull_score = 0").judge("run sum sum.c").exits(2).says("above 0");
}

#[test]
fn files_stand_in_for_the_standard_streams() {
    let desk = Desk::with_sum();
    desk.write("sum/problem.toml", "input_file = 'sum.in'\noutput_file = 'sum.out'");
    let opens = r#"long a, b; freopen("sum.in", "r", stdin); freopen("sum.out", "w", stdout);"#;
    desk.write("files.c", SUM_C.replace("long a, b;", opens)).judge("run sum files.c --json").gets("AC");
    desk.write("prints.c", "int puts(const char *); int main(void) { puts(\"3\"); }");
    desk.judge("run sum prints.c --json").gets("WA").says("sum.out");
    desk.write("sum/problem.toml", "input_file = '../x'").judge("run sum files.c").exits(2).says("plain name");
}

#[test]
fn partial_credit_does_not_win_an_all_or_nothing_group() {
    let desk = Desk::with_sum();
    let groups = "[[group]]\nname = 'all'\npoints = 100\ntests = ['*']";
    desk.write("sum/problem.toml", format!("[checker]\nconvention = 'kattis'\n{groups}"));
    desk.write("sum/checker/run", "#!/bin/sh\necho 0.5 > \"$3/score_multiplier.txt\"; exit 42\n");
    assert_eq!(desk.judge("run sum --json -- echo 3").gets("WA").json()["score"], 0);
}

#[test]
fn a_rust_checker_that_returns_an_error_has_crashed() {
    let checker = "fn main() -> std::io::Result<()> { std::fs::read(\"absent\").map(drop) }";
    Desk::with_sum().write("sum/checker.rs", checker).judge("run sum --json -- echo 3").gets("JE");
}
