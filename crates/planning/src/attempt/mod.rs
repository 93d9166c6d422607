//! One attempt at a whole problem: goal after goal, the cheapest of a few nearby ones each time.

mod agenda;
mod association;
mod recovery;

use fastrand::Rng;
use itertools::Itertools;
use pddl::Plan;
use rustc_hash::FxHashMap;
use utility::Budget;

use self::agenda::Agenda;
use self::recovery::Recovery;
use crate::achieve::{Achiever, Ledger, Repertoire};
use crate::execution::{Checkpoint, Credit, Move};
use crate::lifted::AtomId;
use crate::rules::GoalOrder;
use crate::world::World;

/// The fuel of one goal: enough for a small problem, and to cross a large one's map.
const GOAL_FUEL: u64 = 50_000;
const GOAL_FUEL_PER_FACT: u64 = 100;

/// An attempt ends once its failed goals have burnt the fuel of this many.
const MOST_WASTE: u64 = 8;

/// How many of the goals that got stuck go first in a restart.
const MOST_URGENT: usize = 32;

/// The last changes whose objects say where the action is.
const SEED_CHANGES: usize = 3;

/// How an attempt goes about it.
#[derive(Clone, Debug)]
pub struct Tactics {
    /// How many ready goals are simulated before the cheapest is committed.
    pub window: usize,
    /// Multiplies the fuel.
    pub patience: u64,
    /// Goals to take as soon as they are ready.
    pub urgent: Vec<AtomId>,
    /// Whether to ignore the order in which the problem lists its goals.
    pub is_shuffled: bool,
}

impl Default for Tactics {
    fn default() -> Self {
        Self { window: 2, patience: 1, urgent: Vec::new(), is_shuffled: false }
    }
}

impl Tactics {
    /// Changes course after the `failures`th attempt got `stuck`.
    pub fn after(&mut self, stuck: Stuck, failures: u32) {
        let earlier = std::mem::take(&mut self.urgent);
        self.urgent = stuck.goals.into_iter().chain(earlier).unique().take(MOST_URGENT).collect();
        self.patience = u64::from(failures) + 1;
        self.is_shuffled = true;
    }
}

/// How far a failed attempt got.
#[derive(Debug)]
pub struct Stuck {
    /// The goals that it could not achieve.
    pub goals: Vec<AtomId>,
    /// The share of all goals that was not done.
    pub share_left: f64,
}

/// Tries to solve the problem from its initial state. `ledger` gets what matching cost and, on
/// success, the uses in the plan.
pub fn attempt(
    world: &mut World,
    repertoire: &Repertoire,
    tactics: &Tactics,
    ledger: &mut Ledger,
    random: &mut Rng,
    budget: &Budget,
) -> Result<Plan, Stuck> {
    world.execution.restart();
    let order =
        GoalOrder::new(&world.task, &world.execution.state, &repertoire.rules, ledger, budget);
    let mut preference = world.task.goal_atoms.indices().collect_vec();
    if tactics.is_shuffled {
        random.shuffle(&mut preference);
    }
    budget.spend(100 + 15 * preference.len() as u64);

    let achiever = Achiever::new(world, repertoire, ledger, budget);
    let task = achiever.task;
    let agenda = Agenda::new(task, achiever.execution, order.clone(), &preference);
    let fuel = tactics
        .patience
        .saturating_mul(GOAL_FUEL + GOAL_FUEL_PER_FACT * task.problem.init.len() as u64);
    let (history, first_failure, begun) = Default::default();
    let mut run = Attempt {
        achiever,
        agenda,
        order,
        preference,
        tactics,
        fuel,
        waste: 0,
        history,
        first_failure,
        begun,
    };
    if !run.work_through_goals() {
        let share_left = 1.0 - run.agenda.done as f64 / task.goal_atoms.len() as f64;
        return Err(Stuck { goals: run.agenda.failed, share_left });
    }
    for (_, credit) in world.execution.moves() {
        match *credit {
            Some(Credit::Skill(skill)) => ledger.skill(skill).used += 1,
            Some(Credit::Rule(rule)) => ledger.rule(rule).used += 1,
            None => {}
        }
    }
    Ok(world.execution.plan())
}

struct Attempt<'a> {
    achiever: Achiever<'a>,
    agenda: Agenda<'a>,
    order: GoalOrder,
    preference: Vec<AtomId>,
    tactics: &'a Tactics,
    fuel: u64,
    /// The work spent on goals that failed.
    waste: u64,
    /// The point before each committed goal.
    history: Vec<Checkpoint>,
    /// For each goal that has failed, how long the history was when it first did.
    first_failure: FxHashMap<AtomId, usize>,
    /// Goals that eager rules have done something towards, the latest last.
    begun: Vec<AtomId>,
}

