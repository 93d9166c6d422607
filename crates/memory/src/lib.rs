//! [`Memory`], with one method a verb, and the file under it.
//!
//! This is the only crate that reads and writes files. It prints nothing and knows no exit code:
//! results and errors are typed, and news of a long call goes to a callback.

mod error;
mod event;
mod input;
mod memory;
mod planner;
mod store;

pub use error::{Error, Refusal, Status};
pub use event::{Event, Notice};
pub use input::Input;
pub use memory::{Memory, Settings};
pub use planner::report::*;
pub use planner::{Audited, Choice, Fate, Forgotten, ReportFile, Restored, Retirement};
pub use planner::{Corrected, Replaced};
pub use planner::{Destination, Inputs, PlanFiles};
pub use store::ItemId;
