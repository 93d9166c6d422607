//! The planner's search, with macros and under control rules.

use pddl::Step;
use utility::{Budget, Retrieval};

use super::{Guidance, Records};
use crate::ground::{Grounding, Meter};
use crate::macros::{MacroMatcher, WithMacros};
use crate::search::{Counts, Expedition, GroundSpace, Outcome, Search, TaskSpace};
use crate::search_rules::WithRules;

/// Solves one problem as a [`Planner`](crate::search::Planner) does, but under [`Guidance`].
/// Its plans are valid. It proves nothing: a rule may have pruned the only way.
pub struct GuidedPlanner<'a> {
    expedition: Expedition<'a, WithMacros<WithRules, MacroMatcher>>,
    /// The macros on the path to the goal, once there is one.
    used: Vec<usize>,
}

impl<'a> GuidedPlanner<'a> {
    /// Does no work yet.
    pub fn new(grounding: &Grounding<'a>, guidance: Guidance, retrieval: Retrieval) -> Self {
        let Grounding { domain, problem, .. } = *grounding;
        let wrap = async move |space: TaskSpace, meter: &Meter| {
            let macros = MacroMatcher::new(&guidance.macros, problem, space.task(), meter).await;
            let tally = Budget::default();
            let space =
                WithRules::new(space, (domain, problem), &guidance.rules, retrieval, &tally);
            meter.charge(tally.work() as usize).await;
            WithMacros::new(space, macros)
        };
        Self { expedition: Expedition::new(grounding.clone(), wrap), used: Vec::new() }
    }

    /// Works until it has a plan, has nothing left to try, or the budget is spent.
    pub fn advance(&mut self, budget: &Budget) -> Outcome<Step> {
        match (self.expedition.advance(budget), self.expedition.search().map(Search::space)) {
            (Ok(Outcome::Solved(path)), Some(space)) => {
                self.used = space.macros_on(&path).collect();
                let operators = space.legs(&path).into_iter().flatten();
                Outcome::Solved(operators.map(|it| space.base().task().step(it)).collect())
            }
            (Ok(Outcome::Paused), _) => Outcome::Paused,
            _ => Outcome::Exhausted,
        }
    }

    /// How much it has searched so far.
    pub fn counts(&self) -> Counts {
        self.expedition.search().map(Search::counts).unwrap_or_default()
    }

    /// What each item has done and cost so far. The lists are empty until the search begins.
    pub fn records(&self) -> Records {
        let Some(search) = self.expedition.search() else { return Records::default() };
        let (space, matcher) = search.space().parts();
        let mut macros = matcher.records.clone();
        self.used.iter().for_each(|&number| macros[number].used += 1);
        Records { macros, rules: space.records() }
    }
}
