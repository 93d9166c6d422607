//! Control rules for search, as in Francis & Ram's model of Prodigy: at each state they select,
//! reject or prefer moves.
//!
//! Both kinds of lesson explain a step by a chain of causal links that ends in a goal. In a
//! success the step starts the chain. In a dead end it destroys what the chain starts from.
//! An explanation covers one chain and not the whole task, so a rule can be wrong: a search under
//! rules proves nothing by running out of states.

mod dead_end;
mod explanation;
mod lessons;
mod matcher;
mod mirror;
mod rule;
mod space;
mod success;

pub use lessons::explain;
pub use rule::{SearchRule, Verdict};
pub use space::WithRules;
