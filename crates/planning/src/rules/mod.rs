//! Control rules.

mod rule;

pub use rule::{Place, Rule};
