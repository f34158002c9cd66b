//! Reads a submission, and works out how it would be built, without building it.

use std::{
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    Program, Toolchain, Workshop, command,
    layout::{Layout, implied_language},
};
use crate::{
    config::Language,
    error::{Context, Result, bail},
    model::{Form, Source, Submission},
    store,
};

/// A submission that has been read, but not yet built.
pub(crate) enum Plan {
    Ready(Program),
    Compile(Compilation),
}

pub(crate) struct Compilation {
    pub(super) label: String,
    pub(super) language: Arc<Language>,
    pub(super) toolchains: Vec<Arc<Toolchain>>,
    pub(super) layout: Layout,
    pub(super) allowed: Vec<PathBuf>,
    /// Covers all that the built program depends on.
    pub(super) key: String,
}

impl Plan {
    pub fn language(&self) -> Option<&Arc<Language>> {
        match self {
            Self::Ready(_) => None,
            Self::Compile(compilation) => Some(&compilation.language),
        }
    }

    /// Equal keys mean equal programs. A program that reads files of the user's has none.
    pub fn key(&self) -> Option<&str> {
        match self {
            Self::Compile(compilation) if compilation.allowed.is_empty() => Some(&compilation.key),
            _ => None,
        }
    }
}

impl Workshop {
    pub fn plan(&self, submission: &Submission) -> Result<Plan> {
        let (label, allowed) = (submission.label(), &submission.allowed[..]);
        let words = match (self.source_of(submission)?, &submission.form) {
            (Some(source), _) => return self.plan_source(&source, self.allowed_paths(allowed)?),
            (None, Form::Command(words)) => words.clone(),
            (None, Form::Path(path)) => {
                if path.metadata().at(path)?.permissions().mode() & 0o111 == 0 {
                    bail!("{label} is not marked executable; run `chmod +x` on it");
                }
                vec![std::path::absolute(path).at(path)?.into()]
            }
            (None, Form::Source(_)) => Vec::new(),
        };
        self.command(&words, label, allowed).map(Plan::Ready)
    }

    /// A submission's files. `None` for a command or an executable.
    pub fn source_of(&self, submission: &Submission) -> Result<Option<Source>> {
        let mut source = match &submission.form {
            Form::Command(_) => return Ok(None),
            Form::Source(source) => source.clone(),
            Form::Path(path) => {
                let label = submission.label();
                let is_source = submission.language.is_some() || self.languages.of_file(&label).is_some();
                if !is_source && path.is_file() && command::is_runnable(path) {
                    return Ok(None);
                }
                Source::at(path, label)?
            }
        };
        source.language = submission.language.clone().or(source.language);
        // A folder of sources may have the tests in it, and a lone file may be a link to one.
        source.files.retain(|file| {
            !self.runner.forbids(&file.path) || self.languages.of_file(&real_name(&file.path)).is_some()
        });
        Ok(Some(source))
    }

    /// `None` for a program that its own scripts build and run. It looks for no toolchain.
    pub fn language_of(&self, source: &Source) -> Result<Option<Arc<Language>>> {
        let has = |name: &str| source.files.iter().any(|file| file.name == name);
        match &source.language {
            _ if source.scripts && (has("build") || has("run")) => Ok(None),
            Some(name) if !source.files.is_empty() => self.languages.named(name).cloned().map(Some),
            _ => implied_language(source, &self.languages).map(Some),
        }
    }

    pub fn plan_source(&self, source: &Source, allowed: Vec<PathBuf>) -> Result<Plan> {
        let Some(language) = self.language_of(source)? else {
            // A script may call any compiler.
            let toolchains = self.languages.iter().filter_map(|language| self.toolchain(language).ok()).collect();
            let layout = Layout::verbatim(source)?;
            return self.compilation(&source.label, script_language(), toolchains, layout, allowed).map(Plan::Compile);
        };
        let toolchains = vec![self.toolchain(&language)?];
        let layout = Layout::new(source, &language, &self.languages)?;
        self.compilation(&source.label, language, toolchains, layout, allowed).map(Plan::Compile)
    }

    pub(super) fn compilation(
        &self,
        label: &str,
        language: Arc<Language>,
        toolchains: Vec<Arc<Toolchain>>,
        layout: Layout,
        allowed: Vec<PathBuf>,
    ) -> Result<Compilation> {
        // A build made with no sandbox may have included files that the key doesn't cover.
        let contained = self.runner.contains()?;
        let tools: Vec<&Toolchain> = toolchains.iter().map(Arc::as_ref).collect();
        let key =
            store::key_of(&(env!("CARGO_PKG_VERSION"), &*language, tools, &layout, contained, self.compile_limits));
        Ok(Compilation { label: label.to_owned(), language, toolchains, layout, allowed, key })
    }
}

fn real_name(path: &Path) -> String {
    path.canonicalize().unwrap_or_default().to_string_lossy().into()
}

/// The Kattis convention: `build`, if there is one, must leave an executable `run`.
fn script_language() -> Arc<Language> {
    let build =
        "cd src && { test ! -f build || ./build; } && { test -f run || { echo 'build left no run' >&2; false; }; }";
    Arc::new(Language {
        id: "script".into(),
        name: "build and run scripts".into(),
        compile: ["/bin/sh", "-c", build].map(Into::into).into(),
        run: ["/bin/sh", "-c", "exec \"$0\" \"$@\"", "{build}/src/run"].map(Into::into).into(),
        processes: true,
        ..Language::default()
    })
}
