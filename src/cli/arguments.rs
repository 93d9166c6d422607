//! What the user may type.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand};
use itertools::Itertools;
use seasoned::{Kind, Kinds};

const EXAMPLES: &str = "\
Examples:
  seasoned solve domain.pddl problem.pddl              An ordinary planner; keeps nothing
  seasoned solve domain.pddl orders/ -m depot.mem      Many problems, learning as it goes
  seasoned learn domain.pddl training/ -m depot.mem    Practise ahead of time
  seasoned show -m depot.mem                           Read what it has learned
  seasoned audit -m depot.mem --html audit.html        See what that is worth";

/// A planner that learns, and keeps only the knowledge that pays.
#[derive(Debug, Parser)]
#[command(version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub verb: Verb,
    /// Print the result as JSON
    #[arg(long, global = true, display_order = 100)]
    pub json: bool,
}

#[derive(Debug, Subcommand)]
pub enum Verb {
    /// Solve problems, and learn from them if there is a memory
    Solve(Solve),
    /// Learn from problems, and from plans that others made
    Learn(Learn),
    /// Give a better plan for a problem, which gets that plan from then on
    Correct(Correct),
    /// Print what a memory knows, with each item's origin and record
    Show(Show),
    /// Measure what the knowledge saves and costs, and find what does harm; changes nothing
    Audit(super::audit::Arguments),
    /// Retire the knowledge that does not pay
    Forget(super::forget::Arguments),
    /// Check any planner's plan, and name the step and condition that fail
    Validate(Validate),
}

#[derive(Debug, Args)]
pub struct Solve {
    /// The domain, and problems or folders of problems
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The memory to use and to add to; created if need be
    #[arg(short, long, value_name = "FILE")]
    pub memory: Option<PathBuf>,
    /// Change nothing in the memory
    #[arg(long, requires = "memory")]
    pub frozen: bool,
    /// Write the plan to this file instead of standard output
    #[arg(long, value_name = "FILE", conflicts_with = "output")]
    pub plan_file: Option<PathBuf>,
    /// Write each plan to this folder, named after its problem
    #[arg(short, long, value_name = "FOLDER")]
    pub output: Option<PathBuf>,
    /// Go on improving the plan while that seems to help, up to the time limit or Ctrl-C
    #[arg(long)]
    pub anytime: bool,
    #[command(flatten)]
    pub effort: Effort,
}

#[derive(Debug, Args)]
pub struct Learn {
    /// The domain, problems, plans for them, or folders of these
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The memory to add to; created if need be
    #[arg(short, long, value_name = "FILE")]
    pub memory: PathBuf,
    #[command(flatten)]
    pub effort: Effort,
}

#[derive(Debug, Args)]
pub struct Correct {
    /// The domain, the problem, and the plan for it
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// The memory to add to; created if need be
    #[arg(short, long, value_name = "FILE")]
    pub memory: PathBuf,
    #[command(flatten)]
    pub effort: Effort,
}

#[derive(Debug, Args)]
pub struct Show {
    /// One item's id, such as skill-3
    pub item: Option<String>,
    /// The memory to read
    #[arg(short, long, value_name = "FILE")]
    pub memory: PathBuf,
}

#[derive(Debug, Args)]
pub struct Validate {
    /// The domain
    pub domain: PathBuf,
    /// The problem
    pub problem: PathBuf,
    /// The plan, one `(action argument ...)` a line
    pub plan: PathBuf,
}

#[derive(Debug, Args)]
pub struct Effort {
    /// The kinds of knowledge to use and to learn: all, none, or a list of skills, rules, macros and cases
    #[arg(long, value_name = "KINDS", default_value = "all", value_parser = parse_kinds)]
    pub knowledge: Kinds,
    /// End the whole process within this time, with the best result so far
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    pub time_limit: Option<Duration>,
    /// Stop on using more RAM than this
    #[arg(long, value_name = "MB", default_value_t = 4096, value_parser = clap::value_parser!(u32).range(1..))]
    pub memory_limit: u32,
    /// Seeds every random choice
    #[arg(long, value_name = "NUMBER", default_value_t = 0)]
    pub seed: u64,
}

fn parse_kinds(text: &str) -> Result<Kinds, String> {
    let kind = |name: &str| {
        Kind::ALL.into_iter().find(|kind| kind.name() == name.trim()).ok_or_else(|| {
            let names = Kind::ALL.into_iter().map(Kind::name).join(",");
            format!("expected all, none, or some of {names}")
        })
    };
    match text {
        "all" => Ok(Kinds::default()),
        "none" => Ok(Kinds::NONE),
        list => list.split(',').map(kind).collect(),
    }
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    /// Some thirty years: as good as no limit, and safe to add to the clock.
    const LONGEST: f64 = 1e9;
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    let seconds = seconds.ok_or("expected a positive number of seconds, such as 10 or 0.5")?;
    Ok(Duration::from_secs_f64(seconds.min(LONGEST)))
}
