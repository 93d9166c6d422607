//! Writes the greenhouse's synthetic problems: twelve days of a business that grows.
//!
//! `cargo run --example greenhouse` makes the files in `problems/` again. Given a folder, it
//! writes a long stream there instead.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::{fs, io};

use clap::Parser;
use fastrand::Rng;
use itertools::{Itertools, iproduct};

const BEDS_BY_DAY: [usize; 12] = [1, 2, 3, 4, 6, 8, 12, 20, 32, 60, 100, 180];

/// Each plant, and whether it is tender enough to need a cloche.
const PLANTS: [(&str, bool); 7] = [
    ("basil", true),
    ("leek", false),
    ("tomato", true),
    ("chilli", true),
    ("kale", false),
    ("melon", true),
    ("thyme", false),
];

/// The sizes of a long stream's problems.
const BEDS_IN_STREAM: RangeInclusive<usize> = 2..=8;

#[derive(Parser)]
struct Arguments {
    /// Write a stream of small problems here instead
    folder: Option<PathBuf>,
    /// How many problems the stream has
    #[arg(long, default_value_t = 10_000)]
    length: u64,
}

fn main() -> io::Result<()> {
    let Arguments { folder, length } = Arguments::parse();
    let mut random = Rng::with_seed(0);
    let (folder, sizes) = match folder {
        Some(folder) => (folder, (0..length).map(|_| random.usize(BEDS_IN_STREAM)).collect()),
        None => {
            let own = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/greenhouse/problems");
            (own.into(), BEDS_BY_DAY.to_vec())
        }
    };
    fs::create_dir_all(&folder)?;
    for (day, beds) in (1..).zip(sizes) {
        fs::write(folder.join(format!("day-{day:02}.pddl")), problem(day, beds))?;
    }
    Ok(())
}

/// A greenhouse of parallel aisles, a to z, that are joined at both ends.
fn problem(day: u64, bed_count: usize) -> String {
    let mut random = Rng::with_seed(day);
    let side = bed_count.isqrt() + 2;
    let tile =
        |(aisle, row): (usize, usize)| format!("{}{}", (b'a' + aisle as u8) as char, row + 1);
    let tiles = iproduct!(0..side, 0..side).map(tile).collect_vec();
    let along = iproduct!(0..side, 1..side).map(|(aisle, row)| [(aisle, row - 1), (aisle, row)]);
    let across =
        iproduct!(1..side, [0, side - 1]).map(|(aisle, row)| [(aisle - 1, row), (aisle, row)]);
    let paths = along.chain(across).map(|ends| ends.map(tile));

    let mut init = paths.map(|[a, b]| format!("(path {a} {b}) (path {b} {a})")).collect_vec();
    init.extend((0..side).step_by(3).map(|aisle| format!("(tap-at {})", tile((aisle, side - 1)))));
    init.push("(robot-at a1) (hand-free)".to_owned());

    let mut plots = iproduct!(0..side, 1..side - 1, ["left", "right"]).collect_vec();
    random.shuffle(&mut plots);
    let (mut beds, mut seedlings, mut goals) = (Vec::new(), Vec::new(), Vec::new());
    for (number, &(aisle, row, hand)) in plots[..bed_count].iter().enumerate() {
        let (plant, is_tender) = PLANTS[number % PLANTS.len()];
        let seedling = format!("{plant}{}", number / PLANTS.len() + 1);
        let (plot, bench) = (tile((aisle, row)), tile((random.usize(..side), 0)));
        let bed = format!("{plot}-{hand}");
        init.push(format!("(beside {bed} {plot}) (bare {bed}) (uncovered {bed})"));
        init.push(format!("(waiting-at {seedling} {bench})"));
        goals.extend([format!("(planted {seedling} {bed})"), format!("(watered {bed})")]);
        goals.extend(is_tender.then(|| format!("(tucked-in {bed})")));
        beds.push(bed);
        seedlings.push(seedling);
    }
    // The order of the goals must give nothing away.
    random.shuffle(&mut goals);

    let objects = [(tiles, "tile"), (beds, "bed"), (seedlings, "seedling")];
    let objects = objects.map(|(names, kind)| format!("{} - {kind}", fill(&names)));
    format!(
        "; Synthetic: written by `cargo run --example greenhouse`.\n\
         (define (problem day-{day}) (:domain greenhouse)\n  \
         (:objects{})\n  (:init{})\n  (:goal (and{})))\n",
        objects.concat(),
        fill(&init),
        fill(&goals),
    )
}

/// The words on indented lines of moderate length.
fn fill(words: &[String]) -> String {
    let lines = words.iter().cloned().coalesce(|line, word| {
        if line.len() + word.len() < 86 { Ok(format!("{line} {word}")) } else { Err((line, word)) }
    });
    lines.map(|line| format!("\n    {line}")).collect()
}
