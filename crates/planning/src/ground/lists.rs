//! Many short lists in a few allocations, so that they are compact, and free to drop.

use std::hash::{BuildHasher, Hash};
use std::ops::Index;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::Meter;

/// Lists laid end to end, numbered in the order of their arrival.
#[derive(Clone, Debug)]
pub(crate) struct Lists<T> {
    items: Vec<T>,
    /// Where each list starts, and where the last one ends.
    bounds: Vec<u32>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { items: Vec::new(), bounds: vec![0] }
    }
}

impl<T> Lists<T> {
    /// Appends a list, and returns its number.
    pub fn push(&mut self, list: impl IntoIterator<Item = T>) -> usize {
        self.items.extend(list);
        self.bounds.push(self.items.len().try_into().expect("memory ends before 2^32 items"));
        self.len() - 1
    }

    /// Keeps the first `count` lists.
    pub fn truncate(&mut self, count: usize) {
        self.bounds.truncate(count + 1);
        self.items.truncate(self.bounds[count] as usize);
    }

    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> {
        (0..self.len()).map(|list| &self[list])
    }
}

impl Lists<u32> {
    /// For each key below `keys`, the rows below `rows` whose `keys_of` name it, in order.
    pub async fn inverse<I: IntoIterator<Item = usize>>(
        keys: usize,
        rows: usize,
        keys_of: impl Fn(usize) -> I,
        meter: &Meter,
    ) -> Self {
        let mut bounds = vec![0; keys + 1];
        for row in 0..rows {
            keys_of(row).into_iter().for_each(|key| bounds[key] += 1);
            meter.charge(1).await;
        }
        for key in 0..keys {
            bounds[key + 1] += bounds[key];
        }
        // Each list fills from its end, which leaves its bound at its start.
        let mut items = vec![0; bounds[keys] as usize];
        for row in (0..rows).rev() {
            for key in keys_of(row) {
                bounds[key] -= 1;
                items[bounds[key] as usize] = row as u32;
            }
            meter.charge(2).await;
        }
        Self { items, bounds }
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        &self.items[self.bounds[list] as usize..self.bounds[list + 1] as usize]
    }
}

/// [`Lists`] that are all different.
#[derive(Clone, Debug)]
pub(crate) struct Interner<T> {
    pub lists: Lists<T>,
    /// Each list's number and hash. With the hash at hand, growing reads no list.
    table: HashTable<(u32, u32)>,
}

impl<T> Default for Interner<T> {
    fn default() -> Self {
        Self { lists: Lists::default(), table: HashTable::new() }
    }
}

impl<T: Copy + Eq + Hash> Interner<T> {
    /// The list's number, and whether it is new.
    pub fn intern(&mut self, list: &[T]) -> (usize, bool) {
        let hash = FxBuildHasher.hash_one(list) as u32;
        if let Some(known) = self.find(list, hash) {
            return (known, false);
        }
        let number = self.lists.push(list.iter().copied());
        self.table.insert_unique(spread(hash), (number as u32, hash), |entry| spread(entry.1));
        (number, true)
    }

    pub fn contains(&self, list: &[T]) -> bool {
        self.find(list, FxBuildHasher.hash_one(list) as u32).is_some()
    }

    fn find(&self, list: &[T], hash: u32) -> Option<usize> {
        let is_it = |entry: &(u32, u32)| entry.1 == hash && self.lists[entry.0 as usize] == *list;
        self.table.find(spread(hash), is_it).map(|entry| entry.0 as usize)
    }
}

/// The table reads both ends of a hash.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
