//! The library's promised surface, as another program uses it.

mod common;

use std::time::Duration;

use common::{Desk, JUDGE, SUM_C};
use judge::{Judge, JudgeBuilder, Sandbox, Submission, Verdict};

fn builder(desk: &Desk) -> JudgeBuilder {
    Judge::builder().directory(desk.path("")).cache(desk.cache()).jobs(2)
}

#[test]
fn it_judges_with_the_binary_as_its_helper() {
    let desk = Desk::with_sum();
    desk.write("a.c", SUM_C).write("sum/2.in", "2 2").write("sum/2.out", "5");
    let judge = builder(&desk).helper(JUDGE).build().unwrap();
    let mut problem = judge.problem("sum").unwrap();
    problem.set_time_limit(Duration::from_secs(5));
    problem.set_memory_limit(64 << 20);
    assert_eq!((problem.id(), problem.title(), problem.limits().memory_bytes), ("sum", None, 64 << 20));
    assert!(problem.reference().is_err());

    let submission = Submission::path(desk.path("a.c")).language("c");
    let report = judge.run(&problem, &submission).unwrap();
    assert_eq!((report.verdict, report.score, report.tests[0].verdict), (Verdict::WrongAnswer, 0.0, Verdict::Accepted));
    problem.retain_tests(|name| name == "1");
    assert_eq!(problem.test_names().collect::<Vec<_>>(), ["1"]);
    assert_eq!(judge.run(&problem, &submission).unwrap().verdict.to_string(), "AC");
}

#[test]
fn with_no_helper_it_runs_uncontained_or_refuses() {
    let desk = Desk::with_sum();
    let echo = Submission::command(["echo", "3"]);
    let judge = builder(&desk).build().unwrap();
    let report = judge.run(&judge.problem("sum").unwrap(), &echo).unwrap();
    assert_eq!((report.verdict, report.sandbox.as_str()), (Verdict::Accepted, "off"));

    let judge = builder(&desk).sandbox(Sandbox::Required).build().unwrap();
    let error = judge.run(&judge.problem("sum").unwrap(), &echo).unwrap_err();
    assert!(error.to_string().contains("enter_helper"), "{error}");
}
