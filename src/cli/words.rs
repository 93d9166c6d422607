//! Numbers and lists, as people read them.

use std::fmt::Display;

use itertools::Itertools;
use seasoned::{Census, Changes, ItemId, Record};

/// "1 step", "2 steps".
pub fn count(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// "0.4 ms", "12 ms", "3.1 s".
pub fn time(seconds: f64) -> String {
    match seconds {
        ..0.00995 => format!("{:.1} ms", seconds * 1e3),
        ..0.9995 => format!("{:.0} ms", seconds * 1e3),
        _ => format!("{seconds:.1} s"),
    }
}

/// "870", "1.2k", "34M".
pub fn amount(number: impl Into<i128>) -> String {
    let mut number = number.into() as f64;
    let mut suffixes = ["k", "M", "G", "T", "P", "E"].into_iter();
    let mut suffix = "";
    while number.abs() >= 999.5 {
        (number, suffix) = (number / 1e3, suffixes.next().unwrap_or_default());
    }
    let decimals = usize::from(!suffix.is_empty() && number.abs() < 9.95);
    format!("{number:.decimals$}{suffix}")
}

/// "3 skills and 1 rule", or "nothing".
pub fn kinds_of<'a>(items: impl IntoIterator<Item = &'a ItemId>) -> String {
    let counts = items.into_iter().counts_by(|item| item.kind).into_iter().sorted().rev();
    listing(counts.map(|(kind, number)| count(number, kind)).collect())
}

/// "skill-1, skill-4 and 7 more".
pub fn some_of(items: impl ExactSizeIterator<Item: Display>) -> String {
    const MOST_NAMED: usize = 6;
    let unnamed = items.len().saturating_sub(MOST_NAMED);
    let named = items.take(MOST_NAMED).join(", ");
    if unnamed == 0 { named } else { format!("{named} and {unnamed} more") }
}

/// "4 skills (1 in reserve) and 2 rules", or "nothing".
pub fn holdings(holds: &[Census]) -> String {
    listing(holds.iter().map(census).collect())
}

/// "a, b and c", or "nothing".
fn listing(parts: Vec<String>) -> String {
    match &parts[..] {
        [] => "nothing".to_owned(),
        [only] => only.clone(),
        [most @ .., last] => format!("{} and {last}", most.join(", ")),
    }
}

fn census(census: &Census) -> String {
    let total = count(census.active + census.reserve + census.retired, census.kind);
    let idle = [(census.reserve, "in reserve"), (census.retired, "retired")];
    let idle = idle.iter().filter(|(number, _)| *number > 0);
    let idle = idle.map(|(number, state)| format!("{number} {state}")).join(", ");
    if idle.is_empty() { total } else { format!("{total} ({idle})") }
}

/// "1.2M work and 40 steps" or "1.2M work for 3 more steps", unless nothing was saved.
pub fn savings(record: Record) -> Option<String> {
    let (work, steps) = (amount(record.saved_work), amount(record.saved_steps.unsigned_abs()));
    match (record.saved_work, record.saved_steps) {
        (0, 0) => None,
        (_, 0) => Some(format!("{work} work")),
        (_, ..0) => Some(format!("{work} work for {}", count(steps, "more step"))),
        (0, _) => Some(count(steps, "step")),
        _ => Some(format!("{work} work and {}", count(steps, "step"))),
    }
}

/// "adopted rule-2; set aside rule-1", unless no standing changed.
pub fn verdicts(changes: &Changes) -> Option<String> {
    let lists = [("adopted", &changes.activated), ("set aside", &changes.set_aside)];
    let lists = lists.into_iter().filter(|(_, items)| !items.is_empty());
    let phrase = lists.map(|(verb, items)| format!("{verb} {}", some_of(items.iter()))).join("; ");
    (!phrase.is_empty()).then_some(phrase)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_keep_two_or_three_digits() {
        let amounts = [0, 999, 1000, 9949, 9999, 999_499, 999_500, -1234, i64::MAX].map(amount);
        assert_eq!(amounts, ["0", "999", "1.0k", "9.9k", "10k", "999k", "1.0M", "-1.2k", "9.2E"]);
    }
}
