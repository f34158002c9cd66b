//! A class's results for other programs: JSON, CSV and JUnit.

use std::io::Write;

use serde::{Serialize, Serializer, ser::Error as _};
use serde_json::{Value, json};

use super::junit::{self, Case, Outcome, Suite};
use crate::{
    class::{Change, Entry, Gradebook, Mark, Row},
    error::{Context, Error, Result},
    model::{Report, Verdict},
    text::{self, escape_line},
};

/// Stands where a number would mislead.
pub(crate) const UNGRADED: &str = "ungraded";

/// Opens in Excel as UTF-8, by its byte order mark.
pub(crate) fn csv(book: &Gradebook, rows: &[Row]) -> Result<String> {
    let mut writer = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::from("\u{feff}"));
    let ids = book.class.problems.iter().map(|problem| inert(&problem.id));
    writer.write_record(["student".into()].into_iter().chain(ids).chain(["total".into()])).map_err(Error::new)?;
    for row in rows {
        let scores = row.marks.iter().map(|mark| mark.score()).chain([row.final_total()]);
        let scores = scores.map(|score| score.map_or(UNGRADED.into(), text::number));
        writer.write_record([inert(&row.student.name)].into_iter().chain(scores)).map_err(Error::new)?;
    }
    String::from_utf8(writer.into_inner().map_err(Error::new)?).map_err(Error::new)
}

/// Keeps a spreadsheet from taking a name for a formula. Where lists are split at semicolons, a
/// cell starts after each of those too.
fn inert(name: &str) -> String {
    let guard = |cell: &str| match cell
        .trim_start_matches([' ', '"'])
        .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    {
        true => format!("'{cell}"),
        false => cell.to_owned(),
    };
    escape_line(name).split(';').map(guard).collect::<Vec<_>>().join(";")
}

/// A suite for each problem, and in it a case for each student.
pub(crate) fn junit(book: &Gradebook, rows: &[Row]) -> Result<String> {
    let case = |row: &Row, column: usize| {
        let (seconds, outcome) = match row.marks[column] {
            Mark::Missing => (0.0, Outcome::Skipped("nothing was handed in".into())),
            Mark::Ungraded(why) => (0.0, Outcome::Error(text::escape_prose(why))),
            Mark::Graded(summary) => match summary.verdict {
                Verdict::Accepted => (summary.slowest_ms / 1000.0, Outcome::Passed),
                verdict => (summary.slowest_ms / 1000.0, Outcome::Failed(format!("{verdict} {}", summary.reason))),
            },
        };
        Case { name: escape_line(&row.student.name), seconds, outcome }
    };
    junit::document(book.class.problems.iter().enumerate().map(|(column, problem)| Suite {
        name: escape_line(&problem.id),
        cases: rows.iter().map(|row| case(row, column)).collect(),
    }))
}

/// A list that is made as it is written.
struct Streamed<F>(F);

impl<F: Fn() -> I, I: Iterator<Item = Result<Value>>> Serialize for Streamed<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeSeq;
        let mut list = serializer.serialize_seq(None)?;
        for item in self.0() {
            list.serialize_element(&item.map_err(S::Error::custom)?)?;
        }
        list.end()
    }
}

/// `100`, not `100.0`.
fn score(score: Option<f64>) -> Value {
    score.map_or(Value::Null, |score| if score.fract() == 0.0 { json!(score as i64) } else { json!(score) })
}

pub(crate) fn json(book: &Gradebook, rows: &[Row], changes: &[Change], out: &mut dyn Write) -> Result<()> {
    #[derive(Serialize)]
    struct Results<R> {
        schema: u32,
        #[serde(flatten)]
        overview: Value,
        results: R,
    }
    let class = book.class;
    let student = |row: &Row| {
        let student = row.student;
        json!({"student": student.name, "id": student.id, "late": student.late, "total": score(row.final_total()),
               "rank": row.rank, "feedback": format!("feedback/{}", student.page)})
    };
    let problems = class.problems.iter().zip(&class.max_scores);
    let changes = changes.iter().map(|change| {
        let [before, after] =
            [change.before, change.after].map(|(verdict, points)| json!({"verdict": verdict, "score": score(points)}));
        json!({"student": change.student.name, "problem": change.problem, "before": before, "after": after})
    });
    let unused = class.all_strays().map(
        |(owner, stray)| json!({"student": owner.map(|owner| &owner.name), "file": stray.file, "reason": stray.reason}),
    );
    let (tests_run, tests_reused) = book.effort();
    let overview = json!({
        "problems": Value::from_iter(problems.map(|(problem, &best)| json!({"id": problem.id, "max_score": score(Some(best))}))),
        "students": Value::from_iter(rows.iter().map(student)),
        "changes": Value::from_iter(changes),
        "unused": Value::from_iter(unused),
        "tests_run": tests_run,
        "tests_reused": tests_reused,
    });
    let cells = || rows.iter().flat_map(|row| (0..row.marks.len()).map(move |column| (row, column)));
    let results = Streamed(|| cells().filter_map(|(row, column)| result(book, row, column).transpose()));
    serde_json::to_writer(&mut *out, &Results { schema: Report::SCHEMA, overview, results }).doing("writing JSON")?;
    out.write_all(b"\n").doing("writing JSON")
}

/// What `judge run --json` prints, with the student. What is ungraded has a null score.
fn result(book: &Gradebook, row: &Row, column: usize) -> Result<Option<Value>> {
    let (file, report) = match &row.student.entries[column] {
        Entry::Missing => return Ok(None),
        Entry::Unclear { file, .. } => (file, None),
        Entry::Work(work) => (&work.file, book.report(work)?),
    };
    let mut result = match report {
        Some(report) => serde_json::to_value(report).doing("writing JSON")?,
        None => json!({
            "schema": Report::SCHEMA, "problem": book.class.problems[column].id, "submission": file,
            "verdict": Verdict::JudgeError, "max_score": score(Some(book.class.max_scores[column])),
            "sandbox": null, "language": null, "tests": [],
        }),
    };
    result["student"] = json!(row.student.name);
    if let Mark::Ungraded(why) = row.marks[column] {
        (result["score"], result["message"]) = (Value::Null, json!(why));
    }
    Ok(Some(result))
}
