//! Compiles in the sandbox, once for each distinct source and toolchain.

use std::{
    ffi::OsString,
    fs::{self, Permissions},
    io::Read,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    sync::Arc,
};

use walkdir::WalkDir;

use super::{
    Program, Workshop, command, ending,
    layout::Layout,
    plan::{Compilation, Plan},
    template,
};
use crate::{
    config::Language,
    error::{Context, Error, Kind, Result, bail},
    exec::{Exceeded, Launch, Profile, no_input},
    model::{MIB, Source},
    store::Shelf,
    text,
};

/// The most that a compiler may write.
const BUILD_BYTES: u64 = 512 * MIB;

/// What a compiler says when the machine has killed one of its processes, or filled its disk.
const MACHINE_TROUBLE: [&str; 4] =
    ["Killed signal terminated", "terminated with signal 9", "(SIGKILL)", "No space left on device"];

/// What the compiler said, escaped.
#[derive(Clone, Debug)]
pub(crate) struct CompileError(pub String);

/// A program, or the contestant's own failure to have one.
pub(crate) type Built = Result<Program, CompileError>;

impl Workshop {
    pub fn build(&self, plan: &Plan) -> Result<Built> {
        let compilation = match plan {
            Plan::Ready(program) => return Ok(Ok(program.clone())),
            Plan::Compile(compilation) => compilation,
        };
        let built = self.build_cached(compilation)?;
        if built.is_err() {
            // Before blaming the contestant, see that the toolchain can build anything at all.
            self.hello(&compilation.language)?;
        }
        Ok(built)
    }

    /// Builds a program of the problem's own, which must compile.
    pub fn build_tool(&self, source: &Source) -> Result<Program> {
        self.build(&self.plan_source(source, Vec::new())?)?.map_err(|error| error.into_error(&source.label))
    }

    /// Builds the language's own sample program, if it has one.
    pub fn hello(&self, language: &Arc<Language>) -> Result<Option<Program>> {
        if language.hello.is_empty() {
            return Ok(None);
        }
        let (toolchains, layout) = (vec![self.toolchain(language)?], Layout::of_text(&language.hello, language));
        let hello = self.compilation("hello", language.clone(), toolchains, layout, Vec::new())?;
        self.build_cached(&hello)?.map(Some).map_err(|CompileError(said)| {
            let message = format!("{} can't build even a trivial program here:\n{said}", language.name);
            Error::of_kind(Kind::MissingToolchain, message)
        })
    }

    fn build_cached(&self, compilation: &Compilation) -> Result<Built> {
        let lock = self.building.lock().unwrap().entry(compilation.key.clone()).or_default().clone();
        let _alone = lock.lock();
        let folder = match self.store.find(Shelf::Builds, &compilation.key) {
            Some(folder) => folder,
            // Compilers seldom come near their limit.
            None => match self.gate.pass(self.compile_limits.memory_bytes / 2, || self.compile_quickly(compilation))? {
                Ok(folder) => folder,
                Err(error) => return Ok(Err(error)),
            },
        };
        let (argv, env) = self.invocation(compilation, &compilation.language.run, &folder)?;
        let mut paths = compilation.toolchain_paths();
        paths.extend(compilation.allowed.iter().cloned().chain([folder.clone()]));
        let profile = if compilation.language.processes { Profile::Processes } else { Profile::Threads };
        Ok(Ok(Program {
            label: compilation.label.clone(),
            language: Some(compilation.language.clone()),
            note: compilation.note(),
            runner: self.runner.clone(),
            view: self.runner.view(&paths, profile),
            argv,
            env,
            build: Some(folder),
            alias: compilation.alias(),
        }))
    }

    /// A command's words and variables, with all but the memory placeholders filled.
    fn invocation(
        &self,
        compilation: &Compilation,
        command: &[String],
        build: &Path,
    ) -> Result<(Vec<OsString>, command::Environment)> {
        let fill = |word: &String| template::with_files(word, &compilation.layout, build);
        let mut argv: Vec<_> = command.iter().flat_map(fill).collect();
        if let Some(tool) = compilation.toolchains.iter().find_map(|toolchain| toolchain.tools.get(&command[0])) {
            argv[0] = tool.into();
        }
        let own = compilation.language.env.iter().map(|(name, value)| (name.into(), fill(value).join(" ".as_ref())));
        Ok((argv, self.environment(&compilation.toolchains, own.collect())?))
    }

