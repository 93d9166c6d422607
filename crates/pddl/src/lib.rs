//! Text to a checked task, and the plan validator.
//!
//! This crate knows nothing of how plans are found, and does no I/O.

mod model;
mod plan;

pub use model::*;
pub use plan::{Plan, Step};
