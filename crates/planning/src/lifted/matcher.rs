//! A backtracking join that takes next the literal with the shortest index list.
//!
//! Each branch reports the variables that are to blame for its result, and a choice that bound
//! none of them is not retried (conflict-directed backjumping). A match blames the variables that
//! the caller cares about, so one completion of the others is enough.

use std::ops::ControlFlow;

use index_vec::IndexVec;

use pddl::{Atom, ObjectId, Term, VariableId};
use smallvec::{SmallVec, smallvec};
use utility::Budget;

use super::{AtomId, Binding, Literal, Sort, State, UNBOUND, VariableSet, variables};

/// A conjunction of literals over sorted variables.
#[derive(Clone, Debug)]
pub struct Query {
    /// What each variable ranges over.
    pub sorts: IndexVec<VariableId, Sort>,
    /// What must hold.
    pub literals: Vec<Literal>,
}

impl Query {
    /// A binding of no variable.
    pub fn unbound(&self) -> Binding {
        smallvec![UNBOUND; self.sorts.len()]
    }

    /// Extends `binding` so that `terms` stand for `objects`. A failure may leave it half done.
    #[inline]
    pub fn unify(&self, terms: &[Term], objects: &[ObjectId], binding: &mut [ObjectId]) -> bool {
        terms.iter().zip(objects).all(|(&term, &object)| match term {
            Term::Variable(variable) if binding[variable.index()] == UNBOUND => {
                binding[variable.index()] = object;
                self.sorts[variable].contains(object)
            }
            _ => term.object(binding) == object,
        })
    }

    /// The least binding under which `terms` fit `pattern`, whose [`UNBOUND`] places fit anything.
    pub fn bind(&self, terms: &[Term], pattern: &[ObjectId]) -> Option<Binding> {
        let mut binding = self.unbound();
        let mut places = terms.iter().zip(pattern).filter(|&(_, &object)| object != UNBOUND);
        places
            .all(|(&term, &object)| self.unify(&[term], &[object], &mut binding))
            .then_some(binding)
    }

    /// The query with only the literals that pass `keep`.
    pub fn only(&self, keep: impl Fn(&Literal) -> bool) -> Self {
        let literals = self.literals.iter().filter(|it| keep(it)).cloned().collect();
        Self { sorts: self.sorts.clone(), literals }
    }

    /// Calls `found` with complete extensions of `binding` that satisfy the query: at least one
    /// for each way to bind `cares`, and never the same one twice.
    ///
    /// Breaks if `found` does or the budget is spent, so only `Continue` means that all were seen.
    pub fn for_each(
        &self,
        state: &State,
        binding: &[ObjectId],
        cares: VariableSet,
        budget: &Budget,
        found: impl FnMut(&[ObjectId]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let (binding, pending) = (binding.into(), self.literals.iter().collect());
        let mut join =
            Join { query: self, state, cares, budget, found, matches: 0, binding, pending };
        join.extend(self.literals.len()).map_continue(|_| ())
    }

    /// One complete extension of `binding` that satisfies the query.
    pub fn first(&self, state: &State, binding: &[ObjectId], budget: &Budget) -> Option<Binding> {
        let mut first = None;
        let _ = self.for_each(state, binding, VariableSet::NONE, budget, |complete| {
            first = Some(complete.into());
            ControlFlow::Break(())
        });
        first
    }
}

/// A longer list is read from where its last match was. Otherwise a pool of resources would be
/// read past all the used ones each time, and the work on one goal would grow with their number.
const LONG_LIST: usize = 32;

struct Join<'a, F> {
    query: &'a Query,
    state: &'a State,
    cares: VariableSet,
    budget: &'a Budget,
    found: F,
    matches: usize,
    binding: Binding,
    /// Each level moves the literals that it satisfies behind those still open.
    pending: SmallVec<[&'a Literal; 16]>,
}

/// The variables whose values decided a branch's result.
type Blame = ControlFlow<(), VariableSet>;

impl<'a, F: FnMut(&[ObjectId]) -> ControlFlow<()>> Join<'a, F> {
    /// Satisfies the first `open` pending literals in every way that matters.
    fn extend(&mut self, mut open: usize) -> Blame {
        self.spend(open as u64 + 1)?;
        let mut shortest: Option<(usize, &'a Atom, &'a [AtomId])> = None;
        let mut index = 0;
        while index < open {
            let literal = self.pending[index];
            if self.unbound(literal.terms()).next().is_none() {
                if !literal.holds(self.state, &self.binding) {
                    return ControlFlow::Continue(VariableSet::of(literal.terms()));
                }
                open -= 1;
                self.pending.swap(index, open);
                continue;
            }
            if let Literal::Present(atom) = literal {
                let pattern = atom.terms.iter().map(|term| term.object(&self.binding));
                let list = self.state.candidates(atom.predicate, pattern);
                if shortest.is_none_or(|(_, _, best)| list.len() < best.len()) {
                    shortest = Some((index, atom, list));
                }
            }
            index += 1;
        }
        let Some((index, atom, list)) = shortest else {
            return match self.binding.iter().position(|&object| object == UNBOUND) {
                Some(variable) => self.bind_by_sort(VariableId::new(variable), open),
                None => {
                    self.matches += 1;
                    (self.found)(&self.binding).map_continue(|()| self.cares)
                }
            };
        };
        // Two trucks are quicker to list than everything that is somewhere.
        let is_scarce = |&it: &VariableId| self.query.sorts[it].members().len() * 4 < list.len();
        if let Some(variable) =
            self.unbound(&atom.terms).collect::<Variables>().into_iter().find(is_scarce)
        {
            return self.bind_by_sort(variable, open);
        }
        self.pending.swap(index, open - 1);
        let (state, name) = (self.state, list.first().map_or(0, |first| first.index()));
        self.branch(&atom.terms, (name, list.len()), |at| state.arguments(list[at]), open - 1)
    }

