//! Finds out what this machine can judge, by trying it.

use std::sync::Arc;

use serde::Serialize;

use crate::{
    Judge,
    config::Language,
    error::{Result, bail},
    exec::{Isolation, no_input},
    grade::map_in_order,
    program::Workshop,
};

#[derive(Serialize)]
pub(crate) struct LanguageCheck {
    pub language: String,
    pub extensions: Vec<String>,
    pub installed: bool,
    /// It built and ran its sample program, if it has one.
    pub works: bool,
    /// The toolchain's version, or what is wrong.
    pub message: String,
}

pub(crate) fn check_languages(judge: &Judge) -> Vec<LanguageCheck> {
    let languages: Vec<_> = judge.config.languages.iter().collect();
    let check = |_, language: &&Arc<Language>| {
        let toolchain = judge.workshop.toolchain(language);
        let installed = toolchain.is_ok();
        let version =
            toolchain.and_then(|toolchain| say_hello(&judge.workshop, language).map(|()| toolchain.version.clone()));
        LanguageCheck {
            language: language.id.clone(),
            extensions: language.extensions.clone(),
            installed,
            works: version.is_ok(),
            message: version
                .unwrap_or_else(|error| error.to_string().split(" (`judge doctor`").next().unwrap_or_default().into()),
        }
    };
    judge.pool.install(|| map_in_order(&languages, check))
}

fn say_hello(workshop: &Workshop, language: &Arc<Language>) -> Result<()> {
    let Some(program) = workshop.hello(language)? else { return Ok(()) };
    let limits = program.limits(&Default::default());
    let (printed, outcome) = program.capture(&[], &no_input()?, limits)?;
    if !outcome.succeeded() || printed.trim_ascii() != b"hello" {
        bail!("a trivial program fails to say hello: it {}", program.ending(&outcome, limits));
    }
    Ok(())
}

/// What a program can still do under each sandbox.
pub(crate) fn left_open(isolation: Isolation) -> &'static [&'static str] {
    match isolation {
        Isolation::Namespaces => &["read the system's software (/usr and the like) and its own toolchain"],
        Isolation::Landlock => &[
            "read the system's software (/usr and the like) and its own toolchain",
            "learn whether any file exists, and its size, an expected output's too",
            "pass the scratch folder's cap for a moment, before it is stopped",
        ],
        Isolation::Off => &["anything that you can: read the answers and your files, change them, use the network"],
    }
}
