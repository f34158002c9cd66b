//! Grades a class of 300 submissions, and one of 3,000. `--quick` divides both by 15.

use std::{env, fs, thread};

use serde_json::Value;

use crate::support::{classroom, *};

const GRADE: [&str; 4] = ["grade", "class", "--out", "out"];
const PROBLEMS: [(&str, char); 3] = [("sum", '+'), ("difference", '-'), ("product", '*')];
const TESTS: i64 = 5;

/// An extension and a source, in which `@` is the operator and `ID` makes each distinct.
type Language = (&'static str, &'static str);
const CPP: Language = (
    "cpp",
    "#include <bits/stdc++.h>\nint main() { std::vector<long> v(2); std::cin >> v[0] >> v[1]; std::cout << v[0] @ v[1]; } // ID",
);
const C: Language = (
    "c",
    "#include <stdio.h>\nint main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\", a @ b); } // ID",
);
const PYTHON: Language = ("py", "a, b = map(int, input().split())\nprint(a @ b) # ID");
const JAVA: Language = (
    "java",
    "public class Main { public static void main(String[] x) throws Exception {
     var v = new String(System.in.readAllBytes()).trim().split(\" \");
     System.out.println(Long.parseLong(v[0]) @ Long.parseLong(v[1])); } } // ID",
);
const RUST: Language = (
    "rs",
    "fn main() { let text = std::io::read_to_string(std::io::stdin()).unwrap();
     let v: Vec<i64> = text.split_whitespace().map(|w| w.parse().unwrap()).collect(); println!(\"{}\", v[0] @ v[1]); } // ID",
);
const SHELL: Language = ("sh", "read a b; echo $((a @ b)) # ID");

/// Every fourth submission is wrong.
fn class(submissions: usize, languages: &[Language]) -> Desk {
    let desk = Desk::new();
    desk.write("judge.toml", classroom::SHELL);
    for test in 0..TESTS {
        let (a, b) = (1000 + test, 7 + test);
        for ((problem, _), answer) in PROBLEMS.iter().zip([a + b, a - b, a * b]) {
            desk.write(&format!("problems/{problem}/tests/{test}.in"), format!("{a} {b}\n"));
            desk.write(&format!("problems/{problem}/tests/{test}.out"), format!("{answer}\n"));
        }
    }
    for id in 0..submissions {
        let ((problem, operator), (extension, source)) = (PROBLEMS[id % 3], languages[id % languages.len()]);
        let source = source.replace('@', &if id % 4 == 3 { '%' } else { operator }.to_string());
        desk.write(&format!("class/student-{}/{problem}.{extension}", id / 3), source.replace("ID", &id.to_string()));
    }
    desk
}

struct Cost {
    wall: f64,
    /// CPU seconds of the judge's own process.
    judge: f64,
    /// CPU seconds of all that it started: helpers, compilers and programs.
    below: f64,
    /// CPU seconds of the programs, as the results state them.
    programs: f64,
}

fn grade(desk: &Desk, options: &[&str]) -> Cost {
    use rustix::process::{Pid, WaitId, WaitIdOptions, waitid};
    let mut stat = String::new();
    let wall = seconds(|| {
        let mut judge = desk.command(&GRADE).args(options).stdout(std::process::Stdio::null()).spawn().unwrap();
        // Its times can be read only until it is reaped.
        waitid(WaitId::Pid(Pid::from_child(&judge)), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT).unwrap();
        stat = fs::read_to_string(format!("/proc/{}/stat", judge.id())).unwrap();
        assert!(judge.wait().unwrap().success());
    });
    let fields = stat.rsplit_once(')').unwrap().1.split_whitespace().skip(11).take(4);
    let tick = rustix::param::clock_ticks_per_second() as f64;
    let times: Vec<f64> = fields.map(|ticks| ticks.parse::<f64>().unwrap() / tick).collect();
    let results: Value = serde_json::from_str(&desk.read("out/results.json")).unwrap();
    let results = results["results"].as_array().unwrap();
    assert_eq!(results.iter().filter(|result| result["verdict"] == "WA").count(), results.len() / 4);
    let tests = results.iter().flat_map(|result| result["tests"].as_array().unwrap());
    let programs = tests.map(|test| test["cpu_ms"].as_f64().unwrap() / 1000.0).sum();
    Cost { wall, judge: times[0] + times[1], below: times[2] + times[3], programs }
}

pub fn run() {
    if !has_tools(&["g++", "gcc", "python3", "javac", "rustc"]) {
        return;
    }
    let scale = if env::args().any(|word| word == "--quick") { 15 } else { 1 };
    let cores = thread::available_parallelism().unwrap().get() as f64;

    let desk = class(300 / scale, &[CPP, C, PYTHON, CPP, JAVA, CPP, C, PYTHON, CPP, RUST]);
    let (cold, unchanged) = (grade(&desk, &[]), grade(&desk, &[]));
    // With the builds cached, all below the judge that isn't a program is a helper.
    let tests_alone = grade(&desk, &["--fresh"]);
    let helpers = (tests_alone.below - tests_alone.programs).max(0.0);
    let work = cold.below - helpers;
    println!(
        "{} distinct submissions (40% C++, 20% C, 20% Python, 10% Java, 10% Rust), {TESTS} tests each",
        300 / scale
    );
    println!(
        "  CPU: compilers {:.1} s (with their helpers and the precompiled header), programs {:.1} s",
        work - cold.programs,
        cold.programs
    );
    println!("  not counted as work: the judge {:.1} s, the programs' helpers {helpers:.1} s", cold.judge);
    let ratio = cold.wall / (work / cores);
    println!("  wall {:.1} s = {ratio:.2}x work / {cores} cores (at most 1.15x: {})", cold.wall, target(ratio <= 1.15));
    println!("  unchanged second run {:.2} s (under 2 s: {})", unchanged.wall, target(unchanged.wall < 2.0));

    let desk = class(3000 / scale, &[SHELL]);
    let peak = peak_mib(&mut desk.command(&GRADE));
    assert_eq!(classroom::marks(&desk).len(), 1 + (3000 / scale).div_ceil(3));
    println!("{} distinct shell scripts, {TESTS} tests each", 3000 / scale);
    println!("  the judge's peak memory {peak:.0} MiB (under 256 MiB: {})", target(peak < 256.0));
    if has_tools(&["chromium"]) {
        let timer = "<script type=module>document.body.offsetHeight; document.title = performance.now()</script>";
        let index = desk.read("out/index.html");
        let document = classroom::browse(&desk.write("timed.html", format!("{index}{timer}")).path("timed.html"));
        let milliseconds: f64 = document.split_once("<title>").unwrap().1.split('<').next().unwrap().parse().unwrap();
        let (size, met) = (index.len() >> 10, target(milliseconds < 1000.0));
        println!("  index.html of {size} KiB is laid out in Chromium after {milliseconds:.0} ms (under 1 s: {met})");
    }
}
