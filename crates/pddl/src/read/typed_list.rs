//! Lists such as `a b - t c - (either u v) d`.

use smallvec::{SmallVec, smallvec};

use crate::names::Names;
use crate::syntax::{Items, Node};
use crate::{Domain, Error, TypeId, Types, Variable};

/// Items, and the names of the types that follow them. The last group may have none.
pub(super) struct Group<'a> {
    pub members: Vec<Node<'a>>,
    pub types: SmallVec<[Node<'a>; 1]>,
}

impl Group<'_> {
    pub fn resolve_types(&self, names: &Names<TypeId>) -> Result<Types, Error> {
        if self.types.is_empty() {
            return Ok(smallvec![Domain::OBJECT]);
        }
        let mut types = Types::new();
        for &name in &self.types {
            types.push(names.resolve(name)?);
        }
        types.sort_unstable();
        types.dedup();
        Ok(types)
    }
}

pub(super) fn groups(mut items: Items<'_>) -> Result<Vec<Group<'_>>, Error> {
    let mut groups = Vec::new();
    let mut members = Vec::new();
    while let Some(item) = items.next() {
        let types = match item.text() {
            "-" => items.next().ok_or_else(|| item.invalid("expected a type after `-`"))?,
            joined if joined.starts_with('-') => item.without_prefix(),
            _ => {
                members.push(item);
                continue;
            }
        };
        groups.push(Group { members: std::mem::take(&mut members), types: type_names(types)? });
    }
    if !members.is_empty() {
        groups.push(Group { members, types: SmallVec::new() });
    }
    Ok(groups)
}

fn type_names(node: Node<'_>) -> Result<SmallVec<[Node<'_>; 1]>, Error> {
    let names: SmallVec<[Node; 1]> = match node.head() {
        "either" => node.items().skip(1).collect(),
        _ => smallvec![node],
    };
    if names.is_empty() {
        return Err(node.invalid("`either` needs at least one type"));
    }
    for name in &names {
        name.name("a type")?;
    }
    Ok(names)
}

/// The variables of a typed list, each with its place.
pub(super) fn variables<'a>(
    items: Items<'a>,
    type_names: &Names<TypeId>,
) -> Result<Vec<(Node<'a>, Variable)>, Error> {
    let mut variables = Vec::new();
    for group in groups(items)? {
        let types = group.resolve_types(type_names)?;
        for member in group.members {
            let name = member.text().strip_prefix('?').filter(|name| !name.is_empty());
            let name = name.ok_or_else(|| member.expected("a variable such as `?x`"))?;
            variables.push((member, Variable { name: name.to_owned(), types: types.clone() }));
        }
    }
    Ok(variables)
}
