//! Hunts for inputs that break programs: `stress`, its shrinker, and `harden`.

mod budget;
pub(crate) mod harden;
mod mutate;
mod oracle;
mod shrink;
pub(crate) mod stress;

pub(crate) use mutate::Change;
pub(crate) use oracle::Draw;

/// Told what a hunt is doing, from any thread.
pub(crate) type OnProgress<'a> = &'a (dyn Fn(std::fmt::Arguments) + Sync);
