//! Picks one program out of files that may hold drafts, tests and helpers too.

use std::{cell::OnceCell, collections::HashSet, io::Read, path::Path};

use super::{
    intake::{Handed, stem},
    names::fold,
};
use crate::{
    config::{Language, Languages},
    model::{MIB, Source, SourceFile},
    text,
};

const HEADERS: [&str; 8] = ["h", "hh", "hpp", "hxx", "inc", "inl", "ipp", "tpp"];
/// A line with one of these words names what the file uses.
const IMPORTS: [&str; 6] = ["import", "from", "include", "require", "mod", "use"];
const DECLARATIONS: [&str; 4] = ["class", "interface", "enum", "record"];
const TEST_PREFIXES: [&str; 3] = ["test_", "test-", "Test"];
const TEST_SUFFIXES: [&str; 6] = ["_test", "-test", ".test", "_tests", "Test", "Tests"];
/// What a unit test has in it, in the usual frameworks.
const TESTING: [&str; 9] =
    ["unittest", "pytest", "def test_", "org.junit", "gtest/", "catch2/", "#[test]", "node:test", "describe("];
/// Scripts that tools run, though nothing imports them.
const FOR_TOOLS: [&str; 3] = ["__init__", "setup", "conftest"];
/// Files that go by their folder's name.
const PACKAGE_ROOTS: [&str; 3] = ["__init__", "mod", "index"];

/// One student's files. Each is read only if there is a choice to make.
pub(super) struct Pool<'a> {
    files: &'a [Handed],
    languages: &'a Languages,
    outlines: Vec<OnceCell<Outline>>,
}

struct Outline {
    has_main: bool,
    has_tests: bool,
    mentions: HashSet<String>,
}

pub(super) fn has_extension(name: &str, extensions: &[&str]) -> bool {
    Path::new(name).extension().is_some_and(|found| extensions.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

fn has_placeholder(command: &[String], placeholder: &str) -> bool {
    command.iter().any(|word| word.contains(placeholder))
}

fn has_classes(language: &Language) -> bool {
    has_placeholder(&language.run, "{class}")
}

fn is_script(language: &Language) -> bool {
    has_placeholder(&language.run, "{source}")
}

fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric() && character != '_').filter(|word| !word.is_empty())
}

impl<'a> Pool<'a> {
    pub fn new(files: &'a [Handed], languages: &'a Languages) -> Self {
        Self { files, languages, outlines: files.iter().map(|_| OnceCell::new()).collect() }
    }

    fn language(&self, at: usize) -> Option<&Language> {
        self.languages.of_file(&self.files[at].name).map(|language| &**language)
    }

    fn outline(&self, at: usize) -> &Outline {
        self.outlines[at].get_or_init(|| {
            let mut bytes = Vec::new();
            // A file that can't be read is reported when it is judged.
            let _ = text::open_data(&self.files[at].path, false).map(|file| file.take(MIB).read_to_end(&mut bytes));
            let text = String::from_utf8_lossy(&bytes);
            // A class needs no import to be used.
            let any_line = self.language(at).is_some_and(has_classes);
            let lines = text.lines().filter(|line| any_line || identifiers(line).any(|word| IMPORTS.contains(&word)));
            let is_main = |(start, _): (usize, &str)| {
                text[..start].ends_with(char::is_whitespace) && text[start + 4..].trim_start().starts_with('(')
            };
            let has_main = text.match_indices("main").any(is_main);
            let mut mentions: HashSet<String> = lines.flat_map(identifiers).map(String::from).collect();
            // A file that declares a class of some name doesn't need the file of that name.
            for (word, name) in identifiers(&text).zip(identifiers(&text).skip(1)) {
                if any_line && DECLARATIONS.contains(&word) {
                    mentions.remove(name);
                }
            }
            Outline { has_main, has_tests: TESTING.iter().any(|mark| text.contains(mark)), mentions }
        })
    }

    pub fn uses(&self, user: usize, used: usize) -> bool {
        let name = &self.files[used].name;
        let module = if PACKAGE_ROOTS.contains(&stem(name)) { name.rsplit('/').nth(1) } else { None };
        let mentioned = |module| {
            let mentions = &self.outline(user).mentions;
            match self.language(user).is_some_and(has_classes) {
                true => mentions.contains(module),
                false => identifiers(module).all(|word| mentions.contains(word)),
            }
        };
        user != used && (mentioned(stem(name)) || module.is_some_and(mentioned))
    }

