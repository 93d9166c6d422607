//! Skills: a few lifted steps that achieve one atom, learned by explanation.
//!
//! [`practice`] and [`teacher`] find examples, [`explain`] generalises each into a [`Skill`],
//! [`conditions`] says what must match and what is to be achieved, and a [`Method`] is a skill
//! made ready to bind in one task.

mod beam;
mod conditions;
mod describe;
mod drill;
mod explain;
mod lessons;
mod method;
mod practice;
mod skill;
mod teacher;

pub use beam::Candidate;
pub use lessons::Lessons;
pub use method::Method;
pub use practice::practise;
pub use skill::{Skill, SkillStep};
pub use teacher::study;
