//! An audit in sentences and tables, so that a terminal and a page say the same.

use std::fmt::{self, Display};

use crate::words::{amount, count, percent, some_of};
use crate::{
    Analysis, Appraisal, Audit, Dear, Finding, Harm, Interaction, Metric, Performance, Retrieval,
    Verdict, Worth,
};

/// From this ratio on, a difference reads better as a factor than as a percentage.
const FACTOR: f64 = 2.0;

/// Text in columns. The first column names the rows, and the others are figures.
#[derive(Clone, Debug)]
pub struct Table {
    /// One for each column.
    pub headings: Vec<&'static str>,
    /// The cells.
    pub rows: Vec<Vec<String>>,
}

impl<Id: Display> Audit<Id> {
    /// Whether the knowledge as a whole is better than none.
    pub fn pays(&self) -> bool {
        self.with.failures < self.without.failures || self.utility.mean > 0.0
    }

    /// The verdict, in one sentence.
    pub fn verdict(&self) -> String {
        let (with, without) = (self.with.cost.mean, self.without.cost.mean);
        let quantity = self.metric.quantity();
        let bound = if self.utility.at_least { "at least " } else { "" };
        let pays = if self.utility.at_least || self.utility.is_significant() {
            "pays"
        } else {
            "seems to pay"
        };
        if self.with.items == 0 {
            "There is no knowledge to audit yet.".to_owned()
        } else if self.metric == Metric::Size {
            format!("The knowledge has a size of {}.", amount(with))
        } else if with > 0.0 && without >= FACTOR * with {
            format!(
                "The knowledge {pays}: {bound}{} times less {quantity}.",
                amount(without / with)
            )
        } else if with < without {
            format!(
                "The knowledge {pays}: {bound}{} less {quantity}.",
                percent(1.0 - with / without)
            )
        } else if with > without && without > 0.0 {
            format!(
                "The knowledge does not pay: {} more {quantity}.",
                percent(with / without - 1.0)
            )
        } else {
            format!("The knowledge brings no gain in {quantity}.")
        }
    }

    /// What the verdict rests on, and what limits it.
    pub fn grounds(&self) -> Vec<String> {
        let (problems, utility) =
            (count(self.problems, "problem"), self.metric.show_estimate(self.utility));
        let mut notes =
            vec![format!("Measured on {problems}, where its utility is {utility} a problem.")];
        if self.metric == Metric::Size {
            notes = vec![format!("Measured on {problems}.")];
        } else if !self.utility.is_significant() && !self.utility.at_least {
            notes.push("That sample is too small to be sure.".to_owned());
        }
        if let Some(Dear { problems, with, without }) = self.dear {
            let solved = |it: Performance| problems - it.failures;
            notes.push(format!(
                "Of {}, too slow to measure in detail, it solves {} with the knowledge and {} without, within the cap on work.",
                count(problems, "larger problem"), solved(with), solved(without)
            ));
        }
        let untried = self.left_out - self.dear.map_or(0, |dear| dear.problems);
        if untried > 0 {
            notes.push(format!("There was no room for {}.", count(untried, "more problem")));
        }
        if untried > 0 || !self.is_complete {
            notes.push("A longer time limit would measure more.".to_owned());
        }
        notes
    }

    /// A mean problem without the knowledge, with it, and with the best of it.
    pub fn comparison(&self) -> Table {
        let best = self.best.filter(|best| best.items < self.with.items);
        let rows = [
            ("no knowledge", Some(self.without)),
            ("all of it", Some(self.with)),
            ("best part", best),
        ];
        Table::of_performances(
            rows.into_iter().filter_map(|(name, it)| Some((name, it?))),
            self.problems,
        )
    }

    /// What each kind is worth.
    pub fn kinds(&self) -> Table {
        by_kind(&self.libraries, &["items", "saving", "cost", "utility"], |it| {
            [vec![it.items.to_string()], worth_cells(self.metric, Some(it.worth))].concat()
        })
    }

    /// Francis and Ram's quantities for each kind.
    pub fn quantities(&self) -> Table {
        let headings =
            ["steps without", "steps with", "work a step", "retrieval a step", "a problem"];
        by_kind(self.consulted(), &headings, |it| {
            let retrieval = [it.retrieval_per_step, it.retrieval_per_problem];
            let search = [it.steps_without, it.steps_with, it.step_cost];
            let mut cells: Vec<_> = search.into_iter().chain(retrieval).map(amount).collect();
            cells[0].insert_str(0, bound(it.worth.utility.at_least));
            cells
        })
    }

    /// The size at which each kind would swamp.
    pub fn thresholds(&self) -> Table {
        by_kind(self.consulted(), &["items now", "if scanned", "if indexed"], |it| {
            let by = |retrieval| it.thresholds.iter().find(|it| it.retrieval == retrieval);
            let cell = |retrieval| match by(retrieval).map(|threshold| threshold.swamps_at) {
                None => "-".to_owned(),
                Some(None) => "never".to_owned(),
                Some(Some(0)) => "no saving".to_owned(),
                Some(Some(size)) => {
                    format!("at {}{}", bound(it.worth.utility.at_least), amount(size as f64))
                }
            };
            vec![it.items.to_string(), cell(Retrieval::Serial), cell(Retrieval::Indexed)]
        })
    }

