//! Writes out each reached instance, with static atoms and unreachable ones decided.
//!
//! A universal condition becomes a conjunction. A disjunction, or an existential condition,
//! becomes a derived fact with an axiom for each option, so nothing is multiplied out.

use pddl::{ActionId, Atom, Metric, ObjectId};

use super::formula::{Formula, Part};
use super::reach::{Reached, arguments};
use super::schema::{Origin, Program, Schema, assignment};
use super::{
    Axiom, Change, ConditionId, ConditionalEffect, FactId, Interner, Literal, Meter, Task,
};
use crate::lifted::State;

/// The work of looking up one atom and writing its literal.
const LITERAL_WORK: usize = 3;

/// The work of storing an operator, an axiom or a condition.
const RECORD_WORK: usize = 8;

/// A task that is yet to be pruned and given its goal.
pub struct Draft {
    pub task: Task,
    /// Each of the goal's conjuncts, unless it is plainly false.
    pub goals: Vec<Option<Vec<Literal>>>,
}

pub async fn instantiate(program: &Program<'_>, reached: Reached, meter: &Meter) -> Draft {
    let top_stratum = program.domain.strata.len() as u32;
    let mut writer = Writer {
        program,
        atoms: &reached.atoms,
        meter,
        task: Task::default(),
        facts: vec![None; reached.atoms.atom_count()],
        conditions: Interner::default(),
        disjunctions: Interner::default(),
        disjunction_facts: Vec::new(),
        stratum: top_stratum,
    };
    let mut goals = Vec::new();
    for goal in &program.goals {
        goals.push(writer.conjunction(goal, &[]).await);
    }
    let mut operator = Operator::default();
    for (schema, instances) in program.schemas.iter().zip(&reached.instances) {
        for binding in instances.arguments.lists.iter() {
            meter.charge(RECORD_WORK + LITERAL_WORK * schema.changes.len()).await;
            match schema.origin {
                Origin::Action(action) => {
                    writer.stratum = top_stratum;
                    if writer.describe(schema, binding, &mut operator).await.is_some() {
                        operator.store(action, binding, &mut writer.task);
                    }
                }
                Origin::Axiom { stratum } => {
                    writer.stratum = stratum;
                    writer.axiom(schema, binding).await;
                }
            }
        }
    }
    for fact in &program.problem.init {
        let atom = reached.atoms.find(fact.predicate, &fact.arguments);
        writer.task.initial.extend(atom.and_then(|atom| writer.facts[atom.index()]));
        meter.charge(LITERAL_WORK).await;
    }
    Draft { task: Task { conditions: writer.conditions.lists, ..writer.task }, goals }
}

/// An operator while it is being written.
#[derive(Default)]
struct Operator {
    precondition: Vec<Literal>,
    effects: Vec<Literal>,
    conditional: Vec<ConditionalEffect>,
    cost: f64,
}

impl Operator {
    fn store(&mut self, action: ActionId, arguments: &[ObjectId], task: &mut Task) {
        normalise(&mut self.effects);
        let has = |literals: &[Literal], literal| literals.binary_search(&literal).is_ok();
        let is_overridden = |it: Literal| !it.is_positive() && has(&self.effects, !it);
        // An addition that changes nothing may still override a conditional deletion.
        let is_idle = |it: Literal| self.conditional.is_empty() && has(&self.precondition, it);
        let effects = self.effects.iter().copied();
        task.effects.push(effects.filter(|&it| !is_overridden(it) && !is_idle(it)));
        task.preconditions.push(self.precondition.iter().copied());
        task.conditional_effects.push(self.conditional.iter().copied());
        task.arguments.push(arguments.iter().copied());
        task.actions.push(action);
        task.costs.push(self.cost);
    }
}

/// Sorts the literals and drops repeats. Returns nothing if they contradict each other.
fn normalise(literals: &mut Vec<Literal>) -> Option<()> {
    literals.sort_unstable();
    literals.dedup();
    literals.windows(2).all(|pair| pair[0].fact() != pair[1].fact()).then_some(())
}

/// Its methods return `None` for a condition that can never hold.
struct Writer<'a> {
    program: &'a Program<'a>,
    atoms: &'a State,
    meter: &'a Meter,
    task: Task,
    /// The fact for each atom that has been mentioned.
    facts: Vec<Option<FactId>>,
    conditions: Interner<Literal>,
    /// The numbers of each disjunction's options, and then its stratum.
    disjunctions: Interner<u32>,
    disjunction_facts: Vec<FactId>,
    /// Where the axioms for disjunctions go.
    stratum: u32,
}

