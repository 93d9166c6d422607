//! A solution, replayed on the ground task in order to learn from it.

use pddl::{Domain, Problem, Step};
use utility::Budget;

use super::relaxed_plan::RelaxedPlan;
use super::{Space, StateId, TaskSpace};
use crate::ground::{Grounding, OperatorId, Relaxation, Resumable};

/// The states that a plan passes through, and the means to look around them.
pub struct Trace<'a> {
    pub(crate) domain: &'a Domain,
    pub(crate) problem: &'a Problem,
    pub(crate) space: TaskSpace,
    pub(crate) heuristic: RelaxedPlan,
    pub(crate) operators: Vec<OperatorId>,
    /// The state before each operator, and the last.
    pub(crate) states: Vec<StateId>,
}

impl<'a> Trace<'a> {
    /// Replays a valid plan, leaving out the steps that grounding found irrelevant. `None` if the
    /// budget is spent first.
    pub fn new(grounding: &Grounding<'a>, plan: &[Step], budget: &Budget) -> Option<Self> {
        let task = grounding.advance(budget)?.ok()?;
        let mut preparation = Resumable::new(async |meter| {
            let space = TaskSpace::new(task.clone(), meter).await;
            let relaxation = Relaxation::new(&task, &task.goal, meter).await;
            (RelaxedPlan::new(&space, relaxation, meter).await, space)
        });
        let (heuristic, mut space) = preparation.advance(budget)?;
        let mut state = space.state(&task.initial, budget);
        let (mut operators, mut states, mut moves) = (Vec::new(), vec![state], Vec::new());
        for step in plan {
            moves.clear();
            space.moves(&state, &mut moves, budget);
            budget.spend(moves.len() as u64).then_some(())?;
            if let Some(&operator) = moves.iter().find(|&&it| task.step(it) == *step) {
                state = space.apply(&state, operator, budget);
                operators.push(operator);
                states.push(state);
            }
        }
        let Grounding { domain, problem, .. } = *grounding;
        Some(Self { domain, problem, space, heuristic, operators, states })
    }

    /// The length of the state's relaxed plan, unless it is a dead end.
    pub(crate) fn estimate(&mut self, state: StateId, budget: &Budget) -> Option<u64> {
        self.heuristic.estimate(&self.space, state, budget)
    }
}
