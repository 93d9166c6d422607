//! Finds the actions that only change where something is: a position, a colour, a direction.

use pddl::{ActionId, Arguments, Atom, ObjectId, Term};
use rustc_hash::FxHashSet;

use crate::lifted::{Binding, Literal, Query, State, UNBOUND, VariableSet, moved_argument};
use crate::task::Task;
use crate::theory::Schema;

/// An action that adds every predicate it deletes, and changes one argument (the *value*) of a
/// single-valued predicate. The other arguments are the *subject*.
#[derive(Debug)]
pub struct Mover {
    pub action: ActionId,
    /// The atom before the move.
    pub from: Atom,
    /// The atom after it.
    pub to: Atom,
    /// Which argument is the value.
    pub position: usize,
    /// The static preconditions: which moves exist at all.
    pub map: Query,
    /// All preconditions but those on the moved atom: whether a move is open now.
    pub open: Query,
    /// The side conditions that depend on nothing but the two values, and so can be cached.
    pub gates: Vec<Atom>,
    /// Whether it has side conditions besides the gates.
    pub has_other_conditions: bool,
    /// The variables that its cost depends on.
    pub priced: VariableSet,
    /// Whether each subject has a map of its own.
    pub is_personal: bool,
}

impl Mover {
    /// Binds the subject in `pattern` and both values, any of which may be [`UNBOUND`].
    pub fn bind(&self, pattern: &[ObjectId], from: ObjectId, to: ObjectId) -> Option<Binding> {
        let mut pattern = Arguments::from(pattern);
        pattern[self.position] = from;
        let mut binding = self.map.bind(&self.from.terms, &pattern)?;
        let fits =
            to == UNBOUND || self.map.unify(&[self.to.terms[self.position]], &[to], &mut binding);
        fits.then_some(binding)
    }

    /// Whether the two can move one and the same subject.
    fn rivals(&self, other: &Self) -> bool {
        let mut pairs = self.from.terms.iter().zip(&other.from.terms);
        (self.from.predicate, self.position) == (other.from.predicate, other.position)
            && pairs.all(|pair| match pair {
                (&Term::Variable(mine), &Term::Variable(theirs)) => {
                    self.map.sorts[mine].overlaps(&other.map.sorts[theirs])
                }
                (mine, theirs) => mine == theirs,
            })
    }
}

/// The movers of a task in its initial `state`.
pub fn find(task: &Task, state: &State) -> Vec<Mover> {
    let mut movers = Vec::new();
    for (action, schema, query) in task.actions() {
        let is_added = |atom: &Atom| schema.adds.iter().any(|it| it.predicate == atom.predicate);
        if !schema.deletes.iter().all(is_added) {
            continue;
        }
        for from in schema.deletes.iter().filter(|&it| schema.needs().any(|need| need == it)) {
            for to in &schema.adds {
                if let Some(position) = moved_argument(from, to)
                    && is_single_valued(query, from, position, state)
                {
                    movers.push(describe(task, action, (schema, query), [from, to], position));
                }
            }
        }
    }
    // Pushing a box moves the pusher too, but is no way to travel for one who can walk.
    let is_pure = |mover: &Mover| movers.iter().filter(|it| it.action == mover.action).count() == 1;
    let is_needed =
        |mover| is_pure(mover) || !movers.iter().any(|it| is_pure(it) && it.rivals(mover));
    let needed: Vec<bool> = movers.iter().map(is_needed).collect();
    movers.into_iter().zip(needed).filter_map(|(mover, needed)| needed.then_some(mover)).collect()
}

/// Whether no subject that the action can move starts with two values.
fn is_single_valued(query: &Query, from: &Atom, position: usize, state: &State) -> bool {
    let mut subjects = FxHashSet::default();
    state.all(from.predicate).iter().all(|&atom| {
        let mut subject = Arguments::from(state.arguments(atom));
        subject[position] = UNBOUND;
        query.bind(&from.terms, &subject).is_none() || subjects.insert(subject)
    })
}

fn describe(
    task: &Task,
    action: ActionId,
    (schema, query): (&Schema, &Query),
    [from, to]: [&Atom; 2],
    position: usize,
) -> Mover {
    let map = query.only(|literal| !task.theory.is_fluent(literal));
    let open = query.only(|literal| match literal {
        Literal::Present(atom) => atom != from,
        Literal::Absent(atom) => atom != to,
        _ => true,
    });
    let values = [from.terms[position], to.terms[position]];
    let (mut gates, mut has_other_conditions) = (Vec::new(), false);
    for literal in open.literals.iter().filter(|it| task.theory.is_fluent(it)) {
        match literal {
            Literal::Present(atom) if atom.terms.iter().all(|term| values.contains(term)) => {
                gates.push(atom.clone());
            }
            _ => has_other_conditions = true,
        }
    }
    let mut subject = from.terms.clone();
    subject.remove(position);
    let subject = VariableSet::of(&subject);
    let priced = VariableSet::of(&schema.priced_terms());
    let is_personal = priced.meets(subject)
        || map.literals.iter().any(|it| VariableSet::of(it.terms()).meets(subject));
    let (from, to) = (from.clone(), to.clone());
    Mover {
        action,
        from,
        to,
        position,
        map,
        open,
        gates,
        has_other_conditions,
        priced,
        is_personal,
    }
}
