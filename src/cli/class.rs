//! `judge grade`

use std::{
    io::{self, BufWriter, Write},
    path::PathBuf,
};

use rayon::prelude::*;

use super::{
    Exit, Session, output,
    session::{FATAL_SIGNALS, load_problem, warn_if_uncontained},
    worker,
};
use crate::{
    Judge, Sandbox,
    class::{Change, Class, Entry, Gradebook, ReportFolder, Request, Row, Scoring},
    error::Result,
    grade::{Batch, Reuse},
    render::{
        self,
        html::{self, Reader},
        results,
    },
};

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Grade a class or a contest, and write its reports
    Grade(Grade),
}

#[derive(clap::Args)]
pub(super) struct Grade {
    /// A folder or a zip of STUDENT/PROBLEM.EXT, or a Moodle, Canvas or GitHub Classroom download
    class: PathBuf,
    /// The folder for the reports
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// A problem to grade, by id or path; may be repeated [default: those that anyone attempted]
    #[arg(long, value_name = "ID")]
    problem: Vec<PathBuf>,
    /// A list of the students; those who handed in nothing get 0
    #[arg(long, value_name = "CSV")]
    roster: Option<PathBuf>,
    /// How tests become points
    #[arg(long, value_name = "MODE", default_value = "all", ignore_case = true)]
    score: Scoring,
    /// Let feedback pages show hidden tests: their names, inputs, answers and the program's output
    #[arg(long)]
    show_hidden: bool,
    /// Run every test again, in place of reusing stored results
    #[arg(long)]
    fresh: bool,
    /// Have the workers on this NATS server do the judging
    #[arg(long, value_name = "URL")]
    server: Option<String>,
}

impl Command {
    pub fn execute(self, session: &Session) -> Result<Exit> {
        let Self::Grade(grade) = self;
        grade.execute(session)
    }
}

impl Grade {
    fn execute(&self, session: &Session) -> Result<Exit> {
        let judge = session.judge_with(Sandbox::Required, FATAL_SIGNALS)?;
        let roster = self.roster.as_ref().map(|roster| session.existing(roster));
        let request = Request {
            class: &session.existing(&self.class),
            out: &ReportFolder::resolve(&self.out)?,
            problems: self.problem.iter().map(|problem| load_problem(&judge, problem)).collect::<Result<_>>()?,
            roster: roster.as_deref(),
            scoring: self.score,
        };
        let class = Class::read(&judge, request)?;
        class.warnings.iter().for_each(output::warn);
        if self.server.is_none() {
            warn_if_uncontained(&judge)?;
        }
        let folder = ReportFolder::claim(&self.out, &class)?;

        let book = Gradebook::new(&class, &judge.workshop.store);
        self.judge_all(&judge, &book)?;
        let rows = book.rows();
        let changes = folder.earlier_results().map(|earlier| book.changes(&earlier));
        let listed = changes.as_deref().unwrap_or_default();
        judge.pool.install(|| self.write_reports(&folder, &book, &rows, listed))?;
        match session.json {
            true => results::json(&book, &rows, listed, &mut BufWriter::new(Printer))?,
            false => output::print(render::class::terminal(&book, &rows, changes.as_deref(), &self.out)),
        }
        Ok(if rows.iter().all(|row| row.final_total().is_some()) { Exit::Yes } else { Exit::NoAnswer })
    }

    fn judge_all(&self, judge: &Judge, book: &Gradebook) -> Result<()> {
        let jobs = book.class.jobs();
        let bar = output::progress("grading", jobs.len());
        let on_done = |job, result| {
            book.record(job, result);
            bar.inc(1);
        };
        let batch = Batch { jobs: &jobs, reuse: Reuse::unless(self.fresh), on_done: &on_done };
        match &self.server {
            Some(server) => worker::grade_on_server(judge, server, &batch, &bar)?,
            None => judge.pool.install(|| batch.grade_here(&judge.workshop)),
        }
        Ok(())
    }

    fn write_reports(&self, folder: &ReportFolder, book: &Gradebook, rows: &[Row], changes: &[Change]) -> Result<()> {
        folder.begin()?;
        rows.par_iter().try_for_each(|row| -> Result<()> {
            let report = |entry: &Entry| if let Entry::Work(work) = entry { book.report(work) } else { Ok(None) };
            let reports = row.student.entries.iter().map(report).collect::<Result<Vec<_>>>()?;
            let student = Reader::Student { sees_hidden: self.show_hidden };
            for (pages, reader) in [(ReportFolder::DETAILS, Reader::Teacher), (ReportFolder::FEEDBACK, student)] {
                let page = html::student(book.class, row, &reports, reader)?;
                folder.write(&format!("{pages}/{}", row.student.page), &page)?;
            }
            Ok(())
        })?;
        folder.write(ReportFolder::INDEX, &html::index(book.class, rows, changes)?)?;
        folder.write(ReportFolder::CSV, &results::csv(book, rows)?)?;
        folder.write(ReportFolder::JUNIT, &results::junit(book, rows)?)?;
        // Last, so that a run that is cut short doesn't use up the list of changes.
        folder.write_with(ReportFolder::JSON, |out| results::json(book, rows, changes, out))
    }
}

/// Standard output, for a result that is printed as it is made.
struct Printer;

impl Write for Printer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        output::print_bytes(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
