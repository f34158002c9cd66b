//! Grades a whole class: finds who handed in what, judges each distinct program once, and keeps
//! the marks.

mod assembly;
mod gradebook;
mod insight;
mod intake;
mod lms;
mod names;
mod report_folder;
mod roster;
mod sorting;

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    path::{Path, PathBuf},
};

pub(crate) use gradebook::{Change, Gradebook, Mark, Row, Scoring, Standing};
pub(crate) use insight::{Insight, TIME_BANDS};
use intake::{Intake, Pile};
use names::Catalogue;
pub(crate) use report_folder::ReportFolder;
use serde::Serialize;
use sorting::Sorter;

use crate::{
    Judge,
    error::{Context, Result, bail},
    grade::Job,
    model::{Problem, Source, Submission},
    package,
    store::{self, Store},
    text,
};

/// What the teacher asked for.
pub(crate) struct Request<'a> {
    pub class: &'a Path,
    /// Canonical. It is no student's, even if it lies in the class.
    pub out: &'a Path,
    /// With none, the workspace's problems that anyone attempted.
    pub problems: Vec<Problem>,
    pub roster: Option<&'a Path>,
    pub scoring: Scoring,
}

pub(crate) struct Class {
    pub name: String,
    pub problems: Vec<Problem>,
    /// The best score on each problem.
    pub max_scores: Vec<f64>,
    pub scoring: Scoring,
    /// In natural order.
    pub students: Vec<Student>,
    /// The files that are nobody's.
    pub strays: Vec<Stray>,
    pub warnings: Vec<String>,
    /// Each distinct program, with the problem that it answers.
    programs: Vec<(usize, Source)>,
}

pub(crate) struct Student {
    /// No other student has it.
    pub name: String,
    /// A file name for the student's pages that is safe, and distinct, on any file system.
    pub page: String,
    pub id: Option<String>,
    pub late: bool,
    /// One for each problem.
    pub entries: Vec<Entry>,
    pub strays: Vec<Stray>,
}

/// What a student handed in for one problem.
pub(crate) enum Entry {
    Missing,
    /// The teacher must settle something first.
    Unclear {
        file: String,
        why: String,
    },
    Work(Work),
}

pub(crate) struct Work {
    /// The main file's path in the class.
    pub file: String,
    pub source: Source,
    /// Its place in [`Class::jobs`].
    job: usize,
}

/// A file that counts for nothing.
#[derive(Serialize)]
pub(crate) struct Stray {
    pub file: String,
    pub reason: String,
}

impl Stray {
    fn new(file: impl Into<String>, reason: impl Into<String>) -> Self {
        Self { file: file.into(), reason: reason.into() }
    }
}

impl Class {
    /// Needs no toolchain and no sandbox.
    pub fn read(judge: &Judge, request: Request) -> Result<Self> {
        let Request { mut problems, scoring, .. } = request;
        let (store, languages) = (&judge.workshop.store, &judge.workshop.languages);
        let root = request.class.canonicalize().at(request.class)?;
        if root == request.out {
            bail!("--out names the class itself; give the reports a folder of their own");
        }
        judge.workshop.runner.hide(root.clone());
        judge.workshop.runner.hide(request.out.to_owned());

        check_ids(&mut problems)?;
        let chosen = (!problems.is_empty()).then_some(problems.len());
        let mut others = package::in_workspace(&judge.config)?;
        others.retain(|path| problems.iter().all(|problem| problem.id != package::id_of(path)));
        if chosen.is_none() && others.is_empty() {
            bail!("there are no problems to grade against; name each with --problem PATH, or run this in a workspace");
        }
        let ids =
            problems.iter().map(|problem| problem.id.clone()).chain(others.iter().map(|path| package::id_of(path)));
        let catalogue = Catalogue::new(ids);

        let teachers = request.roster.and_then(|roster| roster.canonicalize().ok()).into_iter();
        let teachers = teachers.chain(problems.iter().map(|problem| problem.folder.clone()));
        let skipped: Vec<PathBuf> = teachers.chain([request.out.to_owned(), store.root().to_owned()]).collect();
        let intake = Intake { store, languages, catalogue: &catalogue, skipped, one_problem: chosen == Some(1) };
        let (mut piles, strays) = intake.read(&root)?;
        let mut warnings = Vec::new();
        if let Some(roster) = request.roster {
            warnings.extend(roster::enrol(roster, &mut piles)?);
        }
        if piles.is_empty() {
            bail!("{} holds no students; it needs files such as STUDENT/PROBLEM.py", request.class.display());
        }
        tell_apart(&mut piles);

        let sorter = Sorter { catalogue: &catalogue, languages, chosen };
        let sorted: Vec<_> = piles.iter().map(|pile| sorter.sort(&pile.files)).collect();
        let columns: BTreeSet<usize> = match chosen {
            Some(count) => (0..count).collect(),
            None => sorted.iter().flat_map(|(entries, _)| entries.keys().copied()).collect(),
        };
        if columns.is_empty() {
            let class = request.class.display();
            bail!("no file in {class} is named for a problem; say which one they answer with --problem ID");
        }
        for &column in columns.iter().filter(|_| chosen.is_none()) {
            let problem = judge.problem(&others[column])?;
            warnings.extend(problem.warnings.iter().cloned());
            problems.push(problem);
        }
        let max_scores = problems.iter_mut().map(|problem| scoring.prepare(problem)).collect::<Result<_>>()?;

        let mut pages = HashSet::new();
        let student = |(pile, (mut entries, mut strays)): (Pile, (BTreeMap<_, _>, Vec<_>))| {
            let unread = |why: &String| Entry::Unclear { file: pile.name.clone(), why: why.clone() };
            let entry = |column| entries.remove(column).or_else(|| pile.fault.as_ref().map(unread));
            let entries = columns.iter().map(entry).map(|entry| entry.unwrap_or(Entry::Missing)).collect();
            strays.extend(pile.fault.iter().map(|why| Stray::new(&pile.name, why)).chain(pile.strays));
            let page = names::unique(&file_name(&pile.name), &mut pages) + ".html";
            Student { name: pile.name, page, id: pile.id, late: pile.late, entries, strays }
        };
        let mut students: Vec<Student> = piles.into_iter().zip(sorted).map(student).collect();
        let programs = distinct_programs(store, &problems, &mut students);
        let name = package::id_of(&root);
        Ok(Self { name, problems, max_scores, scoring, students, strays, warnings, programs })
    }

