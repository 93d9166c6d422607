//! The arithmetic of action costs.

use super::TOTAL_COST;
use super::formula::Scope;
use super::unsupported::NUMERIC_FLUENTS;
use crate::syntax::Node;
use crate::{Error, Expression, Operator};

/// Whether `node` is `(total-cost)`, with or without its brackets.
pub(super) fn is_total_cost(node: Node) -> bool {
    node.text() == TOTAL_COST || (node.head() == TOTAL_COST && node.items().count() == 1)
}

impl Scope<'_> {
    /// Reads an expression, and works out the parts that hold only numbers.
    pub fn expression(&self, node: Node) -> Result<Expression, Error> {
        let operator = match node.head() {
            "+" => Operator::Add,
            "-" => Operator::Subtract,
            "*" => Operator::Multiply,
            "/" => Operator::Divide,
            _ => return self.operand(node),
        };
        let mut operands = Vec::new();
        for operand in node.items().skip(1) {
            operands.push(self.expression(operand)?);
        }
        match (operator, operands.len()) {
            (Operator::Subtract, 1) => operands.insert(0, Expression::Number(0.0)),
            (Operator::Add | Operator::Multiply, 1..) | (_, 2) => {}
            _ => return Err(node.invalid(format!("`{}` takes two numbers", node.head()))),
        }
        combine(operator, operands).ok_or_else(|| node.invalid("this has no finite value"))
    }

    fn operand(&self, node: Node) -> Result<Expression, Error> {
        if let Some(number) = node.number() {
            return Ok(Expression::Number(number));
        }
        if is_total_cost(node) {
            return Err(node.unsupported(NUMERIC_FLUENTS));
        }
        let (function, terms) =
            self.vocabulary.function(node, |term, types| self.term(term, types))?;
        Ok(Expression::Function(function, terms.into_vec()))
    }
}

/// Joins the operands in a balanced tree, so that a long sum is not a deep one.
fn combine(operator: Operator, mut operands: Vec<Expression>) -> Option<Expression> {
    if operands.len() < 2 {
        return operands.pop();
    }
    let later = operands.split_off(operands.len().div_ceil(2));
    Some(match (combine(operator, operands)?, combine(operator, later)?) {
        (Expression::Number(left), Expression::Number(right)) => {
            Expression::Number(operator.apply(left, right)?)
        }
        (left, right) => Expression::Binary(operator, Box::new(left), Box::new(right)),
    })
}
