//! A solved problem.

use pddl::Domain;

use crate::{Content, Item, Kind, Knowledge};

/// A solved problem.
#[derive(Clone, Debug, PartialEq)]
pub enum Case {}

impl Content for Case {
    const KIND: Kind = Kind::Cases;
    const NOUN: &'static str = "case";
    const ATTENTION: usize = 8;
    const CAPACITY: usize = 256;

    fn list(knowledge: &Knowledge) -> &Vec<Item<Self>> {
        &knowledge.cases
    }

    fn list_mut(knowledge: &mut Knowledge) -> &mut Vec<Item<Self>> {
        &mut knowledge.cases
    }

    fn describe(&self, _: &Domain) -> String {
        match *self {}
    }
}
