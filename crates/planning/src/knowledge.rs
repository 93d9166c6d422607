//! What the planner knows about one domain.

use utility::Record;

use crate::{Rule, Skill};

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// Used from the first attempt on.
    Active,
    /// It did not pay on the problems seen, so it waits for an attempt without it to fail.
    Reserve,
    /// Never used. It is kept so that it is not learned again.
    Retired,
}

/// A kind of knowledge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// See [`Skill`].
    Skills,
    /// See [`Rule`].
    Rules,
}

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 2] = [Self::Skills, Self::Rules];

    /// The word that users know it by.
    pub fn name(self) -> &'static str {
        match self {
            Self::Skills => "skills",
            Self::Rules => "rules",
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
