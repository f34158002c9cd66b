//! Our own format: a folder of pairs, with or without a `problem.toml`.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use super::{
    LIBRARY, entries,
    groups::{self, GroupTable},
    id_of, pairs,
    recipes::{self, RecipeTable},
    solutions::{self, SolutionTable},
    tables::{self, ArbiterTable, TestTable},
};
use crate::{
    config::{Config, Epsilon, read_toml, settings_file},
    error::{Context, Error, Result, bail},
    model::{Arbiter, Authoring, Problem, Source, SourceFile},
    program::files_under,
};

pub(super) const FILE: &str = "problem.toml";

settings_file! {
    struct ProblemFile {
        title: Option<String>,
        #[serde(rename = "source")]
        _source: Option<String>,
        raw: bool,
        reference: Option<PathBuf>,
        recipe: Vec<RecipeTable>,
        input_file: Option<String>,
        output_file: Option<String>,
        checker: Option<ArbiterTable>,
        interactor: Option<ArbiterTable>,
        absolute_tolerance: Option<Epsilon>,
        relative_tolerance: Option<Epsilon>,
        allowances: Option<bool>,
        allow_duplicates: bool,
        dialects: BTreeMap<String, String>,
        validators: Vec<PathBuf>,
        order: Vec<String>,
        test: Vec<TestTable>,
        solution: Vec<SolutionTable>,
        total: Option<GroupTable>,
        group: Vec<GroupTable>,
    }
}

pub(super) fn load(folder: &Path, config: &Config) -> Result<Problem> {
    let (mut problem, file) = read_with_tests(folder, config)?;
    let in_file = |error: Error| error.about(folder.join(FILE).display());
    tables::arrange(&mut problem, &file.order, &file.test).map_err(in_file)?;
    problem.scoring = groups::scoring(file.total, file.group, &problem.tests).map_err(in_file)?;
    Ok(problem)
}

pub(super) fn load_unarranged(folder: &Path, config: &Config) -> Result<Problem> {
    Ok(read_with_tests(folder, config)?.0)
}

fn read_with_tests(folder: &Path, config: &Config) -> Result<(Problem, ProblemFile)> {
    let (mut problem, file) = read(folder, config)?;
    let tests_folder = problem.authoring.tests_folder.clone().unwrap_or_default();
    if tests_folder.is_dir() {
        (problem.tests, problem.secrets) = pairs::find_tests(&tests_folder, problem.rules.interactor.is_some())?;
    }
    if tests_folder == folder {
        // A submission may lie among the tests, so they are hidden one by one.
        problem.secrets.extend(problem.tests.iter().flat_map(|test| [test.input.clone(), test.answer.clone()]));
        problem.secrets.retain(|secret| secret.exists());
    } else {
        problem.secrets.extend(tests_folder.canonicalize());
    }
    Ok((problem, file))
}

pub(super) fn load_without_tests(folder: &Path, config: &Config) -> Result<Problem> {
    Ok(read(folder, config)?.0)
}

fn read(folder: &Path, config: &Config) -> Result<(Problem, ProblemFile)> {
    let listing = entries(folder)?;
    let named = |name: &str| listing.iter().find(|path| id_of(path).eq_ignore_ascii_case(name));
    let file: ProblemFile = named(FILE).map(|path| read_toml(path)).transpose()?.unwrap_or_default();
    let in_file = |error: Error| error.about(folder.join(FILE).display());
    let mut rules = config.defaults.clone();
    file.overrides().apply(&mut rules);
    rules.raw = file.raw;
    tables::set_bounds(&mut rules.comparison, file.absolute_tolerance, file.relative_tolerance);
    (rules.time_is_final, rules.memory_is_final) = (file.allowances == Some(false), file.allowances == Some(false));
    for (language, dialect) in &file.dialects {
        let id = |name: &str| config.languages.named(name).map(|language| language.id.clone()).map_err(in_file);
        rules.dialects.insert(id(language)?, id(dialect)?);
    }
    let include = named("include").filter(|_| named(FILE).is_some());
    for files in include.map_or(Ok(Vec::new()), |include| entries(include))?.iter().filter(|files| files.is_dir()) {
        rules.included.insert(id_of(files), super::included(files_under(files)?)?);
    }

    let shelf = folder.parent().filter(|parent| parent.ends_with("problems"));
    let programs = Programs::new(folder, shelf, &listing, config)?;
    rules.checker = programs.arbiter("checker", file.checker.as_ref()).map_err(in_file)?;
    rules.interactor = programs.arbiter("interactor", file.interactor.as_ref()).map_err(in_file)?;
    (rules.input_file, rules.output_file) = (file.input_file.clone(), file.output_file.clone());
    super::check_file_names(&rules).map_err(in_file)?;
    let generator = programs.tool("generator")?;
    let recipes = recipes::expand(&file.recipe, |name| match name {
        Some(name) => programs.load_tool(&folder.join(name)),
        None => {
            generator.clone().ok_or_else(|| Error::new("a recipe needs a generator; add generator.rs, or name one"))
        }
    });
    let is_structured = named(FILE).is_some() || shelf.is_some();
    let holds_pairs =
        || pairs::find_tests(folder, rules.interactor.is_some()).map_or(true, |(tests, _)| !tests.is_empty());
    let tests_folder = match named("tests") {
        Some(tests) if is_structured => tests.clone(),
        None if is_structured && !holds_pairs() => folder.join("tests"),
        _ => folder.to_owned(),
    };
    let mut warnings = Vec::new();
    let mut solutions =
        named("solutions").map_or(Ok(Vec::new()), |solutions| solutions::find(solutions, config, &mut warnings))?;
    solutions::amend(&mut solutions, &file.solution).map_err(in_file)?;
    let mut reference = match &file.reference {
        Some(path) => Some(programs.load(&folder.join(path)).map_err(in_file)?),
        None => programs.reference()?,
    };
    if let Some(reference) = &mut reference
        && let Some(listed) = solutions.iter().find(|solution| solution.source.files == reference.files)
    {
        (reference.language, reference.entry) = (listed.source.language.clone(), listed.source.entry.clone());
    }
    let validators = match &file.validators[..] {
        [] => programs.tool("validator")?.into_iter().collect(),
        paths => {
            paths.iter().map(|path| programs.load_tool(&folder.join(path))).collect::<Result<_>>().map_err(in_file)?
        }
    };
    let authoring = Authoring {
        reference,
        solutions,
        validators,
        duplicates_allowed: file.allow_duplicates,
        recipes: recipes.map_err(in_file)?,
        generator,
        tests_folder: Some(tests_folder),
        ..Authoring::default()
    };
    let (id, folder) = (id_of(folder), folder.to_owned());
    Ok((Problem { id, title: file.title.clone(), folder, rules, authoring, warnings, ..Problem::default() }, file))
}

