//! The states that a case's plan went through, in the terms of a new task.

use itertools::{Itertools, chain};
use pddl::{Domain, Fact};
use rustc_hash::FxHashMap;
use utility::Budget;

use super::gauge::{Gauge, differences};
use super::retrieve::plain_effects;
use super::{Case, Mapping};
use crate::ground::{FactId, Literal, OperatorId};
use crate::search::TaskSpace;

/// The work of looking at one operator or fact of the task.
const LOOKUP_WORK: u64 = 2;

/// The old states, from the first to the one that has most of the new goals.
pub struct Trail {
    pub states: Vec<Vec<u64>>,
    /// The step after each state but the last, unless the new task lacks it.
    pub steps: Vec<Option<OperatorId>>,
    /// Whether the old plan had goals that the new task has not.
    pub has_stale_goals: bool,
}

impl Trail {
    /// Steps are taken whether or not they apply, so a broken one does not spoil those after it.
    pub fn new(
        domain: &Domain,
        case: &Case,
        mapping: &Mapping,
        space: &mut TaskSpace,
        budget: &Budget,
    ) -> Self {
        let task = space.task();
        budget.spend(LOOKUP_WORK * (task.facts.len() + task.costs.len()) as u64);
        let facts = task.facts.iter_enumerated().filter_map(|(id, it)| Some((it.clone()?, id)));
        let facts: FxHashMap<Fact, FactId> = facts.collect();
        let find = |fact: &Fact| facts.get(&mapping.fact(fact)?).copied();
        let steps = case.plan.iter().filter_map(|step| mapping.step(step));
        let mut operators: FxHashMap<_, _> = steps.map(|step| (step, None)).collect();
        for operator in task.operators() {
            operators.entry(task.step(operator)).and_modify(|it| *it = Some(operator));
        }

        let first =
            space.state(&case.situation.state.iter().filter_map(find).collect_vec(), budget);
        let mut states = vec![space.bits(first).to_vec()];
        let mut steps = case.plan.iter().map(|step| operators[&mapping.step(step)?]).collect_vec();
        for (place, step) in case.plan.iter().enumerate() {
            let mut next = states[place].clone();
            match steps[place] {
                Some(operator) => space.progress(&states[place], operator, &mut next, budget),
                // A road that is closed still tells where the plan went.
                None => plain_effects(domain, step)
                    .filter_map(|(fact, value)| Some(Literal::new(find(&fact)?, value)))
                    .for_each(|literal| literal.achieve(&mut next)),
            }
            states.push(next);
        }
        let unmet = |state: &Vec<u64>| space.goal.iter().filter(|it| !it.holds(state)).count();
        let last = states.iter().map(unmet).position_min().unwrap_or(0);
        states.truncate(last + 1);
        steps.truncate(last);
        let is_wanted = |fact| space.goal.iter().any(|goal| goal.fact() == fact);
        let has_stale_goals = !case.situation.goals.iter().filter_map(find).all(is_wanted);
        Self { states, steps, has_stale_goals }
    }

    /// The state in which it ends.
    pub fn end(&self) -> &[u64] {
        &self.states[self.states.len() - 1]
    }

    /// Measures in how many facts a state differs from the nearest of its own.
    pub fn gauge(&self) -> Gauge {
        let first = &self.states[0];
        let whole = differences(&first.iter().map(|word| !word).collect_vec(), first);
        let changes = self.states.iter().tuple_windows().map(|(before, after)| {
            differences(before, after).into_iter().flat_map(|it| [it, !it]).collect()
        });
        Gauge::new(first.len(), chain([whole], changes))
    }
}
