//! Search rules as the file holds them.

use planning::SearchRule;

use super::Storable;
use crate::planner::vocabulary::Vocabulary;

impl Storable for SearchRule {
    type Key = ();
    type Evidence = ();

    fn to_stored(&self, _: &Vocabulary) -> ((), ()) {
        match *self {}
    }

    fn from_stored(_: &(), _: &(), _: &Vocabulary) -> Option<Self> {
        None
    }
}
