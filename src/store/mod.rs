//! The cache: entries named by the hash of all that made them. Deleting it is always safe.

mod atomic;

use std::{
    collections::HashMap,
    env,
    fs::{self, DirBuilder, File},
    os::unix::fs::{DirBuilderExt, MetadataExt},
    path::{Path, PathBuf},
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, SystemTime},
};

pub(crate) use atomic::{create_files, create_folder, finish_writes, replace_file, replace_file_with, replace_files};
use serde::Serialize;
use walkdir::WalkDir;

use crate::error::{Context, Error, Result};

/// The cache's subfolders. Nothing else in the cache's folder is ever removed.
#[derive(Clone, Copy)]
pub(crate) enum Shelf {
    Builds,
    Results,
    Toolchains,
    /// Unpacked archives, generated tests and fetched files.
    Files,
}

const SHELVES: [&str; 4] = ["builds", "results", "toolchains", "files"];
const TEMP_PREFIX: &str = "judge-";

/// The hash of a value, as a name.
pub(crate) fn key_of(value: &impl Serialize) -> String {
    let mut hasher = blake3::Hasher::new();
    // Keys are made of strings, numbers and lists, which always serialise.
    let _ = postcard::to_io(value, &mut hasher);
    hasher.finalize().to_hex()[..32].to_owned()
}

/// What changes when a file does.
pub(crate) type Stamp = [i64; 6];

pub(crate) fn stamp(path: &Path) -> Option<Stamp> {
    let file = fs::metadata(path).ok()?;
    Some([file.ino() as i64, file.len() as i64, file.mtime(), file.mtime_nsec(), file.ctime(), file.ctime_nsec()])
}

pub(crate) struct Store {
    root: PathBuf,
    temp: PathBuf,
    /// Locked while we live, which tells other judges to leave `temp` alone.
    _temp_lock: File,
    cap: u64,
    grew: AtomicBool,
    hashes: Mutex<HashMap<PathBuf, (Stamp, String)>>,
}

impl Store {
    pub fn default_root() -> Result<PathBuf> {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let user_cache = variable("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
        let root = variable("JUDGE_CACHE").or_else(|| Some(user_cache?.join("judge")));
        root.ok_or_else(|| Error::new("there is no home folder to keep the cache in; set JUDGE_CACHE"))
    }

    pub fn open(root: &Path, cap: u64) -> Result<Self> {
        let advice = |error: Error| error.about("the cache can't be written; set JUDGE_CACHE to a folder that can");
        DirBuilder::new().recursive(true).mode(0o700).create(root.join("tmp")).at(root).map_err(advice)?;
        let root = root.canonicalize().at(root)?;
        sweep_temp(&root);
        loop {
            let temp = tempfile::Builder::new().prefix(TEMP_PREFIX).tempdir_in(root.join("tmp"));
            let temp = temp.at(&root).map_err(advice)?.keep();
            // Another judge may sweep it away before it is locked.
            let Ok(lock) = File::open(&temp) else { continue };
            lock.lock_shared().at(&temp)?;
            if temp.exists() {
                return Ok(Self { root, temp, _temp_lock: lock, cap, grew: false.into(), hashes: Mutex::default() });
            }
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The size in bytes that it is trimmed to.
    pub fn cap(&self) -> u64 {
        self.cap
    }

    /// This process's own folder. It goes when the process does, or with the next judge to start.
    pub fn temp(&self) -> &Path {
        &self.temp
    }

    pub fn path(&self, shelf: Shelf, key: &str) -> PathBuf {
        self.root.join(SHELVES[shelf as usize]).join(key)
    }

    /// The entry, if it is there. Finding it counts as using it.
    pub fn find(&self, shelf: Shelf, key: &str) -> Option<PathBuf> {
        let path = self.path(shelf, key);
        let _ = File::open(&path).ok()?.set_modified(SystemTime::now());
        Some(path)
    }

    /// Where to write a new entry in place.
    pub fn reserve(&self, shelf: Shelf, key: &str) -> Result<PathBuf> {
        self.grew.store(true, Relaxed);
        let folder = self.root.join(SHELVES[shelf as usize]);
        DirBuilder::new().recursive(true).mode(0o700).create(&folder).at(&folder)?;
        Ok(folder.join(key))
    }

    /// Has `make` create a file or a folder at the path that it is given, and shelves that whole.
    /// If another judge has shelved the same folder meanwhile, theirs stays.
    pub fn insert(&self, shelf: Shelf, key: &str, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        fs::create_dir_all(&self.temp).at(&self.temp)?;
        let staging = tempfile::tempdir_in(&self.temp).at(&self.temp)?;
        let (made, path) = (staging.path().join("entry"), self.reserve(shelf, key)?);
        make(&made)?;
        match fs::rename(&made, &path) {
            Err(error) if !path.exists() => Err(error).at(&path),
            _ => Ok(path),
        }
    }

    /// The BLAKE3 hash of a file, in hex. A file is read once, unless it changes.
    pub fn hash_file(&self, path: &Path) -> Result<String> {
        let now = stamp(path).unwrap_or_default();
        if let Some((_, hash)) = self.hashes.lock().unwrap().get(path).filter(|(then, _)| *then == now) {
            return Ok(hash.clone());
        }
        let hash =
            blake3::Hasher::new().update_reader(File::open(path).at(path)?).at(path)?.finalize().to_hex().to_string();
        self.hashes.lock().unwrap().insert(path.to_owned(), (now, hash.clone()));
        Ok(hash)
    }

    /// Removes the least recently used entries until the cache is within its cap. This judge must
    /// be using none. While other judges run, what was used in the last hours stays.
    pub fn trim(&self) {
        if !self.grew.swap(false, Relaxed) {
            return;
        }
        let shelves = SHELVES.iter().filter_map(|shelf| fs::read_dir(self.root.join(shelf)).ok());
        let entries = shelves.flatten().flatten().filter_map(|entry| {
            let files = WalkDir::new(entry.path()).into_iter().flatten();
            let bytes: u64 = files.filter_map(|file| Some(file.metadata().ok()?.len())).sum();
            Some((entry.metadata().ok()?.modified().ok()?, bytes, entry.path()))
        });
        let mut entries: Vec<_> = entries.collect();
        entries.sort();
        let mut total: u64 = entries.iter().map(|(_, bytes, _)| bytes).sum();
        let alone = sweep_temp(&self.root) <= 1;
        for (used, bytes, path) in entries {
            if total <= self.cap || !(alone || used.elapsed().is_ok_and(|age| age > Duration::from_secs(6 * 3600))) {
                break;
            }
            // Moved first, so that nobody finds half an entry.
            let doomed = self.temp.join("evicted");
            if fs::rename(&path, &doomed).is_ok() {
                let _ = fs::remove_dir_all(&doomed).or_else(|_| fs::remove_file(&doomed));
                total -= bytes;
            }
        }
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.trim();
        let _ = fs::remove_dir_all(&self.temp);
    }
}

/// Removes what killed judges left, and counts the living ones.
fn sweep_temp(root: &Path) -> usize {
    let mut living = 0;
    for entry in fs::read_dir(root.join("tmp")).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(TEMP_PREFIX)
            && let Ok(folder) = File::open(entry.path())
        {
            match folder.try_lock() {
                Ok(()) => _ = fs::remove_dir_all(entry.path()),
                Err(_) => living += 1,
            }
        }
    }
    living
}
