//! The little that the judge needs from an executable's headers.

use std::{
    fs,
    path::{Path, PathBuf},
};

use elf::{ElfStream, abi, endian::AnyEndian};

fn open(path: &Path) -> Option<ElfStream<AnyEndian, fs::File>> {
    ElfStream::open_stream(fs::File::open(path).ok()?).ok()
}

/// The memory that its global variables ask for.
pub(super) fn static_bytes(path: &Path) -> Option<u64> {
    open(path)?.segments().iter().filter(|segment| segment.p_type == abi::PT_LOAD).map(|segment| segment.p_memsz).max()
}

/// The shared libraries that it finds through its own search path, and those that they find so.
pub(super) fn private_libraries(executable: &Path) -> Vec<PathBuf> {
    let mut found: Vec<PathBuf> = executable.canonicalize().into_iter().collect();
    let mut folders = Vec::new();
    let mut next = 0;
    while let Some(file) = found.get(next).cloned().filter(|_| next < 256) {
        next += 1;
        let origin = file.parent().unwrap_or(&file).to_string_lossy();
        let (needed, search_paths) = dynamic_strings(&file).unwrap_or_default();
        let expand = |folder: &str| PathBuf::from(folder.replace("${ORIGIN}", &origin).replace("$ORIGIN", &origin));
        folders.extend(search_paths.iter().flat_map(|paths| paths.split(':')).map(expand));
        for name in needed {
            // A stranger's executable could name any file, so only real libraries are exposed.
            let is_library = |path: &PathBuf| {
                path.is_absolute() && path.is_file() && open(path).is_some_and(|file| file.ehdr.e_type == abi::ET_DYN)
            };
            let library = folders.iter().map(|folder| folder.join(&name)).chain([name.clone().into()]).find(is_library);
            found.extend(library.filter(|library| !found.contains(library)));
        }
    }
    found
}

/// The libraries that it needs, and its search paths.
fn dynamic_strings(path: &Path) -> Option<(Vec<String>, Vec<String>)> {
    let mut file = open(path)?;
    let entries: Vec<_> = file.dynamic().ok()??.iter().collect();
    let (_, strings) = file.dynamic_symbol_table().ok()??;
    let tagged = |tags: &[i64]| {
        let entries = entries.iter().filter(|entry| tags.contains(&entry.d_tag));
        entries.filter_map(|entry| Some(strings.get(entry.d_val() as usize).ok()?.to_owned())).collect()
    };
    Some((tagged(&[abi::DT_NEEDED]), tagged(&[abi::DT_RPATH, abi::DT_RUNPATH])))
}
