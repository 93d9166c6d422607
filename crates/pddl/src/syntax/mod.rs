//! Located s-expressions.
//!
//! A [`Document`] stores its tree flat, in reading order, at eight bytes a word or list; a name is
//! a slice of the text. A [`Node`] is a cursor into it, and makes the messages about its place.

mod brackets;
mod node;
mod tokens;

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::ops::Range;

pub(crate) use node::{Items, Node};
pub(crate) use tokens::{Token, Tokens};

use crate::{Diagnostic, Error, MAX_FILE_BYTES, MAX_NESTING, MAX_WARNINGS, Severity, Source};

/// A file with balanced brackets, and the warnings about it so far.
pub(crate) struct Document<'a> {
    source: &'a Source,
    /// The text in lower case.
    folded: Cow<'a, str>,
    entries: Vec<Entry>,
    warnings: RefCell<Vec<Diagnostic>>,
    warnings_left_out: Cell<usize>,
}

#[derive(Clone, Copy)]
struct Entry {
    /// The offset of the word, or of the list's opening bracket.
    start: u32,
    /// For a word, the offset of its end. For a list, the index of the entry after all it holds.
    end: u32,
}

impl<'a> Document<'a> {
    pub fn parse(source: &'a Source) -> Result<Self, Error> {
        if source.text.len() > MAX_FILE_BYTES {
            let message =
                format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20);
            return Err(invalid(source, 0..0, message));
        }
        let folded = tokens::fold(source.text_after_byte_order_mark());
        let mut entries: Vec<Entry> = Vec::new();
        let mut open: Vec<usize> = Vec::new();
        let mut stray = None;
        for (token, span) in Tokens::new(&folded) {
            let entry = Entry { start: span.start as u32, end: span.end as u32 };
            match token {
                Token::Word => entries.push(entry),
                Token::Open if open.len() == MAX_NESTING => {
                    let message = format!("brackets nest deeper than the limit of {MAX_NESTING}");
                    return Err(invalid(source, span, message));
                }
                Token::Open => {
                    open.push(entries.len());
                    entries.push(entry);
                }
                Token::Close => match open.pop() {
                    Some(list) => entries[list].end = entries.len() as u32,
                    None => {
                        stray = Some(span);
                        break;
                    }
                },
                Token::Control => return Err(control_character(source, span.start)),
            }
        }
        for &list in &open {
            entries[list].end = entries.len() as u32;
        }
        let (warnings, warnings_left_out) = Default::default();
        let document = Self { source, folded, entries, warnings, warnings_left_out };
        match (stray, open.last()) {
            (Some(span), _) => Err(brackets::stray(&document, span)),
            (None, Some(&innermost)) => Err(brackets::unclosed(&document, innermost)),
            (None, None) => Ok(document),
        }
    }

    /// What stands outside all brackets.
    pub fn items(&self) -> Items<'_> {
        Items::new(self, 0..self.entries.len())
    }

    /// An error about the file as a whole.
    pub fn invalid(&self, message: impl Display) -> Error {
        invalid(self.source, 0..0, message)
    }

    /// The warnings, in the order of the text.
    pub fn take_warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = self.warnings.take();
        warnings.sort_by_key(|warning| (warning.line, warning.column));
        if let (Some(last), left_out @ 1..) = (warnings.last_mut(), self.warnings_left_out.get()) {
            last.help = Some(format!("further warnings are not shown ({left_out} more)"));
        }
        warnings
    }

    fn warn(&self, span: Range<usize>, message: impl Display) {
        let mut warnings = self.warnings.borrow_mut();
        if warnings.len() < MAX_WARNINGS {
            warnings.push(Diagnostic::new(Severity::Warning, self.source, span, message));
        } else {
            self.warnings_left_out.update(|count| count + 1);
        }
    }
}

fn invalid(source: &Source, span: Range<usize>, message: impl Display) -> Error {
    Error::Invalid(Box::new(Diagnostic::new(Severity::Error, source, span, message)))
}

fn control_character(source: &Source, start: usize) -> Error {
    let end = source.text_after_byte_order_mark().ceil_char_boundary(start + 1);
    invalid(source, start..end, "a control character outside a comment")
        .with_help("is this a text file?".to_owned())
}
