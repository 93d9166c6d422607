//! A goal as skills see it: atoms to achieve, and atoms to keep false.

use pddl::{Condition, Fact, Problem, VariableId};
use smallvec::smallvec;

use crate::lifted::{Binding, Sorts, State, UNBOUND, instantiate};
use crate::theory::Theory;

/// A universal goal that has more instances than this is left to search, which can pause.
const MOST_INSTANCES: usize = 2_000_000;

#[derive(Default)]
pub struct Goals {
    pub wanted: Vec<Fact>,
    pub forbidden: Vec<Fact>,
}

impl Goals {
    /// Spells out `forall`, and decides what is static. `None` if a choice remains, or if an atom
    /// has to become false or is derived.
    pub fn new(
        problem: &Problem,
        theory: &Theory,
        sorts: &mut Sorts,
        initial: &State,
    ) -> Option<Self> {
        let binding = smallvec![UNBOUND; problem.goal_variables.len()];
        let mut reading = Reading {
            problem,
            theory,
            sorts,
            initial,
            binding,
            instances: 0,
            goals: Self::default(),
        };
        reading.require(&problem.goal)?;
        Some(reading.goals)
    }
}

struct Reading<'a, 'b> {
    problem: &'a Problem,
    theory: &'a Theory,
    sorts: &'a mut Sorts<'b>,
    initial: &'a State,
    binding: Binding,
    instances: usize,
    goals: Goals,
}

impl Reading<'_, '_> {
    fn require(&mut self, condition: &Condition) -> Option<()> {
        if let Some(is_true) = self.decide(condition) {
            return is_true.then_some(());
        }
        match condition {
            Condition::And(parts) => parts.iter().try_for_each(|part| self.require(part)),
            Condition::Forall(variables, body) => self.require_all(variables, body),
            Condition::Or(parts) if parts.iter().any(|it| self.decide(it) == Some(true)) => {
                Some(())
            }
            Condition::Or(parts) => {
                let mut open = parts.iter().filter(|part| self.decide(part).is_none());
                let only = open.next().filter(|_| open.next().is_none())?;
                self.require(only)
            }
            Condition::Not(part) => {
                let fact = self
                    .fact(part)
                    .filter(|it| !self.initial.contains(it.predicate, &it.arguments))?;
                self.goals.forbidden.push(fact);
                Some(())
            }
            _ => {
                let fact = self.fact(condition)?;
                self.goals.wanted.push(fact);
                Some(())
            }
        }
    }

    fn require_all(&mut self, variables: &[VariableId], body: &Condition) -> Option<()> {
        let Some((&variable, rest)) = variables.split_first() else { return self.require(body) };
        let sort = self.sorts.of(&self.problem.goal_variables[variable].types);
        self.instances += sort.members().len();
        (self.instances <= MOST_INSTANCES).then_some(())?;
        sort.members().iter().try_for_each(|&object| {
            self.binding[variable.index()] = object;
            self.require_all(rest, body)
        })
    }

    /// The truth of a literal that no action can change.
    fn decide(&self, condition: &Condition) -> Option<bool> {
        match condition {
            Condition::Equal(left, right) => {
                Some(left.object(&self.binding) == right.object(&self.binding))
            }
            Condition::Not(part) => self.decide(part).map(|is_true| !is_true),
            Condition::Atom(atom) if self.theory.is_static(atom.predicate) => {
                self.fact(condition).map(|it| self.initial.contains(it.predicate, &it.arguments))
            }
            _ => None,
        }
    }

    /// The condition, if it is a basic atom.
    fn fact(&self, condition: &Condition) -> Option<Fact> {
        let Condition::Atom(atom) = condition else { return None };
        let arguments = instantiate(&atom.terms, &self.binding);
        (!self.theory.is_derived(atom.predicate))
            .then_some(Fact { predicate: atom.predicate, arguments })
    }
}
