//! S-expressions to the model.
//!
//! A file is judged by what it uses and not by what it declares. Whatever has only one meaning is
//! accepted, with a warning if it may be a slip.

mod action;
mod axioms;
mod declarations;
mod definition;
mod domain;
mod expression;
mod formula;
mod init;
mod plan;
mod problem;
mod typed_list;
mod types;
mod unsupported;
mod vocabulary;

pub use domain::read_domain;
pub use plan::{PlanError, read_plan};
pub use problem::read_problem;

use crate::Diagnostic;

/// What was read from a file.
#[derive(Clone, Debug)]
pub struct Read<T> {
    /// The domain or the problem.
    pub value: T,
    /// What was accepted but may be a slip, in the order of the text.
    pub warnings: Vec<Diagnostic>,
}

/// The one function that actions may change.
const TOTAL_COST: &str = "total-cost";
