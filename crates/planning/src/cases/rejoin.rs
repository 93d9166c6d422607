//! The heuristic that leads a search back to an old plan, and along it.
//!
//! It ranks a state by its *gap*: the facts in which it differs from the nearest old state. So a
//! search *inserts* steps that close the gap, *drops* old steps by landing further on, and where
//! the gap cannot be closed takes steps that do what the old ones did. A leap *splices* in as much
//! of the old plan as applies.
//!
//! A repair often widens the gap before it closes it, as when a robot walks round a box to push it
//! back. So a second queue ranks a state by its novelty among those with the same gap.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashSet;
use utility::Budget;

use super::gauge::{Gauge, differences};
use super::trail::Trail;
use super::traps::Traps;
use crate::ground::OperatorId;
use crate::search::{Heuristic, Mode, NodeId, Novelty, Queues, Search, StateId, TaskSpace, Visit};

/// Novelty tells gaps apart up to this size.
const WIDEST_GAP: u64 = 24;

/// The work of reading a state by role.
const ROLE_WORK: u64 = 20;

/// What a search heads for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// The trail's end. Old steps left count beside the gap, so it will carry a flaw along.
    End,
    /// Any state of the trail from this moment on, exactly.
    Trail(usize),
    /// The goal, whatever the trail. The gap is the number of its literals that do not hold.
    Goal,
}

/// The state with the lowest estimate so far.
#[derive(Clone, Copy)]
pub struct Best {
    pub estimate: u64,
    pub node: NodeId,
    /// The old state that it is nearest to.
    pub moment: usize,
}

/// What the heuristic of a search has found out.
#[derive(Default)]
pub struct Findings {
    /// That of the state last evaluated.
    novelty: Cell<u64>,
    pub best: Cell<Option<Best>>,
}

/// A search whose states are cheap. It skips any state that is like an earlier one by role, so to
/// exhaust it proves nothing.
pub fn search<'a>(
    space: TaskSpace,
    start: StateId,
    aim: Aim,
    (trail, traps): (&'a Trail, &'a RefCell<Traps>),
) -> (Search<'a, TaskSpace>, Rc<Findings>) {
    let findings = Rc::new(Findings::default());
    // A fact weighs more than the old plan spent on one, or its end would look nearest.
    let changes = differences(&trail.states[0], trail.end()).len().max(1) as u64;
    let rejoin = Rejoin {
        aim,
        trail,
        traps,
        gauge: match aim {
            Aim::End => trail.gauge(space.task(), 0),
            Aim::Trail(first) => trail.gauge(space.task(), first),
            Aim::Goal => Gauge::new(trail.end().len(), [space.goal.clone()]),
        },
        weight: 1 + trail.steps.len() as u64 / changes,
        novelty: Novelty::new(space.task().facts.len(), WIDEST_GAP as usize),
        by_role: space.clone(),
        seen: FxHashSet::default(),
        moment: 0,
        findings: findings.clone(),
    };
    let shared = findings.clone();
    let search = Search::new(space, start, Mode::Eager)
        .guided_by(rejoin, Queues::Plain)
        .guided_by(move |_: &StateId| Some(shared.novelty.get()), Queues::Plain);
    (search, findings)
}

struct Rejoin<'a> {
    aim: Aim,
    trail: &'a Trail,
    traps: &'a RefCell<Traps>,
    gauge: Gauge,
    /// How many old steps a fact of the gap counts as.
    weight: u64,
    novelty: Novelty,
    /// Holds the states as they are read by role.
    by_role: TaskSpace,
    seen: FxHashSet<StateId>,
    /// The old state that is nearest to the one last evaluated.
    moment: usize,
    findings: Rc<Findings>,
}

impl Heuristic<TaskSpace> for Rejoin<'_> {
    fn evaluate(&mut self, visit: Visit<TaskSpace>) -> Option<u64> {
        let Visit { space, state: &state, node, budget, .. } = visit;
        budget.spend(ROLE_WORK);
        let facts = self.trail.roles.state(space.bits(state));
        let like = self.by_role.state(&facts, budget);
        if !self.seen.insert(like) || self.traps.borrow_mut().catch(space, state, budget) {
            return None;
        }
        let (gap, waypoint) = match self.aim {
            Aim::Goal => self.gauge.measure(space.bits(state), budget),
            Aim::End | Aim::Trail(_) => self.gauge.measure(&space.task().pack(&facts), budget),
        };
        let (estimate, moment) = match self.aim {
            Aim::End => (self.weight * gap + (self.trail.steps.len() - waypoint) as u64, waypoint),
            Aim::Trail(first) => (gap, first + waypoint),
            Aim::Goal => (gap, self.trail.steps.len()),
        };
        self.moment = moment;
        if self.findings.best.get().is_none_or(|best| estimate < best.estimate) {
            self.findings.best.set(Some(Best { estimate, node, moment }));
        }
        let estimates = &[gap.min(WIDEST_GAP)];
        let visit = Visit { space: &self.by_role, state: &like, estimates, ..visit };
        self.findings.novelty.set(self.novelty.evaluate(visit)?);
        Some(estimate)
    }

    fn look_ahead(
        &mut self,
        space: &TaskSpace,
        &state: &StateId,
        budget: &Budget,
    ) -> Vec<OperatorId> {
        match self.aim {
            Aim::End => self.trail.follow(space, state, self.moment, budget),
            Aim::Trail(_) | Aim::Goal => Vec::new(),
        }
    }
}
