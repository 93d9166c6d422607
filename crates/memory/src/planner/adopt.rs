//! Taking in knowledge that was made elsewhere.

use pddl::Domain;
use planning::{Content, Kinds, Knowledge, for_each_content};

use super::Inputs;
use super::checkout::Checkout;
use super::reading::read_domain;
use crate::event::Observer;
use crate::store::Store;
use crate::{Error, ItemId};

pub fn adopt(
    store: &mut Store,
    inputs: &Inputs,
    make: impl FnOnce(&Domain) -> Knowledge,
    observer: &mut Observer,
) -> Result<Vec<ItemId>, Error> {
    let (domain, text) = read_domain(inputs, store, observer)?;
    let (mut checkout, mut knowledge) =
        Checkout::open(store, &domain, text, Kinds::default(), observer)?;
    let mut given = make(&domain);
    for_each_content!(T => T::list_mut(&mut knowledge).append(T::list_mut(&mut given)));
    checkout.keeps_to_capacity = false;
    Ok(checkout.commit(&knowledge, &[])?.changes.learned)
}
