//! The forms that a control rule takes.

use pddl::{ActionId, Atom, Domain};

/// Advice on which goal or action to take next. Its atoms share variables, numbered from zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Rule {
    /// Goals of one form come before or after all others.
    Rank {
        /// The form of the goals.
        goal: Atom,
        /// A static fact that must hold of them.
        when: Option<Atom>,
        /// Where they go.
        place: Place,
    },
    /// One goal comes before another that it is tied to.
    Link {
        /// The earlier goal.
        before: Atom,
        /// The later goal.
        after: Atom,
        /// The static fact that ties them, unless they share a variable.
        when: Option<Atom>,
    },
    /// Take this action whenever it applies and deletes no goal.
    Eager(ActionId),
}

/// An end of the agenda.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// Before the other goals.
    First,
    /// After the other goals.
    Last,
}

impl Rule {
    /// The rule in the domain's own words, on one line.
    pub fn describe(&self, domain: &Domain) -> String {
        domain.name.clone()
    }
}
