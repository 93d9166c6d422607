//! Cursors into a document.

use std::fmt::{self, Display};
use std::ops::Range;

use itertools::Itertools;

use super::Document;
use crate::diagnostic::{line_number, shortened};
use crate::print::wrong_arity;
use crate::{Diagnostic, Error, Severity};

/// A word or a list. It displays as its token: the word, or the list's opening bracket.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    document: &'a Document<'a>,
    index: u32,
    /// The token's offsets in the text.
    start: u32,
    end: u32,
}

impl<'a> Node<'a> {
    #[inline]
    pub(super) fn new(document: &'a Document<'a>, index: usize) -> Self {
        let entry = document.entries[index];
        let node = Self { document, index: index as u32, start: entry.start, end: entry.end };
        if node.is_list() { Self { end: node.start + 1, ..node } } else { node }
    }

    #[inline]
    pub fn is_list(self) -> bool {
        self.document.folded.as_bytes()[self.start as usize] == b'('
    }

    /// The token, in lower case.
    #[inline]
    pub fn text(self) -> &'a str {
        &self.document.folded[self.span()]
    }

    /// What a list holds. A word holds nothing.
    #[inline]
    pub fn items(self) -> Items<'a> {
        let index = self.index as usize;
        let end =
            if self.is_list() { self.document.entries[index].end as usize } else { index + 1 };
        Items::new(self.document, index + 1..end)
    }

    /// The first token of a list; empty for a word or an empty list.
    pub fn head(self) -> &'a str {
        self.items().next().map_or("", Node::text)
    }

    /// The items of a list, where `what` is expected.
    pub fn list(self, what: &str) -> Result<Items<'a>, Error> {
        if self.is_list() { Ok(self.items()) } else { Err(self.expected(what)) }
    }

    /// The first item of a list and the others, where `what` is expected.
    #[inline]
    pub fn form(self, what: &str) -> Result<(Node<'a>, Items<'a>), Error> {
        let mut items = self.items();
        let head = items.next().ok_or_else(|| self.expected(what))?;
        Ok((head, items))
    }

    /// A word that is neither a variable nor a keyword, where `what` is expected.
    pub fn name(self, what: &str) -> Result<&'a str, Error> {
        let text = self.text();
        if text.starts_with(['(', '?', ':']) { Err(self.expected(what)) } else { Ok(text) }
    }

    pub fn number(self) -> Option<f64> {
        self.text().parse().ok().filter(|number: &f64| number.is_finite())
    }

    /// A word without its first character, which must be ASCII.
    pub fn without_prefix(self) -> Self {
        Self { start: self.start + 1, ..self }
    }

    pub fn line(self) -> usize {
        line_number(&self.document.folded, self.start as usize)
    }

    pub fn is_on_line_of(self, earlier: Node) -> bool {
        !self.document.folded[earlier.start as usize..self.start as usize].contains(['\n', '\r'])
    }

    pub fn invalid(self, message: impl Display) -> Error {
        super::invalid(self.document.source, self.span(), message)
    }

    pub fn expected(self, what: &str) -> Error {
        match (self.is_list(), self.items().next()) {
            (true, None) => self.invalid(format!("expected {what}, found `()`")),
            (true, Some(head)) => self.invalid(format!("expected {what}, found `({head}`")),
            (false, _) => self.invalid(format!("expected {what}, found `{self}`")),
        }
    }

    /// Refuses a feature, named in the plural.
    pub fn unsupported(self, feature: &str) -> Error {
        let message = format!("{feature} are not supported");
        let diagnostic =
            Diagnostic::new(Severity::Error, self.document.source, self.span(), message);
        Error::Unsupported(Box::new(diagnostic))
    }

    pub fn warn(self, message: impl Display) {
        self.document.warn(self.span(), message);
    }

    fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl Display for Node<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&shortened(&self.document.source.text_after_byte_order_mark()[self.span()]))
    }
}

/// The remaining items of a list.
#[derive(Clone)]
pub(crate) struct Items<'a> {
    document: &'a Document<'a>,
    entries: Range<usize>,
}

impl<'a> Items<'a> {
    pub(super) fn new(document: &'a Document<'a>, entries: Range<usize>) -> Self {
        Self { document, entries }
    }

    pub fn peek(&self) -> Option<Node<'a>> {
        self.clone().next()
    }

    /// The `N` operands of `head`.
    pub fn exactly<const N: usize>(self, head: Node) -> Result<[Node<'a>; N], Error> {
        let found = self.clone().count();
        self.collect_array().ok_or_else(|| head.invalid(wrong_arity(head, N, found)))
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Node<'a>;

    #[inline]
    fn next(&mut self) -> Option<Node<'a>> {
        let node = Node::new(self.document, self.entries.next()?);
        self.entries.start = node.items().entries.end;
        Some(node)
    }
}
