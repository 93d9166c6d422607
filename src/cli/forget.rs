//! The verb `forget`: its arguments and its text.

use std::time::Instant;

use clap::Args;
use console::Style;
use itertools::Itertools;
use seasoned::utility::{FEWEST_TO_CHECK, Forgetting, Policy, Request, Table};
use seasoned::{Choice, Error, Fate, Forgotten, Inputs, Memory, Restored, Status};

use super::arguments::Effort;
use super::audit::{Sample, one_of, table};
use super::limits::{self, Watchdog};
use super::terminal::Terminal;
use super::words;

/// The arguments that only a policy has a use for.
const MEASURING: [&str; 5] = ["files", "metric", "policy", "keep", "force"];

#[derive(Debug, Args)]
pub struct Arguments {
    #[command(flatten)]
    sample: Sample,
    /// How to choose what to forget
    #[arg(long, default_value = "elimination", value_parser = one_of(Policy::ALL, Policy::name))]
    policy: Policy,
    /// Leave at most this many items in use
    #[arg(long, value_name = "NUMBER")]
    keep: Option<usize>,
    /// Go ahead even if the check on held-out problems fails
    #[arg(long)]
    force: bool,
    /// Forget this item, such as skill-3, and measure nothing; may be repeated
    #[arg(long, value_name = "ID", conflicts_with_all = MEASURING)]
    item: Vec<String>,
    /// Say what would be forgotten, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Bring back what the latest forget retired; may be done again and again
    #[arg(long, conflicts_with_all = MEASURING, conflicts_with_all = ["item", "dry_run", "erase"])]
    undo: bool,
    /// Destroy the items for good; without --item, also all that were retired before
    #[arg(long)]
    erase: bool,
    #[command(flatten)]
    effort: Effort,
}

pub fn run(
    arguments: Arguments,
    started: Instant,
    terminal: &mut Terminal,
) -> Result<Status, Error> {
    let Arguments { sample, policy, keep, force, item, dry_run, undo, erase, effort } = arguments;
    let settings = limits::settings(&effort, started);
    let watchdog = Watchdog::start(&effort, &settings.limits, started, terminal);
    let inputs = Inputs::gather(&sample.files)?;
    let open = if dry_run { Memory::open_frozen } else { Memory::open };
    let mut memory = open(&sample.memory)?;
    if undo {
        let restored = memory.undo_forget()?;
        terminal.json(&restored);
        print_restored(&restored, terminal);
    } else {
        let request = Request { policy, keep, force };
        let choice = match &item[..] {
            [] => Choice::Measured { inputs: &inputs, request, metric: sample.metric },
            names => Choice::Named(names),
        };
        let fate = if erase { Fate::Erased } else { Fate::Retired };
        let forgotten = memory.forget(choice, fate, &settings, |event| terminal.relay(&event))?;
        terminal.json(&forgotten);
        print(&forgotten, terminal);
        let in_use: usize = forgotten.holds.iter().map(|it| it.active + it.reserve).sum();
        let left = in_use.saturating_sub(if forgotten.dry_run { forgotten.items.len() } else { 0 });
        if keep.is_some_and(|keep| left > keep) {
            terminal.remark(&format!(
                "note: that leaves {left} in use, which is more than --keep asks for"
            ));
        }
    }
    watchdog.settle(Status::Done);
    Ok(Status::Done)
}

fn print(forgotten: &Forgotten, terminal: &mut Terminal) {
    let Forgotten { fate, dry_run, items, evidence, holds, .. } = forgotten;
    let verb = match (fate, dry_run) {
        (Fate::Reserved, _) => "Set aside",
        (Fate::Retired, false) => "Retired",
        (Fate::Retired, true) => "Would retire",
        (Fate::Erased, false) => "Erased",
        (Fate::Erased, true) => "Would erase",
    };
    let verdict = format!("{verb} {}.", words::kinds_of(items.iter().map(|item| &item.id)));
    terminal.styled_line(&[(&verdict, &Style::new().bold())]);
    for reason in items.iter().map(|item| &item.reason).unique() {
        let ids = items.iter().filter(|item| item.reason == *reason).map(|item| item.id);
        let ids = format!("  {}", words::some_of(ids.collect_vec().iter()));
        terminal
            .styled_line(&[(&ids, &Style::new().cyan()), (&format!(" · {reason}"), &Style::new())]);
    }
    if let Some(evidence) = evidence {
        print_evidence(evidence, terminal);
    }
    if !dry_run {
        terminal.line(&format!("\nThe memory holds {}.", words::holdings(holds)));
    }
    if *fate == Fate::Erased && !dry_run {
        terminal.remark("note: the memory's sample of problems is not erased");
    }
    if *fate == Fate::Retired && !dry_run && !items.is_empty() {
        terminal.remark("`seasoned forget --undo` brings them back.");
    }
}

fn print_evidence(evidence: &Forgetting, terminal: &mut Terminal) {
    let Forgetting { removals, spared, chosen_by, held_out, check } = evidence;
    let (chosen, spared_items) = (words::count(chosen_by, "problem"), words::count(spared, "item"));
    if let Some(check) = check {
        let outcome = if check.is_passed { "passed" } else { "failed" };
        let (title, problems) = match held_out {
            0 => (format!("The check {outcome}, on the same {chosen}"), chosen_by),
            _ => {
                (format!("Chosen by {chosen}; the check on {held_out} others {outcome}"), held_out)
            }
        };
        let rows = [("all of it", check.before), ("what is left", check.after)];
        table(&title, &Table::of_performances(rows, *problems), terminal);
    }
    match check {
        _ if *spared == 0 && removals.is_empty() => {
            terminal.line(&format!("Going by {chosen}, there is nothing to gain."));
        }
        _ if *spared == 0 => {}
        Some(_) => terminal.line(&format!(
            "The policy would have retired {spared_items} more, but the check failed; --force overrules it."
        )),
        None => terminal.line(&format!("Kept {spared_items}, as a limit came before the check.")),
    }
    if *held_out == 0 {
        terminal.line(&format!(
            "Holding problems out takes {FEWEST_TO_CHECK}. With fewer, only items that were never \
             used are forgotten, unless --force is given."
        ));
    }
}

fn print_restored(Restored { items, holds }: &Restored, terminal: &mut Terminal) {
    if items.is_empty() {
        return terminal.line("There is nothing to undo.");
    }
    let verdict =
        format!("Brought back {}: {}.", words::kinds_of(items), words::some_of(items.iter()));
    terminal.styled_line(&[(&verdict, &Style::new().bold())]);
    terminal.line(&format!("The memory holds {}.", words::holdings(holds)));
}
