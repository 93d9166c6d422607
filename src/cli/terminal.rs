//! All printing. Results go to standard output; progress, notices and errors to standard error.

use std::borrow::Cow;
use std::fmt::{Display, Write as _};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::time::Duration;

use console::Style;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use seasoned::{Error, Event, Notice, Progress, Status};
use serde::Serialize;

/// A stream of problems from one generator would repeat its warning for each of them.
const MOST_WARNINGS: usize = 10;

/// Work that ends sooner than this needs no progress bar.
const QUIET_TIME: Duration = Duration::from_millis(300);

pub struct Terminal {
    json: bool,
    bar: Option<ProgressBar>,
    warnings: usize,
    /// The first failure to write a result.
    failure: Option<io::Error>,
}

impl Terminal {
    pub fn new(json: bool) -> Self {
        Self { json, bar: None, warnings: 0, failure: None }
    }

    pub fn wants_json(&self) -> bool {
        self.json
    }

    /// Prints a result, if JSON was asked for.
    pub fn json(&mut self, result: &impl Serialize) {
        if self.json {
            match serde_json::to_string_pretty(result) {
                Ok(text) => self.write_result(&printable(&text)),
                Err(error) => self.failure = Some(error.into()),
            }
        }
    }

    /// Prints a line of a result, unless JSON was asked for.
    pub fn line(&mut self, text: &str) {
        self.styled_line(&[(text, &Style::new())]);
    }

    /// The same, in parts whose styles show only on a terminal.
    pub fn styled_line(&mut self, parts: &[(&str, &Style)]) {
        if !self.json {
            let styled =
                |(text, style): &(&str, &Style)| style.apply_to(printable(text)).to_string();
            self.write_result(&parts.iter().map(styled).collect::<String>());
        }
    }

    /// Prints a remark on a result, unless JSON was asked for.
    pub fn remark(&self, text: &str) {
        if !self.json {
            self.tell(text);
        }
    }

    /// Reports an error that the run goes on after.
    pub fn error(&self, error: &Error) {
        match error {
            Error::Pddl(located) => self.tell(located),
            _ => self.tell(format_args!("error: {error}")),
        }
    }

    /// Reports the error that ends the run.
    pub fn fail(&mut self, error: &Error) {
        self.error(error);
        self.json(error);
    }

    /// Shows the events that look the same for every verb.
    pub fn relay(&mut self, event: &Event) {
        match event {
            Event::Progress(progress) => self.progress(*progress),
            Event::Skipped(error) => self.error(error),
            Event::Notice(Notice::Reading(warning)) => {
                self.warnings += 1;
                if self.warnings <= MOST_WARNINGS {
                    self.tell(warning);
                } else if self.warnings == MOST_WARNINGS + 1 {
                    self.tell("note: further warnings are not shown");
                }
            }
            Event::Notice(notice) => self.tell(format_args!("note: {notice}")),
            Event::Answered(_) | Event::Reviewed(_) => {}
        }
    }

    /// Clears the progress bar, and returns `status` unless a result was lost. A reader that went
    /// away, as `head` does, has lost nothing that it wanted.
    pub fn finish(self, status: Status) -> Status {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
        match self.failure.as_ref().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
            Some(error) => {
                self.tell(format_args!("error: cannot write to standard output: {error}"));
                if status == Status::Done { Status::NotWritten } else { status }
            }
            None => status,
        }
    }

    fn progress(&mut self, Progress { stage, done, total }: Progress) {
        if self.bar.is_none() && io::stderr().is_terminal() {
            self.bar = Some(delayed_bar());
        }
        if let Some(bar) = &self.bar {
            bar.set_message(stage);
            bar.update(|state| {
                state.set_len(total as u64);
                state.set_pos(done as u64);
            });
        }
    }

    fn write_result(&mut self, text: &str) {
        if self.failure.is_none() {
            self.failure = self.without_bar(|| writeln!(io::stdout(), "{text}")).err();
        }
    }

    fn tell(&self, message: impl Display) {
        let line = format!("{}\n", printable(message.to_string().trim_end()));
        // There is nowhere left to report that this failed.
        let _ = self.without_bar(|| io::stderr().write_all(line.as_bytes()));
    }

    fn without_bar<T>(&self, print: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(print),
            None => print(),
        }
    }
}

/// A bar that appears after [`QUIET_TIME`], and then keeps moving while the planner is silent.
fn delayed_bar() -> ProgressBar {
    let template = "{spinner} {msg} {bar:24} {pos}/{len} {elapsed}";
    let style = ProgressStyle::with_template(template).expect("the template is well formed");
    let bar = ProgressBar::hidden().with_style(style.progress_chars("━╸ "));
    let waiting = bar.clone();
    std::thread::spawn(move || {
        std::thread::sleep(QUIET_TIME);
        if !waiting.is_finished() {
            waiting.set_draw_target(ProgressDrawTarget::stderr());
            waiting.enable_steady_tick(Duration::from_millis(100));
        }
    });
    bar
}

/// `text` with whatever could command a terminal spelt out, in a way that keeps JSON valid.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |it: char| {
        it.is_control() && it != '\n'
            || matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let mut safe = String::new();
    for character in text.chars() {
        if is_unsafe(character) {
            let _ = write!(safe, "\\u{:04x}", u32::from(character));
        } else {
            safe.push(character);
        }
    }
    safe.into()
}