    pub fn jobs(&self) -> Vec<Job<'_>> {
        let job = |(problem, source): &(usize, Source)| Job {
            problem: &self.problems[*problem],
            submission: Submission::source(source.clone()),
        };
        self.programs.iter().map(job).collect()
    }

    /// Every file that counts for nothing, with the student whose it is.
    pub fn all_strays(&self) -> impl Iterator<Item = (Option<&Student>, &Stray)> {
        let owned = self.students.iter().flat_map(|owner| owner.strays.iter().map(move |stray| (Some(owner), stray)));
        self.strays.iter().map(|stray| (None, stray)).chain(owned)
    }

    pub fn max_total(&self) -> f64 {
        self.max_scores.iter().sum()
    }
}

/// Drops a problem that was named twice. Two problems of one id would share a column.
fn check_ids(problems: &mut Vec<Problem>) -> Result<()> {
    let mut folders = HashSet::new();
    problems.retain(|problem| folders.insert(problem.folder.clone()));
    let mut ids = HashSet::new();
    match problems.iter().find(|problem| !ids.insert(problem.id.to_lowercase())) {
        Some(problem) => bail!("two problems are called {}; rename one of their folders", problem.id),
        None => Ok(()),
    }
}

/// Sorts the students, and adds their ids to the names that several share.
fn tell_apart(piles: &mut [Pile]) {
    let mut bearers: HashMap<String, usize> = HashMap::new();
    for pile in piles.iter() {
        *bearers.entry(pile.name.to_lowercase()).or_default() += 1;
    }
    for pile in piles.iter_mut() {
        if let Some(id) = pile.id.as_ref().filter(|_| bearers[&pile.name.to_lowercase()] > 1) {
            pile.name = format!("{} ({id})", pile.name);
        }
    }
    piles.sort_by(|a, b| text::natural_order(&a.name, &b.name));
    let mut taken = HashSet::new();
    for pile in piles {
        pile.name = names::unique(&pile.name, &mut taken);
    }
}

fn file_name(student: &str) -> String {
    let safe =
        |character: char| if character.is_alphanumeric() || " -()".contains(character) { character } else { '_' };
    let name: String = student.chars().take(56).map(safe).collect();
    Some(name.trim_matches([' ', '-'])).filter(|name| !name.is_empty()).unwrap_or("_").to_owned()
}

/// Gives equal programs one job.
fn distinct_programs(store: &Store, problems: &[Problem], students: &mut [Student]) -> Vec<(usize, Source)> {
    let (mut programs, mut jobs) = (Vec::new(), HashMap::new());
    for (problem, entry) in students.iter_mut().flat_map(|student| student.entries.iter_mut().enumerate()) {
        let Entry::Work(work) = entry else { continue };
        // Messages quote the label, and students share them, so it must not say whose the file is.
        let mut source = Source { label: problems[problem].id.clone(), ..work.source.clone() };
        if let [file] = &mut source.files[..] {
            source.label = format!("{}.{}", source.label, file.name.rsplit('.').next().unwrap_or_default());
            file.name = source.label.clone();
        }
        let contents = source.files.iter().map(|file| Ok((&file.name, store.hash_file(&file.path)?)));
        match contents.collect::<Result<Vec<_>>>().map(|contents| store::key_of(&(problem, contents))) {
            Ok(key) => {
                work.job = *jobs.entry(key).or_insert_with(|| {
                    programs.push((problem, source));
                    programs.len() - 1
                });
            }
            Err(error) => *entry = Entry::Unclear { file: work.file.clone(), why: error.to_string() },
        }
    }
    programs
}
