//! Finishes a loaded problem: the part that runs programs or needs the cache.

mod missing;
mod time_limit;

use std::fs;

use crate::{
    error::{Context, Result},
    model::{Problem, Source, Verdict, with_constants},
    program::Workshop,
};

/// Must be called on the judge's pool. It writes only to the cache.
pub(crate) fn prepare(workshop: &Workshop, problem: &mut Problem) -> Result<()> {
    let pending = std::mem::take(&mut problem.pending);
    if !pending.constants.is_empty() {
        for path in problem.sources_mut().flat_map(Source::paths_mut) {
            let code = fs::read(&path).at(&path)?;
            let filled = with_constants(code.clone(), &pending.constants);
            if filled != code {
                *path = workshop.shelve(&filled)?;
            }
        }
        for (_, code) in problem.rules.included.values_mut().flatten() {
            *code = with_constants(std::mem::take(code), &pending.constants);
        }
    }
    choose_dialects(workshop, problem);
    choose_reference(workshop, problem);
    missing::make(workshop, problem, &pending)?;
    if problem.rules.interactor.is_some() {
        let empty = workshop.shelve(b"")?;
        problem.tests.iter_mut().filter(|test| !test.answer.exists()).for_each(|test| test.answer = empty.clone());
    }
    pending.time_rule.map_or(Ok(()), |rule| time_limit::derive(workshop, problem, &rule))
}

/// Drops the dialects that aren't installed, and gives the rest to the problem's own programs.
fn choose_dialects(workshop: &Workshop, problem: &mut Problem) {
    let installed = |id: &str| workshop.languages.named(id).and_then(|language| workshop.toolchain(language));
    for (language, dialect) in problem.rules.dialects.clone() {
        if let Err(error) = installed(&dialect) {
            problem.rules.dialects.remove(&language);
            if installed(&language).is_ok() {
                problem.warnings.push(format!("{language} is used in place of {dialect}: {error}"));
            }
        }
    }
    let dialects = problem.rules.dialects.clone();
    for source in problem.sources_mut().filter(|source| source.language.is_none() && !dialects.is_empty()) {
        source.language = workshop.implied_language(source).and_then(|language| dialects.get(&language.id)).cloned();
    }
}

/// In a package, another accepted solution stands in for a reference that can't be built here.
fn choose_reference(workshop: &Workshop, problem: &mut Problem) {
    let authoring = &mut problem.authoring;
    let accepted = authoring.solutions.iter().filter(|solution| solution.expectation.verdicts == [Verdict::Accepted]);
    let mut candidates = authoring.reference.iter().chain(accepted.map(|solution| &solution.source));
    if authoring.tests_folder.is_none()
        && let Some(usable) = candidates.find(|source| workshop.plan_source(source, Vec::new()).is_ok())
    {
        authoring.reference = Some(usable.clone());
    }
}
