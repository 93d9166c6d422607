//! What knowledge is worth, and the units that it is measured in.
//!
//! This crate knows no plan and no table: reasoners tell it what they spent and saved.

mod budget;
mod record;

pub use budget::{Budget, Limits, Stop};
pub use record::Record;