impl Writer<'_> {
    async fn describe(
        &mut self,
        schema: &Schema,
        binding: &[ObjectId],
        operator: &mut Operator,
    ) -> Option<()> {
        operator.precondition.clear();
        operator.effects.clear();
        operator.conditional.clear();
        operator.cost = if self.program.problem.metric == Metric::Length { 1.0 } else { 0.0 };
        self.require_unfixed(&schema.precondition, binding, &mut operator.precondition).await?;
        self.add_changes(&schema.changes, binding, None, operator)?;
        for guarded in &schema.guarded {
            let open = guarded.join.open(binding);
            for binding in guarded.join.matches(self.atoms, open, self.meter).await.iter() {
                let Some(mut when) = self.conjunction(&guarded.when, binding).await else {
                    continue;
                };
                if when.iter().any(|&literal| operator.precondition.contains(&!literal)) {
                    continue;
                }
                when.retain(|literal| !operator.precondition.contains(literal));
                let condition = (!when.is_empty()).then(|| self.condition(&when));
                if self.add_changes(&guarded.changes, binding, condition, operator).is_none() {
                    self.require(&guarded.unless, binding, &mut operator.precondition).await?;
                }
                self.meter.charge(RECORD_WORK + LITERAL_WORK * guarded.changes.len()).await;
            }
        }
        normalise(&mut operator.precondition)
    }

    /// Returns nothing if a cost is undefined.
    fn add_changes(
        &mut self,
        changes: &[pddl::Change],
        binding: &[ObjectId],
        condition: Option<ConditionId>,
        operator: &mut Operator,
    ) -> Option<()> {
        let problem = self.program.problem;
        for change in changes {
            let change = if let pddl::Change::Cost(amount) = change {
                let cost = problem.evaluate(amount, binding)?;
                (problem.metric != Metric::Length).then_some(Change::Cost(cost))
            } else {
                let literal = assignment(change).and_then(|(it, to)| self.literal(it, to, binding));
                literal.map(Change::Achieve)
            };
            match (change, condition) {
                (None, _) => {}
                (Some(Change::Achieve(literal)), None) => operator.effects.push(literal),
                (Some(Change::Cost(cost)), None) => operator.cost += cost,
                (Some(change), Some(condition)) => {
                    operator.conditional.push(ConditionalEffect { condition, change });
                }
            }
        }
        Some(())
    }

    async fn axiom(&mut self, schema: &Schema, binding: &[ObjectId]) {
        if let Some(body) = self.conjunction(&schema.precondition, binding).await
            && let [pddl::Change::Add(head)] = &schema.changes[..]
            && let Some(head) = self.literal(head, true, binding)
        {
            let body = self.condition(&body);
            self.task.axioms.push(Axiom { stratum: self.stratum, head: head.fact(), body });
        }
    }

    async fn conjunction(
        &mut self,
        formula: &Formula,
        binding: &[ObjectId],
    ) -> Option<Vec<Literal>> {
        let mut literals = Vec::new();
        self.require(formula, binding, &mut literals).await?;
        normalise(&mut literals).map(|()| literals)
    }

    /// Appends literals that hold exactly where the formula does.
    async fn require(
        &mut self,
        formula: &Formula,
        binding: &[ObjectId],
        literals: &mut Vec<Literal>,
    ) -> Option<()> {
        self.meter.charge(LITERAL_WORK * (1 + formula.fixed.len())).await;
        formula.fixed.iter().all(|literal| literal.holds(self.atoms, binding)).then_some(())?;
        self.require_unfixed(formula, binding, literals).await
    }

    /// Like [`Self::require`], where a join has checked the static literals already.
    async fn require_unfixed(
        &mut self,
        formula: &Formula,
        binding: &[ObjectId],
        literals: &mut Vec<Literal>,
    ) -> Option<()> {
        self.meter.charge(LITERAL_WORK * formula.fluents.len()).await;
        for (atom, value) in &formula.fluents {
            match self.literal(atom, *value, binding) {
                Some(literal) => literals.push(literal),
                None if *value => return None,
                None => {}
            }
        }
        for part in &formula.parts {
            Box::pin(self.require_part(part, binding, literals)).await?;
        }
        Some(())
    }

    async fn require_part(
        &mut self,
        part: &Part,
        binding: &[ObjectId],
        literals: &mut Vec<Literal>,
    ) -> Option<()> {
        let mut options = Vec::new();
        match part {
            Part::Any(formulas) => {
                for formula in formulas {
                    options.extend(self.conjunction(formula, binding).await);
                }
            }
            Part::Exists(join, body) => {
                for binding in join.matches(self.atoms, join.open(binding), self.meter).await.iter()
                {
                    options.extend(self.conjunction(body, binding).await);
                }
            }
            Part::Forall(join, body) => {
                for binding in join.matches(self.atoms, join.open(binding), self.meter).await.iter()
                {
                    self.require(body, binding, literals).await?;
                }
                return Some(());
            }
        }
        self.meter.charge(RECORD_WORK * (1 + options.len())).await;
        match &options[..] {
            [] => return None,
            [only] => literals.extend(only),
            _ if options.iter().any(Vec::is_empty) => {}
            _ => literals.push(Literal::new(self.disjunction(&options), true)),
        }
        Some(())
    }

    /// The derived fact that is true where one of the options is.
    fn disjunction(&mut self, options: &[Vec<Literal>]) -> FactId {
        let mut bodies: Vec<_> = options.iter().map(|option| self.condition(option)).collect();
        bodies.sort_unstable();
        bodies.dedup();
        let stratum = self.stratum;
        let key: Vec<_> = bodies.iter().map(|body| body.raw()).chain([stratum]).collect();
        let (number, is_new) = self.disjunctions.intern(&key);
        if is_new {
            let head = self.task.facts.push(None);
            self.task.is_derived.push(true);
            self.task.axioms.extend(bodies.iter().map(|&body| Axiom { stratum, head, body }));
            self.disjunction_facts.push(head);
        }
        self.disjunction_facts[number]
    }

    fn condition(&mut self, literals: &[Literal]) -> ConditionId {
        ConditionId::new(self.conditions.intern(literals).0)
    }

    /// Says that the atom has `value`, unless the atom is never true.
    fn literal(&mut self, atom: &Atom, value: bool, binding: &[ObjectId]) -> Option<Literal> {
        let reached = self.atoms.find(atom.predicate, &arguments(atom, binding))?;
        let fact = self.facts[reached.index()].get_or_insert_with(|| {
            self.task.is_derived.push(self.program.is_derived[atom.predicate]);
            self.task.facts.push(Some(self.atoms.fact(reached)))
        });
        Some(Literal::new(*fact, value))
    }
}
