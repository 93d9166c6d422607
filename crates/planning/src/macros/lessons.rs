//! PDDL macros from a solution, by selective acquisition.

use std::cmp::Reverse;

use itertools::Itertools;
use pddl::ObjectId;
use utility::Budget;

use super::{Acquisition, Macro, MacroLearner, Map};
use crate::ground::{OperatorId, Task};
use crate::search::{StepPattern, Trace, variable_for};

/// A longer lifted macro is dear to match and seldom fits.
const LONGEST_LIFTED: usize = 6;

/// A ground macro is cheap to match at any length, but a longer one seldom leads the right way.
const LONGEST_GROUND: usize = 24;

/// The work of naming one step of a run, and of comparing it with others.
const NAMING_WORK: u64 = 15;

/// The solution's lifted macros, those that cover most of it first.
pub fn lifted_macros(trace: &mut Trace, budget: &Budget) -> Vec<Macro> {
    let mut learner = MacroLearner::new(Acquisition::default(), LONGEST_LIFTED);
    let estimates = estimates(trace, budget);
    ranked(learner.learn(&estimates, |run| {
        let (task, run) = (trace.space.task(), &trace.operators[run]);
        budget.spend(NAMING_WORK * run.len() as u64);
        is_connected(task, run).then(|| Macro {
            steps: lift(task, run).0,
            ground: None,
            examples: 1,
        })
    }))
}

/// The ground macros of solutions that share a map, those that cover most of them first.
pub fn ground_macros<'a: 'b, 'b>(
    map: Map,
    traces: impl Iterator<Item = &'b mut Trace<'a>>,
    budget: &Budget,
) -> Vec<Macro> {
    let mut learner = MacroLearner::new(Acquisition::default(), LONGEST_GROUND);
    let learn = |trace: &mut Trace| {
        let estimates = estimates(trace, budget);
        learner.learn(&estimates, |run| {
            budget.spend(NAMING_WORK * run.len() as u64).then_some(())?;
            let (steps, objects) = lift(trace.space.task(), &trace.operators[run]);
            let names = objects.iter().map(|&it| trace.problem.objects[it].name.clone());
            Some(Macro { steps, ground: Some((map, names.collect())), examples: 1 })
        })
    };
    ranked(traces.flat_map(learn).collect())
}

/// The heuristic's estimates along the solution, as far as the budget goes.
fn estimates(trace: &mut Trace, budget: &Budget) -> Vec<u64> {
    let states = trace.states.clone().into_iter().take_while(|_| !budget.is_spent());
    states.map_while(|state| trace.estimate(state, budget)).collect()
}

/// Whether each step enables a later one. Other runs are accidents of the order of the plan.
fn is_connected(task: &Task, run: &[OperatorId]) -> bool {
    let enables = |earlier: OperatorId, later: OperatorId| {
        let is_needed = |effect| task.precondition(later).contains(effect);
        task.effects(earlier).iter().any(is_needed)
    };
    (0..run.len() - 1).all(|at| run[at + 1..].iter().any(|&later| enables(run[at], later)))
}

/// The run with a variable for each object, and those objects.
fn lift(task: &Task, run: &[OperatorId]) -> (Vec<StepPattern>, Vec<ObjectId>) {
    let mut objects = Vec::new();
    let steps = run.iter().map(|&operator| {
        let terms = task.arguments(operator).iter().map(|&it| variable_for(it, &mut objects));
        StepPattern { action: task.action(operator), terms: terms.collect() }
    });
    (steps.collect(), objects)
}

/// Each macro once, by the moves that it would have saved.
fn ranked(sightings: Vec<Macro>) -> Vec<Macro> {
    let counts = sightings.iter().counts();
    let saving = |it: &&Macro| Reverse(counts[it] * (it.steps.len() - 1));
    sightings.iter().unique().sorted_by_key(saving).cloned().collect()
}
