//! The knowledge that guides search, the planner that follows it, and the review that decides
//! which of it is followed.

mod climb;
mod lessons;
mod planner;
mod review;
mod sample;

use pddl::{Domain, Problem};
use utility::Record;

pub(crate) use self::lessons::{Taught, learn_from};
pub use self::planner::GuidedPlanner;
pub(crate) use self::review::review;
use crate::macros::Map;
use crate::{Kinds, Knowledge, Macro, SearchRule, Standing};

/// Macros and control rules.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Guidance {
    /// Moves to add.
    pub macros: Vec<Macro>,
    /// Verdicts on moves.
    pub rules: Vec<SearchRule>,
}

/// What each item of a [`Guidance`] did in a search, in the same order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Records {
    /// A macro is used when it is part of the plan.
    pub macros: Vec<Record>,
    /// A rule is used when it fires.
    pub rules: Vec<Record>,
}

impl Guidance {
    /// The active items of these kinds.
    pub fn active(knowledge: &Knowledge, kinds: Kinds) -> Self {
        fn active<T: Taught>(knowledge: &Knowledge, kinds: Kinds) -> Vec<T> {
            T::ranked(knowledge, kinds, Standing::Active).cloned().collect()
        }
        Self { macros: active(knowledge, kinds), rules: active(knowledge, kinds) }
    }

    /// Drops the ground macros of other maps than that of `problem`.
    pub fn confine_to(&mut self, domain: &Domain, problem: &Problem) {
        let mut own = None;
        let mut is_own = |map| map == *own.get_or_insert_with(|| Map::of(domain, problem));
        self.macros.retain(|it| it.ground.as_ref().is_none_or(|&(map, _)| is_own(map)));
    }

    /// Whether search would be as it is without it.
    pub fn is_empty(&self) -> bool {
        self.macros.is_empty() && self.rules.is_empty()
    }
}
