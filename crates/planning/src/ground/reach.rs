//! Relaxed reachability, as the least model of a Datalog program.
//!
//! An atom is numbered when it is derived and made true when its turn comes. It is then joined
//! only with the atoms before it, so each match is found when the last of its atoms arrives.

use itertools::Itertools;
use pddl::{Arguments, Atom, Change, ObjectId, PredicateId, Term, VariableId};

use super::demand::{Patterns, Shape};
use super::join::{Clause, Join};
use super::schema::{Program, Schema};
use super::{Interner, Meter};
use crate::lifted::{AtomId, Binding, Literal, State, UNBOUND};

/// The work of numbering or indexing one atom or instance.
const ATOM_WORK: usize = 5;

/// The work of building a rule, for each of its literals.
const LITERAL_WORK: usize = 20;

/// All that could ever be true or apply, if nothing were deleted.
pub struct Reached {
    pub atoms: State,
    /// By schema.
    pub instances: Vec<Instances>,
}

/// The instances of one schema.
pub struct Instances {
    pub arguments: Interner<ObjectId>,
    /// If not, they skip the hash table, whose cache misses are much of the cost of grounding.
    may_repeat: bool,
}

impl Instances {
    fn new(program: &Program, schema: &Schema, rules: &[Rule]) -> Self {
        let is_fluent = |it: &PredicateId| program.is_fluent.get(*it) == Some(&true);
        // One atom that fits two literals sets off the same match twice.
        let may_repeat = |rule: &Rule| {
            rule.join.variables.len() > schema.parameters.len()
                || !rule.triggers().map(|atom| atom.predicate).filter(is_fluent).all_unique()
        };
        Self {
            arguments: Interner::default(),
            may_repeat: rules.len() > 1 || rules.iter().any(may_repeat),
        }
    }

    /// Says whether the instance is new.
    fn insert(&mut self, arguments: &[ObjectId]) -> bool {
        if self.may_repeat {
            return self.arguments.intern(arguments).1;
        }
        self.arguments.lists.push(arguments.iter().copied());
        true
    }
}

struct Rule {
    join: Join,
    heads: Vec<Atom>,
    /// The schema and its arity, if a match is an instance of it.
    instance_of: Option<(usize, usize)>,
}

impl Rule {
    /// The atoms whose arrival may complete a match.
    fn triggers(&self) -> impl Iterator<Item = &Atom> {
        self.join.query.literals.iter().filter_map(|literal| {
            if let Literal::Present(atom) = literal { Some(atom) } else { None }
        })
    }
}

/// The program's rules, over the domain's predicates and some of its own.
#[derive(Default)]
struct Datalog {
    arities: Vec<usize>,
    rules: Vec<Rule>,
    /// Which instances are in demand, as static facts.
    facts: Vec<(PredicateId, Arguments)>,
}

impl Datalog {
    fn fresh_atom(&mut self, variables: impl Iterator<Item = VariableId>) -> Atom {
        let predicate = PredicateId::new(self.arities.len());
        let atom = Atom { predicate, terms: variables.map(Term::Variable).collect() };
        self.arities.push(atom.terms.len());
        atom
    }

    /// For each shape in `demand`, a clause that binds the parameters to its patterns.
    fn demanded(&mut self, schema: &Schema, demand: &Patterns) -> Vec<Clause> {
        let mut atoms: Vec<(Shape, Atom)> = Vec::new();
        for (shape, pattern) in demand.most_general() {
            let place = atoms.iter().position(|(known, _)| *known == shape).unwrap_or_else(|| {
                let fixed = schema.parameters.iter().copied().filter(|it| shape[it.index()]);
                atoms.push((shape.clone(), self.fresh_atom(fixed)));
                atoms.len() - 1
            });
            let objects = pattern.iter().copied().filter(|&object| object != UNBOUND);
            self.facts.push((atoms[place].1.predicate, objects.collect()));
        }
        let clause = |(_, atom): (Shape, Atom)| Clause {
            variables: schema.parameters.clone(),
            literals: (!atom.terms.is_empty())
                .then_some(Literal::Present(atom))
                .into_iter()
                .collect(),
        };
        atoms.into_iter().map(clause).collect()
    }

