//! What a problem's rules change about how a submission is built.

use std::{
    fs,
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use super::{Plan, Workshop, layout};
use crate::{
    config::Language,
    error::{Context, Result, bail},
    model::{Form, Rules, Source, SourceFile, Submission},
    store::{self, Shelf},
};

impl Workshop {
    /// [`Workshop::plan`], in the problem's dialect and with the files that it includes.
    pub fn plan_under(&self, submission: &Submission, rules: &Rules) -> Result<Plan> {
        self.plan(&self.adapt(submission, rules)?)
    }

    fn adapt(&self, submission: &Submission, rules: &Rules) -> Result<Submission> {
        let mut source = match &submission.form {
            _ if rules.dialects.is_empty() && rules.included.is_empty() => return Ok(submission.clone()),
            Form::Command(_) => return Ok(submission.clone()),
            Form::Path(path) => Source::at(path, submission.label())?,
            Form::Source(source) => source.clone(),
        };
        let named = submission.language.clone().or(source.language.clone());
        let chosen = named.as_ref().and_then(|name| self.languages.named(name).ok().cloned());
        let Some(language) = self.implied_language(&source).or(chosen) else { return Ok(submission.clone()) };
        source.language = named.or(rules.dialects.get(&language.id).cloned()).or(Some(language.id.clone()));
        for (name, code) in rules.included.get(&language.id).or(rules.included.get("default")).into_iter().flatten() {
            if !Path::new(name).components().all(|part| matches!(part, Component::Normal(_))) {
                bail!("{name}: an included file's name must stay inside the build");
            }
            source.files.retain(|own| own.name != *name);
            source.files.push(SourceFile { name: name.clone(), path: self.shelve(code)? });
        }
        Ok(Submission { form: Form::Source(source), ..submission.clone() })
    }

    /// A file in the cache with these contents.
    pub fn shelve(&self, bytes: &[u8]) -> Result<PathBuf> {
        let key = store::key_of(&("text", bytes));
        let write = || self.store.insert(Shelf::Files, &key, |path| fs::write(path, bytes).at(path));
        self.store.find(Shelf::Files, &key).map_or_else(write, Ok)
    }

    /// The language that its extensions imply.
    pub fn implied_language(&self, source: &Source) -> Option<Arc<Language>> {
        layout::implied_language(source, &self.languages).ok()
    }
}
