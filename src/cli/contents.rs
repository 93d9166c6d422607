//! The text of `show`.

use console::Style;
use itertools::Itertools;
use seasoned::{Contents, Entry, Standing};

use super::terminal::Terminal;
use super::words;

pub fn everything(contents: &Contents, terminal: &mut Terminal) {
    let Some(domain) = &contents.domain else {
        return terminal.line("The memory is empty.");
    };
    let census = |entries: &[Entry], noun| {
        words::census(entries.iter().map(|entry| entry.standing).collect(), noun)
    };
    let bold = Style::new().bold();
    let overview = format!(
        ": {} and {}, from {}.",
        census(&contents.skills, "skill"),
        census(&contents.rules, "rule"),
        words::count(contents.problems_seen, "problem"),
    );
    terminal.styled_line(&[(domain, &bold), (&overview, &Style::new())]);
    let width = id_width(contents);
    for (heading, entries) in [("Skills", &contents.skills), ("Control rules", &contents.rules)] {
        if !entries.is_empty() {
            terminal
                .styled_line(&[(&format!("\n{heading}\n{}", "─".repeat(heading.len())), &bold)]);
        }
        for (position, item) in entries.iter().enumerate() {
            if position > 0 {
                terminal.line("");
            }
            entry(item, width, terminal);
        }
    }
}

/// The entries alone.
pub fn entries(contents: &Contents, terminal: &mut Terminal) {
    let width = id_width(contents);
    for item in contents.skills.iter().chain(&contents.rules) {
        entry(item, width, terminal);
    }
}

fn id_width(contents: &Contents) -> usize {
    let entries = contents.skills.iter().chain(&contents.rules);
    entries.map(|entry| entry.id.to_string().len()).max().unwrap_or_default()
}

/// The id in the margin, the description beside it, and the history in small print below.
fn entry(entry: &Entry, id_width: usize, terminal: &mut Terminal) {
    let id = format!("{:id_width$}  ", entry.id.to_string());
    let margin = format!("\n{:1$}", "", id.len());
    let description = entry.description.lines().join(&margin);
    let history = format!("{margin}· {}{margin}· {}", provenance(entry), record(entry));
    terminal.styled_line(&[
        (&id, &Style::new().cyan()),
        (&description, &Style::new()),
        (&history, &Style::new().dim()),
    ]);
}

fn provenance(entry: &Entry) -> String {
    let standing = match entry.standing {
        _ if entry.outdated => "retired by an edit of the domain",
        Standing::Active => "active",
        Standing::Reserve => "in reserve",
        Standing::Retired => "retired",
    };
    let mut text = format!("{standing}; from {}", entry.origin);
    if entry.examples > 0 {
        text += &format!("; explains {}", words::count(words::amount(entry.examples), "example"));
    }
    text
}

fn record(entry: &Entry) -> String {
    let record = entry.record;
    if record == Default::default() {
        return "not tried yet".to_owned();
    }
    format!(
        "tried {}, used {}; matching cost {} work; saved {}",
        words::amount(record.tried),
        words::amount(record.used),
        words::amount(record.match_cost),
        words::savings(record).as_deref().unwrap_or("nothing"),
    )
}
