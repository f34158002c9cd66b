//! Decides which of a student's files answer which problem.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Entry, Stray, Work,
    assembly::{self, Pool},
    intake::{Handed, stem},
    names::Catalogue,
};
use crate::config::Languages;

/// Extensions of languages that `judge.toml` could add. Such a file is an answer that can't be
/// graded here, unlike a PDF.
const OTHER_LANGUAGES: [&str; 22] = [
    "go", "kt", "cs", "rb", "swift", "ts", "hs", "ml", "scala", "php", "pl", "lua", "pas", "d", "dart", "jl", "nim",
    "zig", "r", "f90", "sh", "ipynb",
];

pub(super) struct Sorter<'a> {
    pub catalogue: &'a Catalogue,
    pub languages: &'a Languages,
    /// The problems that are graded, where the teacher has named them: the catalogue's first few.
    pub chosen: Option<usize>,
}

/// Where one answer lies.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Place<'a> {
    File(usize),
    Folder(&'a str),
}

impl Sorter<'_> {
    /// A student's answers by their place in the catalogue, and the files that are part of none.
    pub fn sort(&self, files: &[Handed]) -> (BTreeMap<usize, Entry>, Vec<Stray>) {
        let is_source = |&at: &usize| self.languages.of_file(&files[at].name).is_some();
        let claims: Vec<_> = files.iter().enumerate().map(|(at, file)| self.claim(at, &file.name)).collect();
        let pool = Pool::new(files, self.languages);
        let is_unit_test =
            |&at: &usize| self.catalogue.exactly(stem(&files[at].name)).is_none() && pool.is_unit_test(at);
        let mut unit_tests: BTreeSet<usize> = (0..files.len()).filter(is_unit_test).collect();
        // A lone `test.py` is the answer, whatever it holds.
        if (0..files.len()).filter(is_source).all(|at| unit_tests.contains(&at)) {
            unit_tests.clear();
        }
        let candidates = || (0..files.len()).filter(|at| !unit_tests.contains(at));
        let unclaimed: Vec<usize> = candidates().filter(|&at| claims[at].is_none()).collect();
        let mut answers: BTreeMap<usize, BTreeMap<&Place, Vec<usize>>> = BTreeMap::new();
        for (at, (problem, place)) in candidates().filter_map(|at| Some((at, claims[at].as_ref()?))) {
            if self.is_graded(*problem) {
                answers.entry(*problem).or_default().entry(place).or_default().push(at);
            }
        }
        if self.chosen == Some(1) {
            let places = answers.entry(0).or_default();
            let claimed: Vec<usize> = places.values().flatten().copied().collect();
            // `main.c` starts the program, though `stack.c` has the problem's name.
            let is_part = |&part: &usize| unclaimed.iter().any(|&user| pool.is_part_of(part, user));
            if claimed.iter().filter(|at| is_source(at)).all(is_part) {
                *places = [(&Place::Folder(""), [&claimed[..], &unclaimed].concat())].into();
            }
        }

        let (mut entries, mut used) = (BTreeMap::new(), BTreeSet::new());
        for (problem, places) in answers {
            let is_named = |at: usize| self.catalogue.exactly(stem(&files[at].name)) == Some(problem);
            let mut starts = Vec::new();
            for members in places.values() {
                starts.extend(pool.starts(members, is_named).into_iter().map(|start| (start, members)));
            }
            // `sum_io.py` is no rival of a `sum.py` that imports it.
            let chiefs: Vec<usize> = starts.iter().map(|&(start, _)| start).filter(|&start| is_named(start)).collect();
            starts.retain(|&(start, _)| is_named(start) || !chiefs.iter().any(|&chief| pool.uses(chief, start)));
            let claimed: Vec<usize> = places.values().flatten().copied().collect();
            let foreign: Vec<usize> = claimed.iter().copied().filter(|&at| is_foreign(&files[at])).collect();
            let entry = match (&starts[..], &foreign[..]) {
                ([], []) => continue,
                ([], [at, ..]) => {
                    used.insert(*at);
                    let file = files[*at].shown.clone();
                    let why = format!("no language has the extension of {file}; add one to judge.toml");
                    Entry::Unclear { file, why }
                }
                (&[(start, members)], _) => {
                    let parts = pool.program(start, members, &[&claimed[..], &unclaimed].concat());
                    used.extend(&parts);
                    let source = assembly::source(files, &parts);
                    Entry::Work(Work { file: files[start].shown.clone(), source, job: 0 })
                }
                (several, _) => {
                    used.extend(several.iter().map(|(start, _)| start));
                    let shown: Vec<&str> = several.iter().map(|&(start, _)| files[start].shown.as_str()).collect();
                    let why = format!("{} files could be the answer; keep one of {}", shown.len(), shown.join(", "));
                    Entry::Unclear { file: shown[0].to_owned(), why }
                }
            };
            entries.insert(problem, entry);
        }
        let stray = |at: usize| {
            let why = match &claims[at] {
                _ if unit_tests.contains(&at) => "it looks like a unit test",
                Some((problem, _)) if !self.is_graded(*problem) => "its problem is not being graded",
                None if self.chosen != Some(1) => "its name matches no problem",
                _ if is_source(&at) => "the program that was graded does not use it",
                _ => "it is not a source file",
            };
            Stray::new(&files[at].shown, why)
        };
        (entries, (0..files.len()).filter(|at| !used.contains(at)).map(stray).collect())
    }

    fn is_graded(&self, problem: usize) -> bool {
        self.chosen.is_none_or(|chosen| problem < chosen)
    }

    /// The problem that a file, or a folder above it, is named for. An exact name beats a loose one.
    fn claim<'a>(&self, at: usize, name: &'a str) -> Option<(usize, Place<'a>)> {
        let by = |find: fn(&Catalogue, &str) -> Option<usize>| {
            let mut folders = name.match_indices('/').map(|(end, _)| &name[..end]);
            let by_folder = folders
                .find_map(|folder| Some((find(self.catalogue, folder.rsplit('/').next()?)?, Place::Folder(folder))));
            by_folder.or_else(|| Some((find(self.catalogue, stem(name))?, Place::File(at))))
        };
        by(Catalogue::exactly).or_else(|| by(Catalogue::loosely))
    }
}

fn is_foreign(file: &Handed) -> bool {
    assembly::has_extension(&file.name, &OTHER_LANGUAGES)
}
