//! `judge run --watch`

use std::{
    io::{self, IsTerminal},
    path::{Path, PathBuf},
    sync::mpsc,
    time::Duration,
};

use notify::{Event, RecursiveMode, Watcher};

use super::{Exit, output};
use crate::{
    error::{Context, Error, Result},
    program::is_clutter,
    render::style::{DIM, paint},
    store,
};

/// An editor's save is several changes in quick succession.
const SETTLE: Duration = Duration::from_millis(100);

/// Calls `run` now, and after each change to one of `paths`. It returns only on an error.
pub(super) fn rerun_on_change(paths: &[PathBuf], cache: &Path, mut run: impl FnMut()) -> Result<Exit> {
    let paths: Vec<PathBuf> = paths.iter().map(|path| path.canonicalize().at(path)).collect::<Result<_>>()?;
    let (sender, events) = mpsc::channel::<notify::Result<Event>>();
    let mut watcher = notify::recommended_watcher(sender).map_err(Error::new)?;
    // Many editors save by replacing the file, so it is its folder that is watched.
    let mut folders: Vec<_> = paths
        .iter()
        .map(|path| (path.is_dir(), if path.is_dir() { path } else { path.parent().unwrap_or(path) }))
        .collect();
    folders.sort();
    for (whole, folder) in folders {
        let mode = if whole { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
        watcher.watch(folder, mode).map_err(|error| Error::new(error).about(folder.display()))?;
    }
    let matters = |changed: &PathBuf| {
        let is_ours = changed.starts_with(cache) || is_own_output(changed);
        let inside = |path: &PathBuf| changed.strip_prefix(path).is_ok_and(|rest| !rest.iter().any(is_clutter));
        !is_ours && paths.iter().any(inside)
    };
    loop {
        if io::stdout().is_terminal() {
            output::print_bytes(b"\x1b[2J\x1b[H");
        }
        run();
        output::note(paint(DIM, "watching for changes; Ctrl-C ends"));
        while !events
            .recv()
            .map_err(Error::new)?
            .is_ok_and(|event| !event.kind.is_access() && event.paths.iter().any(matters))
        {}
        std::thread::sleep(SETTLE);
        events.try_iter().for_each(drop);
    }
}

/// Output that is redirected into the problem's folder must not set off another run.
fn is_own_output(path: &Path) -> bool {
    let stamp = store::stamp(path);
    stamp.is_some()
        && ["/dev/stdout", "/dev/stderr"]
            .iter()
            .any(|stream| store::stamp(Path::new(stream)).map(|own| own[0]) == stamp.map(|file| file[0]))
}
