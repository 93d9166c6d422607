//! Shortcuts, which take out of a plan the detours that repairs and dropped goals leave.
//!
//! Regressing the goal through the plan gives what each suffix needs. A small breadth-first search
//! from each state on the way then looks for a cheaper way to meet the needs of a later suffix.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use utility::Budget;

use super::gauge::{Gauge, differences};
use crate::ground::{Literal, OperatorId};
use crate::search::{Space, StateId, TaskSpace};

/// Each pass looks at this many times as many states around each step as the last.
const WIDENING: usize = 3;

/// What a step weighs besides its cost, so that the shorter of two plans that cost the same wins.
const STEP_WEIGHT: f64 = 1e-4;

/// The work of noting a state in the neighbourhood.
const NODE_WORK: u64 = 8;

/// A path to the goal that costs no more than `path`. It stops when the budget is spent, or when
/// there is nothing left to look at.
pub fn take_shortcuts(
    space: &mut TaskSpace,
    start: StateId,
    mut path: Vec<OperatorId>,
    budget: &Budget,
) -> Vec<OperatorId> {
    let mut width = 1;
    while !budget.is_spent() {
        let mut pass = Pass::new(space, start, &path, budget);
        let shorter = pass.run(space, width, budget);
        // Regression overlooks axioms, and effects that must not fire, so the result is checked.
        if weigh(space, start, &shorter, budget)
            .is_some_and(|it| it < pass.rest[0] - STEP_WEIGHT / 2.0)
        {
            path = shorter;
        } else if !pass.was_cut {
            break;
        }
        width = width.saturating_mul(WIDENING);
    }
    path
}

/// The weight of `path`, if it leads to the goal.
fn weigh(
    space: &mut TaskSpace,
    mut state: StateId,
    path: &[OperatorId],
    budget: &Budget,
) -> Option<f64> {
    let mut weight = 0.0;
    for &step in path {
        Literal::all_hold(space.task().precondition(step), space.bits(state)).then_some(())?;
        weight += space.cost(&state, step) + STEP_WEIGHT;
        state = space.apply(&state, step, budget);
    }
    space.is_goal(&state).then_some(weight)
}

/// One walk along a plan.
struct Pass<'a> {
    start: StateId,
    path: &'a [OperatorId],
    /// Its waypoints are what the suffixes need, from the whole plan down to the empty one.
    needs: Gauge,
    /// What each suffix weighs.
    rest: Vec<f64>,
    /// Whether some neighbourhood was larger than the width.
    was_cut: bool,
}

/// A state in a neighbourhood.
#[derive(Clone, Copy)]
struct Node {
    state: StateId,
    /// The parent's place, and the step from it.
    from: Option<(usize, OperatorId)>,
    weight: f64,
}

impl<'a> Pass<'a> {
    fn new(space: &mut TaskSpace, start: StateId, path: &'a [OperatorId], budget: &Budget) -> Self {
        let mut states = vec![start];
        for (place, &step) in path.iter().enumerate() {
            states.push(space.apply(&states[place], step, budget));
        }
        let words = space.bits(start).len();
        let mut needed = FixedBitSet::with_capacity(128 * words);
        needed.extend(space.goal.iter().map(|it| it.index()));
        let (mut waypoints, mut rest) = (Vec::new(), vec![0.0]);
        for (place, &step) in path.iter().enumerate().rev() {
            let (before, after) = (states[place], states[place + 1]);
            let mut changes = differences(space.bits(before), space.bits(after));
            changes.retain(|achieved| needed[achieved.index()]);
            changes.iter().for_each(|achieved| needed.remove(achieved.index()));
            let task = space.task();
            let effects = task.conditional_effects(step).iter();
            let useful = effects.filter(|it| it.literal().is_some_and(|it| changes.contains(&it)));
            let guards = useful.map(|effect| task.condition(effect.condition));
            let guards = guards.filter(|guard| Literal::all_hold(guard, space.bits(before)));
            let conditions = guards.flatten().chain(task.precondition(step)).collect_vec();
            changes.extend(conditions.into_iter().filter(|it| !needed.put(it.index())));
            waypoints.push(changes);
            rest.push(rest[rest.len() - 1] + space.cost(&before, step) + STEP_WEIGHT);
        }
        waypoints.push(needed.ones().map(Literal::from_index).collect());
        rest.reverse();
        let needs = Gauge::new(words, waypoints.into_iter().rev());
        Self { start, path, needs, rest, was_cut: false }
    }

    fn run(&mut self, space: &mut TaskSpace, width: usize, budget: &Budget) -> Vec<OperatorId> {
        let (mut state, mut place, mut taken) = (self.start, 0, Vec::new());
        while place < self.path.len() && !budget.is_spent() {
            let shortcut = self.shortcut(space, (state, place), width, budget);
            let (steps, suffix) = shortcut.unwrap_or_else(|| (vec![self.path[place]], place + 1));
            state = steps.iter().fold(state, |state, &step| space.apply(&state, step, budget));
            taken.extend(steps);
            place = suffix;
        }
        taken.extend(&self.path[place..]);
        taken
    }

    /// The steps from `state` to a later suffix that save most, among the `width` nearest states.
    fn shortcut(
        &mut self,
        space: &mut TaskSpace,
        (state, place): (StateId, usize),
        width: usize,
        budget: &Budget,
    ) -> Option<(Vec<OperatorId>, usize)> {
        let mut nodes = vec![Node { state, from: None, weight: 0.0 }];
        let mut seen = FxHashSet::from_iter([state]);
        let (mut best, mut lightest) = (None, self.rest[place] - STEP_WEIGHT / 2.0);
        let (mut moves, mut next) = (Vec::new(), 0);
        while let Some(&Node { state, weight, .. }) = nodes.get(next).filter(|_| !budget.is_spent())
        {
            if let (0, suffix) = self.needs.measure(space.bits(state), budget)
                && suffix > place
                && weight + self.rest[suffix] < lightest
            {
                (best, lightest) = (Some((next, suffix)), weight + self.rest[suffix]);
            }
            if nodes.len() < width {
                space.moves(&state, &mut moves, budget);
            } else {
                self.was_cut = true;
            }
            for step in moves.drain(..) {
                let weight = weight + space.cost(&state, step) + STEP_WEIGHT;
                let state = space.apply(&state, step, budget);
                nodes.extend(seen.insert(state).then_some(Node {
                    state,
                    from: Some((next, step)),
                    weight,
                }));
                budget.spend(NODE_WORK);
            }
            next += 1;
        }
        let (end, suffix) = best?;
        let lineage = std::iter::successors(nodes[end].from, |&(parent, _)| nodes[parent].from);
        let mut steps = lineage.map(|(_, step)| step).collect_vec();
        steps.reverse();
        Some((steps, suffix))
    }
}
