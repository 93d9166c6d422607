//! Routes: atoms such as a truck's position, which are reached by finding a path, not by skills.
//!
//! Nothing here is learned. The graph and its distances are built as they are asked for, so one
//! goal costs the neighbourhood that it touches, whatever the size of the map.

mod distances;
mod graph;
mod movers;

use std::rc::Rc;

use pddl::{Arguments, Atom, ObjectId, PredicateId};
use rustc_hash::FxHashMap;
use utility::Budget;

pub use self::distances::Distances;
pub use self::graph::Edge;
use self::graph::Graph;
pub use self::movers::Mover;
use crate::lifted::{AtomId, Query, State, UNBOUND};
use crate::task::{Task, Weight};

/// Cached distances are dropped beyond this many, which is about 40 MB.
const MOST_DISTANCES: usize = 1_000_000;

/// What a question about routes is answered from.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub task: &'a Task<'a>,
    pub state: &'a State,
    pub budget: &'a Budget,
}

/// Which way edges are followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    Forward,
    Backward,
}

impl Direction {
    /// The near and far ends of an edge, as its start and its end.
    fn orient<T>(self, near: T, far: T) -> (T, T) {
        if self == Self::Forward { (near, far) } else { (far, near) }
    }
}

/// One thing that travels: a predicate and a subject, with one value at a time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Traveller {
    pub predicate: PredicateId,
    /// The atom's arguments, with the value unbound.
    pub pattern: Arguments,
    /// Which argument is the value.
    pub position: usize,
    graph: usize,
}

impl Traveller {
    /// The atom that says where it is now, unless it is nowhere, like a driver in a truck.
    pub fn whereabouts(&self, state: &State) -> Option<AtomId> {
        state.matching(self.predicate, self.pattern.clone()).next()
    }

    /// The value that an atom gives it, if the atom is about it.
    pub fn value_in(&self, predicate: PredicateId, arguments: &[ObjectId]) -> Option<ObjectId> {
        let mut places = self.pattern.iter().zip(arguments);
        let is_own =
            predicate == self.predicate && places.all(|(own, it)| own == it || *own == UNBOUND);
        is_own.then(|| arguments[self.position])
    }

    /// Where it is now.
    pub fn value(&self, state: &State) -> Option<ObjectId> {
        self.whereabouts(state).map(|atom| state.arguments(atom)[self.position])
    }
}

/// The routes of one task.
#[derive(Debug)]
pub struct Routes {
    movers: Vec<Rc<Mover>>,
    graphs: Vec<Graph>,
    /// Each subject's graph, if it can move.
    graph_of: FxHashMap<(PredicateId, Arguments), Option<usize>>,
    /// The graph that all subjects of these movers share.
    shared: FxHashMap<Vec<usize>, usize>,
    distances: FxHashMap<(usize, Direction, ObjectId), Distances>,
    distance_count: usize,
}

impl Routes {
    pub fn new(task: &Task, state: &State) -> Self {
        Self {
            movers: movers::find(task, state).into_iter().map(Rc::new).collect(),
            graphs: Vec::new(),
            graph_of: FxHashMap::default(),
            shared: FxHashMap::default(),
            distances: FxHashMap::default(),
            distance_count: 0,
        }
    }

    pub fn movers(&self) -> &[Rc<Mover>] {
        &self.movers
    }

    /// What would have to travel for this atom to be true, if it is a route atom.
    pub fn traveller(
        &mut self,
        predicate: PredicateId,
        arguments: &[ObjectId],
    ) -> Option<Traveller> {
        let position = self.movers.iter().find(|it| it.from.predicate == predicate)?.position;
        let mut key = (predicate, Arguments::from(arguments));
        key.1[position] = UNBOUND;
        let graph = self.graph_of.get(&key).copied().unwrap_or_else(|| {
            let graph = self.graph_for(predicate, position, &key.1);
            *self.graph_of.entry(key.clone()).or_insert(graph)
        })?;
        Some(Traveller { predicate, pattern: key.1, position, graph })
    }

    fn graph_for(
        &mut self,
        predicate: PredicateId,
        position: usize,
        pattern: &Arguments,
    ) -> Option<usize> {
        let moves = |mover: &Mover| {
            (mover.from.predicate, mover.position) == (predicate, position)
                && mover.bind(pattern, UNBOUND, UNBOUND).is_some()
        };
        let own: Vec<usize> =
            (0..self.movers.len()).filter(|&it| moves(&self.movers[it])).collect();
        let movers: Vec<_> = own.iter().map(|&it| Rc::clone(&self.movers[it])).collect();
        let is_personal = movers.iter().any(|mover| mover.is_personal);
        if own.is_empty() {
            return None;
        }
        let new = self.graphs.len();
        let graph = if is_personal { new } else { *self.shared.entry(own).or_insert(new) };
        if graph == new {
            self.graphs.push(Graph::new(movers, pattern.clone()));
        }
        Some(graph)
    }

