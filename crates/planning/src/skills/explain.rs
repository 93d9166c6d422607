//! Explanation-based generalisation: from the steps that achieved one atom to a skill.
//!
//! Causal links are followed back from the atom. A supporting step is kept only if its link
//! mentions a variable that the head does not determine, for then the step is what chooses that
//! object. Any other link becomes a gap, to be achieved afresh each time.

use std::collections::BTreeMap;

use pddl::{Atom, Step, Term, VariableId};

use super::conditions::determined;
use super::{Skill, SkillStep};
use crate::lifted::{instantiate, substitute, variables};
use crate::routes::Routes;
use crate::task::Task;
use crate::theory::Schema;

/// Longer explanations match too rarely to repay their cost.
const MOST_STEPS: usize = 6;

/// One add effect of one step of a plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Effect {
    pub step: usize,
    /// An index into the schema's `adds`.
    pub add: usize,
}

/// A skill, and the effects that filled its gaps in the example.
pub struct Explanation {
    pub skill: Skill,
    pub fillers: Vec<Effect>,
}

/// Explains how `plan` came to have the effect `head`. `support` says which effect made a
/// precondition of a step true, if it was not true from the start.
pub fn explain(
    task: &Task,
    routes: &mut Routes,
    plan: &[Step],
    head: Effect,
    support: impl Fn(usize, &Atom) -> Option<Effect>,
) -> Option<Explanation> {
    let mut proof =
        Proof { task, plan, terms: Vec::new(), steps: BTreeMap::new(), ties: Vec::new() };
    let schema = |step: usize| task.theory.schema(plan[step].action);
    let mut links = proof.keep(head.step, routes, &support)?;
    let head_atom = proof.lift(head.step, &schema(head.step)?.adds[head.add]);
    if is_travel(routes, schema(head.step)?, &plan[head.step], &schema(head.step)?.adds[head.add]) {
        return None;
    }

    let fact = |step: usize, atom: &Atom| {
        (atom.predicate, instantiate(&atom.terms, &plan[step].arguments))
    };
    let mut purposes = vec![fact(head.step, &schema(head.step)?.adds[head.add])];
    let mut gaps = Vec::new();
    while let Some(link) = links.pop() {
        let Effect { step, add } = link.support;
        if !proof.steps.contains_key(&step) {
            let ties: Vec<Atom> = proof.ties.iter().map(|tie| proof.resolve(tie)).collect();
            let known = determined(&proof.resolve(&head_atom), &ties);
            let is_determined =
                variables(&proof.resolve(&link.atom).terms).all(|it| known.contains(&it));
            if is_determined || routes.movers().iter().any(|it| it.action == plan[step].action) {
                gaps.push(link);
                continue;
            }
            // A step that uses up what a kept step is there to restore only starts a detour.
            if schema(step)?.needs().any(|need| purposes.contains(&fact(step, need))) {
                proof.ties.push(link.atom);
                continue;
            }
            purposes.push(fact(step, &schema(step)?.adds[add]));
            links.extend(proof.keep(step, routes, &support)?);
            links.sort_by_key(|link| link.consumer);
        }
        let effect = proof.lift(step, &schema(step)?.adds[add]);
        proof.unify(&effect, &link.atom);
    }

    for gap in &gaps {
        let mut rivals =
            gaps.iter().filter(|it| it.consumer == gap.consumer && it.atom != gap.atom).peekable();
        let is_last =
            rivals.peek().is_some() && rivals.all(|it| it.support.step < gap.support.step);
        proof.steps.get_mut(&gap.consumer)?.gaps.insert(gap.atom.clone(), is_last.into());
    }
    let fillers = gaps.iter().map(|gap| gap.support).collect();
    Some(Explanation { skill: proof.generalise(&head_atom), fillers })
}

/// The last effect before `step` that adds the precondition `need`, among `steps`.
pub fn last_support(task: &Task, plan: &[Step], step: usize, need: &Atom) -> Option<Effect> {
    let wanted = instantiate(&need.terms, &plan[step].arguments);
    plan[..step].iter().enumerate().rev().find_map(|(step, earlier)| {
        let is_it = |it: &Atom| {
            it.predicate == need.predicate && instantiate(&it.terms, &earlier.arguments) == wanted
        };
        Some(Effect { step, add: task.theory.schema(earlier.action)?.adds.iter().position(is_it)? })
    })
}

