//! Macros as the file holds them.

use planning::Macro;

use super::Storable;
use crate::planner::vocabulary::Vocabulary;

impl Storable for Macro {
    type Key = ();
    type Evidence = ();

    fn to_stored(&self, _: &Vocabulary) -> ((), ()) {
        match *self {}
    }

    fn from_stored(_: &(), _: &(), _: &Vocabulary) -> Option<Self> {
        None
    }
}