    /// The items that are not irrelevant, or if there are more than `most`, the best and the worst.
    pub fn notable(&self, most: usize) -> Vec<&Appraisal<Id>> {
        let measured = self.items.partition_point(|it| it.verdict <= Verdict::Redundant);
        let (best, worst) = self.items[..measured].split_at(measured.min(most - most / 3));
        best.iter().chain(&worst[worst.len().saturating_sub(most / 3)..]).collect()
    }

    /// What each of `items` is worth.
    pub fn appraisals(&self, items: &[&Appraisal<Id>]) -> Table {
        let row = |it: &&Appraisal<Id>| {
            let is_for_quality = it.verdict == Verdict::Useful
                && it.worth.is_some_and(|worth| worth.utility.mean <= 0.0);
            let verdict = if is_for_quality { "useful for quality" } else { it.verdict.name() };
            let start = vec![it.item.to_string(), verdict.into(), amount(it.uses as f64)];
            [start, worth_cells(self.metric, it.worth)].concat()
        };
        let headings = vec!["item", "verdict", "uses", "saving", "cost", "utility"];
        Table { headings, rows: items.iter().map(row).collect() }
    }

    /// "5 useful, 2 redundant, 900 irrelevant".
    pub fn census(&self) -> String {
        let groups = self.items.chunk_by(|a, b| a.verdict == b.verdict);
        let groups = groups.map(|group| format!("{} {}", group.len(), group[0].verdict.name()));
        groups.collect::<Vec<_>>().join(", ")
    }

    /// The kinds that the sample retrieves from. Of the others there is nothing to predict.
    pub fn consulted(&self) -> impl Iterator<Item = &Analysis> {
        self.libraries.iter().filter(|it| it.thresholds.iter().any(|it| it.lookup > 0.0))
    }
}

fn by_kind<'a>(
    libraries: impl IntoIterator<Item = &'a Analysis>,
    headings: &[&'static str],
    cells: impl Fn(&Analysis) -> Vec<String>,
) -> Table {
    let row = |it: &Analysis| [vec![format!("{}s", it.library.name)], cells(it)].concat();
    Table {
        headings: [&["kind"], headings].concat(),
        rows: libraries.into_iter().map(row).collect(),
    }
}

impl Table {
    /// A row for each named performance on the same `problems`.
    pub fn of_performances<'a>(
        rows: impl IntoIterator<Item = (&'a str, Performance)>,
        problems: usize,
    ) -> Self {
        let row = |(name, it): (&str, Performance)| {
            let (bound, is_whole) = (bound(it.failures > 0), it.failures == 0);
            vec![
                name.to_owned(),
                it.items.to_string(),
                format!("{}/{problems}", problems - it.failures),
                format!("{bound}{}", amount(it.work)),
                format!("{bound}{}", Metric::Time.show(it.seconds)),
                if is_whole { amount(it.loss) } else { "-".to_owned() },
            ]
        };
        let headings = vec!["with", "items", "solved", "work", "time", Metric::Quality.quantity()];
        Self { headings, rows: rows.into_iter().map(row).collect() }
    }
}

/// The mark of a figure that rests on capped trials.
fn bound(at_least: bool) -> &'static str {
    if at_least { "≥ " } else { "" }
}

fn worth_cells(metric: Metric, worth: Option<Worth>) -> Vec<String> {
    worth.map_or(vec!["-".to_owned(); 3], |it| {
        vec![metric.show(it.saving), metric.show(it.cost), metric.show_estimate(it.utility)]
    })
}

impl<Id> Finding<Id> {
    /// The harm's name, hedged if the sample cannot tell the gain from zero.
    pub fn title(&self) -> &'static str {
        match (self.harm, self.gain.is_significant() || self.gain.at_least) {
            (Harm::Irrelevance, _) => "Irrelevant knowledge",
            (Harm::HarmfulRedundancy, true) => "Harmful redundancy",
            (Harm::HarmfulRedundancy, false) => "Possible harmful redundancy",
            (Harm::Sociopathy, true) => "Sociopathy",
            (Harm::Sociopathy, false) => "Possible sociopathy",
        }
    }
}

impl<Id: Display> Display for Finding<Id> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (set, cure) = (some_of(self.set.iter()), some_of(self.cure.iter()));
        match self.harm {
            Harm::Irrelevance => write!(out, "No problem uses {set}. Their removal")?,
            _ if self.set.len() == self.cure.len() => write!(out, "Removing {cure}")?,
            _ => write!(out, "Of the set {set}, removing {cure}")?,
        }
        let (share, gain) = (percent(self.share), self.metric.show_estimate(self.gain));
        write!(out, " saves {share} of the {} ({gain} a problem).", self.metric.quantity())
    }
}

impl Display for Interaction {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} → {} → {}", self.parameter, self.module, self.effect)
    }
}
