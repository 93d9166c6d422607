//! Long computations that pause when the budget is spent.
//!
//! They are `async` only so that the compiler writes their state machines: there is no runtime,
//! and nothing waits. A job never sees the budget, so its result cannot depend on where it paused.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use utility::Budget;

/// Work between two chances to pause: enough to hide the cost of suspending a job.
const STRIDE: u64 = 1_000;

/// The work that a job has done and that no budget has been charged for yet.
#[derive(Clone, Debug, Default)]
pub struct Meter(Rc<Cell<u64>>);

impl Meter {
    /// Counts `units` of work. The job may pause here.
    #[inline]
    pub fn charge(&self, units: usize) -> impl Future<Output = ()> {
        self.0.set(self.0.get() + units as u64);
        poll_fn(|_| if self.0.get() < STRIDE { Poll::Ready(()) } else { Poll::Pending })
    }
}

/// A job that runs a little further each time that it is given a budget.
pub struct Resumable<'a, T> {
    job: Pin<Box<dyn Future<Output = T> + 'a>>,
    meter: Meter,
}

impl<'a, T> Resumable<'a, T> {
    /// Does none of the job yet.
    pub fn new(job: impl AsyncFnOnce(&Meter) -> T + 'a) -> Self {
        let meter = Meter::default();
        let shared = meter.clone();
        Self { job: Box::pin(async move { job(&shared).await }), meter }
    }

    /// Works until the result is ready or the budget is spent.
    ///
    /// # Panics
    /// If it has already returned the result.
    pub fn advance(&mut self, budget: &Budget) -> Option<T> {
        while !budget.is_spent() {
            let progress = self.job.as_mut().poll(&mut Context::from_waker(Waker::noop()));
            budget.spend(self.meter.0.take());
            if let Poll::Ready(result) = progress {
                return Some(result);
            }
        }
        None
    }
}
