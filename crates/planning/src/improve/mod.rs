//! Making a valid plan lighter.

mod elimination;

use fastrand::Rng;
use pddl::Plan;
use utility::Budget;

pub use self::elimination::{drop_unsupporting, eliminate, eliminate_in};
use crate::achieve::{Ledger, Repertoire};
use crate::attempt::{Tactics, attempt};
use crate::world::World;

/// Each attempt compares this many times as many goals as the one before, if it can afford to.
const WIDENING: usize = 4;

/// Improves `plan`, which `repertoire` found with `work`, by fresh attempts: first with wider
/// windows, then from random first goals. It ends when the budget cannot pay for another, or when
/// so many have failed that few orders of the goals are likely to be left.
pub fn improve(
    world: &mut World,
    plan: Plan,
    (repertoire, work): (&Repertoire, u64),
    random: &mut Rng,
    budget: &Budget,
) -> Plan {
    let mut best = eliminate(world, plan, budget);
    let goals = world.task.goal_atoms.len();
    let mut tactics = Tactics::default();
    let (mut work, mut stale) = (work, 0);
    while !budget.is_spent() && stale < goals * goals {
        let affordable = (budget.fuel() / work.max(1)).saturating_mul(tactics.window as u64);
        let window = affordable.min(goals.min(tactics.window * WIDENING) as u64) as usize;
        if window < tactics.window.min(goals) {
            break;
        }
        tactics.is_shuffled = window <= tactics.window;
        tactics.urgent =
            tactics.is_shuffled.then(|| random.usize(..goals).into()).into_iter().collect();
        tactics.window = window;
        let result;
        (result, work) = budget.measure(|| {
            attempt(world, repertoire, &tactics, &mut Ledger::default(), random, budget)
        });
        stale += 1;
        if let Ok(plan) = result {
            let plan = eliminate(world, plan, budget);
            if world.task.plan_weight(&plan) < world.task.plan_weight(&best) {
                (best, stale) = (plan, 0);
            }
        }
    }
    best
}
