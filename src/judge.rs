//! The library's entry point: a workspace, a cache, a sandbox and a pool of threads.

use std::{
    num::NonZero,
    path::{Path, PathBuf},
    thread,
};

use crate::{
    config::{Config, SandboxChoice},
    error::{Error, Result, bail},
    exec::{Isolation, MemoryGate, Runner, Sandbox},
    grade::{self, Options},
    model::{Problem, Report, Submission},
    package,
    prepare::prepare,
    program::Workshop,
    store::Store,
};

const MOST_JOBS: usize = 256;

/// Loads problems and judges submissions. Share one among threads; they will share its pool.
pub struct Judge {
    pub(crate) config: Config,
    pub(crate) workshop: Workshop,
    pub(crate) pool: rayon::ThreadPool,
    /// Where the search for the workspace began.
    pub(crate) start: PathBuf,
}

/// The settings of a [`Judge`]. Each has the same default as in the `judge` command.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct JudgeBuilder {
    directory: Option<PathBuf>,
    cache: Option<PathBuf>,
    helper: Option<PathBuf>,
    jobs: Option<usize>,
    sandbox: Option<Sandbox>,
    /// Applies unless the caller or `judge.toml` says otherwise.
    pub(crate) default_sandbox: Sandbox,
}

impl JudgeBuilder {
    /// Where the search upward for `judge.toml` starts. The default is the current folder.
    pub fn directory(self, directory: impl Into<PathBuf>) -> Self {
        Self { directory: Some(directory.into()), ..self }
    }

    /// Where builds are kept. The default is `$JUDGE_CACHE`, or else the user's cache folder.
    pub fn cache(self, cache: impl Into<PathBuf>) -> Self {
        Self { cache: Some(cache.into()), ..self }
    }

    /// The path of a `judge` binary of the same version, to serve as the sandbox's helper. It isn't
    /// needed after [`enter_helper`](crate::enter_helper). With neither there is no sandbox, and
    /// programs' peak memory reads as at least that of this process.
    pub fn helper(self, judge_binary: impl Into<PathBuf>) -> Self {
        Self { helper: Some(judge_binary.into()), ..self }
    }

    /// How many programs run at once. The default is one for each core, as far as memory allows.
    pub fn jobs(self, jobs: usize) -> Self {
        Self { jobs: Some(jobs), ..self }
    }

    /// Whether programs must be contained.
    pub fn sandbox(self, sandbox: Sandbox) -> Self {
        Self { sandbox: Some(sandbox), ..self }
    }

    /// Reads the workspace's settings and opens the cache.
    pub fn build(self) -> Result<Judge> {
        let start = self.directory.unwrap_or_else(|| ".".into());
        let config = Config::find(&start)?;
        let jobs = self.jobs.unwrap_or_else(|| thread::available_parallelism().map_or(1, NonZero::get).min(MOST_JOBS));
        if !(1..=MOST_JOBS).contains(&jobs) {
            bail!("the number of jobs must be from 1 to {MOST_JOBS}");
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build().map_err(Error::new)?;
        let store = Store::open(&self.cache.map_or_else(Store::default_root, Ok)?, config.cache_bytes)?;

        // `auto` in a file leaves a command that requires a sandbox requiring one.
        let configured = config.sandbox.filter(|&choice| choice != SandboxChoice::Auto).map(Sandbox::from);
        let sandbox = self.sandbox.or(configured).unwrap_or(self.default_sandbox);
        let runner = Runner::new(sandbox, self.helper.or_else(Runner::own_helper), store.temp().to_owned(), jobs);
        runner.hide(store.root().to_owned());
        for folder in config.workspace.iter().flat_map(|root| [root.join("problems"), root.join("reference")]) {
            runner.hide(folder.canonicalize().unwrap_or(folder));
        }
        let gate = if self.jobs.is_some() { MemoryGate::with_budget(u64::MAX) } else { MemoryGate::for_this_machine() };
        let workshop = Workshop::new(runner, store, gate, config.languages.clone(), config.compile_limits);
        Ok(Judge { config, workshop, pool, start })
    }
}

impl From<SandboxChoice> for Sandbox {
    fn from(choice: SandboxChoice) -> Self {
        match choice {
            SandboxChoice::Auto => Self::Auto,
            SandboxChoice::Required => Self::Required,
            SandboxChoice::Off => Self::Off,
        }
    }
}

impl Judge {
    /// Starts from the default settings.
    pub fn builder() -> JudgeBuilder {
        JudgeBuilder::default()
    }

    /// Loads a problem, given its id in the workspace or the path of a folder or a zip. The first
    /// time, this may run a package's own programs, to make its tests or derive its time limit.
    pub fn problem(&self, id_or_path: impl AsRef<Path>) -> Result<Problem> {
        let mut problem = self.outline(id_or_path.as_ref())?;
        self.workshop.runner.forbid(&problem.secrets);
        if problem.authoring.tests_folder.is_none() {
            self.workshop.runner.hide(problem.folder.clone());
        }
        self.pool.install(|| prepare(&self.workshop, &mut problem))?;
        self.workshop.runner.forbid(&problem.secrets);
        Ok(problem)
    }

    /// Loads a problem without running anything. It can be described, but not judged.
    pub(crate) fn outline(&self, id_or_path: &Path) -> Result<Problem> {
        match self.locate(id_or_path)? {
            path if package::is_zip(&path) => package::load_zip(&path, &self.workshop.store, &self.config),
            path => package::load(&path, &self.config),
        }
    }

    /// Builds the submission, and runs it on every test. A rejection is a [`Report`], not an error.
    pub fn run(&self, problem: &Problem, submission: &Submission) -> Result<Report> {
        self.grade(problem, submission, Options::default())
    }

    pub(crate) fn grade(&self, problem: &Problem, submission: &Submission, options: Options) -> Result<Report> {
        self.pool.install(|| grade::grade(&self.workshop, problem, submission, options))
    }

    pub(crate) fn locate(&self, id_or_path: &Path) -> Result<PathBuf> {
        package::locate(id_or_path, &self.start, &self.config)
    }

    pub(crate) fn isolation(&self) -> Result<Isolation> {
        self.workshop.runner.isolation()
    }
}

impl Problem {
    /// Its reference solution. It is an error if it has none.
    pub fn reference(&self) -> Result<Submission> {
        match &self.authoring.reference {
            Some(source) => Ok(Submission::source(source.clone())),
            None => bail!(
                "{0} has no reference solution; name a submission, or add reference/{0}.rs to the workspace",
                self.id
            ),
        }
    }
}
