//! The tables and the figure.

use itertools::Itertools;
use web::{Axis, Chart, Mark, Scale, Series};

use super::Growth;
use super::curve::Point;

/// The widths of the columns: labels, amounts by size, and the summary.
const LABEL_WIDTH: usize = 28;
const SIZE_WIDTH: usize = 4;
const HEAD_WIDTH: usize = 10;

/// The figure stops here, since larger libraries would crowd the crossings into its corner.
const LARGEST_DRAWN: f64 = 512.0;

pub fn print(growths: &[Growth], small_memory: u16) {
    println!("Unguided search takes {:.0} units a problem.", growths[0].curve.unguided());
    for pair in growths.chunk_by(|a, b| a.name == b.name) {
        println!();
        let sizes = pair[0].curve.0.iter().map(|point| cell(Some(point.size), 0));
        print_head(&format!("Thousands of units, by {}s", pair[0].name), &sizes.collect_vec());
        for growth in pair {
            let print = |part, of: fn(&Point) -> f64| {
                let cells = growth.curve.0.iter().map(|point| cell(Some(of(point) / 1e3), 0));
                print_row(&format!("{}: {part}", growth.label()), cells, SIZE_WIDTH);
            };
            print("search", Point::search);
            print("retrieval", |point| point.retrieval);
        }
    }

    println!();
    let heads = ["Best gain", "Crossing", "Predicted", "Factor", "Tolerance", "Retrievals"];
    print_head("Solver", &heads.map(|head| format!("{head:>HEAD_WIDTH$}")));
    for growth @ Growth { curve, predicted, .. } in growths {
        let crossing = curve.crossing();
        let cells = [
            cell(Some(curve.unguided() / curve.best().work), 1),
            cell(crossing.map(|it| it.size), 0),
            cell(*predicted, 0),
            cell(growth.error(), 2),
            cell(growth.tolerance(), 0),
            cell(crossing.map(|it| it.lookups), 0),
        ];
        print_row(&growth.label(), cells, HEAD_WIDTH);
    }

    println!("\nThe predictions are from the first {small_memory} items.");
    for growth in growths.iter().filter(|it| it.curve.crossing().is_none()) {
        let largest = growth.curve.last().size;
        let agrees = growth.predicted.is_none_or(|size| size > largest);
        let verdict = if agrees { "agrees" } else { "disagrees" };
        let label = growth.label();
        println!(
            "For {label}, there is no crossing up to {largest}, and the prediction {verdict}."
        );
    }
}

pub fn cell(value: Option<f64>, decimals: usize) -> String {
    value.map_or_else(|| "none".to_owned(), |value| format!("{value:.decimals$}"))
}

fn print_head(title: &str, heads: &[String]) {
    print_row(title, heads.iter().cloned(), SIZE_WIDTH);
    let rules = heads.iter().map(|head| "-".repeat(head.len().max(SIZE_WIDTH) + 1));
    println!("|{}|{}:|", "-".repeat(LABEL_WIDTH + 2), rules.format(":|"));
}

fn print_row(label: &str, cells: impl IntoIterator<Item = String>, width: usize) {
    let cells = cells.into_iter().map(|cell| format!("{cell:>width$}"));
    println!("| {label:LABEL_WIDTH$} | {} |", cells.format(" | "));
}

pub fn chart(growths: &[Growth]) -> Chart {
    let unguided = growths[0].curve.unguided();
    let is_drawn = |&(size, _): &(f64, f64)| size <= LARGEST_DRAWN;
    let line = |it: &Growth| {
        Series::line(&it.label(), it.curve.0.iter().map(|at| (at.size, at.work)).filter(is_drawn))
    };
    let mut series = growths.iter().map(line).collect_vec();
    series.push(Series::new(
        Mark::Dashes,
        "unguided",
        [(0.0, unguided), (LARGEST_DRAWN, unguided)],
    ));
    let predicted = growths.iter().filter_map(|it| Some((it.predicted?, unguided)));
    series.push(Series::new(Mark::Dots, "predicted crossing", predicted.filter(is_drawn)));
    Chart {
        x: Axis::new("items in the library", Scale::Linear),
        y: Axis::new("work units a problem", Scale::Linear),
        series,
    }
}
