//! The verb `audit`.

use std::collections::BTreeMap;
use std::time::Instant;

use serde::Serialize;
use utility::{Audit, Budget, Metric, Verdict};

use super::Inputs;
use super::examination::{Examination, inquiry, unmeasured};
use crate::event::Observer;
use crate::store::Store;
use crate::{Error, Event, ItemId, Settings, Status};

/// The result of `audit`.
#[derive(Debug, Serialize)]
pub struct Audited {
    /// The name of the domain.
    pub domain: String,
    /// What was measured.
    #[serde(flatten)]
    pub audit: Audit<ItemId>,
    /// The items that are not irrelevant in the domain's own words, by id.
    pub descriptions: BTreeMap<String, String>,
    /// The limit that cut it short, if one did.
    pub stopped: Option<Status>,
    /// The work that it took.
    pub work: u64,
    /// The wall time that it took.
    pub seconds: f64,
}

pub fn audit(
    store: &mut Store,
    inputs: &Inputs,
    metric: Metric,
    settings: &Settings,
    observer: &mut Observer,
) -> Result<Audited, Error> {
    let (started, inquiry) = (Instant::now(), inquiry(metric, settings));
    let examination = Examination::prepare(store, inputs, settings, observer)?;
    let budget = Budget::new(settings.limits.clone());
    let progress = &mut |progress| observer(Event::Progress(progress));
    let audit = utility::audit(&mut examination.trials(settings), inquiry, &budget, progress)
        .ok_or_else(|| unmeasured(&budget))?;

    let relevant = audit.items.iter().filter(|it| it.verdict != Verdict::Irrelevant);
    let describe = |item: usize| (examination.ids[item].to_string(), examination.describe(item));
    Ok(Audited {
        domain: examination.domain.name.clone(),
        descriptions: relevant.map(|it| describe(it.item)).collect(),
        audit: audit.named(|item| examination.ids[item]),
        stopped: budget.stop().map(Status::from),
        work: budget.work(),
        seconds: started.elapsed().as_secs_f64(),
    })
}
