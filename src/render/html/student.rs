//! One student's results: in full for the teacher, or as feedback that is safe to hand out.

use std::io::Read;

use askama::Template;
use similar::ChangeTag;

use super::{Badge, STYLE, names_of, percent, points, points_of};
use crate::{
    class::{Class, Entry, Mark, Row},
    error::{Error, Result},
    model::{CaseResult, Report, SourceFile, Test, Verdict},
    render::{diff, style},
    text::{self, escape_line},
};

/// Further failures are folded.
const LISTED_FAILURES: usize = 5;
/// A failed sample's input is shown if it is no longer than this.
const SAMPLE_BYTES: u64 = 8 << 10;
/// How much of one program's source is shown.
const SOURCE_BYTES: u64 = 256 << 10;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reader {
    Teacher,
    Student { sees_hidden: bool },
}

#[derive(Template)]
#[template(path = "student.html", config = "src/render/html/askama.toml")]
struct Page<'a> {
    name: String,
    /// The feedback page's name, on the teacher's page alone.
    feedback: Option<&'a str>,
    facts: String,
    total: String,
    max_total: String,
    sections: Vec<Section>,
    unused: Vec<String>,
}

struct Section {
    id: String,
    title: String,
    badge: Badge,
    points: String,
    max_points: String,
    facts: String,
    /// Why there are no results.
    excuse: String,
    compiler: String,
    /// A name, a verdict and a score.
    groups: Vec<(String, Badge, String)>,
    /// The tests that the reader may see, failures first.
    failed: Vec<TestView>,
    others: Vec<TestView>,
    /// All that a student learns of the other tests. Their names, times, memory and exit codes
    /// would each tell of the data, or could be made to by the program.
    hidden: Vec<Badge>,
    sources: Vec<Listing>,
}

