//! Turns a submission into something that can be run. References, validators, generators, checkers
//! and contestants' programs all come this way.

mod build;
mod command;
mod dialect;
mod elf;
mod ending;
mod java;
mod layout;
mod plan;
mod precompiled;
mod source;
mod template;
mod toolchain;

use std::{
    collections::HashMap,
    ffi::OsString,
    io::Read,
    path::PathBuf,
    sync::{Arc, Mutex},
};

pub(crate) use build::{Built, CompileError};
pub(crate) use command::is_runnable;
pub(crate) use plan::Plan;
pub(crate) use source::{files_under, is_cargo_output, is_clutter};
pub(crate) use toolchain::Toolchain;

use crate::{
    config::{Language, Languages},
    error::{Context, Result},
    exec::{Input, Launch, MemoryGate, Outcome, Runner, View},
    model::{Limits, MIB, Rules},
    store::Store,
};

/// Builds programs, and remembers the toolchains that it has found.
pub(crate) struct Workshop {
    pub runner: Arc<Runner>,
    pub store: Arc<Store>,
    pub gate: Arc<MemoryGate>,
    pub languages: Languages,
    compile_limits: Limits,
    toolchains: Mutex<HashMap<String, Result<Arc<Toolchain>>>>,
    /// One lock for each build, so that two threads don't both make it.
    building: Mutex<HashMap<String, Arc<Mutex<()>>>>,
    /// How many builds have wanted each precompiled header.
    header_requests: Mutex<HashMap<String, usize>>,
}

impl Workshop {
    pub fn new(runner: Runner, store: Store, gate: MemoryGate, languages: Languages, compile_limits: Limits) -> Self {
        let (toolchains, building) = Default::default();
        let (runner, store, gate) = (Arc::new(runner), Arc::new(store), Arc::new(gate));
        Self { runner, store, gate, languages, compile_limits, toolchains, building, header_requests: Mutex::default() }
    }

    /// Shares this one's sandbox, cache and memory, but builds by another machine's settings. Each
    /// language gets what `toolchain` gives it, so none of its commands runs outside the sandbox.
    #[cfg(feature = "cluster")]
    pub fn with_settings(
        &self,
        languages: Languages,
        compile_limits: Limits,
        toolchain: impl Fn(&Language) -> Result<Arc<Toolchain>>,
    ) -> Self {
        let found = languages.iter().map(|language| (toolchain::memo_key(language), toolchain(language)));
        let (toolchains, building) = (Mutex::new(found.collect()), Mutex::default());
        let (runner, store, gate) = (self.runner.clone(), self.store.clone(), self.gate.clone());
        Self { runner, store, gate, languages, compile_limits, toolchains, building, header_requests: Mutex::default() }
    }
}

/// A program that is ready to run.
#[derive(Clone)]
pub(crate) struct Program {
    pub label: String,
    pub language: Option<Arc<Language>>,
    /// Something about its source that may explain a failure.
    pub note: Option<String>,
    pub runner: Arc<Runner>,
    pub view: Arc<View>,
    /// With the memory placeholders still in it, if there is a language.
    argv: Vec<OsString>,
    env: Vec<(OsString, OsString)>,
    /// Its folder in the cache.
    build: Option<PathBuf>,
    /// A lone source file's name in the build, which messages replace by the label.
    alias: Option<String>,
}

impl Program {
    /// The problem's limits, with the language's allowance.
    pub fn limits(&self, rules: &Rules) -> Limits {
        self.language.as_ref().map_or(rules.limits, |language| language.limits(rules))
    }

    /// The same program, run with one more environment variable.
    pub fn with_variable(&self, name: &str, value: &str) -> Self {
        let mut program = self.clone();
        program.env.push((name.into(), value.into()));
        program
    }

    pub fn launch(&self, args: &[String], limits: Limits) -> Launch {
        let fill = |word: &OsString| match self.language {
            Some(_) => template::with_memory(word, limits.memory_bytes),
            None => word.clone(),
        };
        let argv = self.argv.iter().map(fill).chain(args.iter().map(Into::into)).collect();
        let env = self.env.iter().map(|(name, value)| (name.clone(), fill(value))).collect();
        Launch { argv, env, limits, in_conversation: false }
    }

    /// Runs it, and returns all that it printed.
    pub fn capture(&self, args: &[String], input: &Input, limits: Limits) -> Result<(Vec<u8>, Outcome)> {
        self.runner.with_cell(&self.view, scratch_bytes(limits), |cell| {
            let mut running = cell.start(self.launch(args, limits), input.fd()?)?;
            let mut output = Vec::new();
            running.read_to_end(&mut output).doing("reading the program's output")?;
            Ok((output, running.finish()?))
        })
    }
}

/// A program may keep as much in its scratch folder as it may print.
pub(crate) fn scratch_bytes(limits: Limits) -> u64 {
    limits.output_bytes.max(16 * MIB)
}
