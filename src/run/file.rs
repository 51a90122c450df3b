//! The one way to write a file: beside it first, and then renamed over it. So whenever the process
//! dies, the file is whole, as it was or as it should be.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

use tempfile::NamedTempFile;

/// Symbolic links followed from one path, as on Linux.
const MAX_LINKS: usize = 40;

/// The drafts that are being written.
static DRAFTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// The files that have been read, each with the thread that read it.
static INPUTS: Mutex<Vec<(PathBuf, ThreadId)>> = Mutex::new(Vec::new());

/// What a finished write must outlive.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Survives {
    TheProcess,
    /// The file and its folder are synced, which takes some milliseconds.
    APowerCut,
}

fn drafts() -> MutexGuard<'static, Vec<PathBuf>> {
    DRAFTS.lock().unwrap_or_else(PoisonError::into_inner)
}

fn inputs() -> MutexGuard<'static, Vec<(PathBuf, ThreadId)>> {
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The file that the path leads to, so that replacing it keeps a symbolic link; and its folder.
fn target(path: &Path) -> io::Result<(PathBuf, PathBuf)> {
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let chain = std::iter::successors(Some(std::path::absolute(path)?), next);
    let file = chain.take(MAX_LINKS).last().expect("the chain starts with the path");
    let folder = file.parent().ok_or(ErrorKind::IsADirectory)?.to_path_buf();
    Ok((file, folder))
}

/// A new file beside the target, with the permissions that the target has or would get.
fn draft(target: &Path, folder: &Path) -> io::Result<NamedTempFile> {
    let create = |path: &Path| File::create_new(path);
    let draft = tempfile::Builder::new().prefix(".boardsat-").make_in(folder, create)?;
    if let Ok(existing) = fs::metadata(target) {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    Ok(draft)
}

/// Notes that the file is an input, which no output should replace.
pub fn protect(path: &Path) {
    inputs().extend(path.canonicalize().map(|file| (file, thread::current().id())));
}

/// This thread's command has ended, and a later one in the process may replace what it read.
pub fn release_inputs() {
    inputs().retain(|input| input.1 != thread::current().id());
}

/// Whether this process has read any input.
pub fn has_inputs() -> bool {
    !inputs().is_empty()
}

pub fn is_protected(path: &Path) -> bool {
    path.canonicalize().is_ok_and(|file| inputs().iter().any(|input| input.0 == file))
}

/// Fails if the file could not be replaced, and leaves it as it is.
pub fn probe(path: &Path) -> io::Result<()> {
    target(path).and_then(|(file, folder)| draft(&file, &folder)).map(drop)
}

pub fn replace(
    path: &Path,
    survives: Survives,
    write: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    let (file, folder) = target(path)?;
    let mut draft = draft(&file, &folder)?;
    let name = draft.path().to_path_buf();
    drafts().push(name.clone());
    let is_durable = survives == Survives::APowerCut;
    let written = write(draft.as_file_mut())
        .and_then(|()| if is_durable { draft.as_file().sync_all() } else { Ok(()) })
        .and_then(|()| draft.persist(&file).map_err(|failure| failure.error));
    drafts().retain(|other| *other != name);
    written?;
    // The new name is on the disk only once its folder is. Not every system can sync a folder.
    if is_durable && let Err(error) = File::open(&folder).and_then(|folder| folder.sync_all()) {
        log::debug!("cannot sync {folder:?}: {error}");
    }
    Ok(())
}

/// For a process that is about to end: removes its drafts, and lets no write start or finish.
pub fn abandon_drafts() {
    let drafts = drafts();
    drafts.iter().for_each(|draft| _ = fs::remove_file(draft));
    std::mem::forget(drafts);
}