impl<'a> Attempt<'a> {
    fn work_through_goals(&mut self) -> bool {
        let start = self.achiever.execution.checkpoint();
        self.achiever
            .budget
            .within(self.fuel.saturating_mul(MOST_WASTE), || self.achiever.fire_eager_rules());
        self.note_begun(start);
        let mut recovery = Recovery::default();
        loop {
            self.agenda.settle(self.achiever.execution);
            if self.agenda.is_finished() {
                return true;
            } else if self.is_exhausted() {
                return false;
            }
            let window = self.window();
            if !window.is_empty() {
                let start = self.achiever.execution.checkpoint();
                self.commit_cheapest(&window);
                self.note_begun(start);
            } else if !self.recover(&mut recovery) {
                return false;
            }
        }
    }

    fn is_exhausted(&self) -> bool {
        self.waste / MOST_WASTE > self.fuel || self.achiever.budget.is_spent()
    }

    /// The goals to compare next: an urgent one, or those near the last one, or the oldest.
    fn window(&mut self) -> Vec<AtomId> {
        let Achiever { task, execution, budget, .. } = &self.achiever;
        let (state, size) = (&execution.state, self.tactics.window);
        if let Some(&urgent) =
            self.tactics.urgent.iter().find(|&&goal| self.agenda.ready.holds(goal))
        {
            return vec![urgent];
        }
        let oldest = self.agenda.oldest(size + 1);
        if oldest.len() <= size {
            return oldest;
        }
        let changes = self
            .history
            .last()
            .into_iter()
            .flat_map(|last| state.changes_since(last.mark))
            .rev()
            .filter(|&&atom| state.holds(atom));
        let seeds = changes.take(SEED_CHANGES).flat_map(|&atom| state.arguments(atom)).copied();
        let near =
            association::nearest_goals(task, (state, &self.agenda.ready), seeds, size, budget);
        while self.begun.pop_if(|goal| !self.agenda.ready.holds(*goal)).is_some() {}
        let others = near.into_iter().chain(oldest).unique().take(size);
        self.begun.last().copied().into_iter().chain(others).unique().collect()
    }

    /// Notes the goals that are the only ones about some object of an eager step since `start`.
    fn note_begun(&mut self, start: Checkpoint) {
        let Achiever { task, execution, .. } = &self.achiever;
        let eager =
            execution.moves_since(start).iter().filter(|it| matches!(it.1, Some(Credit::Rule(_))));
        for &object in eager.flat_map(|(step, _)| &step.arguments) {
            for (predicate, signature) in task.domain.predicates.iter_enumerated() {
                let lists = (0..signature.parameters.len())
                    .map(|at| task.goals.with(predicate, at, object));
                self.begun.extend(lists.filter(|goals| goals.len() == 1).flatten());
            }
        }
    }

    /// Simulates each goal, and keeps the steps that weigh least for each goal that they achieve.
    fn commit_cheapest(&mut self, goals: &[AtomId]) {
        let (task, start) = (self.achiever.task, self.achiever.execution.checkpoint());
        let mut best: Option<(f64, Vec<Move>)> = None;
        for &goal in goals {
            if !self.achieve(goal, Achiever::achieve_gently) {
                self.agenda.fail(goal);
                self.first_failure.entry(goal).or_insert(self.history.len());
                continue;
            }
            let execution = &mut *self.achiever.execution;
            let changes = execution.state.changes_since(start.mark).iter();
            let achieved =
                changes.filter(|&&it| execution.state.holds(it)).filter_map(|&it| task.goal_of(it));
            let achieved = achieved.filter(|&goal| self.agenda.ready.holds(goal)).unique().count();
            let price = execution.weight_since(start) as f64 / achieved.max(1) as f64;
            if best.as_ref().is_none_or(|(least, _)| price < *least) {
                if Some(&goal) == goals.last() || price <= 1.0 {
                    return self.history.push(start);
                }
                best = Some((price, execution.moves_since(start).to_vec()));
            }
            execution.undo(start);
        }
        if let Some((_, moves)) = best {
            self.achiever.execution.redo(task, moves);
            self.history.push(start);
        }
    }

    /// Achieves `goal` in the given way, within its fuel.
    fn achieve(&mut self, goal: AtomId, way: fn(&mut Achiever<'a>, AtomId) -> bool) -> bool {
        let (atom, budget) = (self.achiever.task.goal_atoms[goal], self.achiever.budget);
        let (is_achieved, work) =
            budget.measure(|| budget.within(self.fuel, || way(&mut self.achiever, atom)));
        self.waste += if is_achieved { 0 } else { work };
        is_achieved
    }
}
