//! Runs as much of a relaxed plan as really works, after Vidal's YAHSP.
//!
//! On a large, easy task this takes hundreds of steps for the price of one evaluation. It only
//! adds a successor, so the search stays complete.

use utility::Budget;

use super::{StateId, TaskSpace};
use crate::ground::{Lists, Literal, Meter, OperatorId, Task};

/// A step of a relaxed plan.
#[derive(Clone, Copy)]
pub(super) struct Intention {
    pub operator: OperatorId,
    /// The proposition that it was chosen for.
    pub purpose: u32,
    /// The additive cost of that proposition.
    pub cost: u32,
}

pub(super) struct Lookahead {
    /// For each literal, the operators that are sure to achieve it.
    achievers: Lists<u32>,
}

impl Lookahead {
    pub async fn new(task: &Task, meter: &Meter) -> Self {
        let effects = |operator: usize| task.effects(operator.into()).iter().map(|it| it.index());
        let literals = 2 * task.facts.len();
        Self { achievers: Lists::inverse(literals, task.costs.len(), effects, meter).await }
    }

    /// Operators that apply in turn from `start`, each in place of one step of `plan`.
    pub fn run(
        &self,
        space: &TaskSpace,
        start: StateId,
        plan: &[Intention],
        budget: &Budget,
    ) -> Vec<OperatorId> {
        let task = space.task();
        let mut run = Run {
            task,
            achievers: &self.achievers,
            budget,
            state: space.bits(start).to_vec(),
            pending: plan.to_vec(),
            needs: vec![0; self.achievers.len()],
        };
        run.pending.sort_by_key(|intention| intention.cost);
        let conditions = plan.iter().flat_map(|intention| task.precondition(intention.operator));
        conditions.chain(&space.goal).for_each(|literal| run.needs[literal.index()] += 1);

        let (mut path, mut next) = (Vec::new(), Vec::new());
        while !Literal::all_hold(&space.goal, &run.state)
            && let Some((place, operator)) = run.choose()
        {
            let intention = run.pending.remove(place);
            let is_needless = run.is_served(&intention);
            task.precondition(intention.operator).iter().for_each(|it| run.needs[it.index()] -= 1);
            if !is_needless {
                space.progress(&run.state, operator, &mut next, budget);
                std::mem::swap(&mut run.state, &mut next);
                path.push(operator);
            }
        }
        path
    }
}

struct Run<'a> {
    task: &'a Task,
    achievers: &'a Lists<u32>,
    budget: &'a Budget,
    state: Vec<u64>,
    pending: Vec<Intention>,
    /// For each literal, how many pending steps and goals need it.
    needs: Vec<u32>,
}

impl Run<'_> {
    /// The pending step to be done with next, and the operator to do it with.
    fn choose(&self) -> Option<(usize, OperatorId)> {
        self.budget.spend(1 + self.pending.len() as u64 / 2);
        let mut harmful = None;
        for (place, intention) in self.pending.iter().enumerate() {
            let operator = intention.operator;
            if self.is_served(intention) || self.applies(operator) && self.is_harmless(operator) {
                return Some((place, operator));
            } else if harmful.is_none() && self.applies(operator) {
                harmful = Some((place, operator));
            }
        }
        let mut pending = self.pending.iter().enumerate();
        harmful.or_else(|| pending.find_map(|(place, it)| Some((place, self.substitute(it)?))))
    }

    /// The literal that the step is for, unless it is there for its conditional effects.
    fn purpose(&self, intention: &Intention) -> Option<Literal> {
        let purpose = intention.purpose as usize;
        (purpose < self.needs.len()).then(|| Literal::from_index(purpose))
    }

    fn is_served(&self, intention: &Intention) -> bool {
        self.purpose(intention).is_some_and(|purpose| purpose.holds(&self.state))
    }

    fn applies(&self, operator: OperatorId) -> bool {
        Literal::all_hold(self.task.precondition(operator), &self.state)
    }

    /// Whether it undoes nothing that another pending step or the goal needs.
    fn is_harmless(&self, operator: OperatorId) -> bool {
        let own = |literal| u32::from(self.task.precondition(operator).contains(&literal));
        self.task.effects(operator).iter().all(|&it| self.needs[(!it).index()] <= own(!it))
    }

    /// The cheapest operator that applies now and serves the same purpose.
    fn substitute(&self, intention: &Intention) -> Option<OperatorId> {
        let achievers = &self.achievers[self.purpose(intention)?.index()];
        self.budget.spend(1 + achievers.len() as u64 / 2);
        let operators = achievers.iter().map(|&it| OperatorId::from_raw(it));
        let by_cost =
            |&a: &OperatorId, &b: &OperatorId| self.task.costs[a].total_cmp(&self.task.costs[b]);
        operators.filter(|&operator| self.applies(operator)).min_by(by_cost)
    }
}
