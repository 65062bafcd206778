//! The fitted weights of `hybrid`. Each is what one unit of its sign adds to the log-odds of a link.
//!
//! They were fitted on Princeton WordNet 3.0 with FreeDict, against Wordnet Bahasa and ItalWordNet together, and
//! only on the synsets whose id has an even CRC-32. The manual reports on the others.

/// For a word as a member of a concept, if it has the right part of speech. Counts enter as logarithms.
pub struct WordWeights {
    pub bias: f32,
    /// The dictionary has it for a word of the concept.
    pub given: f32,
    /// The concept's words that the dictionary translates so.
    pub agreement: f32,
    /// Those that the model translates so, times `polysemy`: ambiguous words seldom agree by chance.
    pub learnt_agreement: f32,
    /// The root of its best score in the model.
    pub learnt: f32,
    /// The concept's words that the dictionary translates only otherwise.
    pub dissent: f32,
    /// It translates the concept's first word.
    pub first: f32,
    /// The senses of the word that it translates.
    pub polysemy: f32,
    /// That word is attested in this sense.
    pub attested: f32,
    /// That word's translations.
    pub alternatives: f32,
    /// The other words that it translates.
    pub other_sources: f32,
    pub noun: f32,
    pub verb: f32,
    /// A noun that the model's corpus has. Common nouns have more senses than a translation covers.
    pub common_noun: f32,
    /// It is the concept's own word, and the concept is an individual.
    pub name: f32,
    /// It is the concept's own word, which the corpus may just have left untranslated.
    pub copy: f32,
    /// It is several words.
    pub phrase: f32,
    /// The dictionary has it for a neighbour too.
    pub neighbour: f32,
    /// The root of its scores in the model for the neighbours' words.
    pub learnt_neighbour: f32,
    /// The concept's relations.
    pub relations: f32,
}

pub const WORDS: WordWeights = WordWeights {
    bias: -2.64,
    given: 1.72,
    agreement: 1.02,
    learnt_agreement: 0.52,
    learnt: 1.80,
    dissent: -0.44,
    first: 0.65,
    polysemy: -0.48,
    attested: 0.36,
    alternatives: -0.57,
    other_sources: -0.47,
    noun: 0.95,
    verb: 1.20,
    common_noun: -0.75,
    name: 4.39,
    copy: -0.65,
    phrase: -0.62,
    neighbour: 0.59,
    learnt_neighbour: 1.06,
    relations: 0.19,
};

/// For the word's having the concept's part of speech. The two probabilities are multiplied, so that however
/// sure the translation of a noun is, the verb that is spelt like it does not get it.
pub struct PartWeights {
    pub bias: f32,
    /// How well the word's spelling suits it.
    pub spelling: f32,
    /// The logarithm of its share among the senses of the word that is translated.
    pub usual: f32,
    pub noun: f32,
    pub verb: f32,
}

pub const PARTS: PartWeights =
    PartWeights { bias: 3.12, spelling: 1.56, usual: 0.91, noun: -0.82, verb: -3.63 };

/// For a sense as the counterpart of a concept. The signs give the link a strength, and the strengths of its
/// rivals then turn that into a probability.
pub struct SenseWeights {
    pub bias: f32,
    /// The logarithm of the probability that a word of the sense is a member of the concept.
    pub member: f32,
    /// How like the sense's words are to the concept's.
    pub words: f32,
    /// The concept's evidence for the sense's gloss.
    pub forward: f32,
    /// The sense's evidence for the concept's gloss.
    pub backward: f32,
    /// The part of each that comes from the words alone, and so would be there for any sense of them.
    pub forward_echo: f32,
    pub backward_echo: f32,
    /// How like the openings of the glosses are.
    pub opening: f32,
    /// The logarithm of the length of the concept's gloss.
    pub length: f32,
    /// The cosines of the words, and of the glosses, in the latent space.
    pub latent_words: f32,
    pub latent_gloss: f32,
    /// How well the sense suits the concept's part of speech.
    pub part_of_speech: f32,
    pub calibration: Calibration,
}

/// The log-odds of a link, from its strength and those of its rivals.
pub struct Calibration {
    pub bias: f32,
    pub strength: f32,
    /// The other concepts for the sense.
    pub other_concepts: f32,
    /// The other senses for the concept.
    pub other_senses: f32,
}

/// Where the dictionary suggested the senses.
pub const BY_DICTIONARY: SenseWeights = SenseWeights {
    bias: -3.20,
    member: 1.34,
    words: 1.38,
    forward: 0.92,
    backward: 0.50,
    forward_echo: -0.18,
    backward_echo: -0.37,
    opening: 1.27,
    length: 0.23,
    latent_words: 1.39,
    latent_gloss: 1.19,
    part_of_speech: 0.88,
    calibration: Calibration { bias: -0.38, strength: 0.95, other_concepts: -0.90, other_senses: -0.28 },
};

/// Where the model did.
pub const BY_MODEL: SenseWeights = SenseWeights {
    bias: -6.41,
    member: 0.39,
    words: 6.14,
    forward: 0.57,
    backward: 0.90,
    forward_echo: 0.04,
    backward_echo: -0.46,
    opening: 2.05,
    length: 0.00,
    latent_words: 2.49,
    latent_gloss: -0.48,
    part_of_speech: 1.89,
    calibration: Calibration { bias: -0.32, strength: 1.02, other_concepts: -1.00, other_senses: -0.04 },
};

/// The sum of each weight times its sign.
pub fn weigh<const N: usize>(terms: [(f32, f32); N]) -> f32 {
    terms.iter().map(|(weight, sign)| weight * sign).sum()
}
