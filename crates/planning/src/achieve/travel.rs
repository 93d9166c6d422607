//! Achieving a route atom: along an open path if there is one, else by clearing the way.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;
use std::rc::Rc;

use pddl::{Fact, ObjectId, Step};
use rustc_hash::FxHashSet;

use super::{Achiever, STEP_WORK};
use crate::execution::{Checkpoint, Move};
use crate::lifted::{AtomId, Binding, Literal, VariableSet, instantiate};
use crate::routes::{Direction, Distances, Edge, Mover, Traveller};
use crate::task::Weight;

/// A box is pushed by a robot whose own way may need clearing, but there it ends.
const MOST_NESTING: usize = 2;

/// The weight on the distance left. The true cost of a move that needs clearing is several steps.
const GREED: Weight = 3;

/// Ways to make one move that are tried.
const MOST_WAYS: usize = 3;

/// How much may be done to get a traveller through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    /// It takes moves that are open now.
    Open,
    /// Other travellers may come along open paths to help, as a robot does to push a box.
    Gentle,
    /// Whatever is in the way may be removed.
    Forceful,
}

/// A value reached by the search that clears the way.
struct Node {
    parent: Option<usize>,
    value: ObjectId,
    weight: Weight,
    /// What leads to it from its parent.
    moves: Vec<Move>,
}

