//! The forms that a control rule takes.

use pddl::{ActionId, Atom, Domain, Term};

use crate::lifted::variables;
use crate::wording::Wording;
use crate::{Content, Item, Kind, Knowledge};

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
    /// How many variables it has.
    pub(crate) fn variable_count(&self) -> usize {
        let atoms = match self {
            Self::Rank { goal, when, .. } => [Some(goal), None, when.as_ref()],
            Self::Link { before, after, when } => [Some(before), Some(after), when.as_ref()],
            Self::Eager(_) => [None; 3],
        };
        let all = atoms.into_iter().flatten().flat_map(|atom| variables(&atom.terms));
        all.map(|variable| variable.index() + 1).max().unwrap_or(0)
    }
}

impl Content for Rule {
    const KIND: Kind = Kind::Rules;
    const NOUN: &'static str = "rule";
    const ATTENTION: usize = 32;
    const CAPACITY: usize = 256;

    fn list(knowledge: &Knowledge) -> &Vec<Item<Self>> {
        &knowledge.rules
    }

    fn list_mut(knowledge: &mut Knowledge) -> &mut Vec<Item<Self>> {
        &mut knowledge.rules
    }

    fn describe(&self, domain: &Domain) -> String {
        let mut wording = Wording::new(domain);
        let (advice, when) = match self {
            Self::Rank { goal, when, place } => {
                let place = if *place == Place::First { "first" } else { "last" };
                (format!("achieve the goals {} {place}", wording.atom(goal)), when)
            }
            Self::Link { before, after, when } => {
                let (before, after) = (wording.atom(before), wording.atom(after));
                (format!("achieve the goal {before} before {after}"), when)
            }
            Self::Eager(action) => {
                let parameters = 0..domain.actions[*action].arity;
                let terms: Vec<_> = parameters.map(|it| Term::Variable(it.into())).collect();
                (format!("do {} whenever it undoes no goal", wording.step(*action, &terms)), &None)
            }
        };
        match when {
            Some(when) => format!("{advice} where {}", wording.atom(when)),
            None => advice,
        }
    }
}
