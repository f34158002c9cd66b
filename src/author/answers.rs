//! Holds expected files against the reference.

use std::path::Path;

use super::{
    changes::{Change, Status},
    oracle::Oracle,
};
use crate::{
    Judge,
    error::{Result, bail},
    exec::Input,
    grade::map_in_order,
    model::Problem,
    package, store, text,
};

/// Finds the expected files that the reference contradicts. `save` rewrites all but the samples'.
pub(crate) fn review(judge: &Judge, problem: &Problem, save: bool, on_each: impl Fn() + Sync) -> Result<Vec<Change>> {
    problem.own_tests_folder()?;
    let (oracle, raw) = (Oracle::build(&judge.workshop, problem)?, problem.rules.raw);
    Ok(judge.pool.install(|| {
        map_in_order(&problem.tests, |_, test| {
            let input = text::open_data(&test.input, raw).and_then(Input::copy_of);
            let change = input.and_then(|input| review_one(&oracle, &test.name, &input, &test.answer, raw, save));
            on_each();
            Change::or_failed(&test.name, change)
        })
    }))
}

pub(super) fn review_one(
    oracle: &Oracle,
    name: &str,
    input: &Input,
    expected: &Path,
    raw: bool,
    save: bool,
) -> Result<Change> {
    // Only an interactive problem loads without it.
    let held = if expected.exists() { text::read_data(expected, raw)? } else { Vec::new() };
    let Some(dispute) = oracle.dispute(input, &held)? else {
        return Ok(Change::found(name, Status::Unchanged, ""));
    };
    let Some(answer) = dispute.answer else { bail!("{}", dispute.reason) };
    if package::is_sample(name) {
        return Ok(Change::found(name, Status::ContradictedSample, dispute.reason));
    }
    Change::found(name, Status::StaleAnswer, dispute.reason).mended(save, || store::replace_file(expected, &answer))
}
