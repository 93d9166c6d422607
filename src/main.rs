//! The command line. It parses arguments and prints; all else is the library's.

mod cli;

use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;

fn main() -> ExitCode {
    let started = Instant::now();
    cli::run(cli::Arguments::parse(), started).into()
}
