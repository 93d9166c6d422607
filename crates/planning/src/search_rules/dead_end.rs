//! Strays from a solution until a goal is lost even to the relaxation, and explains how.

use fastrand::Rng;
use itertools::Itertools;
use utility::Budget;

use super::Verdict;
use super::explanation::{Explanation, LONGEST_CHAIN};
use crate::ground::{Literal, OperatorId};
use crate::search::{Space, StateId, Trace};

/// How often to stray from one solution, and how far.
const WALKS: usize = 48;
const WALK_LENGTH: usize = 12;

/// The explanations of steps into dead ends, with the states before them.
pub fn dead_ends(
    trace: &mut Trace,
    random: &mut Rng,
    budget: &Budget,
) -> Vec<(StateId, Explanation)> {
    let walks = (0..WALKS).take_while(|_| !budget.is_spent());
    walks.filter_map(|_| stray(trace, random, budget)).collect()
}

fn stray(trace: &mut Trace, random: &mut Rng, budget: &Budget) -> Option<(StateId, Explanation)> {
    let mut state = *random.choice(&trace.states)?;
    for _ in (0..WALK_LENGTH).take_while(|_| !budget.is_spent()) {
        let mut moves = Vec::new();
        trace.space.moves(&state, &mut moves, budget);
        // Each action has the same chance, however many instances it has.
        let task = trace.space.task();
        let action =
            random.choice(moves.iter().map(|&it| task.action(it)).unique().collect_vec())?;
        moves.retain(|&it| task.action(it) == action);
        let operator = random.choice(moves)?;
        let next = trace.space.apply(&state, operator, budget);
        if trace.estimate(next, budget).is_none() {
            return Some((state, blame(trace, state, operator, budget)?));
        }
        state = next;
    }
    None
}

/// Follows a lost goal back through the relaxed plan of `before`, to what `culprit` deleted.
/// The dead end must be the state last evaluated.
fn blame(
    trace: &mut Trace,
    before: StateId,
    culprit: OperatorId,
    budget: &Budget,
) -> Option<Explanation> {
    let out_of_reach = trace.heuristic.out_of_reach();
    trace.estimate(before, budget)?;
    let task = trace.space.task();
    let first_lost = |literals: &[Literal]| {
        literals.iter().copied().find(|it| it.is_positive() && out_of_reach.contains(it.index()))
    };
    let (mut lost, mut chain) = (first_lost(&task.goal)?, Vec::new());
    while let Some(supporter) = trace.heuristic.supporter(lost, &trace.space) {
        chain.push((supporter, lost.fact()));
        lost = first_lost(task.precondition(supporter)).filter(|_| chain.len() < LONGEST_CHAIN)?;
    }
    chain.push((culprit, lost.fact()));
    chain.reverse();
    // A goal that was undone for good was not open, which is all that a rule can ask.
    (chain.len() > 1).then_some(Explanation { verdict: Verdict::Reject, chain })
}
