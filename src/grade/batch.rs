//! Many submissions at once. The same batch can be judged here or handed to workers.

use super::{Options, Reuse, grade, map_in_order};
use crate::{
    error::Result,
    model::{Problem, Report, Submission},
    program::Workshop,
};

pub(crate) struct Job<'a> {
    pub problem: &'a Problem,
    pub submission: Submission,
}

pub(crate) struct Batch<'a> {
    pub jobs: &'a [Job<'a>],
    pub reuse: Reuse,
    /// Called once for each job, with its index, from any thread. An error concerns that job alone.
    pub on_done: &'a (dyn Fn(usize, Result<Report>) + Sync),
}

impl Batch<'_> {
    /// Must be called on the judge's pool.
    pub fn grade_here(&self, workshop: &Workshop) {
        let options = Options { reuse: self.reuse, ..Options::default() };
        map_in_order(self.jobs, |index, job| {
            (self.on_done)(index, grade(workshop, job.problem, &job.submission, options))
        });
    }
}
