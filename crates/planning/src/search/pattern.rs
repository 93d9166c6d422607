//! Steps with variables, of which macros and search rules are made.

use pddl::{ActionId, Term, VariableId};

use crate::lifted::variables;

/// An action applied to variables and constants.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StepPattern {
    /// The action.
    pub action: ActionId,
    /// One term a parameter.
    pub terms: Vec<Term>,
}

impl StepPattern {
    /// How long a binding for these steps must be.
    pub fn variable_count(steps: &[Self]) -> usize {
        let all = steps.iter().flat_map(|step| variables(&step.terms));
        all.max().map_or(0, |last| last.index() + 1)
    }
}

/// The variable that stands for `thing`. Numbering them as they appear makes patterns that differ
/// only in their variables' names equal.
pub(crate) fn variable_for<T: PartialEq>(thing: T, named: &mut Vec<T>) -> Term {
    let known = named.iter().position(|other| *other == thing);
    Term::Variable(VariableId::new(known.unwrap_or_else(|| {
        named.push(thing);
        named.len() - 1
    })))
}
