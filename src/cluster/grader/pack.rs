//! Turns a batch into what travels: orders, queues and files. It needs no toolchain and no sandbox.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    fs,
    path::PathBuf,
    ptr,
};

use crate::{
    Judge,
    cluster::wire::{self, Order, Paper, Settings, Terms},
    error::{Result, bail},
    grade::{Batch, Reuse},
    model::{Problem, Source, Submission},
};

/// How much source may travel inside one job.
const ENCLOSED_BYTES: u64 = 16 << 10;

pub(super) enum Contents {
    File(PathBuf),
    Bytes(Vec<u8>),
}

/// A distinct job.
pub(super) struct Parcel {
    /// Covers all that decides the report, but for the worker's toolchain.
    pub key: String,
    /// The batch's jobs that it stands for.
    pub jobs: Vec<usize>,
    pub order: Vec<u8>,
    pub queue: usize,
    pub paper: String,
    /// The hashes of the submission's files that the order doesn't enclose.
    pub files: Vec<String>,
}

pub(super) struct Queue {
    pub terms: String,
    /// Its languages, in words.
    pub languages: String,
    pub papers: Vec<String>,
}

#[derive(Default)]
pub(super) struct Shipment {
    pub parcels: Vec<Parcel>,
    /// The place of each parcel, by its key.
    pub places: HashMap<String, usize>,
    pub queues: Vec<Queue>,
    /// The hashes of the files that each paper names.
    pub papers: HashMap<String, Vec<String>>,
    pub contents: HashMap<String, Contents>,
}

type Needs = BTreeSet<Option<String>>;
type Dialects = BTreeMap<String, String>;

struct Packer<'a> {
    judge: &'a Judge,
    fresh: bool,
    settings: Settings,
    settings_hash: String,
    shipment: Shipment,
    /// The hash of each problem's paper, what its own programs need, and its dialects.
    problems: HashMap<*const Problem, Result<(String, Needs, Dialects)>>,
    /// The place of each queue, and its papers.
    queues: BTreeMap<Needs, (usize, BTreeSet<String>)>,
}

impl Shipment {
    /// A job that can't be packed is reported at once.
    pub fn pack(judge: &Judge, batch: &Batch) -> Result<Self> {
        let languages = judge.config.languages.iter().map(|language| (language.id.clone(), (**language).clone()));
        let settings = Settings { languages: languages.collect(), compile_limits: judge.config.compile_limits };
        let (settings_hash, fresh) = (wire::hash(&wire::seal(&settings)?), batch.reuse != Reuse::Stored);
        let (shipment, problems, queues) = Default::default();
        let mut packer = Packer { judge, fresh, settings, settings_hash, shipment, problems, queues };
        for (index, job) in batch.jobs.iter().enumerate() {
            if let Err(error) = packer.add_job(index, job.problem, &job.submission) {
                (batch.on_done)(index, Err(error));
            }
        }
        packer.finish()
    }

    /// Equal for equal batches.
    pub fn hash(&self) -> String {
        crate::store::key_of(&self.places.keys().collect::<BTreeSet<_>>())
    }
}

