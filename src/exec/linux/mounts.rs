//! Builds the read-only root that programs see inside the namespaces.

use std::{
    ffi::CString,
    fs::{self, File},
    io,
    os::unix::{ffi::OsStrExt, fs::symlink},
    path::{Path, PathBuf},
};

use rustix::{
    mount::{MountFlags, MountPropagationFlags, UnmountFlags, mount, mount_bind_recursive, mount_change, unmount},
    process::{chdir, pivot_root},
};

use super::{checked, filter::Pass, step};
use crate::exec::wire::Setup;

const OLD_ROOT: &str = "/.old";
const DEVICES: [&str; 4] = ["/dev/null", "/dev/full", "/dev/random", "/dev/urandom"];
const LINKS: [(&str, &str); 5] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
    // It reads as zeros too, but can't be mapped to hold memory that no process is charged for.
    ("/dev/zero", "full"),
];

pub(super) fn build_root(setup: &Setup) -> io::Result<()> {
    step("making mounts private", mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC))?;
    // Any folder can carry the new root for a moment; after the pivot it shows its own files again.
    step("mounting the root", mount("tmpfs", "/dev", "tmpfs", MountFlags::NOSUID, c"mode=755"))?;
    let old_root = format!("/dev{OLD_ROOT}");
    fs::create_dir(&old_root)?;
    step("pivot_root", pivot_root("/dev", &old_root).and_then(|()| chdir("/")))?;

    for folder in setup.exposure.partial.iter().chain([&setup.scratch, &"/proc".into()]) {
        fs::create_dir_all(folder)?;
    }
    for path in setup.exposure.whole.iter().map(Path::new).chain(DEVICES.map(Path::new)) {
        step(&path.to_string_lossy(), bind(path))?;
    }
    let links = setup.exposure.links.iter().map(|(link, target)| (Path::new(link), Path::new(target)));
    for (link, target) in LINKS.map(|(link, target)| (Path::new(link), Path::new(target))).into_iter().chain(links) {
        if link.symlink_metadata().is_err() && !link.starts_with("/proc") {
            make_parent(link)?;
            symlink(target, link)?;
        }
    }
    let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
    step("mounting /proc", mount("proc", "/proc", "proc", flags, c"hidepid=ptraceable,subset=pid"))?;
    step("leaving the old root", unmount(OLD_ROOT, UnmountFlags::DETACH))?;
    fs::remove_dir(OLD_ROOT)?;
    step("sethostname", rustix::system::sethostname(b"judge"))?;

    let attributes = [libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID, 0, 0, 0];
    // SAFETY: the path is a C string, and `attributes` has the layout and size of `mount_attr`.
    let sealed = unsafe {
        let (root, size) = (c"/".as_ptr(), size_of_val(&attributes));
        libc::syscall(libc::SYS_mount_setattr, libc::AT_FDCWD, root, libc::AT_RECURSIVE, attributes.as_ptr(), size)
    };
    step("making the root read-only", checked(sealed)).map(drop)
}

fn make_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}

fn bind(path: &Path) -> io::Result<()> {
    let mut source = PathBuf::from(OLD_ROOT).into_os_string();
    source.push(path);
    match fs::metadata(&source) {
        Ok(metadata) if metadata.is_dir() => fs::create_dir_all(path)?,
        Ok(_) => _ = make_parent(path).and_then(|()| File::create(path))?,
        // It has gone since the view was planned.
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        Err(error) => return Err(error),
    }
    Ok(mount_bind_recursive(source.as_os_str(), path)?)
}

/// Mounts a new, empty file system, a page larger than `bytes` so that only an overrun fills it.
pub(super) fn mount_scratch(path: &Path, bytes: u64, replace: bool, pass: Pass) -> io::Result<()> {
    let path = CString::new(path.as_os_str().as_bytes())?;
    let size = bytes + rustix::param::page_size() as u64;
    let options = CString::new(format!("size={size},nr_inodes={},mode=777", size / 4096 + 16))?;
    let (path, tmpfs) = (path.as_ptr() as usize, c"tmpfs".as_ptr() as usize);
    let flags = (libc::MS_NOSUID | libc::MS_NODEV | libc::MS_NOATIME) as usize;
    // SAFETY: every pointer is to a C string that outlives the calls.
    unsafe {
        if replace {
            step("umount", pass.call(libc::SYS_umount2, [path, libc::MNT_DETACH as usize, 0, 0, 0]))?;
        }
        step("mount", pass.call(libc::SYS_mount, [tmpfs, path, tmpfs, flags, options.as_ptr() as usize])).map(drop)
    }
}
