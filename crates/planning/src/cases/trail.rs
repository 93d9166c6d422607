//! The states that a case's plan went through, in the terms of a new task.

use itertools::{Itertools, chain};
use pddl::{Domain, Fact, Step};
use rustc_hash::FxHashMap;
use utility::Budget;

use super::gauge::{Gauge, differences};
use super::retrieve::plain_effects;
use super::roles::Roles;
use super::{Case, Mapping};
use crate::ground::{FactId, Literal, OperatorId, Task};
use crate::search::{StateId, TaskSpace};

/// The work of looking at one operator or fact of the task.
const LOOKUP_WORK: u64 = 2;

/// The old states, from the first to the one that has most of the new goals.
pub struct Trail {
    pub states: Vec<Vec<u64>>,
    /// The step after each state but the last, unless the new task lacks it, and then its likes.
    pub steps: Vec<Vec<OperatorId>>,
    pub roles: Roles,
    /// Whether the old plan had goals that the new task has not.
    pub has_stale_goals: bool,
}

impl Trail {
    /// Steps are taken whether or not they apply, so a broken one does not spoil those after it.
    pub fn new(
        domain: &Domain,
        case: &Case,
        mapping: &Mapping,
        roles: Roles,
        space: &mut TaskSpace,
        budget: &Budget,
    ) -> Self {
        let task = space.task();
        budget.spend(LOOKUP_WORK * (task.facts.len() + task.costs.len()) as u64);
        let facts = task.facts.iter_enumerated().filter_map(|(id, it)| Some((it.clone()?, id)));
        let facts: FxHashMap<Fact, FactId> = facts.collect();
        let find = |fact: &Fact| facts.get(&mapping.fact(fact)?).copied();
        let steps = case.plan.iter().filter_map(|step| mapping.step(step));
        let mut likes: FxHashMap<_, _> = steps.map(|it| (roles.step(&it), Vec::new())).collect();
        for operator in task.operators() {
            likes.entry(roles.step(&task.step(operator))).and_modify(|it| it.push(operator));
        }
        let own_first = |step: Step| {
            let likes = likes[&roles.step(&step)].iter().copied();
            likes.sorted_by_key(|&it| task.arguments(it) != &step.arguments[..]).collect_vec()
        };
        let steps = case.plan.iter().map(|it| mapping.step(it).map(own_first).unwrap_or_default());
        let mut steps = steps.collect_vec();

        let first =
            space.state(&case.situation.state.iter().filter_map(find).collect_vec(), budget);
        let mut states = vec![space.bits(first).to_vec()];
        for (place, step) in case.plan.iter().enumerate() {
            let mut next = states[place].clone();
            match steps[place].first() {
                Some(&operator) => space.progress(&states[place], operator, &mut next, budget),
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
        Self { states, steps, roles, has_stale_goals }
    }

    /// The state in which it ends.
    pub fn end(&self) -> &[u64] {
        &self.states[self.states.len() - 1]
    }

    /// The old steps from `moment` on, or their likes, for as long as they apply from `state`.
    pub fn follow(
        &self,
        space: &TaskSpace,
        state: StateId,
        moment: usize,
        budget: &Budget,
    ) -> Vec<OperatorId> {
        let (mut state, mut next) = (space.bits(state).to_vec(), Vec::new());
        let take = |likes: &Vec<OperatorId>| {
            let applies =
                |&it: &OperatorId| Literal::all_hold(space.task().precondition(it), &state);
            let place = likes.iter().position(applies);
            budget.spend(place.unwrap_or(likes.len()) as u64 / 2);
            let step = likes[place?];
            space.progress(&state, step, &mut next, budget);
            std::mem::swap(&mut state, &mut next);
            Some(step)
        };
        self.steps[moment..].iter().map_while(take).collect()
    }

    /// Measures in how many facts a state differs from the nearest of its own from `moment` on,
    /// with both read by role.
    pub fn gauge(&self, task: &Task, moment: usize) -> Gauge {
        let states = self.states[moment..].iter().map(|it| task.pack(&self.roles.state(it)));
        let states = states.collect_vec();
        let whole = differences(&states[0].iter().map(|word| !word).collect_vec(), &states[0]);
        let changes = states.iter().tuple_windows().map(|(before, after)| {
            differences(before, after).into_iter().flat_map(|it| [it, !it]).collect()
        });
        Gauge::new(states[0].len(), chain([whole], changes))
    }
}
