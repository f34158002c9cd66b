//! Keeps the server's files in the cache, by hash. Each is fetched once.

use std::{cell::RefCell, collections::HashMap, fs, path::PathBuf, rc::Rc, sync::Arc};

use futures_util::{StreamExt, TryStreamExt, stream};
use tokio::{sync::Mutex, task::spawn_blocking};

use crate::{
    cluster::{grading::Grading, server::Step, wire},
    error::{Context, Result, bail},
    store::{self, Shelf, Store},
};

const AT_ONCE: usize = 8;

pub(super) struct Files {
    store: Arc<Store>,
    /// Whether each file's hash has been checked since the cache was last trimmed.
    checked: RefCell<HashMap<String, Rc<Mutex<bool>>>>,
}

impl Files {
    pub fn new(store: Arc<Store>) -> Self {
        Self { store, checked: RefCell::default() }
    }

    /// Replaces each hash by the path that its file will have, and returns the hashes.
    pub fn place<'p>(&self, paths: impl Iterator<Item = &'p mut PathBuf>) -> Result<Vec<String>> {
        let place = |path: &mut PathBuf| {
            let Some(hash) = path.to_str().filter(|hash| wire::is_hash(hash)).map(String::from) else {
                bail!("the job names the file {} by something other than a hash", path.display());
            };
            *path = self.store.path(Shelf::Files, &hash);
            Ok(hash)
        };
        paths.map(place).collect()
    }

    /// Keeps a file that came inside a job, and returns its hash.
    pub fn keep(&self, text: &str) -> Result<String> {
        let hash = wire::hash(text.as_bytes());
        store::replace_file(&self.store.reserve(Shelf::Files, &hash)?, text.as_bytes())?;
        Ok(hash)
    }

    /// Takes hashes from [`Self::place`].
    pub async fn fetch(&self, grading: &Grading, hashes: impl Iterator<Item = &String>) -> Result<()> {
        stream::iter(hashes).map(|hash| self.fetch_one(grading, hash)).buffer_unordered(AT_ONCE).try_collect().await
    }

    async fn fetch_one(&self, grading: &Grading, hash: &str) -> Result<()> {
        let checked = self.checked.borrow_mut().entry(hash.to_owned()).or_default().clone();
        let mut checked = checked.lock().await;
        let present = self.store.path(Shelf::Files, hash).exists();
        if !(present && (*checked || self.is_intact(hash).await?)) {
            let temp = self.store.temp();
            fs::create_dir_all(temp).at(temp)?;
            let (file, staged) = tempfile::NamedTempFile::new_in(temp).at(temp)?.into_parts();
            grading.download(hash, tokio::fs::File::from_std(file)).await?;
            let path = self.store.reserve(Shelf::Files, hash)?;
            staged.persist(&path).at(&path)?;
        }
        *checked = true;
        Ok(())
    }

    async fn is_intact(&self, hash: &str) -> Result<bool> {
        let (store, hash) = (self.store.clone(), hash.to_owned());
        let check = move || store.find(Shelf::Files, &hash).and_then(|path| store.hash_file(&path).ok()) == Some(hash);
        spawn_blocking(check).await.step("checking a file")
    }

    /// Applies the cache's cap. No job may be running.
    pub async fn trim(&self) {
        self.checked.take();
        let store = self.store.clone();
        let _ = spawn_blocking(move || store.trim()).await;
    }
}
