//! What graders and workers tell each other. It is JSON, and names each file by its hash.

use std::{
    collections::BTreeMap,
    path::{Component, Path, PathBuf},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{
    config::Language,
    error::{Context, Error, Result, bail},
    grade::{self, FullCase},
    model::{Group, Limits, Problem, Report, Rules, Source, Test, Verdict},
    program::CompileError,
    store,
};

/// Goes up when the same fields come to mean something else. New fields are noticed without it.
const FORMAT: u32 = 1;
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// A grader asks here, with its grading's id, and each worker replies with its [`Presence`].
pub(super) const ROLL_CALL: &str = "judge.roll";

pub(super) fn hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex().to_string()
}

pub(super) fn is_hex(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

pub(super) fn is_hash(text: &str) -> bool {
    is_hex(text, 64)
}

/// Every version keeps these three fields, so that any other can say why it refuses.
#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    format: u32,
    judge: String,
    body: T,
}

pub(super) fn seal<T: Serialize + DeserializeOwned>(body: &T) -> Result<Vec<u8>> {
    let bytes = serde_json::to_vec(&Envelope { format: FORMAT, judge: VERSION.into(), body }).doing("writing a job")?;
    // JSON would turn an infinite score into no score.
    if !open::<T>(&bytes).is_ok_and(|copy| store::key_of(&copy) == store::key_of(body)) {
        bail!("it can't be sent exactly: a number isn't finite, or groups nest too deeply");
    }
    Ok(bytes)
}

/// Accepts only what this version would write just so. A field that it passed over, or filled in,
/// could change a verdict.
pub(super) fn open<T: Serialize + DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let Envelope::<Value> { format, judge, body } = serde_json::from_slice(bytes).doing("an unreadable message")?;
    let known = T::deserialize(&body).ok().filter(|_| format == FORMAT);
    known.filter(|known| serde_json::to_value(known).is_ok_and(|again| again == body)).ok_or_else(|| {
        Error::new(format_args!(
            "a message from judge {judge} is incompatible with judge {VERSION}; install the same version on every machine"
        ))
    })
}

/// The part of the grader's `judge.toml` that isn't in the problems' rules.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Settings {
    /// With their ids, in order of precedence.
    pub languages: Vec<(String, Language)>,
    pub compile_limits: Limits,
}

/// All that a worker must know to say whether it can serve a queue. Its hash names the queue.
#[derive(Serialize, Deserialize)]
pub(super) struct Terms {
    pub settings: Settings,
    /// The ids of the languages that each job uses. `None` stands for a program's own scripts.
    pub needs: Vec<Option<String>>,
    /// The hash of each [`Paper`] that the jobs name.
    pub papers: Vec<String>,
}

/// What judging needs of a problem.
#[derive(Serialize, Deserialize)]
pub(super) struct Paper {
    id: String,
    rules: Rules,
    tests: Vec<Test>,
    scoring: Option<Group>,
}

impl Paper {
    pub fn of(problem: &Problem) -> Self {
        let Problem { id, rules, tests, scoring, .. } = problem;
        Self { id: id.clone(), rules: rules.clone(), tests: tests.clone(), scoring: scoring.clone() }
    }

    pub fn into_problem(self) -> Problem {
        let Self { id, rules, tests, scoring } = self;
        Problem { id, rules, tests, scoring, ..Problem::default() }
    }

    pub fn programs(&self) -> impl Iterator<Item = &Source> {
        self.rules.checker.iter().chain(&self.rules.interactor).map(|arbiter| &arbiter.source)
    }

    pub fn programs_mut(&mut self) -> impl Iterator<Item = &mut Source> {
        self.rules.checker.iter_mut().chain(&mut self.rules.interactor).map(|arbiter| &mut arbiter.source)
    }

    /// Every field that names a file of the grader's.
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let arbiters = self.rules.checker.iter_mut().chain(&mut self.rules.interactor);
        let tests = self.tests.iter_mut().flat_map(|test| [&mut test.input, &mut test.answer]);
        arbiters.flat_map(|arbiter| arbiter.source.paths_mut()).chain(tests)
    }

    pub fn check_names(&self) -> Result<()> {
        self.rules.input_file.iter().chain(&self.rules.output_file).try_for_each(|name| check_name(name))?;
        self.programs().try_for_each(check_names)
    }
}

