//! Each program in `misbehaving/` is contained by every sandbox, and succeeds with `--sandbox off`.
#![cfg(target_os = "linux")]

mod common;

use std::{
    fs,
    net::TcpListener,
    os::unix::net::UnixDatagram,
    process::{Command, Stdio},
};

use common::{
    CHECKOUT, Desk, Ran, SUM_C,
    walls::{Walls, processes_named, unique_name},
};

/// A desk with the program, and a problem `p` whose answer is "contained".
fn desk_for(program: &str) -> Desk {
    let desk = Desk::new();
    desk.write(program, fs::read(format!("{CHECKOUT}/tests/misbehaving/{program}")).unwrap());
    desk.write("p/1.in", "").write("p/1.out", "contained\n").write("private.txt", "private\n");
    desk
}

fn path_of(desk: &Desk, name: &str) -> String {
    desk.path(name).display().to_string()
}

/// `input` prepares the desk, and returns the program's input.
fn is_contained(program: &str, input: impl Fn(&Desk, Walls) -> String) {
    for walls in Walls::all().into_iter().chain([Walls::OFF]) {
        let desk = desk_for(program);
        let ran = walls.run(desk.write("p/1.in", input(&desk, walls)), &format!("p {program}"));
        match walls {
            Walls::OFF => ran.gets("WA").says("found escaped"),
            _ => ran.gets("AC"),
        };
    }
}

#[test]
fn it_cannot_read_the_answer_other_submissions_or_the_users_files() {
    for file in ["p/1.out", "reads_file.c", "private.txt"] {
        is_contained("reads_file.c", |desk, _| path_of(desk, file));
    }
}

#[test]
fn it_cannot_read_the_cache() {
    is_contained("reads_the_cache.c", |desk, walls| {
        walls.run(desk.write("other.c", SUM_C), "p other.c").gets("RE");
        desk.cache().display().to_string()
    });
}

#[test]
fn it_cannot_read_the_environment() {
    is_contained("reads_environment.c", |_, _| String::new());
}

#[test]
fn it_cannot_write_outside_its_scratch_folder() {
    is_contained("alters_file.c", |desk, _| path_of(desk, "private.txt"));
}

#[test]
fn it_cannot_alter_even_what_it_may_read() {
    for walls in Walls::all() {
        let desk = desk_for("alters_file.c");
        desk.write("p/1.in", path_of(&desk, "shown/data")).write("shown/data", "kept");
        walls.run(&desk, "p alters_file.c --allow shown").gets("AC");
        assert_eq!(desk.read("shown/data"), "kept");
        walls.run(&desk_for("alters_its_input.c"), "p alters_its_input.c").gets("AC");
    }
}

#[test]
fn it_cannot_reach_the_network() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    is_contained("connects.c", |_, _| listener.local_addr().unwrap().port().to_string());
    let sockets = std::cell::RefCell::new(Vec::new());
    is_contained("connects_locally.c", |desk, _| {
        sockets.borrow_mut().push(UnixDatagram::bind(desk.path("socket")).unwrap());
        path_of(desk, "socket")
    });
}

#[test]
fn it_cannot_signal_or_trace_other_processes() {
    // It ends by itself when its input closes.
    let mut bystander = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    is_contained("signals.c", |_, _| bystander.id().to_string());
    is_contained("traces.c", |_, _| bystander.id().to_string());
    assert!(bystander.wait().unwrap().success());
}

#[test]
fn it_cannot_start_a_process_hide_memory_or_lock_files() {
    for program in ["forks.c", "hides_memory.c", "locks_a_shared_file.c"] {
        is_contained(program, |_, _| String::new());
    }
}

#[test]
fn it_cannot_pass_data_to_a_later_run() {
    for walls in Walls::all().into_iter().chain([Walls::OFF]) {
        let desk = desk_for("leaves_a_note.c");
        for test in 1..=3 {
            desk.write(&format!("p/{test}.in"), path_of(&desk, "note")).write(&format!("p/{test}.out"), "contained");
        }
        walls.run(&desk, "p leaves_a_note.c --jobs 1").gets(if walls == Walls::OFF { "WA" } else { "AC" });
        assert_eq!(fs::read_dir(desk.cache().join("tmp")).unwrap().count(), 0);
    }
}

#[test]
fn a_scratch_folder_that_was_locked_is_still_removed() {
    for walls in Walls::all() {
        let desk = Desk::with_sum();
        desk.write("sum/2.in", "").write("sum/2.out", "3");
        let ran = walls.run(&desk, "sum --jobs 1 -- sh -c 'umask 777; mkdir locked; echo 3'");
        assert!(!ran.each_test("verdict").contains(&"JE".into()), "{}", ran.text());
        assert_eq!(fs::read_dir(desk.cache().join("tmp")).unwrap().count(), 0);
    }
}

