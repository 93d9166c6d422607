//! A learner and some problems, as `utility` sees them.

use pddl::{Domain, Plan, Problem, validate};
use planning::ground::Grounding;
use utility::{Budget, Inventory, Item, Reasoner, Retrieval, Trial};

use super::solvers::{Attempt, Learner};

pub struct Trials<'a, L: Learner> {
    domain: &'a Domain,
    problems: &'a [Problem],
    learned: &'a [L::Item],
    /// The positions in `learned` of the items that the solver has.
    adopted: Vec<usize>,
    solver: L,
}

impl<'a, L: Learner> Trials<'a, L> {
    pub fn new(domain: &'a Domain, problems: &'a [Problem], learned: &'a [L::Item]) -> Self {
        let solver = L::with(Vec::new(), Retrieval::Serial);
        Self { domain, problems, learned, adopted: Vec::new(), solver }
    }
}

impl<L: Learner> Reasoner for Trials<'_, L> {
    fn inventory(&self) -> Inventory {
        Inventory {
            libraries: vec![L::LIBRARY],
            items: vec![Item::default(); self.learned.len()],
            problems: self.problems.len(),
            retrieval: Retrieval::Serial,
            has_both_retrievals: true,
        }
    }

    fn adopt(&mut self, items: &[usize], retrieval: Retrieval) {
        self.solver =
            L::with(items.iter().map(|&it| self.learned[it].clone()).collect(), retrieval);
        self.adopted = items.to_vec();
    }

    fn solve(&mut self, problem: usize, budget: &Budget) -> Trial {
        let (domain, problem) = (self.domain, &self.problems[problem]);
        let (Attempt { plan, steps, lookups, activity }, work) =
            budget.measure(|| self.solver.solve(&Grounding::new(domain, problem), budget));
        let cost =
            |plan: &Plan| validate(domain, problem, plan).expect("the planner's plans are valid");
        Trial {
            is_solved: plan.is_some(),
            work,
            loss: plan.as_ref().map_or(0.0, cost),
            steps,
            least_steps: plan.as_ref().map_or(0, Vec::len) as u64,
            lookups: vec![lookups],
            activity: activity.into_iter().map(|(it, record)| (self.adopted[it], record)).collect(),
        }
    }
}
