//! Objects, predicates and functions.

use std::collections::hash_map::Entry;

use index_vec::{Idx, IndexVec};
use rustc_hash::FxHashMap;

use super::TOTAL_COST;
use super::formula::CONNECTIVES;
use super::typed_list::{groups, variables};
use super::unsupported::{OBJECT_FLUENTS, refuse_keyword};
use crate::names::Names;
use crate::syntax::{Items, Node};
use crate::{Error, FunctionId, Object, ObjectId, PredicateId, Signature, TypeId, Types};

/// The `constants`, then the objects that `sections` declare.
pub(super) fn read_objects<'a>(
    constants: &'a [Object],
    sections: impl Iterator<Item = Items<'a>>,
    type_names: &Names<TypeId>,
) -> Result<IndexVec<ObjectId, Object>, Error> {
    let mut objects = IndexVec::from_vec(constants.to_vec());
    let names = constants.iter().map(|constant| constant.name.as_str());
    let mut ids: FxHashMap<&str, ObjectId> = names.zip(objects.indices()).collect();
    for section in sections {
        for group in groups(section)? {
            let types = group.resolve_types(type_names)?;
            ids.reserve(group.members.len());
            for member in group.members {
                let name = member.name("an object")?;
                match ids.entry(name) {
                    Entry::Vacant(entry) => {
                        entry.insert(
                            objects.push(Object { name: name.into(), types: types.clone() }),
                        );
                    }
                    Entry::Occupied(entry) => {
                        warn_of_repeat(member);
                        unite(&mut objects[*entry.get()].types, &types);
                    }
                }
            }
        }
    }
    Ok(objects)
}

/// The `declared` predicates, then those that only appear among the `heads` of axioms.
pub(super) fn read_predicates<'a>(
    declared: impl Iterator<Item = Node<'a>>,
    heads: impl Iterator<Item = Node<'a>>,
    type_names: &Names<TypeId>,
) -> Result<IndexVec<PredicateId, Signature>, Error> {
    let mut predicates = Signatures::new();
    for declaration in declared {
        let (name, parameters) = declaration.form("a predicate such as `(at ?x)`")?;
        if name.text() == "=" {
            name.warn("`=` is built in, so its declaration is ignored");
        } else {
            predicates.declare(name, parameters, type_names)?;
        }
    }
    for head in heads {
        let (name, parameters) = head.form("a predicate such as `(at ?x)`")?;
        if !predicates.ids.contains_key(name.text()) {
            name.warn(format_args!("the derived predicate `{name}` is not in `:predicates`"));
            predicates.declare(name, parameters, type_names)?;
        }
    }
    Ok(predicates.signatures)
}

pub(super) fn read_functions<'a>(
    sections: impl Iterator<Item = Items<'a>>,
    type_names: &Names<TypeId>,
) -> Result<IndexVec<FunctionId, Signature>, Error> {
    let mut functions = Signatures::new();
    for section in sections {
        for group in groups(section)? {
            let is_numeric = |name: &&Node| matches!(name.text(), "number" | "int" | "float");
            if let Some(&other) = group.types.iter().find(|name| !is_numeric(name)) {
                type_names.resolve(other)?;
                return Err(other.unsupported(OBJECT_FLUENTS));
            }
            for declaration in group.members {
                let (name, parameters) = declaration.form("a function such as `(toll ?x)`")?;
                match name.text() {
                    TOTAL_COST if parameters.peek().is_none() => {}
                    TOTAL_COST => return Err(name.invalid("`total-cost` takes no arguments")),
                    _ => functions.declare(name, parameters, type_names)?,
                }
            }
        }
    }
    Ok(functions.signatures)
}

struct Signatures<'a, Id: Idx> {
    ids: FxHashMap<&'a str, Id>,
    signatures: IndexVec<Id, Signature>,
}

impl<'a, Id: Idx> Signatures<'a, Id> {
    fn new() -> Self {
        Self { ids: FxHashMap::default(), signatures: IndexVec::new() }
    }

    fn declare(&mut self, name: Node<'a>, list: Items, types: &Names<TypeId>) -> Result<(), Error> {
        refuse_keyword(name)?;
        let text = name.name("a name")?;
        if CONNECTIVES.contains(&text) {
            return Err(name.invalid(format!("`{name}` is a word of PDDL, and cannot be declared")));
        }
        let parameters: Vec<_> = variables(list, types)?.into_iter().map(|(_, own)| own).collect();
        let Some(&id) = self.ids.get(text) else {
            self.ids
                .insert(text, self.signatures.push(Signature { name: text.into(), parameters }));
            return Ok(());
        };
        let earlier = &mut self.signatures[id].parameters;
        if earlier.len() != parameters.len() {
            let message = format!("`{name}` is declared again with another number of parameters");
            return Err(name.invalid(message));
        }
        warn_of_repeat(name);
        for (earlier, later) in earlier.iter_mut().zip(&parameters) {
            unite(&mut earlier.types, &later.types);
        }
        Ok(())
    }
}

fn warn_of_repeat(name: Node) {
    name.warn(format_args!("`{name}` is declared again; it keeps the types of each declaration"));
}

fn unite(types: &mut Types, others: &Types) {
    types.extend_from_slice(others);
    types.sort_unstable();
    types.dedup();
}
