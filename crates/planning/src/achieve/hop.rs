//! A skill that moves its own head by one argument is a hop: a parcel's leg in one vehicle. Where
//! no single skill reaches the goal, a chain of hops may.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;

use pddl::{Arguments, Fact, ObjectId};
use rustc_hash::FxHashMap;

use super::Achiever;
use crate::lifted::{AtomId, UNBOUND};
use crate::skills::Method;

impl Achiever<'_> {
    pub(super) fn hop(&mut self, fact: &Fact) -> bool {
        let methods = self.repertoire.methods(fact.predicate);
        let Some(position) = methods.iter().find_map(|method| method.hop) else { return false };
        let hops: Vec<&Method> = methods.iter().filter(|it| it.hop == Some(position)).collect();
        let Some(stops) = self.chain(fact, position, &hops) else {
            return false;
        };
        self.tentatively(|this| {
            stops
                .iter()
                .all(|&stop| this.use_skill(fact.predicate, &with(&fact.arguments, position, stop)))
        })
    }

    /// The values to stop at on a chain of the fewest hops, the goal's last.
    fn chain(&mut self, fact: &Fact, position: usize, hops: &[&Method]) -> Option<Vec<ObjectId>> {
        let pattern = with(&fact.arguments, position, UNBOUND);
        let here = self.execution.state.matching(fact.predicate, pattern).next()?;
        let (start, target) =
            (self.execution.state.arguments(here)[position], fact.arguments[position]);
        let mut came_from = FxHashMap::from_iter([(start, start)]);
        let mut queue = VecDeque::from([start]);
        while let Some(value) = queue.pop_front() {
            for next in self.legs(here, position, (value, UNBOUND), hops) {
                let Entry::Vacant(entry) = came_from.entry(next) else { continue };
                entry.insert(value);
                queue.push_back(next);
                // Asking for the target is far cheaper than listing all legs.
                if !self.legs(here, position, (next, target), hops).is_empty() {
                    let back = std::iter::successors(Some(next), |it| Some(came_from[it]));
                    let mut stops: Vec<_> = back.take_while(|&it| it != start).collect();
                    stops.reverse();
                    stops.push(target);
                    return Some(stops);
                }
            }
        }
        None
    }

    /// Where one hop leads, nearest first, supposing that the atom `here` had the value `from`.
    /// Unless `to` is unbound, it must lead there.
    fn legs(
        &mut self,
        here: AtomId,
        position: usize,
        (from, to): (ObjectId, ObjectId),
        hops: &[&Method],
    ) -> Vec<ObjectId> {
        let state = &mut self.execution.state;
        let (mark, Fact { predicate, arguments }) = (state.mark(), state.fact(here));
        let there = state.intern(predicate, &with(&arguments, position, from));
        state.set(here, false);
        state.set(there, true);
        let mut legs = Vec::new();
        for hop in hops {
            let candidates =
                self.retrieve(hop, &with(&arguments, position, to), (to != UNBOUND).then_some(1));
            legs.extend(
                candidates
                    .iter()
                    .map(|it| (it.estimate, hop.head.terms[position].object(&it.binding))),
            );
        }
        self.execution.state.undo(mark);
        legs.sort_unstable();
        legs.into_iter().map(|(_, value)| value).collect()
    }
}

fn with(arguments: &[ObjectId], position: usize, value: ObjectId) -> Arguments {
    let mut arguments = Arguments::from(arguments);
    arguments[position] = value;
    arguments
}
