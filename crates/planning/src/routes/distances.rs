//! Dijkstra's algorithm, run only as far as each question needs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::hash_map::Entry;

use pddl::ObjectId;
use rustc_hash::FxHashMap;

use super::graph::{Edge, Graph};
use super::{Direction, Scene};
use crate::task::Weight;

/// The distances from one value, or to it, as far as they are known.
#[derive(Debug)]
pub struct Distances {
    direction: Direction,
    /// The best distance so far, and the value that it was reached through.
    reached: FxHashMap<ObjectId, (Weight, ObjectId)>,
    frontier: BinaryHeap<Reverse<(Weight, ObjectId)>>,
}

impl Distances {
    pub fn new(direction: Direction, origin: ObjectId) -> Self {
        let reached = FxHashMap::from_iter([(origin, (0, origin))]);
        Self { direction, reached, frontier: BinaryHeap::from([Reverse((0, origin))]) }
    }

    /// How many values have been reached.
    pub fn size(&self) -> usize {
        self.reached.len()
    }

    /// The distance of `value` over the edges that are `passable`, given their two ends.
    /// `None` if there is no way, or the budget ran out.
    pub(super) fn of(
        &mut self,
        value: ObjectId,
        graph: &mut Graph,
        scene: Scene,
        passable: impl Fn(&Graph, (ObjectId, ObjectId), &Edge) -> bool,
    ) -> Option<Weight> {
        loop {
            let known = self.reached.get(&value).map(|&(distance, _)| distance);
            let Some(&Reverse((distance, near))) = self.frontier.peek() else { return known };
            // Every edge weighs at least one, so nothing in the frontier can do better.
            if known.is_some_and(|known| known <= distance + 1) {
                return known;
            }
            let edges = graph.edges(scene, self.direction, near)?;
            if !scene.budget.spend(4 + edges.len() as u64 / 2) {
                return None;
            }
            self.frontier.pop();
            if self.reached[&near].0 < distance {
                continue;
            }
            for edge in edges.iter() {
                let through = (distance + edge.weight, near);
                let entry = self.reached.entry(edge.other);
                let is_better = !matches!(&entry, Entry::Occupied(it) if it.get().0 <= through.0);
                if is_better && passable(graph, self.direction.orient(near, edge.other), edge) {
                    entry.insert_entry(through);
                    self.frontier.push(Reverse((through.0, edge.other)));
                }
            }
        }
    }

    /// The values between the origin and a reached `value`, both included, in the order of travel.
    pub fn path(&self, value: ObjectId) -> Vec<ObjectId> {
        let next = |value: &ObjectId| Some(self.reached[value].1).filter(|next| next != value);
        let mut path: Vec<_> = std::iter::successors(Some(value), next).collect();
        if self.direction == Direction::Forward {
            path.reverse();
        }
        path
    }
}
