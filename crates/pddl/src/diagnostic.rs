//! Messages that point at a place in a file.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::Source;

/// Why a file was not read.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The file is wrong, or is beyond a limit.
    #[error("{0}")]
    Invalid(Box<Diagnostic>),
    /// The file may be right, but uses a part of PDDL that is not read.
    #[error("{0}")]
    Unsupported(Box<Diagnostic>),
}

impl Error {
    /// What is wrong, and where.
    pub fn diagnostic(&self) -> &Diagnostic {
        let (Self::Invalid(diagnostic) | Self::Unsupported(diagnostic)) = self;
        diagnostic
    }

    pub(crate) fn with_help(mut self, help: impl Into<Option<String>>) -> Self {
        let (Self::Invalid(diagnostic) | Self::Unsupported(diagnostic)) = &mut self;
        diagnostic.help = help.into();
        self
    }
}

/// Whether reading went on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// It stopped.
    Error,
    /// It went on.
    Warning,
}

/// A message about one token.
///
/// It displays as `error: ...` or `warning: ...`, above the source line with the token underlined.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// Whether reading went on.
    pub severity: Severity,
    /// The source's name.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
    /// As it is written, but cut if it is very long.
    pub token: String,
    /// What is wrong.
    pub message: String,
    /// The way out, if one is known.
    pub help: Option<String>,
    /// What is shown of the line before the token.
    before: String,
    /// What is shown of the line after the token.
    after: String,
}

/// How many characters are shown of a token and on each side of it. A whole file may be one line.
const CHARACTERS_SHOWN: usize = 60;

const LINE_ENDS: [char; 2] = ['\n', '\r'];

impl Diagnostic {
    /// `span` counts bytes from after the byte order mark.
    pub(crate) fn new(
        severity: Severity,
        source: &Source,
        span: Range<usize>,
        message: impl fmt::Display,
    ) -> Self {
        let text = source.text_after_byte_order_mark();
        let (earlier, later) = (&text[..span.start], &text[span.end..]);
        let before = earlier.rsplit(LINE_ENDS).next().unwrap_or_default();
        let after = later.split(LINE_ENDS).next().unwrap_or_default();
        Self {
            severity,
            file: printable(&source.name),
            line: line_number(text, span.start),
            column: before.chars().count() + 1,
            token: shortened(&text[span]),
            message: message.to_string(),
            help: None,
            before: match before.char_indices().nth_back(CHARACTERS_SHOWN) {
                Some((cut, _)) => format!("...{}", printable(&before[cut..])),
                None => printable(before),
            },
            after: shortened(after),
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let token = self.before.len()..self.before.len() + self.token.len();
        let snippet = Snippet::source(format!("{}{}{}", self.before, self.token, self.after))
            .line_start(self.line)
            .annotation(AnnotationKind::Primary.span(token));
        let report = level
            .primary_title(&self.message)
            .element(snippet)
            .elements(self.help.iter().map(|help| Level::HELP.message(help)));
        let rendered = Renderer::plain().render(&[report]);
        // The snippet cannot give the place: it would count columns from where the line was cut.
        let (title, excerpt) = rendered.split_once('\n').unwrap_or((&rendered, ""));
        let Self { file, line, column, .. } = self;
        let gutter = " ".repeat(line.to_string().len());
        write!(out, "{title}\n{gutter}--> {file}:{line}:{column}\n{excerpt}")
    }
}

pub(crate) fn line_number(text: &str, offset: usize) -> usize {
    let earlier = &text[..offset];
    1 + earlier.matches(LINE_ENDS).count() - earlier.matches("\r\n").count()
}

/// The start of `text`, fit for a message.
pub(crate) fn shortened(text: &str) -> String {
    match text.char_indices().nth(CHARACTERS_SHOWN) {
        Some((cut, _)) => format!("{}...", printable(&text[..cut])),
        None => printable(text),
    }
}

/// `text` without the characters that a terminal would obey.
fn printable(text: &str) -> String {
    let harmless = |character: char| match character {
        _ if character.is_whitespace() => ' ',
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(harmless).collect()
}
