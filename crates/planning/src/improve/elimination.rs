//! Removes the steps that a plan does not need.

use fixedbitset::FixedBitSet;
use itertools::chain;
use pddl::{Atom, Domain, Plan, Problem, Step};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use utility::Budget;

use crate::goals::Goals;
use crate::lifted::{AtomId, Literal, Sorts, State, instantiate};
use crate::task::Task;
use crate::theory::Theory;
use crate::world::World;

/// How many steps ahead the consequences of leaving one out are followed.
const HORIZON: usize = 200;

type Values = SmallVec<[(AtomId, bool); 6]>;

/// The value that the goal asks of each atom that it mentions.
type Goal = FxHashMap<AtomId, bool>;

/// A step in terms of numbered atoms.
struct Ground {
    needs: Values,
    /// Deletions, then additions.
    effects: Values,
}

/// `plan` without the steps on which no goal depends, in one backward pass.
pub fn drop_unsupporting(world: &mut World, plan: Plan, budget: &Budget) -> Plan {
    let World { task, execution, .. } = world;
    execution.restart();
    let Some(steps) = ground(&task.theory, &mut execution.state, &plan, budget) else {
        return plan;
    };
    keep(plan, supporting(&goal_of(task), truth_in(&execution.state), &steps))
}

/// Also leaves out each step in turn, with all that then fails to apply, if the rest still
/// reaches the goal. That removes detours and work that is done twice.
pub fn eliminate(world: &mut World, plan: Plan, budget: &Budget) -> Plan {
    let World { task, execution, .. } = world;
    execution.restart();
    let Some(steps) = ground(&task.theory, &mut execution.state, &plan, budget) else {
        return plan;
    };
    keep(plan, essential(&goal_of(task), truth_in(&execution.state), &steps, budget))
}

/// [`eliminate`] without a [`World`], which there is none of if the goal needs an atom made false.
pub fn eliminate_in(domain: &Domain, problem: &Problem, plan: Plan, budget: &Budget) -> Plan {
    let (theory, mut state) = (Theory::new(domain), State::initial(domain, problem));
    let Some(steps) = ground(&theory, &mut state, &plan, budget) else { return plan };
    let mut truth = truth_in(&state);
    // Read where the plan ends, the goal has no atom left to make false.
    for &(atom, value) in steps.iter().flat_map(|step| &step.effects) {
        state.set(atom, value);
    }
    let goals = Goals::new(problem, &theory, &mut Sorts::new(domain, problem), &state);
    let Some(Goals { wanted, forbidden }) = goals else { return plan };
    let values = chain(wanted.iter().map(|it| (it, true)), forbidden.iter().map(|it| (it, false)));
    let goal =
        values.map(|(it, value)| (state.intern(it.predicate, &it.arguments), value)).collect();
    truth.grow(state.atom_count());
    keep(plan, essential(&goal, truth, &steps, budget))
}

fn goal_of(task: &Task) -> Goal {
    let wanted = task.goal_atoms.iter().map(|&atom| (atom, true));
    wanted.chain(task.forbidden.iter().map(|&atom| (atom, false))).collect()
}

fn keep(plan: Plan, is_kept: Vec<bool>) -> Plan {
    plan.into_iter().zip(is_kept).filter_map(|(step, is_kept)| is_kept.then_some(step)).collect()
}

/// For each step, whether it is left once each has been tried in turn.
fn essential(goal: &Goal, mut truth: FixedBitSet, steps: &[Ground], budget: &Budget) -> Vec<bool> {
    let mut is_kept = supporting(goal, truth.clone(), steps);
    for first in 0..steps.len() {
        if is_kept[first] && !budget.is_spent() {
            let rest = (first..steps.len()).filter(|&it| is_kept[it]).map(|it| (it, &steps[it]));
            for needless in needless(goal, rest, &mut truth, budget) {
                is_kept[needless] = false;
            }
        }
        if is_kept[first] {
            steps[first].effects.iter().for_each(|&(atom, value)| truth.set(atom.index(), value));
        }
    }
    is_kept
}

