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
    most_done: usize,
    /// How long the history was when the failed goals were last retried.
    retried_at: usize,
    sacrifices: usize,
    backjumps: usize,
}

impl Attempt<'_> {
    /// Says whether there is any point in going on.
    pub(super) fn recover(&mut self, used: &mut Recovery) -> bool {
        if self.agenda.done > used.most_done {
            *used = Recovery {
                most_done: self.agenda.done,
                retried_at: used.retried_at,
                ..Recovery::default()
            };
        }
        let failed = self.agenda.failed.iter().copied().take(MOST_PATIENTS).collect_vec();
        let is_changed = self.history.len() != used.retried_at
            || counted(&mut used.sacrifices, MOST_SACRIFICES, || self.sacrifice(&failed))
            || counted(&mut used.backjumps, MOST_BACKJUMPS, || {
                failed.iter().any(|&it| self.backjump(it))
            })
            || failed.iter().any(|&goal| self.force(goal));
        if is_changed {
            used.retried_at = self.history.len();
            self.agenda.retry_failed();
        }
        is_changed
    }

    /// Achieves one of the `failed` goals at the price of goals that were done.
    fn sacrifice(&mut self, failed: &[AtomId]) -> bool {
        let done = self.agenda.done_atoms().collect_vec();
        self.achiever.budget.spend(2 * done.len() as u64);
        self.achiever.execution.release_all();
        let start = self.achiever.execution.checkpoint();
        let is_achieved = failed.iter().any(|&goal| self.achieve(goal, Achiever::achieve_gently));
        self.history.extend(is_achieved.then_some(start));
        done.iter().for_each(|&atom| self.achiever.execution.protect(atom));
        is_achieved
    }

    /// Goes back, further and further, to a point at which `goal` could still be achieved.
    fn backjump(&mut self, goal: AtomId) -> bool {
        let failed_at = self.first_failure[&goal].min(self.history.len());
        let Some(&earliest) = self.history.first().filter(|_| failed_at > 0) else { return false };
        let moves = self.achiever.execution.moves_since(earliest).to_vec();
        let failed = self.agenda.failed.clone();
        let distances = std::iter::successors(Some(1), |&it| (it < failed_at).then_some(2 * it));
        let mut kept = moves.len();
        for point in distances.map(|distance| failed_at.saturating_sub(distance)) {
            self.achiever.execution.undo(self.history[point]);
            kept = self.achiever.execution.moves_since(earliest).len();
            self.renew_agenda();
            if !self.agenda.ready.holds(goal) || self.is_exhausted() {
                break;
            }
            if self.achieve(goal, Achiever::achieve_gently) {
                self.history.truncate(point + 1);
                self.first_failure.retain(|_, failed_at| *failed_at <= point);
                return true;
            }
        }
        self.achiever.execution.release_all();
        self.achiever.execution.redo(self.achiever.task, moves.into_iter().skip(kept));
        self.renew_agenda();
        failed.into_iter().for_each(|goal| self.agenda.fail(goal));
        false
    }

    /// Makes the agenda agree with a state that it did not see come about.
    fn renew_agenda(&mut self) {
        let Achiever { task, execution, budget, .. } = &mut self.achiever;
        let work = 20 * self.preference.len() as u64;
        budget.spend(work);
        self.waste += work;
        execution.release_all();
        self.agenda = Agenda::new(task, execution, self.order.clone(), &self.preference);
        self.agenda.settle(execution);
    }

    /// Achieves `goal` by pushing aside what is in its way.
    fn force(&mut self, goal: AtomId) -> bool {
        let start = self.achiever.execution.checkpoint();
        let is_achieved = self.achieve(goal, Achiever::achieve);
        self.history.extend(is_achieved.then_some(start));
        is_achieved
    }
}

/// Runs `remedy` unless it has been used `most` times.
fn counted(uses: &mut usize, most: usize, remedy: impl FnOnce() -> bool) -> bool {
    *uses += 1;
    *uses <= most && remedy()
}
