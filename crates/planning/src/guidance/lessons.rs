//! What a solution teaches goes into reserve, until a review has measured it.

use std::cmp::Reverse;

use itertools::Itertools;
use utility::Budget;

use crate::macros::lifted_macros;
use crate::search::Trace;
use crate::search_rules::{Verdict, explain};
use crate::{Content, Item, Kind, Kinds, Knowledge, Macro, Options, SearchRule, Standing};

/// The most macros that one solution may add, and the most rules of each verdict.
const MOST_LESSONS: usize = 6;

/// Content that counts the solutions that taught it.
pub trait Taught: Content + 'static {
    fn examples(&mut self) -> &mut i64;

    /// Whether they are the same item, however often each was taught.
    fn is_same(&self, other: &Self) -> bool;

    /// The items of a standing, by priority. None unless their kind is among `kinds`.
    fn ranked(
        knowledge: &Knowledge,
        kinds: Kinds,
        standing: Standing,
    ) -> impl Iterator<Item = &Self> {
        let items = Self::list(knowledge).iter().filter(|_| kinds.contains(Self::KIND));
        let items = items.filter(|item| item.standing == standing);
        items.sorted_by_key(|it| Reverse(it.content.priority(&it.record))).map(|it| &it.content)
    }

    /// Its item. A new one is in reserve, and has no example yet.
    fn item<'a>(&self, knowledge: &'a mut Knowledge, origin: &str) -> &'a mut Item<Self> {
        let list = Self::list_mut(knowledge);
        let place = list.iter().position(|item| item.content.is_same(self)).unwrap_or_else(|| {
            let mut item = Item { standing: Standing::Reserve, ..Item::new(self.clone(), origin) };
            *item.content.examples() = 0;
            list.push(item);
            list.len() - 1
        });
        &mut list[place]
    }
}

impl Taught for Macro {
    fn examples(&mut self) -> &mut i64 {
        &mut self.examples
    }

    fn is_same(&self, other: &Self) -> bool {
        self.steps == other.steps && self.ground == other.ground
    }
}

impl Taught for SearchRule {
    fn examples(&mut self) -> &mut i64 {
        &mut self.examples
    }

    fn is_same(&self, other: &Self) -> bool {
        (self.verdict, &self.steps, &self.goal, &self.conditions)
            == (other.verdict, &other.steps, &other.goal, &other.conditions)
    }
}

/// Learns lifted macros and rules from the solution of the problem `source`, within about `fuel`.
pub fn learn_from(
    trace: &mut Trace,
    source: &str,
    knowledge: &mut Knowledge,
    options: Options,
    (fuel, budget): (u64, &Budget),
) {
    let origin = format!("the plan that search found for {source}");
    if options.kinds.contains(Kind::Macros) {
        let macros = budget.within(fuel / 3, || lifted_macros(trace, budget));
        note(macros.iter(), &origin, knowledge);
    }
    if options.kinds.contains(Kind::Rules) {
        let rules = explain(trace, options.seed, fuel - fuel / 3, budget);
        for verdict in [Verdict::Reject, Verdict::Select, Verdict::Prefer] {
            note(rules.iter().filter(|rule| rule.verdict == verdict), &origin, knowledge);
        }
    }
}

fn note<'a, T: Taught>(
    lessons: impl Iterator<Item = &'a T>,
    origin: &str,
    knowledge: &mut Knowledge,
) {
    lessons.take(MOST_LESSONS).for_each(|it| *it.item(knowledge, origin).content.examples() += 1);
}