impl Achiever<'_> {
    pub(super) fn travel(&mut self, fact: &Fact) -> bool {
        let Some(traveller) = self.routes.traveller(fact.predicate, &fact.arguments) else {
            return false;
        };
        let target = fact.arguments[traveller.position];
        self.tentatively(|this| {
            if traveller.value(&this.execution.state).is_none() {
                this.use_skill(traveller.predicate, &traveller.pattern);
            }
            let Some(here) = traveller.whereabouts(&this.execution.state) else { return false };
            let from = this.execution.state.arguments(here)[traveller.position];
            if from == target || this.execution.is_protected(here) {
                return from == target;
            }
            let is_escorted = this.routes.is_escorted(&traveller);
            let clear = |this: &mut Self, manner| {
                this.nesting < MOST_NESTING
                    && this.tentatively(|this| this.clear_a_way(&traveller, (from, target), manner))
            };
            this.tentatively(|this| this.follow_open_path(&traveller, from, target))
                || this.manner != Manner::Open && is_escorted && clear(this, Manner::Gentle)
                || this.manner == Manner::Forceful && clear(this, Manner::Forceful)
        })
    }

    /// Whether `step` would move a traveller to where no route leads to its goal.
    pub(super) fn strands_a_goal(&mut self, step: &Step) -> bool {
        let adds = self.task.theory.schema(step.action).into_iter().flat_map(|it| &it.adds);
        let (routes, scene) = self.map();
        adds.into_iter().any(|atom| {
            let arguments = instantiate(&atom.terms, &step.arguments);
            let Some(traveller) = routes.traveller(atom.predicate, &arguments) else {
                return false;
            };
            traveller.value(&scene.task.goals).is_some_and(|goal| {
                let ends = (arguments[traveller.position], goal);
                routes.distance(scene, &traveller, ends, Direction::Backward).is_none()
            })
        })
    }

    fn follow_open_path(
        &mut self,
        traveller: &Traveller,
        from: ObjectId,
        target: ObjectId,
    ) -> bool {
        let (routes, scene) = self.map();
        let Some(path) = routes.open_path(scene, traveller, (from, target)) else { return false };
        path.windows(2).all(|ends| self.take_open_move(traveller, ends[0], ends[1]))
    }

    /// Takes the lightest move whose conditions hold now.
    fn take_open_move(&mut self, traveller: &Traveller, from: ObjectId, to: ObjectId) -> bool {
        let mut best: Option<(Weight, Step)> = None;
        for mover in self.routes.movers_of(traveller) {
            let binding = mover.bind(&traveller.pattern, from, to);
            let Some(((schema, query), binding)) = self.task.action(mover.action).zip(binding)
            else {
                continue;
            };
            let _ =
                query.for_each(&self.execution.state, &binding, mover.priced, self.budget, |it| {
                    let weight = self.task.weight(schema, it);
                    if let Some(weight) =
                        weight.filter(|&weight| best.as_ref().is_none_or(|best| weight < best.0))
                    {
                        best = Some((weight, Step { action: mover.action, arguments: it.into() }));
                    }
                    ControlFlow::Continue(())
                });
            if matches!(best, Some((1, _))) {
                break;
            }
        }
        best.is_some_and(|(_, step)| self.take(step))
    }

    /// Lazy weighted A* over the traveller's values, achieving each move's side conditions.
    fn clear_a_way(
        &mut self,
        traveller: &Traveller,
        (from, target): (ObjectId, ObjectId),
        manner: Manner,
    ) -> bool {
        let mut nodes = vec![Node { parent: None, value: from, weight: 0, moves: Vec::new() }];
        // The branch that the execution stands at the end of, with the state at each node.
        let mut branch = vec![(0, self.execution.checkpoint())];
        let mut queue = BinaryHeap::new();
        // Which side a value was entered from matters, so it is moves that are closed.
        let mut closed = FxHashSet::default();
        let mut distances = Distances::new(Direction::Backward, target);
        let within = if manner == Manner::Gentle { Manner::Open } else { Manner::Forceful };
        let outer = std::mem::replace(&mut self.manner, within);
        self.nesting += 1;
        let mut fresh = Some(0);
        let has_arrived = loop {
            if let Some(node) = fresh.take() {
                let Node { value, weight, .. } = nodes[node];
                if value == target {
                    break true;
                }
                for (edge_weight, left, to, mover) in
                    self.exits(traveller, value, manner, &mut distances)
                {
                    queue.push(Reverse((
                        weight + edge_weight + GREED * left,
                        left,
                        node,
                        to,
                        mover,
                    )));
                }
            }
            let Some(Reverse((_, _, parent, to, mover))) =
                queue.pop().filter(|_| self.budget.spend(10))
            else {
                break false;
            };
            let from = nodes[parent].value;
            if closed.contains(&(from, to)) {
                continue;
            }
            let start = self.go_to(parent, &nodes, &mut branch);
            let mover = Rc::clone(&self.routes.movers_of(traveller)[mover as usize]);
            if self.take_open_move(traveller, from, to)
                || self.open_and_move(traveller, &mover, from, to)
            {
                closed.insert((from, to));
                let weight = nodes[parent].weight + self.execution.weight_since(start);
                let moves = self.execution.moves_since(start).to_vec();
                fresh = Some(nodes.len());
                branch.push((nodes.len(), self.execution.checkpoint()));
                nodes.push(Node { parent: Some(parent), value: to, weight, moves });
            }
        };
        self.nesting -= 1;
        self.manner = outer;
        has_arrived
    }

    /// The moves out of `value` that may lead to the target: the weight of each, the distance
    /// left after it, its end and its mover. Gates that there is no hope of opening are walls.
    fn exits(
        &mut self,
        traveller: &Traveller,
        value: ObjectId,
        manner: Manner,
        distances: &mut Distances,
    ) -> Vec<(Weight, Weight, ObjectId, u32)> {
        let repertoire = self.repertoire;
        let (routes, scene) = self.map();
        let may_open = |gate| {
            let (predicate, arguments) = (scene.state.predicate(gate), scene.state.arguments(gate));
            manner == Manner::Forceful
                && repertoire.methods(predicate).iter().any(|it| it.matches(arguments, scene))
        };
        let is_passable = |edge: &Edge| edge.shut_gates(scene.state).all(may_open);
        let edges = routes.exits(scene, traveller, value).unwrap_or_default();
        let exit = |edge: &Edge| {
            let left = routes.distance_in(distances, scene, traveller, edge.other, is_passable)?;
            Some((edge.weight, left, edge.other, edge.mover))
        };
        edges.iter().filter(|edge| is_passable(edge)).filter_map(exit).collect()
    }

    /// Brings the execution to `node`, undoing and redoing only where `branch` differs.
    fn go_to(
        &mut self,
        node: usize,
        nodes: &[Node],
        branch: &mut Vec<(usize, Checkpoint)>,
    ) -> Checkpoint {
        let mut missing = Vec::new();
        for ancestor in std::iter::successors(Some(node), |&it| nodes[it].parent) {
            // Nodes are numbered in order of creation, so every branch is sorted.
            if let Ok(shared) = branch.binary_search_by_key(&ancestor, |&(node, _)| node) {
                branch.truncate(shared + 1);
                self.execution.undo(branch[shared].1);
                break;
            }
            missing.push(ancestor);
        }
        for &node in missing.iter().rev() {
            self.budget.spend(STEP_WORK * nodes[node].moves.len() as u64);
            self.execution.redo(self.task, nodes[node].moves.iter().cloned());
            branch.push((node, self.execution.checkpoint()));
        }
        self.execution.checkpoint()
    }

    /// Achieves the side conditions of one move while the traveller stays put, and then moves.
    fn open_and_move(
        &mut self,
        traveller: &Traveller,
        mover: &Mover,
        from: ObjectId,
        to: ObjectId,
    ) -> bool {
        let state = &self.execution.state;
        let Some((here, binding)) =
            traveller.whereabouts(state).zip(mover.bind(&traveller.pattern, from, to))
        else {
            return false;
        };
        let mut ways: Vec<Binding> = Vec::new();
        let _ = mover.map.for_each(state, &binding, VariableSet::ALL, self.budget, |way| {
            ways.push(way.into());
            if ways.len() < MOST_WAYS { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        ways.iter().any(|way| {
            let mut conditions = self.side_conditions(mover, way);
            conditions.sort_by_key(|&(is_route, _)| is_route);
            let conditions: Vec<AtomId> = conditions.into_iter().map(|(_, atom)| atom).collect();
            self.tentatively(|this| {
                this.execution.protect(here);
                let is_open = this.establish(&conditions).is_ok();
                this.execution.release(here);
                is_open && this.take_open_move(traveller, from, to)
            })
        })
    }

    /// The atoms that a move needs, and whether each is a route atom.
    fn side_conditions(&mut self, mover: &Mover, binding: &[ObjectId]) -> Vec<(bool, AtomId)> {
        let mut conditions = Vec::new();
        for literal in mover.open.literals.iter().filter(|it| self.task.theory.is_fluent(it)) {
            if let Literal::Present(atom) = literal {
                let atom = self.intern(atom, binding);
                let state = &self.execution.state;
                conditions.push((
                    self.routes.traveller(state.predicate(atom), state.arguments(atom)).is_some(),
                    atom,
                ));
            }
        }
        conditions
    }
}
