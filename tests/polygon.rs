//! Polygon packages.

mod common;
mod packages;

use common::SUM_C;
use packages::{POLYGON_XML, polygon};

#[test]
fn a_standard_package_gets_its_tests_made_and_is_left_as_it_was() {
    let desk = polygon();
    desk.judge("verify p").exits(0).says("2 solutions as expected, 1 skipped");
    let ran = desk.judge("run p small.c --json");
    assert_eq!(ran.gets("WA").each_test("verdict"), ["AC", "WA", "AC", "SKIP"]);
    assert_eq!([&ran.json()["score"], &ran.json()["max_score"]], [25, 100]);
    desk.judge("run p").exits(0).says("solutions/sum.c").says("1.5 s, 64 MiB");
    assert_eq!(desk.path("p/tests").read_dir().unwrap().count(), 1);
}

#[test]
fn a_shipped_answer_wins_and_a_changed_solution_makes_new_ones() {
    let desk = polygon();
    let verdicts = || desk.judge("run p sum.c --json").each_test("verdict");
    desk.write("p/tests/01.a", "4\r\n");
    assert_eq!(verdicts(), ["WA", "AC", "AC", "AC"]);
    desk.write("p/solutions/sum.c", desk.read("small.c"));
    assert_eq!(verdicts(), ["WA", "WA", "AC", "SKIP"]);
}

#[test]
fn solutions_may_use_files() {
    let desk = polygon();
    let opens = r#"long a, b; freopen("a.in", "r", stdin); freopen("a.out", "w", stdout);"#;
    desk.write(
        "p/problem.xml",
        POLYGON_XML.replace(r#"input-file="" output-file="""#, r#"input-file="a.in" output-file="a.out""#),
    );
    desk.write("p/solutions/sum.c", SUM_C.replace("long a, b;", opens)).judge("run p --json").gets("AC");
    desk.judge("run p sum.c --json").gets("RE");
}

#[test]
fn an_interactor_writes_the_missing_answers() {
    let desk = polygon();
    let interactor = r#"#include "testlib.h"
int main(int c, char **v) {
    long sum;
    printf("%ld 1\n", first(v[1])); fflush(stdout);
    return scanf("%ld", &sum) != 1 || !fprintf(fopen(v[2], "w"), "%ld", sum);
}"#;
    let xml =
        POLYGON_XML.replace("<solutions>", r#"<interactor><source path="files/talk.c"/></interactor><solutions>"#);
    desk.write("p/problem.xml", xml).write("p/files/talk.c", interactor);
    assert_eq!(desk.judge("run p small.c --json").each_test("verdict"), ["AC", "WA", "AC", "SKIP"]);
}

#[test]
fn a_broken_package_is_refused() {
    for (from, to, complaint) in [
        ("files/check.c", "../sum.c", "../sum.c leads outside the package"),
        ("tests/%02d.a", "/etc/%d", "leads outside the package"),
        ("gen 4 5", "absent 4 5", "needs the generator absent"),
        (r#" cmd="gen 4 5""#, "", "04 is missing"),
        ("1500", "soon", "is no number"),
        ("<test-count>4", "<test-count>5", "<test-count>"),
        (r#"<dependency group="1"/>"#, r#"<dependency group="2"/>"#, "in a circle"),
        ("<judging ", "<judging run-count=\"2\" ", "twice"),
        ("</problem>", "", "problem.xml"),
    ] {
        polygon().write("p/problem.xml", POLYGON_XML.replace(from, to)).judge("run p sum.c").exits(2).says(complaint);
    }
    let fails = "int main(void) { return 5; }";
    polygon()
        .write("p/files/gen.c", fails)
        .judge("run p sum.c")
        .exits(2)
        .says("`files/gen.c 20 2` exited with status 5");
}
