//! Looking names up, and guessing what an unknown one was meant to be.

use index_vec::{Idx, IndexVec};
use rustc_hash::FxHashMap;

use crate::Error;
use crate::diagnostic::shortened;
use crate::syntax::Node;

/// The declared names of one kind.
pub(crate) struct Names<'a, Id> {
    kind: &'static str,
    ids: FxHashMap<&'a str, Id>,
}

impl<'a, Id: Idx> Names<'a, Id> {
    pub fn new<T>(
        kind: &'static str,
        declared: &'a IndexVec<Id, T>,
        name: impl Fn(&'a T) -> &'a String,
    ) -> Self {
        let ids = declared.iter_enumerated().map(|(id, item)| (name(item).as_str(), id));
        Self { kind, ids: ids.collect() }
    }

    pub fn get(&self, name: &str) -> Option<Id> {
        self.ids.get(name).copied()
    }

    pub fn nearest(&self, name: &str) -> Option<&'a str> {
        nearest(name, self.ids.keys().copied())
    }

    /// What the word at `node` names.
    pub fn resolve(&self, node: Node) -> Result<Id, Error> {
        self.get(node.text()).ok_or_else(|| unknown(self.kind, node, self.ids.keys().copied()))
    }
}

/// The error for a `node` that is none of the `known` names of a `kind`.
pub(crate) fn unknown<'a>(
    kind: &str,
    node: Node,
    known: impl IntoIterator<Item = &'a str>,
) -> Error {
    if node.is_list() {
        return node.invalid(format!("expected the {kind}'s name, found a list"));
    }
    let help = nearest(node.text(), known).map(did_you_mean);
    node.invalid(format!("unknown {kind} `{node}`")).with_help(help)
}

pub(crate) fn did_you_mean(name: &str) -> String {
    format!("did you mean `{}`?", shortened(name))
}

/// Edit distance is quadratic, and nobody types a name longer than this.
const LONGEST_TYPED_NAME: usize = 100;

/// The known name fewest edits away, if a slip of the hand could explain the difference.
pub(crate) fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if name.len() > LONGEST_TYPED_NAME {
        return None;
    }
    let most_edits = ((name.len() + 1) / 3).max(1);
    known
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= most_edits)
        .map(|candidate| (strsim::osa_distance(name, candidate), candidate))
        .min()
        .filter(|&(edits, _)| edits <= most_edits)
        .map(|(_, candidate)| candidate)
}
