//! From arguments to a call of the library, and from its result to text and an exit code.

mod arguments;
mod audit;
mod contents;
mod correct;
mod forget;
mod limits;
mod results;
mod stream;
mod terminal;
mod words;

use std::time::Instant;

pub use arguments::Arguments;
use arguments::{Learn, Show, Solve, Validate, Verb};
use limits::Watchdog;
use seasoned::pddl::cost_text;
use seasoned::{Destination, Error, Event, Inputs, Memory, PlanFiles, Status};
use stream::Table;
use terminal::Terminal;

/// Does what `arguments` ask, and returns the exit code.
pub fn run(arguments: Arguments, started: Instant) -> u8 {
    let mut terminal = Terminal::new(arguments.json);
    let result = match arguments.verb {
        Verb::Solve(arguments) => solve(arguments, started, &mut terminal),
        Verb::Learn(arguments) => learn(arguments, started, &mut terminal),
        Verb::Correct(arguments) => correct::run(arguments, started, &mut terminal),
        Verb::Show(arguments) => show(arguments, &mut terminal),
        Verb::Audit(arguments) => audit::run(arguments, started, &mut terminal),
        Verb::Forget(arguments) => forget::run(arguments, started, &mut terminal),
        Verb::Validate(arguments) => validate(arguments, &mut terminal),
    };
    let status = result.unwrap_or_else(|error| {
        terminal.fail(&error);
        error.status()
    });
    exit_code(terminal.finish(status))
}

/// Fast Downward's codes where it has one, so that its users' scripts go on working.
fn exit_code(status: Status) -> u8 {
    match status {
        Status::Done => 0,
        Status::InvalidPlan => 1,
        Status::Usage => 2,
        Status::Unsolvable => 11,
        Status::GaveUp => 12,
        Status::OutOfMemory => 22,
        Status::OutOfTime => 23,
        Status::BadInput => 31,
        Status::NotWritten => 32,
        Status::Unsupported => 34,
        Status::Interrupted => 130,
    }
}

fn solve(arguments: Solve, started: Instant, terminal: &mut Terminal) -> Result<Status, Error> {
    let mut settings = limits::settings(&arguments.effort, started);
    settings.anytime = arguments.anytime;
    let watchdog = Watchdog::start(&arguments.effort, &settings.limits, started, terminal);
    let inputs = Inputs::gather(&arguments.files)?;
    let file = arguments.plan_file.as_deref().map(Destination::File);
    let plan_files = match file.or(arguments.output.as_deref().map(Destination::Folder)) {
        Some(destination) => PlanFiles::claim(destination, &inputs, arguments.memory.as_deref())?,
        None => PlanFiles::default(),
    };
    let mut problems_left = inputs.problems().len();
    let mut table = (problems_left > 1).then(|| Table::new(inputs.problems()));
    let mut memory = match &arguments.memory {
        Some(path) if arguments.frozen => Memory::open_frozen(path)?,
        Some(path) => Memory::open(path)?,
        // Nothing comes after a lone problem that could gain from it.
        None if table.is_none() => Memory::in_ram().frozen(),
        None => Memory::in_ram(),
    };
    let solved = memory.solve(&inputs, &plan_files, &settings, |event| {
        match (&event, &mut table) {
            (Event::Answered(answer), Some(table)) => table.answer(answer, terminal),
            (Event::Answered(answer), None) => results::answer(answer, terminal),
            (Event::Reviewed(review), Some(table)) => table.review(review, terminal),
            (Event::Reviewed(review), None) => results::review(review, terminal),
            _ => terminal.relay(&event),
        }
        if let Event::Answered(answer) = event {
            problems_left -= 1;
            // JSON is printed only at the end, so until then there is nothing to show.
            if answer.error.is_some() || problems_left == 0 && !terminal.wants_json() {
                watchdog.settle(answer.status());
            }
        }
    })?;
    terminal.json(&solved);
    if table.is_some() {
        stream::summary(&solved, terminal);
        if arguments.memory.is_none()
            && solved.answers.iter().any(|it| !it.knowledge.learned.is_empty())
        {
            terminal.remark("note: add -m FILE to keep what was learned");
        }
    }
    watchdog.settle(solved.status);
    Ok(solved.status)
}

fn learn(arguments: Learn, started: Instant, terminal: &mut Terminal) -> Result<Status, Error> {
    let settings = limits::settings(&arguments.effort, started);
    let watchdog = Watchdog::start(&arguments.effort, &settings.limits, started, terminal);
    let inputs = Inputs::gather(&arguments.files)?;
    let mut memory = Memory::open(&arguments.memory)?;
    let learned = memory.learn(&inputs, &settings, |event| terminal.relay(&event))?;
    terminal.json(&learned);
    results::learned(&learned, &arguments.memory, terminal);
    watchdog.settle(learned.status);
    Ok(learned.status)
}

fn show(arguments: Show, terminal: &mut Terminal) -> Result<Status, Error> {
    let found = Memory::open_frozen(&arguments.memory)?.show(arguments.item.as_deref())?;
    terminal.json(&found);
    match arguments.item {
        Some(_) => contents::entries(&found, terminal),
        None => contents::everything(&found, terminal),
    }
    Ok(Status::Done)
}

fn validate(arguments: Validate, terminal: &mut Terminal) -> Result<Status, Error> {
    let inputs = Inputs::gather([arguments.domain, arguments.problem, arguments.plan])?;
    let validated = Memory::validate(&inputs, |event| terminal.relay(&event))?;
    terminal.json(&validated);
    let (steps, cost) = (words::count(validated.steps, "step"), cost_text(validated.cost));
    terminal.line(&format!("The plan is valid: {steps}, cost {cost}."));
    Ok(Status::Done)
}