    /// The actions that move `traveller`.
    pub fn movers_of(&self, traveller: &Traveller) -> &[Rc<Mover>] {
        &self.graphs[traveller.graph].movers
    }

    /// Whether its moves need another traveller to be somewhere, as a box needs a pusher.
    pub fn is_escorted(&self, traveller: &Traveller) -> bool {
        let is_route =
            |atom: &Atom| self.movers.iter().any(|it| it.from.predicate == atom.predicate);
        let mut conditions =
            self.movers_of(traveller).iter().flat_map(|mover| &mover.open.literals);
        conditions.any(|literal| literal.atom().is_some_and(is_route))
    }

    /// The moves out of `value`, open or not.
    pub fn exits(
        &mut self,
        scene: Scene,
        traveller: &Traveller,
        value: ObjectId,
    ) -> Option<Rc<[Edge]>> {
        self.graphs[traveller.graph].edges(scene, Direction::Forward, value)
    }

    /// Whether every move into `value` has a gate that is shut.
    pub fn is_shut(&mut self, scene: Scene, traveller: &Traveller, value: ObjectId) -> bool {
        let graph = &mut self.graphs[traveller.graph];
        let is_shut = |edge: &Edge| edge.shut_gates(scene.state).next().is_some();
        graph.movers.iter().all(|mover| !mover.gates.is_empty())
            && graph
                .edges(scene, Direction::Backward, value)
                .is_some_and(|it| it.iter().all(is_shut))
    }

    /// The distance if nothing were in the way. It is cached for the end that `direction` starts
    /// at, so name the end that the next questions will share.
    pub fn distance(
        &mut self,
        scene: Scene,
        traveller: &Traveller,
        (from, to): (ObjectId, ObjectId),
        direction: Direction,
    ) -> Option<Weight> {
        if from == to {
            return Some(0);
        }
        let (near, far) = direction.orient(from, to);
        let key = (traveller.graph, direction, near);
        // On a complete graph this spares ever listing the edges.
        if !self.distances.contains_key(&key)
            && self.is_one_step(scene, traveller, (from, to), |it| &it.map)
        {
            return Some(1);
        }
        if self.distance_count > MOST_DISTANCES {
            self.distances.clear();
            self.distance_count = 0;
        }
        let table = self.distances.entry(key).or_insert_with(|| Distances::new(direction, near));
        let before = table.size();
        let distance = table.of(far, &mut self.graphs[traveller.graph], scene, |_, _, _| true);
        self.distance_count += table.size() - before;
        distance
    }

    /// The distance of `value` in `table`, which is grown over the edges that are `passable`.
    pub fn distance_in(
        &mut self,
        table: &mut Distances,
        scene: Scene,
        traveller: &Traveller,
        value: ObjectId,
        passable: impl Fn(&Edge) -> bool,
    ) -> Option<Weight> {
        table.of(value, &mut self.graphs[traveller.graph], scene, |_, _, edge| passable(edge))
    }

    /// The values along a best path whose side conditions all hold now, both ends included.
    pub fn open_path(
        &mut self,
        scene: Scene,
        traveller: &Traveller,
        (from, to): (ObjectId, ObjectId),
    ) -> Option<Vec<ObjectId>> {
        if self.is_one_step(scene, traveller, (from, to), |it| &it.open) {
            return Some(vec![from, to]);
        }
        if self.graphs[traveller.graph].is_unobstructed() {
            self.distance(scene, traveller, (from, to), Direction::Forward)?;
            return Some(
                self.distances.get(&(traveller.graph, Direction::Forward, from))?.path(to),
            );
        }
        // Backward, because it is the target that is most often walled in.
        let mut table = Distances::new(Direction::Backward, to);
        let is_open =
            |graph: &Graph, ends, edge: &Edge| graph.is_open(scene, &traveller.pattern, ends, edge);
        table.of(from, &mut self.graphs[traveller.graph], scene, is_open)?;
        Some(table.path(from))
    }

    /// Whether one move that meets `conditions` is sure to be a best path.
    fn is_one_step(
        &self,
        scene: Scene,
        traveller: &Traveller,
        (from, to): (ObjectId, ObjectId),
        conditions: fn(&Mover) -> &Query,
    ) -> bool {
        scene.task.has_unit_costs()
            && self.movers_of(traveller).iter().any(|mover| {
                let binding = mover.bind(&traveller.pattern, from, to);
                binding.is_some_and(|it| {
                    conditions(mover).first(scene.state, &it, scene.budget).is_some()
                })
            })
    }
}
