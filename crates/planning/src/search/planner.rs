//! The complete planner, which uses no learned knowledge.

use pddl::{Domain, Plan, Problem, goal_text};
use utility::Budget;

use super::expedition::Expedition;
use super::{Counts, Outcome, Search, TaskSpace};
use crate::ground::{Grounding, Unreachable};

/// Where a [`Planner`] stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// It found this plan.
    Solved(Plan),
    /// It proved that there is no plan.
    Unsolvable {
        /// The goals that cannot be reached even one at a time, as PDDL. Empty if the proof came
        /// from exhausting the state space.
        unreachable: Vec<String>,
    },
    /// The fuel ran out or a limit was reached. Another call goes on from here.
    Paused,
}

/// Solves one problem by search alone, in as many slices of work as the caller likes.
/// The result does not depend on the slicing.
pub struct Planner<'a> {
    domain: &'a Domain,
    problem: &'a Problem,
    expedition: Expedition<'a, TaskSpace>,
}

impl<'a> Planner<'a> {
    /// Does no work yet.
    pub fn new(domain: &'a Domain, problem: &'a Problem) -> Self {
        Self::on(&Grounding::new(domain, problem))
    }

    /// A planner that shares the work of grounding with whoever else holds `grounding`.
    pub fn on(grounding: &Grounding<'a>) -> Self {
        let expedition = Expedition::new(grounding.clone(), async |space, _| space);
        Self { domain: grounding.domain, problem: grounding.problem, expedition }
    }

    /// Works until there is an answer or the budget is spent.
    pub fn advance(&mut self, budget: &Budget) -> Status {
        match (self.expedition.advance(budget), self.expedition.search()) {
            (Ok(Outcome::Solved(path)), Some(search)) => {
                Status::Solved(path.into_iter().map(|it| search.space().task().step(it)).collect())
            }
            (Ok(Outcome::Exhausted), _) => Status::Unsolvable { unreachable: Vec::new() },
            (Ok(_), _) => Status::Paused,
            (Err(Unreachable(places)), _) => {
                let goals = self.problem.goal.conjuncts();
                let text = |&place: &usize| goal_text(self.domain, self.problem, &goals[place]);
                Status::Unsolvable { unreachable: places.iter().map(text).collect() }
            }
        }
    }

    /// How much it has searched so far; nothing while it is still grounding.
    pub fn counts(&self) -> Counts {
        self.expedition.search().map(Search::counts).unwrap_or_default()
    }
}
