//! A run of steps that search takes as one move.

use pddl::Domain;

use crate::{Content, Item, Kind, Knowledge};

/// A run of steps that search takes as one move.
#[derive(Clone, Debug, PartialEq)]
pub enum Macro {}

impl Content for Macro {
    const KIND: Kind = Kind::Macros;
    const NOUN: &'static str = "macro";
    const ATTENTION: usize = 64;
    const CAPACITY: usize = 1024;

    fn list(knowledge: &Knowledge) -> &Vec<Item<Self>> {
        &knowledge.macros
    }

    fn list_mut(knowledge: &mut Knowledge) -> &mut Vec<Item<Self>> {
        &mut knowledge.macros
    }

    fn describe(&self, _: &Domain) -> String {
        match *self {}
    }
}
