//! What the whole class's results say about one problem.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{Mark, Row, Student};
use crate::model::Verdict;

/// The upper ends of the bands of running time, in percent of the limit. Most programs are far
/// below it, so the bands widen. One more band holds those that ran out of time.
pub(crate) const TIME_BANDS: [u32; 8] = [1, 2, 5, 10, 25, 50, 75, 100];

#[derive(Default)]
pub(crate) struct Insight<'a> {
    /// How many got each verdict, `AC` first and then the commonest. `None` is for no submission.
    pub verdicts: Vec<(Option<Verdict>, usize)>,
    /// How many students' programs compiled and ran.
    pub ran: usize,
    /// Each test that anyone failed and how many did, the most failed first.
    pub failures: Vec<(usize, usize)>,
    pub time_bands: [usize; TIME_BANDS.len() + 1],
    /// Each set of failed tests with the students who failed just those, the largest group first.
    pub groups: Vec<(&'a [usize], Vec<&'a Student>)>,
}

impl<'a> Insight<'a> {
    pub fn of(rows: &[Row<'a>], problem: usize) -> Self {
        let mut insight = Self::default();
        let mut failures: BTreeMap<usize, usize> = BTreeMap::new();
        let mut groups: BTreeMap<&[usize], Vec<&Student>> = BTreeMap::new();
        for row in rows {
            let mark = row.marks[problem];
            match insight.verdicts.iter_mut().find(|(verdict, _)| *verdict == mark.verdict()) {
                Some((_, count)) => *count += 1,
                None => insight.verdicts.push((mark.verdict(), 1)),
            }
            let Mark::Graded(summary) = mark else { continue };
            if summary.verdict != Verdict::CompileError {
                insight.ran += 1;
                let band = TIME_BANDS.partition_point(|&end| f64::from(end) < summary.share_of_limit * 100.0);
                insight.time_bands[band] += 1;
            }
            for &test in &summary.failed {
                *failures.entry(test).or_default() += 1;
            }
            if !summary.failed.is_empty() {
                groups.entry(&summary.failed).or_default().push(row.student);
            }
        }
        insight
            .verdicts
            .sort_by_key(|&(verdict, count)| (verdict != Some(Verdict::Accepted), verdict.is_none(), Reverse(count)));
        insight.failures = failures.into_iter().collect();
        insight.failures.sort_by_key(|&(_, count)| Reverse(count));
        insight.groups = groups.into_iter().collect();
        insight.groups.sort_by_key(|(tests, students)| (Reverse(students.len()), tests.len()));
        insight
    }

    pub fn count(&self, verdict: Option<Verdict>) -> usize {
        self.verdicts.iter().find(|(found, _)| *found == verdict).map_or(0, |&(_, count)| count)
    }
}
