//! The frame that domains and problems share: `(define (KIND NAME) SECTION ...)`.

use super::unsupported::refuse_keyword;
use crate::Error;
use crate::names::{did_you_mean, nearest, unknown};
use crate::syntax::{Document, Items, Node};

const REQUIREMENTS: &str = ":strips :typing :negative-preconditions :disjunctive-preconditions \
    :equality :existential-preconditions :universal-preconditions :quantified-preconditions \
    :conditional-effects :adl :derived-predicates :domain-axioms :action-costs :fluents \
    :numeric-fluents :object-fluents :durative-actions :duration-inequalities :continuous-effects \
    :timed-initial-literals :preferences :constraints :time";

/// A file's sections, which may come in any order and more than once.
pub(super) struct Definition<'a> {
    pub name: Node<'a>,
    sections: Vec<(Node<'a>, Items<'a>)>,
}

impl<'a> Definition<'a> {
    /// Reads the definition of a `kind` of thing, whose sections start with one of `keywords`.
    pub fn read(document: &'a Document, kind: &str, keywords: &[&str]) -> Result<Self, Error> {
        let (name, items) = frame(document, kind)?;
        let mut sections = Vec::new();
        for section in items {
            let (keyword, body) = section.form("a section")?;
            match keyword.text() {
                ":requirements" => body.for_each(check_requirement),
                ":constraints" if body.clone().all(is_empty_formula) => {}
                known if keywords.contains(&known) => sections.push((keyword, body)),
                _ => {
                    refuse_keyword(keyword)?;
                    let known = keywords.iter().copied().chain([":requirements"]);
                    return Err(unknown("section", keyword, known));
                }
            }
        }
        Ok(Self { name, sections })
    }

    /// The keyword and the body of each section that starts with `keyword`.
    pub fn sections(&self, keyword: &str) -> impl Iterator<Item = (Node<'a>, Items<'a>)> {
        self.sections.iter().filter(move |(own, _)| own.text() == keyword).cloned()
    }

    /// The body of each section that starts with `keyword`.
    pub fn bodies(&self, keyword: &str) -> impl Iterator<Item = Items<'a>> {
        self.sections(keyword).map(|(_, body)| body)
    }
}

/// The name and the sections.
fn frame<'a>(document: &'a Document, kind: &str) -> Result<(Node<'a>, Items<'a>), Error> {
    // The first competition's files were Lisp source.
    let mut outermost = document.items().filter(|item| item.head() != "in-package");
    let expected = format!("`(define ({kind} NAME) ...)`");
    let Some(define) = outermost.next() else {
        return Err(document.invalid(format!("expected {expected}, found an empty file")));
    };
    let mut items = define.items();
    let (Some("define"), Some(title)) = (items.next().map(Node::text), items.next()) else {
        return Err(define.expected(&expected));
    };
    let (found, mut names) = title.form(&format!("`({kind} NAME)`"))?;
    if found.text() != kind {
        return Err(title.expected(&format!("`({kind} NAME)`")));
    }
    let (Some(name), None) = (names.next(), names.next()) else {
        return Err(found.invalid(format!("a {kind} has one name")));
    };
    name.name("a name")?;
    match outermost.next() {
        Some(extra) => Err(extra.expected(&format!("the file to end after the {kind}"))),
        None => Ok((name, items)),
    }
}

fn check_requirement(requirement: Node) {
    let known = REQUIREMENTS.split(' ');
    if !known.clone().any(|known| known == requirement.text()) {
        let guess = nearest(requirement.text(), known).map(did_you_mean);
        let guess = guess.as_deref().unwrap_or("it is ignored");
        requirement.warn(format_args!("unknown requirement `{requirement}`; {guess}"));
    }
}

fn is_empty_formula(formula: Node) -> bool {
    formula.is_list() && formula.items().all(|item| item.text() == "and")
}
