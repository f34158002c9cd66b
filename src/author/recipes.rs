//! Brings a problem's generated tests into line with its recipes.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    fs,
    io::Read,
    path::{Path, PathBuf},
};

use super::{
    Validators,
    add::load_unfinished,
    answers,
    changes::{Change, Status},
    generate,
    ledger::{Ledger, fingerprint},
    oracle::Oracle,
};
use crate::{
    Judge,
    error::{Context, Result, bail},
    exec::Input,
    grade::map_in_order,
    model::{Problem, Recipe, Test},
    package,
    program::Program,
    store, text,
};

/// Loads a problem even if its pairs are broken, which following the recipes may mend.
pub(crate) fn load_leniently(judge: &Judge, folder: &Path) -> Result<Problem> {
    load_unfinished(judge, folder)
        .map(|(problem, _)| problem)
        .or_else(|_| package::load_without_tests(folder, &judge.config))
}

/// One change for each recipe, and one for each test whose recipe is gone. Without `save`, nothing
/// is written, and the expected files are held against the reference too.
pub(crate) fn follow(judge: &Judge, problem: &Problem, save: bool, on_each: impl Fn() + Sync) -> Result<Vec<Change>> {
    let recipes = &problem.authoring.recipes;
    let shelf = Shelf::of(problem)?;
    let made = judge.pool.install(|| -> Result<_> {
        let Some(kitchen) = Kitchen::build(judge, problem)? else { return Ok(Vec::new()) };
        Ok(map_in_order(recipes, |_, recipe| {
            let made = kitchen.make(recipe, &shelf, save);
            on_each();
            made
        }))
    })?;

    let (mut entries, mut changes) = (shelf.ledger.entries.clone(), Vec::new());
    for (recipe, made) in recipes.iter().zip(made) {
        if let Ok((change, print)) = &made
            && change.is_settled()
        {
            entries.insert(recipe.name.clone(), print.clone());
        }
        changes.push(Change::or_failed(&recipe.name, made.map(|(change, _)| change)));
    }
    // A renamed recipe's old test stays until its new one is there.
    let may_remove = save && changes.iter().all(Change::is_settled);
    let wanted: HashSet<&String> = recipes.iter().map(|recipe| &recipe.name).collect();
    for name in shelf.ledger.entries.keys().filter(|name| !wanted.contains(name)) {
        let change = shelf.retire(name, may_remove).transpose().map(|change| Change::or_failed(name, change));
        if change.as_ref().is_none_or(Change::is_settled) {
            entries.remove(name);
        }
        changes.extend(change);
    }
    if save {
        shelf.ledger.save(&entries)?;
    }
    Ok(changes)
}

/// The tests as they lie on disk.
struct Shelf<'a> {
    problem: &'a Problem,
    ledger: Ledger,
    /// By name, in lower case.
    tests: HashMap<String, &'a Test>,
}

impl<'a> Shelf<'a> {
    fn of(problem: &'a Problem) -> Result<Self> {
        let mut names = HashMap::new();
        for Recipe { name, .. } in &problem.authoring.recipes {
            if let Some(other) = names.insert(name.to_lowercase(), name) {
                bail!("the recipes for {other} and {name} differ only in letter case; rename one");
            }
        }
        let tests = problem.tests.iter().map(|test| (test.name.to_lowercase(), test)).collect();
        Ok(Self { problem, ledger: Ledger::read(problem)?, tests })
    }

    fn namesake(&self, name: &str) -> Option<&Test> {
        self.tests.get(&name.to_lowercase()).copied()
    }

    /// Where a test's input and expected output are, or are to be.
    fn paths(&self, name: &str) -> Result<[PathBuf; 2]> {
        if let Some(test) = self.namesake(name).filter(|test| test.name == name) {
            return Ok([test.input.clone(), test.answer.clone()]);
        }
        let [input, answer] = self.problem.new_test_paths(name)?;
        // The loader would prefer this file to ours.
        let preferred = answer.with_extension("ans");
        Ok([input, if preferred.exists() { preferred } else { answer }])
    }

    fn read(&self, path: &Path) -> Result<Option<Vec<u8>>> {
        path.exists().then(|| text::read_data(path, self.problem.rules.raw)).transpose()
    }

    /// Deals with a test whose recipe is gone. One that has been edited stays, as its author's own.
    fn retire(&self, name: &str, remove: bool) -> Result<Option<Change>> {
        let paths = self.paths(name)?;
        if !self.read(&paths[0])?.map_or(paths[1].exists(), |input| self.ledger.made(name, &input)) {
            return Ok(None);
        }
        let delete = || paths.iter().filter(|path| path.exists()).try_for_each(|path| fs::remove_file(path).at(path));
        Change::found(name, Status::Removed, "its recipe is gone").mended(remove, delete).map(Some)
    }
}

