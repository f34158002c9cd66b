//! Finds illegal and duplicate inputs.

use std::{
    collections::{HashMap, HashSet},
    fs,
    sync::OnceLock,
};

use serde::Serialize;

use crate::{
    author::Validators,
    error::{Context, Kind, Result},
    exec::Input,
    grade::{Reuse, map_in_order},
    model::{Problem, Test},
    program::Workshop,
    store::{self, Shelf},
    text,
};

#[derive(Serialize)]
pub(crate) struct InputFault {
    pub test: String,
    /// Already escaped.
    pub message: String,
}

/// Returns whether validators ran, and the faults.
pub(super) fn check(
    workshop: &Workshop,
    problem: &Problem,
    reuse: Reuse,
    notices: &mut Vec<String>,
) -> Result<(bool, Vec<InputFault>)> {
    let hashes = map_in_order(&problem.tests, |_, test| {
        let input = text::open_data(&test.input, problem.rules.raw)?;
        Ok(blake3::Hasher::new().update_reader(input).at(&test.input)?.finalize().to_hex().to_string())
    });
    let hashes: Vec<String> = hashes.into_iter().collect::<Result<_>>()?;
    let (validated, mut faults) = match illegal(workshop, problem, &hashes, reuse) {
        Ok(faults) => (!problem.authoring.validators.is_empty(), faults),
        Err(error) if error.kind() == Kind::MissingToolchain => {
            notices.push(format!("the inputs were not validated: {error}"));
            (false, Vec::new())
        }
        Err(error) => return Err(error),
    };
    let duplicates = duplicates(problem, &hashes);
    // Contest packages repeat their samples among the secret tests on purpose.
    if !problem.authoring.duplicates_allowed {
        faults.extend(duplicates);
    } else if let Some(first) = duplicates.first() {
        notices.push(format!(
            "{} {} {}",
            text::count(duplicates.len(), "test"),
            if duplicates.len() == 1 { "repeats another's input:" } else { "repeat another's input, such as" },
            first.test
        ));
    }
    Ok((validated, faults))
}

fn duplicates(problem: &Problem, hashes: &[String]) -> Vec<InputFault> {
    let mut first_with = HashMap::new();
    let repeats = problem.tests.iter().zip(hashes).filter_map(|(test, hash)| {
        let first: &Test = first_with.entry((hash, &test.args, &test.arbiter_args)).or_insert(test);
        let message = || format!("duplicate of {}; remove one", text::escape_line(&first.name));
        (first.name != test.name).then(|| InputFault { test: test.name.clone(), message: message() })
    });
    repeats.collect()
}

/// Inputs that these same validators have passed before aren't shown to them again.
fn illegal(workshop: &Workshop, problem: &Problem, hashes: &[String], reuse: Reuse) -> Result<Vec<InputFault>> {
    let authoring = &problem.authoring;
    if authoring.validators.is_empty() {
        return Ok(Vec::new());
    }
    let programs =
        authoring.validators.iter().map(|source| Ok(workshop.plan_source(source, Vec::new())?.key().map(String::from)));
    let key =
        store::key_of(&("legal", &problem.id, programs.collect::<Result<Vec<_>>>()?, authoring.validators_exit_42));
    let stored = workshop.store.find(Shelf::Results, &key).filter(|_| reuse == Reuse::Stored);
    let stored = stored.and_then(|path| fs::read_to_string(path).ok()).unwrap_or_default();
    let known: HashSet<&str> = stored.lines().collect();
    let by_name: HashMap<&str, usize> = problem.test_names().zip(0..).collect();
    let again = authoring.revalidations.iter().filter_map(|(name, args)| Some((*by_name.get(name.as_str())?, args)));
    let runs: Vec<(&Test, &Vec<String>, String)> = (problem.tests.iter().map(|test| &test.validator_args).enumerate())
        .chain(again)
        .map(|(index, args)| (&problem.tests[index], args, store::key_of(&(&hashes[index], args))))
        .collect();

    let validators = OnceLock::new();
    let rulings = map_in_order(&runs, |_, (test, args, key)| {
        if known.contains(key.as_str()) {
            return Ok(Ok(()));
        }
        let validators =
            validators.get_or_init(|| Validators::build(workshop, problem)).as_ref().map_err(Clone::clone)?;
        let input = Input::copy_of(text::open_data(&test.input, problem.rules.raw)?)?;
        validators.check(&input, args).map_err(|error| error.about(test.input.display()))
    });
    let (mut legal, mut faults) = (String::new(), Vec::new());
    for ((test, _, key), ruling) in runs.iter().zip(rulings) {
        match ruling? {
            Ok(()) => legal.extend([key, "\n"]),
            Err(reason) => {
                faults.push(InputFault { test: test.name.clone(), message: format!("illegal input: {reason}") })
            }
        }
    }
    if legal != stored {
        workshop.store.insert(Shelf::Results, &key, |path| fs::write(path, legal).at(path))?;
    }
    Ok(faults)
}
