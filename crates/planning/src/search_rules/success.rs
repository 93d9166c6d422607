//! Explains the steps of a solution: each by its shortest chain of causal links to a goal.

use rustc_hash::FxHashMap;

use super::Verdict;
use super::explanation::{Explanation, LONGEST_CHAIN};
use crate::ground::Literal;
use crate::search::{StateId, Trace};

/// The explanations of the steps that work towards an open goal, with the states before them.
pub fn successes(trace: &Trace) -> Vec<(StateId, Explanation)> {
    let task = trace.space.task();
    // Regressing from the goal: for each literal that is needed, the chain that it starts.
    let mut needed: FxHashMap<Literal, Vec<_>> =
        task.goal.iter().map(|&goal| (goal, Vec::new())).collect();
    let mut explanations = Vec::new();
    for (&operator, &state) in trace.operators.iter().zip(&trace.states).rev() {
        let is_false = |it: Literal| !it.holds(trace.space.bits(state));
        let gains = task.effects(operator).iter().filter(|&&it| it.is_positive() && is_false(it));
        let links = gains.filter_map(|gain| Some((gain.fact(), needed.remove(gain)?)));
        let Some((fact, mut chain)) = links.min_by_key(|(_, chain)| chain.len()) else { continue };
        chain.insert(0, (operator, fact));
        if chain.len() < LONGEST_CHAIN {
            for &need in task.precondition(operator) {
                if needed.get(&need).is_none_or(|known| chain.len() <= known.len()) {
                    needed.insert(need, chain.clone());
                }
            }
        }
        if chain.last().is_some_and(|&(_, goal)| is_false(Literal::new(goal, true))) {
            explanations.push((state, Explanation { verdict: Verdict::Prefer, chain }));
        }
    }
    explanations
}
