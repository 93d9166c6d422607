//! A planner that learns. It does no I/O and prints nothing.

mod achieve;
mod attempt;
pub mod cases;
mod execution;
mod goals;
pub mod ground;
pub mod guidance;
mod improve;
mod knowledge;
mod learn;
pub mod lifted;
pub mod macros;
mod race;
mod reach;
mod routes;
mod rules;
pub mod search;
pub mod search_rules;
mod skills;
mod solve;
mod task;
mod theory;
mod wording;
mod world;

pub use cases::Case;
pub use knowledge::{Content, Cue, Item, Kind, Kinds, Knowledge, Standing};
pub use learn::{Example, Progress, learn, review};
pub use macros::Macro;
pub use race::{Effort, Portfolio, Solver};
pub use reach::beyond_skills;
pub use rules::{Place, Rule};
pub use search_rules::SearchRule;
pub use skills::{Skill, SkillStep};
pub use solve::{Options, Outcome, Solution, solve};
