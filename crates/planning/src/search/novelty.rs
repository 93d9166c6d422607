//! Novelty, as in best-first width search (Lipovetzky & Geffner): among the states that the
//! heuristic before it rates alike, one that shows a new fact comes first, then one that shows a
//! new pair of facts, then the rest. That leads off plateaus.
//!
//! It only orders states. It never reports a dead end, so it has no part in a proof.

use super::{GroundSpace, Heuristic, Visit};
use crate::ground::true_facts;

/// The most bits that the tables of pairs may come to (128 MB). A larger task tracks single facts.
const MOST_PAIR_BITS: usize = 1 << 30;

pub(crate) struct Novelty {
    /// For each estimate, a row of the facts seen, then for each fact a row of those seen with it.
    tables: Vec<Vec<u64>>,
    rows: usize,
}

impl Novelty {
    /// The heuristic before it must never estimate more than `ceiling`.
    pub fn new(facts: usize, ceiling: usize) -> Self {
        let tracks_pairs = facts.saturating_mul(facts).saturating_mul(ceiling) <= MOST_PAIR_BITS;
        Self {
            tables: vec![Vec::new(); ceiling + 1],
            rows: if tracks_pairs { facts + 1 } else { 1 },
        }
    }
}

impl<S: GroundSpace> Heuristic<S> for Novelty {
    fn evaluate(&mut self, visit: Visit<S>) -> Option<u64> {
        let state = visit.space.base().bits(*visit.state);
        let estimate = visit.estimates.last().copied().unwrap_or(0);
        let table = &mut self.tables[estimate as usize];
        let mut words = self.rows * state.len() - table.len();
        table.resize(self.rows * state.len(), 0);
        let mut record = |row: usize| {
            words += state.len() + 8;
            let mut news = 0;
            for (seen, word) in table[row * state.len()..].iter_mut().zip(state) {
                news |= word & !*seen;
                *seen |= word;
            }
            news != 0
        };
        let (has_new_fact, mut has_new_pair) = (record(0), false);
        if self.rows > 1 {
            true_facts(state).for_each(|fact| has_new_pair |= record(fact.index() + 1));
        }
        visit.budget.spend(words as u64 / 16);
        let width = if has_new_fact {
            1
        } else if has_new_pair {
            2
        } else {
            3
        };
        Some(width << 32 | estimate)
    }
}
