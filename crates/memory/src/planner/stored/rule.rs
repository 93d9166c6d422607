//! A control rule as the file holds it.

use planning::{Place, Rule};
use serde::{Deserialize, Serialize};

use super::Storable;
use crate::planner::vocabulary::{StoredAction, StoredAtom, Vocabulary};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StoredRule {
    First { goal: StoredAtom, when: Option<StoredAtom> },
    Last { goal: StoredAtom, when: Option<StoredAtom> },
    Link { before: StoredAtom, after: StoredAtom, when: Option<StoredAtom> },
    Eager(StoredAction),
}

impl Storable for Rule {
    type Evidence = ();
    type Key = StoredRule;

    fn to_stored(&self, vocabulary: &Vocabulary) -> (StoredRule, ()) {
        let name = |atom| vocabulary.name_atom(atom);
        let key = match self {
            Self::Rank { goal, when, place } => {
                let (goal, when) = (name(goal), when.as_ref().map(name));
                match place {
                    Place::First => StoredRule::First { goal, when },
                    Place::Last => StoredRule::Last { goal, when },
                }
            }
            Self::Link { before, after, when } => StoredRule::Link {
                before: name(before),
                after: name(after),
                when: when.as_ref().map(name),
            },
            Self::Eager(action) => StoredRule::Eager(vocabulary.name_action(*action)),
        };
        (key, ())
    }

    fn from_stored(key: &StoredRule, _: &(), vocabulary: &Vocabulary) -> Option<Self> {
        let resolve = |atom| vocabulary.resolve_atom(atom);
        let resolve_any = |when: &Option<StoredAtom>| match when {
            Some(atom) => vocabulary.resolve_atom(atom).map(Some),
            None => Some(None),
        };
        let rank = |goal, when, place| {
            Some(Self::Rank { goal: resolve(goal)?, when: resolve_any(when)?, place })
        };
        match key {
            StoredRule::First { goal, when } => rank(goal, when, Place::First),
            StoredRule::Last { goal, when } => rank(goal, when, Place::Last),
            StoredRule::Link { before, after, when } => Some(Self::Link {
                before: resolve(before)?,
                after: resolve(after)?,
                when: resolve_any(when)?,
            }),
            StoredRule::Eager(action) => vocabulary.resolve_action(action).map(Self::Eager),
        }
    }
}