    fn bind_by_sort(&mut self, variable: VariableId, open: usize) -> Blame {
        let members = self.query.sorts[variable].members();
        let name = members.first().map_or(0, |first| !first.index());
        self.branch(
            &[Term::Variable(variable)],
            (name, members.len()),
            |at| &members[at..=at],
            open,
        )
    }

    /// Tries `terms` as each choice of a list, which is known by its first entry and its length.
    fn branch(
        &mut self,
        terms: &[Term],
        list: (usize, usize),
        choice: impl Fn(usize) -> &'a [ObjectId],
        open: usize,
    ) -> Blame {
        let fresh: Variables = self.unbound(terms).collect();
        let chosen = fresh.iter().fold(VariableSet::NONE, |set, &it| set | it.into());
        let mut blame = VariableSet::of(terms);
        let (length, matches) = (list.1, self.matches);
        let is_long = length > LONG_LIST && self.cares != VariableSet::ALL;
        let start = if is_long {
            self.state.bookmarks.borrow().get(&list).copied().unwrap_or(0)
        } else {
            0
        };
        for (misses, at) in (start..length).chain(0..start).enumerate() {
            self.spend(1)?;
            let is_first = self.matches == matches;
            let fits = self.query.unify(terms, choice(at), &mut self.binding);
            let below = if fits { self.extend(open) } else { ControlFlow::Continue(chosen) };
            if is_long && is_first && self.matches > matches && misses > LONG_LIST / 4 {
                self.state.bookmarks.borrow_mut().insert(list, at);
            }
            let below = below?;
            fresh.iter().for_each(|variable| self.binding[variable.index()] = UNBOUND);
            if !below.meets(chosen) {
                return ControlFlow::Continue(below);
            }
            blame |= below;
        }
        ControlFlow::Continue(blame)
    }

    fn unbound(&self, terms: &[Term]) -> impl Iterator<Item = VariableId> {
        variables(terms).filter(|variable| self.binding[variable.index()] == UNBOUND)
    }

    fn spend(&self, units: u64) -> ControlFlow<()> {
        if self.budget.spend(units) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

type Variables = SmallVec<[VariableId; 4]>;

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use fastrand::Rng;
    use itertools::Itertools;
    use pddl::{Arguments, PredicateId};

    use super::*;

    const OBJECTS: usize = 4;
    const VARIABLES: usize = 4;

    /// Predicate `n` has arity `n`.
    fn random_atom(random: &mut Rng, mut term: impl FnMut(&mut Rng) -> Term) -> Atom {
        let arity = random.usize(..4);
        Atom {
            predicate: PredicateId::new(arity),
            terms: (0..arity).map(|_| term(random)).collect(),
        }
    }

    fn random_object(random: &mut Rng) -> Term {
        Term::Object(random.usize(..OBJECTS).into())
    }

    fn random_term(random: &mut Rng) -> Term {
        let variable = Term::Variable(random.usize(..VARIABLES).into());
        if random.u8(..6) == 0 { random_object(random) } else { variable }
    }

    fn random_query(random: &mut Rng) -> Query {
        let objects = (0..OBJECTS).map(ObjectId::new);
        let mut sort = |_| objects.clone().filter(|_| random.u8(..4) > 0).collect();
        let sorts = (0..VARIABLES).map(&mut sort).collect();
        let count = random.usize(..5);
        let literal = |_| match random.u8(..8) {
            0 => Literal::Absent(random_atom(random, random_term)),
            1 => Literal::Equal([random_term(random), random_term(random)]),
            2 => Literal::Unequal([random_term(random), random_term(random)]),
            _ => Literal::Present(random_atom(random, random_term)),
        };
        Query { sorts, literals: (0..count).map(literal).collect() }
    }

    #[test]
    fn it_finds_what_trying_every_binding_finds() {
        let mut random = Rng::with_seed(2);
        for _ in 0..3_000 {
            let mut state = State::new(0..4);
            for _ in 0..random.usize(..80) {
                let atom = random_atom(&mut random, random_object);
                let arguments: Arguments = atom.terms.iter().map(|it| it.object(&[])).collect();
                let atom = state.intern(atom.predicate, &arguments);
                state.set(atom, true);
            }
            let query = random_query(&mut random);
            let cared = random.usize(..=VARIABLES);
            let cares =
                (0..cared).fold(VariableSet::NONE, |set, n| set | VariableId::new(n).into());

            let every =
                query.sorts.iter().map(|it| it.members().to_vec()).multi_cartesian_product();
            let valid: BTreeSet<_> =
                every.filter(|it| query.literals.iter().all(|l| l.holds(&state, it))).collect();
            let mut found = BTreeSet::new();
            let _ = query.for_each(&state, &query.unbound(), cares, &Budget::default(), |it| {
                assert!(found.insert(it.to_vec()) && valid.contains(it));
                ControlFlow::Continue(())
            });
            let project = |all: &BTreeSet<Vec<_>>| {
                all.iter().map(|it| it[..cared].to_vec()).dedup().collect_vec()
            };
            assert_eq!(project(&found), project(&valid), "{query:?}");
        }
    }
}
