//! The graph of a route's values, built lazily from its movers' static preconditions.

use std::ops::ControlFlow;
use std::rc::Rc;

use pddl::{Arguments, Atom, ObjectId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::movers::Mover;
use super::{Direction, Scene};
use crate::lifted::{AtomId, Binding, State, UNBOUND, VariableSet, instantiate};
use crate::task::Weight;

/// A move that the static facts allow.
#[derive(Debug)]
pub struct Edge {
    /// The value at its far end.
    pub other: ObjectId,
    pub weight: Weight,
    /// An index into [`Graph::movers`].
    pub mover: u32,
    /// Atoms that must be true for it to be open.
    gates: SmallVec<[AtomId; 2]>,
    /// Whether the gates are all that it takes.
    is_exact: bool,
}

impl Edge {
    /// Its gates that are false now.
    pub fn shut_gates(&self, state: &State) -> impl Iterator<Item = AtomId> {
        self.gates.iter().copied().filter(|&gate| !state.holds(gate))
    }
}

/// The values and moves of all subjects that have the same map.
#[derive(Debug)]
pub struct Graph {
    pub movers: Vec<Rc<Mover>>,
    /// Any one of the subjects, as an atom's arguments.
    subject: Arguments,
    edges: FxHashMap<(Direction, ObjectId), Rc<[Edge]>>,
}

impl Graph {
    pub fn new(movers: Vec<Rc<Mover>>, subject: Arguments) -> Self {
        Self { movers, subject, edges: FxHashMap::default() }
    }

    /// Whether every move is always open.
    pub fn is_unobstructed(&self) -> bool {
        self.movers.iter().all(|mover| mover.gates.is_empty() && !mover.has_other_conditions)
    }

    /// The moves out of `value`, or into it. `None` if the budget ran out.
    pub fn edges(
        &mut self,
        scene: Scene,
        direction: Direction,
        value: ObjectId,
    ) -> Option<Rc<[Edge]>> {
        if let Some(edges) = self.edges.get(&(direction, value)) {
            return Some(Rc::clone(edges));
        }
        let mut edges = Vec::new();
        for (index, mover) in self.movers.iter().enumerate() {
            let (from, to) = direction.orient(value, UNBOUND);
            let Some(binding) = mover.bind(&self.subject, from, to) else { continue };
            let (_, far) = direction.orient(&mover.from, &mover.to);
            let far = far.terms[mover.position];
            let (schema, _) = scene.task.action(mover.action)?;
            let add_edge = |binding: &[ObjectId]| {
                let (other, weight) = (far.object(binding), scene.task.weight(schema, binding));
                let find =
                    |it: &Atom| scene.state.find(it.predicate, &instantiate(&it.terms, binding));
                let gates: SmallVec<_> = mover.gates.iter().filter_map(find).collect();
                let is_exact = gates.len() == mover.gates.len() && !mover.has_other_conditions;
                if let Some(weight) = weight.filter(|_| other != value) {
                    edges.push(Edge { other, weight, mover: index as u32, gates, is_exact });
                }
                ControlFlow::Continue(())
            };
            let cares = VariableSet::of(&[far]) | mover.priced;
            mover
                .map
                .for_each(scene.state, &binding, cares, scene.budget, add_edge)
                .continue_value()?;
        }
        scene.budget.spend(2 * edges.len() as u64);
        Some(Rc::clone(self.edges.entry((direction, value)).or_insert(edges.into())))
    }

    /// Whether the side conditions of moving `subject` along `edge` hold now.
    pub fn is_open(
        &self,
        scene: Scene,
        subject: &[ObjectId],
        (from, to): (ObjectId, ObjectId),
        edge: &Edge,
    ) -> bool {
        let mover = &self.movers[edge.mover as usize];
        let matches =
            |binding: Binding| mover.open.first(scene.state, &binding, scene.budget).is_some();
        edge.shut_gates(scene.state).next().is_none()
            && (edge.is_exact || mover.bind(subject, from, to).is_some_and(matches))
    }
}
