//! A skill that moves its own head by one argument is a hop: a parcel's leg in one vehicle. Where
//! no single skill reaches the goal, a chain of hops may.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use pddl::{Arguments, Fact, ObjectId};
use rustc_hash::FxHashMap;

use super::Achiever;
use crate::lifted::{AtomId, UNBOUND};
use crate::skills::Method;
use crate::task::Weight;

impl Achiever<'_> {
    pub(super) fn hop(&mut self, fact: &Fact) -> bool {
        let methods = self.repertoire.methods(fact.predicate);
        let Some(position) = methods.iter().find_map(|method| method.hop) else { return false };
        // Longer hops are chains of the shortest ones.
        let hops = methods.iter().filter(|method| method.hop == Some(position));
        let shortest = hops.clone().map(|method| method.steps.len()).min();
        let hops: Vec<&Method> =
            hops.filter(|method| Some(method.steps.len()) == shortest).collect();

        let Some(stops) = self.chain(fact, position, &hops).filter(|stops| stops.len() > 1) else {
            return false;
        };
        self.tentatively(|this| {
            stops
                .iter()
                .all(|&stop| this.use_skill(fact.predicate, &with(&fact.arguments, position, stop)))
        })
    }

    /// The values to stop at on the lightest chain of hops, the goal's last.
    fn chain(&mut self, fact: &Fact, position: usize, hops: &[&Method]) -> Option<Vec<ObjectId>> {
        let pattern = with(&fact.arguments, position, UNBOUND);
        let here = self.execution.state.matching(fact.predicate, pattern.clone()).next()?;
        let (start, target) =
            (self.execution.state.arguments(here)[position], fact.arguments[position]);
        let mut came_from = FxHashMap::default();
        let mut queue = BinaryHeap::from([Reverse((0, start, start))]);
        while let Some(Reverse((weight, value, previous))) = queue.pop()
            && !self.budget.is_spent()
        {
            if came_from.contains_key(&value) {
                continue;
            }
            came_from.insert(value, previous);
            if value == target {
                let back = std::iter::successors(Some(target), |it| Some(came_from[it]));
                let mut stops: Vec<_> = back.take_while(|&it| it != start).collect();
                stops.reverse();
                return Some(stops);
            }
            let legs = self.legs(here, position, value, hops).into_iter();
            let new = legs.filter(|(_, next)| !came_from.contains_key(next));
            queue.extend(new.map(|(leg, next)| Reverse((weight + leg, next, value))));
        }
        None
    }

    /// Where one hop leads, supposing that the atom `here` had the value `from`.
    fn legs(
        &mut self,
        here: AtomId,
        position: usize,
        from: ObjectId,
        hops: &[&Method],
    ) -> Vec<(Weight, ObjectId)> {
        let state = &mut self.execution.state;
        let (mark, Fact { predicate, arguments }) = (state.mark(), state.fact(here));
        let there = state.intern(predicate, &with(&arguments, position, from));
        state.set(here, false);
        state.set(there, true);
        let mut legs = Vec::new();
        for hop in hops {
            let candidates = self.retrieve(hop, &with(&arguments, position, UNBOUND), None);
            legs.extend(
                candidates
                    .iter()
                    .map(|it| (it.estimate, hop.head.terms[position].object(&it.binding))),
            );
        }
        self.execution.state.undo(mark);
        legs
    }
}

fn with(arguments: &[ObjectId], position: usize, value: ObjectId) -> Arguments {
    let mut arguments = Arguments::from(arguments);
    arguments[position] = value;
    arguments
}
