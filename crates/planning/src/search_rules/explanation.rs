//! Explanation-based generalisation: from one chain of causal links to a rule.

use itertools::Itertools;
use pddl::{Atom, Fact, Term, VariableId};

use super::{SearchRule, Verdict};
use crate::ground::{FactId, OperatorId, Task};
use crate::lifted::{instantiate, substitute};
use crate::search::{StepPattern, variable_for};
use crate::theory::Theory;

/// A longer chain says little about its first step, and makes a rule that is dear to match.
pub const LONGEST_CHAIN: usize = 4;

/// Why a step matters to a goal.
pub struct Explanation {
    pub verdict: Verdict,
    /// Operators, each with the fact by which it bears on the next one, which needs it. The last
    /// fact is the goal. Each operator adds its fact, except that a rejected one deletes it.
    pub chain: Vec<(OperatorId, FactId)>,
}

impl Explanation {
    /// The rule, unless the theory cannot express a step. Variables are shared only along the
    /// links. The conditions are the later steps' other preconditions that pass `is_kept`.
    pub fn generalise(
        &self,
        task: &Task,
        theory: &Theory,
        is_kept: impl Fn(&Fact) -> bool,
    ) -> Option<SearchRule> {
        let mut unifier = Unifier::default();
        let (mut steps, mut conditions, mut given) = (Vec::new(), Vec::new(), Vec::new());
        let mut link: Option<(Atom, &Fact)> = None;
        for &(operator, fact) in &self.chain {
            let (action, arguments) = (task.action(operator), task.arguments(operator));
            let (schema, terms) = (theory.schema(action)?, unifier.fresh(arguments.len()));
            let ground = |atom: &Atom| Fact {
                predicate: atom.predicate,
                arguments: instantiate(&atom.terms, arguments),
            };
            for need in schema.needs() {
                let lifted = substitute(need, &terms);
                match &link {
                    None => given.push(lifted),
                    Some((atom, fact)) if **fact == ground(need) => unifier.unify(atom, &lifted),
                    Some(_) => conditions.extend(is_kept(&ground(need)).then_some(lifted)),
                }
            }
            let deletes = link.is_none() && self.verdict == Verdict::Reject;
            let effects = if deletes { &schema.deletes } else { &schema.adds };
            let fact = task.facts[fact].as_ref()?;
            let effect = effects.iter().find(|effect| ground(effect) == *fact)?;
            link = Some((substitute(effect, &terms), fact));
            steps.push(StepPattern { action, terms });
        }

        let names = unifier.names();
        for term in steps.iter_mut().flat_map(|step| &mut step.terms) {
            if let Term::Variable(variable) = *term {
                *term = names[variable.index()];
            }
        }
        let rename = |atom: &Atom| substitute(atom, &names);
        let given = given.iter().map(rename).collect_vec();
        let conditions = conditions.iter().map(rename).filter(|it| !given.contains(it));
        let (goal, conditions) = (rename(&link?.0), conditions.unique().collect());
        Some(SearchRule { verdict: self.verdict, steps, goal, conditions, examples: 1 })
    }
}

/// What each variable has been made equal to.
#[derive(Default)]
struct Unifier(Vec<Term>);

impl Unifier {
    fn fresh(&mut self, count: usize) -> Vec<Term> {
        let first = self.0.len();
        self.0.extend((first..first + count).map(|it| Term::Variable(VariableId::new(it))));
        self.0[first..].to_vec()
    }

    fn resolve(&self, term: Term) -> Term {
        if let Term::Variable(variable) = term { self.0[variable.index()] } else { term }
    }

    /// The atoms have an instance in common, so this cannot fail.
    fn unify(&mut self, left: &Atom, right: &Atom) {
        for (&left, &right) in left.terms.iter().zip(&right.terms) {
            let (old, new) = match (self.resolve(left), self.resolve(right)) {
                (constant @ Term::Object(_), other) => (other, constant),
                pair => pair,
            };
            self.0.iter_mut().filter(|term| **term == old).for_each(|term| *term = new);
        }
    }

    /// Each variable's term in the rule.
    fn names(&self) -> Vec<Term> {
        let mut named = Vec::new();
        let name = |&term: &Term| match term {
            Term::Variable(variable) => variable_for(variable, &mut named),
            Term::Object(_) => term,
        };
        self.0.iter().map(name).collect()
    }
}
