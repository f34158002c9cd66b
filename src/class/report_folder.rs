//! The folder of reports. It keeps a list of the files that are the judge's, and touches no other.

use std::{
    collections::{BTreeSet, HashMap},
    fs::{self, File},
    io::{BufReader, Write},
    path::{Component, Path, PathBuf},
};

use serde::Deserialize;

use super::{Class, gradebook::Standing};
use crate::{
    error::{Context, Result, bail},
    model::Verdict,
    store,
};

const LIST: &str = ".judge-files";

pub(crate) struct ReportFolder {
    path: PathBuf,
    /// What earlier runs wrote.
    earlier: BTreeSet<String>,
    planned: BTreeSet<String>,
    /// Keeps a second judge out.
    _lock: File,
}

impl ReportFolder {
    pub const INDEX: &str = "index.html";
    pub const JSON: &str = "results.json";
    pub const CSV: &str = "results.csv";
    pub const JUNIT: &str = "junit.xml";
    /// The teacher's page about each student.
    pub const DETAILS: &str = "details";
    pub const FEEDBACK: &str = "feedback";

    /// What `path` will be in canonical form, once it exists.
    pub fn resolve(path: &Path) -> Result<PathBuf> {
        path.canonicalize().or_else(|_| std::path::absolute(path)).at(path)
    }

    /// Reserves the names of a class's reports, before any time is spent on judging.
    pub fn claim(path: &Path, class: &Class) -> Result<Self> {
        fs::create_dir_all(path).at(path)?;
        let lock = File::open(path).at(path)?;
        if matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            bail!("another judge is writing its reports to {}", path.display());
        }
        let list = fs::read_to_string(path.join(LIST)).unwrap_or_default();
        let stays_inside = |name: &&str| Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let earlier: BTreeSet<String> = list.lines().filter(stays_inside).map(Into::into).collect();
        let pages = class
            .students
            .iter()
            .flat_map(|student| [Self::DETAILS, Self::FEEDBACK].map(|folder| format!("{folder}/{}", student.page)));
        let planned: BTreeSet<String> =
            [Self::INDEX, Self::JSON, Self::CSV, Self::JUNIT].map(String::from).into_iter().chain(pages).collect();
        // Where letter case doesn't count, a page of ours answers to a student's new spelling.
        let ours: BTreeSet<_> = earlier.iter().filter_map(|name| store::stamp(&path.join(name))).collect();
        let is_foreign = |file: &PathBuf| {
            file.symlink_metadata().is_ok() && !store::stamp(file).is_some_and(|stamp| ours.contains(&stamp))
        };
        let mut folders = [Self::DETAILS, Self::FEEDBACK].map(|name| path.join(name)).into_iter();
        let in_the_way = planned.iter().map(|name| path.join(name)).find(is_foreign);
        if let Some(file) = in_the_way.or_else(|| folders.find(|folder| folder.is_file())) {
            bail!("{} is in the way, and the judge did not write it; move it, or choose another --out", file.display());
        }
        Ok(Self { path: path.to_owned(), earlier, planned, _lock: lock })
    }

    /// The last report's results by student and problem, if there is one.
    pub fn earlier_results(&self) -> Option<HashMap<(String, String), Standing>> {
        #[derive(Deserialize)]
        struct Results {
            results: Vec<Graded>,
        }
        #[derive(Deserialize)]
        struct Graded {
            student: String,
            problem: String,
            verdict: Verdict,
            score: Option<f64>,
        }
        let file: Results =
            serde_json::from_reader(BufReader::new(File::open(self.path.join(Self::JSON)).ok()?)).ok()?;
        // An entry with no score is ungraded, whichever test failed first.
        let standing = |one: &Graded| (Some(one.score.map_or(Verdict::JudgeError, |_| one.verdict)), one.score);
        Some(file.results.iter().map(|one| ((one.student.clone(), one.problem.clone()), standing(one))).collect())
    }

    /// Removes the pages of students who are gone. The list is saved before any new file is
    /// written, so that a killed judge leaves none that the next won't know for its own.
    pub fn begin(&self) -> Result<()> {
        for stale in self.earlier.difference(&self.planned).map(|name| self.path.join(name)) {
            if stale.is_file() {
                fs::remove_file(&stale).at(&stale)?;
            }
        }
        let list: String = self.planned.iter().flat_map(|name| [name, "\n"]).collect();
        self.write(LIST, &list)
    }

    pub fn write(&self, name: &str, contents: &str) -> Result<()> {
        store::replace_file(&self.path.join(name), contents.as_bytes())
    }

    /// For a file that may be too large to hold in memory.
    pub fn write_with(&self, name: &str, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        store::replace_file_with(&self.path.join(name), fill)
    }
}
