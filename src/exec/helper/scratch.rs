//! The folder that a program may write in. Most programs never do, so it is replaced only when used.

use std::{
    fs::{self, File, Permissions},
    io,
    os::{
        fd::OwnedFd,
        unix::fs::{MetadataExt, PermissionsExt},
    },
    path::{Path, PathBuf},
    thread,
    time::Duration,
};

use walkdir::WalkDir;

use super::usage::numbered_entries;
use crate::exec::{Isolation, wire::Setup};

/// What an empty file or a folder is charged, so that their number is capped too.
const ENTRY_BYTES: u64 = 4096;

pub(super) struct Scratch {
    pub folder: File,
    path: PathBuf,
    pub cap: u64,
    /// The kernel applies the cap, because the folder is a file system of that size.
    self_limiting: bool,
    untouched: [i64; 4],
}

impl Scratch {
    pub fn new(folder: OwnedFd, setup: &Setup, cap: u64) -> io::Result<Self> {
        let folder = File::from(folder);
        let self_limiting = setup.isolation == Isolation::Namespaces;
        Ok(Self { untouched: stamp(&folder)?, folder, path: setup.scratch.clone().into(), cap, self_limiting })
    }

    pub fn is_used(&self) -> bool {
        stamp(&self.folder).ok() != Some(self.untouched)
    }

    /// Whether more than the cap is stored, counting deleted files that `processes` hold open.
    pub fn is_over_cap(&self, processes: &[i32]) -> bool {
        if !self.is_used() {
            return false;
        }
        if self.self_limiting {
            return rustix::fs::fstatvfs(&self.folder).is_ok_and(|space| space.f_bavail == 0 || space.f_favail == 0);
        }
        let named = WalkDir::new(&self.path).min_depth(1).into_iter().map(|entry| {
            // A folder that can't be measured could hold anything.
            let denied =
                |error: walkdir::Error| error.io_error().is_some_and(|e| e.kind() == io::ErrorKind::PermissionDenied);
            match entry.and_then(|entry| entry.metadata()) {
                Ok(metadata) => metadata.len().max(ENTRY_BYTES),
                Err(error) => u64::from(denied(error)) * u64::MAX,
            }
        });
        let device = self.folder.metadata().map(|metadata| metadata.dev()).ok();
        let deleted = processes.iter().flat_map(|pid| {
            let open = numbered_entries(format!("/proc/{pid}/fd"));
            open.filter_map(move |fd| fs::metadata(format!("/proc/{pid}/fd/{fd}")).ok())
                .filter(|file| file.nlink() == 0 && Some(file.dev()) == device)
                .map(|file| file.len())
        });
        let mut total = 0u64;
        named.chain(deleted).any(|bytes| {
            total = total.saturating_add(bytes);
            total > self.cap
        })
    }
}

fn stamp(folder: &File) -> io::Result<[i64; 4]> {
    let metadata = folder.metadata()?;
    Ok([metadata.mtime(), metadata.ctime(), metadata.ctime_nsec(), metadata.mode().into()])
}

pub(in crate::exec) fn empty_folder(path: &Path, remove_folder: fn(&Path) -> io::Result<()>) -> io::Result<()> {
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() { remove_folder(&entry.path())? } else { fs::remove_file(entry.path())? }
    }
    Ok(())
}

pub(super) fn remove_tree(path: &Path) -> io::Result<()> {
    fs::remove_dir_all(path).or_else(|_| {
        // A program can make a folder that even its owner may not enter.
        fs::set_permissions(path, Permissions::from_mode(0o700))?;
        empty_folder(path, remove_tree)?;
        fs::remove_dir(path)
    })
}

pub(super) fn remove_folder(path: &Path) {
    if remove_tree(path).is_err() && path.exists() {
        // The judge may have been putting a file there.
        thread::sleep(Duration::from_millis(20));
        let _ = remove_tree(path);
    }
}
