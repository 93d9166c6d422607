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

#[cfg(test)]
mod tests {
    use pddl::{ActionId, Atom, PredicateId, Source, Term, VariableId};
    use planning::Macro;
    use planning::macros::Map;

    use super::*;

    fn reread<T: Storable>(item: &T, vocabulary: &Vocabulary) -> Option<T> {
        let text = serde_json::to_string(&item.to_stored(vocabulary)).unwrap();
        let (key, evidence) = serde_json::from_str(&text).unwrap();
        T::from_stored(&key, &evidence, vocabulary)
    }

    #[test]
    fn rules_and_macros_come_back_the_same_unless_a_variable_is_loose() {
        let text = "(define (domain tea) (:predicates (hot ?k))
                      (:action boil :parameters (?k) :effect (hot ?k)))";
        let domain = pddl::read_domain(&Source::new("tea", text)).unwrap().value;
        let vocabulary = Vocabulary::new(&domain);
        let variable = |number| Term::Variable(VariableId::new(number));
        let boil = |it| StepPattern { action: ActionId::new(0), terms: vec![variable(it)] };
        let hot = |it| Atom { predicate: PredicateId::new(0), terms: [variable(it)][..].into() };
        let steps = vec![boil(0), boil(1)];

        let ground = Some((Map(u64::MAX), vec!["pot".to_owned(), "pan".to_owned()]));
        let run = Macro { steps: steps.clone(), ground, examples: 2 };
        assert_eq!(reread(&run, &vocabulary).as_ref(), Some(&run));
        assert_eq!(reread(&Macro { steps: vec![boil(2)], ..run }, &vocabulary), None);

        let (verdict, conditions) = (Verdict::Reject, vec![hot(0)]);
        let rule = SearchRule { verdict, steps, goal: hot(1), conditions, examples: 3 };
        assert_eq!(reread(&rule, &vocabulary).as_ref(), Some(&rule));
        assert_eq!(reread(&SearchRule { goal: hot(2), ..rule }, &vocabulary), None);
    }
}
