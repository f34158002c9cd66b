//! Writes any problem in our own format.

mod settings;

use std::{
    fs,
    path::{Path, PathBuf},
};

use toml_edit::{DocumentMut, Table, value};

use super::{
    id_of, native,
    solutions::{FOLDERS, PARTIAL},
};
use crate::{
    config::Config,
    error::{Context, Result, bail},
    model::{Arbiter, Convention, Expectation, MIB, Problem, Scale, Solution, Source, Verdict},
    program::files_under,
    text,
};
use settings::{list, number, push_table};

/// What a package's readers need, though its judge doesn't.
const READING: [&str; 6] = ["statement.md", "statement", "problem_statement", "statements", "attachments", "README.md"];

/// Fills an empty folder, so that it loads under `config` as a problem with the same verdicts.
pub(crate) fn export(problem: &Problem, config: &Config, folder: &Path) -> Result<()> {
    let mut writer = Writer { problem, folder, file: DocumentMut::new() };
    settings::describe(problem, &config.defaults, &mut writer.file)?;
    writer.tests()?;
    writer.programs()?;
    writer.reading()?;
    settings::describe_tests(problem, &mut writer.file)?;
    let path = folder.join(native::FILE);
    fs::write(&path, writer.file.to_string().trim_start()).at(&path)?;

    let copy = native::load(folder, config)?;
    let comparisons = |problem: &Problem| -> Vec<_> {
        problem.tests.iter().map(|test| test.comparison.unwrap_or(problem.rules.comparison)).collect()
    };
    if !copy.test_names().eq(problem.test_names()) {
        bail!("{}: its tests can't keep their names here; rename them", problem.id);
    }
    if problem.rules.checker.is_none()
        && problem.rules.interactor.is_none()
        && comparisons(&copy) != comparisons(problem)
    {
        bail!("{} compares numbers as text, which the `tolerance` in judge.toml would change; remove that", problem.id);
    }
    Ok(())
}

struct Writer<'a> {
    problem: &'a Problem,
    folder: &'a Path,
    file: DocumentMut,
}

