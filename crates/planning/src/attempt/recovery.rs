//! What an attempt does when every ready goal has failed, from the mildest remedy to the harshest.

use itertools::Itertools;

use super::Attempt;
use super::agenda::Agenda;
use crate::achieve::Achiever;
use crate::lifted::AtomId;

/// How often finished goals may be undone for a failed one without getting any further.
const MOST_SACRIFICES: usize = 8;

/// How often the attempt may go back without getting any further.
const MOST_BACKJUMPS: usize = 12;

/// Each remedy is tried on this many of the failed goals.
const MOST_PATIENTS: usize = 3;

/// The remedies used since the attempt last got further than ever.
#[derive(Default)]
pub struct Recovery {
    /// How long the history was when the failed goals were last retried.
    retried_at: usize,
    sacrifices: usize,
    backjumps: usize,
}

impl Recovery {
    pub fn renew(&mut self) {
        (self.sacrifices, self.backjumps) = (0, 0);
    }
}

impl Attempt {
    /// Says whether there is any point in going on.
    pub(super) fn recover(&mut self, achiever: &mut Achiever) -> bool {
        // What was achieved since the last retry may have been remedy enough.
        let is_changed =
            self.history.len() != self.recovery.retried_at || self.apply_a_remedy(achiever);
        if is_changed {
            self.recovery.retried_at = self.history.len();
            self.agenda.retry_failed();
        }
        is_changed
    }

    fn apply_a_remedy(&mut self, achiever: &mut Achiever) -> bool {
        let failed = self.agenda.failed.iter().copied().take(MOST_PATIENTS).collect_vec();
        self.recovery.sacrifices += 1;
        if self.recovery.sacrifices <= MOST_SACRIFICES && self.sacrifice(achiever, &failed) {
            return true;
        }
        self.recovery.backjumps += 1;
        if self.recovery.backjumps <= MOST_BACKJUMPS
            && failed.iter().any(|&goal| self.backjump(achiever, goal))
        {
            return true;
        }
        // Last, whatever is in the way is pushed aside.
        failed.iter().any(|&goal| self.commit(achiever, goal, Achiever::achieve))
    }

    /// Achieves one of the `failed` goals at the price of goals that were done.
    fn sacrifice(&mut self, achiever: &mut Achiever, failed: &[AtomId]) -> bool {
        let done = self.agenda.done_atoms(achiever.task).collect_vec();
        achiever.budget.spend(2 * done.len() as u64);
        achiever.execution.release_all();
        let is_achieved =
            failed.iter().any(|&goal| self.commit(achiever, goal, Achiever::achieve_gently));
        done.iter().for_each(|&atom| achiever.execution.protect(atom));
        is_achieved
    }

    /// Goes back, further and further, to a point at which `goal` could still be achieved.
    fn backjump(&mut self, achiever: &mut Achiever, goal: AtomId) -> bool {
        let failed_at = self.first_failure[&goal].min(self.history.len());
        let Some(&earliest) = self.history.first().filter(|_| failed_at > 0) else { return false };
        let moves = achiever.execution.moves_since(earliest).to_vec();
        let failed = self.agenda.failed.clone();
        let distances = std::iter::successors(Some(1), |&it| (it < failed_at).then_some(2 * it));
        let mut kept = moves.len();
        for point in distances.map(|distance| failed_at.saturating_sub(distance)) {
            achiever.execution.undo(self.history[point]);
            kept = achiever.execution.moves_since(earliest).len();
            self.renew_agenda(achiever);
            if !self.agenda.ready.holds(goal) || achiever.budget.is_spent() {
                break;
            }
            if self.achieve(achiever, goal, Achiever::achieve_gently) {
                self.history.truncate(point + 1);
                self.first_failure.retain(|_, failed_at| *failed_at <= point);
                return true;
            }
        }
        achiever.execution.release_all();
        achiever.execution.redo(achiever.task, moves.into_iter().skip(kept));
        self.renew_agenda(achiever);
        failed.into_iter().for_each(|goal| self.agenda.fail(goal));
        false
    }

    /// Makes the agenda agree with a state that it did not see come about.
    fn renew_agenda(&mut self, achiever: &mut Achiever) {
        let Achiever { task, execution, budget, .. } = achiever;
        budget.spend(20 * self.preference.len() as u64);
        execution.release_all();
        self.agenda = Agenda::new(task, execution, self.order.clone(), &self.preference);
        self.agenda.settle(task, execution);
    }

    fn commit<'a>(
        &mut self,
        achiever: &mut Achiever<'a>,
        goal: AtomId,
        way: fn(&mut Achiever<'a>, AtomId) -> bool,
    ) -> bool {
        let start = achiever.execution.checkpoint();
        let is_achieved = self.achieve(achiever, goal, way);
        self.history.extend(is_achieved.then_some(start));
        is_achieved
    }
}
