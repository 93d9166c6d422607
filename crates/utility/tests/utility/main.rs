//! Audits and forgetting, on reasoners small enough to know the truth about.

mod audit;
mod forget;
mod toy;
