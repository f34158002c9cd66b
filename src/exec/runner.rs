//! Chooses the sandbox, and keeps a pool of helpers.

use std::{
    net::Shutdown,
    os::{
        fd::OwnedFd,
        unix::{net::UnixStream, process::CommandExt},
    },
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::{
        Arc, Mutex, OnceLock, RwLock, Weak,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    thread,
};

use super::{
    Cell, Isolation, Profile, Sandbox, View, helper,
    view::Secrets,
    wire::{self, Setup},
};
use crate::error::{Context, Error, Kind, Result, bail};

const TRIES: usize = 3;

/// Every helper of this process, so that Ctrl-C can reach them.
static SOCKETS: Mutex<Vec<Weak<UnixStream>>> = Mutex::new(Vec::new());
static STOPPING: AtomicBool = AtomicBool::new(false);

/// Has every helper kill its program and leave, and waits until it has. Runs that are under way or
/// start later never return, so the process must exit next.
pub(crate) fn stop_all_helpers() {
    STOPPING.store(true, Relaxed);
    let registry = SOCKETS.lock().unwrap();
    let sockets: Vec<_> = registry.iter().filter_map(Weak::upgrade).collect();
    for socket in &sockets {
        let _ = socket.shutdown(Shutdown::Write);
    }
    for socket in sockets {
        let _ = socket.set_read_timeout(Some(std::time::Duration::from_secs(2)));
        let _ = std::io::copy(&mut &*socket, &mut std::io::sink());
    }
    // No helper may start from now on.
    std::mem::forget(registry);
}

pub(crate) struct Runner {
    sandbox: Sandbox,
    /// The executable that serves as a helper. Without one, a thread does, and there is no sandbox.
    helper: Option<PathBuf>,
    /// Holds scratch folders, unless they have a mount namespace to live in.
    temp: PathBuf,
    secrets: RwLock<Secrets>,
    /// The sandbox in force, and why each better one is not.
    choice: OnceLock<(Isolation, Vec<String>)>,
    /// The least recently used first.
    idle: Mutex<Vec<Cell>>,
    most_idle: usize,
    children: Mutex<Vec<Child>>,
    started: AtomicUsize,
}

impl Runner {
    pub fn new(sandbox: Sandbox, helper: Option<PathBuf>, temp: PathBuf, jobs: usize) -> Self {
        Self {
            sandbox,
            helper,
            temp,
            secrets: RwLock::default(),
            choice: OnceLock::new(),
            idle: Mutex::default(),
            // A stress run uses a generator, a validator, two solutions and a checker on each job.
            most_idle: jobs * 6,
            children: Mutex::default(),
            started: AtomicUsize::new(0),
        }
    }

    /// Leaves a canonical path out of any wider folder that later views expose.
    pub fn hide(&self, path: PathBuf) {
        self.secrets.write().unwrap().hidden.insert(path);
    }

    /// Keeps canonical paths out of all later views.
    pub fn forbid(&self, paths: &[PathBuf]) {
        let mut secrets = self.secrets.write().unwrap();
        for path in paths {
            if secrets.forbidden.insert(path.clone()) {
                secrets.hidden.insert(path.clone());
            }
        }
    }

    pub fn forbids(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|path| self.secrets.read().unwrap().forbids(&path))
    }

    pub fn view(&self, paths: &[PathBuf], profile: Profile) -> Arc<View> {
        Arc::new(View::new(paths, profile, &self.secrets.read().unwrap()))
    }

    /// The sandbox in force. It is an error if one is required and none works.
    pub fn isolation(&self) -> Result<Isolation> {
        let (isolation, refusals) = self.choice();
        if *isolation == Isolation::Off && (self.sandbox == Sandbox::Required || self.counts_on_landlock()) {
            bail!(
                "a sandbox is required, and none works here ({}); to run code that you trust without one, pass --sandbox off",
                refusals.join("; ")
            );
        }
        Ok(*isolation)
    }

    /// Why each sandbox that is better than the one in force can't be had.
    pub fn refusals(&self) -> &[String] {
        &self.choice().1
    }

    /// Whether programs will be contained. Unlike [`Self::isolation`], it seldom starts a helper:
    /// where Landlock is there to fall back on, the first run can find out which sandbox it gets.
    pub fn contains(&self) -> Result<bool> {
        Ok(self.counts_on_landlock() || self.isolation()? != Isolation::Off)
    }

    fn counts_on_landlock(&self) -> bool {
        #[cfg(target_os = "linux")]
        let available = super::linux::has_landlock();
        #[cfg(not(target_os = "linux"))]
        let available = false;
        available && self.sandbox != Sandbox::Off && self.helper.is_some()
    }

    fn choice(&self) -> &(Isolation, Vec<String>) {
        self.choice.get_or_init(|| self.choose(&self.view(&[], Profile::Threads)))
    }

    /// Tries each sandbox on a view, and keeps the helper that works.
    fn choose(&self, view: &Arc<View>) -> (Isolation, Vec<String>) {
        let mut refusals = Vec::new();
        for isolation in
            [Isolation::Namespaces, Isolation::Landlock].into_iter().filter(|_| self.sandbox != Sandbox::Off)
        {
            match with_retries(|| self.start_helper(view, isolation)) {
                Ok(cell) => {
                    self.put_idle(cell);
                    return (isolation, refusals);
                }
                Err(error) => refusals.push(format!("{isolation}: {error}")),
            }
        }
        (Isolation::Off, refusals)
    }

    /// Lends `work` a helper with an empty scratch folder. If the helper dies, `work` starts again
    /// with another.
    pub fn with_cell<T>(
        &self,
        view: &Arc<View>,
        scratch_bytes: u64,
        mut work: impl FnMut(&mut Cell) -> Result<T>,
    ) -> Result<T> {
        self.choice.get_or_init(|| self.choose(view));
        let mut may_reuse = true;
        with_retries(|| {
            // What killed one helper may have killed the idle ones too.
            let idle = std::mem::take(&mut may_reuse).then(|| self.take_idle(view)).flatten();
            let mut cell = match idle {
                Some(cell) => cell,
                None => self.start_helper(view, self.isolation()?)?,
            };
            cell.prepare(scratch_bytes)?;
            let result = work(&mut cell)?;
            self.put_idle(cell);
            Ok(result)
        })
    }

    fn take_idle(&self, view: &Arc<View>) -> Option<Cell> {
        let mut idle = self.idle.lock().unwrap();
        let place = idle.iter().rposition(|cell| cell.view == *view)?;
        Some(idle.remove(place))
    }

    fn put_idle(&self, cell: Cell) {
        let mut idle = self.idle.lock().unwrap();
        if cell.is_reusable() {
            idle.push(cell);
        }
        if idle.len() > self.most_idle {
            idle.remove(0);
        }
    }

    fn start_helper(&self, view: &Arc<View>, isolation: Isolation) -> Result<Cell> {
        let (ours, theirs) = UnixStream::pair().doing("starting a helper")?;
        let socket = Arc::new(ours);
        let mut sockets = SOCKETS.lock().unwrap();
        sockets.retain(|socket| socket.strong_count() > 0);
        sockets.push(Arc::downgrade(&socket));
        drop(sockets);

        match &self.helper {
            Some(executable) => {
                let mut command = Command::new(executable);
                command.arg0("judge").arg(helper::ARGUMENT).env_clear().process_group(0);
                command.stdin(OwnedFd::from(theirs)).stdout(Stdio::null()).stderr(Stdio::null());
                let child = command.spawn().at(executable)?;
                let mut children = self.children.lock().unwrap();
                children.retain_mut(|child| matches!(child.try_wait(), Ok(None)));
                children.push(child);
            }
            None if isolation == Isolation::Off => _ = thread::spawn(move || helper::serve_on_thread(&theirs)),
            None => bail!("no helper: call judge::enter_helper() first in main, or give the judge binary's path"),
        }
        let scratch = match isolation {
            Isolation::Namespaces => PathBuf::from("/.scratch"),
            _ => self.temp.join(format!("scratch-{}", self.started.fetch_add(1, Relaxed))),
        };
        let exposure = view.exposure.clone();
        let setup = Setup { isolation, profile: view.profile, exposure, scratch: scratch.clone().into() };
        wire::send(&socket, &setup, &[]).map_err(helper_died)?;
        Cell::connect(socket, view.clone(), isolation, scratch)
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.idle.get_mut().unwrap().clear();
        for child in self.children.get_mut().unwrap() {
            let _ = child.wait();
        }
    }
}

/// An interrupted run must not be reported, retried or stored.
pub(super) fn halt_if_stopping() {
    while STOPPING.load(Relaxed) {
        thread::park();
    }
}

pub(super) fn helper_died(cause: std::io::Error) -> Error {
    halt_if_stopping();
    Error::of_kind(Kind::Disturbed, format_args!("the judge's helper process died ({})", cause.kind()))
}

fn with_retries<T>(mut work: impl FnMut() -> Result<T>) -> Result<T> {
    for _ in 1..TRIES {
        match work() {
            Err(error) if error.kind() == Kind::Disturbed => {}
            result => return result,
        }
    }
    // An outer `with_cell` must not multiply the tries.
    work().map_err(|error| if error.kind() == Kind::Disturbed { Error::new(error) } else { error })
}
