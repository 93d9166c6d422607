//! Numbers and lists, as people read them.

use std::fmt::Display;

use crate::{Estimate, Metric};

/// "1 step", "2 steps".
pub fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// "0.4 ms", "12 ms", "3.1 s".
pub fn time(seconds: f64) -> String {
    match seconds.abs() {
        ..0.00995 => format!("{:.1} ms", seconds * 1e3),
        ..0.9995 => format!("{:.0} ms", seconds * 1e3),
        _ => format!("{seconds:.1} s"),
    }
}

/// "0.25", "870", "1.2k", "34M".
pub fn amount(mut number: f64) -> String {
    let mut suffixes = ["k", "M", "G", "T", "P", "E"].into_iter();
    let mut suffix = "";
    while number.abs() >= 999.5 && number.is_finite() {
        (number, suffix) = (number / 1e3, suffixes.next().unwrap_or_default());
    }
    let decimals = match number.abs() {
        _ if suffix.is_empty() && number.fract() == 0.0 => 0,
        ..0.0995 => 3,
        ..0.995 => 2,
        ..9.95 => 1,
        _ => 0,
    };
    format!("{:.decimals$}{suffix}", number + 0.0)
}

/// "12%".
pub fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

/// "skill-1, skill-4 and 7 more".
pub fn some_of(items: impl ExactSizeIterator<Item: Display>) -> String {
    const MOST_NAMED: usize = 6;
    let unnamed = items.len().saturating_sub(MOST_NAMED);
    let named: Vec<_> = items.take(MOST_NAMED).map(|item| item.to_string()).collect();
    let named = named.join(", ");
    if unnamed == 0 { named } else { format!("{named} and {unnamed} more") }
}

impl Metric {
    /// What its costs are called.
    pub fn quantity(self) -> &'static str {
        match self {
            Self::Quality => "solution cost",
            metric => metric.name(),
        }
    }

    /// A cost on this metric.
    pub fn show(self, cost: f64) -> String {
        match self {
            Self::Time if cost != 0.0 && cost.abs() < 1e-3 => format!("{} µs", amount(cost * 1e6)),
            Self::Time => time(cost),
            _ => amount(cost),
        }
    }

    /// "1.2M", or "at least 1.2M".
    pub fn show_mean(self, estimate: Estimate) -> String {
        format!("{}{}", if estimate.at_least { "at least " } else { "" }, self.show(estimate.mean))
    }

    /// "1.2M ± 300k". A bound has no margin worth stating.
    pub fn show_estimate(self, estimate: Estimate) -> String {
        match estimate.margin {
            margin if margin.is_normal() && !estimate.at_least => {
                format!("{} ± {}", self.show(estimate.mean), self.show(margin))
            }
            _ => self.show_mean(estimate),
        }
    }
}
