//! The judge, or one of its helpers, dies in the middle of a run.
#![cfg(target_os = "linux")]

mod common;

use std::{
    fs,
    os::unix::process::{CommandExt, ExitStatusExt},
    process::{Child, Stdio},
};

use common::{
    Desk, Ran, eventually,
    walls::{Walls, parent_of, processes_named, unique_name},
};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

/// Takes the name that its input gives, uses its scratch folder, and answers when told to.
const WAITER: &str = r#"#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>
static void answer(int signal) { _exit(write(1, "3\n", 2) != 2); }
int main(void) {
    char name[16];
    if (scanf("%15s", name) != 1 || !fopen("litter", "w")) return 1;
    signal(SIGUSR1, answer);
    prctl(PR_SET_NAME, name);
    sleep(100);
}"#;

fn start(desk: &Desk, walls: Walls) -> Child {
    desk.write("waiter.c", WAITER).write("sum/1.in", unique_name(desk));
    let mut command = walls.command(desk, "run sum waiter.c --json --time-limit 100");
    command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn program_other_than(desk: &Desk, earlier: i32) -> i32 {
    let find = || processes_named(&unique_name(desk)).into_iter().find(|&pid| pid != earlier);
    eventually("the program starts", || find().is_some());
    find().unwrap()
}

fn signal(pid: i32, signal: Signal) {
    kill_process(Pid::from_raw(pid).unwrap(), signal).unwrap();
}

fn temporary_files(desk: &Desk) -> usize {
    fs::read_dir(desk.cache().join("tmp")).unwrap().count()
}

#[test]
fn ctrl_c_leaves_no_process_and_no_file() {
    for walls in Walls::every_runner() {
        let desk = Desk::with_sum();
        let judge = start(&desk, walls);
        program_other_than(&desk, 0);
        kill_process_group(Pid::from_child(&judge), Signal::INT).unwrap();
        let output = judge.wait_with_output().unwrap();
        assert_eq!((output.status.signal(), &output.stdout[..]), (Some(Signal::INT.as_raw()), &b""[..]));
        assert_eq!((processes_named(&unique_name(&desk)).len(), temporary_files(&desk)), (0, 0), "{walls:?}");
    }
}

#[test]
fn a_killed_judge_takes_its_program_along_and_the_next_one_sweeps_up() {
    for walls in Walls::every_runner() {
        let desk = Desk::with_sum();
        let mut judge = start(&desk, walls);
        program_other_than(&desk, 0);
        judge.kill().and_then(|()| judge.wait()).unwrap();
        eventually("the program ends", || processes_named(&unique_name(&desk)).is_empty());
        assert_eq!(temporary_files(&desk), 1);
        walls.run(&desk, "sum -- echo 3").gets("AC");
        assert_eq!(temporary_files(&desk), 0);
    }
}

#[test]
fn a_test_is_run_again_when_its_helper_dies() {
    for walls in Walls::every_runner() {
        let desk = Desk::with_sum();
        let judge = start(&desk, walls);
        let first = program_other_than(&desk, 0);
        signal(parent_of(first), Signal::KILL);
        signal(program_other_than(&desk, first), Signal::USR1);
        Ran::from(judge.wait_with_output().unwrap()).gets("AC");
    }
}

#[test]
fn a_test_is_run_again_when_something_else_kills_the_program() {
    for walls in Walls::for_this_user() {
        let desk = Desk::with_sum();
        let judge = start(&desk, walls);
        let first = program_other_than(&desk, 0);
        signal(first, Signal::KILL);
        signal(program_other_than(&desk, first), Signal::USR1);
        Ran::from(judge.wait_with_output().unwrap()).gets("AC");
    }
}

#[test]
fn a_build_is_tried_again_when_the_machine_kills_part_of_the_compiler() {
    let desk = Desk::with_sum();
    let once = format!(
        "if mkdir {}; then echo gcc: Killed signal terminated program cc1; exit 1; fi",
        desk.path("tried").display()
    );
    desk.write("judge.toml", format!("[languages.t]\ncompile = ['sh', '-c', '{once}']\nrun = ['echo', '3']"))
        .write("a", "");
    Walls::OFF.run(&desk, "sum a --language t").gets("AC");
    desk.write("quotes.c", "#error No space left on device").judge("run sum quotes.c --json").gets("CE");
}

#[test]
fn helpers_that_keep_dying_are_the_judges_failure() {
    let desk = Desk::with_sum();
    Walls::OFF.run(&desk, "sum -- sh -c 'kill -9 $PPID'").gets("JE").says("helper process died");
}