impl Packer<'_> {
    fn add_job(&mut self, index: usize, problem: &Problem, submission: &Submission) -> Result<()> {
        let packed = self.problems.remove(&ptr::from_ref(problem)).unwrap_or_else(|| self.add_problem(problem));
        let (paper, mut needs, dialects) = self.problems.entry(problem).or_insert(packed).clone()?;
        let source = self.judge.workshop.source_of(submission)?.filter(|_| submission.allowed.is_empty());
        let Some(mut source) = source else {
            bail!("{}: workers take source files only; grade it without --server", submission.label());
        };
        self.choose_dialect(&mut source, &dialects);
        needs.insert(self.need_of(&source)?);
        let mut files = self.add_files(source.paths_mut())?;
        let enclosed = self.enclose(&mut files);
        let key = crate::store::key_of(&(&self.settings_hash, &paper, &source));
        let order = wire::seal(&Order { paper: paper.clone(), source, enclosed, fresh: self.fresh })?;

        let next = self.queues.len();
        let (queue, papers) = self.queues.entry(needs).or_insert((next, BTreeSet::new()));
        papers.insert(paper.clone());
        let Shipment { parcels, places, .. } = &mut self.shipment;
        let place = *places.entry(key.clone()).or_insert_with(|| {
            parcels.push(Parcel { key, jobs: Vec::new(), order, queue: *queue, paper, files });
            parcels.len() - 1
        });
        parcels[place].jobs.push(index);
        Ok(())
    }

    fn add_problem(&mut self, problem: &Problem) -> Result<(String, Needs, Dialects)> {
        if problem.tests.is_empty() {
            bail!("{} has no tests; it needs pairs of files such as 1.in and 1.out", problem.folder.display());
        }
        self.judge.workshop.runner.forbid(&problem.secrets);
        let (mut paper, dialects) = (Paper::of(problem), self.dialects_of(problem)?);
        paper.programs_mut().for_each(|source| self.choose_dialect(source, &dialects));
        let needs = paper.programs().map(|source| self.need_of(source)).collect::<Result<_>>()?;
        let files = self.add_files(paper.paths_mut())?;
        let hash = self.add_bytes(wire::seal(&paper).map_err(|error| error.about(&problem.id))?);
        self.shipment.papers.insert(hash.clone(), files);
        Ok((hash, needs, dialects))
    }

    /// Loading drops a dialect that isn't installed here, so that its plain language can stand in.
    /// Where neither is, that says nothing about the workers, and the problem gets what it asked for.
    fn dialects_of(&self, problem: &Problem) -> Result<Dialects> {
        let workshop = &self.judge.workshop;
        let is_here = |id: &str| workshop.languages.named(id).and_then(|language| workshop.toolchain(language)).is_ok();
        let mut dialects = self.judge.outline(&problem.folder)?.rules.dialects;
        dialects.retain(|language, _| problem.rules.dialects.contains_key(language) || !is_here(language));
        Ok(dialects)
    }

    fn choose_dialect(&self, source: &mut Source, dialects: &Dialects) {
        let dialect = self.judge.workshop.implied_language(source).and_then(|language| dialects.get(&language.id));
        source.language = source.language.take().or(dialect.cloned());
    }

    fn need_of(&self, source: &Source) -> Result<Option<String>> {
        Ok(self.judge.workshop.language_of(source)?.map(|language| language.id.clone()))
    }

    /// Replaces each path by its file's hash, and returns the hashes.
    fn add_files<'p>(&mut self, paths: impl Iterator<Item = &'p mut PathBuf>) -> Result<Vec<String>> {
        let add = |path: &mut PathBuf| {
            let hash = self.judge.workshop.store.hash_file(path)?;
            let file = Contents::File(std::mem::replace(path, hash.clone().into()));
            self.shipment.contents.entry(hash.clone()).or_insert(file);
            Ok(hash)
        };
        paths.map(add).collect()
    }

    /// Takes the small text files out of `hashes`, and returns their contents.
    fn enclose(&self, hashes: &mut Vec<String>) -> Vec<String> {
        let (mut texts, mut room) = (Vec::new(), ENCLOSED_BYTES);
        let mut enclose = |hash: &String| {
            let Contents::File(path) = &self.shipment.contents[hash] else { return None };
            let rest = room.checked_sub(path.metadata().ok()?.len())?;
            texts.push(fs::read_to_string(path).ok().filter(|text| wire::hash(text.as_bytes()) == *hash)?);
            room = rest;
            Some(())
        };
        hashes.retain(|hash| enclose(hash).is_none());
        texts
    }

    fn add_bytes(&mut self, bytes: Vec<u8>) -> String {
        let hash = wire::hash(&bytes);
        self.shipment.contents.insert(hash.clone(), Contents::Bytes(bytes));
        hash
    }

    fn finish(mut self) -> Result<Shipment> {
        let mut queues: Vec<_> = std::mem::take(&mut self.queues).into_iter().collect();
        queues.sort_by_key(|(_, (place, _))| *place);
        for (needs, (_, papers)) in queues {
            let named = self.judge.config.languages.iter().filter(|known| needs.contains(&Some(known.id.clone())));
            let scripts = needs.contains(&None).then_some("scripts");
            let languages = named.map(|known| known.name.as_str()).chain(scripts).collect::<Vec<_>>().join(" and ");
            let (needs, papers) = (Vec::from_iter(needs), Vec::from_iter(papers));
            let terms = Terms { settings: self.settings.clone(), needs, papers: papers.clone() };
            let terms = self.add_bytes(wire::seal(&terms)?);
            self.shipment.queues.push(Queue { terms, languages, papers });
        }
        Ok(self.shipment)
    }
}
