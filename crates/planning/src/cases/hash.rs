//! Hashes that are the same on every machine. Memories store them: to change one is to lose cases.

use itertools::Itertools;
use pddl::{Domain, TypeId};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

pub fn text(text: &str) -> u64 {
    xxh3_64(text.as_bytes())
}

#[inline]
pub fn pair(first: u64, second: u64) -> u64 {
    xxh3_64_with_seed(&second.to_le_bytes(), first)
}

/// Order matters.
#[inline]
pub fn list(head: u64, items: impl IntoIterator<Item = u64>) -> u64 {
    items.into_iter().fold(head, pair)
}

/// Order does not matter, but repeats do.
pub fn bag(items: impl IntoIterator<Item = u64>) -> u64 {
    items.into_iter().fold(0, |sum, item| sum.wrapping_add(pair(0, item)))
}

/// Neither order nor repeats matter.
pub fn set(items: impl IntoIterator<Item = u64>) -> u64 {
    bag(items.into_iter().sorted_unstable().dedup())
}

pub fn types(domain: &Domain, types: &[TypeId]) -> u64 {
    set(types.iter().map(|&id| text(&domain.types[id].name)))
}
