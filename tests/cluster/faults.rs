//! Nothing is lost or counted twice, whichever process dies.

use crate::rig::{Rig, field, verdicts};

#[test]
fn a_killed_workers_job_goes_to_another() {
    let Some(rig) = Rig::new() else { return };
    let mut grading = rig.hand_in_slow("student-01").grade();
    rig.until_stored("jobs", 1);
    let mut doomed = rig.worker("doomed");
    rig.until_delivered(1);
    doomed.kill();
    rig.shorten_patience();
    rig.open_gate();
    let mut heir = rig.worker("heir");
    let graded = grading.finish();
    assert_eq!(verdicts(graded.exits(0)), ["AC"]);
    assert_eq!(field(&graded, "worker")["student-01"], "heir");
    assert_eq!(heir.retire(), 1);
    rig.is_cleared();
}

#[test]
fn a_long_job_stays_with_its_worker() {
    let Some(rig) = Rig::new() else { return };
    let mut grading = rig.hand_in_slow("student-01").grade();
    rig.until_stored("jobs", 1);
    rig.shorten_patience();
    let mut workers = [rig.worker("first"), rig.worker("second")];
    grading.until_it_says("2 workers");
    rig.until_delivered(1);
    std::thread::sleep(std::time::Duration::from_secs(7));
    rig.open_gate();
    assert_eq!(verdicts(grading.finish().exits(0)), ["AC"]);
    assert_eq!(workers[0].retire() + workers[1].retire(), 1);
}

#[test]
fn a_job_that_keeps_killing_workers_ends_as_a_judge_error() {
    let Some(rig) = Rig::new() else { return };
    let mut grading = rig.hand_in_slow("student-01").grade();
    rig.until_stored("jobs", 1);
    rig.shorten_patience();
    for death in 1..=3 {
        let _doomed = rig.worker("doomed");
        rig.until_delivered(death);
    }
    let _survivor = rig.worker("survivor");
    assert_eq!(verdicts(grading.finish().exits(2).says("started 3 times")), ["JE"]);
    rig.is_cleared();
    rig.open_gate();
    assert_eq!(verdicts(rig.grade().finish().exits(0)), ["AC"]);
}

#[test]
fn sigterm_lets_a_worker_finish_its_job_and_take_no_other() {
    let Some(rig) = Rig::new() else { return };
    let mut grading = rig.hand_in_slow("student-01").hand_in_slow("student-02").grade();
    rig.until_stored("jobs", 2);
    let mut leaving = rig.worker("leaving");
    rig.until_delivered(1);
    leaving.terminate().until_it_says("stopping");
    rig.open_gate();
    assert_eq!(leaving.finish().exits(0).json()["jobs"], 1);
    rig.until_stored("jobs", 1);
    let mut heir = rig.worker("heir");
    assert_eq!(verdicts(grading.finish().exits(0)), ["AC", "AC"]);
    assert_eq!(heir.retire(), 1);
}

fn outlives_the_server(loses_data: bool) {
    let Some(mut rig) = Rig::new() else { return };
    let mut grading = rig.hand_in_slow("student-01").hand_in_slow("student-02").hand_in_slow("student-03").grade();
    rig.until_stored("jobs", 3);
    let mut worker = rig.worker("only");
    rig.until_delivered(1);
    rig.server.process.kill();
    rig.open_gate();
    grading.until_it_says("doesn't answer");
    if loses_data {
        rig.server.lose_data();
    }
    rig.server.restart();
    assert_eq!(verdicts(grading.finish().exits(0)), ["AC"; 3]);
    let jobs = worker.retire();
    assert!(jobs == 3 || loses_data, "{jobs} jobs");
    rig.is_cleared();
}

#[test]
fn a_grading_outlives_a_restart_of_the_server() {
    outlives_the_server(false);
}

#[test]
fn a_grading_outlives_the_loss_of_the_servers_data() {
    outlives_the_server(true);
}

/// Of two jobs, one is finished after the grader's death, and the other is still queued.
fn kill_the_grader_halfway(rig: &Rig) {
    let mut killed = rig.hand_in_slow("student-01").hand_in_slow("student-02").grade();
    rig.until_stored("jobs", 2);
    killed.kill();
    let mut first = rig.worker("first");
    rig.until_delivered(1);
    first.terminate().until_it_says("stopping");
    rig.open_gate();
    first.finish().exits(0);
}

#[test]
fn a_killed_grader_takes_up_where_it_was() {
    let Some(rig) = Rig::new() else { return };
    kill_the_grader_halfway(&rig);
    let mut again = rig.grade();
    again.until_it_says("no worker is connected");
    rig.until_stored("jobs", 1);
    let mut second = rig.worker("second");
    assert_eq!(verdicts(again.finish().exits(0)), ["AC", "AC"]);
    assert_eq!(second.retire(), 1);
    rig.is_cleared();
}

#[test]
fn a_killed_graders_results_count_for_a_changed_class() {
    let Some(rig) = Rig::new() else { return };
    kill_the_grader_halfway(&rig);
    let mut again = rig.hand_in("student-03").grade();
    again.until_it_says("no worker is connected");
    let mut second = rig.worker("second");
    assert_eq!(verdicts(again.finish().exits(0)), ["AC"; 3]);
    assert_eq!(second.retire(), 2);
    rig.is_cleared();
}
