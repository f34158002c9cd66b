//! A problem author's work: making tests, and checking them.

pub(crate) mod add;
pub(crate) mod answers;
pub(crate) mod changes;
mod ledger;
mod oracle;
pub(crate) mod recipes;
pub(crate) mod scaffold;
mod tools;

pub(crate) use ledger::list_as_generated;
pub(crate) use tools::{Solver, Validators, generate, name_is_free, save_test};
