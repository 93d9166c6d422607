//! Control rules for search as the file holds them.

use planning::SearchRule;
use planning::lifted::variables;
use planning::search::StepPattern;
use planning::search_rules::Verdict;
use serde::{Deserialize, Serialize};

use super::Storable;
use super::macros::{Examples, StoredSteps};
use crate::planner::vocabulary::{StoredAtom, Vocabulary};

#[derive(Serialize, Deserialize)]
#[serde(remote = "Verdict", rename_all = "kebab-case")]
enum StoredVerdict {
    Prefer,
    Select,
    Reject,
}

#[derive(Serialize, Deserialize)]
pub struct StoredSearchRule {
    #[serde(with = "StoredVerdict")]
    verdict: Verdict,
    steps: StoredSteps,
    goal: StoredAtom,
    conditions: Vec<StoredAtom>,
}

impl Storable for SearchRule {
    type Key = StoredSearchRule;
    type Evidence = Examples;

    fn to_stored(&self, vocabulary: &Vocabulary) -> (StoredSearchRule, Examples) {
        let key = StoredSearchRule {
            verdict: self.verdict,
            steps: StoredSteps::new(&self.steps, vocabulary),
            goal: vocabulary.name_atom(&self.goal),
            conditions: self.conditions.iter().map(|it| vocabulary.name_atom(it)).collect(),
        };
        (key, Examples(self.examples))
    }

    fn from_stored(
        key: &StoredSearchRule,
        examples: &Examples,
        vocabulary: &Vocabulary,
    ) -> Option<Self> {
        let resolve = |atom| vocabulary.resolve_atom(atom);
        let rule = Self {
            verdict: key.verdict,
            steps: key.steps.resolve(vocabulary)?,
            goal: resolve(&key.goal)?,
            conditions: key.conditions.iter().map(resolve).collect::<Option<_>>()?,
            examples: examples.0,
        };
        let mentioned =
            rule.conditions.iter().chain([&rule.goal]).flat_map(|it| variables(&it.terms));
        let fits = mentioned.max().is_none_or(|it| it < StepPattern::variable_count(&rule.steps));
        fits.then_some(rule)
    }
}
