//! Test files and settings, as people really save them.

mod common;

use common::Desk;

fn utf16(text: &str) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes).collect()
}

/// The same text as Windows tools save it.
fn as_saved(text: &str) -> [Vec<u8>; 4] {
    let windows = text.replace('\n', "\r\n");
    [windows.clone().into(), format!("\u{feff}{text}").into(), format!("\u{feff}{windows}").into(), utf16(&windows)]
}

#[test]
fn inputs_and_answers_are_cleaned_unless_the_problem_wants_raw_bytes() {
    let (desk, clean) = (Desk::new(), "1 2\n한글\n");
    for (index, saved) in as_saved(clean).iter().enumerate() {
        desk.write(&format!("p/in{index}.in"), saved).write(&format!("p/in{index}.out"), clean);
        desk.write(&format!("p/out{index}.in"), clean).write(&format!("p/out{index}.out"), saved);
    }
    for mode in ["tokens", "lines", "exact"] {
        desk.judge(&format!("run p --json --compare {mode} -- cat")).gets("AC");
    }
    desk.write("p/problem.toml", "raw = true\ncompare = 'exact'");
    assert_eq!(desk.judge("run p --json -- cat").each_test("verdict"), ["WA"; 8]);
}

#[test]
fn spacing_matters_as_much_as_the_mode_says() {
    let desk = Desk::new();
    desk.write("p/1.in", "").write("p/1.out", "1 2\n3\n");
    let judge = |printed: &str, mode: &str| desk.judge(&format!("run p --json --compare {mode} -- printf '{printed}'"));
    for printed in [r"1 2  \n3\t\n", r"1 2\n3", r"1 2\r\n3\r\n\n\n"] {
        judge(printed, "tokens").gets("AC");
        judge(printed, "lines").gets("AC");
        judge(printed, "exact").gets("WA").says("only whitespace differs");
    }
    judge(r"1\n2 3", "tokens").gets("AC");
    desk.judge(r"run p --compare lines -- printf '1  2\n3'").exits(1).says("only whitespace differs").says("+ 1··2");
}

#[test]
fn tolerance_and_case_folding_are_optional() {
    let desk = Desk::new();
    desk.write("p/1.in", "").write("p/1.out", "YES 0.5\n");
    desk.judge("run p --json -- echo YES 0.50001").gets("WA");
    desk.judge("run p --json --tolerance 1e-4 -- echo YES 0.50001").gets("AC");
    desk.judge("run p --json --tolerance 1e-4 -- echo yes 0.5").gets("WA");
    desk.write("p/problem.toml", "tolerance = 1e-4\nignore_case = true");
    desk.judge("run p --json -- echo yes 5e-1").gets("AC");
    for word in ["nan", "inf"] {
        desk.judge(&format!("run p --json -- echo yes {word}")).gets("WA");
    }
}

#[test]
fn bytes_that_are_not_text_are_compared_as_bytes_and_shown_escaped() {
    let desk = Desk::new();
    desk.write("p/\x1b[31m.in", b"\xff\0\x1b[2J").write("p/\x1b[31m.out", b"\xff\0\x1b[2J");
    desk.judge("run p --json -- cat").gets("AC");
    let ran = desk.write("p/\x1b[31m.out", b"\xfe\0\x1b[2J").judge("run p --color always -- cat");
    ran.exits(1).says(r"found \xff\x00\x1b[2J").never_says("\x1b[2J").says(r"\x1b[31m");
}

#[test]
fn half_a_test_or_no_test_is_never_a_verdict() {
    Desk::with_sum().write("sum/2.in", "").judge("run sum -- echo 3").exits(2).says("2.in has no expected output");
    Desk::with_sum().write("sum/2.out", "").judge("run sum -- echo 3").exits(2).says("2.out has no input");
    Desk::with_sum().write("sum/input3.txt", "").judge("run sum -- echo 3").exits(2).says("input3.txt has no");
    Desk::new().write("p/notes.txt", "").judge("run p -- echo 3").exits(2).says("has no tests");
    Desk::with_sum().judge("run sum --test 'x*' -- echo 3").exits(2).says("--test x*");
    Desk::with_sum().judge("run absent -- echo 3").exits(2).says("no problem absent");
}

#[test]
fn pairs_are_found_under_many_namings_and_samples_come_first() {
    let desk = Desk::new();
    let pairs = [
        ("10.in", "10.out"),
        ("2.in", "2.ans"),
        ("Test01/t.INP", "Test01/t.OUT"),
        ("input03.txt", "output03.txt"),
        ("input_big.txt", "output_big.txt"),
        ("in/b.txt", "out/b.txt"),
        ("sample-1.in", "sample-1.out"),
    ];
    for (input, answer) in pairs {
        desk.write(&format!("p/{input}"), input).write(&format!("p/{answer}"), input);
    }
    // A contestant's own files, and an archiver's.
    desk.write("p/input.txt", "x")
        .write("p/output.txt", "y")
        .write("p/__MACOSX/._2.in", "")
        .write("p/a.out", "\x7fELF");
    desk.write("p/venv/pyvenv.cfg", "").write("p/venv/x.in", "").write("p/MANIFEST.in", "");
    let names = desk.judge("run p --json -- cat").gets("AC").each_test("name");
    assert_eq!(names, ["sample-1", "2", "03", "10", "b", "big", "Test01/t"]);
}

#[test]
fn settings_are_read_however_they_were_saved() {
    for saved in as_saved("\nTime-Limit = 7\n\nCOMPARE = \"Exact\"\n") {
        let desk = Desk::with_sum();
        desk.write("judge.toml", &saved).judge("run sum -- printf 3").exits(1).says("7 s");
    }
}

#[test]
fn a_fault_in_a_settings_file_names_the_file_the_line_and_the_fix() {
    let cases = [
        ("judge.toml", "\ntime_limt = 1", "judge.toml:2:1", "did you mean `time_limit`"),
        ("judge.toml", "[languages.c]\n\ncompiel = []", "judge.toml:3:1", "did you mean `compile`"),
        ("judge.toml", "[languages.x]\nrun = ['{sorce}']", "judge.toml", "did you mean {source}"),
        ("sum/problem.toml", "compare = 'line'", "problem.toml:1:11", "did you mean `lines`"),
        ("sum/problem.toml", "time_limit = -1", "problem.toml:1:14", "in seconds"),
        ("sum/problem.toml", "memory_limit = '256MB'", "problem.toml:1:16", "expected a number"),
        ("sum/problem.toml", "[[recipe]]\nname = 'a'\nsede = 1", "problem.toml:3:1", "did you mean `seed`"),
    ];
    for (file, text, place, fix) in cases {
        Desk::with_sum().write(file, text).judge("run sum -- echo 3").exits(2).says(place).says(fix);
    }
    let nested = format!("title = {}", "[".repeat(100_000));
    Desk::with_sum().write("sum/problem.toml", nested).judge("run sum -- echo 3").exits(2).says("problem.toml");
}

#[test]
fn a_flag_beats_the_problem_which_beats_the_workspace() {
    let desk = Desk::with_sum();
    desk.judge("run sum -- echo 3").says("2 s, 256 MiB");
    desk.write("judge.toml", "time_limit = 3\nmemory_limit = 100").judge("run sum -- echo 3").says("3 s, 100 MiB");
    desk.write("sum/problem.toml", "time_limit = 4").judge("run sum -- echo 3").says("4 s, 100 MiB");
    desk.judge("run sum --time-limit 0.5 -- echo 3").says("0.5 s, 100 MiB");
}
