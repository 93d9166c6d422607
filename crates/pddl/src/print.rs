//! The model as PDDL text.

use std::fmt::{self, Display, Write};

use itertools::Itertools;

use crate::{Domain, Fact, Metric, ObjectId, Operator, Problem, Step, TypeId};

impl Step {
    /// The step as `(action a b)`.
    pub fn display<'a>(&'a self, domain: &'a Domain, problem: &'a Problem) -> impl Display + 'a {
        ground(&domain.actions[self.action].name, &self.arguments, problem)
    }
}

impl Fact {
    /// The fact as `(predicate a b)`.
    pub fn display<'a>(&'a self, domain: &'a Domain, problem: &'a Problem) -> impl Display + 'a {
        ground(&domain.predicates[self.predicate].name, &self.arguments, problem)
    }
}

/// A plan as Fast Downward writes it: a step a line, then the cost in a comment.
pub fn plan_text(domain: &Domain, problem: &Problem, plan: &[Step], cost: f64) -> String {
    let mut text = String::new();
    for step in plan {
        writeln!(text, "{}", step.display(domain, problem)).expect("a string takes any text");
    }
    let kind = if problem.metric == Metric::Length { "unit" } else { "general" };
    text + &format!("; cost = {} ({kind} cost)\n", cost_text(cost))
}

/// A cost without the rounding noise of a long sum: `0.3`, not `0.30000000000000004`.
pub fn cost_text(cost: f64) -> String {
    // Eleven significant digits: a sum of 200,000 terms may have lost the other five.
    let rounded = format!("{cost:.10e}").parse().unwrap_or(cost);
    if cost.fract() == 0.0 { cost } else { rounded }.to_string()
}

fn ground<'a>(name: &'a str, arguments: &'a [ObjectId], problem: &'a Problem) -> impl Display {
    list(name, arguments.iter().map(|&object| &problem.objects[object].name))
}

/// `(head item ...)`.
pub(crate) fn list(head: &str, items: impl IntoIterator<Item: Display> + Clone) -> impl Display {
    fmt::from_fn(move |out| {
        write!(out, "({head}")?;
        items.clone().into_iter().try_for_each(|item| write!(out, " {item}"))?;
        out.write_char(')')
    })
}

/// A type's name, or an `either` of several in alphabetical order.
pub(crate) fn type_text<'a>(domain: &'a Domain, types: &'a [TypeId]) -> impl Display {
    fmt::from_fn(move |out| match types {
        [only] => out.write_str(&domain.types[*only].name),
        _ => list("either", types.iter().map(|&id| &domain.types[id].name).sorted()).fmt(out),
    })
}

pub(crate) fn wrong_arity(name: impl Display, expected: usize, found: usize) -> String {
    let plural = if expected == 1 { "" } else { "s" };
    format!("`{name}` takes {expected} argument{plural}, not {found}")
}

impl Operator {
    pub(crate) fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
        }
    }
}
