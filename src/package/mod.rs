//! Loads problems. Each format is only a loader into the one [`Problem`].

mod archive;
mod export;
mod foreign;
mod groups;
mod kattis;
mod native;
mod pairs;
mod polygon;
mod recipes;
mod solutions;
mod tables;

use std::{
    fs,
    path::{Path, PathBuf},
};

pub(crate) use archive::{Misfits, unpack};
pub(crate) use export::export;
pub(crate) use foreign::check_links;
pub(crate) use pairs::is_sample;
pub(crate) use recipes::check_test_name;

use crate::{
    config::Config,
    error::{Context, Error, Result, bail},
    model::{Problem, Rules, SourceFile},
    program::is_clutter,
    store::Store,
    text,
};

/// The folder that workspace problems share, which is no problem itself.
pub(crate) const LIBRARY: &str = "lib";

/// Loads the problem at a canonical path.
pub(crate) fn load(path: &Path, config: &Config) -> Result<Problem> {
    if is_zip(path) {
        bail!("{} is a zip, which the judge never alters; `judge import` makes a copy that it can", path.display());
    }
    if !path.is_dir() {
        bail!("{} is a file; name the problem first, then the submission", path.display());
    }
    match format_of(path) {
        Format::Native => native::load(path, config),
        Format::Pairs => refuse_collection(path).and_then(|()| native::load(path, config)),
        Format::Kattis => foreign::check_links(path).and_then(|()| kattis::load(path, config)),
        Format::Polygon => foreign::check_links(path).and_then(|()| polygon::load(path)),
    }
}

/// All but the tests, for a command that makes or mends them. A package is loaded whole.
pub(crate) fn load_without_tests(path: &Path, config: &Config) -> Result<Problem> {
    match format_of(path) {
        Format::Native | Format::Pairs if !is_zip(path) => native::load_without_tests(path, config),
        _ => load(path, config),
    }
}

/// All but the tables that name tests, which may be waiting for one. A package is loaded whole.
pub(crate) fn load_unarranged(path: &Path, config: &Config) -> Result<Problem> {
    match format_of(path) {
        Format::Native => native::load_unarranged(path, config),
        _ => load(path, config),
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Native,
    Pairs,
    Kattis,
    Polygon,
}

pub(crate) fn format_of(folder: &Path) -> Format {
    match () {
        () if folder.join(native::FILE).exists() => Format::Native,
        () if folder.join(polygon::FILE).exists() => Format::Polygon,
        () if kattis::is_package(folder) => Format::Kattis,
        () => Format::Pairs,
    }
}

/// A contest's folder would otherwise pass for one problem, with the tests of them all.
fn refuse_collection(folder: &Path) -> Result<()> {
    let walk = walkdir::WalkDir::new(folder).min_depth(1).max_depth(2).sort_by_file_name().into_iter();
    let mut inner = walk.filter_entry(|entry| entry.file_type().is_dir() && !is_clutter(entry.file_name())).flatten();
    match inner.find(|entry| matches!(format_of(entry.path()), Format::Kattis | Format::Polygon)) {
        Some(entry) => bail!(
            "{} is no problem itself, but holds packages; name one, such as {}",
            folder.display(),
            entry.path().display()
        ),
        None => Ok(()),
    }
}

pub(crate) fn is_zip(path: &Path) -> bool {
    let is_known = |extension: &std::ffi::OsStr| ["zip", "kpp"].iter().any(|own| extension.eq_ignore_ascii_case(own));
    path.extension().is_some_and(is_known) && path.is_file()
}

/// Loads the problem in a zip, however many folders wrap it.
pub(crate) fn load_zip(zip: &Path, store: &Store, config: &Config) -> Result<Problem> {
    let mut folder = unpack(store, zip, Misfits::Refuse)?;
    while format_of(&folder) == Format::Pairs
        && let [only] = &entries(&folder)?[..]
        && only.symlink_metadata().is_ok_and(|only| only.is_dir())
    {
        folder = only.clone();
    }
    if format_of(&folder) == Format::Pairs {
        match &problems_under(&folder)[..] {
            [] => {}
            [only] => folder = only.clone(),
            several => bail!("{} holds {} packages; unzip it, and name one", zip.display(), several.len()),
        }
    }
    // The folder in the cache would mean nothing to the user.
    let shown = |message: &str| message.replace(&*folder.to_string_lossy(), &zip.to_string_lossy());
    let mut problem = load(&folder, config).map_err(|error| Error::new(shown(&error.to_string())))?;
    if problem.tests.is_empty() {
        bail!("{} holds no tests; it needs pairs of files such as 1.in and 1.out", zip.display());
    }
    problem.warnings = problem.warnings.iter().map(|warning| shown(warning)).collect();
    let stem = zip.file_stem().unwrap_or_default().to_string_lossy();
    problem.id = stem.trim_end_matches("$linux").trim_end_matches("$windows").into();
    problem.authoring.tests_folder = None;
    problem.secrets.push(zip.to_owned());
    Ok(problem)
}

/// The outermost folders below this one that have a problem's settings.
fn problems_under(folder: &Path) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let walk = walkdir::WalkDir::new(folder).min_depth(1).into_iter();
    let mut walk = walk.filter_entry(|entry| entry.file_type().is_dir() && !is_clutter(entry.file_name()));
    while let Some(entry) = walk.next() {
        if let Some(entry) = entry.ok().filter(|entry| format_of(entry.path()) != Format::Pairs) {
            found.push(entry.into_path());
            walk.skip_current_dir();
        }
    }
    found
}

/// Reads files that are built with every submission.
fn included(files: Vec<SourceFile>) -> Result<Vec<(String, Vec<u8>)>> {
    const MOST_MIB: u64 = 16;
    let mut bytes = 0;
    let read = |SourceFile { name, path }| {
        bytes += fs::metadata(&path).at(&path)?.len();
        if bytes > MOST_MIB << 20 {
            bail!("{}: the files included with submissions may hold at most {MOST_MIB} MiB", path.display());
        }
        Ok((name, fs::read(&path).at(&path)?))
    };
    files.into_iter().map(read).collect()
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
