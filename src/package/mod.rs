//! Loads problems. Each format is only a loader into the one [`Problem`].

mod archive;
mod groups;
mod native;
mod pairs;
mod recipes;

use std::{
    fs,
    path::{Path, PathBuf},
};

pub(crate) use archive::unpack;
pub(crate) use native::load_without_tests;
pub(crate) use pairs::is_sample;
pub(crate) use recipes::check_test_name;

use crate::{
    config::Config,
    error::{Context, Result, bail},
    model::{Problem, Rules},
    program::is_clutter,
    text,
};

/// The folder that workspace problems share, which is no problem itself.
const LIBRARY: &str = "lib";

/// Loads the problem at a canonical path.
pub(crate) fn load(path: &Path, config: &Config) -> Result<Problem> {
    if !path.is_dir() {
        bail!("{} is a file; name the problem first, then the submission", path.display());
    }
    native::load(path, config)
}

/// Refuses names that can't stand in for the standard streams.
fn check_file_names(rules: &Rules) -> Result<()> {
    for name in rules.input_file.iter().chain(&rules.output_file) {
        if ["", ".", ".."].contains(&name.as_str()) || name.contains(['/', '\0']) || name.len() > 200 {
            bail!("{name:?} can't be the input or output file; use a plain name such as input.txt");
        }
        if rules.interactor.is_some() {
            bail!("an interactive problem uses the standard streams, so it can't use the file {name}");
        }
    }
    Ok(())
}

/// The folders of the workspace's problems, in natural order.
pub(crate) fn in_workspace(config: &Config) -> Result<Vec<PathBuf>> {
    let Some(folder) = config.problems_folder().filter(|folder| folder.is_dir()) else { return Ok(Vec::new()) };
    let mut problems = entries(&folder)?;
    problems.retain(|path| path.is_dir() && !path.ends_with(LIBRARY));
    Ok(problems)
}

/// The canonical path of a problem, given its id in the workspace or a path. A relative path is
/// tried from the current folder, then from `start`.
pub(crate) fn locate(name: &Path, start: &Path, config: &Config) -> Result<PathBuf> {
    let known = in_workspace(config)?;
    let wanted = name.to_string_lossy();
    let by_id = known.iter().find(|path| id_of(path) == wanted).cloned();
    let by_path = || [name.to_owned(), start.join(name)].into_iter().find(|path| path.exists());
    let loosely = || known.iter().find(|path| id_of(path).eq_ignore_ascii_case(&wanted)).cloned();
    if let Some(path) = by_id.or_else(by_path).or_else(loosely) {
        return path.canonicalize().at(name);
    }
    let ids: Vec<String> = known.iter().map(|path| id_of(path)).collect();
    match text::nearest(&wanted, ids.iter().map(String::as_str)) {
        Some(nearest) => bail!("no problem {wanted}; did you mean {nearest}? (`judge list` shows them all)"),
        None if config.workspace.is_some() => {
            bail!("no problem {wanted}: no such folder, and the workspace has no problems")
        }
        None => bail!(
            "no problem {wanted}: no such folder, and no judge.toml here or above (`judge init` makes a workspace)"
        ),
    }
}

pub(crate) fn id_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// What a folder holds, less clutter, in natural order. A missing folder holds nothing.
fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).at(folder)? {
        let entry = entry.at(folder)?;
        paths.extend((!is_clutter(&entry.file_name())).then(|| entry.path()));
    }
    paths.sort_by(|a, b| text::natural_order(&id_of(a), &id_of(b)));
    Ok(paths)
}
