//! The rules that one solution teaches: explained, generalised, and held against that solution.

use std::cmp::Reverse;

use fastrand::Rng;
use fixedbitset::FixedBitSet;
use itertools::Itertools;
use pddl::Fact;
use utility::{Budget, Retrieval};

use super::dead_end::dead_ends;
use super::matcher::RuleMatcher;
use super::mirror::Mirror;
use super::success::successes;
use super::{SearchRule, Verdict};
use crate::search::Trace;
use crate::theory::Theory;

/// The work of generalising one explanation.
const GENERALISING_WORK: u64 = 300;

/// A rule selects if the solution bears it out at least this often, and otherwise only prefers.
const SELECTING_AGREEMENT: f64 = 0.9;

/// The rules that a solution teaches, the most often explained first. Whether they pay is not
/// measured. Half of `fuel` goes to the search for dead ends.
pub fn explain(trace: &mut Trace, seed: u64, fuel: u64, budget: &Budget) -> Vec<SearchRule> {
    budget.within(fuel, || {
        let mut explained =
            budget.within(fuel / 2, || dead_ends(trace, &mut Rng::with_seed(seed), budget));
        explained.extend(successes(trace));

        let (task, theory) = (trace.space.task(), Theory::new(trace.domain));
        let mut mirror = Mirror::new(trace.domain, trace.problem, task, budget);
        let gains = task.operators().flat_map(|it| task.effects(it)).filter(|it| it.is_positive());
        let achievable: FixedBitSet =
            gains.filter_map(|it| Some(mirror.atom(it.fact())?.index())).collect();
        budget.spend(task.costs.len() as u64);

        let mut rules = Vec::new();
        for (state, explanation) in explained.iter().take_while(|_| !budget.is_spent()) {
            mirror.show(trace.space.bits(*state), budget);
            budget.spend(GENERALISING_WORK);
            let held = |fact: &Fact| {
                let atom = mirror.state.find(fact.predicate, &fact.arguments);
                atom.filter(|&atom| mirror.state.holds(atom))
            };
            rules.extend(explanation.generalise(task, &theory, |fact| held(fact).is_some()));
            if explanation.verdict == Verdict::Reject {
                // The chain was lost whether or not the conditions that steps can restore held.
                let is_given =
                    |it: &Fact| held(it).is_some_and(|it| !achievable.contains(it.index()));
                rules.extend(explanation.generalise(task, &theory, is_given));
            }
        }
        let counts = rules.iter().counts();
        let ranked = rules.iter().unique().sorted_by_key(|rule| Reverse(counts[rule]));
        borne_out(ranked.cloned().collect(), trace, budget)
    })
}

/// Drops the rules that reject a step of the solution, and promotes those whose moves it mostly
/// made, then or later. If the budget ends, the part of the solution that was seen decides.
fn borne_out(rules: Vec<SearchRule>, trace: &Trace, budget: &Budget) -> Vec<SearchRule> {
    let task = trace.space.task();
    let setting = (trace.domain, trace.problem, task);
    let mut matcher = RuleMatcher::new(&rules, Retrieval::Indexed, setting, budget);
    let (mut fired, mut agreed) = (vec![0_u32; rules.len()], vec![0_u32; rules.len()]);
    let mut is_refuted = FixedBitSet::with_capacity(rules.len());
    for (place, &taken) in trace.operators.iter().enumerate().take_while(|_| !budget.is_spent()) {
        let (state, mut moves) = (trace.space.bits(trace.states[place]), Vec::new());
        trace.space.applicable(state, &mut moves, budget);
        matcher.show(state, budget);
        let mut is_made = vec![None; rules.len()];
        for operator in moves {
            matcher.judge(task, operator, budget, |rule| {
                let is_made = is_made[rule].get_or_insert(false);
                *is_made = *is_made || trace.operators[place..].contains(&operator);
                is_refuted.extend((operator == taken).then_some(rule));
            });
        }
        for (rule, is_made) in is_made.into_iter().enumerate() {
            fired[rule] += u32::from(is_made.is_some());
            agreed[rule] += u32::from(is_made == Some(true));
        }
    }
    let settle = |(number, rule): (usize, SearchRule)| {
        let agreement = f64::from(agreed[number]) / f64::from(fired[number].max(1));
        match rule.verdict {
            Verdict::Reject => (!is_refuted[number]).then_some(rule),
            _ if agreement < SELECTING_AGREEMENT => Some(rule),
            _ => Some(SearchRule { verdict: Verdict::Select, ..rule }),
        }
    };
    rules.into_iter().enumerate().filter_map(settle).collect()
}
