//! Plain values: what is judged, under which rules, and what came of it.

mod comparison;
mod expectation;
mod limits;
mod pending;
mod problem;
mod report;
mod scoring;
mod submission;
mod verdict;

pub(crate) use comparison::{Comparison, Excerpt, Mismatch, Spacing, Tolerance};
pub(crate) use expectation::{Demand, Expectation};
pub use limits::Limits;
pub(crate) use limits::{MIB, mebibytes, seconds};
pub(crate) use pending::{Generation, Pending, TimeRule, with_constants};
pub use problem::Problem;
pub(crate) use problem::{Arbiter, Authoring, Convention, Recipe, Rules, Scale, Solution, Test};
pub use report::{CaseResult, Report};
pub(crate) use report::{Credit, Evidence, GroupResult};
pub(crate) use scoring::{Aggregate, Group, Member, VerdictRule};
pub use submission::Submission;
pub(crate) use submission::{Form, Source, SourceFile};
pub use verdict::Verdict;
