//! What the loaders of other judges' packages have in common.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

use bstr::ByteSlice;
use walkdir::WalkDir;

use super::id_of;
use crate::{
    error::{Context, Result, bail},
    model::{Problem, Rules, Source},
    program::{files_under, is_clutter},
};

pub(super) const MOST_FILES: usize = 500_000;

/// Refuses a package with a link that leads out of it, so that its paths can be trusted.
pub(crate) fn check_links(root: &Path) -> Result<()> {
    let walk = WalkDir::new(root).min_depth(1).into_iter().filter_entry(|entry| !is_clutter(entry.file_name()));
    for (count, entry) in walk.enumerate() {
        let entry = entry.at(root)?;
        if count >= MOST_FILES {
            bail!("{}: a package may have at most {MOST_FILES} files", root.display());
        }
        if entry.path_is_symlink()
            && let Ok(real) = entry.path().canonicalize()
            && !real.starts_with(root)
        {
            bail!(
                "{} leads outside the package, to {}; put a copy in its place",
                entry.path().display(),
                real.display()
            );
        }
    }
    Ok(())
}

/// A path that the package's own settings name. It need not exist.
pub(super) fn within(root: &Path, name: &str) -> Result<PathBuf> {
    let relative = PathBuf::from(name.replace('\\', "/"));
    let path = root.join(&relative);
    let is_plain = relative.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    if !is_plain || path.canonicalize().is_ok_and(|real| !real.starts_with(root)) {
        bail!("{name} leads outside the package");
    }
    Ok(path)
}

/// A problem with none of the workspace's defaults, and no allowance for any language.
pub(super) fn blank(root: &Path) -> Problem {
    let rules = Rules { time_is_final: true, memory_is_final: true, ..Rules::default() };
    let mut problem = Problem { id: id_of(root), folder: root.to_owned(), rules, ..Problem::default() };
    problem.authoring.duplicates_allowed = true;
    problem
}

/// A file or a folder of the package. Unlike a contestant's, it may link to the package's other files.
pub(super) fn program(path: &Path, labelled_from: &Path) -> Result<Source> {
    let mut source = Source::at(path, path.strip_prefix(labelled_from).unwrap_or(path).to_string_lossy())?;
    if path.is_dir() {
        source.files = files_under(path)?;
    }
    let is_old = |path: &Path| match path.extension().and_then(|extension| extension.to_str()) {
        Some("py2") => true,
        Some("py") => fs::read(path).is_ok_and(|code| is_python_2(&code)),
        _ => false,
    };
    source.language = source.files.iter().any(|file| is_old(&file.path)).then(|| "python2".into());
    Ok(source)
}

/// Old archives seldom say so in a shebang, and Python 3 would give such a program a false verdict.
fn is_python_2(code: &[u8]) -> bool {
    let shebang = code.lines().next().filter(|line| line.starts_with(b"#!")).unwrap_or_default();
    if shebang.contains_str("python2") || shebang.contains_str("python3") {
        return shebang.contains_str("python2");
    }
    let mut in_string = false;
    let lines: Vec<&[u8]> = code
        .lines()
        .filter(|line| {
            let began_inside = in_string;
            in_string ^= (line.find_iter("\"\"\"").count() + line.find_iter("'''").count()) % 2 == 1;
            !began_inside
        })
        .map(|line| line.split_str("#").next().unwrap_or_default().trim())
        .collect();
    let prints = |line: &&[u8]| {
        let operand = line.strip_prefix(b"print ").and_then(|rest| rest.trim().first());
        operand.is_some_and(|first| first.is_ascii_alphanumeric() || b"\"'_".contains(first))
    };
    // A program that runs under both defines these names, or asks which it is under.
    let adapts = code.contains_str("NameError") || code.contains_str("version_info");
    let relies_on = |name: &str| {
        let mut uses = lines.iter().flat_map(|line| mentions(line, name)).peekable();
        uses.peek().is_some() && !uses.any(|(before, after)| is_definition(before, after))
    };
    lines.iter().any(prints) || (!adapts && (relies_on("raw_input") || relies_on("xrange")))
}

/// What stands before and after each whole `name` that is neither an attribute nor in quotes.
fn mentions<'a>(line: &'a [u8], name: &str) -> Vec<(&'a [u8], &'a [u8])> {
    let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.".contains(byte) || !byte.is_ascii();
    let (mut found, mut start, mut quote) = (Vec::new(), 0, None);
    for word in line.chunk_by(|a, b| in_name(a) && in_name(b)) {
        let (before, after) = (&line[..start], &line[start + word.len()..]);
        start += word.len();
        match (word, quote) {
            (b"\"" | b"'", None) => quote = Some(word),
            (_, Some(open)) if word == open && !before.ends_with(b"\\") => quote = None,
            (_, None) if word == name.as_bytes() => found.push((before, after)),
            _ => {}
        }
    }
    found
}

/// Whether the name between these is assigned, imported, a function or a parameter.
fn is_definition(before: &[u8], after: &[u8]) -> bool {
    let in_targets = |byte: &u8| byte.is_ascii_alphanumeric() || b"_, \t".contains(byte);
    let past_targets = &after[after.iter().take_while(|byte| in_targets(byte)).count()..];
    let is_assigned = past_targets.starts_with(b"=") && !past_targets.starts_with(b"==");
    let is_declared = ["def ", "import ", "from "].iter().any(|keyword| before.starts_with(keyword.as_bytes()));
    is_assigned
        || (is_declared && !after.starts_with(b"("))
        || before.ends_with(b"def ")
        || before.ends_with(b"import ")
}

#[cfg(test)]
mod tests {
    use super::is_python_2;

    #[test]
    fn python_2_is_told_from_python_3() {
        for old in ["#!/usr/bin/env python2\nprint(1)", "if x:\n  print x", "read = raw_input", "xrange(3)"] {
            assert!(is_python_2(old.as_bytes()), "{old}");
        }
        for old in ["maxrange = 3\nxrange(maxrange)", "a = raw_input('>').split()", "print('a', xrange(3))"] {
            assert!(is_python_2(old.as_bytes()), "{old}");
        }
        for new in [
            "print(maxrange)",
            "f(raw_input_text)",
            "raw_input = input\nraw_input()",
            "xrange, raw_input = range, input\nxrange(3)",
            "def xrange(n): pass\nxrange(3)",
            "def f(xrange): return xrange",
            "from six.moves import map, xrange\nxrange(3)",
            "plot.xrange(3)",
            "print('no xrange here')",
        ] {
            assert!(!is_python_2(new.as_bytes()), "{new}");
        }
        let both = "xrange = range\nxrange(3)";
        for new in ["print (1)", "# print x", "print = sys.stdout.write", "'''\nprint the sum\n'''", both] {
            assert!(!is_python_2(new.as_bytes()), "{new}");
        }
    }
}
