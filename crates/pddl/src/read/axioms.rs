//! Derived predicates, and the order in which they are worked out.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;

use super::formula::Scope;
use super::vocabulary::Vocabulary;
use crate::print::wrong_arity;
use crate::syntax::{Items, Node};
use crate::{Atom, Axiom, Error, PredicateId, Term};

/// Reads the `:derived` sections into strata.
pub(super) fn read_strata<'a>(
    sections: impl Iterator<Item = (Node<'a>, Items<'a>)>,
    vocabulary: &'a Vocabulary<'a>,
) -> Result<Vec<Vec<Axiom>>, Error> {
    let mut axioms = Vec::new();
    for (keyword, body) in sections {
        axioms.push(read_axiom(body.exactly(keyword)?, vocabulary)?);
    }
    let levels = levels(&axioms, vocabulary.domain.predicates.len())?;
    let mut strata = vec![Vec::new(); levels.iter().flatten().max().map_or(0, |top| top + 1)];
    for (_, axiom) in axioms {
        strata[levels[axiom.head.predicate].unwrap_or_default()].push(axiom);
    }
    Ok(strata)
}

/// The axiom, with the place of its predicate's name.
fn read_axiom<'a>(
    [head, body]: [Node<'a>; 2],
    vocabulary: &'a Vocabulary<'a>,
) -> Result<(Node<'a>, Axiom), Error> {
    let (name, parameters) = head.form("a predicate")?;
    let predicate = vocabulary.predicate_names.resolve(name)?;
    let mut scope = Scope::new(vocabulary);
    let variables = scope.declare(parameters)?;
    let arity = vocabulary.domain.predicates[predicate].parameters.len();
    if variables.len() != arity {
        return Err(name.invalid(wrong_arity(name, arity, variables.len())));
    }
    let head = Atom { predicate, terms: variables.into_iter().map(Term::Variable).collect() };
    let body = scope.condition(body)?;
    Ok((name, Axiom { head, variables: scope.variables, body }))
}

/// That an axiom's body mentions a derived predicate.
struct Dependency<'a> {
    place: Node<'a>,
    head: PredicateId,
    on: PredicateId,
    negated: bool,
}

/// Each derived predicate's stratum: the most negations on any chain of dependencies from it.
fn levels(
    axioms: &[(Node, Axiom)],
    predicate_count: usize,
) -> Result<IndexVec<PredicateId, Option<usize>>, Error> {
    let mut levels = index_vec![None; predicate_count];
    for (_, axiom) in axioms {
        levels[axiom.head.predicate] = Some(0);
    }
    let mut dependents: IndexVec<PredicateId, Vec<Dependency>> =
        levels.iter().map(|_| Vec::new()).collect();
    for &(place, ref axiom) in axioms {
        axiom.body.for_each_literal(true, &mut |predicate, _, positive| {
            if let Some(on) = predicate.filter(|&on| levels[on].is_some()) {
                let head = axiom.head.predicate;
                dependents[on].push(Dependency { place, head, on, negated: !positive });
            }
        });
    }
    let mut negations = dependents.iter().flatten().filter(|dependency| dependency.negated);
    if let Some(Dependency { place, .. }) = negations.find(|one| is_on_cycle(one, &dependents)) {
        let message = format!("the derived predicate `{place}` depends on its own negation");
        return Err(place.invalid(message));
    }
    let mut raised: Vec<PredicateId> = levels.indices().rev().collect();
    while let Some(predicate) = raised.pop() {
        for dependency in &dependents[predicate] {
            let least = levels[predicate].map(|level| level + usize::from(dependency.negated));
            if levels[dependency.head] < least {
                levels[dependency.head] = least;
                raised.push(dependency.head);
            }
        }
    }
    Ok(levels)
}

fn is_on_cycle(start: &Dependency, dependents: &IndexVec<PredicateId, Vec<Dependency>>) -> bool {
    let mut reached = FxHashSet::default();
    let mut open = vec![start.head];
    while let Some(predicate) = open.pop() {
        if reached.insert(predicate) {
            open.extend(dependents[predicate].iter().map(|dependency| dependency.head));
        }
    }
    reached.contains(&start.on)
}
