//! Skills.

mod skill;

pub use skill::{Skill, SkillStep};
