//! Cases: whole solved problems, retrieved once and adapted to a similar one (Francis & Ram).
//!
//! 1. *Retrieve.* A problem's `signature` gives the cues to a few cases. `retrieve` picks the
//!    nearest, under a `mapping` of its objects to the problem's.
//! 2. *Adapt.* The old plan leaves a `trail` of states in the new task. The searches of `repair`
//!    try to `rejoin` it, reading objects by their `roles` and keeping out of `traps`, and go on
//!    from its end to the goals that are new. Then `shortcut` takes out the detours.
//! 3. *Retain.* A plan that was dear to find becomes a [`Case`].
//!
//! [`solve`](crate::solve) does all three. A [`Library`] and an [`Adaptation`] do them one by one.

mod adapt;
mod case;
mod colours;
mod gauge;
mod hash;
mod library;
mod mapping;
mod rejoin;
mod repair;
mod retain;
mod retrieve;
mod roles;
mod shortcut;
mod signature;
mod situation;
mod trail;
mod traps;

pub use adapt::{Adaptation, Adapted};
pub use case::Case;
pub use library::Library;
pub use mapping::Mapping;
pub use retain::correct;
pub(crate) use retain::{retain, retain_given};
pub use retrieve::{Match, Probe};
pub use signature::Signature;
pub use situation::{Participant, Situation};
