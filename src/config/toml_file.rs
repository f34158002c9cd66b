//! Reads a TOML file, and words its faults for the person who typed it.

use std::path::Path;

use serde::de::DeserializeOwned;

use crate::{
    error::{Error, Result},
    text,
};

pub(crate) fn read_toml<T: DeserializeOwned>(path: &Path) -> Result<T> {
    parse(&mut text::read_settings(path)?, path)
}

/// A name that is right but for its letter case or hyphens is mended in `source`.
pub(super) fn parse<T: DeserializeOwned>(source: &mut String, path: &Path) -> Result<T> {
    loop {
        let error = match toml::from_str(source) {
            Ok(value) => return Ok(value),
            Err(error) => error,
        };
        let span = error.span().filter(|span| source.get(span.clone()).is_some()).unwrap_or(0..0);
        let mut message = error.message().trim().to_owned();
        // serde writes "unknown field `a`, expected one of `b`, `c`".
        let mut quoted = error.message().split('`').skip(1).step_by(2);
        if message.starts_with("unknown ")
            && let Some(word) = quoted.next()
            && let Some(nearest) = text::nearest(word, quoted)
        {
            if word.to_ascii_lowercase().replace('-', "_") == nearest && source[span.clone()].contains(word) {
                let mended = source[span.clone()].replace(word, nearest);
                source.replace_range(span, &mended);
                continue;
            }
            let kind = if message.starts_with("unknown field") { "key" } else { "value" };
            message = format!("unknown {kind} `{word}`; did you mean `{nearest}`?");
        }
        let line_start = source[..span.start].rfind('\n').map_or(0, |at| at + 1);
        let line = source[..span.start].matches('\n').count() + 1;
        let column = source[line_start..span.start].chars().count() + 1;
        let shown = text::clip(source[line_start..].lines().next().unwrap_or_default(), 100);
        let message = message.replace("expected f64", "expected a number");
        return Err(Error::new(format_args!("{}:{line}:{column}: {message}\n  line {line}: {shown}", path.display())));
    }
}
