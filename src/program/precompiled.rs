//! Compiles `bits/stdc++.h` once, as parsing it is most of a contest program's build.
//!
//! It must never change a verdict. So it serves only a source that starts with the header, where
//! no macro or pragma can have touched it; it is made with the very same flags; and a build that
//! fails with it is done again without.

use std::{path::PathBuf, sync::Arc};

use bstr::ByteSlice;

use super::{CompileError, Workshop, layout::Layout, plan::Compilation};
use crate::{config::Language, error::Result, model::MIB, store::Shelf};

const HEADER: &str = "bits/stdc++.h";
const FOLDER: &str = "precompiled";
/// Making it costs what about three builds save, so it is made when a fourth asks.
const MADE_AT_REQUEST: usize = 4;
/// It takes about 100 MiB, which would crowd all else out of a small cache.
const SMALLEST_CACHE: u64 = 512 * MIB;

impl Workshop {
    pub(super) fn compile_quickly(&self, compilation: &Compilation) -> Result<Result<PathBuf, CompileError>> {
        match self.precompiled_for(compilation).map(|headers| self.compile(compilation, Some(&headers))) {
            Some(Ok(Ok(folder))) => Ok(Ok(folder)),
            _ => self.compile(compilation, None),
        }
    }

    /// A folder to add to the include path, if that will speed this compilation up.
    fn precompiled_for(&self, compilation: &Compilation) -> Option<PathBuf> {
        if !can_use(&compilation.layout) || self.store.cap() < SMALLEST_CACHE {
            return None;
        }
        let language = Arc::new(for_header(&compilation.language)?);
        let mut layout = Layout::of_text(&format!("#include <{HEADER}>\n"), &language);
        // A second inclusion can't use the compiled header, and finds this one.
        layout.files.push((format!("{FOLDER}/{HEADER}"), format!("#include_next <{HEADER}>\n").into()));
        let header = self.compilation(HEADER, language, compilation.toolchains.clone(), layout, Vec::new()).ok()?;
        let made = self.store.find(Shelf::Builds, &header.key).or_else(|| {
            let mut requests = self.header_requests.lock().unwrap();
            let request = *requests.entry(header.key.clone()).and_modify(|count| *count += 1).or_insert(1);
            drop(requests);
            // One thread tries, once. The others carry on without it meanwhile.
            (request == MADE_AT_REQUEST).then(|| self.compile(&header, None).ok()?.ok())?
        });
        made.map(|folder| folder.join(FOLDER))
    }
}

fn can_use(layout: &Layout) -> bool {
    let starts_right =
        |(name, source): &(String, Vec<u8>)| !layout.compiled.contains(name) || starts_with_header(source);
    layout.files.iter().all(|file| starts_right(file) && !file.0.ends_with(HEADER))
}

/// Whether only blanks and comments come before the header's line.
fn starts_with_header(mut source: &[u8]) -> bool {
    loop {
        source = source.trim_ascii_start();
        let end = match source {
            [b'/', b'/', ..] => source.find_byteset("\r\n"),
            [b'/', b'*', rest @ ..] => rest.find("*/").map(|at| at + 4),
            _ => {
                return source
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .replace(" ", "")
                    .starts_with(b"#include<bits/stdc++.h>");
            }
        };
        // A backslash can join lines, and so move a comment's end.
        match end.filter(|&end| !source[..end].contains(&b'\\')) {
            Some(end) => source = &source[end..],
            None => return false,
        }
    }
}

/// The language's own command, made to compile a header. `None` unless it is a plain call of GCC.
fn for_header(language: &Language) -> Option<Language> {
    let mut compile = language.compile.clone();
    let is_gcc = compile.first()?.rsplit('/').next()?.starts_with("g++");
    let output = compile.iter().position(|word| word == "-o")? + 1;
    *compile.get_mut(output)? = format!("{FOLDER}/{HEADER}.gch");
    let sources = compile.iter().position(|word| word == "{sources}")?;
    compile.splice(sources..sources, ["-x".into(), "c++-header".into()]);
    is_gcc.then(|| Language { compile, ..language.clone() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_but_comments_may_come_first() {
        for before in ["", "\r\n\n", "// 우산\r\n", "/* a\n * b */ // c\n", "/**/"] {
            assert!(starts_with_header(format!("{before}#include<bits/stdc++.h>\r\n").as_bytes()), "{before:?}");
        }
        for before in
            ["#define int long\n", "#pragma GCC optimize(\"Ofast\")\n", "// ", "/*/", "// a\\\n", "//\r#if 0\n"]
        {
            assert!(!starts_with_header(format!("{before}#include <bits/stdc++.h>\n").as_bytes()), "{before:?}");
        }
    }
}
