//! Macros for any space, looked up by the state that they start from.

use std::borrow::Borrow;
use std::hash::Hash;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use utility::Budget;

use super::{Decision, MacroLearner, Macros};
use crate::search::Space;

/// Moves that apply one after another from a state.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Run<State, Move> {
    /// Where it starts.
    pub from: State,
    /// What it does.
    pub moves: Vec<Move>,
}

impl<State: Clone + Eq + Hash, Move: Copy + Eq + Hash> MacroLearner<Run<State, Move>> {
    /// The runs to keep of a `solution` from `start`. It is given as legs, each of which the search
    /// took as one move, and a run starts and ends between legs.
    pub fn learn_runs(
        &mut self,
        space: &mut impl Space<State = State, Move = Move>,
        start: State,
        solution: &[impl Borrow<[Move]>],
        estimate: impl Fn(&State) -> u64,
        budget: &Budget,
    ) -> Vec<Run<State, Move>> {
        let mut states = vec![start];
        for (place, leg) in solution.iter().enumerate() {
            let apply = |state, &step| space.apply(&state, step, budget);
            states.push(leg.borrow().iter().fold(states[place].clone(), apply));
        }
        self.learn(&states.iter().map(estimate).collect_vec(), |run| {
            Some(Run { from: states[run.start].clone(), moves: solution[run].concat() })
        })
    }
}

/// An index of [`Run`]s, which are numbered, and tried, in the order given.
#[derive(Clone, Debug)]
pub struct MacroTable<'a, State, Move>(FxHashMap<&'a State, Vec<(usize, &'a [Move])>>);

impl<'a, State: Eq + Hash, Move> FromIterator<&'a Run<State, Move>>
    for MacroTable<'a, State, Move>
{
    fn from_iter<I: IntoIterator<Item = &'a Run<State, Move>>>(runs: I) -> Self {
        let mut table = FxHashMap::<_, Vec<_>>::default();
        for (number, Run { from, moves }) in runs.into_iter().enumerate() {
            table.entry(from).or_default().push((number, &moves[..]));
        }
        Self(table)
    }
}

impl<S: Space> Macros<S> for &MacroTable<'_, S::State, S::Move> {
    fn retrieve(&mut self, decision: Decision<S>, mut offer: impl FnMut(usize, &[S::Move])) {
        let runs = self.0.get(decision.state).map_or(&[][..], |runs| runs);
        decision.budget.spend(1 + runs.len() as u64);
        runs.iter().for_each(|&(number, moves)| offer(number, moves));
    }
}
