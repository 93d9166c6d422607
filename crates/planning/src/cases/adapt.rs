//! Adaptation: from an old plan to one for the new problem.

use std::cell::RefCell;

use pddl::Plan;
use utility::Budget;

use super::repair::{Path, Repair};
use super::roles::Roles;
use super::shortcut::take_shortcuts;
use super::trail::Trail;
use super::traps::Traps;
use super::{Case, Mapping, Situation};
use crate::ground::{Grounding, Meter, Resumable};
use crate::search::{StateId, TaskSpace};

/// A case's plan, made to fit.
pub struct Adapted {
    space: TaskSpace,
    start: StateId,
    path: Path,
    /// How many partial plans were examined: Francis & Ram's adaptation steps.
    pub steps: u64,
}

impl Adapted {
    /// The plan, which solves the new problem.
    pub fn plan(&self) -> Plan {
        self.path.iter().map(|&operator| self.space.task().step(operator)).collect()
    }

    /// Makes the plan cheaper by shortcuts, until the budget is spent.
    pub fn improve(&mut self, budget: &Budget) {
        let path = std::mem::take(&mut self.path);
        self.path = take_shortcuts(&mut self.space, self.start, path, budget);
    }
}

/// One case being adapted to one problem, in as many slices of work as the caller likes.
pub struct Adaptation<'a>(Resumable<'a, Option<Adapted>>);

impl<'a> Adaptation<'a> {
    /// Does no work yet.
    pub fn new(grounding: Grounding<'a>, case: Case, mapping: Mapping) -> Self {
        Self(Resumable::new(async move |meter: &Meter| {
            let task = grounding.task(meter).await.ok()?;
            let mut space = TaskSpace::new(task.clone(), meter).await;
            let tally = Budget::default();
            let start = space.state(&task.initial, &tally);
            let roles = Roles::new(&Situation::of(grounding.domain, grounding.problem), &task);
            let trail = Trail::new(grounding.domain, &case, &mapping, roles, &mut space, &tally);
            meter.charge(tally.work() as usize).await;

            let traps = &RefCell::new(Traps::new(&space, meter).await);
            let mut repair = Repair { space, start, trail: &trail, traps, steps: 0, meter };
            let path = repair.run().await?;
            Some(Adapted { space: repair.space, start, path, steps: repair.steps })
        }))
    }

    /// Works until the budget is spent, which gives `None`, or to the end. That is a plan, unless
    /// the problem turns out to have none. It is for the caller to give up before then.
    ///
    /// # Panics
    /// If it has already come to the end.
    pub fn advance(&mut self, budget: &Budget) -> Option<Option<Adapted>> {
        self.0.advance(budget)
    }
}
