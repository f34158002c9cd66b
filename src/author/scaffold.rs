//! Starts a problem from a small one that works.

use std::{
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
};

use serde::Serialize;

use crate::{
    config::Config,
    error::{Context, Result, bail},
    package,
    program::is_clutter,
    store,
};

#[derive(Clone, Copy, Default, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    /// Output is compared with an expected file
    #[default]
    Batch,
    /// A program of yours judges the output, so several answers can be right
    Checker,
    /// The submission talks with a program of yours
    Interactive,
    /// Groups of tests earn points
    Subtasks,
}

/// A path, and what the file holds.
type File = (&'static str, &'static str);

/// Where the templates find the shared helpers, so that they can be linted where they lie.
const LIBRARY_FROM_TEMPLATE: &str = "../../../../problems/lib/";

const LIBRARY: [File; 3] = [
    ("args.rs", include_str!("../../problems/lib/args.rs")),
    ("reader.rs", include_str!("../../problems/lib/reader.rs")),
    ("rng.rs", include_str!("../../problems/lib/rng.rs")),
];

/// A file from a kind's templates, which goes to `folder` in the problem.
macro_rules! template {
    ($kind:literal / $name:literal $(in $folder:literal)?) => {
        (concat!($($folder, "/",)? $name), include_str!(concat!("templates/", $kind, "/", $name)))
    };
}

impl Kind {
    fn reference(self) -> &'static str {
        match self {
            Self::Batch | Self::Subtasks => include_str!("templates/batch/reference.rs"),
            Self::Checker => include_str!("templates/checker/reference.rs"),
            Self::Interactive => include_str!("templates/interactive/reference.rs"),
        }
    }

    fn files(self) -> Vec<File> {
        let mut files = match self {
            Self::Batch => vec![
                template!("batch" / "problem.toml"),
                template!("batch" / "statement.md"),
                template!("batch" / "allows_an_empty_run.rs" in "solutions/wrong_answer"),
                ("tests/sample-1.out", "6\n"),
            ],
            Self::Checker => vec![
                template!("checker" / "problem.toml"),
                template!("checker" / "statement.md"),
                template!("checker" / "checker.rs"),
                template!("checker" / "largest_number_alone.rs" in "solutions/wrong_answer"),
                ("tests/sample-1.out", "2 4\n"),
            ],
            Self::Subtasks => vec![
                template!("subtasks" / "problem.toml"),
                template!("subtasks" / "statement.md"),
                template!("subtasks" / "sums_in_32_bits.rs" in "solutions/wrong_answer"),
                ("tests/sample-1.out", "6\n"),
            ],
            Self::Interactive => vec![
                template!("interactive" / "problem.toml"),
                template!("interactive" / "statement.md"),
                template!("interactive" / "interactor.rs"),
                template!("interactive" / "validator.rs"),
                template!("interactive" / "generator.rs"),
                template!("interactive" / "never_guesses_the_top.rs" in "solutions/wrong_answer"),
                ("tests/sample-1.in", "10 7\n"),
                ("tests/sample-1.out", ""),
            ],
        };
        // The other kinds all read a list of numbers.
        if !matches!(self, Self::Interactive) {
            files.extend([
                template!("batch" / "validator.rs"),
                template!("batch" / "generator.rs"),
                ("tests/sample-1.in", "5\n-2 4 -1 3 -5\n"),
            ]);
        }
        files.sort();
        files
    }
}

pub(crate) struct Scaffold {
    pub folder: PathBuf,
    /// All that was written, from the workspace.
    pub files: Vec<PathBuf>,
}

/// Writes all but the generated tests. It replaces nothing.
pub(crate) fn create(config: &Config, id: &str, kind: Kind) -> Result<Scaffold> {
    let Some(workspace) = &config.workspace else {
        bail!("a new problem needs a workspace, and there is no judge.toml here or above; run `judge init` first");
    };
    check_id(id)?;
    let (problems, reference) = (Path::new("problems"), Path::new("reference").join(format!("{id}.rs")));
    let folder = workspace.join(problems).join(id);
    let mut references =
        workspace.join("reference").read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let has_id = |name: Option<&OsStr>| name.is_some_and(|name| name.eq_ignore_ascii_case(id));
    let same_problem = package::in_workspace(config)?.into_iter().find(|path| has_id(path.file_name()));
    if let Some(taken) = same_problem.or(references.find(|path| has_id(path.file_stem()))) {
        bail!("{} exists already; choose another id, or move it away", taken.display());
    }

    let mut shared = vec![(reference, kind.reference())];
    shared.extend(LIBRARY.map(|(name, text)| (problems.join("lib").join(name), text)));
    shared.retain(|(path, _)| !workspace.join(path).exists());
    let own = kind.files();
    store::create_folder(&folder, |staging| {
        own.iter().try_for_each(|(name, text)| {
            let path = staging.join(name);
            fs::create_dir_all(path.parent().unwrap_or(staging)).at(&path)?;
            fs::write(&path, text.replace(LIBRARY_FROM_TEMPLATE, "../lib/")).at(&path)
        })
    })?;
    let paths: Vec<PathBuf> = shared.iter().map(|(path, _)| workspace.join(path)).collect();
    let writes: Vec<_> = paths.iter().zip(&shared).map(|(path, (_, text))| (path.as_path(), text.as_bytes())).collect();
    store::create_files(&writes).inspect_err(|_| _ = fs::remove_dir_all(&folder))?;

    let own = own.iter().map(|(name, _)| problems.join(id).join(name));
    Ok(Scaffold { files: own.chain(shared.into_iter().map(|(path, _)| path)).collect(), folder })
}

fn check_id(id: &str) -> Result<()> {
    let is_plain = id.starts_with(char::is_alphanumeric) && id.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    if !is_plain || id.len() > 100 || is_clutter(id.as_ref()) {
        bail!("{id:?} can't be a problem's id; use up to 100 letters, digits, - and _, as in two-sum");
    }
    if id.eq_ignore_ascii_case("lib") {
        bail!("problems/lib holds the helpers that problems share; choose another id");
    }
    Ok(())
}
