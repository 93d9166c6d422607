//! Knowledge as the file holds it. These types are part of its format.

mod case;
mod macros;
mod rule;
mod search_rule;
mod skill;

use planning::Content;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::vocabulary::Vocabulary;
use crate::store::Fault;
use crate::store::items::Row;

/// Knowledge that can be kept in the file.
pub trait Storable: Content {
    /// What makes two items the same item. Its JSON is the item's unique key.
    type Key: Serialize + DeserializeOwned;
    type Evidence: Evidence;

    fn to_stored(&self, vocabulary: &Vocabulary) -> (Self::Key, Self::Evidence);

    /// The item, unless it rests on something that this version of the domain lacks.
    fn from_stored(
        key: &Self::Key,
        evidence: &Self::Evidence,
        vocabulary: &Vocabulary,
    ) -> Option<Self>;

    fn from_row(row: &Row, vocabulary: &Vocabulary) -> Result<Option<Self>, Fault> {
        let (key, evidence) =
            (serde_json::from_str(&row.key)?, serde_json::from_str(&row.evidence)?);
        Ok(Self::from_stored(&key, &evidence, vocabulary))
    }
}

/// What can change about an item without making it another.
pub trait Evidence: Default + Serialize + DeserializeOwned {
    /// Takes in the change that one process made, whatever others have made meanwhile.
    fn absorb(&mut self, before: Option<Self>, after: Self);

    /// How many examples the item explains, if it counts them.
    fn examples(&self) -> i64 {
        0
    }
}

impl Evidence for () {
    fn absorb(&mut self, _: Option<()>, (): ()) {}
}
