//! Derived predicates: each stratum's least fixed point, worked out afresh for a state.

use index_vec::IndexVec;
use itertools::Itertools;

use super::claim::{Claim, Shape};
use super::compile::{World, unbound};
use super::query::{Query, ground};
use super::state::State;
use crate::{Axiom, Condition, PredicateId, VariableId};

/// Splitting disjunctions is exponential, so an axiom is rewritten only this many times.
const MOST_REWRITES: usize = 32;

/// An existential joins its rule only while the rule stays this small, which bounds the recursion.
const MOST_RULE_VARIABLES: usize = 16;

pub(super) struct Axioms<'a> {
    is_derived: IndexVec<PredicateId, bool>,
    strata: Vec<Vec<(&'a Axiom, Query<'a>)>>,
}

impl<'a> Axioms<'a> {
    pub fn compile(world: &mut World<'a>) -> Self {
        let mut strata = Vec::new();
        for stratum in &world.domain.strata {
            let mut rules = Vec::new();
            for axiom in stratum {
                for Case { over, conjuncts } in cases(axiom) {
                    rules.push((axiom, world.query(&over, conjuncts, &axiom.variables)));
                }
            }
            strata.push(rules);
        }
        Self { is_derived: world.domain.derived_predicates(), strata }
    }

    pub fn are_read_by(&self, condition: &Condition) -> bool {
        let mut are_read = false;
        condition.for_each_literal(true, &mut |predicate, _, _| {
            are_read |= predicate.is_some_and(|predicate| self.is_derived[predicate]);
        });
        are_read
    }

    pub fn derive(&self, state: &mut State) {
        for (axiom, _) in self.strata.iter().flatten() {
            state.clear(axiom.head.predicate);
        }
        let mut heads = Vec::new();
        for rules in &self.strata {
            let mut grew = true;
            while std::mem::take(&mut grew) {
                for (axiom, body) in rules {
                    body.for_each(state, &mut unbound(&axiom.variables), |binding| {
                        let head = ground(&axiom.head, binding);
                        if !state.contains(&head) {
                            heads.push(head);
                        }
                    });
                    heads.drain(..).for_each(|head| grew |= state.add(&head));
                }
            }
        }
    }
}

/// One way for an axiom's body to hold: the conjuncts do, for some binding of `over`.
#[derive(Clone)]
struct Case<'a> {
    over: Vec<VariableId>,
    conjuncts: Vec<Claim<'a>>,
}

/// Splits the body at its disjunctions and opens its existentials. That lays its atoms bare, so
/// that a query can follow the facts instead of trying every binding of the head.
fn cases(axiom: &Axiom) -> Vec<Case<'_>> {
    let over = axiom.variables.indices().take(axiom.head.terms.len()).collect();
    let mut cases = vec![Case { over, conjuncts: Claim::that(&axiom.body).conjuncts() }];
    for _ in 0..MOST_REWRITES {
        let rewritten = cases.iter().enumerate().find_map(|(at, case)| Some((at, case.rewrite()?)));
        let Some((at, replacements)) = rewritten else { break };
        cases.splice(at..=at, replacements);
    }
    cases
}

impl<'a> Case<'a> {
    /// Simpler cases that together say the same.
    fn rewrite(&self) -> Option<Vec<Self>> {
        let mut existentials = Vec::new();
        for (position, claim) in self.conjuncts.iter().enumerate() {
            match claim.shape() {
                Shape::Any(parts) => {
                    return Some(
                        parts.into_iter().map(|it| self.with(position, &[], it)).collect(),
                    );
                }
                Shape::Witness(over, body) => existentials.push((position, over, body)),
                _ => {}
            }
        }
        // To open two would multiply their witnesses, where one of each is enough.
        let (position, over, body) = existentials.into_iter().exactly_one().ok()?;
        let is_small = self.over.len() + over.len() <= MOST_RULE_VARIABLES;
        is_small.then(|| vec![self.with(position, over, body)])
    }

    /// This case with more variables, and with `claim` for the conjunct at `position`.
    fn with(&self, position: usize, over: &[VariableId], claim: Claim<'a>) -> Self {
        let mut case = self.clone();
        case.over.extend(over);
        case.conjuncts.splice(position..=position, claim.conjuncts());
        case
    }
}
