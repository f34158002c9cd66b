//! A workspace to grade in, and a browser to open its reports.

use std::{path::Path, process::Command};

use super::{Desk, Ran};

/// Shell scripts need no build, which keeps a class of them quick.
pub const SHELL: &str = "[languages.shell]\nextensions = [\"sh\"]\nrun = [\"sh\", \"{source}\"]\n";
pub const SUM: &str = "read a b; echo $((a + b))\n";
pub const PRODUCT: &str = "read a b; echo $((a * b))\n";

/// The problems `sum` and `product`, each with a sample and two hidden tests. Both answer 4 to the
/// first hidden test.
pub fn workspace() -> Desk {
    let desk = Desk::new();
    desk.write("judge.toml", SHELL);
    for (name, a, b) in [("sample-1", 1, 2), ("secret-twins", 2, 2), ("secret-large", 731_001, 19)] {
        for (problem, answer) in [("sum", a + b), ("product", a * b)] {
            desk.write(&format!("problems/{problem}/tests/{name}.in"), format!("{a} {b}\n"));
            desk.write(&format!("problems/{problem}/tests/{name}.out"), format!("{answer}\n"));
        }
    }
    desk
}

/// The lines of `out/results.csv`.
pub fn marks(desk: &Desk) -> Vec<String> {
    desk.read("out/results.csv").strip_prefix('\u{feff}').unwrap().lines().map(String::from).collect()
}

/// A page's document, once Chromium has run its scripts.
pub fn browse(page: &Path) -> String {
    let profile = tempfile::tempdir().unwrap();
    let mut chromium = Command::new("chromium");
    chromium.args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync", "--dump-dom"]);
    chromium.args(["--disable-background-networking", "--disable-component-update"]);
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", profile.path().display())).arg(page);
    Ran::of(&mut chromium).exits(0).stdout.clone()
}
