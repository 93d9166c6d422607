//! What the planner knows about one domain.

use pddl::{Domain, Problem};
use utility::Record;

use crate::{Case, Macro, Portfolio, Rule, SearchRule, Skill};

/// Everything learned about one domain.
///
/// The planner appends items and adds to their totals, but never removes or reorders them. What a
/// run learned is therefore the difference from a copy taken before it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Knowledge {
    /// Ways to achieve one atom.
    pub skills: Vec<Item<Skill>>,
    /// Advice on which goal or action to take next.
    pub rules: Vec<Item<Rule>>,
    /// Runs of steps that search takes as single moves.
    pub macros: Vec<Item<Macro>>,
    /// Control rules for search.
    pub search_rules: Vec<Item<SearchRule>>,
    /// Whole solved problems.
    pub cases: Vec<Item<Case>>,
    /// How each way of solving has fared.
    pub portfolio: Portfolio,
}

/// Evaluates an expression for each [`Content`] type, and gives the results as an array.
///
/// ```
/// # use seasoned_planning::{Content, Knowledge, for_each_content};
/// let knowledge = Knowledge::default();
/// assert_eq!(for_each_content!(T => T::list(&knowledge).len()), [0; 5]);
/// ```
#[macro_export]
macro_rules! for_each_content {
    ($T:ident => $body:expr) => {
        $crate::for_each_content!($T in Skill Rule Macro SearchRule Case => $body)
    };
    ($T:ident in $($content:ident)* => $body:expr) => {
        [$({ type $T = $crate::$content; $body }),*]
    };
}

/// What an [`Item`] can hold.
///
/// However much is known, a problem is solved with a working set: for each of its cues, the items
/// of highest priority. That bounds what retrieval can cost.
pub trait Content: Clone + PartialEq {
    /// The kind that selects it.
    const KIND: Kind;
    /// What one is called, as in `skill-3`.
    const NOUN: &'static str;
    /// How many active items one cue brings into the working set.
    const ATTENTION: usize;
    /// Beyond this many items, each new one takes the place of the one of least priority.
    const CAPACITY: usize;

    /// The items of this type.
    fn list(knowledge: &Knowledge) -> &Vec<Item<Self>>;

    /// The same, to change.
    fn list_mut(knowledge: &mut Knowledge) -> &mut Vec<Item<Self>>;

    /// The item in the domain's own words. Lines after the first are indented.
    fn describe(&self, domain: &Domain) -> String;

    /// The cues that retrieve this item.
    fn cues(&self) -> Vec<Cue> {
        vec![Cue::ALWAYS]
    }

    /// The cues that a problem gives for items of this type.
    fn cues_in(_domain: &Domain, _problem: &Problem) -> Vec<Cue> {
        vec![Cue::ALWAYS]
    }

    /// Whether several examples vouch for it, so that it may be needed though nothing has used it.
    fn is_attested(&self) -> bool {
        false
    }

    /// Whether a person put it there, so that it is never forgotten unasked.
    fn is_pinned(&self) -> bool {
        false
    }

    /// Its claim to a place in the working set. Among equals, the newest comes first.
    fn priority(&self, record: &Record) -> i64 {
        if record.used > 0 { record.used } else { -record.tried }
    }
}

/// A key that items are indexed by: a hash of some feature of a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cue(i64);

impl Cue {
    /// What every problem gives.
    pub const ALWAYS: Self = Self(0);

    /// The cue for a hash, which must be the same on every machine and in every release.
    pub fn new(hash: u64) -> Self {
        Self((hash >> 1).max(1) as i64)
    }

    /// The cue as a number, which is positive unless it is [`Cue::ALWAYS`].
    pub fn number(self) -> i64 {
        self.0
    }
}

/// One piece of knowledge, with its history.
#[derive(Clone, Debug, PartialEq)]
pub struct Item<T> {
    /// What is known.
    pub content: T,
    /// Where it came from, for people to read.
    pub origin: String,
    /// What it has cost and saved.
    pub record: Record,
    /// How readily it is used.
    pub standing: Standing,
}

impl<T> Item<T> {
    /// An active item with an empty record.
    pub fn new(content: T, origin: impl Into<String>) -> Self {
        Self {
            content,
            origin: origin.into(),
            record: Record::default(),
            standing: Standing::Active,
        }
    }
}

/// How readily an item is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Standing {
    /// Used from the first attempt on.
    Active,
    /// It did not pay on the problems seen, so it waits for an attempt without it to fail.
    Reserve,
    /// Not used, and kept so that it is not learned again, unless a failure shows a skill's need.
    Retired,
}

impl Standing {
    /// Every standing, highest first.
    pub const ALL: [Self; 3] = [Self::Active, Self::Reserve, Self::Retired];

    /// How many items of this standing one cue brings into the working set.
    pub fn attention<T: Content>(self) -> usize {
        match self {
            Self::Active => T::ATTENTION,
            Self::Reserve => T::ATTENTION / 2,
            Self::Retired => T::ATTENTION / 8,
        }
    }
}

/// A kind of knowledge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// See [`Skill`].
    Skills,
    /// See [`Rule`] and [`SearchRule`].
    Rules,
    /// See [`Macro`].
    Macros,
    /// See [`Case`].
    Cases,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 4] = [Self::Skills, Self::Rules, Self::Macros, Self::Cases];

    /// The word that users know it by.
    pub fn name(self) -> &'static str {
        match self {
            Self::Skills => "skills",
            Self::Rules => "rules",
            Self::Macros => "macros",
            Self::Cases => "cases",
        }
    }
}

/// The kinds of knowledge that a run may use and learn. The default is all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kinds(u8);

impl Kinds {
    /// Search alone.
    pub const NONE: Self = Self(0);

    /// Whether `kind` is among them.
    pub fn contains(self, kind: Kind) -> bool {
        self.0 & (1 << kind as u8) != 0
    }
}

impl Default for Kinds {
    fn default() -> Self {
        Kind::ALL.into_iter().collect()
    }
}

impl FromIterator<Kind> for Kinds {
    fn from_iter<I: IntoIterator<Item = Kind>>(kinds: I) -> Self {
        Self(kinds.into_iter().fold(0, |bits, kind| bits | 1 << kind as u8))
    }
}