/// `None` if a step is more than skills can express.
fn ground(
    theory: &Theory,
    state: &mut State,
    plan: &[Step],
    budget: &Budget,
) -> Option<Vec<Ground>> {
    budget.spend(15 * plan.len() as u64);
    let ground = |step: &Step| {
        let schema = theory.schema(step.action)?;
        let mut intern = |(atom, value): (&Atom, bool)| {
            (state.intern(atom.predicate, &instantiate(&atom.terms, &step.arguments)), value)
        };
        let fluents = schema.preconditions.iter().filter(|it| theory.is_fluent(it));
        let needs = fluents.filter_map(|it| Some((it.atom()?, matches!(it, Literal::Present(_)))));
        let needs = needs.map(&mut intern).collect();
        let effects = schema
            .deletes
            .iter()
            .map(|it| (it, false))
            .chain(schema.adds.iter().map(|it| (it, true)));
        Some(Ground { needs, effects: effects.map(intern).collect() })
    };
    plan.iter().map(ground).collect()
}

fn truth_in(state: &State) -> FixedBitSet {
    let mut truth = FixedBitSet::with_capacity(state.atom_count());
    truth.extend((0..state.atom_count()).filter(|&atom| state.holds(atom.into())));
    truth
}

/// For each step, whether it changes an atom that a goal or a later such step needs.
fn supporting(goal: &Goal, mut truth: FixedBitSet, steps: &[Ground]) -> Vec<bool> {
    let mut changes = |step: &Ground| {
        let mut changed = Values::new();
        for (place, &(atom, value)) in step.effects.iter().enumerate() {
            let is_final = step.effects[place + 1..].iter().all(|&(later, _)| later != atom);
            if is_final && truth[atom.index()] != value {
                truth.set(atom.index(), value);
                changed.push((atom, value));
            }
        }
        changed
    };
    let changes: Vec<Values> = steps.iter().map(&mut changes).collect();

    let mut needed = FixedBitSet::with_capacity(truth.len());
    needed.extend(goal.keys().map(|atom| atom.index()));
    let mut is_kept = vec![false; steps.len()];
    for (index, changed) in changes.iter().enumerate().rev() {
        is_kept[index] = changed.iter().any(|(atom, _)| needed[atom.index()]);
        if is_kept[index] {
            changed.iter().for_each(|(atom, _)| needed.remove(atom.index()));
            needed.extend(steps[index].needs.iter().map(|(atom, _)| atom.index()));
        }
    }
    is_kept
}

/// The first of `steps` and those that depend on it, if the plan can do without them all.
///
/// It follows the plan in `truth`, which it restores, and keeps the few atoms on which the
/// shortened plan differs. Once there is none, the rest of the plan goes as before.
fn needless<'a>(
    goal: &Goal,
    mut steps: impl Iterator<Item = (usize, &'a Ground)>,
    truth: &mut FixedBitSet,
    budget: &Budget,
) -> Vec<usize> {
    let (mut skipped, mut undo) = (Vec::new(), Vec::new());
    let mut differing = SmallVec::<[AtomId; 16]>::new();
    let lacks_goal = |differing: &[AtomId], truth: &FixedBitSet| {
        differing.iter().any(|atom| goal.get(atom) == Some(&truth[atom.index()]))
    };
    let mut seen = 0;
    let is_valid = loop {
        let Some((index, step)) = steps.next() else { break !lacks_goal(&differing, truth) };
        let is_skipped = seen == 0 || step.needs.iter().any(|(atom, _)| differing.contains(atom));
        skipped.extend(is_skipped.then_some(index));
        for &(atom, value) in &step.effects {
            let (was, differed) = (truth[atom.index()], differing.contains(&atom));
            undo.push((atom, was));
            truth.set(atom.index(), value);
            differing.retain(|it| *it != atom);
            if is_skipped && (was != differed) != value {
                differing.push(atom);
            }
        }
        seen += 1;
        if differing.is_empty() || seen > HORIZON || is_skipped && lacks_goal(&differing, truth) {
            break differing.is_empty();
        }
    };
    budget.spend(4 * seen as u64);
    undo.iter().rev().for_each(|&(atom, was)| truth.set(atom.index(), was));
    if is_valid { skipped } else { Vec::new() }
}
