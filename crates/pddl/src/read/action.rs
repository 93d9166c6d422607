//! Action schemas and their effects.

use index_vec::IndexVec;

use super::TOTAL_COST;
use super::expression::is_total_cost;
use super::formula::Scope;
use super::unsupported::{NUMERIC_FLUENTS, refuse_keyword};
use super::vocabulary::Vocabulary;
use crate::names::{did_you_mean, nearest, unknown};
use crate::syntax::{Items, Node};
use crate::{Action, Atom, Change, Condition, Effect, Error, Expression, PredicateId, VariableId};

const PARTS: [&str; 3] = [":parameters", ":precondition", ":effect"];

/// Reads what follows an action's name.
pub(super) fn read_action<'a>(
    name: Node,
    body: Items<'a>,
    vocabulary: &'a Vocabulary<'a>,
    derived: &IndexVec<PredicateId, bool>,
) -> Result<Action, Error> {
    let name = name.name("the action's name")?.to_owned();
    let [parameters, precondition, effect] = parts(body)?;
    let mut scope = Scope::new(vocabulary);
    if let Some(list) = parameters {
        scope.declare(list.list("a list of parameters")?)?;
    }
    let arity = scope.variables.len();
    let precondition = precondition.map_or(Ok(Condition::TRUE), |node| scope.condition(node))?;
    let mut reader = Effects { derived, forall: Vec::new(), when: Vec::new(), effects: Vec::new() };
    if let Some(effect) = effect {
        reader.read(&mut scope, effect)?;
    }
    Ok(Action { name, arity, variables: scope.variables, precondition, effects: reader.effects })
}

/// What follows each of [`PARTS`], in whatever order they come.
fn parts(mut body: Items<'_>) -> Result<[Option<Node<'_>>; 3], Error> {
    let mut parts = [None; 3];
    while let Some(keyword) = body.next() {
        if keyword.is_list() {
            let help = "several conditions or effects need an `and` around them".to_owned();
            return Err(keyword.expected("a keyword such as `:effect`").with_help(help));
        }
        let Some(index) = PARTS.iter().position(|&part| part == keyword.text()) else {
            refuse_keyword(keyword)?;
            return Err(unknown("keyword", keyword, PARTS));
        };
        if parts[index].is_some() {
            return Err(keyword.invalid(format!("the action has `{keyword}` twice")));
        }
        if body.peek().is_some_and(|value| !value.text().starts_with(':')) {
            parts[index] = body.next();
        } else {
            keyword.warn(format_args!("nothing follows `{keyword}`"));
        }
    }
    Ok(parts)
}

/// Flattens an effect into changes, each with the `forall`s and `when`s around it.
struct Effects<'a> {
    derived: &'a IndexVec<PredicateId, bool>,
    forall: Vec<VariableId>,
    when: Vec<Condition>,
    effects: Vec<Effect>,
}

impl Effects<'_> {
    fn read<'a>(&mut self, scope: &mut Scope<'a>, node: Node<'a>) -> Result<(), Error> {
        let mut operands = node.list("an effect in brackets")?;
        let Some(head) = operands.next() else { return Ok(()) };
        let (outer_variables, outer_conditions) = (self.forall.len(), self.when.len());
        match head.text() {
            "and" => operands.try_for_each(|part| self.read(scope, part))?,
            "forall" => scope.quantified(head, operands, |scope, variables, body| {
                self.forall.extend(variables);
                self.read(scope, body)
            })?,
            "when" => {
                let [condition, body] = operands.exactly(head)?;
                self.when.extend_from_slice(scope.condition(condition)?.conjuncts());
                self.read(scope, body)?;
            }
            _ => self.change(scope, node)?,
        }
        self.forall.truncate(outer_variables);
        self.when.truncate(outer_conditions);
        Ok(())
    }

    fn change(&mut self, scope: &Scope, node: Node) -> Result<(), Error> {
        let (head, operands) = node.form("an effect")?;
        let changes_number = operands.peek().is_some_and(|it| it.is_list() || is_total_cost(it));
        let change = match head.text() {
            "not" => Change::Delete(self.basic_atom(scope, operands.exactly::<1>(head)?[0])?),
            "increase" if changes_number => Change::Cost(cost(scope, head, operands)?),
            _ => Change::Add(self.basic_atom(scope, node)?),
        };
        let when = Condition::And(self.when.clone());
        self.effects.push(Effect { forall: self.forall.clone(), when, change });
        Ok(())
    }

    fn basic_atom(&self, scope: &Scope, node: Node) -> Result<Atom, Error> {
        let atom = scope.atom(node)?;
        if self.derived[atom.predicate] {
            let (name, _) = node.form("an atom")?;
            return Err(name.invalid(format!("`{name}` is derived, so no effect can change it")));
        }
        Ok(atom)
    }
}

fn cost(scope: &Scope, increase: Node, operands: Items) -> Result<Expression, Error> {
    let [target, amount] = operands.exactly(increase)?;
    if !is_total_cost(target) {
        scope.expression(target).map_err(|error| match nearest(target.head(), [TOTAL_COST]) {
            Some(guess) => error.with_help(did_you_mean(guess)),
            None => error,
        })?;
        return Err(increase.unsupported(NUMERIC_FLUENTS));
    }
    match scope.expression(amount)? {
        Expression::Number(number) if number < 0.0 => {
            Err(amount.invalid("an action's cost cannot be negative"))
        }
        cost => Ok(cost),
    }
}
