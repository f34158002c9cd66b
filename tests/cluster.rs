//! `judge grade --server` and `judge worker`, with a real server.

mod common;

#[cfg(feature = "cluster")]
#[path = "common/nats.rs"]
mod nats;
#[cfg(feature = "cluster")]
use common::{Ran, eventually};

#[cfg(feature = "cluster")]
#[path = "cluster/faults.rs"]
mod faults;
#[cfg(feature = "cluster")]
#[path = "cluster/guards.rs"]
mod guards;
#[cfg(feature = "cluster")]
#[path = "cluster/rig.rs"]
mod rig;
#[cfg(feature = "cluster")]
#[path = "cluster/verdicts.rs"]
mod verdicts;

#[cfg(not(feature = "cluster"))]
#[test]
fn a_build_without_the_feature_says_how_to_get_it() {
    let desk = common::Desk::with_sum();
    desk.write("class/student-01/sum.c", common::SUM_C);
    desk.judge("worker --server unused").exits(2).says("--features cluster");
    desk.judge("grade class --problem sum --out out --server unused").exits(2).says("--features cluster");
}
