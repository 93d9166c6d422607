//! The heuristic that leads a search back to an old plan, and along it.
//!
//! It ranks a state by the facts in which it differs from the nearest old state, and by the old
//! steps that are left after that one. So a search *inserts* steps that close the gap, *drops* old
//! steps by landing further on, and where the gap cannot be closed takes steps that do what the
//! old ones did. A leap *splices* in as much of the old plan as applies.

use std::cell::Cell;

use utility::Budget;

use super::gauge::{Gauge, differences};
use super::trail::Trail;
use crate::ground::{Literal, OperatorId};
use crate::search::{GroundSpace, Heuristic, NodeId, Novelty, StateId, Visit};

/// Novelty tells gaps apart up to this size.
const WIDEST_GAP: u64 = 24;

/// What the heuristics of one search have found out.
#[derive(Default)]
pub struct Findings {
    /// That of the state last evaluated.
    gap: Cell<u64>,
    /// The lowest estimate so far, and its state.
    pub best: Cell<Option<(u64, NodeId)>>,
}

/// Not admissible, and never reports a dead end.
pub struct Rejoin<'a> {
    trail: &'a Trail,
    gauge: Gauge,
    /// How many old steps a fact of the gap counts as.
    weight: u64,
    /// The old state that is nearest to the one last evaluated.
    moment: usize,
    findings: &'a Findings,
}

impl<'a> Rejoin<'a> {
    pub fn new(trail: &'a Trail, findings: &'a Findings) -> Self {
        // A fact weighs more than the old plan spent on one, or its end would look nearest.
        let changes = differences(&trail.states[0], trail.end()).len().max(1) as u64;
        let weight = 1 + trail.steps.len() as u64 / changes;
        Self { trail, gauge: trail.gauge(), weight, moment: 0, findings }
    }
}

impl<S: GroundSpace<Move = OperatorId>> Heuristic<S> for Rejoin<'_> {
    fn evaluate(&mut self, visit: Visit<S>) -> Option<u64> {
        let (gap, moment) = self.gauge.measure(visit.space.base().bits(*visit.state), visit.budget);
        let estimate = self.weight * gap + (self.trail.steps.len() - moment) as u64;
        self.moment = moment;
        self.findings.gap.set(gap);
        if self.findings.best.get().is_none_or(|(best, _)| estimate < best) {
            self.findings.best.set(Some((estimate, visit.node)));
        }
        Some(estimate)
    }

    fn look_ahead(&mut self, space: &S, &state: &StateId, budget: &Budget) -> Vec<OperatorId> {
        let space = space.base();
        let (mut state, mut next) = (space.bits(state).to_vec(), Vec::new());
        let take = |step: &Option<OperatorId>| {
            let step =
                step.filter(|&it| Literal::all_hold(space.task().precondition(it), &state))?;
            space.progress(&state, step, &mut next, budget);
            std::mem::swap(&mut state, &mut next);
            Some(step)
        };
        self.trail.steps[self.moment..].iter().map_while(take).collect()
    }
}

/// Novelty among the states with the same gap. A repair often widens the gap before it closes it,
/// as when a robot walks round a box to push it back. It must come after [`Rejoin`].
pub struct Explore<'a> {
    novelty: Novelty,
    findings: &'a Findings,
}

impl<'a> Explore<'a> {
    pub fn new(facts: usize, findings: &'a Findings) -> Self {
        Self { novelty: Novelty::new(facts, WIDEST_GAP as usize), findings }
    }
}

impl<S: GroundSpace> Heuristic<S> for Explore<'_> {
    fn evaluate(&mut self, visit: Visit<S>) -> Option<u64> {
        let estimates = &[self.findings.gap.get().min(WIDEST_GAP)];
        self.novelty.evaluate(Visit { estimates, ..visit })
    }
}
