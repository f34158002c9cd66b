//! Hunts for inputs that break programs: `stress`, its shrinker, and `harden`.
