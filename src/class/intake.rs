//! Finds the students in a folder or a zip, and the files that each handed in.

use std::{
    collections::BTreeMap,
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
};

use unicode_normalization::UnicodeNormalization;
use walkdir::WalkDir;

use super::{Stray, lms, names::Catalogue};
use crate::{
    config::Languages,
    error::{Context, Result, bail},
    package::{self, Misfits},
    program::is_clutter,
    store::Store,
};

const MOST_FILES: usize = 2000;
const DEEPEST: usize = 16;

/// One student's files, before they are sorted by problem.
#[derive(Default)]
pub(super) struct Pile {
    pub name: String,
    pub id: Option<String>,
    pub late: bool,
    pub files: Vec<Handed>,
    pub strays: Vec<Stray>,
    /// Why `files` may not be all that the student handed in.
    pub fault: Option<String>,
}

pub(super) struct Handed {
    /// Its path as the student had it, with no prefix from the LMS.
    pub name: String,
    /// Its path in the class.
    pub shown: String,
    pub path: PathBuf,
}

pub(super) struct Intake<'a> {
    pub store: &'a Store,
    pub languages: &'a Languages,
    pub catalogue: &'a Catalogue,
    /// Canonical paths that are the teacher's, though they may lie in the class.
    pub skipped: Vec<PathBuf>,
    /// With one problem, `STUDENT.EXT` is a submission too.
    pub one_problem: bool,
}

fn text_of(name: &OsStr) -> String {
    name.to_string_lossy().nfc().collect()
}

fn name_of(path: &Path) -> String {
    text_of(path.file_name().unwrap_or_default())
}

pub(super) fn stem(name: &str) -> &str {
    Path::new(name).file_stem().and_then(OsStr::to_str).unwrap_or(name)
}

