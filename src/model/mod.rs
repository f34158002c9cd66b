//! Plain values: what is judged, under which rules, and what came of it.

mod comparison;
mod limits;
mod problem;
mod report;
mod scoring;
mod submission;
mod verdict;

pub(crate) use comparison::{Comparison, Excerpt, Mismatch, Spacing, Tolerance};
pub use limits::Limits;
pub(crate) use limits::{MIB, mebibytes, seconds};
pub use problem::Problem;
pub(crate) use problem::{Arbiter, Authoring, Convention, Expectation, Recipe, Rules, Solution, Test};
pub use report::{CaseResult, Report};
pub(crate) use report::{Credit, Evidence, GroupResult};
pub(crate) use scoring::{Aggregate, Group, Member, VerdictRule};
pub use submission::Submission;
pub(crate) use submission::{Form, Source, SourceFile};
pub use verdict::Verdict;