    /// Whether a source is named as a test is, and either is named for another or reads as one.
    pub fn is_unit_test(&self, at: usize) -> bool {
        let name = &self.files[at].name;
        let is_called_test = |word: &str| ["test", "tests"].contains(&&*fold(word));
        let tested = (TEST_PREFIXES.iter().find_map(|prefix| stem(name).strip_prefix(prefix)))
            .or_else(|| TEST_SUFFIXES.iter().find_map(|suffix| stem(name).strip_suffix(suffix)))
            .map(fold);
        let is_named_so = tested.is_some() || name.split('/').map(stem).any(is_called_test);
        let Some(language) = self.language(at).filter(|_| is_named_so) else { return false };
        let is_tested = |other: &Handed| language.owns(&other.name) && Some(fold(stem(&other.name))) == tested;
        self.outline(at).has_tests || self.files.iter().any(is_tested)
    }

    /// Whether a source is no whole program, but a part of the one that starts from `user`.
    pub fn is_part_of(&self, part: usize, user: usize) -> bool {
        match self.language(part).filter(|language| language.owns(&self.files[user].name)) {
            Some(language) if is_script(language) => self.is_called_main(user) && self.uses(user, part),
            Some(_) => self.outline(user).has_main && !self.outline(part).has_main,
            None => false,
        }
    }

    fn is_called_main(&self, at: usize) -> bool {
        stem(&self.files[at].name).trim_matches('_').eq_ignore_ascii_case("main")
    }

    /// The files among `members` that a program could start from. More than one is a real doubt.
    pub fn starts(&self, members: &[usize], is_named: impl Fn(usize) -> bool) -> Vec<usize> {
        let sources: Vec<usize> = members.iter().copied().filter(|&at| self.language(at).is_some()).collect();
        let is_called_main = |at| self.is_called_main(at);
        let can_start = |at| match self.language(at) {
            _ if FOR_TOOLS.contains(&stem(&self.files[at].name)) => false,
            Some(language) if is_script(language) => is_called_main(at) || !sources.iter().any(|&by| self.uses(by, at)),
            _ => self.outline(at).has_main,
        };
        let mut starts = sources.clone();
        for test in [&can_start as &dyn Fn(usize) -> bool, &|at| is_called_main(at) || is_named(at)] {
            if starts.len() > 1 && starts.iter().any(|&at| test(at)) {
                starts.retain(|&at| test(at));
            }
        }
        starts
    }

    /// `start`, then what it needs of its own `members` and of the `shared` files.
    pub fn program(&self, start: usize, members: &[usize], shared: &[usize]) -> Vec<usize> {
        let Some(language) = self.language(start) else { return vec![start] };
        let links = has_placeholder(&language.compile, "{sources}") && !has_classes(language);
        let is_helper = |at: usize| match self.language(at) {
            Some(other) => other.id == language.id && !(links && self.outline(at).has_main),
            None => links && has_extension(&self.files[at].name, &HEADERS),
        };
        let mut parts = vec![start];
        let mut spare: Vec<usize> = members.iter().chain(shared).copied().filter(|&at| at != start).collect();
        spare.sort_unstable();
        spare.dedup();
        spare.retain(|&at| is_helper(at));
        // A linker finds a function in a file that nothing names.
        parts.extend(spare.extract_if(.., |at| links && members.contains(at)));
        let mut next = 0;
        while let Some(&user) = parts.get(next) {
            parts.extend(spare.extract_if(.., |at| self.uses(user, *at)));
            next += 1;
        }
        parts
    }
}

/// The program of these files, the first its start. Their names lose the folders that all share.
pub(super) fn source(files: &[Handed], parts: &[usize]) -> Source {
    let start = Path::new(&files[parts[0]].name);
    let holds_all = |folder: &&Path| parts.iter().all(|&at| Path::new(&files[at].name).starts_with(folder));
    let folder = start.ancestors().skip(1).find(holds_all).unwrap_or(Path::new(""));
    let file = |&at: &usize| {
        let name = Path::new(&files[at].name);
        let name = name.strip_prefix(folder).unwrap_or(name).to_string_lossy().into_owned();
        SourceFile { name, path: files[at].path.clone() }
    };
    let files: Vec<SourceFile> = parts.iter().map(file).collect();
    Source { entry: (files.len() > 1).then(|| files[0].name.clone()), files, ..Source::default() }
}
