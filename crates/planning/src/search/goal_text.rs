//! A goal as its author wrote it.

use itertools::Itertools;
use pddl::{Condition, Domain, Problem, Term, VariableId};

/// A part of the problem's goal, as PDDL. Quantified variables appear without their types.
pub fn goal_text(domain: &Domain, problem: &Problem, goal: &Condition) -> String {
    let text = |part: &Condition| goal_text(domain, problem, part);
    let variable = |&id: &VariableId| format!("?{}", problem.goal_variables[id].name);
    let declare =
        |variables: &[VariableId]| format!("({})", variables.iter().map(variable).join(" "));
    let term = |term: &Term| match term {
        Term::Variable(id) => variable(id),
        Term::Object(id) => problem.objects[*id].name.clone(),
    };
    let (head, items) = match goal {
        Condition::Atom(atom) => {
            (&*domain.predicates[atom.predicate].name, atom.terms.iter().map(term).collect())
        }
        Condition::Equal(left, right) => ("=", vec![term(left), term(right)]),
        Condition::Not(part) => ("not", vec![text(part)]),
        Condition::And(parts) => ("and", parts.iter().map(text).collect()),
        Condition::Or(parts) => ("or", parts.iter().map(text).collect()),
        Condition::Exists(variables, body) => ("exists", vec![declare(variables), text(body)]),
        Condition::Forall(variables, body) => ("forall", vec![declare(variables), text(body)]),
    };
    format!("({})", [head.to_owned()].into_iter().chain(items).join(" "))
}
