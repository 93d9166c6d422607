//! Joins that can pause.
//!
//! The matcher runs to its end or not at all. So a join that turns out to be long is abandoned,
//! and split into one join for each value of a variable.

use std::ops::ControlFlow;

use index_vec::IndexVec;
use pddl::{ObjectId, Term, VariableId};
use smallvec::{SmallVec, smallvec};
use utility::Budget;

use super::{Lists, Meter};
use crate::lifted::{Binding, Literal, Query, Sort, State, UNBOUND, VariableSet};

/// The most work in one call of the matcher: a pause is at most a few milliseconds late.
const LONGEST_MATCH: u64 = 300_000;

/// The work of setting up a call of the matcher.
const SETUP_WORK: usize = 4;

/// Fills the place of a variable that is out of scope, so that the matcher leaves it alone.
const UNUSED: ObjectId = ObjectId::from_raw_unchecked(0);

/// Literals that must hold for some binding of the variables.
#[derive(Clone, Default)]
pub struct Clause {
    pub variables: Vec<VariableId>,
    pub literals: Vec<Literal>,
}

impl Clause {
    pub fn and(&self, other: &Self) -> Self {
        Self {
            variables: [&self.variables[..], &other.variables].concat(),
            literals: [&self.literals[..], &other.literals].concat(),
        }
    }
}

/// A clause that is ready to be matched.
pub struct Join {
    pub query: Query,
    pub variables: Vec<VariableId>,
    cares: VariableSet,
}

impl Join {
    /// Of the variables that are not among `cares`, one binding is enough.
    pub fn new(clause: Clause, cares: &[VariableId], sorts: &IndexVec<VariableId, Sort>) -> Self {
        Self {
            query: Query { sorts: sorts.clone(), literals: clause.literals },
            variables: clause.variables,
            cares: cares.iter().fold(VariableSet::NONE, |set, &it| set | it.into()),
        }
    }

    /// A binding that agrees with `outer`, and leaves open just the variables of the join.
    pub fn open(&self, outer: &[ObjectId]) -> Binding {
        let mut binding = Binding::from_slice(outer);
        binding.resize(self.query.sorts.len(), UNUSED);
        self.variables.iter().for_each(|variable| binding[variable.index()] = UNBOUND);
        binding
    }

    /// The completions of `binding` that satisfy the clause.
    pub async fn matches(&self, state: &State, binding: Binding, meter: &Meter) -> Lists<ObjectId> {
        let mut matches = Lists::default();
        let mut pending: SmallVec<[Binding; 1]> = smallvec![binding];
        let budget = Budget::default();
        while let Some(binding) = pending.pop() {
            let before = matches.len();
            let fuel = if binding.contains(&UNBOUND) { LONGEST_MATCH } else { u64::MAX };
            let keep = |complete: &[ObjectId]| {
                matches.push(complete.iter().copied());
                ControlFlow::Continue(())
            };
            let run = || self.query.for_each(state, &binding, self.cares, &budget, keep);
            let (flow, work) = budget.measure(|| budget.within(fuel, run));
            if flow.is_break()
                && let Some(pivot) = self.pivot(&binding)
            {
                matches.truncate(before);
                for &object in self.query.sorts[pivot].members().iter().rev() {
                    let mut narrower = binding.clone();
                    narrower[pivot.index()] = object;
                    pending.push(narrower);
                }
            }
            meter.charge(SETUP_WORK + work as usize).await;
        }
        matches
    }

    /// The open variable that constrains most literals, so that the parts share little work.
    fn pivot(&self, binding: &[ObjectId]) -> Option<VariableId> {
        let uses = |&variable: &VariableId| {
            let literals = self.query.literals.iter();
            literals.filter(|it| it.terms().contains(&Term::Variable(variable))).count()
        };
        self.variables.iter().copied().filter(|it| binding[it.index()] == UNBOUND).max_by_key(uses)
    }
}
