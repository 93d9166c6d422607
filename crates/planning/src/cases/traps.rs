//! Dead ends, for searches that cannot afford a relaxed plan for every state.
//!
//! Where the relaxation cannot reach the goal, it also says which literals are out of reach. Any
//! state that has none of those is a dead end too, and that takes a few words to check.

use fixedbitset::FixedBitSet;
use itertools::izip;
use utility::Budget;

use crate::ground::{Literal, Meter, Relaxation};
use crate::search::{RelaxedPlan, StateId, TaskSpace};

/// What relaxed plans that find nothing may cost for each state: a fifth of what a search spends.
const ALLOWANCE: u64 = 40;

/// The dead ends found so far, which all the searches of one adaptation share.
pub struct Traps {
    relaxed_plan: RelaxedPlan,
    /// The literals that some operator or goal needs. The relaxation is silent on the others.
    is_needed: FixedBitSet,
    /// For each trap, the facts that are false in it, and those that are true.
    known: Vec<[Vec<u64>; 2]>,
    /// What the last relaxed plan cost, less the allowances since.
    debt: u64,
}

impl Traps {
    pub async fn new(space: &TaskSpace, meter: &Meter) -> Self {
        let relaxation = Relaxation::new(space.task(), &space.goal, meter).await;
        let is_needed = relaxation.is_needed.clone();
        let relaxed_plan = RelaxedPlan::new(space, relaxation, meter).await;
        Self { relaxed_plan, is_needed, known: Vec::new(), debt: 0 }
    }

    /// Whether `state` is in a known trap, or in a new one if the allowance pays for looking.
    pub fn catch(&mut self, space: &TaskSpace, state: StateId, budget: &Budget) -> bool {
        let holds = |[absent, present]: &[Vec<u64>; 2]| {
            let mut words = izip!(space.bits(state), absent, present);
            words.all(|(word, absent, present)| word & absent == 0 && !word & present == 0)
        };
        budget.spend(self.known.len() as u64 / 2);
        self.debt = self.debt.saturating_sub(ALLOWANCE);
        self.known.iter().any(holds) || self.debt == 0 && self.examine(space, state, budget)
    }

    /// Whether the relaxation shows `state` to be a dead end, which is then remembered.
    pub fn examine(&mut self, space: &TaskSpace, state: StateId, budget: &Budget) -> bool {
        let (estimate, work) = budget.measure(|| self.relaxed_plan.estimate(space, state, budget));
        if estimate.is_some() {
            self.debt = work;
            return false;
        }
        let lost = self.relaxed_plan.out_of_reach();
        budget.spend(lost.len() as u64 / 4);
        let lost = lost.intersection(&self.is_needed).map(Literal::from_index);
        let mut facts = [Vec::new(), Vec::new()];
        lost.for_each(|it| facts[usize::from(!it.is_positive())].push(it.fact()));
        self.known.push(facts.map(|facts| space.task().pack(&facts)));
        true
    }
}