fn is_zip(name: &str) -> bool {
    Path::new(name).extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

fn is_folder(path: &Path) -> bool {
    path.is_dir() && !path.is_symlink()
}

fn joined(folder: &str, name: &str) -> String {
    if folder.is_empty() || name.is_empty() { format!("{folder}{name}") } else { format!("{folder}/{name}") }
}

/// What a build tool or a package manager filled.
fn is_generated(folder: &Path) -> bool {
    ["CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt"].iter().any(|mark| folder.join(mark).exists())
}

impl Intake<'_> {
    /// The students, and the files that are nobody's. `class` is canonical.
    pub fn read(&self, class: &Path) -> Result<(Vec<Pile>, Vec<Stray>)> {
        let mut root = match class.is_dir() {
            true => class.to_owned(),
            false if is_zip(&name_of(class)) => package::unpack(self.store, class, Misfits::Disarm)?,
            false => bail!("{}: a class must be a folder or a .zip", class.display()),
        };
        let mut strays = Vec::new();
        let mut is_zips_top = !class.is_dir();
        while let Some(inner) = self.wrapped_in(&root, std::mem::take(&mut is_zips_top))? {
            let beside = self.entries(&root)?.into_iter().filter(|path| *path != inner);
            strays.extend(beside.map(|path| Stray::new(name_of(&path), "it is in no student's folder")));
            root = inner;
        }
        let mut piles: BTreeMap<_, Pile> = BTreeMap::new();
        for path in self.entries(&root)? {
            let shown = name_of(&path);
            let Some((owner, file)) = self.owner(&root, &path, &shown) else {
                strays.push(Stray::new(shown, "it is in no student's folder"));
                continue;
            };
            // Only an id can say that two entries are one student's.
            let key = (owner.name.clone(), owner.id.clone().ok_or_else(|| path.clone()));
            let late = owner.late;
            let pile = piles.entry(key).or_insert(owner);
            pile.late |= late;
            if let Err(error) = self.gather(pile, &path, &file, &shown, true) {
                pile.fault = Some(error.to_string());
            }
        }
        Ok((piles.into_values().collect(), strays))
    }

    fn entries(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let entries = fs::read_dir(folder).at(folder)?.map(|entry| Ok(entry.at(folder)?.path()));
        let mut paths = entries.collect::<Result<Vec<_>>>()?;
        paths.retain(|path| !is_clutter(path.file_name().unwrap_or_default()) && !self.skipped.contains(path));
        paths.sort();
        Ok(paths)
    }

    /// The one folder in `root`, if that is the class itself rather than its only student.
    fn wrapped_in(&self, root: &Path, is_zips_top: bool) -> Result<Option<PathBuf>> {
        let mut owned = self.entries(root)?;
        owned.retain(|path| self.owner(root, path, &name_of(path)).is_some());
        let [only] = &owned[..] else { return Ok(None) };
        if !is_folder(only) || lms::moodle(&name_of(only)).is_some() || only.join(".git").exists() {
            return Ok(None);
        }
        let inside = self.entries(only)?;
        let is_tagged = |name: &str| lms::moodle(name).or_else(|| lms::canvas(name)).is_some();
        let is_work = |path: &PathBuf| {
            let name = name_of(path);
            // A zipped folder of `STUDENT.EXT` is likelier than a zipped class of one.
            let is_students = is_zips_top && self.one_problem && !stem(&name).eq_ignore_ascii_case("main");
            let is_source = !path.is_dir() && self.languages.of_file(&name).is_some() && !is_students;
            !is_tagged(&name) && (is_source || name == "src" || self.catalogue.exactly(stem(&name)).is_some())
        };
        let students = inside.iter().filter(|path| self.owner(only, path, &name_of(path)).is_some()).count();
        let surely = students > 1 || inside.iter().any(|path| is_tagged(&name_of(path)));
        // One folder within one folder is more often a student's own, but for these two.
        let likely = is_zips_top || name_of(only).ends_with("-submissions");
        Ok(((surely || likely) && !inside.iter().any(is_work)).then(|| only.clone()))
    }

    /// The student whom an entry of the class belongs to, and the entry's name as they had it.
    fn owner(&self, root: &Path, path: &Path, name: &str) -> Option<(Pile, String)> {
        let tagged = |tag: lms::Tag, file| {
            Some((Pile { name: tag.student, id: Some(tag.id.into()), late: tag.late, ..Pile::default() }, file))
        };
        let plain = |name: &str, file| Some((Pile { name: name.into(), ..Pile::default() }, file));
        if let Some(tag) = lms::moodle(name) {
            let file = tag.file.to_owned();
            tagged(tag, file)
        } else if path.is_dir() {
            plain(lms::classroom_user(&name_of(root), name).unwrap_or(name), String::new())
        } else if let Some(tag) = lms::canvas(name) {
            let first_upload = lms::without_upload_number(tag.file);
            let file = first_upload.filter(|_| self.catalogue.exactly(stem(tag.file)).is_none());
            let file = file.unwrap_or_else(|| tag.file.to_owned());
            tagged(tag, file)
        } else if is_zip(name) {
            plain(stem(name), ".zip".into())
        } else if self.one_problem && self.languages.of_file(name).is_some() {
            plain(stem(name), format!("main{}", &name[stem(name).len()..]))
        } else {
            None
        }
    }

    /// Adds a file, or all that a folder holds. A zip counts as a folder, unless it is within one.
    fn gather(&self, pile: &mut Pile, top: &Path, name: &str, shown: &str, unzip: bool) -> Result<()> {
        if top.is_symlink() {
            pile.strays.push(Stray::new(shown, "it is a link, and links are not followed"));
            return Ok(());
        }
        let is_wanted = |path: &Path| {
            let is_litter = is_clutter(path.file_name().unwrap_or_default()) || is_generated(path);
            path == top || !(is_litter || self.skipped.iter().any(|skipped| skipped == path))
        };
        let walk = WalkDir::new(top).max_depth(DEEPEST).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| is_wanted(entry.path())) {
            let entry = entry.at(shown)?;
            let below = text_of(entry.path().strip_prefix(top).unwrap_or(entry.path()).as_os_str());
            let (name, shown, path) = (joined(name, &below), joined(shown, &below), entry.path());
            if pile.files.len() + pile.strays.len() >= MOST_FILES {
                bail!("a student may hand in at most {MOST_FILES} files");
            } else if entry.file_type().is_dir() {
                if entry.depth() == DEEPEST {
                    pile.strays.push(Stray::new(shown, format!("it is more than {DEEPEST} folders deep")));
                }
            } else if !path.canonicalize().is_ok_and(|real| real.starts_with(top) && real.is_file()) {
                // Another student's work, or the answers, could come in this way.
                pile.strays.push(Stray::new(shown, "it is neither a file nor a link to one of the student's own"));
            } else if unzip && is_zip(&shown) {
                match package::unpack(self.store, path, Misfits::Disarm) {
                    Ok(folder) => self.gather(pile, &folder, &name[..name.len().saturating_sub(4)], &shown, false)?,
                    // The student sees this, and needn't see the teacher's folders.
                    Err(error) => pile.fault = Some(error.to_string().replace(&*path.to_string_lossy(), &shown)),
                }
            } else {
                pile.files.push(Handed { name, shown, path: path.to_owned() });
            }
        }
        Ok(())
    }
}
