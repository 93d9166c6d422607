//! Where plans are written.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{self, Path, PathBuf};

use pddl::{FileKind, Source, sniff};
use rustc_hash::FxHashSet;

use super::Inputs;
use crate::store::files_of;
use crate::{Error, Input};

/// Where the user wants plans.
#[derive(Clone, Copy, Debug)]
pub enum Destination<'a> {
    /// This file, for the only problem.
    File(&'a Path),
    /// A file a problem in this folder.
    Folder(&'a Path),
}

/// A file for each problem's plan. The default is none: plans are returned as text.
#[derive(Debug, Default)]
pub struct PlanFiles {
    paths: Vec<PathBuf>,
}

impl PlanFiles {
    /// Chooses the files. None may be an input, part of the memory at `memory`, or any other domain,
    /// problem or memory.
    ///
    /// So that an older plan cannot pass for the run's answer, a single file is removed at once, and
    /// a folder's files when solving starts: a slip in the command does not cost a folder of plans.
    pub fn claim(
        destination: Destination,
        inputs: &Inputs,
        memory: Option<&Path>,
    ) -> Result<Self, Error> {
        let paths = match (destination, inputs.problems.len()) {
            (Destination::File(path), 0 | 1) => vec![path.to_owned()],
            (Destination::File(_), problems) => {
                return Err(Error::OneFileForManyPlans { problems });
            }
            (Destination::Folder(folder), _) => distinct_paths(folder, &inputs.problems),
        };
        refuse_files_in_use(&paths, inputs, memory)?;
        let claimed = Self { paths };
        if let Destination::File(_) = destination {
            claimed.vacate()?;
        }
        Ok(claimed)
    }

    /// Removes the older plans.
    pub(super) fn vacate(&self) -> Result<(), Error> {
        self.paths.iter().try_for_each(|path| vacate(path).map_err(unwritable(path)))
    }

    /// Writes the plan of the problem at `position`, if it has a file, and returns that.
    pub(super) fn write(&self, position: usize, text: &str) -> Result<Option<PathBuf>, Error> {
        let Some(path) = self.paths.get(position) else { return Ok(None) };
        write_whole(path, text).map_err(unwritable(path))?;
        Ok(Some(path.clone()))
    }
}

/// Whether a file holds a domain, a problem or a database.
fn is_precious(path: &Path) -> bool {
    /// Enough to see past a licence at the top.
    const PEEK_BYTES: usize = 16 << 10;
    let is_no_plan = |start: &Source| {
        sniff(start) != FileKind::Plan || start.text.starts_with("SQLite format 3")
    };
    path.is_file() && Input::from(path).peek(PEEK_BYTES).is_ok_and(|start| is_no_plan(&start))
}

pub(super) fn refuse_files_in_use(
    paths: &[PathBuf],
    inputs: &Inputs,
    memory: Option<&Path>,
) -> Result<(), Error> {
    let memory_files = memory.into_iter().flat_map(|path| files_of(&real_path(path)));
    let in_use: FxHashSet<PathBuf> =
        inputs.all().map(|input| real_path(input.path())).chain(memory_files).collect();
    // In this order, because a memory that is in use must not be opened.
    let is_taken = |path: &&PathBuf| in_use.contains(&real_path(path)) || is_precious(path);
    if let Some(path) = paths.iter().find(is_taken) {
        return Err(Error::WouldOverwrite { path: path.clone() });
    }
    Ok(())
}

pub(super) fn unwritable(path: &Path) -> impl FnOnce(io::Error) -> Error {
    |source| Error::Unwritable { path: path.to_owned(), source }
}

/// `p1.plan` for `p1.pddl`, and `p1-2.plan` for a second problem of that name.
fn distinct_paths(folder: &Path, problems: &[Input]) -> Vec<PathBuf> {
    // Some file systems ignore case.
    let stems: FxHashSet<String> = problems.iter().map(|it| it.stem().to_lowercase()).collect();
    let mut taken = FxHashSet::default();
    let path_for = |problem: &Input| {
        let stem = problem.stem();
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        let spare = numbered.filter(|name| !stems.contains(&name.to_lowercase()));
        let mut names = [stem.to_string()].into_iter().chain(spare);
        let name = names.find(|name| taken.insert(name.to_lowercase())).unwrap_or_default();
        folder.join(name + ".plan")
    };
    problems.iter().map(path_for).collect()
}

/// One spelling for all that lead to the same file, whether or not it exists yet.
fn real_path(path: &Path) -> PathBuf {
    let through_folder =
        || Some(real_path(path::absolute(path).ok()?.parent()?).join(path.file_name()?));
    path.canonicalize().ok().or_else(through_folder).unwrap_or_else(|| path.to_owned())
}

fn vacate(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(found) if found.is_file() => fs::remove_file(path),
        Ok(_) if path.is_dir() => Err(ErrorKind::IsADirectory.into()),
        // A link is the user's, and stays. The file that it leads to is emptied.
        Ok(_) if path.is_file() => File::create(path).map(drop),
        Ok(_) => Ok(()),
        Err(_) => fs::create_dir_all(folder_of(path)),
    }
}

/// A reader of `path` sees all of `text` or no file, except through a link, a pipe or a device.
pub(super) fn write_whole(path: &Path, text: &str) -> io::Result<()> {
    if fs::symlink_metadata(path).is_ok_and(|found| !found.is_file()) {
        return fs::write(path, text);
    }
    // Made with the usual permissions, where a temporary file would be private.
    let mut draft = tempfile::Builder::new().make_in(folder_of(path), |it| File::create_new(it))?;
    draft.as_file_mut().write_all(text.as_bytes())?;
    draft.persist(path)?;
    Ok(())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}
