//! Reads a package's YAML as loosely as real archives write it.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde_json::{Map, Value};

use crate::{
    error::{Error, Result, bail},
    model::with_constants,
    text,
};

/// A map of settings. A key with nothing after it counts as absent.
#[derive(Clone, Default)]
pub(super) struct Yaml {
    map: Map<String, Value>,
    path: PathBuf,
}

impl Yaml {
    /// A missing file holds no settings.
    pub fn read(path: &Path, constants: &BTreeMap<String, String>) -> Result<Self> {
        let source = if path.is_file() { text::read_settings(path)? } else { String::new() };
        let source = String::from_utf8_lossy(&with_constants(source.into(), constants)).into_owned();
        let options = serde_saphyr::options! { duplicate_keys: serde_saphyr::DuplicateKeyPolicy::LastWins };
        let value = serde_saphyr::from_str_with_options::<Option<Value>>(&source, options)
            .map_err(|error| Error::new(error).about(path.display()))?;
        match value {
            Some(Value::Object(map)) => Ok(Self { map, path: path.to_owned() }),
            None | Some(Value::Null) => Ok(Self { map: Map::new(), path: path.to_owned() }),
            Some(_) => bail!("{}: it must hold lines of the form `key: value`", path.display()),
        }
    }

    pub fn fault(&self, key: &str, message: impl std::fmt::Display) -> Error {
        Error::new(format_args!("{}: {key}: {message}", self.path.display()))
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.map.get(key).filter(|value| !value.is_null())
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.map.keys().map(String::as_str)
    }

    pub fn section(&self, key: &str) -> Self {
        Self { map: self.get(key).and_then(Value::as_object).cloned().unwrap_or_default(), path: self.path.clone() }
    }

    /// These settings, and those of `outer` that they leave out.
    pub fn over(mut self, outer: &Self) -> Self {
        for (key, value) in &outer.map {
            if self.get(key).is_none() {
                self.map.insert(key.clone(), value.clone());
            }
        }
        self
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key).filter(|value| !value.is_object() && !value.is_array()).map(scalar)
    }

    /// The items of a list, or the words of a string.
    pub fn words(&self, key: &str) -> Vec<String> {
        match self.get(key) {
            Some(Value::Array(items)) => items.iter().map(scalar).collect(),
            _ => self.text(key).unwrap_or_default().split_whitespace().map(String::from).collect(),
        }
    }

    pub fn has_word(&self, key: &str, word: &str) -> bool {
        self.words(key).iter().any(|own| own.eq_ignore_ascii_case(word))
    }

    pub fn number(&self, key: &str) -> Result<Option<f64>> {
        let number = |value: &Value| scalar(value).trim().parse().ok().filter(|number: &f64| number.abs() <= 1e15);
        let read = |value| number(value).ok_or_else(|| self.fault(key, format_args!("{value} is no number")));
        self.get(key).map(read).transpose()
    }

    /// A number that `check` turns into a limit.
    pub fn limit<T>(&self, key: &str, check: fn(f64) -> Result<T, String>) -> Result<Option<T>> {
        self.number(key)?.map(check).transpose().map_err(|message| self.fault(key, message))
    }

    /// A warning for each key that isn't among the `known` words.
    pub fn unknown_keys(&self, known: &str) -> Vec<String> {
        let unknown = self.keys().filter(|key| !known.split_whitespace().any(|own| own == *key));
        let warning = |key| {
            let nearest = text::nearest(key, known.split_whitespace()).unwrap_or_default();
            format!("{}: the unknown key `{key}` is ignored; did you mean `{nearest}`?", self.path.display())
        };
        unknown.map(warning).collect()
    }
}

fn scalar(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}
