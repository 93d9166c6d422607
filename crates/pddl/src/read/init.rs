//! The initial state, which is nearly all of a large problem.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::expression::is_total_cost;
use super::vocabulary::Vocabulary;
use crate::syntax::Node;
use crate::{Arguments, Change, Error, Expression, Fact, FunctionId, PredicateId};

pub(super) struct Init {
    pub facts: Vec<Fact>,
    pub values: IndexVec<FunctionId, FxHashMap<Arguments, f64>>,
    pub total_cost: Option<f64>,
}

impl Init {
    pub fn read<'a>(
        items: impl Iterator<Item = Node<'a>>,
        vocabulary: &'a Vocabulary<'a>,
    ) -> Result<Self, Error> {
        let domain = vocabulary.domain;
        let mut is_cost = index_vec![false; domain.functions.len()];
        for effect in domain.actions.iter().flat_map(|action| &action.effects) {
            if let Change::Cost(Expression::Function(function, _)) = effect.change {
                is_cost[function] = true;
            }
        }
        let values = index_vec![FxHashMap::default(); domain.functions.len()];
        let mut reader = Reader {
            vocabulary,
            is_derived: domain.derived_predicates(),
            is_cost,
            denied: FxHashMap::default(),
            init: Self { facts: Vec::new(), values, total_cost: None },
        };
        for item in items {
            reader.item(item)?;
        }
        match reader.init.facts.iter().find_map(|fact| reader.denied.get(fact)) {
            Some(denial) => Err(denial.invalid("this fact is also listed as true")),
            None => Ok(reader.init),
        }
    }
}

struct Reader<'a> {
    vocabulary: &'a Vocabulary<'a>,
    is_derived: IndexVec<PredicateId, bool>,
    /// Whether some action costs exactly the function's value.
    is_cost: IndexVec<FunctionId, bool>,
    /// The facts under a `not`, which says nothing new unless it contradicts.
    denied: FxHashMap<Fact, Node<'a>>,
    init: Init,
}

impl<'a> Reader<'a> {
    fn item(&mut self, node: Node<'a>) -> Result<(), Error> {
        let (head, mut operands) = node.form("a fact such as `(at a)`")?;
        match head.text() {
            "and" => operands.try_for_each(|item| self.item(item))?,
            "=" => self.value(operands.exactly(head)?)?,
            "not" => {
                let [atom] = operands.exactly(head)?;
                self.denied.insert(self.fact(atom)?, atom);
            }
            _ => {
                let fact = self.fact(node)?;
                if self.is_derived[fact.predicate] {
                    return Err(
                        head.invalid(format!("`{head}` is derived, so `:init` cannot set it"))
                    );
                }
                self.init.facts.push(fact);
            }
        }
        Ok(())
    }

    fn fact(&self, node: Node) -> Result<Fact, Error> {
        let object = |node: Node, types: &[_]| self.vocabulary.object(node, types);
        let (predicate, arguments) = self.vocabulary.atom(node, object)?;
        Ok(Fact { predicate, arguments })
    }

    fn value(&mut self, [target, number]: [Node; 2]) -> Result<(), Error> {
        let value = number.number().ok_or_else(|| number.expected("a number"))?;
        let (earlier, is_cost) = if is_total_cost(target) {
            (self.init.total_cost.replace(value), true)
        } else {
            let object = |node: Node, types: &[_]| self.vocabulary.object(node, types);
            let (function, arguments) = self.vocabulary.function(target, object)?;
            (self.init.values[function].insert(arguments, value), self.is_cost[function])
        };
        match earlier {
            Some(earlier) if earlier != value => {
                Err(number.invalid(format!("this value was already given as {earlier}")))
            }
            _ if is_cost && value < 0.0 => Err(number.invalid("a cost cannot be negative")),
            _ => Ok(()),
        }
    }
}