/// Whether `step` adds `atom` by moving a traveller, which is for routes to do.
fn is_travel(routes: &mut Routes, schema: &Schema, step: &Step, atom: &Atom) -> bool {
    let arguments = |atom: &Atom| instantiate(&atom.terms, &step.arguments);
    routes.traveller(atom.predicate, &arguments(atom)).is_some_and(|traveller| {
        schema.deletes.iter().any(|it| traveller.value_in(it.predicate, &arguments(it)).is_some())
    })
}

/// A precondition, and the effect that made it true.
struct Link {
    consumer: usize,
    atom: Atom,
    support: Effect,
}

/// The steps kept so far, each over fresh variables that only causal links unify.
struct Proof<'a> {
    task: &'a Task<'a>,
    plan: &'a [Step],
    /// What each variable has been unified with.
    terms: Vec<Term>,
    steps: BTreeMap<usize, SkillStep>,
    /// The kept steps' preconditions that were true from the start and are not routes.
    ties: Vec<Atom>,
}

impl Proof<'_> {
    /// Adds a step to the proof, and returns its links. `None` if the proof grows too long.
    fn keep(
        &mut self,
        index: usize,
        routes: &mut Routes,
        support: impl Fn(usize, &Atom) -> Option<Effect>,
    ) -> Option<Vec<Link>> {
        let Step { action, arguments } = &self.plan[index];
        let schema = self.task.theory.schema(*action).filter(|_| self.steps.len() < MOST_STEPS)?;
        let fresh = (self.terms.len()..).take(arguments.len());
        let terms: Vec<_> = fresh.map(|it| Term::Variable(VariableId::new(it))).collect();
        self.terms.extend(&terms);
        let mut step =
            SkillStep { action: *action, terms, gaps: <_>::default(), routes: <_>::default() };

        let mut links = Vec::new();
        for need in schema.needs() {
            let atom = substitute(need, &step.terms);
            let is_static = self.task.theory.is_static(need.predicate);
            let support = if is_static { None } else { support(index, need) };
            match (routes.traveller(need.predicate, &instantiate(&need.terms, arguments)), support)
            {
                (Some(traveller), _) => {
                    // A mover that never had to come to its start is chosen for standing there.
                    let movers = routes.movers_of(&traveller);
                    let is_start = movers.iter().any(|it| it.action == *action && it.from == *need);
                    if support.is_some() || !is_start {
                        step.routes.insert(atom);
                    }
                }
                (None, Some(support)) => links.push(Link { consumer: index, atom, support }),
                (None, None) => self.ties.push(atom),
            }
        }
        self.steps.insert(index, step);
        Some(links)
    }

    fn lift(&self, step: usize, atom: &Atom) -> Atom {
        substitute(atom, &self.steps[&step].terms)
    }

    fn resolve(&self, atom: &Atom) -> Atom {
        substitute(atom, &self.terms)
    }

    fn unify(&mut self, left: &Atom, right: &Atom) {
        for place in 0..left.terms.len() {
            let pair = [left, right].map(|atom| self.resolve(atom).terms[place]);
            // Objects sort after variables, so a constant is never replaced.
            let (old, new) = (pair[0].min(pair[1]), pair[0].max(pair[1]));
            self.terms.iter_mut().filter(|term| **term == old).for_each(|term| *term = new);
        }
    }

    /// The skill, with its variables numbered in order of appearance.
    fn generalise(mut self, head: &Atom) -> Skill {
        let mut order: Vec<Term> = Vec::new();
        let all = head.terms.iter().chain(self.steps.values().flat_map(|step| &step.terms));
        for variable in variables(&all.copied().collect::<Vec<_>>()) {
            let term = self.terms[variable.index()];
            if matches!(term, Term::Variable(_)) && !order.contains(&term) {
                order.push(term);
            }
        }
        for term in &mut self.terms {
            if let Some(number) = order.iter().position(|it| it == term) {
                *term = Term::Variable(VariableId::new(number));
            }
        }
        let rename = |step: &SkillStep| SkillStep {
            action: step.action,
            terms: variables(&step.terms).map(|it| self.terms[it.index()]).collect(),
            gaps: step.gaps.iter().map(|(gap, &lateness)| (self.resolve(gap), lateness)).collect(),
            routes: step.routes.iter().map(|route| self.resolve(route)).collect(),
        };
        let steps = self.steps.values().map(rename).collect();
        Skill { head: self.resolve(head), steps, examples: 1, search_work: 0 }
    }
}
