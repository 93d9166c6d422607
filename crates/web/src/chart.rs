//! Line charts and scatter plots, as SVG.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::Axis;

/// Twice the size at which it is shown, since the back end draws on whole units.
const CANVAS: (u32, u32) = (1120, 760);

const FONT: &str = "Inter, system-ui, sans-serif";
const FONT_SIZE: i32 = 31;
const INK: RGBColor = RGBColor(0x4a, 0x4f, 0x57);
const GRID: RGBColor = RGBColor(0xe9, 0xe7, 0xe2);

/// Blue, green, vermilion, grey, purple and amber, which differ in lightness too.
const PALETTE: [RGBColor; 6] = [
    RGBColor(0x1f, 0x5f, 0xa8),
    RGBColor(0x13, 0x91, 0x68),
    RGBColor(0xd9, 0x62, 0x1e),
    RGBColor(0x8c, 0x91, 0x99),
    RGBColor(0x8e, 0x4f, 0xa8),
    RGBColor(0xe0, 0xa8, 0x1c),
];

/// The height of a row of the legend, and about the width of one of its letters.
const LEGEND: (i32, i32) = (44, 13);

type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// Some series on a pair of axes.
///
/// ```
/// use seasoned_web::{Axis, Chart, Scale, Series};
///
/// let chart = Chart {
///     x: Axis::new("macros", Scale::Linear),
///     y: Axis::new("states generated", Scale::Linear),
///     series: vec![Series::line("learning <all>", [(0.0, 97.0), (1000.0, 34.0), (3000.0, 44.0)])],
/// };
/// assert!(chart.svg().contains("learning &lt;all&gt;"));
/// ```
#[derive(Clone, Debug)]
pub struct Chart {
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// They take their colours in turn. Empty ones are left out of the legend.
    pub series: Vec<Series>,
}

/// Points that belong together.
#[derive(Clone, Debug)]
pub struct Series {
    /// Its name in the legend.
    pub name: String,
    /// Pairs of x and y.
    pub points: Vec<(f64, f64)>,
    /// How they are drawn.
    pub mark: Mark,
}

/// How a series is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// Small dots, joined.
    Line,
    /// A dashed line, for a baseline or a prediction.
    Dashes,
    /// Large dots.
    Dots,
}

impl Series {
    /// A series drawn with `mark`. Points that are not finite are left out.
    pub fn new(mark: Mark, name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let points = points.into_iter().filter(|(x, y)| x.is_finite() && y.is_finite()).collect();
        Self { name: name.to_owned(), points, mark }
    }

    /// A series drawn as a line.
    pub fn line(name: &str, points: impl IntoIterator<Item = (f64, f64)>) -> Self {
        Self::new(Mark::Line, name, points)
    }
}

impl Chart {
    /// An SVG document on a white ground, which can also stand inside a page.
    pub fn svg(&self) -> String {
        let mut svg = String::new();
        let canvas = SVGBackend::with_string(&mut svg, CANVAS).into_drawing_area();
        self.draw(canvas).expect("drawing into a string cannot fail");
        let size =
            |scale: u32| format!(r#"width="{}" height="{}""#, CANVAS.0 / scale, CANVAS.1 / scale);
        svg.replacen(&size(1), &size(2), 1)
    }

    fn draw(&self, canvas: DrawingArea<SVGBackend, Shift>) -> Drawn {
        canvas.fill(&WHITE)?;
        let top = self.draw_legend(&canvas)?;
        let points = self.series.iter().flat_map(|series| &series.points);
        let mut chart = ChartBuilder::on(&canvas)
            .margin_top(top)
            .margin_right(24)
            .x_label_area_size(96)
            .y_label_area_size(136)
            .build_cartesian_2d(
                self.x.fit(points.clone().map(|point| point.0)),
                self.y.fit(points.map(|point| point.1)),
            )?;
        chart
            .configure_mesh()
            .bold_line_style(GRID.stroke_width(2))
            .axis_style(TRANSPARENT)
            .label_style(text())
            .x_desc(&self.x.label)
            .y_desc(&self.y.label)
            .x_label_formatter(&|&value| (self.x.format)(value))
            .y_label_formatter(&|&value| (self.y.format)(value))
            .draw()?;

        // The first series matters most, so it is drawn last.
        for (position, series) in self.series.iter().enumerate().rev() {
            let (colour, points) = (colour(position), series.points.iter().copied());
            match series.mark {
                Mark::Line => chart.draw_series(
                    LineSeries::new(points, colour.filled().stroke_width(4)).point_size(5),
                )?,
                Mark::Dashes => chart.draw_series(DashedLineSeries::new(
                    points,
                    12,
                    10,
                    colour.stroke_width(3),
                ))?,
                Mark::Dots => chart
                    .draw_series(points.map(|at| Circle::new(at, 11, colour.mix(0.75).filled())))?,
            };
        }
        canvas.present()
    }

    /// Above the plot, where it hides no data. Returns its height.
    fn draw_legend(
        &self,
        canvas: &DrawingArea<SVGBackend, Shift>,
    ) -> Result<i32, DrawingAreaErrorKind<std::io::Error>> {
        let (mut x, mut y) = (0, LEGEND.0 / 2);
        for (position, series) in
            self.series.iter().enumerate().filter(|it| !it.1.points.is_empty())
        {
            let width = 64 + LEGEND.1 * series.name.chars().count() as i32;
            if x > 0 && x + width > CANVAS.0 as i32 {
                (x, y) = (0, y + LEGEND.0);
            }
            let style = colour(position).filled();
            match series.mark {
                Mark::Dashes => {
                    canvas.draw(&Rectangle::new([(x + 2, y - 2), (x + 22, y + 2)], style))?
                }
                Mark::Line | Mark::Dots => canvas.draw(&Circle::new((x + 12, y), 9, style))?,
            }
            let label = text().pos(Pos::new(HPos::Left, VPos::Center));
            canvas.draw_text(&series.name, &label, (x + 32, y))?;
            x += width;
        }
        Ok(y + LEGEND.0)
    }
}

fn colour(position: usize) -> RGBColor {
    PALETTE[position % PALETTE.len()]
}

fn text() -> TextStyle<'static> {
    (FONT, FONT_SIZE).into_font().color(&INK)
}
