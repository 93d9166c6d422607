//! The text of a file, and what kind of file it is.

use crate::syntax::{Token, Tokens};

/// The decoded text of a file.
#[derive(Clone, Debug)]
pub struct Source {
    /// What messages call it.
    pub name: String,
    /// It may start with a byte order mark, and its lines may end in LF, CRLF or CR.
    pub text: String,
}

impl Source {
    /// A source that messages call `name`.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    pub(crate) fn text_after_byte_order_mark(&self) -> &str {
        self.text.trim_start_matches('\u{feff}')
    }
}

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// It starts with `(define (domain`.
    Domain,
    /// It starts with `(define (problem`.
    Problem,
    /// Anything else.
    Plan,
}

/// Enough to see past a Lisp `(in-package "pddl")`.
const TOKENS_SNIFFED: usize = 12;

/// Tells what a file holds from its first tokens, without checking the rest.
pub fn sniff(source: &Source) -> FileKind {
    let text = source.text_after_byte_order_mark();
    // No plan nests its brackets, so a misspelt `define` is still sent to the right reader.
    let mut depth = 0;
    for (token, span) in Tokens::new(text).take(TOKENS_SNIFFED) {
        let is = |word: &str| text[span.clone()].eq_ignore_ascii_case(word);
        match token {
            Token::Open => depth += 1,
            Token::Close => depth -= 1,
            _ if depth == 2 && is("domain") => return FileKind::Domain,
            _ if depth == 2 && is("problem") => return FileKind::Problem,
            _ => {}
        }
    }
    FileKind::Plan
}
