//! A mean over sample problems, and how far to trust it.

use serde::Serialize;

/// Student's t at 97.5%, as a series in the reciprocal of the degrees of freedom. The last term is
/// fitted, so that the series holds down to one degree.
const STUDENT: [f64; 6] = [1.96, 2.372, 2.823, 2.556, 1.59, 1.4];

/// A mean for one problem.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// Half the width of its 95% confidence interval. One problem leaves it infinite.
    pub margin: f64,
    /// Whether failed trials make the mean a lower bound.
    pub at_least: bool,
}

impl Estimate {
    /// The mean of `values`, one for each problem.
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let (count, sum, squares) = values.into_iter().fold((0, 0.0, 0.0), |totals, value| {
            (totals.0 + 1, totals.1 + value, totals.2 + value * value)
        });
        Self::from_sums(count, sum, squares)
    }

    pub(crate) fn from_sums(count: usize, sum: f64, squares: f64) -> Self {
        if count < 2 {
            return Self { mean: sum, margin: f64::INFINITY, at_least: false };
        }
        let (count, freedom) = (count as f64, count as f64 - 1.0);
        let variance = (squares - sum * sum / count).max(0.0) / freedom;
        let student = STUDENT.iter().rev().fold(0.0, |series, term| series / freedom + term);
        Self { mean: sum / count, margin: student * (variance / count).sqrt(), at_least: false }
    }

    /// Whether the confidence interval leaves out zero.
    pub fn is_significant(&self) -> bool {
        self.mean.abs() > self.margin
    }
}

/// `part / whole`, where nothing out of nothing is zero.
pub(crate) fn ratio(part: f64, whole: f64) -> f64 {
    if whole == 0.0 { 0.0 } else { part / whole }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn margins_agree_with_the_table_of_t() {
        for (count, student) in [(2, 12.706), (4, 3.182), (10, 2.262), (100, 1.984)] {
            let estimate = Estimate::of((0..count).map(|it| f64::from(it % 2 * 2)));
            let standard_error = (1.0 / f64::from(count - 1)).sqrt();
            assert_eq!(estimate.mean, 1.0);
            assert!((estimate.margin / standard_error / student - 1.0).abs() < 0.005);
        }
        assert!(!Estimate::of([5.0]).is_significant());
    }
}
