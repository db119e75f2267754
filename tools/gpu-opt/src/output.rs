//! An output file that changes only when the run succeeds.

use gpu_opt_mlir::driver::remove_on_signal;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Seek, Write};
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::{Path, PathBuf};
use std::{env, process};

pub enum Output {
    /// A device, a pipe or an inherited descriptor, which has no contents to protect.
    Stream(File),
    /// A regular file, present or not. The draft appears with the first byte, so that a run killed
    /// before it prints leaves nothing behind.
    File { path: PathBuf, old: Option<Box<Metadata>>, draft: Option<Draft> },
}

impl Output {
    /// Fails now, not after the passes, if `path` cannot be written.
    pub fn open(path: &Path) -> io::Result<Self> {
        let old = match fs::metadata(path) {
            Err(problem) if problem.kind() == ErrorKind::NotFound => None,
            found => Some(Box::new(found?)),
        };
        let is_stream = old.as_ref().is_some_and(|old| !old.is_file());
        let Some(path) = follow_links(path).filter(|_| !is_stream) else {
            return File::options().append(true).open(path).map(Self::Stream);
        };
        match old {
            Some(_) => drop(File::options().write(true).open(&path)?),
            None => drop(Draft::create(&path, false)?),
        }
        Ok(Self::File { path, old, draft: None })
    }

    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file()?.write_all(bytes)
    }

    /// Puts what was written in place. Dropping `self` instead discards it.
    pub fn keep(mut self) -> io::Result<()> {
        self.file()?;
        let Self::File { path, draft: Some(draft), old } = &mut self else { return Ok(()) };
        if let Some(old) = old {
            // Only root may give a file away, and not every file system has modes.
            let _ = fchown(&draft.file, Some(old.uid()), Some(old.gid()))
                .or_else(|_| fchown(&draft.file, None, Some(old.gid())));
            let _ = draft.file.set_permissions(old.permissions());
        }
        // A file that is a mount point, or in a read-only directory, can only be overwritten.
        fs::rename(&draft.path, &*path).or_else(|_| {
            draft.file.rewind()?;
            io::copy(&mut draft.file, &mut File::create(path)?).map(drop)
        })
    }

    fn file(&mut self) -> io::Result<&mut File> {
        match self {
            Self::Stream(file) | Self::File { draft: Some(Draft { file, .. }), .. } => Ok(file),
            Self::File { path, old, draft } => {
                Ok(&mut draft.insert(Draft::create(path, old.is_some())?).file)
            }
        }
    }
}

/// The name that `path` leads to, which need not exist. `None` if it leads to an open descriptor,
/// as `/dev/stdout` does: whoever opened that would not see a new file.
fn follow_links(path: &Path) -> Option<PathBuf> {
    let mut path = path.to_owned();
    // `Output::open` has already failed on a cycle.
    while let Ok(target) = fs::read_link(&path) {
        path.pop();
        if path.canonicalize().is_ok_and(|directory| directory.starts_with("/proc")) {
            return None;
        }
        path.push(target);
    }
    Some(path)
}

/// A temporary file that is deleted unless it has been renamed.
pub struct Draft {
    path: PathBuf,
    file: File,
}

impl Draft {
    fn create(target: &Path, target_exists: bool) -> io::Result<Self> {
        let directory = target.parent().ok_or(ErrorKind::NotFound)?;
        if target_exists {
            // Its contents may be private, and its directory read-only.
            Self::create_in(directory, 0o600).or_else(|_| Self::create_in(&env::temp_dir(), 0o600))
        } else {
            Self::create_in(directory, 0o666)
        }
    }

    fn create_in(directory: &Path, mode: u32) -> io::Result<Self> {
        let mut attempt = 0;
        loop {
            let path = directory.join(format!(".gpu-opt-{}-{attempt}.tmp", process::id()));
            match File::options().read(true).write(true).create_new(true).mode(mode).open(&path) {
                Ok(file) => {
                    remove_on_signal(&path);
                    return Ok(Self { path, file });
                }
                Err(problem) if problem.kind() == ErrorKind::AlreadyExists => attempt += 1,
                Err(problem) => return Err(problem),
            }
        }
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
