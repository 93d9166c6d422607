//! A problem file.

use super::Read;
use super::declarations::read_objects;
use super::definition::Definition;
use super::expression::is_total_cost;
use super::formula::Scope;
use super::init::Init;
use super::vocabulary::{Vocabulary, type_names};
use crate::names::unknown;
use crate::syntax::Document;
use crate::{Change, Condition, Domain, Error, Expression, Metric, Problem, Source};

/// `:length` is a hint to old planners, and is ignored.
const SECTIONS: [&str; 6] = [":domain", ":objects", ":init", ":goal", ":metric", ":length"];

/// Reads a problem and checks it against its domain.
pub fn read_problem(domain: &Domain, source: &Source) -> Result<Read<Problem>, Error> {
    let document = Document::parse(source)?;
    let definition = Definition::read(&document, "problem", &SECTIONS)?;
    let other_domain = definition.bodies(":domain").flatten().find(|it| it.text() != domain.name);
    let mismatch = other_domain.map(|other| {
        let message = format!("the problem is for the domain `{other}`, not `{}`", domain.name);
        other.warn(&message);
        message
    });
    // When the files do not belong together, that explains an error better than any guess.
    let value = problem(&definition, domain).map_err(|error| match mismatch {
        Some(mismatch) if error.diagnostic().help.is_none() => error.with_help(mismatch),
        _ => error,
    })?;
    Ok(Read { value, warnings: document.take_warnings() })
}

fn problem(definition: &Definition, domain: &Domain) -> Result<Problem, Error> {
    let sections = definition.bodies(":objects");
    let objects = read_objects(&domain.constants.raw, sections, &type_names(&domain.types))?;
    let vocabulary = Vocabulary::new(domain, &objects);
    let init = Init::read(definition.bodies(":init").flatten(), &vocabulary)?;
    for action in &domain.actions {
        for effect in &action.effects {
            if let Change::Cost(Expression::Function(function, _)) = effect.change
                && init.values[function].is_empty()
            {
                let (function, action) = (&domain.functions[function].name, &action.name);
                definition.name.warn(format!(
                    "`{function}` has no values, so `{action}` never applies where it costs that"
                ));
            }
        }
    }
    let mut scope = Scope::new(&vocabulary);
    Ok(Problem {
        name: definition.name.text().to_owned(),
        goal: goal(definition, &mut scope)?,
        goal_variables: scope.variables,
        metric: metric(definition, domain, init.total_cost.unwrap_or(0.0))?,
        init: init.facts,
        values: init.values,
        objects,
    })
}

fn goal<'a>(definition: &Definition<'a>, scope: &mut Scope<'a>) -> Result<Condition, Error> {
    let goals: Vec<_> = definition.bodies(":goal").flatten().collect();
    match goals[..] {
        [] => definition.name.warn("the problem has no goal, so the empty plan solves it"),
        [goal] => return scope.condition(goal),
        [_, second, ..] => second.warn("several goals without an `and`; all of them must hold"),
    }
    scope.conjunction(goals.into_iter())
}

fn metric(definition: &Definition, domain: &Domain, initial: f64) -> Result<Metric, Error> {
    let mut metric = Metric::Length;
    for (keyword, body) in definition.sections(":metric") {
        let [direction, quantity] = body.exactly(keyword)?;
        match direction.text() {
            "minimize" if is_total_cost(quantity) => metric = Metric::TotalCost { initial },
            "minimize" | "maximize" => {
                return Err(direction.unsupported("metrics other than `minimize (total-cost)`"));
            }
            _ => return Err(unknown("keyword", direction, ["minimize", "maximize"])),
        }
    }
    let mut effects = domain.actions.iter().flat_map(|action| &action.effects);
    if metric == Metric::Length && effects.any(|effect| matches!(effect.change, Change::Cost(_))) {
        definition.name.warn(
            "actions have costs, but without `(:metric minimize (total-cost))` each step counts as 1",
        );
    }
    Ok(metric)
}
