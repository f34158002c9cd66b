//! `recipes.lock`: the inputs that recipes made. Nothing else tells a test that can be made again
//! from one that somebody wrote.

use std::{collections::BTreeMap, fs, path::PathBuf};

use crate::{
    config::read_toml,
    error::{Context, Error, Result},
    model::Problem,
    store,
};

const FILE: &str = "recipes.lock";
const HEADING: &str = "\
# Written by `judge gen`, which replaces or removes only the tests listed here. Keep it in version control.
";

/// Each test's name, and the [`fingerprint`] of its input.
pub(super) type Entries = BTreeMap<String, String>;

pub(super) struct Ledger {
    path: PathBuf,
    pub entries: Entries,
}

pub(super) fn fingerprint(input: &[u8]) -> String {
    blake3::hash(input).to_hex()[..32].to_owned()
}

/// Lists a test that was written together with its recipe.
pub(crate) fn list_as_generated(problem: &Problem, name: &str, input: &[u8]) -> Result<()> {
    let ledger = Ledger::read(problem)?;
    let mut entries = ledger.entries.clone();
    entries.insert(name.to_owned(), fingerprint(input));
    ledger.save(&entries)
}

impl Ledger {
    pub fn read(problem: &Problem) -> Result<Self> {
        let path = problem.folder.join(FILE);
        let entries = if path.exists() { read_toml(&path) } else { Ok(Entries::new()) };
        let advise = |error| Error::new(format_args!("{error}\nmend it, or delete it and run `judge gen`"));
        Ok(Self { entries: entries.map_err(advise)?, path })
    }

    pub fn made(&self, name: &str, input: &[u8]) -> bool {
        self.entries.get(name) == Some(&fingerprint(input))
    }

    pub fn save(&self, entries: &Entries) -> Result<()> {
        if *entries == self.entries {
            return Ok(());
        }
        if entries.is_empty() {
            return fs::remove_file(&self.path).at(&self.path);
        }
        let table = toml::to_string(entries).map_err(Error::new)?;
        store::replace_file(&self.path, format!("{HEADING}{table}").as_bytes())
    }
}
