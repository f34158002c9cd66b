//! Holds a checker's score against what the test is worth, which only the groups know.

use crate::{
    model::{Aggregate, CaseResult, Convention, Credit, Group, Member, Rules, Verdict},
    text,
};

/// Makes `WA` of partial credit where only full credit will do, and `JE` of a score past its bound.
pub(super) fn settle(group: &Group, rules: &Rules, tests: &mut [CaseResult]) {
    let is_testlib =
        rules.checker.iter().chain(&rules.interactor).any(|arbiter| arbiter.convention == Convention::Testlib);
    for member in &group.members {
        let (test, worth) = match member {
            Member::Group(inner) => {
                settle(inner, rules, tests);
                continue;
            }
            Member::Test { index, worth } => (&mut tests[*index], *worth),
        };
        let (score, full) = match test.credit.filter(|_| test.verdict == Verdict::Accepted) {
            Some(Credit::Fraction(share)) => (share, 1.0),
            Some(Credit::Points(points)) => (points, worth),
            None => continue,
        };
        let bound = group
            .max_score
            .filter(|_| group.aggregate == Aggregate::Sum && matches!(test.credit, Some(Credit::Points(_))));
        if let Some(bound) = bound.filter(|&bound| score > bound) {
            (test.verdict, test.credit) = (Verdict::JudgeError, None);
            test.message =
                format!("the checker gave {} points in a group worth {}", text::number(score), text::number(bound));
        } else if score < full && (is_testlib || group.aggregate == Aggregate::AllOrNothing) {
            test.verdict = Verdict::WrongAnswer;
            test.message =
                format!("credit {} of {}. {}", text::number(score), text::number(full), test.message).trim_end().into();
        }
    }
}

/// Marks the tests that bear on the score: those in some group that isn't ignored.
pub(super) fn mark_counted(group: &Group, counted: &mut [bool]) {
    for member in group.members.iter().filter(|_| !group.ignored) {
        match member {
            Member::Test { index, .. } => counted[*index] = true,
            Member::Group(inner) => mark_counted(inner, counted),
        }
    }
}
