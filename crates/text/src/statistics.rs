//! Odds, tail probabilities, and the centre and spread of a sample.

/// The probability that has these `log_odds`.
#[inline]
pub fn logistic(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// The log-likelihood ratio of seeing `seen` events where a Poisson law expects `expected`, or 0 if
/// they are no more than that. `exp(-surprise)` bounds the chance of so many (Chernoff).
pub fn surprise(seen: f32, expected: f32) -> f32 {
    if seen > expected { seen * (seen / expected.max(1e-30)).ln() - seen + expected } else { 0.0 }
}

/// The chance that a standard normal variable exceeds `z`.
pub fn normal_tail(z: f32) -> f32 {
    0.5 * libm::erfcf(z / std::f32::consts::SQRT_2)
}

/// The upper median, if there are any values.
pub fn median(values: impl Iterator<Item = f32>) -> Option<f32> {
    let mut values: Vec<f32> = values.collect();
    values.sort_unstable_by(f32::total_cmp);
    values.get(values.len() / 2).copied()
}

/// The mean of two or more `values`, and the unbiased estimate of their variance.
pub fn mean_and_variance(values: impl ExactSizeIterator<Item = f64> + Clone) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.clone().sum::<f64>() / count;
    (mean, values.map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0))
}
