//! The domain theory that explanations are built from: the actions that skills can express.

use std::collections::BTreeSet;

use index_vec::IndexVec;
use pddl::{
    Action, ActionId, Atom, Change, Condition, Domain, Expression, PredicateId, Term, VariableId,
};

use crate::lifted::Literal;

/// An action whose precondition is a conjunction of basic literals and whose effects are
/// unconditional. Other actions are left to search.
#[derive(Clone, Debug)]
pub struct Schema {
    pub preconditions: Vec<Literal>,
    pub adds: Vec<Atom>,
    pub deletes: Vec<Atom>,
    pub costs: Vec<Expression>,
}

impl Schema {
    /// The terms that its cost depends on.
    pub fn priced_terms(&self) -> Vec<Term> {
        self.costs.iter().flat_map(terms_of).collect()
    }

    /// The atoms that must be true.
    pub fn needs(&self) -> impl Iterator<Item = &Atom> {
        self.preconditions.iter().filter_map(|literal| match literal {
            Literal::Present(atom) => Some(atom),
            _ => None,
        })
    }
}

/// The terms that `cost` reads.
fn terms_of(cost: &Expression) -> Vec<Term> {
    match cost {
        Expression::Number(_) => Vec::new(),
        Expression::Function(_, terms) => terms.clone(),
        Expression::Binary(_, left, right) => [terms_of(left), terms_of(right)].concat(),
    }
}

/// A domain as skills see it.
#[derive(Clone, Debug)]
pub struct Theory {
    schemas: IndexVec<ActionId, Option<Schema>>,
    changed: BTreeSet<PredicateId>,
    derived: BTreeSet<PredicateId>,
}

impl Theory {
    pub fn new(domain: &Domain) -> Self {
        let derived = domain.strata.iter().flatten().map(|axiom| axiom.head.predicate).collect();
        let effects = domain.actions.iter().flat_map(|action| &action.effects);
        let changed = effects.filter_map(|effect| match &effect.change {
            Change::Add(atom) | Change::Delete(atom) => Some(atom.predicate),
            Change::Cost(_) => None,
        });
        let mut theory = Self { schemas: IndexVec::new(), changed: changed.collect(), derived };
        theory.schemas = domain.actions.iter().map(|action| theory.express(action)).collect();
        theory
    }

    pub fn schema(&self, action: ActionId) -> Option<&Schema> {
        self.schemas[action].as_ref()
    }

    pub fn schemas(&self) -> impl Iterator<Item = (ActionId, &Schema)> {
        self.schemas.iter_enumerated().filter_map(|(id, schema)| Some((id, schema.as_ref()?)))
    }

    /// Whether the predicate's atoms are always as in the initial state.
    pub fn is_static(&self, predicate: PredicateId) -> bool {
        !self.changed.contains(&predicate) && !self.derived.contains(&predicate)
    }

    /// Whether an action can change the literal's truth.
    pub fn is_fluent(&self, literal: &Literal) -> bool {
        literal.atom().is_some_and(|atom| !self.is_static(atom.predicate))
    }

    /// The predicate and the variable of a literal that is a type by another name: a unary static.
    pub fn as_type(&self, literal: &Literal) -> Option<(PredicateId, VariableId)> {
        let Literal::Present(Atom { predicate, terms }) = literal else { return None };
        let [Term::Variable(variable)] = terms[..] else { return None };
        self.is_static(*predicate).then_some((*predicate, variable))
    }

    /// Whether some action has a precondition about `predicate`.
    pub fn reads(&self, predicate: PredicateId) -> bool {
        let literals = self.schemas().flat_map(|(_, schema)| &schema.preconditions);
        literals.filter_map(Literal::atom).any(|atom| atom.predicate == predicate)
    }

    /// Whether some action adds `atom` without needing `other`. The two share their variables.
    pub fn can_add_without(&self, atom: &Atom, other: &Atom) -> bool {
        self.schemas().any(|(_, schema)| {
            schema.adds.iter().filter(|add| add.predicate == atom.predicate).any(|add| {
                let stands_for =
                    |own, term| add.terms.iter().zip(&atom.terms).any(|it| it == (own, term));
                !schema.needs().filter(|need| need.predicate == other.predicate).any(|need| {
                    need.terms.iter().zip(&other.terms).all(|(own, term)| stands_for(own, term))
                })
            })
        })
    }

    pub fn is_derived(&self, predicate: PredicateId) -> bool {
        self.derived.contains(&predicate)
    }

    /// `condition` as a conjunction of basic literals, if it is one.
    pub fn literals(&self, condition: &Condition) -> Option<Vec<Literal>> {
        let literal = |conjunct: &Condition| match conjunct {
            Condition::Atom(atom) => Some(Literal::Present(atom.clone())),
            Condition::Equal(left, right) => Some(Literal::Equal([*left, *right])),
            Condition::Not(part) => match &**part {
                Condition::Atom(atom) => Some(Literal::Absent(atom.clone())),
                Condition::Equal(left, right) => Some(Literal::Unequal([*left, *right])),
                _ => None,
            },
            _ => None,
        };
        let is_basic =
            |it: &Literal| it.atom().is_none_or(|it| !self.derived.contains(&it.predicate));
        condition.conjuncts().iter().map(|conjunct| literal(conjunct).filter(is_basic)).collect()
    }

    fn express(&self, action: &Action) -> Option<Schema> {
        let preconditions = self.literals(&action.precondition)?;
        let mut schema = Schema { preconditions, adds: vec![], deletes: vec![], costs: vec![] };
        for effect in &action.effects {
            if !effect.forall.is_empty() || effect.when != Condition::TRUE {
                return None;
            }
            match &effect.change {
                Change::Add(atom) => schema.adds.push(atom.clone()),
                Change::Delete(atom) => schema.deletes.push(atom.clone()),
                Change::Cost(amount) => schema.costs.push(amount.clone()),
            }
        }
        Some(schema)
    }
}
