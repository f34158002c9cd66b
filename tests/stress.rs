//! `judge stress`, through the real binary.

mod common;

use common::{CHECKOUT, Desk, has_tools};

/// `N`, then `N` numbers below 1000.
const GENERATOR: &str = r#"#include <stdio.h>
#include <stdlib.h>
int main(int argc, char **argv) {
    srand(atoi(argv[1]));
    int n = 5 + atoi(argv[2]);
    printf("%d\n", n);
    while (n--) printf("%d%c", rand() % 1000, n ? ' ' : '\n');
}"#;

const VALIDATOR: &str = r#"#include <stdio.h>
int main(void) {
    int n, x;
    if (scanf("%d", &n) != 1 || n < 2 || getchar() != '\n') return puts("bad count"), 1;
    while (n--) if (scanf("%d", &x) != 1 || x < 0 || x > 999) return puts("bad number"), 1;
    return scanf("%d", &x) != EOF;
}"#;

/// Prints the sum, running `step` on each number `x`.
fn summer(step: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{ int n, x, sum = 0; scanf(\"%d\", &n);
        for (int i = 0; i < n; i++) {{ scanf(\"%d\", &x); {step}; sum += x; }} printf(\"%d\\n\", sum); }}"
    )
}

/// The problem `sum`, with no tests, and `a.c` with a flaw.
fn desk(flaw: &str) -> Option<Desk> {
    let desk = Desk::new();
    desk.write("sum/problem.toml", "").write("sum/generator.c", GENERATOR).write("sum/validator.c", VALIDATOR);
    desk.write("sum/reference.c", summer("")).write("a.c", summer(flaw));
    has_tools(&["gcc"]).then_some(desk)
}

const DROPS_LARGE: &str = "if (x >= 900) x = 0";

#[test]
fn it_shrinks_to_the_smallest_legal_input_whatever_the_jobs() {
    let Some(desk) = desk(DROPS_LARGE) else { return };
    let [one, four] =
        [1, 4].map(|jobs| desk.judge(&format!("stress sum a.c --json --seconds 200 -j {jobs}")).exits(1).json());
    assert!(["2\n0 900\n", "2\n900 0\n"].contains(&one["input"].as_str().unwrap()), "{one}");
    assert_eq!(
        [&one["verdict"], &one["expected"], &one["actual"], &one["shrinking"]],
        ["WA", "900\n", "0\n", "finished"]
    );
    assert_eq!((&one["input"], &one["seed"]), (&four["input"], &four["seed"]));
    desk.judge("stress sum a.c --seconds 200").exits(1).says("expected\n    900").says("actual\n    0").says("seed ");
}

#[test]
fn a_saved_counterexample_is_a_test_and_is_saved_once() {
    let Some(desk) = desk(DROPS_LARGE) else { return };
    desk.judge("stress sum a.c --save --seconds 200").exits(1).says("saved as the test stress-1");
    assert_eq!(desk.read("sum/tests/stress-1.out"), "900\n");
    desk.judge("run sum a.c --json").gets("WA");
    desk.judge("stress sum a.c --save --seconds 200").exits(1).says("stress-1 already");
    assert!(!desk.path("sum/tests/stress-2.in").exists());
}

#[test]
fn a_right_program_is_tried_up_to_the_full_size() {
    let Some(desk) = desk("") else { return };
    let report = desk.judge("stress sum a.c --seconds 2 --json").exits(0).json();
    assert_eq!((&report["found"], &report["largest_size"]), (&false.into(), &100.into()));
}

#[test]
fn an_empty_folder_is_enough_and_nothing_is_shrunk_without_a_validator() {
    let Some(desk) = desk(DROPS_LARGE) else { return };
    std::fs::create_dir(desk.path("bare")).unwrap();
    desk.judge("stress bare a.c").exits(2).says("--against");
    desk.judge("stress bare a.c --against sum/reference.c").exits(2).says("--generator");
    let line = "stress bare a.c --against sum/reference.c --generator sum/generator.c";
    let report = desk.judge(&format!("{line} --json")).exits(1).json();
    assert_eq!(report["original_bytes"], report["input"].as_str().unwrap().len());
    desk.judge(&format!("{line} --save")).exits(1).says("with no validator");
    desk.judge("run bare a.c --json").gets("WA");
}

#[test]
fn a_failing_test_is_a_starting_point() {
    let Some(desk) = desk("if (x == 777) x = 0") else { return };
    std::fs::remove_file(desk.path("sum/generator.c")).unwrap();
    desk.write("sum/tests/big.in", "5\r\n1 2 3 4 777\r\n").write("sum/tests/big.out", "787\r\n");
    let report = desk.judge("stress sum a.c --json --seconds 200").exits(1).json();
    assert_eq!([&report["test"], &report["input"]], ["big", "2\n0 777\n"]);
}

#[test]
fn a_crash_stays_a_crash() {
    let Some(desk) = desk("if (n < 4) x++; else abort()") else { return };
    let report = desk.judge("stress sum a.c --json --seconds 200").exits(1).json();
    assert_eq!([&report["verdict"], &report["input"]], ["RE", "4\n0 0 0 0\n"]);
}

#[test]
fn shrinking_a_slow_program_stops_with_the_budget() {
    let Some(desk) = desk("for (volatile int spin = 1; spin;)") else { return };
    let report = desk.judge("stress sum a.c --json --time-limit 0.3 --seconds 1").exits(1).json();
    assert_eq!([&report["verdict"], &report["shrinking"]], ["TLE", "out_of_time"]);
}

#[test]
fn a_broken_problem_is_never_no_difference() {
    let breakages = [
        ("generator.c", "int main(void) { return 3; }", "the generator `generator.c 1 1` exited with status 3"),
        ("generator.c", "int puts(const char *); int main(void) { puts(\"1\"); }", "bad count"),
        ("reference.c", "int main(void) { return 4; }", "reference.c gets RE"),
    ];
    for (file, source, message) in breakages {
        let Some(desk) = desk("") else { return };
        desk.write(&format!("sum/{file}"), source).judge("stress sum a.c").exits(2).says(message);
    }
}

#[test]
fn a_submission_that_does_not_compile_is_rejected() {
    let Some(desk) = desk("not C") else { return };
    desk.judge("stress sum a.c --json").gets("CE");
}

#[test]
fn a_shipped_wrong_answer_gets_a_tiny_counterexample() {
    if !has_tools(&["rustc"]) {
        return;
    }
    let wrong = format!("{CHECKOUT}/problems/boj17244/solutions/wrong_answer/ignores_walls.rs");
    let args = ["-C", CHECKOUT, "stress", "boj17244", &wrong, "--json", "--seconds", "200"];
    let report = common::Ran::of(&mut Desk::new().command(&args)).exits(1).json();
    assert!(report["input"].as_str().unwrap().len() <= 50, "{report}");
}

#[test]
fn a_checker_has_the_say() {
    // Any number from the sum up is right.
    const CHECKER: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    int output = -1, answer;
    fscanf(fopen(argv[2], "r"), "%d", &output), fscanf(fopen(argv[3], "r"), "%d", &answer);
    return output < answer;
}"#;
    let Some(desk) = desk("x = x >= 900 ? 0 : x + 1") else { return };
    desk.write("sum/checker.c", CHECKER);
    let report = desk.judge("stress sum a.c --json --seconds 200").exits(1).json();
    assert_eq!([&report["expected"], &report["actual"]], ["900\n", "1\n"]);
}

#[test]
fn a_conversation_is_shrunk_and_shown() {
    const INTERACTOR: &str = r#"#include <stdio.h>
int main(int argc, char **argv) {
    FILE *input = fopen(argv[1], "r");
    int x, sum = 0, said;
    for (int i = 0; fscanf(input, "%d", &x) == 1; i++) printf("%d\n", x), sum += i ? x : 0;
    fflush(stdout);
    return scanf("%d", &said) != 1 || said != sum;
}"#;
    let Some(desk) = desk(DROPS_LARGE) else { return };
    desk.write("sum/interactor.c", INTERACTOR);
    desk.judge("stress sum a.c --seconds 200").exits(1).says("8 bytes, shrunk").says("< 900").says("> 0");
}
