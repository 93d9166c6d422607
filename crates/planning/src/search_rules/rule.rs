//! A control rule for search.

use itertools::Itertools;
use pddl::{Atom, Domain};
use utility::Record;

use crate::search::StepPattern;
use crate::wording::Wording;
use crate::{Content, Item, Kind, Knowledge};

/// What a rule says of a move. Where rules disagree, the later verdict in this list holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    /// Try it first.
    Prefer,
    /// Try only it, and the other moves that are selected.
    Select,
    /// Do not try it.
    Reject,
}

/// A verdict on the moves that fit a step, while a goal is open and some facts hold.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SearchRule {
    /// What it says.
    pub verdict: Verdict,
    /// The step that it is about, then the steps that explain it, which also give the variables
    /// their types.
    pub steps: Vec<StepPattern>,
    /// A goal that must be yet to achieve.
    pub goal: Atom,
    /// What must be true, beside the step's own precondition.
    pub conditions: Vec<Atom>,
    /// How many solutions taught it.
    pub examples: i64,
}

impl Content for SearchRule {
    const KIND: Kind = Kind::Rules;
    const NOUN: &'static str = "search-rule";
    const ATTENTION: usize = 64;
    const CAPACITY: usize = 256;

    fn list(knowledge: &Knowledge) -> &Vec<Item<Self>> {
        &knowledge.search_rules
    }

    fn list_mut(knowledge: &mut Knowledge) -> &mut Vec<Item<Self>> {
        &mut knowledge.search_rules
    }

    fn describe(&self, domain: &Domain) -> String {
        let mut wording = Wording::new(domain);
        let mut steps = self.steps.iter().map(|it| wording.step(it.action, &it.terms));
        let (step, chain) = (steps.next().unwrap_or_default(), steps.join(" "));
        let (verb, reason) = match self.verdict {
            Verdict::Prefer => ("prefer", "it leads there by"),
            Verdict::Select => ("select", "it leads there by"),
            Verdict::Reject => ("reject", "it cuts off the way there by"),
        };
        let mut text = format!("{verb} {step} while {} is an open goal", wording.atom(&self.goal));
        if !self.conditions.is_empty() {
            let conditions = self.conditions.iter().map(|it| wording.atom(it)).join(" ");
            text += &format!("\n  if {conditions}");
        }
        if !chain.is_empty() {
            text += &format!("\n  because {reason} {chain}");
        }
        text
    }

    fn priority(&self, record: &Record) -> i64 {
        self.examples.saturating_add(record.used)
    }
}
