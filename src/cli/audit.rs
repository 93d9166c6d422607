//! The verb `audit`: its arguments and its text.

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use console::{Alignment, Style, measure_text_width, pad_str};
use itertools::Itertools;
use seasoned::utility::{Metric, Table};
use seasoned::{Audited, Error, Inputs, Memory, ReportFile, Status};

use super::arguments::Effort;
use super::limits::{self, Watchdog};
use super::terminal::Terminal;

/// The page and the JSON have room for more items.
const MOST_ITEMS: usize = 12;

#[derive(Debug, Args)]
pub struct Arguments {
    #[command(flatten)]
    sample: Sample,
    /// Also write the audit as one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    effort: Effort,
}

/// What knowledge is measured on.
#[derive(Debug, Args)]
pub struct Sample {
    /// Problems or folders to measure on; by default, the problems that the memory kept
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The memory
    #[arg(short, long, value_name = "FILE")]
    pub memory: PathBuf,
    /// What to measure
    #[arg(long, default_value = "work", value_parser = one_of(Metric::ALL, Metric::name))]
    pub metric: Metric,
}

/// A parser for the `values`, by their names.
pub fn one_of<T: Copy + Send + Sync + 'static, const N: usize>(
    values: [T; N],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(values.map(name))
        .try_map(move |text| values.into_iter().find(|&it| name(it) == text).ok_or("unknown name"))
}

pub fn run(
    arguments: Arguments,
    started: Instant,
    terminal: &mut Terminal,
) -> Result<Status, Error> {
    let Arguments { sample, html, effort } = arguments;
    let settings = limits::settings(&effort, started);
    let watchdog = Watchdog::start(&effort, &settings.limits, started, terminal);
    let inputs = Inputs::gather(&sample.files)?;
    let mut memory = Memory::open_frozen(&sample.memory)?;
    let page =
        html.as_deref().map(|path| ReportFile::claim(path, &inputs, &sample.memory)).transpose()?;
    let audited =
        memory.audit(&inputs, sample.metric, &settings, |event| terminal.relay(&event))?;
    if let Some(page) = page {
        page.write(&seasoned::web::audit_page(&audited))?;
    }
    terminal.json(&audited);
    print(&audited, terminal);
    if let Some(path) = html {
        terminal.remark(&format!("Wrote {}.", path.display()));
    }
    watchdog.settle(Status::Done);
    Ok(Status::Done)
}

fn print(audited: &Audited, terminal: &mut Terminal) {
    let audit = &audited.audit;
    let (plain, dim) = (Style::new(), Style::new().dim());
    let tone = if audit.pays() { Style::new().green() } else { Style::new().yellow() };
    terminal.styled_line(&[(&audit.verdict(), &tone.bold())]);
    if audit.items.is_empty() {
        return;
    }
    audit.grounds().iter().for_each(|note| terminal.styled_line(&[(note, &dim)]));
    table("", &audit.comparison(), terminal);

    heading("Findings", terminal);
    for finding in &audit.findings {
        let harm = format!("{}. ", finding.title());
        terminal.styled_line(&[(&harm, &Style::new().yellow()), (&finding.to_string(), &plain)]);
    }
    terminal.line(match audit.findings.len() {
        0 => "No harm was found.",
        _ => "`seasoned forget` looks for such a cure, and checks it on held-out problems.",
    });

    table(&format!("Kinds: {} a problem", audit.metric.quantity()), &audit.kinds(), terminal);
    let notable = audit.notable(MOST_ITEMS);
    let mut items = audit.appraisals(&notable);
    let gist = |id: &str| audited.descriptions[id].lines().next().unwrap_or_default().to_owned();
    items.headings.push("");
    items.rows.iter_mut().for_each(|row| row.push(gist(&row[0])));
    heading(&format!("Items: {}", audit.census()), terminal);
    rows(&items, terminal);

    table("Search and retrieval", &audit.quantities(), terminal);
    table("When each kind would swamp", &audit.thresholds(), terminal);
    for analysis in audit.consulted() {
        terminal.styled_line(&[(&format!("root cause: {}", analysis.root_cause), &dim)]);
    }
}

fn heading(text: &str, terminal: &mut Terminal) {
    terminal.styled_line(&[(format!("\n{text}").trim_end(), &Style::new().bold())]);
}

pub fn table(title: &str, table: &Table, terminal: &mut Terminal) {
    if !table.rows.is_empty() {
        heading(title, terminal);
        rows(table, terminal);
    }
}

/// Figures are set to the right. The first column, and one without a heading, are text.
fn rows(table: &Table, terminal: &mut Terminal) {
    let headings = table.headings.iter().map(|&heading| heading.to_owned()).collect_vec();
    let lines = || std::iter::once(&headings).chain(&table.rows);
    let width = |column: usize| lines().map(|row| measure_text_width(&row[column])).max();
    let pad = |(column, cell): (usize, &String)| {
        let is_text = column == 0 || headings[column].is_empty();
        let alignment = if is_text { Alignment::Left } else { Alignment::Right };
        pad_str(cell, width(column).unwrap_or_default(), alignment, None).into_owned()
    };
    for (position, row) in lines().enumerate().filter(|_| !table.rows.is_empty()) {
        let style = if position == 0 { Style::new().dim() } else { Style::new() };
        let line = row.iter().enumerate().map(pad).join("  ");
        terminal.styled_line(&[(line.trim_end(), &style)]);
    }
}