    /// Returns the rules that find the schema's instances.
    fn add_schema(&mut self, index: usize, schema: &Schema, demand: &Patterns) -> &[Rule] {
        let mut heads = additions(&schema.changes);
        let adding = || schema.guarded.iter().filter(|it| !additions(&it.changes).is_empty());
        if adding().next().is_some() {
            let applies = self.fresh_atom(schema.parameters.iter().copied());
            heads.push(applies.clone());
            for guarded in adding() {
                let variables = [&schema.parameters[..], &guarded.join.variables].concat();
                let base = Clause { variables, literals: vec![Literal::Present(applies.clone())] };
                for clause in guarded.when.clauses() {
                    let join = Join::new(base.and(&clause), &base.variables, &schema.sorts);
                    let heads = additions(&guarded.changes);
                    self.rules.push(Rule { join, heads, instance_of: None });
                }
            }
        }
        let (first, instance_of) = (self.rules.len(), Some((index, schema.parameters.len())));
        for base in self.demanded(schema, demand) {
            for clause in schema.precondition.clauses() {
                let join = Join::new(base.and(&clause), &schema.parameters, &schema.sorts);
                self.rules.push(Rule { join, heads: heads.clone(), instance_of });
            }
        }
        &self.rules[first..]
    }
}

fn additions(changes: &[Change]) -> Vec<Atom> {
    let added =
        |change: &Change| if let Change::Add(it) = change { Some(it.clone()) } else { None };
    changes.iter().filter_map(added).collect()
}

/// The objects that the atom's terms stand for.
#[inline]
pub fn arguments(atom: &Atom, binding: &[ObjectId]) -> Binding {
    atom.terms.iter().map(|term| term.object(binding)).collect()
}

/// Finds the reachable atoms, and the reachable instances that are in demand.
pub async fn reach(program: &Program<'_>, demands: &[Patterns], meter: &Meter) -> Reached {
    let arities = program.domain.predicates.iter().map(|it| it.parameters.len()).collect();
    let mut datalog = Datalog { arities, ..Datalog::default() };
    let mut instances = Vec::new();
    for (index, (schema, demand)) in program.schemas.iter().zip(demands).enumerate() {
        instances.push(Instances::new(program, schema, datalog.add_schema(index, schema, demand)));
        meter.charge(LITERAL_WORK * (schema.changes.len() + schema.guarded.len())).await;
    }
    let mut triggers = vec![Vec::new(); datalog.arities.len()];
    for rule in &datalog.rules {
        rule.triggers().for_each(|atom| triggers[atom.predicate.index()].push((rule, atom)));
    }

    let mut reached = Reached { atoms: State::new(datalog.arities.iter().copied()), instances };
    let initial = program.problem.init.iter().map(|fact| (fact.predicate, &fact.arguments));
    for (predicate, objects) in initial.chain(datalog.facts.iter().map(|it| (it.0, &it.1))) {
        let atom = reached.atoms.intern(predicate, objects);
        reached.atoms.set(atom, true);
        meter.charge(2 * ATOM_WORK).await;
    }

    let mut next = AtomId::new(reached.atoms.atom_count());
    for rule in &datalog.rules {
        reached.fire(rule, rule.join.open(&[]), meter).await;
    }
    while next.index() < reached.atoms.atom_count() {
        reached.atoms.set(next, true);
        meter.charge(ATOM_WORK).await;
        for &(rule, atom) in &triggers[reached.atoms.predicate(next).index()] {
            let mut binding = rule.join.open(&[]);
            meter.charge(2).await;
            if rule.join.query.unify(&atom.terms, reached.atoms.arguments(next), &mut binding) {
                reached.fire(rule, binding, meter).await;
            }
        }
        next += 1;
    }
    reached
}

impl Reached {
    /// Derives the heads of every match of `rule` that extends `binding`.
    async fn fire(&mut self, rule: &Rule, binding: Binding, meter: &Meter) {
        for binding in rule.join.matches(&self.atoms, binding, meter).await.iter() {
            meter.charge(ATOM_WORK * (1 + rule.heads.len())).await;
            let is_new =
                |(schema, arity): (usize, usize)| self.instances[schema].insert(&binding[..arity]);
            if rule.instance_of.is_none_or(is_new) {
                for head in &rule.heads {
                    self.atoms.intern(head.predicate, &arguments(head, binding));
                }
            }
        }
    }
}
