//! Making a valid plan lighter.

mod elimination;

use fastrand::Rng;
use pddl::Plan;
use utility::Budget;

pub use self::elimination::drop_unsupporting;
use crate::achieve::{Ledger, Repertoire};
use crate::attempt::{Tactics, attempt};
use crate::world::World;

/// Improves `plan` until the budget is spent. With a `repertoire`, that is by fresh attempts that
/// compare more goals before each choice.
pub fn improve(
    world: &mut World,
    plan: Plan,
    repertoire: Option<&Repertoire>,
    random: &mut Rng,
    budget: &Budget,
) -> Plan {
    let mut best = elimination::eliminate(world, plan, budget);
    let Some(repertoire) = repertoire else { return best };
    let goals = world.task.goal_atoms.len();
    let mut tactics = Tactics::default();
    let mut stale = 0;
    while !budget.is_spent() && stale < goals * goals {
        tactics.is_shuffled = tactics.window >= goals;
        tactics.window = (tactics.window * 4).min(goals);
        tactics.urgent =
            if tactics.is_shuffled { vec![random.usize(..goals).into()] } else { vec![] };
        stale += 1;
        if let Ok(plan) =
            attempt(world, repertoire, &tactics, &mut Ledger::default(), random, budget)
        {
            let plan = elimination::eliminate(world, plan, budget);
            if world.task.plan_weight(&plan) < world.task.plan_weight(&best) {
                (best, stale) = (plan, 0);
            }
        }
    }
    best
}
