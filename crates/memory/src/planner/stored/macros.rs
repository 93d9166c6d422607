//! Macros as the file holds them.

use planning::Macro;
use planning::macros::Map;
use planning::search::StepPattern;
use serde::{Deserialize, Serialize};

use super::{Evidence, Storable};
use crate::planner::vocabulary::{StoredAction, StoredTerm, Vocabulary};

/// How many solutions taught an item.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Examples(pub i64);

impl Evidence for Examples {
    fn absorb(&mut self, before: Option<Self>, after: Self) {
        self.0 = self.0.saturating_add(after.0 - before.unwrap_or_default().0);
    }

    fn examples(&self) -> i64 {
        self.0
    }
}

#[derive(Serialize, Deserialize)]
pub struct StoredSteps(Vec<(StoredAction, Vec<StoredTerm>)>);

impl StoredSteps {
    pub fn new(steps: &[StepPattern], vocabulary: &Vocabulary) -> Self {
        let name = |it: &StepPattern| {
            (vocabulary.name_action(it.action), vocabulary.name_terms(&it.terms))
        };
        Self(steps.iter().map(name).collect())
    }

    pub fn resolve(&self, vocabulary: &Vocabulary) -> Option<Vec<StepPattern>> {
        let steps = self.0.iter().map(|(action, terms)| {
            let action = vocabulary.resolve_action(action)?;
            let fits = vocabulary.domain.actions[action].arity == terms.len();
            fits.then_some(StepPattern { action, terms: vocabulary.resolve_terms(terms)? })
        });
        steps.collect::<Option<Vec<_>>>().filter(|steps| !steps.is_empty())
    }
}

#[derive(Serialize, Deserialize)]
pub struct StoredMacro {
    steps: StoredSteps,
    /// The hash of the map, and the name of each variable's object.
    ground: Option<(u64, Vec<String>)>,
}

impl Storable for Macro {
    type Key = StoredMacro;
    type Evidence = Examples;

    fn to_stored(&self, vocabulary: &Vocabulary) -> (StoredMacro, Examples) {
        let ground = self.ground.clone().map(|(Map(hash), names)| (hash, names));
        let steps = StoredSteps::new(&self.steps, vocabulary);
        (StoredMacro { steps, ground }, Examples(self.examples))
    }

    fn from_stored(
        key: &StoredMacro,
        examples: &Examples,
        vocabulary: &Vocabulary,
    ) -> Option<Self> {
        let steps = key.steps.resolve(vocabulary)?;
        let ground = key.ground.clone().map(|(hash, names)| (Map(hash), names));
        let fits =
            ground.iter().all(|(_, names)| names.len() == StepPattern::variable_count(&steps));
        fits.then_some(Self { steps, ground, examples: examples.0 })
    }
}
