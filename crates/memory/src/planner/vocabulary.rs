//! Between a domain's indices, which an edit shifts, and names, which it does not.

use pddl::{ActionId, Atom, Domain, Term, VariableId};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::store::fingerprint;

/// A variable by its number, or a constant by its name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
pub enum StoredTerm {
    Variable(u16),
    Constant(String),
}

/// A predicate's name and its terms.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct StoredAtom(String, Vec<StoredTerm>);

/// An action's name, and the fingerprint of its definition: an edited action is another action.
#[derive(Debug, Serialize, Deserialize)]
pub struct StoredAction(String, i64);

/// Names what is in a domain, and resolves names. What the domain lacks resolves to nothing.
#[derive(Debug)]
pub struct Vocabulary<'a> {
    pub domain: &'a Domain,
    /// The fingerprint of the whole domain's structure.
    pub structure: i64,
    definitions: Vec<i64>,
}

impl<'a> Vocabulary<'a> {
    pub fn new(domain: &'a Domain) -> Self {
        let definition = |action| fingerprint(&domain.action_structure(action));
        let definitions = domain.actions.indices().map(definition).collect();
        Self { domain, structure: fingerprint(&domain.structure()), definitions }
    }

    /// Whether one could be an edit of the other: they define an action alike, or share most of
    /// their names. Strangers share a few, such as `at` and `move`.
    pub fn is_related_to(&self, other: &Self) -> bool {
        let (own, others) = (self.names(), other.names());
        self.definitions.iter().any(|definition| other.definitions.contains(definition))
            || 2 * own.intersection(&others).count() > own.len().min(others.len())
    }

    fn names(&self) -> FxHashSet<&'a str> {
        let predicates = self.domain.predicates.iter().map(|predicate| predicate.name.as_str());
        predicates.chain(self.domain.actions.iter().map(|action| action.name.as_str())).collect()
    }

    pub fn name_action(&self, action: ActionId) -> StoredAction {
        StoredAction(self.domain.actions[action].name.clone(), self.definitions[action.index()])
    }

    pub fn resolve_action(
        &self,
        StoredAction(name, definition): &StoredAction,
    ) -> Option<ActionId> {
        let mut actions = self.domain.actions.iter().zip(&self.definitions);
        actions
            .position(|(action, own)| own == definition && action.name == *name)
            .map(ActionId::new)
    }

    pub fn name_atom(&self, atom: &Atom) -> StoredAtom {
        let name = self.domain.predicates[atom.predicate].name.clone();
        StoredAtom(name, self.name_terms(&atom.terms))
    }

    pub fn resolve_atom(&self, StoredAtom(name, terms): &StoredAtom) -> Option<Atom> {
        let predicates = &self.domain.predicates;
        let predicate =
            predicates.position(|it| it.name == *name && it.parameters.len() == terms.len())?;
        Some(Atom { predicate, terms: self.resolve_terms(terms)? })
    }

    pub fn name_terms(&self, terms: &[Term]) -> Vec<StoredTerm> {
        let name = |term: &Term| match *term {
            Term::Variable(variable) => StoredTerm::Variable(variable.raw() as u16),
            Term::Object(object) => {
                StoredTerm::Constant(self.domain.constants[object].name.clone())
            }
        };
        terms.iter().map(name).collect()
    }

    pub fn resolve_terms<T: FromIterator<Term>>(&self, terms: &[StoredTerm]) -> Option<T> {
        let resolve = |term: &StoredTerm| match term {
            StoredTerm::Variable(number) => Some(Term::Variable(VariableId::new((*number).into()))),
            StoredTerm::Constant(name) => {
                self.domain.constants.position(|it| it.name == *name).map(Term::Object)
            }
        };
        terms.iter().map(resolve).collect()
    }
}
