//! Which goals are done, which are ready, and which still wait.
//!
//! A goal is done, and protected, only when it and all goals ordered before it are true. No
//! operation here looks at all goals, so one goal's work does not grow with their number.

use std::collections::VecDeque;

use index_vec::{IndexVec, index_vec};
use itertools::Itertools;

use crate::execution::Execution;
use crate::lifted::{AtomId, Mark, State};
use crate::rules::GoalOrder;
use crate::task::Task;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Waiting,
    /// Nothing ordered before it is left.
    Open,
    Done,
}

/// The goals of one attempt.
pub struct Agenda {
    order: GoalOrder,
    status: IndexVec<AtomId, Status>,
    /// How many goals each still waits for, its tier counting as one.
    waits: IndexVec<AtomId, u32>,
    /// The tiers that have not begun, the next one last.
    tiers: Vec<Vec<AtomId>>,
    /// The goals of the present tier, from which one is taken to break a cycle.
    tier: VecDeque<AtomId>,
    /// The open goals that have not failed, indexed by their objects.
    pub ready: State,
    /// The ready goals in the order to take them, among some that no longer are.
    queue: VecDeque<AtomId>,
    /// The open goals that failed.
    pub failed: Vec<AtomId>,
    pub done: usize,
    /// The goals that may have become done since [`Agenda::settle`] last looked.
    unsettled: Vec<AtomId>,
    settled: Mark,
}

impl Agenda {
    /// Where `order` leaves a choice, goals come as in `preference`, which lists them all.
    pub fn new(
        task: &Task,
        execution: &Execution,
        order: GoalOrder,
        preference: &[AtomId],
    ) -> Self {
        let by_tier = preference.iter().copied().into_group_map_by(|&goal| order.tiers[goal]);
        let tiers = by_tier.into_iter().sorted_by_key(|&(tier, _)| -tier).map(|(_, goals)| goals);
        let mut ready = task.goals.clone();
        for goal in task.goal_atoms.indices() {
            ready.set(goal, false);
        }
        Self {
            status: index_vec![Status::Waiting; task.goal_atoms.len()],
            waits: order.predecessor_counts().into_iter().map(|count| count + 1).collect(),
            tiers: tiers.collect(),
            order,
            tier: VecDeque::new(),
            ready,
            queue: VecDeque::new(),
            failed: Vec::new(),
            done: 0,
            unsettled: Vec::new(),
            settled: execution.state.mark(),
        }
    }

    pub fn is_finished(&self) -> bool {
        self.done == self.status.len()
    }

    /// Takes note of what the steps since the last call achieved or undid.
    pub fn settle(&mut self, task: &Task, execution: &mut Execution) {
        let changes = execution.state.changes_since(self.settled).iter();
        self.unsettled.extend(changes.filter_map(|&atom| task.goal_of(atom)));
        self.settled = execution.state.mark();
        loop {
            while let Some(goal) = self.unsettled.pop() {
                let atom = task.goal_atoms[goal];
                match (self.status[goal], execution.state.holds(atom)) {
                    (Status::Open, true) => {
                        execution.protect(atom);
                        self.finish(goal);
                    }
                    (Status::Done, false) => {
                        execution.release(atom);
                        self.done -= 1;
                        self.open(goal);
                    }
                    _ => {}
                }
            }
            if !self.oldest(1).is_empty() {
                return;
            }
            self.failed.retain(|&goal| self.status[goal] == Status::Open);
            if !self.failed.is_empty() || !self.admit_more() {
                return;
            }
        }
    }

    /// With no goal open: breaks a cycle in this tier, or else begins the next.
    fn admit_more(&mut self) -> bool {
        while let Some(goal) = self.tier.pop_front() {
            if self.status[goal] == Status::Waiting {
                self.open(goal);
                return true;
            }
        }
        let Some(tier) = self.tiers.pop() else { return false };
        tier.iter().for_each(|&goal| self.wait_less(goal));
        self.tier = tier.into();
        true
    }

    fn finish(&mut self, goal: AtomId) {
        self.status[goal] = Status::Done;
        self.ready.set(goal, false);
        self.done += 1;
        for later in std::mem::take(&mut self.order.successors[goal]) {
            self.wait_less(later);
        }
    }

    fn wait_less(&mut self, goal: AtomId) {
        self.waits[goal] -= 1;
        if self.waits[goal] == 0 && self.status[goal] == Status::Waiting {
            self.open(goal);
        }
    }

    fn open(&mut self, goal: AtomId) {
        self.status[goal] = Status::Open;
        self.ready.set(goal, true);
        self.queue.push_back(goal);
        self.unsettled.push(goal);
    }

    /// The `count` ready goals that have waited longest.
    pub fn oldest(&mut self, count: usize) -> Vec<AtomId> {
        let front = std::iter::from_fn(|| self.queue.pop_front());
        let oldest =
            front.filter(|&goal| self.ready.holds(goal)).unique().take(count).collect_vec();
        oldest.iter().rev().for_each(|&goal| self.queue.push_front(goal));
        oldest
    }

    /// Sets a ready goal aside until [`Agenda::retry_failed`].
    pub fn fail(&mut self, goal: AtomId) {
        self.ready.set(goal, false);
        self.failed.push(goal);
    }

    pub fn retry_failed(&mut self) {
        for goal in std::mem::take(&mut self.failed) {
            self.open(goal);
        }
    }

    /// The atoms of the goals that are done.
    pub fn done_atoms(&self, task: &Task) -> impl Iterator<Item = AtomId> {
        let done = self.status.iter_enumerated().filter(|&(_, &status)| status == Status::Done);
        done.map(|(goal, _)| task.goal_atoms[goal])
    }
}
