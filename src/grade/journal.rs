//! Stored results: one file for each program under each set of rules, one line for each test.
//! A line is appended as soon as it is known, so a killed judge loses only the runs under way.

use std::{
    collections::HashMap,
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
    sync::LazyLock,
};

use serde::{Deserialize, Serialize};

use crate::{
    error::{Context, Result},
    model::{CaseResult, Credit, Evidence, Rules, Test, Verdict},
    program::{CompileError, Plan, Workshop},
    store::{self, Shelf, Stamp, Store},
};

/// Tells one build of the judge from another, whatever their version numbers.
static JUDGE: LazyLock<Option<Stamp>> = LazyLock::new(|| {
    store::stamp(Path::new("/proc/self/exe")).or_else(|| store::stamp(&std::env::current_exe().ok()?))
});

/// A test's result with the parts that its public form leaves out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FullCase {
    result: CaseResult,
    credit: Option<Credit>,
    evidence: Option<Box<Evidence>>,
}

impl From<CaseResult> for FullCase {
    fn from(mut result: CaseResult) -> Self {
        Self { credit: result.credit, evidence: result.evidence.take(), result }
    }
}

impl From<FullCase> for CaseResult {
    fn from(full: FullCase) -> Self {
        Self { credit: full.credit, evidence: full.evidence, ..full.result }
    }
}

#[derive(Serialize, Deserialize)]
enum Line {
    Case(String, FullCase),
    CompileError(String),
}

pub(crate) struct Journal<'a> {
    store: &'a Store,
    key: String,
    cases: HashMap<String, FullCase>,
    pub compile_error: Option<CompileError>,
}

impl<'a> Journal<'a> {
    /// `None` for a program whose results can't be reused. With `fresh`, it starts empty.
    pub fn open(workshop: &'a Workshop, plan: &Plan, rules: &Rules, fresh: bool) -> Result<Option<Self>> {
        let Some(program) = plan.key() else { return Ok(None) };
        let mut rules = rules.clone();
        let mut arbiters = Vec::new();
        for arbiter in rules.checker.iter_mut().chain(&mut rules.interactor) {
            let plan = workshop.plan_source(&std::mem::take(&mut arbiter.source), Vec::new())?;
            arbiters.push(plan.key().map(String::from));
        }
        let key = store::key_of(&(*JUDGE, program, rules, arbiters, workshop.runner.isolation()?));
        let mut journal = Self { store: &workshop.store, key, cases: HashMap::new(), compile_error: None };
        match workshop.store.find(Shelf::Results, &journal.key) {
            Some(path) if fresh => _ = fs::remove_file(path),
            Some(path) => journal.read(&path),
            None => {}
        }
        Ok(Some(journal))
    }

    /// A line that a kill cut short is passed over.
    fn read(&mut self, path: &PathBuf) {
        for line in fs::read(path).unwrap_or_default().split(|&byte| byte == b'\n') {
            match serde_json::from_slice(line) {
                Ok(Line::Case(key, case)) => _ = self.cases.insert(key, case),
                Ok(Line::CompileError(said)) => self.compile_error = Some(CompileError(said)),
                Err(_) => {}
            }
        }
    }

    /// Covers all of a test that can change its result, which its name can't.
    pub fn key_of(&self, test: &Test) -> Result<String> {
        let files = (self.store.hash_file(&test.input)?, self.store.hash_file(&test.answer)?);
        Ok(store::key_of(&(files, &test.comparison, &test.args, &test.arbiter_args)))
    }

    pub fn find(&self, key: &str, test: &Test) -> Option<CaseResult> {
        Some(CaseResult { name: test.name.clone(), reused: true, ..self.cases.get(key)?.clone().into() })
    }

    /// A `JE` is never stored.
    pub fn record(&self, key: &str, result: &CaseResult) {
        if !matches!(result.verdict, Verdict::JudgeError | Verdict::Skipped) {
            // A result that can't be stored is still right; it will only be worked out again.
            let _ = self.append(&Line::Case(key.to_owned(), result.clone().into()));
        }
    }

    pub fn record_compile_error(&self, error: &CompileError) {
        let _ = self.append(&Line::CompileError(error.0.clone()));
    }

    fn append(&self, line: &Line) -> Result<()> {
        let path = self.store.reserve(Shelf::Results, &self.key)?;
        // The line feed comes first, to end any line that was cut short.
        let mut bytes = vec![b'\n'];
        serde_json::to_writer(&mut bytes, line).at(&path)?;
        File::options().create(true).append(true).open(&path).and_then(|mut file| file.write_all(&bytes)).at(&path)
    }
}
