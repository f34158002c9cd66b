//! The teacher's first page: the grid of marks, and what each problem's results have in common.

use askama::Template;

use super::{Badge, STYLE, names_of, percent, points, points_of};
use crate::{
    class::{Change, Class, Insight, Mark, Row, Scoring, Student, TIME_BANDS},
    error::{Error, Result},
    model::{Problem, Verdict},
    render::{class::standing_in_words, style},
    text::{self, escape_line},
};

const SCRIPT: &str = include_str!("index.js");
/// Longer lists are folded, or cut short.
const CHARTED_TESTS: usize = 8;
const OPEN_GROUPS: usize = 4;
const NAMED_TESTS: usize = 12;

#[derive(Template)]
#[template(path = "index.html", config = "src/render/html/askama.toml")]
struct Page<'a> {
    title: String,
    subtitle: String,
    /// A figure and its caption.
    figures: Vec<(String, String)>,
    notices: Vec<Notice<'a>>,
    filters: Vec<Badge>,
    lines: Vec<Line<'a>>,
    problems: Vec<Card<'a>>,
}

struct Link<'a> {
    name: String,
    page: &'a str,
}

struct Notice<'a> {
    heading: &'static str,
    urgent: bool,
    items: Vec<(Option<Link<'a>>, String)>,
}

struct Line<'a> {
    rank: Option<usize>,
    student: Link<'a>,
    late: bool,
    cells: Vec<Cell>,
    total: f64,
    share: String,
}

struct Cell {
    badge: Badge,
    points: String,
    note: String,
    /// Sorts by score, then by tests passed.
    order: f64,
}

struct Card<'a> {
    id: String,
    title: String,
    facts: String,
    verdicts: Vec<(Badge, usize)>,
    ran: usize,
    failures: Vec<Bar>,
    times: Vec<Bar>,
    groups: Vec<Group<'a>>,
}

struct Bar {
    label: String,
    count: usize,
    length: String,
}

struct Group<'a> {
    count: String,
    tests: String,
    students: Vec<Link<'a>>,
}

pub(crate) fn index(class: &Class, rows: &[Row], changes: &[Change]) -> Result<String> {
    let insights: Vec<Insight> = (0..class.problems.len()).map(|column| Insight::of(rows, column)).collect();
    let mut filters: Vec<Badge> = Vec::new();
    for &(verdict, _) in insights.iter().flat_map(|insight| &insight.verdicts) {
        filters.extend(Some(Badge::of(verdict)).filter(|badge| filters.iter().all(|known| known.kind != badge.kind)));
    }
    let mut lines: Vec<Line> = rows.iter().map(|row| line(class, row)).collect();
    lines.sort_by(|a, b| b.total.total_cmp(&a.total));
    let scoring = if class.scoring == Scoring::PerTest { ", with credit for each test passed" } else { "" };
    let page = Page {
        title: escape_line(&class.name),
        subtitle: format!("{}, {} points{scoring}", text::count(insights.len(), "problem"), points(class.max_total())),
        figures: figures(class, rows, &insights),
        notices: notices(class, rows, changes),
        filters,
        lines,
        problems: class.problems.iter().zip(&insights).map(|(problem, insight)| card(problem, insight)).collect(),
    };
    page.render().map_err(Error::new)
}

fn link(student: &Student) -> Link<'_> {
    Link { name: escape_line(&student.name), page: &student.page }
}

fn figures(class: &Class, rows: &[Row], insights: &[Insight]) -> Vec<(String, String)> {
    let mut totals: Vec<f64> = rows.iter().filter_map(Row::final_total).collect();
    totals.sort_by(f64::total_cmp);
    let median = totals.get(totals.len() / 2).map(|upper| (totals[(totals.len() - 1) / 2] + upper) / 2.0);
    let count = |verdict| insights.iter().map(|insight| insight.count(verdict)).sum::<usize>();
    let handed_in = rows.len() * insights.len() - count(None);
    let is_solved = |mark: &Mark| mark.verdict() == Some(Verdict::Accepted);
    vec![
        (rows.len().to_string(), if rows.len() == 1 { "student" } else { "students" }.into()),
        (median.map_or("?".into(), points), format!("median, of {}", points(class.max_total()))),
        (count(Some(Verdict::Accepted)).to_string(), format!("accepted, of {handed_in} handed in")),
        (rows.iter().filter(|row| row.marks.iter().all(is_solved)).count().to_string(), "solved everything".into()),
    ]
}