struct TestView {
    name: String,
    badge: Badge,
    time: String,
    time_share: String,
    memory: String,
    message: String,
    /// A CSS class, a line number and a line.
    diff: Vec<(&'static str, u64, String)>,
    blocks: Vec<(&'static str, String)>,
}

struct Listing {
    name: String,
    text: String,
}

/// `reports` has an item for each problem.
pub(crate) fn student(class: &Class, row: &Row, reports: &[Option<Report>], reader: Reader) -> Result<String> {
    let student = row.student;
    let rank = row.rank.filter(|_| reader == Reader::Teacher);
    let mut facts: Vec<String> = rank.iter().map(|rank| format!("rank {rank} of {}", class.students.len())).collect();
    facts.extend(student.late.then(|| "handed in late".into()));
    facts.extend(row.rank.is_none().then(|| "the total leaves out what is ungraded".into()));
    let sections =
        reports.iter().enumerate().map(|(column, report)| section(class, row, column, report.as_ref(), reader));
    let page = Page {
        name: escape_line(&student.name),
        feedback: (reader == Reader::Teacher).then_some(&student.page),
        facts: facts.join(" · "),
        total: points(row.total),
        max_total: points(class.max_total()),
        sections: sections.collect(),
        unused: student.strays.iter().map(|stray| escape_line(format!("{}: {}", stray.file, stray.reason))).collect(),
    };
    page.render().map_err(Error::new)
}

fn section(class: &Class, row: &Row, column: usize, report: Option<&Report>, reader: Reader) -> Section {
    let (problem, entry, mark) = (&class.problems[column], &row.student.entries[column], row.marks[column]);
    let excuse = match (mark, reader) {
        (Mark::Graded(_) | Mark::Missing, _) => String::new(),
        (Mark::Ungraded(why), Reader::Teacher) => text::escape_prose(why),
        // The reason may quote a checker, or a test.
        (Mark::Ungraded(_), _) => "This could not be graded automatically. It is not a zero: ask your teacher.".into(),
    };
    let (id, title) = names_of(problem);
    let mut section = Section {
        id,
        title,
        badge: Badge::of(mark.verdict()),
        points: points_of(mark),
        max_points: points(class.max_scores[column]),
        facts: String::new(),
        excuse,
        compiler: String::new(),
        groups: Vec::new(),
        failed: Vec::new(),
        others: Vec::new(),
        hidden: Vec::new(),
        sources: if let Entry::Work(work) = entry { listings(&work.source.files) } else { Vec::new() },
    };
    let Some(report) = report.filter(|_| section.excuse.is_empty() || reader == Reader::Teacher) else {
        return section;
    };
    let passed = format!("{} of {} passed", report.passed(), text::count(report.tests.len(), "test"));
    section.facts = format!("{} · {passed} · limits: {}", escape_line(&report.submission), report.limits);
    if report.verdict == Verdict::CompileError {
        section.compiler = text::escape(&report.message);
        return section;
    }
    section.groups.extend(report.groups.iter().map(|group| {
        let score = format!("{} / {}", points(group.score), points(group.max_score));
        (escape_line(&group.name), Badge::of(Some(group.verdict)), score)
    }));
    for (test, result) in problem.tests.iter().zip(&report.tests) {
        if !test.public && reader == (Reader::Student { sees_hidden: false }) {
            section.hidden.push(Badge::of(Some(result.verdict)));
        } else if result.verdict.is_failure() {
            section.failed.push(test_view(result, report, sample_input(test)));
        } else {
            section.others.push(test_view(result, report, None));
        }
    }
    section
}

/// A result holds only inputs that fit a terminal.
fn sample_input(test: &Test) -> Option<String> {
    let is_shown = test.public && test.input.metadata().ok()?.len() <= SAMPLE_BYTES;
    Some(text::escape_prose(is_shown.then(|| text::read_data(&test.input, false))?.ok()?))
}

fn test_view(result: &CaseResult, report: &Report, input: Option<String>) -> TestView {
    let evidence = result.evidence.as_deref().cloned().unwrap_or_default();
    let line = |line: diff::DiffLine| match line.tag {
        ChangeTag::Equal => ("same", line.number, line.text),
        ChangeTag::Delete => ("expected", line.number, line.text),
        ChangeTag::Insert => ("printed", line.number, line.text),
    };
    let mut blocks = vec![
        ("Input", evidence.input.or(input).unwrap_or_default()),
        ("Output", evidence.output),
        ("Conversation (< to the program, > from it)", evidence.transcript),
        ("Standard error", evidence.stderr),
    ];
    blocks.retain(|(_, body)| !body.is_empty());
    let measured = |figure: String| if result.verdict == Verdict::Skipped { String::new() } else { figure };
    TestView {
        name: escape_line(&result.name),
        badge: Badge::of(Some(result.verdict)),
        time: measured(style::time(result.cpu_ms)),
        time_share: percent(result.cpu_ms, report.limits.time.as_secs_f64() * 1000.0),
        memory: measured(style::memory(result.memory_kib)),
        message: text::escape(&result.message),
        diff: evidence.mismatch.iter().flat_map(diff::lines).map(line).collect(),
        blocks,
    }
}

fn listings(files: &[SourceFile]) -> Vec<Listing> {
    let mut room = SOURCE_BYTES;
    let listing = |file: &SourceFile| {
        let mut bytes = Vec::new();
        let read = text::open_data(&file.path, false)
            .and_then(|source| source.take(room + 1).read_to_end(&mut bytes).map_err(Error::new));
        let ending = match read {
            Ok(length) if length as u64 > room => "\n… (the rest is not shown)",
            Ok(_) => "",
            Err(_) => "(the file can no longer be read)",
        };
        room = room.saturating_sub(bytes.len() as u64);
        Listing { name: escape_line(&file.name), text: text::escape_prose(&*String::from_utf8_lossy(&bytes)) + ending }
    };
    files.iter().map(listing).collect()
}
