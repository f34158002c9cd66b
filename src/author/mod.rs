//! A problem author's work: making tests, and checking them.

mod tools;

pub(crate) use tools::{Legality, Solver, Validators, generate, name_is_free, save_test};
