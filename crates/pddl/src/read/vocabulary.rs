//! The declared names, and the check of a predicate's or a function's arguments.

use index_vec::IndexVec;
use smallvec::SmallVec;

use super::formula::CONNECTIVES;
use super::unsupported::refuse_formula;
use crate::names::{Names, did_you_mean, nearest, unknown};
use crate::print::{type_text, wrong_arity};
use crate::syntax::{Items, Node};
use crate::{Domain, Error, FunctionId, Object, ObjectId, PredicateId, Signature, Type, TypeId};

/// All that a formula may name, but for variables.
pub(super) struct Vocabulary<'a> {
    pub domain: &'a Domain,
    pub objects: &'a IndexVec<ObjectId, Object>,
    pub type_names: Names<'a, TypeId>,
    pub object_names: Names<'a, ObjectId>,
    pub predicate_names: Names<'a, PredicateId>,
    pub function_names: Names<'a, FunctionId>,
}

pub(super) fn type_names(types: &IndexVec<TypeId, Type>) -> Names<'_, TypeId> {
    Names::new("type", types, |declared| &declared.name)
}

impl<'a> Vocabulary<'a> {
    pub fn new(domain: &'a Domain, objects: &'a IndexVec<ObjectId, Object>) -> Self {
        Self {
            domain,
            objects,
            type_names: type_names(&domain.types),
            object_names: Names::new("object", objects, |object| &object.name),
            predicate_names: Names::new("predicate", &domain.predicates, |own| &own.name),
            function_names: Names::new("function", &domain.functions, |own| &own.name),
        }
    }

    /// Reads an atom. `argument` gets each argument and the types that it should have.
    pub fn atom<T>(
        &self,
        node: Node,
        argument: impl Fn(Node, &[TypeId]) -> Result<T, Error>,
    ) -> Result<(PredicateId, SmallVec<[T; 4]>), Error> {
        let (head, operands) = node.form("an atom such as `(at ?x)`")?;
        let Some(predicate) = self.predicate_names.get(head.text()) else {
            refuse_formula(head, operands)?;
            return Err(self.unknown_predicate(head));
        };
        match arguments(head, &self.domain.predicates[predicate], operands.clone(), argument) {
            Ok(arguments) => Ok((predicate, arguments)),
            Err(error) => refuse_formula(head, operands).and(Err(error)),
        }
    }

    /// Reads a function with its arguments. One without arguments needs no brackets.
    pub fn function<T>(
        &self,
        node: Node,
        argument: impl Fn(Node, &[TypeId]) -> Result<T, Error>,
    ) -> Result<(FunctionId, SmallVec<[T; 4]>), Error> {
        let mut operands = node.items();
        let head = operands.next().unwrap_or(node);
        let function = self.function_names.resolve(head)?;
        Ok((function, arguments(head, &self.domain.functions[function], operands, argument)?))
    }

    /// The object at `node`. One of another type than `expected` still has a meaning.
    #[inline]
    pub fn object(&self, node: Node, expected: &[TypeId]) -> Result<ObjectId, Error> {
        let object = self.object_names.resolve(node)?;
        if !self.domain.is_of_type(&self.objects[object], expected) {
            self.warn_of_type(node, &self.objects[object].types, expected);
        }
        Ok(object)
    }

    pub fn warn_of_type(&self, node: Node, found: &[TypeId], expected: &[TypeId]) {
        let (found, expected) = (type_text(self.domain, found), type_text(self.domain, expected));
        node.warn(format_args!("`{node}` has type `{found}`, but `{expected}` is expected here"));
    }

    fn unknown_predicate(&self, head: Node) -> Error {
        if CONNECTIVES.contains(&head.text()) {
            return head.invalid(format!("`{head}` is not allowed here"));
        }
        let error = unknown("predicate", head, []);
        if head.is_list() {
            return error.with_help("is an `and` missing?".to_owned());
        }
        let guess = self.predicate_names.nearest(head.text());
        error.with_help(guess.or_else(|| nearest(head.text(), CONNECTIVES)).map(did_you_mean))
    }
}

fn arguments<T>(
    head: Node,
    signature: &Signature,
    mut operands: Items,
    argument: impl Fn(Node, &[TypeId]) -> Result<T, Error>,
) -> Result<SmallVec<[T; 4]>, Error> {
    let mut arguments = SmallVec::new();
    for (parameter, operand) in signature.parameters.iter().zip(&mut operands) {
        arguments.push(argument(operand, &parameter.types)?);
    }
    let (expected, found) = (signature.parameters.len(), arguments.len() + operands.count());
    if found != expected {
        return Err(head.invalid(wrong_arity(head, expected, found)));
    }
    Ok(arguments)
}
