//! The plan validator.
//!
//! It replays the plan on sets of facts, straight from the model, and shares nothing with any
//! solver. Its work grows with the plan and the facts, not with the ground actions.

mod cases;
mod claim;
mod compile;
mod derive;
mod explain;
mod query;
mod state;

use index_vec::IndexVec;
use itertools::Itertools;

use self::claim::Claim;
use self::compile::{World, unbound};
use self::derive::Axioms;
pub use self::explain::goal_text;
use self::explain::{false_part, undefined_part};
use self::query::{Query, Test, ground};
use crate::print::type_text;
use crate::{Action, ActionId, Change, Domain, Effect, Flaw, Metric, Problem, Reason, Step};

/// Checks that `plan` solves `problem`, and returns its cost under the problem's metric.
///
/// # Panics
///
/// If an index in the plan is not one of this domain's or problem's.
pub fn validate(domain: &Domain, problem: &Problem, plan: &[Step]) -> Result<f64, Flaw> {
    let mut world = World::new(domain, problem);
    let axioms = Axioms::compile(&mut world);
    let mut schemas: IndexVec<ActionId, _> = domain.actions.iter().map(|_| None).collect();
    let mut total_cost = 0.0;
    for (index, step) in plan.iter().enumerate() {
        let schema = schemas[step.action].get_or_insert_with(|| {
            Schema::compile(&domain.actions[step.action], &mut world, &axioms)
        });
        if schema.reads_derived {
            axioms.derive(&mut world);
        }
        total_cost += schema
            .apply(step, &mut world)
            .map_err(|reason| Flaw::at(index, step.display(domain, problem).to_string(), reason))?;
    }

    axioms.derive(&mut world);
    let (goal, variables) = (Claim::that(&problem.goal), &problem.goal_variables);
    let binding = &mut unbound(variables);
    if !world.test(goal, variables).passes(&world.state, binding) {
        let reason = Reason::UnmetGoal(false_part(&mut world, goal, variables, binding));
        return Err(Flaw { step: None, reason });
    }
    Ok(match problem.metric {
        Metric::Length => plan.len() as f64,
        Metric::TotalCost { initial } => initial + total_cost,
    })
}

/// An action, ready to be applied.
struct Schema<'a> {
    action: &'a Action,
    precondition: Test<'a>,
    /// The effects, in runs that share their `forall` and `when`, each run with its bindings.
    effects: Vec<(Query<'a>, &'a [Effect])>,
    reads_derived: bool,
}

impl<'a> Schema<'a> {
    fn compile(action: &'a Action, world: &mut World<'a>, axioms: &Axioms) -> Self {
        let precondition = world.test(Claim::that(&action.precondition), &action.variables);
        let runs = action.effects.chunk_by(|a, b| a.forall == b.forall && a.when == b.when);
        let effects = runs
            .map(|run| {
                let when = Claim::that(&run[0].when).conjuncts();
                (world.query(&run[0].forall, when, &action.variables), run)
            })
            .collect_vec();
        let reads_derived = axioms.are_read_by(&action.precondition)
            || action.effects.iter().any(|effect| axioms.are_read_by(&effect.when));
        Self { action, precondition, effects, reads_derived }
    }

    /// Executes `step`, and returns what it adds to `total-cost`.
    fn apply(&self, step: &Step, world: &mut World<'a>) -> Result<f64, Reason> {
        self.check_arguments(step, world)?;
        let variables = &self.action.variables;
        let binding = &mut unbound(variables);
        binding[..self.action.arity].copy_from_slice(&step.arguments);
        if !self.precondition.passes(&world.state, binding) {
            let precondition = Claim::that(&self.action.precondition);
            return Err(Reason::Precondition(false_part(world, precondition, variables, binding)));
        }

        let (mut added, mut deleted, mut cost, mut undefined) = (Vec::new(), Vec::new(), 0.0, None);
        for (bindings, effects) in &self.effects {
            bindings.for_each(&world.state, binding, |binding| {
                for effect in *effects {
                    match &effect.change {
                        Change::Add(atom) => added.push(ground(atom, binding)),
                        Change::Delete(atom) => deleted.push(ground(atom, binding)),
                        Change::Cost(amount) => match world.problem.evaluate(amount, binding) {
                            Some(amount) => cost += amount,
                            None => {
                                undefined = Some(undefined_part(world, amount, variables, binding))
                            }
                        },
                    }
                }
            });
        }
        if let Some(part) = undefined {
            return Err(Reason::UndefinedCost(part));
        }
        for fact in &deleted {
            world.state.delete(fact);
        }
        for fact in &added {
            world.state.add(fact);
        }
        Ok(cost)
    }

    fn check_arguments(&self, step: &Step, world: &World) -> Result<(), Reason> {
        Reason::check_arity(self.action, step.arguments.len())?;
        for (&argument, parameter) in step.arguments.iter().zip(&self.action.variables) {
            let object = &world.problem.objects[argument];
            if !world.domain.is_of_type(object, &parameter.types) {
                let expected = type_text(world.domain, &parameter.types).to_string();
                return Err(Reason::WrongType { object: object.name.clone(), expected });
            }
        }
        Ok(())
    }
}
