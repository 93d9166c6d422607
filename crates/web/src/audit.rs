//! The page of `audit --html`.

use askama::Template;
use memory::{Audited, ItemId};
use utility::{Audit, Metric, Performance, Verdict};

use crate::{Axis, Chart, Mark, Scale, Series};

/// Nobody reads more items than this.
const MOST_LISTED: usize = 60;

/// More dots of one colour only blacken the plot.
const MOST_PLOTTED: usize = 300;

/// The ratio of one point to the last on the line where saving equals cost.
const EVEN_STRIDE: f64 = 1.3;

/// The audit as one HTML page.
pub fn audit_page(audited: &Audited) -> String {
    let audit = &audited.audit;
    let rows = audit.appraisals(&audit.notable(MOST_LISTED)).rows;
    let describe = |cells: Vec<String>| (&audited.descriptions[&cells[0]][..], cells);
    let page = Page {
        domain: &audited.domain,
        audit,
        curves: curves(audit).svg(),
        scatter: scatter(audit).svg(),
        items: rows.into_iter().map(describe).collect(),
    };
    page.to_string()
}

#[derive(Template)]
#[template(path = "audit.html")]
struct Page<'a> {
    domain: &'a str,
    audit: &'a Audit<ItemId>,
    curves: String,
    scatter: String,
    /// Each item's description and cells.
    items: Vec<(&'a str, Vec<String>)>,
}

fn curves(audit: &Audit<ItemId>) -> Chart {
    let line = |name, points: &[Performance]| {
        Series::line(name, points.iter().map(|point| (point.items as f64, point.cost.mean)))
    };
    let baseline = [0, audit.with.items].map(|size| (size as f64, audit.without.cost.mean));
    Chart {
        x: Axis::new("items", Scale::Automatic),
        y: axis(audit.metric, audit.metric.quantity()),
        series: vec![
            line("learning", &audit.curves.learning),
            line("forgetting by elimination", &audit.curves.elimination),
            line("at random", &audit.curves.random),
            Series::new(Mark::Dashes, "no knowledge", baseline),
        ],
    }
}

fn scatter(audit: &Audit<ItemId>) -> Chart {
    // Having an item costs no quality, so there its saving is set against the work of retrieval.
    let is_priced = audit.metric != Metric::Quality;
    let dots = |verdict: Verdict| {
        let items = audit.items.iter().filter(|it| it.verdict == verdict);
        let stride = items.clone().count().div_ceil(MOST_PLOTTED).max(1);
        let points = items.step_by(stride).filter_map(|it| {
            it.worth.map(|worth| (if is_priced { worth.cost } else { it.retrieval }, worth.saving))
        });
        Series::new(Mark::Dots, verdict.name(), points)
    };
    let mut series =
        Vec::from([Verdict::Irrelevant, Verdict::Useful, Verdict::Redundant].map(dots));
    if is_priced {
        let costs = series.iter().flat_map(|series| &series.points).map(|point| point.0);
        let (low, high) = costs
            .filter(|&cost| cost > 0.0)
            .fold((f64::MAX, 0.0), |(low, high), cost| (cost.min(low), cost.max(high)));
        // It is a curve if only one axis is logarithmic.
        let costs = std::iter::successors(Some(low), |cost| Some(cost * EVEN_STRIDE));
        let even = costs.take_while(|&cost| cost < high).chain([high]).map(|cost| (cost, cost));
        series.push(Series::new(Mark::Dashes, "breaks even", even));
    }
    let x =
        if is_priced { axis(audit.metric, "cost") } else { axis(Metric::Work, "retrieval work") };
    Chart { x, y: axis(audit.metric, "saving"), series }
}

fn axis(metric: Metric, quantity: &str) -> Axis {
    let axis = Axis::new(format!("{quantity} a problem"), Scale::Automatic);
    match metric {
        Metric::Time => Axis { format: |seconds| Metric::Time.show(seconds), ..axis },
        _ => axis,
    }
}