impl Writer<'_> {
    /// A free path in the new folder, with its parents made.
    fn place(&self, name: &str) -> Result<PathBuf> {
        let path = self.folder.join(name);
        if path.exists() {
            bail!("{}: two of its files would both become {name}; rename one", self.problem.id);
        }
        fs::create_dir_all(path.parent().unwrap_or(self.folder)).at(name)?;
        Ok(path)
    }

    fn copy(&self, from: &Path, name: &str) -> Result<()> {
        fs::copy(from, self.place(name)?).map(drop).at(from)
    }

    fn tests(&self) -> Result<()> {
        self.problem.tests.iter().try_for_each(|test| {
            self.copy(&test.input, &format!("tests/{}.in", test.name))?;
            self.copy(&test.answer, &format!("tests/{}.out", test.name))
        })
    }

    /// Copies a program to `stem`, as a folder or with its extension. Returns where it went.
    fn program(&self, source: &Source, stem: &str) -> Result<String> {
        let headers = source.library.iter().filter(|file| file.name.ends_with(".h") || file.name.ends_with(".hpp"));
        for header in headers.filter(|header| !self.folder.join(&header.name).exists()) {
            self.copy(&header.path, &header.name)?;
        }
        if let [file] = &source.files[..]
            && let Some((_, extension)) = id_of(file.name.as_ref()).rsplit_once('.')
        {
            let name = format!("{stem}.{extension}");
            return self.copy(&file.path, &name).map(|()| name);
        }
        source.files.iter().try_for_each(|file| self.copy(&file.path, &format!("{stem}/{}", file.name)))?;
        Ok(stem.to_owned())
    }

    /// The language to state, unless the problem's dialects imply it.
    fn language<'s>(&self, source: &'s Source) -> Option<&'s String> {
        source.language.as_ref().filter(|language| !self.problem.rules.dialects.values().any(|own| own == *language))
    }

    fn programs(&mut self) -> Result<()> {
        let Problem { rules, authoring, .. } = self.problem;
        match &authoring.validators[..] {
            [] => {}
            [only] => _ = self.program(only, "validator")?,
            several => {
                let paths =
                    several.iter().zip(1..).map(|(one, n)| self.program(one, &format!("validators/{n}-{}", stem(one))));
                self.file["validators"] = list(paths.collect::<Result<Vec<_>>>()?);
            }
        }
        for (role, arbiter) in [("checker", &rules.checker), ("interactor", &rules.interactor)] {
            arbiter.as_ref().map_or(Ok(()), |arbiter| self.arbiter(role, arbiter))?;
        }
        if let Some(generator) = &authoring.generator {
            self.program(generator, "generator")?;
        }
        for (language, files) in &rules.included {
            for (name, code) in files {
                fs::write(self.place(&format!("include/{language}/{name}"))?, code).at(name)?;
            }
        }
        let mut reference = authoring.reference.as_ref();
        for solution in &authoring.solutions {
            let path = self.solution(solution)?;
            if reference.take_if(|reference| reference.files == solution.source.files).is_some() {
                self.file["reference"] = value(path);
            }
        }
        reference.map_or(Ok(()), |reference| self.program(reference, "reference").map(drop))
    }

    fn arbiter(&mut self, role: &str, arbiter: &Arbiter) -> Result<()> {
        let mut table = Table::new();
        table["program"] = value(self.program(&arbiter.source, role)?);
        self.language(&arbiter.source).inspect(|language| table["language"] = value(*language));
        table["convention"] = value(if arbiter.convention == Convention::Kattis { "kattis" } else { "testlib" });
        if !arbiter.args.is_empty() {
            table["args"] = list(&arbiter.args);
        }
        table["full_score"] = match arbiter.scale {
            Scale::OutOf(full) => number(full),
            Scale::Points => value("points"),
            Scale::Ignored => value("ignored"),
        };
        table["time_limit"] = number(arbiter.limits.time.as_secs_f64());
        table["memory_limit"] = number(arbiter.limits.memory_bytes as f64 / MIB as f64);
        self.file[role] = table.into();
        Ok(())
    }

    fn solution(&mut self, Solution { source, expectation }: &Solution) -> Result<String> {
        let (folder, usual) = folder_for(expectation);
        let taken = super::entries(&self.folder.join("solutions").join(folder))?;
        let is_free = |name: &String| {
            !taken.iter().any(|path| path.file_stem().is_some_and(|own| own == &**name) && same_kind(path, source))
        };
        let mut names = [stem(source)].into_iter().chain((2..).map(|n| format!("{}-{n}", stem(source))));
        let path = self.program(source, &format!("solutions/{folder}/{}", names.find(is_free).unwrap_or_default()))?;

        let mut table = Table::new();
        table["path"] = value(path.trim_start_matches("solutions/"));
        if expectation.verdicts != usual || expectation.partial != (folder == PARTIAL) {
            table["verdicts"] = list(expectation.verdicts.iter().map(Verdict::to_string));
        }
        let mut scores =
            expectation.demands.iter().filter(|demand| demand.scope.is_none()).filter_map(|demand| demand.score);
        scores.find(|[least, most]| least == most).inspect(|[score, _]| table["score"] = number(*score));
        self.language(source).inspect(|language| table["language"] = value(*language));
        source.entry.as_ref().inspect(|entry| table["entry"] = value(*entry));
        if table.len() > 1 {
            push_table(&mut self.file, "solution", table);
        }
        Ok(path)
    }

    fn reading(&self) -> Result<()> {
        for name in READING {
            let path = self.problem.folder.join(name);
            if path.is_file() {
                self.copy(&path, name)?;
            } else if path.is_dir() {
                files_under(&path)?
                    .iter()
                    .try_for_each(|file| self.copy(&file.path, &format!("{name}/{}", file.name)))?;
            }
        }
        Ok(())
    }
}

fn stem(source: &Source) -> String {
    text::clip(&Path::new(&source.label).file_stem().unwrap_or_default().to_string_lossy(), 100)
}

/// Whether a program would be copied to a name with this path's extension.
fn same_kind(path: &Path, source: &Source) -> bool {
    match &source.files[..] {
        [file] => Path::new(&file.name).extension() == path.extension(),
        _ => path.is_dir(),
    }
}

/// The folder whose own expectation is nearest.
fn folder_for(expectation: &Expectation) -> (&'static str, &'static [Verdict]) {
    let verdicts = &expectation.verdicts[..];
    let telling = [Verdict::TimeLimitExceeded, Verdict::WrongAnswer, Verdict::RuntimeError];
    let chief = telling.iter().find(|verdict| verdicts.contains(verdict)).or(verdicts.first());
    let exact = FOLDERS.into_iter().find(|(_, usual)| *usual == verdicts);
    exact.or(FOLDERS.into_iter().find(|(_, usual)| usual.first() == chief)).unwrap_or(FOLDERS[0])
}