fn notices<'a>(class: &'a Class, rows: &'a [Row], changes: &'a [Change]) -> Vec<Notice<'a>> {
    let ungraded = rows.iter().flat_map(|row| {
        row.marks.iter().zip(&class.problems).filter_map(|(mark, problem)| {
            let Mark::Ungraded(why) = mark else { return None };
            Some((Some(link(row.student)), text::clip(&text::escape(format!("{}: {why}", problem.id)), 600)))
        })
    });
    let changed = changes.iter().map(|change| {
        let [before, after] = [change.before, change.after].map(standing_in_words);
        (Some(link(change.student)), escape_line(format!("{}: {before} → {after}", change.problem)))
    });
    let unused = class
        .all_strays()
        .map(|(owner, stray)| (owner.map(link), escape_line(format!("{}: {}", stray.file, stray.reason))));
    let warnings = class.warnings.iter().map(|warning| (None, escape_line(warning)));
    let mut notices = vec![
        Notice { heading: "Not graded", urgent: true, items: ungraded.collect() },
        Notice { heading: "Changed since the last report", urgent: false, items: changed.collect() },
        Notice { heading: "Files not used", urgent: false, items: unused.collect() },
        Notice { heading: "Warnings", urgent: false, items: warnings.collect() },
    ];
    notices.retain(|notice| !notice.items.is_empty());
    notices
}

fn line<'a>(class: &Class, row: &Row<'a>) -> Line<'a> {
    let cell = |(&mark, problem): (&Mark, &Problem)| {
        let (note, order) = match mark {
            Mark::Missing => (String::new(), -1.0),
            Mark::Ungraded(_) => (String::new(), -2.0),
            Mark::Graded(summary) => {
                let (passed, tests) = (summary.passed, problem.tests.len());
                let outcome = match summary.verdict {
                    Verdict::Accepted => style::time(summary.slowest_ms),
                    _ => format!("{passed}/{tests}"),
                };
                let order = summary.score + passed as f64 / tests as f64 / 1000.0;
                (format!("{outcome} · {}", escape_line(&summary.language)), order)
            }
        };
        Cell { badge: Badge::of(mark.verdict()), points: points_of(mark), note, order }
    };
    Line {
        rank: row.rank,
        student: link(row.student),
        late: row.student.late,
        cells: row.marks.iter().zip(&class.problems).map(cell).collect(),
        total: row.total,
        share: percent(row.total, class.max_total()),
    }
}

fn card<'a>(problem: &Problem, insight: &Insight<'a>) -> Card<'a> {
    let name = |test: usize| escape_line(&problem.tests[test].name);
    let bar = |label, count: usize, whole: usize| Bar { label, count, length: percent(count as f64, whole as f64) };
    let bands = TIME_BANDS.iter().map(|end| format!("≤{end}")).chain(["over".into()]);
    let tallest = insight.time_bands.into_iter().max().unwrap_or(0);
    let group = |(tests, students): &(&[usize], Vec<&'a Student>)| {
        let mut named: Vec<String> = tests.iter().take(NAMED_TESTS).map(|&test| name(test)).collect();
        named.extend((tests.len() > NAMED_TESTS).then(|| format!("and {} more", tests.len() - NAMED_TESTS)));
        let failed =
            if tests.len() == problem.tests.len() { "every test".into() } else { text::count(tests.len(), "test") };
        let count = format!("{} failed {failed}", text::count(students.len(), "student"));
        Group { count, tests: named.join(", "), students: students.iter().copied().map(link).collect() }
    };
    let (id, title) = names_of(problem);
    Card {
        id,
        title,
        facts: format!("{}, {}", text::count(problem.tests.len(), "test"), problem.limits()),
        verdicts: insight.verdicts.iter().map(|&(verdict, count)| (Badge::of(verdict), count)).collect(),
        ran: insight.ran,
        failures: insight.failures.iter().map(|&(test, count)| bar(name(test), count, insight.ran)).collect(),
        times: bands.zip(insight.time_bands).map(|(label, count)| bar(label, count, tallest)).collect(),
        groups: insight.groups.iter().map(group).collect(),
    }
}
