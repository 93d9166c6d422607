//! Text to brackets and words.

use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Open,
    Close,
    Word,
    /// A control character outside a comment.
    Control,
}

/// The tokens of a text, with their spans.
pub(crate) struct Tokens<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { bytes: text.as_bytes(), position: 0 }
    }

    #[inline]
    fn skip_while(&mut self, skipped: impl Fn(u8) -> bool) {
        let rest = &self.bytes[self.position..];
        self.position += rest.iter().position(|&byte| !skipped(byte)).unwrap_or(rest.len());
    }
}

/// DOS editors end a file with this.
const END_OF_FILE_MARK: u8 = 0x1a;

/// The bytes that continue a word. A question mark starts a new one: `(at?x)` has two.
const CONTINUES_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = b'!' as usize;
    while byte < table.len() {
        table[byte] = !matches!(byte as u8, b'(' | b')' | b';' | b'?' | 0x7f);
        byte += 1;
    }
    table
};

impl Iterator for Tokens<'_> {
    type Item = (Token, Range<usize>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let start = self.position;
            let byte = *self.bytes.get(start)?;
            self.position += 1;
            let token = match byte {
                b' ' | b'\t'..=b'\r' | END_OF_FILE_MARK => continue,
                b';' => {
                    self.skip_while(|byte| byte != b'\n' && byte != b'\r');
                    continue;
                }
                b'(' => Token::Open,
                b')' => Token::Close,
                _ if byte.is_ascii_control() => Token::Control,
                _ => {
                    self.skip_while(|byte| CONTINUES_WORD[usize::from(byte)]);
                    Token::Word
                }
            };
            return Some((token, start..self.position));
        }
    }
}

/// `text` in lower case and with only ASCII spaces and controls. Every character keeps its offset.
pub(super) fn fold(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        // Not `any`: without the early exit, the loop is vectorised.
        let has_capitals = text.bytes().fold(false, |seen, byte| seen | byte.is_ascii_uppercase());
        return if has_capitals { text.to_ascii_lowercase().into() } else { text.into() };
    }
    let mut folded = String::with_capacity(text.len());
    for character in text.chars() {
        let width = character.len_utf8();
        if character.is_ascii() {
            folded.push(character.to_ascii_lowercase());
        } else if character.is_whitespace() || character == '\u{feff}' {
            folded.extend(std::iter::repeat_n(' ', width));
        } else if character.is_control() {
            folded.extend(std::iter::repeat_n('\0', width));
        } else {
            let lower = character.to_lowercase().next();
            folded.push(lower.filter(|lower| lower.len_utf8() == width).unwrap_or(character));
        }
    }
    folded.into()
}
