//! The verbs of a planning memory.

mod adopt;
mod checkout;
mod correct;
mod inputs;
mod learn;
mod plan_files;
mod reading;
pub mod report;
mod shelf;
mod show;
mod solve;
mod stored;
#[cfg(test)]
mod tests;
mod validate;
mod vocabulary;

pub use adopt::adopt;
pub use correct::{Corrected, Replaced, correct};
pub use inputs::Inputs;
pub use learn::learn;
pub use plan_files::{Destination, PlanFiles};
pub use show::show;
pub use solve::solve;
pub use validate::validate;
