//! Practice: breadth-first search with novelty-2 pruning finds a short plan to every atom that it
//! reaches, and each is an example. No whole problem needs solving.

use fastrand::Rng;
use pddl::{ActionId, Plan, Step};
use rustc_hash::{FxHashMap, FxHashSet};
use utility::Budget;

use super::Lessons;
use super::drill::Drill;
use super::explain::{Effect, explain, last_support};
use crate::lifted::{AtomId, Mark, instantiate};
use crate::world::World;

/// Runs `searches` searches of `fuel` each, every one starting where the one before ended.
pub fn practise(
    world: &mut World,
    (searches, fuel): (usize, u64),
    origin: &str,
    lessons: &mut Lessons,
    random: &mut Rng,
    budget: &Budget,
) {
    lessons.aim_at(world);
    for drill in [Drill::deep(world), Drill::broad(world)] {
        world.execution.restart();
        for _ in 0..searches.div_ceil(2) {
            let start = world.execution.checkpoint();
            let mut exploration = Exploration::new(&drill, start.mark, budget);
            budget.within(fuel, || exploration.run(world, origin, lessons, random));
            world.execution.undo(start);
            let deeper_half = exploration.nodes.len() / 2..exploration.nodes.len();
            if deeper_half.is_empty() {
                world.execution.restart();
            } else {
                exploration.go_to(Some(random.usize(deeper_half)), world);
            }
        }
    }
    world.execution.restart();
}

struct Exploration<'a> {
    drill: &'a Drill,
    root: Mark,
    budget: &'a Budget,
    work_at_start: u64,
    /// Each node's parent, and the step from there.
    nodes: Vec<(Option<usize>, Step)>,
    /// The pairs of atoms that were made true together.
    pairs: FxHashSet<(AtomId, AtomId)>,
    /// The length of the shortest plans to each atom.
    depths: FxHashMap<AtomId, usize>,
    /// Each sequence of actions gives an atom its own skill, but once is enough.
    explained: FxHashSet<(AtomId, Vec<ActionId>)>,
}

impl<'a> Exploration<'a> {
    fn new(drill: &'a Drill, root: Mark, budget: &'a Budget) -> Self {
        let (nodes, pairs, depths, explained) = Default::default();
        Self { drill, root, budget, work_at_start: budget.work(), nodes, pairs, depths, explained }
    }

    fn run(&mut self, world: &mut World, origin: &str, lessons: &mut Lessons, random: &mut Rng) {
        let root = world.execution.checkpoint();
        let mut node = None;
        while node.is_none_or(|it| it < self.nodes.len()) && !self.budget.is_spent() {
            world.execution.undo(root);
            let mut path = self.go_to(node, world);
            for step in self.drill.successors(world, random, self.budget) {
                let here = world.execution.checkpoint();
                path.push(step.clone());
                if self.drill.take(&step, world) && self.is_novel(world, here.mark) {
                    self.nodes.push((node, step));
                    self.explain_effects(world, &path, origin, lessons);
                }
                path.pop();
                world.execution.undo(here);
            }
            node = Some(node.map_or(0, |it| it + 1));
        }
    }

    /// Takes the steps from the root, where the world must stand, to `node`, and returns them.
    fn go_to(&self, node: Option<usize>, world: &mut World) -> Plan {
        let ancestors = std::iter::successors(node, |&node| self.nodes[node].0);
        let mut path: Plan = ancestors.map(|node| self.nodes[node].1.clone()).collect();
        path.reverse();
        for step in &path {
            self.drill.take(step, world);
        }
        self.budget.spend(20 * path.len() as u64);
        path
    }

    /// Whether the changes since `mark` made a new pair true. Only atoms that the plan has touched
    /// count, so that the cost does not depend on the size of the state.
    fn is_novel(&mut self, world: &World, mark: Mark) -> bool {
        let state = &world.execution.state;
        let made_true =
            |mark| state.changes_since(mark).iter().copied().filter(|&it| state.holds(it));
        let before = self.pairs.len();
        for new in made_true(mark) {
            self.pairs.extend(made_true(self.root).map(|old| (new.min(old), new.max(old))));
        }
        self.budget.spend(20 + 2 * state.changes_since(self.root).len() as u64);
        self.pairs.len() > before
    }

    /// Explains each atom to which `path` is a shortest plan.
    fn explain_effects(
        &mut self,
        world: &mut World,
        path: &[Step],
        origin: &str,
        lessons: &mut Lessons,
    ) {
        let World { task, execution, routes } = world;
        let Some((last, schema)) =
            path.last().and_then(|it| Some((it, task.theory.schema(it.action)?)))
        else {
            return;
        };
        for (add, effect) in schema.adds.iter().enumerate() {
            let atom = execution
                .state
                .intern(effect.predicate, &instantiate(&effect.terms, &last.arguments));
            let changes = execution.state.changes_since(self.root).iter().filter(|&&it| it == atom);
            if changes.count() == 1
                && *self.depths.entry(atom).or_insert(path.len()) == path.len()
                && self.explained.insert((atom, path.iter().map(|step| step.action).collect()))
            {
                let head = Effect { step: path.len() - 1, add };
                let support = |step, need: &_| last_support(task, path, step, need);
                if let Some(mut explanation) = explain(task, routes, path, head, support) {
                    explanation.skill.search_work =
                        (self.budget.work() - self.work_at_start) as i64;
                    lessons.add(explanation.skill, origin);
                }
                self.budget.spend(200);
            }
        }
    }
}
