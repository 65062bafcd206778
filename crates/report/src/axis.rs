//! Axes: from values to positions and round ticks.

/// About how many intervals an axis is divided into.
const INTERVALS: f64 = 5.0;

/// A labelled axis, whose range follows the data.
#[derive(Clone, Debug)]
pub struct Axis {
    pub(crate) label: String,
    logarithmic: bool,
    whole: bool,
    included: Vec<f64>,
}

impl Axis {
    /// A linear axis.
    pub fn linear(label: impl Into<String>) -> Self {
        Self { label: label.into(), logarithmic: false, whole: false, included: Vec::new() }
    }

    /// A logarithmic axis. Points that are not positive are left out.
    pub fn log(label: impl Into<String>) -> Self {
        Self { logarithmic: true, ..Self::linear(label) }
    }

    /// Keeps the ticks to whole numbers, for an axis that counts.
    pub fn whole(self) -> Self {
        Self { whole: true, ..self }
    }

    /// Makes the axis reach `value`, such as zero, whatever the data.
    pub fn including(mut self, value: f64) -> Self {
        self.included.push(value);
        self
    }

    /// The scale that fits `values` between the positions `from` and `to`.
    pub(crate) fn scale(&self, values: impl Iterator<Item = f64>, from: f64, to: f64) -> Scale {
        let values =
            values.chain(self.included.iter().copied()).filter_map(|value| level(self.logarithmic, value));
        let (low, high) = values
            .map(|level| (level, level))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .unwrap_or((0.0, 1.0));
        let size = low.abs().max(high.abs());
        let margin = match high - low {
            span if span > size * 1e-6 => span * 0.04,
            _ if self.logarithmic || size == 0.0 => 0.5,
            _ => size / 10.0,
        };
        let least_step = if self.whole { 1.0 } else { 0.0 };
        Scale { logarithmic: self.logarithmic, least_step, low: low - margin, high: high + margin, from, to }
    }
}

/// A value in the units in which its axis is even, if the axis can show it.
fn level(logarithmic: bool, value: f64) -> Option<f64> {
    Some(if logarithmic { value.log10() } else { value }).filter(|level| level.is_finite())
}

pub(crate) struct Scale {
    logarithmic: bool,
    least_step: f64,
    low: f64,
    high: f64,
    from: f64,
    to: f64,
}

impl Scale {
    pub fn position(&self, value: f64) -> Option<f64> {
        let share = (level(self.logarithmic, value)? - self.low) / (self.high - self.low);
        Some(((self.from + share * (self.to - self.from)) * 10.0).round() / 10.0)
    }

    /// The position and label of each tick that leaves `room` along the axis for its label and the one before.
    pub fn ticks(&self, room: impl Fn(&str) -> f64) -> Vec<(f64, String)> {
        let span = self.high - self.low;
        let values = match self.logarithmic {
            false => round_values(self.low, self.high, self.least_step),
            true if span < 1.0 => round_values(10f64.powf(self.low), 10f64.powf(self.high), self.least_step),
            true => {
                let multiples: &[f64] = if span < 2.5 { &[1.0, 2.0, 5.0] } else { &[1.0] };
                let decades =
                    (self.low.floor() as i32..=self.high as i32).step_by((span / 7.0).ceil() as usize);
                let values =
                    decades.flat_map(|decade| multiples.iter().map(move |by| by * 10f64.powi(decade)));
                values
                    .filter(|&value| {
                        value >= self.least_step && (self.low..=self.high).contains(&value.log10())
                    })
                    .collect()
            }
        };
        let mut ticks = Vec::from_iter(
            values.into_iter().filter_map(|value| Some((self.position(value)?, label(value)))),
        );
        ticks.dedup_by(|next, kept| {
            next.1 == kept.1 || (next.0 - kept.0).abs() < (room(&next.1) + room(&kept.1)) / 2.0
        });
        ticks
    }
}

/// The multiples between `low` and `high` of a step that is 1, 2 or 5 times a power of ten.
fn round_values(low: f64, high: f64, least_step: f64) -> Vec<f64> {
    let rough = ((high - low) / INTERVALS).max(least_step);
    let power = 10f64.powf(rough.log10().floor());
    let step = power * [1.0, 2.0, 5.0].into_iter().find(|by| by * power * 1.3 >= rough).unwrap_or(10.0);
    ((low / step).ceil() as i64..=(high / step).floor() as i64)
        .map(|multiple| multiple as f64 * step)
        .collect()
}

fn label(value: f64) -> String {
    // An `f32` prints without the error that the multiplication left in the last digits.
    match value.abs() {
        0.0 => "0".to_owned(),
        ..0.000_999 | 1e9.. => format!("{:e}", value as f32),
        1e6.. => format!("{}M", (value / 1e6) as f32),
        1e3.. => format!("{}k", (value / 1e3) as f32),
        _ => (value as f32).to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: Axis, values: &[f64]) -> String {
        let ticks = axis.scale(values.iter().copied(), 0.0, 100.0).ticks(|_| 0.0);
        assert!(ticks.iter().all(|tick| (0.0..=100.0).contains(&tick.0)));
        ticks.into_iter().map(|tick| tick.1).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round() {
        assert_eq!(labels(Axis::linear(""), &[0.0, 0.5]), "0 0.1 0.2 0.3 0.4 0.5");
        assert_eq!(labels(Axis::linear("").including(0.0), &[72_000.0]), "0 20k 40k 60k");
        assert_eq!(labels(Axis::log(""), &[1e-4, 1.0]), "1e-4 0.001 0.01 0.1 1");
        assert_eq!(labels(Axis::log(""), &[1.0, 30.0]), "1 2 5 10 20");
    }

    #[test]
    fn ticks_that_would_collide_are_left_out() {
        // Within a decade they are evenly spaced in value, and so crowd at the top.
        let ticks = Axis::log("").scale([1.2, 8.5].into_iter(), 0.0, 100.0).ticks(|_| 20.0);
        assert_eq!(Vec::from_iter(ticks.iter().map(|tick| &tick.1)), ["2", "4", "8"]);
    }

    #[test]
    fn a_count_has_no_fractions() {
        assert_eq!(labels(Axis::linear("").whole(), &[1.0, 3.0]), "1 2 3");
        assert_eq!(labels(Axis::linear("").whole(), &[1.0, 40.0]), "0 10 20 30 40");
        assert_eq!(labels(Axis::log("").whole(), &[1.0, 2.0]), "1 2");
        assert_eq!(labels(Axis::log("").whole(), &[1.0]), "1 2");
    }

    #[test]
    fn one_value_or_none_still_gives_an_axis() {
        assert_eq!(labels(Axis::linear(""), &[0.0]), "-0.4 -0.2 0 0.2 0.4");
        assert_eq!(labels(Axis::log(""), &[0.0, f64::NAN]), "1 2 5 10");
    }
}
