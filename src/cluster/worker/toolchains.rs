//! Gives a grader's languages this machine's tools.
//!
//! Finding a toolchain runs commands outside the sandbox, and decides what the sandbox shows. So a
//! grader's language only borrows from the worker's own languages, or uses a system tool, which
//! every sandbox shows anyway.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    cluster::wire::Terms,
    config::{Language, Languages},
    error::{Error, Kind, Result, bail},
    program::{Toolchain, Workshop},
};

const SYSTEM_TOOLS: &str = "/usr/local/bin:/usr/bin:/bin";

/// A workshop that builds as the grader's would. It is an error if a needed language is missing.
pub(super) fn workshop_for(own: &Workshop, terms: &Terms) -> Result<Workshop> {
    let shipped = terms.settings.languages.iter().cloned().map(|(id, language)| Language { id, ..language });
    // A script may call any compiler.
    let is_needed = |id: &String| terms.needs.iter().any(|need| need.as_ref().is_none_or(|need| need == id));
    let workshop = own.with_settings(Languages::from_list(shipped)?, terms.settings.compile_limits, |language| {
        match is_needed(&language.id) {
            true => borrow_toolchain(own, language).map(Arc::new),
            false => {
                Err(Error::of_kind(Kind::MissingToolchain, format_args!("the job didn't ask for {}", language.name)))
            }
        }
    });
    for id in terms.needs.iter().flatten() {
        let Some(language) = workshop.languages.iter().find(|language| language.id == *id) else {
            bail!("the jobs need the language {id}, but don't define it");
        };
        workshop.toolchain(language)?;
    }
    Ok(workshop)
}

fn borrow_toolchain(own: &Workshop, language: &Language) -> Result<Toolchain> {
    let Language { id, name, .. } = language;
    let mut ours: Vec<_> = own.languages.iter().collect();
    ours.sort_by_key(|ours| ours.id != *id);
    let (mut tools, mut paths, mut versions, mut shown) = (BTreeMap::new(), Vec::new(), Vec::new(), Vec::new());
    let mut borrow = |lender: &Arc<Language>| {
        let toolchain = own.toolchain(lender)?;
        // A broken toolchain fails jobs fast, and so would get most of them.
        if let Some(broken) = own.hello(lender).err().filter(|error| error.kind() == Kind::MissingToolchain) {
            return Err(broken);
        }
        paths.extend(toolchain.paths.iter().cloned());
        versions.push(toolchain.version.clone());
        shown.extend(lender.read.iter().cloned());
        Ok::<_, Error>(toolchain)
    };
    for tool in language.tools() {
        let mut lenders = ours.iter().filter(|ours| ours.tools().any(|own| own == tool));
        let path = match lenders.next() {
            Some(lender) if lender.id == *id => Some(borrow(lender)?.tools[tool].clone()),
            lender => lender.and_then(|lender| borrow(lender).ok()).map(|toolchain| toolchain.tools[tool].clone()),
        };
        let Some(path) = path.or_else(|| system_tool(tool)) else {
            bail!(
                "{name} needs {tool}; install it in {SYSTEM_TOOLS}, or add [languages.{id}] to the worker's judge.toml"
            );
        };
        tools.insert(tool.clone(), path);
    }
    // Its tools may be other ones, or none, but what it reads is still the worker's choice.
    if let Some(namesake) = ours.first().filter(|ours| ours.id == *id && !language.read.is_empty()) {
        let _ = borrow(namesake);
    }
    // Without it, a right program could fail.
    if let Some(path) = language.read.iter().find(|path| !shown.contains(path)) {
        bail!("{name} reads {path}; to allow that, add it to `read` under [languages.{id}] in the worker's judge.toml");
    }
    paths.sort();
    paths.dedup();
    versions.dedup();
    Ok(Toolchain::new(tools, paths, versions.join("; ")))
}

fn system_tool(tool: &str) -> Option<PathBuf> {
    let is_system = |path: &Path| ["/usr", "/bin"].iter().any(|folder| path.starts_with(folder));
    let found = which::which_in(tool, Some(SYSTEM_TOOLS), "/").ok()?;
    (is_system(&found) && is_system(&found.canonicalize().ok()?)).then_some(found)
}
