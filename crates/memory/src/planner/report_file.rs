//! Where a report is written.

use std::path::Path;

use super::Inputs;
use super::plan_files::{refuse_files_in_use, unwritable, write_whole};
use crate::Error;

/// A path that a report may be written to.
#[derive(Debug)]
pub struct ReportFile<'a>(&'a Path);

impl<'a> ReportFile<'a> {
    /// Refuses a `path` that is an input, or part of the memory at `memory`.
    pub fn claim(path: &'a Path, inputs: &Inputs, memory: &Path) -> Result<Self, Error> {
        refuse_files_in_use(&[path.to_owned()], inputs, Some(memory)).map(|()| Self(path))
    }

    /// Writes all of `text`, or leaves the file as it was.
    pub fn write(self, text: &str) -> Result<(), Error> {
        write_whole(self.0, text).map_err(unwritable(self.0))
    }
}
