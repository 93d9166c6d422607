//! Finds the goals that are near what was just done, by spreading activation.
//!
//! Activation starts at the objects of the last changes and passes through true atoms to other
//! objects. It weakens with the number of atoms that share it, so a neighbouring cell is nearer
//! than a thing of the same colour.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use pddl::{ObjectId, PredicateId};
use rustc_hash::FxHashSet;
use utility::Budget;

use crate::lifted::{AtomId, State};
use crate::task::Task;

/// Objects visited for each goal wanted, once one has been found.
const OBJECTS_PER_GOAL: usize = 6;

/// Objects visited before giving up on finding any.
const MOST_OBJECTS: usize = 400;

/// Atoms followed out of one index list.
const MOST_FAN: usize = 4;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Reached {
    Goal(AtomId),
    /// An index list: a predicate, a position and the object there.
    List(PredicateId, usize, ObjectId),
    Object(ObjectId),
}

/// Up to `count` of the `ready` goals, nearest to the `seeds` first.
pub fn nearest_goals(
    task: &Task,
    (state, ready): (&State, &State),
    seeds: impl Iterator<Item = ObjectId>,
    count: usize,
    budget: &Budget,
) -> Vec<AtomId> {
    let mut seen = FxHashSet::default();
    let seeds = seeds.filter(|&object| seen.insert(object));
    let mut queue: BinaryHeap<_> =
        seeds.map(|object| Reverse((0, Reached::Object(object)))).collect();
    let (mut goals, mut visited) = (Vec::new(), 0);
    while goals.len() < count
        && let Some(Reverse((distance, reached))) = queue.pop()
    {
        budget.spend(4);
        match reached {
            Reached::Goal(goal) if goals.contains(&goal) => {}
            Reached::Goal(goal) => goals.push(goal),
            Reached::List(predicate, position, object) => {
                let atoms = state.with(predicate, position, object).iter().take(MOST_FAN);
                let objects =
                    atoms.flat_map(|&atom| state.arguments(atom)).filter(|&&it| seen.insert(it));
                queue.extend(objects.map(|&it| Reverse((distance, Reached::Object(it)))));
            }
            Reached::Object(_)
                if visited
                    >= if goals.is_empty() { MOST_OBJECTS } else { OBJECTS_PER_GOAL * count } => {}
            Reached::Object(object) => {
                visited += 1;
                for (predicate, signature) in task.domain.predicates.iter_enumerated() {
                    let arity = signature.parameters.len();
                    for position in 0..arity {
                        let near = ready.with(predicate, position, object);
                        let weaker = |list: &[AtomId]| distance + 1 + list.len().ilog2();
                        queue.extend(
                            near.iter()
                                .take(count)
                                .map(|&it| Reverse((weaker(near), Reached::Goal(it)))),
                        );
                        let list = state.with(predicate, position, object);
                        if arity > 1 && !list.is_empty() {
                            queue.push(Reverse((
                                weaker(list),
                                Reached::List(predicate, position, object),
                            )));
                        }
                    }
                    budget.spend(arity as u64);
                }
            }
        }
    }
    goals
}