/// Finds the programs that belong to a problem.
struct Programs<'a> {
    folder: &'a Path,
    listing: &'a [PathBuf],
    /// The folder above `problems`, if the problem is in one.
    workspace: Option<&'a Path>,
    /// What validators, generators and checkers may include.
    library: Vec<SourceFile>,
    config: &'a Config,
}

impl<'a> Programs<'a> {
    fn new(folder: &'a Path, shelf: Option<&'a Path>, listing: &'a [PathBuf], config: &'a Config) -> Result<Self> {
        let shared = shelf.map(|shelf| shelf.join(LIBRARY)).filter(|shared| shared.is_dir());
        let mut library = shared.map_or(Ok(Vec::new()), |shared| files_under(&shared))?;
        for header in listing
            .iter()
            .filter(|path| path.extension().is_some_and(|extension| extension == "h" || extension == "hpp"))
        {
            library.retain(|file| file.name != id_of(header));
            library.push(SourceFile { name: id_of(header), path: header.clone() });
        }
        Ok(Self { folder, listing, workspace: shelf.and_then(Path::parent), library, config })
    }

    fn load(&self, path: &Path) -> Result<Source> {
        let short = path.strip_prefix(self.folder).ok().or_else(|| path.strip_prefix(self.workspace?).ok());
        Source::at(path, short.unwrap_or(path).to_string_lossy())
    }

    fn load_tool(&self, path: &Path) -> Result<Source> {
        path.metadata().at(path)?;
        Ok(Source { library: self.library.clone(), scripts: true, ..self.load(path)? })
    }

    /// The one source file or folder among `paths` that has this stem.
    fn only<'p>(&self, paths: &'p [PathBuf], stem: &str) -> Result<Option<&'p PathBuf>> {
        let has_stem =
            |path: &&PathBuf| id_of(path) == stem || path.file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem));
        let is_program = |path: &&PathBuf| path.is_dir() || self.config.languages.of_file(&id_of(path)).is_some();
        match paths.iter().filter(has_stem).filter(is_program).collect::<Vec<_>>()[..] {
            [one, other, ..] => bail!("{} and {} can't both be used; remove one", one.display(), other.display()),
            ref found => Ok(found.first().copied()),
        }
    }

    fn tool(&self, stem: &str) -> Result<Option<Source>> {
        self.only(self.listing, stem)?.map(|path| self.load_tool(path)).transpose()
    }

    /// The checker or the interactor, as `role` says.
    fn arbiter(&self, role: &str, table: Option<&ArbiterTable>) -> Result<Option<Arbiter>> {
        let source = match table.and_then(|table| table.program.as_ref()) {
            Some(path) => Some(self.load_tool(&self.folder.join(path))?),
            None => self.tool(role)?,
        };
        let unstated = ArbiterTable::default();
        let (source, table) = match (source, table) {
            (None, None) => return Ok(None),
            (None, Some(_)) => bail!("[{role}] needs a program; add one such as {role}.cpp, or name it with `program`"),
            (Some(source), table) => (source, table.unwrap_or(&unstated)),
        };
        table.arbiter(source).map(Some).map_err(|error| error.about(format_args!("[{role}]")))
    }

    /// `reference/ID.*` in the workspace, or else `reference.*` in the problem's folder.
    fn reference(&self) -> Result<Option<Source>> {
        let references = self.workspace.map_or(Ok(Vec::new()), |workspace| entries(&workspace.join("reference")))?;
        let own = || {
            self.only(self.listing, "reference")
                .map(|own| own.filter(|path| !path.join("..").join(crate::config::FILE).exists()))
        };
        let found = match self.only(&references, &id_of(self.folder))? {
            Some(path) => Some(path),
            None => own()?,
        };
        found.map(|path| self.load(path)).transpose()
    }
}
