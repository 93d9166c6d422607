//! Proposes control rules from templates. Whether one is any good is for measurement to say.

use itertools::{Itertools, iproduct};
use pddl::{Atom, PredicateId, Term};
use rustc_hash::FxHashSet;
use utility::Budget;

use super::{GoalOrder, Place, Rule};
use crate::achieve::Ledger;
use crate::world::World;

/// The rules worth measuring on `worlds`, which stand in their initial states: those that order
/// some goals, without a cycle and unlike any earlier one, and an eager rule for each action that
/// is no mover.
pub fn candidates(worlds: &[World], budget: &Budget) -> Vec<Rule> {
    let Some(first) = worlds.first() else { return Vec::new() };
    let orders = |rules: &[(usize, Rule)]| {
        let order = |it: &World| {
            GoalOrder::new(&it.task, &it.execution.state, rules, &mut Ledger::default(), budget)
        };
        worlds.iter().map(order).map(normalised).collect_vec()
    };
    let mut seen = FxHashSet::from_iter([orders(&[])]);
    let mut rules = orderings(worlds);
    rules.retain(|rule| {
        !budget.is_spent() && {
            let orders = orders(&[(0, rule.clone())]);
            !orders.iter().any(GoalOrder::has_cycle) && seen.insert(orders)
        }
    });
    let is_mover =
        |action| worlds.iter().all(|it| it.routes.movers().iter().any(|it| it.action == action));
    let actions = first.task.actions().map(|(action, ..)| action);
    rules.extend(actions.filter(|&action| !is_mover(action)).map(Rule::Eager));
    rules
}

/// "These first" and "the others last" are one order.
fn normalised(mut order: GoalOrder) -> GoalOrder {
    let lowest = order.tiers.iter().copied().min().unwrap_or(0);
    order.tiers.iter_mut().for_each(|tier| *tier -= lowest);
    order.uses.clear();
    order
}

/// Every rank and link rule over the predicates of the goals.
fn orderings(worlds: &[World]) -> Vec<Rule> {
    let task = &worlds[0].task;
    let arity = |predicate: PredicateId| task.domain.predicates[predicate].parameters.len();
    let predicates = || task.domain.predicates.indices();
    let goals = predicates()
        .filter(|&it| worlds.iter().any(|world| !world.task.goals.all(it).is_empty()))
        .collect_vec();
    let statics = |wanted| {
        predicates().filter(move |&it| {
            task.theory.is_static(it) && task.theory.reads(it) && arity(it) == wanted
        })
    };
    let form = |predicate, first: usize| {
        let terms = (first..first + arity(predicate)).map(|it| Term::Variable(it.into()));
        Atom { predicate, terms: terms.collect() }
    };
    let fact = |predicate, terms: &[Term]| Some(Atom { predicate, terms: terms.into() });

    let mut rules = Vec::new();
    for (&predicate, place) in iproduct!(&goals, [Place::First, Place::Last]) {
        let goal = form(predicate, 0);
        let conditions = iproduct!(statics(1), &goal.terms).map(|(it, &term)| fact(it, &[term]));
        let rank = |when| Rule::Rank { goal: goal.clone(), when, place };
        rules.extend(std::iter::once(None).chain(conditions).map(rank));
    }
    for (&earlier, &later) in iproduct!(&goals, &goals) {
        let (before, after) = (form(earlier, 0), form(later, arity(earlier)));
        for (&mine, place) in iproduct!(&before.terms, 0..after.terms.len()) {
            let link = |after: &Atom, when| Rule::Link {
                before: before.clone(),
                after: after.clone(),
                when,
            };
            let mut sharing = after.clone();
            let theirs = std::mem::replace(&mut sharing.terms[place], mine);
            rules.push(link(&sharing, None));
            let ties = iproduct!(statics(2), [[mine, theirs], [theirs, mine]]);
            rules.extend(ties.map(|(predicate, terms)| link(&after, fact(predicate, &terms))));
        }
    }
    rules
}
