//! The type hierarchy.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::typed_list::groups;
use crate::syntax::{Items, Node};
use crate::{Domain, Error, MAX_SUPERTYPES, Type, TypeId};

/// Reads the `:types` sections. To be named as a parent is to be declared.
pub(super) fn read_types<'a>(
    sections: impl Iterator<Item = Items<'a>>,
) -> Result<IndexVec<TypeId, Type>, Error> {
    let mut hierarchy = Hierarchy {
        ids: FxHashMap::from_iter([("object", Domain::OBJECT)]),
        types: index_vec![Declared { name: "object", parents: Vec::new() }],
    };
    for section in sections {
        for group in groups(section)? {
            for &member in &group.members {
                member.name("a type")?;
                hierarchy.declare(member);
            }
            for &parent in &group.types {
                let parent = hierarchy.declare(parent);
                group.members.iter().for_each(|&member| hierarchy.link(member, parent));
            }
        }
    }
    hierarchy.types.indices().map(|id| hierarchy.close(id)).collect()
}

struct Hierarchy<'a> {
    ids: FxHashMap<&'a str, TypeId>,
    types: IndexVec<TypeId, Declared<'a>>,
}

struct Declared<'a> {
    name: &'a str,
    /// Each parent, with the place where this type was put under it.
    parents: Vec<(TypeId, Node<'a>)>,
}

impl<'a> Hierarchy<'a> {
    fn declare(&mut self, node: Node<'a>) -> TypeId {
        let name = node.text();
        *self.ids.entry(name).or_insert_with(|| self.types.push(Declared { name, parents: vec![] }))
    }

    fn link(&mut self, member: Node<'a>, parent: TypeId) {
        let child = self.declare(member);
        if child != Domain::OBJECT {
            self.types[child].parents.push((parent, member));
        } else if parent != Domain::OBJECT {
            member.warn("`object` is above all types, so its parent is ignored");
        }
    }

    /// The type with all its ancestors. The types on a cycle come out as the same set of objects.
    fn close(&self, id: TypeId) -> Result<Type, Error> {
        let name = self.types[id].name;
        let mut ancestors = vec![id];
        let mut visited = 0;
        while let Some(&ancestor) = ancestors.get(visited) {
            visited += 1;
            for &(parent, place) in &self.types[ancestor].parents {
                if parent == id {
                    place.warn(format_args!("the type `{place}` is declared to be below itself"));
                } else if !ancestors.contains(&parent) {
                    ancestors.push(parent);
                }
                if ancestors.len() > MAX_SUPERTYPES + 1 {
                    let limit =
                        format!("a type has more than the limit of {MAX_SUPERTYPES} above it");
                    return Err(place.invalid(limit));
                }
            }
        }
        if !ancestors.contains(&Domain::OBJECT) {
            ancestors.push(Domain::OBJECT);
        }
        Ok(Type { name: name.to_owned(), ancestors })
    }
}
