//! Finds where a bracket is missing or extra.
//!
//! The imbalance shows only at the end of the file, which is no help. The mistake is usually just
//! before the first thing that stands at a depth where PDDL never puts it.

use std::ops::Range;

use super::{Document, Node};
use crate::Error;

/// The heads of lists that may hold lists, besides keywords.
const CONNECTIVES: &str = "define and or not imply exists forall when preference \
    increase decrease assign scale-up scale-down = < <= > >= + - * /";

/// The error for a file that ends inside the list at index `innermost`.
pub(super) fn unclosed(document: &Document, innermost: usize) -> Error {
    let (list, help) = match document.items().find_map(|list| overfull(list, 0)) {
        Some((list, item)) => {
            (list, format!("close it before line {}'s {}", item.line(), quoted(item)))
        }
        None => (Node::new(document, innermost), "the file ends before its `)`".to_owned()),
    };
    list.invalid(format!("{} is never closed", quoted(list))).with_help(help)
}

/// The error for a `)` at `span` that closes nothing.
pub(super) fn stray(document: &Document, span: Range<usize>) -> Error {
    let mut outermost = document.items().skip_while(|list| list.head() != "define");
    let sections = outermost.next().into_iter().flat_map(|define| define.items().skip(2));
    match sections.filter(|section| !is_keyword(section.head())).chain(outermost).next() {
        Some(item) => item.invalid(format!("there is a `)` too many before {}", quoted(item))),
        None => super::invalid(document.source, span, "this `)` closes nothing"),
    }
}

/// The first list that holds an item which cannot be its own, and that item.
fn overfull(list: Node<'_>, depth: usize) -> Option<(Node<'_>, Node<'_>)> {
    let head = list.head();
    let is_timed = list.items().nth(1).is_some_and(|word| {
        matches!((head, word.text()), ("at", "start" | "end") | ("over", "all"))
    });
    let holds_lists =
        is_keyword(head) || is_timed || CONNECTIVES.split(' ').any(|word| word == head);
    list.items().enumerate().skip(1).find_map(|(position, item)| {
        let is_misplaced = if is_keyword(item.head()) {
            depth > 0
        } else if item.is_list() {
            (!holds_lists && item.head() != "either") || (head == "not" && position > 1)
        } else {
            is_keyword(item.text()) && depth > 1
        };
        if is_misplaced { Some((list, item)) } else { overfull(item, depth + 1) }
    })
}

fn is_keyword(word: &str) -> bool {
    word.starts_with(':')
}

fn quoted(node: Node) -> String {
    node.items().next().map_or_else(|| format!("`{node}`"), |head| format!("`({head}`"))
}
