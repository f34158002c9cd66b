//! What a grader keeps in its cache: finished reports, and the ids of unfinished gradings.

use std::{
    fs::{self, File},
    path::PathBuf,
};

use crate::{
    cluster::{grading, wire},
    error::{Context, Result},
    store::{self, Shelf, Store},
};

fn entry(key: &str) -> String {
    store::key_of(&("a worker's report", key))
}

pub(super) fn recall(store: &Store, key: &str) -> Option<wire::FullReport> {
    let bytes = fs::read(store.find(Shelf::Results, &entry(key))?).ok()?;
    wire::open::<wire::Answer>(&bytes).ok()?.ok()
}

pub(super) fn remember(store: &Store, key: &str, answer: &[u8]) {
    // A report that can't be stored is still right; it will only be worked out again.
    let _ = store.reserve(Shelf::Results, &entry(key)).and_then(|path| store::replace_file(&path, answer));
}

pub(super) fn forget(store: &Store, key: &str) {
    let _ = fs::remove_file(store.path(Shelf::Results, &entry(key)));
}

/// The right to a grading: a file named `BATCH-ID`, locked while its grader lives.
pub(super) struct Ticket {
    pub batch: String,
    pub id: String,
    path: PathBuf,
    _lock: File,
}

impl Ticket {
    fn folder(store: &Store, server: &str) -> Result<PathBuf> {
        let folder = store.reserve(Shelf::Results, &store::key_of(&("gradings", server)))?;
        fs::create_dir_all(&folder).at(&folder)?;
        Ok(folder)
    }

    pub fn new(store: &Store, server: &str, batch: String) -> Result<Self> {
        let (folder, id) = (Self::folder(store, server)?, grading::new_id());
        // Locked before it has its name, so that no other grader takes it for abandoned.
        let (file, path) =
            (tempfile::NamedTempFile::new_in(&folder).at(&folder)?, folder.join(format!("{batch}-{id}")));
        file.as_file().lock().at(&path)?;
        Ok(Self { batch, id, _lock: file.persist(&path).at(&path)?, path })
    }

    /// Takes over the tickets of graders that were killed.
    pub fn abandoned(store: &Store, server: &str) -> Result<Vec<Self>> {
        let folder = Self::folder(store, server)?;
        let take = |entry: fs::DirEntry| {
            let (name, path) = (entry.file_name(), entry.path());
            let (batch, id) = name.to_str()?.split_once('-').filter(|(_, id)| grading::is_id(id))?;
            let lock = File::options().write(true).open(&path).ok().filter(|file| file.try_lock().is_ok())?;
            path.exists().then(|| Self { batch: batch.into(), id: id.into(), path, _lock: lock })
        };
        Ok(fs::read_dir(&folder).at(&folder)?.flatten().filter_map(take).collect())
    }

    /// For a grading that is no longer on the server.
    pub fn discard(self) {
        let _ = fs::remove_file(&self.path);
    }
}
