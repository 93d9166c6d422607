//! A planner that learns. It does no I/O and prints nothing.

mod achieve;
mod attempt;
mod execution;
pub mod ground;
mod improve;
mod knowledge;
mod learn;
pub mod lifted;
mod race;
mod routes;
mod rules;
pub mod search;
mod skills;
mod solve;
mod task;
mod theory;
mod wording;
mod world;

pub use knowledge::{Item, Kind, Kinds, Knowledge, Standing};
pub use learn::{Example, Progress, learn, review};
pub use rules::{Place, Rule};
pub use skills::{Skill, SkillStep};
pub use solve::{Options, Outcome, Solution, Solver, solve};
