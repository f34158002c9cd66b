//! A class's results, on one screen.

use std::path::Path;

use super::{
    results::UNGRADED,
    style::{self, BOLD, DIM, WARNING, paint},
    table::Table,
};
use crate::{
    class::{Change, Gradebook, Insight, Mark, ReportFolder, Row, Standing},
    model::Verdict,
    text::{self, escape_line},
};

/// A class of up to this many is listed by student; a larger one only by problem.
const LISTED_STUDENTS: usize = 40;
const LISTED_NOTES: usize = 10;

pub(crate) fn terminal(book: &Gradebook, rows: &[Row], changes: Option<&[Change]>, out: &Path) -> String {
    let class = book.class;
    let mut screen = if rows.len() <= LISTED_STUDENTS { by_student(book, rows) } else { by_problem(book, rows) };

    let unused = class.all_strays().map(|(_, stray)| escape_line(format!("{}: {}", stray.file, stray.reason)));
    screen += &section(&paint(BOLD, "Files not used"), unused.collect());
    let change = |change: &Change| {
        let [before, after] = [change.before, change.after].map(standing);
        format!("{}, {}: {before} → {after}", escape_line(&change.student.name), escape_line(change.problem))
    };
    screen +=
        &section(&paint(BOLD, "Changed since the last report"), changes.into_iter().flatten().map(change).collect());
    let cells = || rows.iter().flat_map(|row| row.marks.iter().zip(&class.problems).map(move |cell| (row, cell)));
    let ungraded = cells().filter_map(|(row, (mark, problem))| {
        let Mark::Ungraded(why) = mark else { return None };
        Some(text::clip(&escape_line(format!("{}, {}: {why}", row.student.name, problem.id)), 400))
    });
    screen += &section(&paint(WARNING.bold(), "Not graded"), ungraded.collect());

    let graded = cells().filter(|(_, (mark, _))| matches!(mark, Mark::Graded(_))).count();
    let (run, reused) = book.effort();
    let unchanged = if changes.is_some_and(<[_]>::is_empty) { "; no result changed" } else { "" };
    screen += &format!(
        "\nGraded {} from {}: ran {}, reused {reused}{unchanged}\n",
        text::count(graded, "submission"),
        text::count(rows.len(), "student"),
        text::count(run, "test"),
    );
    screen + &format!("Open {}\n", paint(BOLD, escape_line(&*out.join(ReportFolder::INDEX).to_string_lossy())))
}

pub(super) fn standing_in_words((verdict, score): Standing) -> String {
    match (verdict, score) {
        (None, _) => "nothing".into(),
        (Some(_), None) => UNGRADED.into(),
        (Some(verdict), Some(score)) => format!("{verdict} {}", text::number(score)),
    }
}

fn standing(standing: Standing) -> String {
    match standing {
        (Some(verdict), Some(score)) => format!("{} {}", style::verdict(verdict), text::number(score)),
        _ => standing_in_words(standing),
    }
}

fn by_student(book: &Gradebook, rows: &[Row]) -> String {
    let ids: Vec<String> = book.class.problems.iter().map(|problem| escape_line(&problem.id)).collect();
    let heading: Vec<&str> = ["student"].into_iter().chain(ids.iter().map(String::as_str)).chain(["total"]).collect();
    let mut table = Table::with_heading(&format!("l{}r", "l".repeat(ids.len())), &heading);
    for row in rows {
        let cells = row.marks.iter().map(|mark| match mark {
            Mark::Missing => paint(DIM, "-"),
            Mark::Ungraded(_) => paint(WARNING, UNGRADED),
            Mark::Graded(_) => standing((mark.verdict(), mark.score())),
        });
        let total = row.final_total().map_or("?".into(), text::number);
        table.row([text::clip(&escape_line(&row.student.name), 40)].into_iter().chain(cells).chain([total]));
    }
    table.render()
}

fn by_problem(book: &Gradebook, rows: &[Row]) -> String {
    let mut table = Table::with_heading("lrrl", &["problem", "accepted", "missing", "others"]);
    for (column, problem) in book.class.problems.iter().enumerate() {
        let insight = Insight::of(rows, column);
        let others = insight.verdicts.iter().filter_map(|&(verdict, count)| {
            Some(format!("{count} {}", style::verdict(verdict.filter(|verdict| verdict.is_failure())?)))
        });
        let [accepted, missing] = [Some(Verdict::Accepted), None].map(|verdict| insight.count(verdict).to_string());
        table.row([escape_line(&problem.id), accepted, missing, others.collect::<Vec<_>>().join(", ")]);
    }
    table.render()
}

fn section(heading: &str, lines: Vec<String>) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let mut text = format!("\n{heading}\n");
    text.extend(lines.iter().take(LISTED_NOTES).map(|line| format!("  {line}\n")));
    if lines.len() > LISTED_NOTES {
        text += &format!("  {}\n", paint(DIM, format_args!("… and {} more in the report", lines.len() - LISTED_NOTES)));
    }
    text
}