/// The programs that turn recipes into tests.
struct Kitchen<'a> {
    /// By label.
    generators: HashMap<&'a str, Program>,
    validators: Validators,
    oracle: Oracle<'a>,
}

impl<'a> Kitchen<'a> {
    /// `None` if there are no recipes. Must be called on the judge's pool.
    fn build(judge: &'a Judge, problem: &'a Problem) -> Result<Option<Self>> {
        let (workshop, recipes) = (&judge.workshop, &problem.authoring.recipes);
        if recipes.is_empty() {
            return Ok(None);
        }
        let distinct: BTreeMap<_, _> =
            recipes.iter().map(|recipe| (&recipe.generator.label, &recipe.generator)).collect();
        let sources: Vec<_> = distinct.into_values().collect();
        let (generators, (validators, oracle)) = rayon::join(
            || map_in_order(&sources, |_, &source| Ok((source.label.as_str(), workshop.build_tool(source)?))),
            || rayon::join(|| Validators::build(workshop, problem), || Oracle::build(workshop, problem)),
        );
        Ok(Some(Self {
            generators: generators.into_iter().collect::<Result<_>>()?,
            validators: validators?,
            oracle: oracle?,
        }))
    }

    /// What became of one recipe, and the fingerprint of its input.
    fn make(&self, recipe: &Recipe, shelf: &Shelf, save: bool) -> Result<(Change, String)> {
        let mut bytes = generate(&self.generators[recipe.generator.label.as_str()], recipe.seed, &recipe.args)?;
        if !shelf.problem.rules.raw {
            let printed = std::mem::take(&mut bytes);
            text::cleaned(&printed[..]).read_to_end(&mut bytes).doing("reading the generator's output")?;
        }
        Ok((self.settle(&recipe.name, &bytes, shelf, save)?, fingerprint(&bytes)))
    }

    fn settle(&self, name: &str, bytes: &[u8], shelf: &Shelf, save: bool) -> Result<Change> {
        let input = Input::copy_of(bytes)?;
        if let Err(fault) = self.validators.check(&input, &[])? {
            return Ok(Change::found(name, Status::Illegal, fault));
        }
        let conflict = |fault: &str| {
            Ok(Change::found(name, Status::Conflict, format!("{fault}; rename the recipe, or delete the test")))
        };
        if shelf.namesake(name).is_some_and(|test| test.name != name) {
            return conflict("a test has this name in another letter case");
        }
        let [input_path, answer_path] = &shelf.paths(name)?;
        let write_pair = || store::replace_files(&[(input_path, bytes), (answer_path, &self.oracle.answer(&input)?)]);
        let is_listed = shelf.ledger.entries.contains_key(name);
        match shelf.read(input_path)? {
            Some(old) if old == bytes => self.settle_answer(name, &input, answer_path, shelf, save),
            Some(old) if shelf.ledger.made(name, &old) => {
                Change::found(name, Status::Changed, "its recipe makes another input").mended(save, write_pair)
            }
            Some(_) if is_listed => conflict("its input has been edited by hand"),
            Some(_) => conflict("a test added by hand has this name"),
            None => {
                let new = Change::found(name, Status::New, "");
                let is_sound = |answer: &[u8]| self.oracle.dispute(&input, answer).map(|dispute| dispute.is_none());
                match shelf.read(answer_path)? {
                    Some(answer) if shelf.ledger.made(name, bytes) || is_sound(&answer)? => {
                        new.mended(save, || store::create_files(&[(input_path, bytes)]))
                    }
                    Some(_) if !is_listed => conflict("another test's expected file has this name"),
                    _ => new.mended(save, write_pair),
                }
            }
        }
    }

    /// An unchanged input's expected file may be made, but is never replaced.
    fn settle_answer(&self, name: &str, input: &Input, path: &Path, shelf: &Shelf, save: bool) -> Result<Change> {
        match (path.exists() || shelf.problem.rules.interactor.is_some(), save) {
            (true, true) => Ok(Change::found(name, Status::Unchanged, "")),
            (true, false) => answers::review_one(&self.oracle, name, input, path, shelf.problem.rules.raw, false),
            (false, _) => Change::found(name, Status::MissingAnswer, "")
                .mended(save, || store::create_files(&[(path, &self.oracle.answer(input)?)])),
        }
    }
}