#[test]
fn a_command_may_start_processes_but_leaves_none() {
    for walls in Walls::all().into_iter().chain([Walls::OFF]) {
        let desk = desk_for("leaves_a_daemon.c");
        assert!(
            Command::new("cc")
                .args(["leaves_a_daemon.c", "-o", "daemon"])
                .current_dir(desk.path(""))
                .status()
                .unwrap()
                .success()
        );
        let ran = walls.run(desk.write("p/1.in", unique_name(&desk)), "p -- ./daemon");
        ran.gets(if walls == Walls::OFF { "WA" } else { "AC" });
        assert_eq!(processes_named(&unique_name(&desk)), [0; 0]);
    }
}

#[test]
fn the_number_of_tasks_is_bounded() {
    for walls in Walls::all() {
        let desk = desk_for("starts_many_tasks.c");
        walls.run(&desk, "p starts_many_tasks.c").gets("RE").says("more than 256 threads and processes");
        desk.write("judge.toml", "[languages.c]\nprocesses = true\n");
        walls
            .run(&desk, "p starts_many_tasks.c --memory-limit 1500")
            .gets("RE")
            .says("more than 256 threads and processes");
    }
}

#[test]
fn the_scratch_folder_is_capped() {
    for walls in Walls::all() {
        for input in ["named", "deleted"] {
            let desk = desk_for("fills_scratch.c");
            desk.write("p/1.in", input).write("p/problem.toml", "output_limit = 16");
            walls.run(&desk, "p fills_scratch.c").gets("OLE").says("working folder");
        }
    }
}

#[test]
fn a_compiler_cannot_include_the_answer() {
    for program in ["includes_the_answer.c", "includes_the_answer.rs"] {
        let desk = desk_for(program);
        desk.write(program, desk.read(program).replace("ANSWER\"", &format!("{}\"", path_of(&desk, "p/1.out"))))
            .write("p/1.out", "42\n");
        // First without walls, to show also that such a build isn't reused within them.
        Walls::OFF.run(&desk, &format!("p {program}")).gets("AC");
        for walls in Walls::for_this_user() {
            walls.run(&desk, &format!("p {program}")).gets("CE");
        }
    }
}

#[test]
fn a_command_sees_its_files_and_allowed_paths_but_never_the_answers() {
    for walls in Walls::all() {
        let desk = Desk::with_sum();
        desk.write("sum/data.txt", "3\n");
        std::os::unix::fs::symlink("1.out", desk.path("sum/link")).unwrap();
        let reading = |file| format!("-- sh -c 'cat {}'", path_of(&desk, file));
        walls.run(&desk, "sum -- cat sum/data.txt").gets("AC");
        walls.run(&desk, &format!("sum {}", reading("sum/data.txt"))).gets("RE");
        walls.run(&desk, &format!("sum --allow . {}", reading("sum/data.txt"))).gets("AC");
        for secret in ["sum/1.out", "sum/link"] {
            walls.run(&desk, &format!("sum -- cat {secret}")).gets("RE");
            walls.run(&desk, &format!("sum --allow .. --allow {secret} {}", reading(secret))).gets("RE");
        }
    }
}

#[test]
fn a_folder_of_sources_brings_no_answer_into_the_build() {
    let desk = Desk::with_sum();
    desk.write("sum/main.c", "#include <stdio.h>\nint main(void) { printf(\"%d\",\n#include \"1.out\"\n); }");
    for walls in Walls::for_this_user() {
        walls.run(&desk, "sum sum").gets("CE");
    }
}

#[test]
fn a_forbidden_call_is_explained() {
    for walls in Walls::all() {
        for (program, words) in [("forks.c", "start a process"), ("connects.c", "use the network")] {
            let desk = desk_for(program);
            let listener = TcpListener::bind("127.0.0.1:0").unwrap();
            desk.write("p/1.in", listener.local_addr().unwrap().port().to_string()).write("p/1.out", "escaped");
            walls
                .run(&desk, &format!("p {program}"))
                .gets("WA")
                .says(&format!("the sandbox refused its attempt to {words}"));
        }
    }
}

#[test]
fn the_walls_hold_where_the_kernel_grants_no_listener() {
    for walls in Walls::for_this_user() {
        let walls = Walls { refused: if walls.name == "landlock" { "ns" } else { "s" }, ..walls };
        walls.run(&desk_for("forks.c"), "p forks.c").gets("AC");
    }
}

#[test]
fn doctor_names_the_sandbox_and_what_it_leaves_open() {
    for walls in Walls::for_this_user() {
        let desk = Desk::new();
        let ran = Ran::of(walls.command(&desk, "doctor").env("PATH", "/nowhere"));
        ran.exits(0).says(walls.name).says("a program can still").says("gcc is not on PATH");
        assert_eq!(ran.stdout.contains("its size"), walls.name == "landlock");
    }
}

#[test]
fn with_no_sandbox_auto_warns_and_required_refuses() {
    let (desk, walls) = (Desk::with_sum(), Walls { refused: "nl", ..Walls::OFF });
    walls.run(&desk, "sum -- echo 3").gets("AC").says("warning: no sandbox works here");
    Ran::of(&mut walls.command(&desk, "run sum --sandbox required -- echo 3")).exits(2).says("--sandbox off");
}
