//! Adds new tests to a problem, within the caps on their size.

use std::fs;

use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, value};

use super::NewTest;
use crate::{
    author::{list_as_generated, save_test},
    error::{Error, Result, bail},
    hunt::{
        Draw,
        oracle::{Oracle, test_with_input},
    },
    model::Problem,
    store, text,
};

/// The most that one run adds, in bytes.
pub(crate) const MOST_ADDED: u64 = 4_000_000;
/// Nothing but tiny tests is added past this many bytes in all.
pub(crate) const MOST_IN_ALL: u64 = 10_000_000;
const TINY: u64 = 1000;

/// Marks the tests that the caps leave no room for. Earlier tests have the first claim.
pub(super) fn fit(problem: &Problem, tests: &mut [NewTest]) {
    let files = problem.tests.iter().flat_map(|test| [&test.input, &test.answer]);
    let present: u64 = files.map(|path| fs::metadata(path).map_or(0, |file| file.len())).sum();
    let mut room = MOST_IN_ALL.saturating_sub(present).min(MOST_ADDED);
    for test in tests {
        let bytes = (test.case.input.len() + test.case.answer.len()) as u64;
        test.fits = bytes <= room || (bytes <= TINY && present > MOST_IN_ALL);
        room = room.saturating_sub(if test.fits { bytes } else { 0 });
    }
}

/// Writes each pair that fits and that `problem` lacks, and its recipe if it can have one.
pub(super) fn save(problem: &Problem, oracle: &Oracle, tests: &mut [NewTest]) -> Result<()> {
    for test in tests.iter_mut().filter(|test| test.fits) {
        if let Some(name) = test_with_input(problem, &test.case.input)? {
            test.name = Some(name.to_owned());
            continue;
        }
        // A generator that ignores its seed would make `judge gen` replace the test.
        let is_repeatable = oracle.generate(test.draw)? == test.case.input;
        let name = save_test(problem, "harden", &test.case.input, &test.case.answer)?;
        if is_repeatable && add_recipe(problem, &name, test.draw)? {
            list_as_generated(problem, &name, &test.case.input)?;
        }
        test.name = Some(name);
    }
    Ok(())
}

/// Whether it was added. A bare folder has no `problem.toml`, and gets none.
fn add_recipe(problem: &Problem, name: &str, draw: Draw) -> Result<bool> {
    let path = problem.folder.join("problem.toml");
    let (true, Ok(seed)) = (path.is_file(), i64::try_from(draw.seed)) else { return Ok(false) };
    let parsed = text::read_settings(&path)?.parse::<DocumentMut>();
    let mut file = parsed.map_err(|error| Error::new(error).about(path.display()))?;
    let size = Array::from_iter([i64::from(draw.size)]);
    let recipe = Table::from_iter([("name", value(name)), ("args", value(size)), ("seed", value(seed))]);
    match file.entry("recipe").or_insert(ArrayOfTables::new().into()) {
        Item::ArrayOfTables(recipes) => recipes.push(recipe),
        Item::Value(toml_edit::Value::Array(recipes)) => recipes.push(recipe.into_inline_table()),
        _ => bail!("{}: `recipe` must be a list of tables", path.display()),
    }
    store::replace_file(&path, file.to_string().as_bytes()).map(|()| true)
}
