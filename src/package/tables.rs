//! The `[checker]`, `[interactor]` and `[[test]]` tables of `problem.toml`.

use std::path::PathBuf;

use serde::Deserialize;

use super::{groups::Selector, recipes::words};
use crate::{
    config::{Epsilon, Mebibytes, Seconds},
    error::{Result, bail},
    model::{Arbiter, Comparison, Convention, Problem, Scale, Source, Spacing, Tolerance},
};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct ArbiterTable {
    pub program: Option<PathBuf>,
    language: Option<String>,
    convention: Convention,
    args: Vec<toml::Value>,
    full_score: Option<toml::Value>,
    time_limit: Option<Seconds>,
    memory_limit: Option<Mebibytes>,
}

impl ArbiterTable {
    pub fn arbiter(&self, source: Source) -> Result<Arbiter> {
        let scale = match &self.full_score {
            None => Scale::OutOf(1.0),
            Some(toml::Value::Integer(full @ 1..)) => Scale::OutOf(*full as f64),
            Some(toml::Value::Float(full)) if full.is_finite() && *full > 0.0 => Scale::OutOf(*full),
            Some(toml::Value::String(word)) if word.eq_ignore_ascii_case("points") => Scale::Points,
            Some(toml::Value::String(word)) if word.eq_ignore_ascii_case("ignored") => Scale::Ignored,
            Some(other) => bail!("full_score must be a number above 0, \"points\" or \"ignored\", not {other}"),
        };
        let mut limits = Arbiter::DEFAULT_LIMITS;
        limits.time = self.time_limit.map_or(limits.time, |time| time.0);
        limits.memory_bytes = self.memory_limit.map_or(limits.memory_bytes, |size| size.0);
        let source = Source { language: self.language.clone(), ..source };
        Ok(Arbiter { source, convention: self.convention, args: words(&self.args), limits, scale })
    }
}

/// Settings for some of the tests.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TestTable {
    tests: Vec<String>,
    public: Option<bool>,
    args: Option<Vec<toml::Value>>,
    checker_args: Option<Vec<toml::Value>>,
    validator_args: Option<Vec<toml::Value>>,
    compare: Option<Spacing>,
    ignore_case: Option<bool>,
    tolerance: Option<Epsilon>,
    absolute_tolerance: Option<Epsilon>,
    relative_tolerance: Option<Epsilon>,
}

/// Sets one bound of a tolerance, or each.
pub(super) fn set_bounds(comparison: &mut Comparison, absolute: Option<Epsilon>, relative: Option<Epsilon>) {
    if absolute.is_some() || relative.is_some() {
        let tolerance = comparison.tolerance.get_or_insert(Tolerance { absolute: 0.0, relative: 0.0 });
        tolerance.absolute = absolute.map_or(tolerance.absolute, |bound| bound.0.absolute);
        tolerance.relative = relative.map_or(tolerance.relative, |bound| bound.0.relative);
    }
}

/// Puts the tests that `order` names first, and gives each test its settings.
pub(super) fn arrange(problem: &mut Problem, order: &[String], tables: &[TestTable]) -> Result<()> {
    if problem.tests.is_empty() || (order.is_empty() && tables.is_empty()) {
        return Ok(());
    }
    let selector = Selector::new(&problem.tests);
    let first = selector.select(order).map_err(|error| error.about("order"))?;
    let chosen: Result<Vec<_>> = tables.iter().map(|table| selector.select(&table.tests)).collect();
    let chosen = chosen.map_err(|error| error.about("[[test]]"))?;
    let mut has_validator_args = vec![false; problem.tests.len()];
    for (table, index) in
        tables.iter().zip(chosen).flat_map(|(table, tests)| tests.into_iter().map(move |at| (table, at)))
    {
        let test = &mut problem.tests[index];
        test.public = table.public.unwrap_or(test.public);
        for (own, stated) in [(&mut test.args, &table.args), (&mut test.arbiter_args, &table.checker_args)] {
            if let Some(stated) = stated {
                *own = words(stated);
            }
        }
        if let Some(args) = table.validator_args.as_deref().map(words) {
            match std::mem::replace(&mut has_validator_args[index], true) {
                true => problem.authoring.revalidations.push((test.name.clone(), args)),
                false => test.validator_args = args,
            }
        }
        let mut comparison = test.comparison.unwrap_or(problem.rules.comparison);
        comparison.spacing = table.compare.unwrap_or(comparison.spacing);
        comparison.ignore_case = table.ignore_case.unwrap_or(comparison.ignore_case);
        set_bounds(
            &mut comparison,
            table.absolute_tolerance.or(table.tolerance),
            table.relative_tolerance.or(table.tolerance),
        );
        test.comparison = Some(comparison).filter(|own| *own != problem.rules.comparison);
    }
    let mut rest: Vec<_> = problem.tests.drain(..).map(Some).collect();
    problem.tests = first.into_iter().filter_map(|index| rest[index].take()).collect();
    problem.tests.extend(rest.into_iter().flatten());
    Ok(())
}
