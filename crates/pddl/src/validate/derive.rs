//! Derived predicates: each stratum's least fixed point, worked out afresh for a state.
//!
//! A stratum is done when a pass over all its rules adds nothing. Between passes, each new fact is
//! followed through the rules that mention it, so that a chain does not take a pass a link.

use index_vec::IndexVec;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cases::{Case, cases};
use super::claim::Shape;
use super::compile::{World, unbound};
use super::query::{Query, ground};
use crate::{Atom, Axiom, Condition, Fact, ObjectId, PredicateId, Term};

/// Each trigger is a copy of its rule, so a rule with very many atoms is left to the passes.
const MOST_TRIGGERS_A_RULE: usize = 4;

pub(super) struct Axioms<'a> {
    is_derived: IndexVec<PredicateId, bool>,
    strata: Vec<Stratum<'a>>,
}

impl<'a> Axioms<'a> {
    pub fn compile(world: &mut World<'a>) -> Self {
        let domain = world.domain;
        let strata = domain.strata.iter().map(|axioms| Stratum::compile(axioms, world)).collect();
        Self { is_derived: domain.derived_predicates(), strata }
    }

    pub fn are_read_by(&self, condition: &Condition) -> bool {
        let mut are_read = false;
        condition.for_each_literal(true, &mut |predicate, _, _| {
            are_read |= predicate.is_some_and(|predicate| self.is_derived[predicate]);
        });
        are_read
    }

    pub fn derive(&self, world: &mut World) {
        for axiom in world.domain.strata.iter().flatten() {
            world.state.clear(axiom.head.predicate);
        }
        for stratum in &self.strata {
            stratum.saturate(world);
        }
    }
}

#[derive(Default)]
struct Stratum<'a> {
    rules: Vec<Rule<'a>>,
    /// For each predicate of this stratum, the rules to try when it gains a fact.
    triggers: FxHashMap<PredicateId, Vec<Rule<'a>>>,
}

impl<'a> Stratum<'a> {
    fn compile(axioms: &'a [Axiom], world: &mut World<'a>) -> Self {
        let heads: FxHashSet<_> = axioms.iter().map(|axiom| axiom.head.predicate).collect();
        let mut stratum = Self::default();
        for axiom in axioms {
            for case in cases(axiom) {
                stratum.rules.push(Rule::compile(axiom, &case, &[], world));
                let recursive = case.conjuncts.iter().filter_map(|claim| match claim.shape() {
                    Shape::Atom(atom, true) if heads.contains(&atom.predicate) => Some(atom),
                    _ => None,
                });
                for Atom { predicate, terms } in recursive.take(MOST_TRIGGERS_A_RULE) {
                    let trigger = Rule::compile(axiom, &case, terms, world);
                    stratum.triggers.entry(*predicate).or_default().push(trigger);
                }
            }
        }
        stratum
    }

    fn saturate(&self, world: &mut World) {
        let mut new_facts = Vec::new();
        loop {
            for rule in &self.rules {
                rule.fire(&[], world, &mut new_facts);
            }
            if new_facts.is_empty() {
                return;
            }
            while let Some(fact) = new_facts.pop() {
                for trigger in self.triggers.get(&fact.predicate).into_iter().flatten() {
                    trigger.fire(&fact.arguments, world, &mut new_facts);
                }
            }
        }
    }
}

/// One case of an axiom.
struct Rule<'a> {
    axiom: &'a Axiom,
    /// The terms whose variables the caller binds.
    given: &'a [Term],
    /// Binds the others, and makes all of the case's tests.
    body: Query<'a>,
}

impl<'a> Rule<'a> {
    fn compile(
        axiom: &'a Axiom,
        case: &Case<'a>,
        given: &'a [Term],
        world: &mut World<'a>,
    ) -> Self {
        let mut over = case.over.clone();
        over.retain(|&variable| !given.contains(&Term::Variable(variable)));
        Self { axiom, given, body: world.query(&over, case.conjuncts.clone(), &axiom.variables) }
    }

    /// Adds what follows with `objects` for the given terms, and lists the facts that are new.
    fn fire(&self, objects: &[ObjectId], world: &mut World, new_facts: &mut Vec<Fact>) {
        let Axiom { head, variables, .. } = self.axiom;
        let mut binding = unbound(variables);
        for (term, &object) in self.given.iter().zip(objects) {
            if let Term::Variable(variable) = *term {
                if !world
                    .domain
                    .is_of_type(&world.problem.objects[object], &variables[variable].types)
                {
                    return;
                }
                binding[variable.index()] = object;
            }
        }
        let mut heads = Vec::new();
        self.body.for_each(&world.state, &mut binding, |answer| {
            heads.extend(Some(ground(head, answer)).filter(|fact| !world.state.contains(fact)));
        });
        new_facts.extend(heads.into_iter().filter(|fact| world.state.add(fact)));
    }
}
