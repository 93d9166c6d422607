//! Choosing the next goal: simulate a few likely ones, and commit the cheapest.

use itertools::Itertools;

use super::{Attempt, association};
use crate::achieve::Achiever;
use crate::execution::{Checkpoint, Move};
use crate::lifted::AtomId;

/// The last changes whose objects say where the action is.
const SEED_CHANGES: usize = 3;

impl Attempt {
    /// The goals to compare: an urgent one, or else one that is begun, those near the last steps,
    /// and the oldest.
    pub(super) fn window(&mut self, achiever: &Achiever) -> Vec<AtomId> {
        let (state, size) = (&achiever.execution.state, self.tactics.window);
        let oldest = self.agenda.oldest(size + 1);
        let ready = &self.agenda.ready;
        if let Some(&urgent) = self.tactics.urgent.iter().find(|&&goal| ready.holds(goal)) {
            return vec![urgent];
        } else if oldest.len() <= size {
            return oldest;
        }
        let changes =
            self.history.last().into_iter().flat_map(|last| state.changes_since(last.mark));
        let latest = changes.rev().filter(|&&atom| state.holds(atom)).take(SEED_CHANGES);
        let seeds = latest.flat_map(|&atom| state.arguments(atom)).copied();
        let near =
            association::nearest_goals(achiever.task, (state, ready), seeds, size, achiever.budget);
        let others = near.into_iter().chain(oldest).unique().take(size);
        while self.begun.pop_if(|goal| !ready.holds(*goal)).is_some() {}
        self.begun.last().copied().into_iter().chain(others).unique().collect()
    }

    /// Notes the goals that are the only ones about some object of an eager step since `start`.
    pub(super) fn note_begun(&mut self, achiever: &Achiever, start: Checkpoint) {
        let Achiever { task, execution, .. } = achiever;
        for &object in execution.eager_steps_since(start).flat_map(|step| &step.arguments) {
            for (predicate, signature) in task.domain.predicates.iter_enumerated() {
                let lists = (0..signature.parameters.len())
                    .map(|at| task.goals.with(predicate, at, object));
                self.begun.extend(lists.filter(|goals| goals.len() == 1).flatten());
            }
        }
    }

    /// Keeps the steps that weigh least for each goal that they achieve, unless all goals fail.
    pub(super) fn commit_cheapest(&mut self, achiever: &mut Achiever, goals: &[AtomId]) -> bool {
        let (task, start) = (achiever.task, achiever.execution.checkpoint());
        let mut best: Option<(f64, Vec<Move>)> = None;
        for &goal in goals {
            if !self.achieve(achiever, goal, Achiever::achieve_gently) {
                self.agenda.fail(goal);
                self.first_failure.entry(goal).or_insert(self.history.len());
                continue;
            }
            let execution = &mut *achiever.execution;
            let changes = execution.state.changes_since(start.mark).iter();
            let achieved =
                changes.filter(|&&it| execution.state.holds(it)).filter_map(|&it| task.goal_of(it));
            let achieved = achieved.filter(|&goal| self.agenda.ready.holds(goal)).unique().count();
            let price = execution.weight_since(start) as f64 / achieved.max(1) as f64;
            if best.as_ref().is_none_or(|(least, _)| price < *least) {
                if Some(&goal) == goals.last() || price <= 1.0 {
                    return true;
                }
                best = Some((price, execution.moves_since(start).to_vec()));
            }
            execution.undo(start);
        }
        best.map(|(_, moves)| achiever.execution.redo(task, moves)).is_some()
    }
}
