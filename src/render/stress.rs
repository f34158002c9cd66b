//! What `judge stress` found.

use bstr::ByteSlice;
use serde_json::{Value, json};

use super::style::{self, DIM, GOOD, block, paint};
use crate::{
    hunt::stress::{Counterexample, Findings, Origin, Saved, Shrinking},
    model::Verdict,
    text::{self, count, escape_line},
};

const SHOWN_LINES: usize = 40;
const SHOWN_COLUMNS: usize = 120;

pub(crate) fn terminal(findings: &Findings, saved: Option<&Saved>) -> String {
    let mut tried = count(findings.inputs, "generated input");
    if findings.tests > 0 {
        tried += &format!(" and {}", count(findings.tests, "test"));
    }
    let effort = format!("{tried} in {:.1} s", findings.elapsed.as_secs_f64());
    let Some(found) = &findings.counterexample else {
        return format!(
            "{}: {effort}, up to size {}\n",
            paint(GOOD.bold(), "no difference found"),
            findings.largest_size
        );
    };
    let Counterexample { case, result, .. } = found;
    let mut out = format!("{} {}\n", style::verdict(result.verdict), result.message.replace('\n', "\n  "));
    out += &data("input", &case.input);
    let evidence = result.evidence.as_deref().cloned().unwrap_or_default();
    if evidence.transcript.is_empty() {
        out += &data("expected", &case.answer);
    } else {
        out += &block("conversation (< to the program, > from it)", &evidence.transcript);
    }
    out.extend(found.actual.iter().map(|actual| data("actual", actual)));
    if !evidence.stderr.is_empty() {
        out += &block("standard error", &evidence.stderr);
    }
    out += &format!("\n{}\n{}\n", provenance(found), paint(DIM, format_args!("tried {effort}")));
    out.extend(saved.map(|saved| match saved {
        Saved::As(name) => format!("saved as the test {}\n", escape_line(name)),
        Saved::Already(name) => format!("not saved: it is the test {} already\n", escape_line(name)),
    }));
    out
}

fn provenance(found: &Counterexample) -> String {
    let origin = match &found.origin {
        Origin::Generator(draw) => format!("seed {}, size {}", draw.seed, draw.size),
        Origin::Test(test) => format!("the test {}", escape_line(&test.name)),
    };
    let (length, original) = (count(found.case.input.len(), "byte"), found.original_bytes);
    match found.shrinking {
        Shrinking::Finished if found.case.input.len() == original => {
            format!("{length} ({origin}); no shorter failing input was found")
        }
        Shrinking::Finished => format!("{length}, shrunk from {original} ({origin})"),
        Shrinking::OutOfTime => {
            format!(
                "{length}, shrunk from {original} ({origin}) until time ran out; more --seconds may shrink it further"
            )
        }
        Shrinking::NoValidator => format!(
            "{length} ({origin}), the smallest failing input seen; not shrunk, since with no validator the judge can't tell what is legal"
        ),
    }
}

/// The start of a program's input or output.
fn data(heading: &str, bytes: &[u8]) -> String {
    if bytes.is_empty() {
        return block(heading, &paint(DIM, "(nothing)"));
    }
    let show = |line: &[u8]| text::clip(&text::escape(&line[..line.len().min(8 * SHOWN_COLUMNS)]), SHOWN_COLUMNS);
    let lines = || bytes.strip_suffix(b"\n").unwrap_or(bytes).split_str("\n");
    let mut shown: Vec<String> = lines().take(SHOWN_LINES).map(show).collect();
    if lines().count() > SHOWN_LINES || lines().any(|line| line.len() > SHOWN_COLUMNS) {
        shown.push(paint(DIM, format_args!("… of {} in all (--json has them whole)", count(lines().count(), "line"))));
    }
    block(heading, &shown.join("\n"))
}

pub(crate) fn json(findings: &Findings, saved: Option<&Saved>) -> Value {
    let found = findings.counterexample.as_ref();
    let (draw, test) = match found.map(|found| &found.origin) {
        Some(Origin::Generator(draw)) => (Some(draw), None),
        Some(Origin::Test(test)) => (None, Some(&test.name)),
        None => (None, None),
    };
    json!({
        "schema": 1,
        "found": found.is_some(),
        "seed": draw.map(|draw| draw.seed),
        "size": draw.map(|draw| draw.size),
        "test": test,
        "verdict": found.map(|found| found.result.verdict),
        "message": found.map(|found| &found.result.message),
        "input": found.map(|found| found.case.input.to_str_lossy()),
        "expected": found.map(|found| found.case.answer.to_str_lossy()),
        "actual": found.map(|found| found.actual.as_deref().unwrap_or_default().to_str_lossy()),
        "original_bytes": found.map(|found| found.original_bytes),
        "shrinking": found.map(|found| found.shrinking),
        "saved": saved.map(|(Saved::As(name) | Saved::Already(name))| name),
        "inputs": findings.inputs,
        "tests": findings.tests,
        "largest_size": findings.largest_size,
        "wall_ms": findings.elapsed.as_millis() as u64,
    })
}

pub(crate) fn compile_error(said: &str) -> String {
    format!("{said}\n{} compile error\n", style::verdict(Verdict::CompileError))
}

pub(crate) fn compile_error_json(said: &str) -> Value {
    json!({"schema": 1, "found": false, "verdict": Verdict::CompileError, "message": said})
}