    /// `headers` is a folder to search after all others that the command names.
    pub(super) fn compile(
        &self,
        compilation: &Compilation,
        headers: Option<&Path>,
    ) -> Result<Result<PathBuf, CompileError>> {
        let mut paths = compilation.toolchain_paths();
        paths.extend(headers.map(Path::to_owned));
        let view = self.runner.view(&paths, Profile::Build);
        let (limits, input) = (self.compile_limits, no_input()?);
        let mut retried = false;
        self.runner.with_cell(&view, BUILD_BYTES, |cell| {
            cell.make_folder("lib")?;
            for (name, bytes) in &compilation.layout.files {
                cell.put(name, &bytes[..])?;
            }
            if !compilation.language.compile.is_empty() {
                let (argv, env) = self.invocation(compilation, &compilation.language.compile, Path::new("."))?;
                let argv = argv.iter().map(|word| template::with_memory(word, limits.memory_bytes));
                let argv = argv.chain(headers.into_iter().flat_map(|folder| ["-I".into(), folder.into()])).collect();
                let mut running = cell.start(Launch { argv, env, limits, in_conversation: false }, input.fd()?)?;
                let mut said = Vec::new();
                running.by_ref().take(8 << 10).read_to_end(&mut said).doing("reading the compiler's output")?;
                let outcome = running.finish()?;
                if outcome.exceeded == Some(Exceeded::Patience) {
                    bail!("the machine is too busy to compile {}", compilation.label);
                }
                if !outcome.succeeded() {
                    said.extend(&outcome.stderr);
                    let mut said = text::escape_prose(said);
                    if outcome.exceeded.is_none() && MACHINE_TROUBLE.iter().any(|words| said.contains(words)) {
                        // The source may only be quoting these words. Then it fails alike again,
                        // while a build's worth of bytes can still be written.
                        if !std::mem::replace(&mut retried, true) {
                            return Err(Error::of_kind(Kind::Disturbed, said));
                        }
                        cell.put("room", std::io::repeat(0).take(16 * MIB)).map_err(|error| error.about("building"))?;
                    }
                    if outcome.exit_code().is_none() || said.is_empty() {
                        said = format!("the compiler {}\n{said}", ending::describe(&outcome, limits));
                    }
                    return Ok(Err(compilation.error(said.trim_end())));
                }
            }
            if let Some(fault) = &compilation.layout.fault {
                return Ok(Err(compilation.error(fault)));
            }
            self.store.insert(Shelf::Builds, &compilation.key, |folder| copy_build(cell.scratch(), folder)).map(Ok)
        })
    }
}

impl Compilation {
    fn toolchain_paths(&self) -> Vec<PathBuf> {
        self.toolchains.iter().flat_map(|toolchain| toolchain.paths.iter().cloned()).collect()
    }

    fn note(&self) -> Option<String> {
        self.layout.mended.then(|| {
            "the source is not UTF-8, so its other bytes were replaced; save it as UTF-8 if it prints them".into()
        })
    }

    fn alias(&self) -> Option<String> {
        let own_files = self.layout.files.iter().filter(|(name, _)| name.starts_with("src/"));
        (own_files.count() == 1 && !self.layout.entry.is_empty()).then(|| self.layout.entry.clone())
    }

    fn error(&self, said: &str) -> CompileError {
        let said = self.alias().map_or(said.to_owned(), |alias| said.replace(&alias, &text::escape_line(&self.label)));
        CompileError(self.note().map_or(said.clone(), |note| format!("{said}\n({note})")))
    }
}

impl CompileError {
    /// For a program that has to compile.
    pub fn into_error(self, label: &str) -> Error {
        Error::new(format_args!("{label} does not compile:\n{}", self.0))
    }
}

/// Keeps regular files only. Programs may run as another user, so all can read and run them; the
/// cache's own folders are private.
fn copy_build(scratch: &Path, folder: &Path) -> Result<()> {
    for entry in WalkDir::new(scratch) {
        let entry = entry.doing("reading the build")?;
        let copy = folder.join(entry.relative_path());
        if entry.depth() == 0 || entry.file_type().is_dir() {
            fs::create_dir(&copy).at(&copy)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), &copy).at(&copy)?;
        } else {
            continue;
        }
        fs::set_permissions(&copy, Permissions::from_mode(0o755)).at(&copy)?;
    }
    Ok(())
}
