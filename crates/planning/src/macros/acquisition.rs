//! Which runs of a solution become macros.

use std::hash::Hash;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

/// A single move is no macro.
const SHORTEST: usize = 2;

/// The runs to keep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Acquisition {
    /// From each state of a solution to its goal.
    ToGoal,
    /// Every sub-sequence of a solution, as the FUNES paper words it.
    All,
    /// As in Minton's MORRIS: those that recur, and those that escaped a local optimum of the
    /// heuristic.
    #[default]
    Selective,
}

/// Picks macros from solutions. `M` is the form in which they are kept and compared.
#[derive(Clone, Debug)]
pub struct MacroLearner<M> {
    acquisition: Acquisition,
    longest: usize,
    /// Where each macro's last sighting ended, counted in the moves of all solutions.
    last_seen: FxHashMap<M, usize>,
    moves_seen: usize,
}

impl<M: Clone + Eq + Hash> MacroLearner<M> {
    /// A learner of macros of up to `longest` moves.
    pub fn new(acquisition: Acquisition, longest: usize) -> Self {
        Self { acquisition, longest, last_seen: FxHashMap::default(), moves_seen: 0 }
    }

    /// The macros in a solution whose states have these heuristic `estimates`, once for each
    /// time that they earn their place. `name` makes a macro of a range of moves, if it can.
    pub fn learn(&mut self, estimates: &[u64], name: impl Fn(Range<usize>) -> Option<M>) -> Vec<M> {
        let (length, longest) = (estimates.len().saturating_sub(1), self.longest);
        let fits = |run: &Range<usize>| (SHORTEST..=longest).contains(&run.len());
        let all = (0..length).flat_map(|start| {
            (start + SHORTEST..=length.min(start.saturating_add(longest)))
                .map(move |end| start..end)
        });
        let macros = match self.acquisition {
            Acquisition::ToGoal => {
                (0..length).map(|start| start..length).filter(fits).filter_map(name).collect()
            }
            Acquisition::All => all.filter_map(name).collect(),
            Acquisition::Selective => {
                let recurring = all.filter_map(|run| self.recurrence(name(run.clone())?, run));
                escapes(estimates).filter(fits).filter_map(&name).chain(recurring).collect()
            }
        };
        self.moves_seen += length;
        macros
    }

    /// The macro, if it was seen before, clear of this sighting.
    fn recurrence(&mut self, sighted: M, run: Range<usize>) -> Option<M> {
        let before = self.last_seen.get(&sighted).copied();
        if before.is_some_and(|end| end > self.moves_seen + run.start) {
            return None;
        }
        self.last_seen.insert(sighted.clone(), self.moves_seen + run.end);
        before.map(|_| sighted)
    }
}

/// The runs from each lowest estimate so far to the first that is lower still.
fn escapes(estimates: &[u64]) -> impl Iterator<Item = Range<usize>> {
    let lower = |&optimum: &usize| {
        (optimum..estimates.len()).find(|&it| estimates[it] < estimates[optimum])
    };
    std::iter::successors(Some(0), lower).tuple_windows().map(|(start, end)| start..end)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn learn(
        acquisition: Acquisition,
        moves: &'static str,
        estimates: &[u64],
    ) -> Vec<&'static str> {
        MacroLearner::new(acquisition, 4).learn(estimates, |run| moves.get(run))
    }

    #[test]
    fn unselective_learners_ignore_the_heuristic() {
        assert_eq!(learn(Acquisition::ToGoal, "abcde", &[0; 6]), ["bcde", "cde", "de"]);
        assert_eq!(learn(Acquisition::All, "abc", &[0; 4]), ["ab", "abc", "bc"]);
    }

    #[test]
    fn a_selective_learner_keeps_what_escapes_or_recurs() {
        assert_eq!(learn(Acquisition::Selective, "abcde", &[5, 4, 6, 4, 3, 0]), ["bcd"]);
        assert_eq!(learn(Acquisition::Selective, "abcab", &[5, 4, 3, 2, 1, 0]), ["ab"]);
        assert!(learn(Acquisition::Selective, "aaa", &[3, 2, 1, 0]).is_empty());
    }
}
