//! An axiom's body as a few plain conjunctions.

use itertools::Itertools;

use super::claim::{Claim, Shape};
use crate::{Axiom, VariableId};

/// Splitting disjunctions is exponential, so an axiom is rewritten only this many times.
const MOST_REWRITES: usize = 32;

/// An existential joins its case only while the case stays this small, which bounds the recursion.
const MOST_CASE_VARIABLES: usize = 16;

/// One way for an axiom's body to hold: the conjuncts do, for some binding of `over`.
#[derive(Clone)]
pub(super) struct Case<'a> {
    pub over: Vec<VariableId>,
    pub conjuncts: Vec<Claim<'a>>,
}

/// Splits the body at its disjunctions and opens its existentials. That lays its atoms bare, so
/// that a query can follow the facts instead of trying every binding of the head.
pub(super) fn cases(axiom: &Axiom) -> Vec<Case<'_>> {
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
        let is_small = self.over.len() + over.len() <= MOST_CASE_VARIABLES;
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
