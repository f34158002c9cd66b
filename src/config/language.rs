//! Languages are data: how to build and run a program, and what allowance it gets.

use std::{collections::BTreeMap, path::Path, sync::Arc, time::Duration};

use serde::{Deserialize, Serialize};

use crate::{
    error::{Error, Kind, Result, bail},
    model::{Limits, MIB, Rules},
    text,
};

const PLACEHOLDERS: [&str; 9] =
    ["source", "sources", "build", "class", "memory_mib", "heap_mib", "start_mib", "young_mib", "stack_kib"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Language {
    /// The name of its table, which `--language` takes.
    #[serde(skip)]
    pub id: String,
    pub name: String,
    pub extensions: Vec<String>,
    pub compile: Vec<String>,
    pub run: Vec<String>,
    /// Prints where the toolchain really is, past any shim.
    pub locate: Vec<String>,
    /// Tools that the compiler calls.
    pub needs: Vec<String>,
    /// Further paths that the toolchain reads. The last component may be a glob.
    pub read: Vec<String>,
    pub env: BTreeMap<String, String>,
    pub processes: bool,
    /// The compiler insists on UTF-8.
    pub utf8: bool,
    /// What the run-time writes to standard error when memory runs out.
    pub out_of_memory: Vec<String>,
    /// A program that prints `hello`. It tells a broken toolchain from a broken submission.
    pub hello: String,
    pub time_factor: Option<f64>,
    pub time_extra: f64,
    pub memory_factor: Option<f64>,
    pub memory_extra: f64,
}

impl Language {
    /// The problem's limits with this language's allowance, where one applies.
    pub fn limits(&self, rules: &Rules) -> Limits {
        let mut limits = rules.limits;
        if !rules.time_is_final {
            limits.time =
                limits.time.mul_f64(self.time_factor.unwrap_or(1.0)) + Duration::from_secs_f64(self.time_extra);
        }
        if !rules.memory_is_final {
            let scaled = limits.memory_bytes as f64 * self.memory_factor.unwrap_or(1.0);
            limits.memory_bytes = (scaled + self.memory_extra * MIB as f64) as u64;
        }
        limits
    }

    /// The executables that it starts, the compiler first.
    pub fn tools(&self) -> impl Iterator<Item = &String> {
        self.compile.first().into_iter().chain(self.run.first()).chain(&self.needs).filter(|tool| !tool.contains('{'))
    }

    pub fn owns(&self, file: &str) -> bool {
        extension(file).is_some_and(|found| self.extensions.iter().any(|own| own.eq_ignore_ascii_case(found)))
    }

    fn check(&self) -> Result<()> {
        if self.run.is_empty() {
            bail!("it needs a command, such as run = [\"ruby\", \"{{source}}\"]");
        }
        let factors_fit =
            [self.time_factor, self.memory_factor].iter().flatten().all(|factor| (0.01..=1000.0).contains(factor));
        if !factors_fit || ![self.time_extra, self.memory_extra].iter().all(|extra| (0.0..=1e6).contains(extra)) {
            bail!("a factor must be from 0.01 to 1000, and an extra from 0 to 1000000");
        }
        for word in self.compile.iter().chain(&self.run).chain(self.env.values()) {
            // `${name}` belongs to a shell.
            let word = word.replace("${", "");
            let names = word.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
            let mut names =
                names.filter(|name| !name.is_empty() && name.bytes().all(|b| b.is_ascii_lowercase() || b == b'_'));
            if let Some(name) = names.find(|name| !PLACEHOLDERS.contains(name)) {
                let nearest = text::nearest(name, PLACEHOLDERS).unwrap_or_default();
                bail!("unknown placeholder {{{name}}}; did you mean {{{nearest}}}?");
            }
        }
        Ok(())
    }
}

fn extension(file: &str) -> Option<&str> {
    Path::new(file).extension()?.to_str()
}

/// Those whose extensions the user set come first, and so win an extension.
#[derive(Clone, Debug)]
pub(crate) struct Languages(Vec<Arc<Language>>);

impl Languages {
    /// The built-in languages, with the tables of `judge.toml` laid over them.
    pub(super) fn with_overrides(overrides: toml::Table) -> Result<Self> {
        let mut file: toml::Table = include_str!("languages.toml").parse().map_err(Error::new)?;
        let mut tables: BTreeMap<String, toml::Table> =
            file.remove("languages").map_or(Ok(BTreeMap::new()), toml::Value::try_into).map_err(Error::new)?;
        let mut preferred = Vec::new();
        for (id, table) in overrides {
            let (id, table) = (id.to_lowercase(), table.try_into::<toml::Table>().map_err(Error::new)?);
            preferred.extend(table.contains_key("extensions").then(|| id.clone()));
            tables.entry(id).or_default().extend(table);
        }
        let mut languages = Vec::new();
        for (id, table) in tables {
            let mut language: Language = table.try_into().map_err(Error::new)?;
            language.check().map_err(|error| error.about(format_args!("[languages.{id}]")))?;
            for extension in &mut language.extensions {
                *extension = extension.trim_start_matches('.').to_owned();
            }
            if language.name.is_empty() {
                language.name = id.clone();
            }
            languages.push(Arc::new(Language { id, ..language }));
        }
        languages.sort_by_key(|language| !preferred.contains(&language.id));
        Ok(Self(languages))
    }

    /// Languages that another machine has resolved, in its order.
    #[cfg(feature = "cluster")]
    pub fn from_list(list: impl IntoIterator<Item = Language>) -> Result<Self> {
        let checked = list.into_iter().map(|language| language.check().map(|()| Arc::new(language)));
        checked.collect::<Result<_>>().map(Self)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.0.iter()
    }

    /// Finds one by its id, its name or an extension, in any letter case.
    pub fn named(&self, name: &str) -> Result<&Arc<Language>> {
        let by_name =
            |language: &&Arc<Language>| [&language.id, &language.name].iter().any(|own| own.eq_ignore_ascii_case(name));
        self.iter().find(by_name).or_else(|| self.of_file(&format!("main.{name}"))).ok_or_else(|| {
            let known: Vec<_> = self.iter().map(|language| language.id.as_str()).collect();
            let known = known.join(", ");
            Error::of_kind(
                Kind::MissingToolchain,
                format_args!("unknown language {name}; use one of {known}, or add it to judge.toml"),
            )
        })
    }

    /// Letter case matters only where it tells languages apart, as with `.c` and `.C`.
    pub fn of_file(&self, file: &str) -> Option<&Arc<Language>> {
        let found = extension(file)?;
        let exact = self.iter().find(|language| language.extensions.iter().any(|own| own == found));
        exact.or_else(|| self.iter().find(|language| language.owns(file)))
    }
}
