//! A planner that learns. It does no I/O and prints nothing.

pub mod ground;
mod knowledge;
mod learn;
pub mod lifted;
mod rules;
pub mod search;
mod skills;
mod solve;

pub use knowledge::{Item, Kind, Kinds, Knowledge, Standing};
pub use learn::{Example, Progress, learn, review};
pub use rules::{Place, Rule};
pub use skills::{Skill, SkillStep};
pub use solve::{Options, Outcome, Solution, Solver, solve};