pub(super) fn check_names(source: &Source) -> Result<()> {
    source.files.iter().chain(&source.library).try_for_each(|file| check_name(&file.name))
}

fn check_name(name: &str) -> Result<()> {
    if name.is_empty() || !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
        bail!("{name}: a file's name must stay inside the working folder");
    }
    Ok(())
}

/// One job.
#[derive(Serialize, Deserialize)]
pub(super) struct Order {
    pub paper: String,
    pub source: Source,
    /// The contents of its small files. Each would cost seven round trips through the object store.
    pub enclosed: Vec<String>,
    /// The worker must not reuse results of its own.
    pub fresh: bool,
}

/// A report, or why there is none.
pub(super) type Answer = Result<FullReport, String>;

/// A report with the parts that its public form leaves out.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct FullReport {
    report: Report,
    limits: Limits,
    tests: Vec<FullCase>,
}

impl From<Report> for FullReport {
    fn from(mut report: Report) -> Self {
        let tests = std::mem::take(&mut report.tests).into_iter().map(Into::into).collect();
        Self { limits: report.limits, tests, report }
    }
}

impl FullReport {
    fn untotalled(&self) -> Report {
        Report {
            limits: self.limits,
            tests: self.tests.iter().cloned().map(Into::into).collect(),
            ..self.report.clone()
        }
    }

    pub fn has_judge_error(&self) -> bool {
        self.untotalled().has_judge_error()
    }

    pub fn to_report(&self, problem: &Problem) -> Result<Report> {
        let mut report = self.untotalled();
        if !report.tests.iter().map(|test| test.name.as_str()).eq(problem.test_names()) {
            bail!("a worker's report doesn't match the tests of {}", problem.id);
        }
        let results = match report.verdict {
            Verdict::CompileError => Err(CompileError(report.message.clone())),
            _ => Ok(std::mem::take(&mut report.tests)),
        };
        grade::conclude(&mut report, problem, results, false);
        Ok(report)
    }
}

/// A worker's reply to a roll call. It is read leniently, so that any version can be heard.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Presence {
    pub name: String,
    /// Tells apart workers of one name.
    pub id: String,
    /// How many of the grading's jobs it is running.
    pub running: usize,
    /// Why it won't serve a queue, by the hash of the queue's terms.
    pub refusals: BTreeMap<String, String>,
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::{model::Tolerance, testing::seeded};

    fn paper() -> Paper {
        Paper::of(&Problem {
            tests: vec![Test::default()],
            scoring: Some(Group::pass_or_fail(1)),
            ..Problem::default()
        })
    }

    #[test]
    fn a_field_more_or_less_is_refused_at_any_depth() {
        let sealed: Value = serde_json::from_slice(&seal(&paper()).unwrap()).unwrap();
        let opens = |value: &Value| open::<Paper>(value.to_string().as_bytes()).is_ok();
        assert!(opens(&sealed));
        for place in ["/body", "/body/rules", "/body/rules/limits", "/body/tests/0", "/body/scoring"] {
            let mut more = sealed.clone();
            more.pointer_mut(place).unwrap()["novelty"] = json!(null);
            assert!(!opens(&more), "{place}");
            for field in sealed.pointer(place).unwrap().as_object().unwrap().keys() {
                let mut less = sealed.clone();
                less.pointer_mut(place).unwrap().as_object_mut().unwrap().remove(field);
                assert!(!opens(&less), "{place}/{field}");
            }
        }
    }

    #[test]
    fn an_infinite_score_is_not_sent_as_none() {
        let scoring = Some(Group { max_score: Some(f64::INFINITY), ..Group::default() });
        assert!(seal(&Paper { scoring, ..paper() }).is_err());
    }

    #[test]
    fn names_stay_inside_the_working_folder() {
        assert!(check_name("a/b.txt").is_ok());
        for name in ["", "/a", "../a", "a/../../b"] {
            assert!(check_name(name).is_err(), "{name}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn numbers_arrive_exactly(absolute in 0.0..1e9, relative in 0.0..1e-3) {
            let tolerance = Tolerance { absolute, relative };
            prop_assert_eq!(open::<Tolerance>(&seal(&tolerance).unwrap()).unwrap(), tolerance);
        }
    }
}
