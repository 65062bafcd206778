//! The tuned constants of the sentence aligner.

/// All were chosen on the `dev` parts of Text+Berg (German-French) and MAC (Chinese-English), by strict F1 and
/// the Brier score, but for those of gaps and search, which were chosen on cut and shuffled copies of them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Parameters {
    /// The most times that the lexicon is learnt and the documents are aligned.
    pub rounds: usize,
    /// They stop sooner once no more than this share of the beads is new.
    pub settled: f32,
    /// They also stop once firm beads hold more than this share of the sentences of each side.
    pub enough: f32,
    /// The significance level at which a rough chain of beads is followed.
    pub alpha: f64,
    /// A bead this probable guides the next round.
    pub firm: f32,
    /// The sentences on each side of such a bead that the next round looks at.
    pub margin: usize,

    /// The characters of a word that are its stem. Five, as other tasks take, cost 0.01 of F1 on MAC.
    pub stem: usize,
    /// Before anything is learnt, the probability that a translation keeps a punctuation mark,
    pub kept_mark: f32,
    /// a number,
    pub kept_number: f32,
    /// a word that the other side spells alike,
    pub kept_spelling: f32,
    /// and one that only sounds alike.
    pub kept_sound: f32,
    /// The tokens that such a guess is worth.
    pub smoothing: f32,
    /// A bead this probable is learnt from.
    pub least_example: f32,
    /// The pairs of tokens that are learnt from: about 40 for each word. Of more text, an even sample is taken.
    pub most_meetings: usize,
    /// The same in the first round, whose lexicon only has to find the course.
    pub first_meetings: usize,
    /// Two terms must meet this many times as often as by chance to be considered.
    pub least_lift: f32,
    /// The steps of expectation maximisation.
    pub iterations: usize,
    /// Two tokens with a less probable link are given up.
    pub least_link: f32,
    /// What a bead's own link is taken back by, beyond itself: it drew other beads' links to the same terms.
    pub echo: f32,
    /// A less probable translation is not looked for.
    pub least_translation: f32,
    /// The least probability that a token has no translation to be found.
    pub least_untranslated: f32,
    /// The share of a term's rate that comes from the text around it,
    pub burst_share: f32,
    /// which is so many tokens each way.
    pub burst_tokens: usize,
    /// The share of translations that stand near their source's place in the bead,
    pub order: f32,
    /// which is within this share of a bead of 25 tokens.
    pub width: f32,
    /// The weight of the words of each side, which say much the same.
    pub words: f32,

    /// At first, each further sentence makes a bead this much less likely,
    pub split: f32,
    /// a sentence is omitted this often,
    pub omitted: f32,
    /// and the log lengths of a bead's sides are this far apart.
    pub spread: f32,
    /// They are never taken to be nearer than this.
    pub least_spread: f32,
    /// The beads that those guesses are worth.
    pub guess_weight: f32,
    /// The beads of one document that the habits of all are worth,
    pub corpus_weight: f32,
    /// and the share of that which holds for the ratio of lengths.
    pub ratio_weight: f32,
    /// Added to the score of an omitted sentence.
    pub omission: f32,
    /// Taken from that score for each deviation by which the sentence is long.
    pub omitted_length: f32,
    /// The weight of whether a boundary looks like one inside a bead,
    pub joins: f32,
    /// and of whether the two that end a bead look alike.
    pub endings: f32,
    /// Added to the counts of each look.
    pub boundary_smoothing: f32,

    /// The score of each end of a gap,
    pub gap_edge: f32,
    /// of one that lies at the end of the text,
    pub gap_outside: f32,
    /// of each sentence in it in the first round,
    pub first_gap_sentence: f32,
    /// and in the others, when beads have words to go by,
    pub gap_sentence: f32,
    /// and of its going on in the other side.
    pub gap_turn: f32,
    /// Paths whose rough score is further below the best are not scored exactly.
    pub beam: f32,
    /// Scores are multiplied by this to calibrate the probabilities, as their parts are not independent.
    pub sharpness: f32,
    /// What a bead costs when the path is chosen, against its probability.
    pub doubt: f32,
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            rounds: 5,
            settled: 0.03,
            enough: 1.0,
            alpha: 0.01,
            firm: 0.7,
            margin: 3,
            stem: 4,
            kept_mark: 0.15,
            kept_number: 0.8,
            kept_spelling: 0.6,
            kept_sound: 0.25,
            smoothing: 1.5,
            least_example: 0.3,
            most_meetings: 40_000_000,
            first_meetings: 600_000,
            least_lift: 1.2,
            iterations: 3,
            least_link: 0.01,
            echo: 0.9,
            least_translation: 0.02,
            least_untranslated: 0.1,
            burst_share: 0.3,
            burst_tokens: 300,
            order: 0.6,
            width: 0.4,
            words: 0.5,
            split: 0.22,
            omitted: 0.01,
            spread: 0.13,
            least_spread: 0.04,
            guess_weight: 30.0,
            corpus_weight: 50.0,
            ratio_weight: 0.2,
            omission: -1.0,
            omitted_length: 1.0,
            joins: 0.6,
            endings: 0.3,
            boundary_smoothing: 3.0,
            gap_edge: -4.0,
            gap_outside: -2.0,
            first_gap_sentence: -0.2,
            gap_sentence: 0.0,
            gap_turn: -2.5,
            beam: 8.0,
            sharpness: 0.65,
            doubt: 0.35,
        }
    }
}
