//! How closely one text follows another.

use crosslsa_align::beads::Bead;
use crosslsa_align::beads::Sentence;
use crosslsa_text::repeats::Role;
use crosslsa_text::statistics::mean_and_variance;

/// The texts are cut into this many batches, long enough to be taken as independent.
const BATCHES: usize = 20;
/// The 97.5th percentile of Student's t with `BATCHES` − 1 degrees of freedom.
const T_QUANTILE: f64 = 2.093;

/// The share of the two texts that has a counterpart in the other, each sentence counted by the
/// probability of its bead, with a 95% interval.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Closeness {
    /// From 0, nothing corresponds, to 1, every sentence clearly does.
    pub score: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

impl Closeness {
    pub(super) fn new(sentences: [&[Sentence]; 2], beads: &[Bead]) -> Self {
        let mut batches = [0.0; BATCHES];
        for (side, sentences) in sentences.into_iter().enumerate() {
            let mut matched = vec![0.0; sentences.len()];
            for bead in beads {
                for at in bead.sentences[side].clone() {
                    matched[at] = match sentences[at].role {
                        Role::Text => f64::from(bead.probability),
                        // Its score is no evidence, but it stands where the rest puts it.
                        Role::Formula | Role::Counter => 1.0,
                        Role::Copy => 0.0,
                    };
                }
            }
            let total: f64 = sentences.iter().map(|sentence| f64::from(sentence.letters)).sum();
            let mut start = 0.0;
            for (sentence, matched) in sentences.iter().zip(matched) {
                // In units of batches; a sentence that straddles two is shared between them.
                let end = start + f64::from(sentence.letters) / total * BATCHES as f64;
                for (batch, sum) in
                    batches.iter_mut().enumerate().take(end.ceil() as usize).skip(start as usize)
                {
                    *sum += matched / 2.0 * (end.min(batch as f64 + 1.0) - start.max(batch as f64));
                }
                start = end;
            }
        }
        let (score, variance) = mean_and_variance(batches.into_iter());
        let margin = T_QUANTILE * (variance / BATCHES as f64).sqrt();
        Self { score, low: (score - margin).max(0.0), high: (score + margin).min(1.0) }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crosslsa_text::sentences::Ending;

    /// The share of 2,000 intervals that hold 0.7, when 1,000 sentences are kept at that rate in runs of about `run`.
    fn coverage(run: f64) -> f64 {
        let rng = &mut crosslsa_kernels::seeded(1);
        let mut covers = || {
            let (mut sentences, mut beads, mut kept) = (Vec::new(), Vec::new(), rng.random_bool(0.7));
            for at in 0..1000 {
                kept = if rng.random_bool(1.0 / run) { rng.random_bool(0.7) } else { kept };
                sentences.push(Sentence {
                    tokens: 0..0,
                    letters: rng.random_range(10.0..200.0),
                    ending: Ending::Stop,
                    role: Role::Text,
                });
                beads.extend(kept.then_some(Bead { sentences: [at..at + 1, at..at + 1], probability: 1.0 }));
            }
            let closeness = Closeness::new([&sentences; 2], &beads);
            (closeness.low..=closeness.high).contains(&0.7)
        };
        (0..2000).filter(|_| covers()).count() as f64 / 2000.0
    }

    #[test]
    fn the_interval_holds_the_true_share_19_times_in_20() {
        for run in [1.0, 5.0] {
            let coverage = coverage(run);
            assert!((0.925..0.97).contains(&coverage), "{coverage} for runs of {run}");
        }
    }
}
