//! A control rule for search.

use pddl::Domain;

use crate::{Content, Item, Kind, Knowledge};

/// A control rule for search.
#[derive(Clone, Debug, PartialEq)]
pub enum SearchRule {}

impl Content for SearchRule {
    const KIND: Kind = Kind::Rules;
    const NOUN: &'static str = "search-rule";
    const ATTENTION: usize = 32;
    const CAPACITY: usize = 256;

    fn list(knowledge: &Knowledge) -> &Vec<Item<Self>> {
        &knowledge.search_rules
    }

    fn list_mut(knowledge: &mut Knowledge) -> &mut Vec<Item<Self>> {
        &mut knowledge.search_rules
    }

    fn describe(&self, _: &Domain) -> String {
        match *self {}
    }
}
