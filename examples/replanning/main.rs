//! What cases are worth: makes a stream of slightly changed problems from any one problem, and
//! solves it from scratch and with a memory.
//!
//! `cargo run --release --example replanning -- DOMAIN PROBLEM FOLDER`

mod stream;
mod text;

use std::error::Error;
use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Parser;
use fastrand::Rng;
use itertools::Itertools;
use seasoned::pddl::{self, Domain, Plan, Problem, Source};
use seasoned::{Input, Inputs, Kinds, Limits, Memory, PlanFiles, Settings, Solver};
use serde::{Deserialize, Serialize};

use self::stream::Change;

/// How many changes in a row may fail to give a solvable problem before the stream ends.
const MOST_TRIES: usize = 200;

type Outcome<T> = Result<T, Box<dyn Error>>;

#[derive(Parser)]
struct Arguments {
    domain: PathBuf,
    problem: PathBuf,
    /// Where the stream goes. What is there from an earlier run is used again
    folder: PathBuf,
    /// How many changed problems to make
    #[arg(long, default_value_t = 21)]
    length: usize,
    /// Change each problem into the next. Otherwise each is a change of the first
    #[arg(long)]
    drift: bool,
    /// Leave out a problem that search does not solve in this many seconds
    #[arg(long, default_value_t = 5.0)]
    patience: f64,
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

/// What solving one problem took and gave.
#[derive(Serialize, Deserialize)]
struct Run {
    change: String,
    seconds: f64,
    cost: f64,
    plan: String,
    is_by_cases: bool,
}

fn main() -> Outcome<()> {
    let arguments = Arguments::parse();
    let scratch = arguments.make_stream()?;
    let file = arguments.folder.join("stream.mem");
    if file.exists() {
        fs::remove_file(&file)?;
    }
    let mut memory = Memory::open(file)?;
    let mut pairs = Vec::new();
    for (number, scratch) in scratch.into_iter().enumerate() {
        let run = arguments.solve(number, &mut memory, &Settings::default())?;
        pairs.push((scratch, run.ok_or("a problem that search solves was not solved")?));
    }
    println!("change        problems  by cases  scratch s  memory s  faster  median  steps   cost");
    let groups = pairs.iter().into_group_map_by(|(scratch, _)| &scratch.change);
    groups.iter().sorted_by_key(|(name, _)| *name).for_each(|(name, pairs)| print_row(name, pairs));
    print_row("all changed", &pairs[1..].iter().collect_vec());
    Ok(())
}

/// Times are totals, and the median is that of the problems' own speed-ups. Steps and cost are the
/// memory's totals over those from scratch.
fn print_row(name: &str, pairs: &[&(Run, Run)]) {
    let totals = |of: fn(&Run) -> f64| {
        pairs.iter().fold((0.0, 0.0), |sum, it| (sum.0 + of(&it.0), sum.1 + of(&it.1)))
    };
    let ratio = |(scratch, memory): (f64, f64)| memory / scratch;
    let seconds = totals(|run| run.seconds);
    let gains = pairs.iter().map(|(scratch, memory)| scratch.seconds / memory.seconds);
    let gains = gains.sorted_by(f64::total_cmp).collect_vec();
    let middle = [gains.len().saturating_sub(1) / 2, gains.len() / 2];
    println!(
        "{name:<12} {:>9} {:>9} {:>10.2} {:>9.3} {:>6.1}× {:>6.1}× {:>5.2}× {:>5.2}×",
        pairs.len(),
        totals(|run| run.is_by_cases.into()).1,
        seconds.0,
        seconds.1,
        1.0 / ratio(seconds),
        middle.iter().filter_map(|&it| gains.get(it)).sum::<f64>() / 2.0,
        ratio(totals(|run| run.plan.lines().filter(|it| it.starts_with('(')).count() as f64)),
        ratio(totals(|run| run.cost)),
    );
}

impl Arguments {
    fn path(&self, number: usize) -> PathBuf {
        self.folder.join(format!("p{number}.pddl"))
    }

    /// Writes the problems, and gives the run of search alone on each.
    fn make_stream(&self) -> Outcome<Vec<Run>> {
        fs::create_dir_all(&self.folder)?;
        let record = self.folder.join("scratch.json");
        let mut runs: Vec<Run> = match fs::read(&record) {
            Ok(bytes) => serde_json::from_slice(&bytes)?,
            Err(_) => Vec::new(),
        };
        if runs.is_empty() {
            fs::copy(&self.problem, self.path(0))?;
            runs.push(self.search(0, "first")?.ok_or("search does not solve the problem in time")?);
        }
        let domain = pddl::read_domain(&Source::new("domain", fs::read_to_string(&self.domain)?))?;
        while runs.len() <= self.length {
            let parent = if self.drift { runs.len() - 1 } else { 0 };
            let (problem, plan) = self.read(&domain.value, parent, &runs[parent])?;
            runs.push(self.make_problem(runs.len(), &domain.value, &problem, &plan)?);
            fs::write(&record, serde_json::to_vec(&runs)?)?;
        }
        runs.truncate(self.length + 1);
        Ok(runs)
    }

    /// The changes take turns. One that keeps failing on this problem gives way to the next.
    fn make_problem(
        &self,
        number: usize,
        domain: &Domain,
        parent: &Problem,
        plan: &Plan,
    ) -> Outcome<Run> {
        let mut random = Rng::with_seed(self.seed << 32 | number as u64);
        let mut unsolved = 0;
        for tries in 0..MOST_TRIES {
            let turn = number + unsolved / 2 + tries * Change::ALL.len() / MOST_TRIES;
            let change = Change::ALL[turn % Change::ALL.len()];
            let Some(problem) = change.apply(domain, parent, plan, &mut random) else { continue };
            fs::write(self.path(number), text::problem_text(domain, &problem))?;
            match self.search(number, &format!("{change:?}"))? {
                Some(run) => return Ok(run),
                None => unsolved += 1,
            }
        }
        Err("no change gives a problem that search solves in time".into())
    }

    fn read(&self, domain: &Domain, number: usize, run: &Run) -> Outcome<(Problem, Plan)> {
        let text = fs::read_to_string(self.path(number))?;
        let problem = pddl::read_problem(domain, &Source::new("problem", text))?.value;
        let plan = pddl::read_plan(domain, &problem, &Source::new("plan", &run.plan))?;
        Ok((problem, plan))
    }

    fn search(&self, number: usize, change: &str) -> Outcome<Option<Run>> {
        let deadline = Some(Instant::now() + Duration::from_secs_f64(self.patience));
        let limits = Limits { deadline, ..Limits::default() };
        let settings = Settings { kinds: Kinds::NONE, limits, ..Settings::default() };
        let run = self.solve(number, &mut Memory::in_ram().frozen(), &settings)?;
        Ok(run.map(|run| Run { change: change.to_owned(), ..run }))
    }

    /// The time covers the whole call: reading, solving, learning and writing the memory.
    fn solve(
        &self,
        number: usize,
        memory: &mut Memory,
        settings: &Settings,
    ) -> Outcome<Option<Run>> {
        let inputs = Inputs::gather([self.domain.clone(), self.path(number)].map(Input::Path))?;
        let mut solved = memory.solve(&inputs, &PlanFiles::default(), settings, |_| ())?;
        Ok(solved.answers.remove(0).solution.map(|solution| Run {
            change: String::new(),
            seconds: solved.seconds,
            cost: solution.cost,
            plan: solution.plan.unwrap_or_default(),
            is_by_cases: solution.solver == Solver::Cases,
        }))
    }
}
