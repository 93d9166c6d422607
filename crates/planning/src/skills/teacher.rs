//! Learns skills from a whole plan that search, a person or another planner made.

use pddl::{Atom, Fact, Step};
use rustc_hash::{FxHashMap, FxHashSet};
use utility::Budget;

use super::Lessons;
use super::explain::{Effect, explain};
use crate::lifted::instantiate;
use crate::world::World;

/// Explains how `plan` achieves each goal, then how it fills each gap in those explanations.
/// `work` is what finding the plan took.
pub fn study(
    world: &mut World,
    plan: &[Step],
    work: u64,
    origin: &str,
    lessons: &mut Lessons,
    budget: &Budget,
) {
    lessons.aim_at(world);
    let World { task, routes, .. } = world;
    let fact = |atom: &Atom, step: usize| Fact {
        predicate: atom.predicate,
        arguments: instantiate(&atom.terms, &plan[step].arguments),
    };
    let mut adders: FxHashMap<Fact, Vec<Effect>> = FxHashMap::default();
    for (step, Step { action, .. }) in plan.iter().enumerate() {
        let adds = task.theory.schema(*action).into_iter().flat_map(|schema| &schema.adds);
        for (add, atom) in adds.enumerate() {
            adders.entry(fact(atom, step)).or_default().push(Effect { step, add });
        }
    }
    let achiever = |goal| adders.get(&task.goals.fact(goal))?.last().copied();
    let mut open: Vec<Effect> = task.goal_atoms.indices().filter_map(achiever).collect();
    let achievers: FxHashSet<usize> = open.iter().map(|effect| effect.step).collect();
    let share = work / open.len().max(1) as u64;

    let travelling: FxHashSet<_> = routes.movers().iter().map(|it| it.from.predicate).collect();
    let mut seen: FxHashSet<Effect> = open.iter().copied().collect();
    while let Some(head) = open.pop()
        && budget.spend(500)
    {
        // What was done for another goal is where this one starts from, not part of its story.
        let support = |step, need: &Atom| {
            let effects = adders.get(&fact(need, step))?;
            let last = effects[..effects.partition_point(|it| it.step < step)].last()?;
            let is_travel = travelling.contains(&need.predicate);
            Some(*last).filter(|it| is_travel || !achievers.contains(&it.step))
        };
        if let Some(mut explanation) = explain(task, routes, plan, head, support) {
            explanation.skill.search_work = share as i64;
            lessons.add(explanation.skill, origin);
            open.extend(explanation.fillers.into_iter().filter(|&filler| seen.insert(filler)));
        }
    }
}
