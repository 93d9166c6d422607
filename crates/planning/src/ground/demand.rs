//! Backward relevance before anything is ground.
//!
//! A *pattern* is a tuple with some places left open. The goal wants some patterns of atoms to be
//! true or false. A schema that can make them so is wanted with the parameters that this fixes,
//! and wants its own conditions in turn. Leaving all other instances out of a plan keeps it valid.

use pddl::{Arguments, Atom, ObjectId, Term};
use smallvec::SmallVec;

use super::schema::{Origin, Program, Schema, assignment};
use super::{Interner, Meter};
use crate::lifted::{Binding, UNBOUND};

/// Each shape costs a join of its own; with more than this, wanting everything is cheaper.
const MOST_SHAPES: usize = 6;

/// With this many patterns more than there are goals, they no longer single anything out.
const MOST_SPARE_PATTERNS: usize = 5_000;

/// The work of building one pattern and looking it up.
const PATTERN_WORK: usize = 5;

/// Which places of a pattern hold an object.
pub type Shape = SmallVec<[bool; 16]>;

/// A set of patterns of one length.
#[derive(Clone, Default)]
pub struct Patterns {
    shapes: Vec<Shape>,
    known: Interner<ObjectId>,
}

impl Patterns {
    /// The patterns that no other one covers, each with its shape.
    pub fn most_general(&self) -> impl Iterator<Item = (Shape, &[ObjectId])> {
        let shaped = self.known.lists.iter().map(|pattern| (shape_of(pattern), pattern));
        shaped.filter(|(own, pattern)| {
            !self.shapes.iter().any(|shape| shape != own && self.covers(shape, pattern))
        })
    }

    /// Whether a pattern of `shape` matches all that `pattern` does.
    fn covers(&self, shape: &Shape, pattern: &[ObjectId]) -> bool {
        let places = || shape.iter().zip(pattern);
        let wider = places().map(|(&is_fixed, &object)| if is_fixed { object } else { UNBOUND });
        places().all(|(&is_fixed, &object)| !is_fixed || object != UNBOUND)
            && self.known.contains(&wider.collect::<Binding>())
    }

    /// Adds `pattern`, opened wide if the set is full. Returns it unless it was covered already.
    fn insert(&mut self, mut pattern: Arguments, capacity: usize) -> Option<Arguments> {
        if self.shapes.iter().any(|shape| self.covers(shape, &pattern)) {
            return None;
        }
        if self.shapes.len() > MOST_SHAPES || self.known.lists.len() > capacity {
            pattern.fill(UNBOUND);
        }
        let shape = shape_of(&pattern);
        if !self.shapes.contains(&shape) {
            self.shapes.push(shape);
        }
        self.known.intern(&pattern);
        Some(pattern)
    }
}

fn shape_of(pattern: &[ObjectId]) -> Shape {
    pattern.iter().map(|&object| object != UNBOUND).collect()
}

/// For each schema, the patterns of its parameters that can matter to the goal.
pub async fn demands(program: &Program<'_>, meter: &Meter) -> Vec<Patterns> {
    let slot = |atom: &Atom, value: bool| 2 * atom.predicate.index() + usize::from(value);
    let mut achievers = vec![Vec::new(); 2 * program.domain.predicates.len()];
    let mut needs = Vec::new();
    for (index, schema) in program.schemas.iter().enumerate() {
        for (atom, value) in offers(schema) {
            achievers[slot(atom, value)].push((index, atom));
        }
        needs.push(needs_of(schema));
        meter.charge(PATTERN_WORK * needs[index].len()).await;
    }

    let goals = program.goals.iter().flat_map(|goal| goal.reads());
    let mut pending: Vec<_> =
        goals.map(|(it, value)| (slot(it, value), pattern(it, &[]))).collect();
    let capacity = pending.len() + MOST_SPARE_PATTERNS;
    let mut wanted = vec![Patterns::default(); achievers.len()];
    let mut demands = vec![Patterns::default(); program.schemas.len()];
    while let Some((literal, objects)) = pending.pop() {
        meter.charge(PATTERN_WORK).await;
        let Some(objects) = wanted[literal].insert(objects, capacity) else { continue };
        for &(schema, effect) in &achievers[literal] {
            meter.charge(PATTERN_WORK).await;
            if let Some(parameters) = regress(&program.schemas[schema], effect, &objects)
                && let Some(parameters) = demands[schema].insert(parameters, capacity)
            {
                let needs = needs[schema].iter();
                pending
                    .extend(needs.map(|&(it, value)| (slot(it, value), pattern(it, &parameters))));
            }
        }
    }
    demands
}

fn either_way((atom, _): (&Atom, bool)) -> [(&Atom, bool); 2] {
    [(atom, false), (atom, true)]
}

/// The values that the schema can give to atoms. An axiom decides its head both ways.
fn offers(schema: &Schema) -> Vec<(&Atom, bool)> {
    let guarded = schema.guarded.iter().flat_map(|it| &it.changes);
    let assignments = schema.changes.iter().chain(guarded).filter_map(assignment);
    match schema.origin {
        Origin::Action(_) => assignments.collect(),
        Origin::Axiom { .. } => assignments.flat_map(either_way).collect(),
    }
}

/// The values that the schema may need. A plan can depend on an effect or an axiom not firing.
fn needs_of(schema: &Schema) -> Vec<(&Atom, bool)> {
    let precondition = schema.precondition.reads().into_iter();
    let guards = schema.guarded.iter().flat_map(|it| it.when.reads()).flat_map(either_way);
    match schema.origin {
        Origin::Action(_) => precondition.chain(guards).collect(),
        Origin::Axiom { .. } => precondition.flat_map(either_way).collect(),
    }
}

/// What is known of the atom's arguments from a pattern of the parameters.
fn pattern(atom: &Atom, parameters: &[ObjectId]) -> Arguments {
    let object = |term: &Term| match *term {
        Term::Variable(variable) => parameters.get(variable.index()).copied().unwrap_or(UNBOUND),
        Term::Object(object) => object,
    };
    atom.terms.iter().map(object).collect()
}

/// The pattern of the parameters with which `effect` matches `objects`, if it can.
fn regress(schema: &Schema, effect: &Atom, objects: &[ObjectId]) -> Option<Arguments> {
    let mut binding = Arguments::from_elem(UNBOUND, schema.sorts.len());
    for (&term, &object) in effect.terms.iter().zip(objects).filter(|(_, it)| **it != UNBOUND) {
        if let Term::Variable(variable) = term
            && binding[variable.index()] == UNBOUND
            && schema.sorts[variable].contains(object)
        {
            binding[variable.index()] = object;
        }
        if term.object(&binding) != object {
            return None;
        }
    }
    binding.truncate(schema.parameters.len());
    Some(binding)
}
