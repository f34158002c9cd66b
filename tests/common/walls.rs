//! Runs the judge under each sandbox, as root and as an ordinary user.

use std::{
    fs,
    os::unix::process::CommandExt,
    path::PathBuf,
    process::{self, Command},
    sync::OnceLock,
};

use super::{CHECKOUT, Desk, JUDGE, Ran, available};

const NOBODY: u32 = 65534;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walls {
    /// What the report must call the sandbox.
    pub name: &'static str,
    /// What the kernel is made to refuse; see `refuse.c`.
    pub refused: &'static str,
    /// Root has the judge run as an ordinary user.
    pub demoted: bool,
}

impl Walls {
    pub const OFF: Self = Self { name: "off", refused: "", demoted: false };

    /// Each sandbox that this machine can provide, for the current user.
    pub fn for_this_user() -> Vec<Self> {
        static FOUND: OnceLock<Vec<Walls>> = OnceLock::new();
        FOUND.get_or_init(|| Self::working(false)).clone()
    }

    /// Those, and the portable runner.
    pub fn every_runner() -> impl Iterator<Item = Self> {
        Self::for_this_user().into_iter().chain([Self::OFF])
    }

    /// Under root, the same again for an ordinary user.
    pub fn all() -> Vec<Self> {
        static FOUND: OnceLock<Vec<Walls>> = OnceLock::new();
        let demoted =
            FOUND.get_or_init(|| if rustix::process::geteuid().is_root() { Self::working(true) } else { Vec::new() });
        [&Self::for_this_user()[..], demoted].concat()
    }

    fn working(demoted: bool) -> Vec<Self> {
        let works = |walls: &Self| {
            let ran = Ran::of(&mut walls.command(&Desk::with_sum(), "run sum --json -- true"));
            available(
                ran.stdout.contains(&format!(r#""sandbox":"{}""#, walls.name)),
                &format!("{walls:?}: {}", ran.text()),
            )
        };
        [("namespaces", ""), ("landlock", "n")]
            .map(|(name, refused)| Self { name, refused, demoted })
            .into_iter()
            .filter(works)
            .collect()
    }

    /// An ordinary user is given the desk, and copies of the executables, which may lie out of reach.
    pub fn command(&self, desk: &Desk, line: &str) -> Command {
        let mut words = shlex::split(line).unwrap();
        if self.name == "off" && self.refused.is_empty() {
            words.splice(0..0, ["--sandbox".into(), "off".into()]);
        }
        let reachable = |path: PathBuf| {
            let copy = desk.root().join(path.file_name().unwrap());
            // Another process copies it: a descriptor open for writing here could leak into a fork.
            if self.demoted && !copy.exists() {
                assert!(Command::new("cp").arg(&path).arg(&copy).status().unwrap().success());
            }
            if self.demoted { copy } else { path }
        };
        let mut command = Command::new(reachable(refuser()));
        command.arg(self.refused).arg(reachable(JUDGE.into())).args(words);
        command.current_dir(desk.path("")).env("JUDGE_CACHE", desk.cache()).stdin(process::Stdio::null());
        if self.demoted {
            assert!(
                Command::new("chown")
                    .args(["-R", &format!("{NOBODY}:{NOBODY}")])
                    .arg(desk.root())
                    .status()
                    .unwrap()
                    .success()
            );
            command.uid(NOBODY).gid(NOBODY).env("HOME", desk.root()).env("PATH", "/usr/local/bin:/usr/bin:/bin");
        }
        command
    }

    /// Runs `judge run … --json`, and checks that these walls were in force.
    #[track_caller]
    pub fn run(&self, desk: &Desk, line: &str) -> Ran {
        let ran = Ran::of(self.command(desk, &format!("run --json {line}")).env("PRIVATE_TOKEN", "private"));
        assert_eq!(ran.json()["sandbox"], self.name);
        println!("{self:?}: {line}");
        ran
    }
}

fn refuser() -> PathBuf {
    static BUILT: OnceLock<PathBuf> = OnceLock::new();
    let build = || {
        let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR"));
        let own = folder.join(format!("refuse-{}", process::id()));
        assert!(
            Command::new("cc")
                .arg(format!("{CHECKOUT}/tests/common/refuse.c"))
                .arg("-o")
                .arg(&own)
                .status()
                .unwrap()
                .success()
        );
        fs::rename(own, folder.join("refuse")).unwrap();
        folder.join("refuse")
    };
    BUILT.get_or_init(build).clone()
}

/// The ids of the living processes with this name.
pub fn processes_named(name: &str) -> Vec<i32> {
    let pids = fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    let stat = |pid: &i32| fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
    pids.filter(|pid| stat(pid).split_once(&format!("({name}) ")).is_some_and(|(_, rest)| !rest.starts_with('Z')))
        .collect()
}

pub fn parent_of(pid: i32) -> i32 {
    let stat = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap();
    stat.rsplit_once(") ").unwrap().1.split(' ').nth(1).unwrap().parse().unwrap()
}

/// A process name that no other test uses.
pub fn unique_name(desk: &Desk) -> String {
    format!("t{}", &desk.root().file_name().unwrap().to_str().unwrap()[1..])
}
