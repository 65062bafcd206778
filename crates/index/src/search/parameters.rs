//! The tuned constants of search.

/// They were chosen on Russian and Chinese: XQuAD's questions against its English paragraphs, and Tatoeba's
/// sentences against their English translations, with models of WMT news. `same_language` was chosen on the
/// titles and pages of LibreOffice's English help.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Parameters {
    /// The weight of a known word as a form of itself, beside 1 for the closest other form.
    pub own_form: f32,
    /// The weight of a known word that is a part of a compound or of a Chinese word, times its share of that.
    pub piece: f32,
    /// The weight of a word's being a form of none of the known ones.
    pub no_form: f32,
    /// An ending is usual if it tells this share of the known words from their neighbours, or five times
    /// as many if it is one letter.
    pub usual_ending: f32,
    /// Two words of one script must be this long to be one name though they sound a little different.
    pub shortest_name: usize,
    /// Two words with a lower affinity do not match.
    pub least_affinity: f32,
    /// The most words that one word of a query matches.
    pub matches: usize,
    /// What is left of the affinity of two words of one language that share a form.
    pub same_language: f32,
    /// The likeness of two spellings from which they may be one name.
    pub least_likeness: f32,
    /// Spelling counts for a word that the model saw n times by 1 + n to the minus this power.
    pub spelling_decay: f32,
    /// The least affinity of a word with itself in another language.
    pub copy: f32,
    /// The share of the model's counts in the weight of a query's word, beside the documents'.
    pub query_rarity: f32,
    /// The same for a document's word.
    pub document_rarity: f32,
    /// BM25's k₁. It is low, since a translation counts as less than one occurrence.
    pub saturation: f32,
    /// BM25's b.
    pub length_normalization: f32,
    /// The k₁ of a document's word in the query.
    pub reverse_saturation: f32,
    /// The share in a score of how much of the document the query covers.
    pub reverse: f32,
    /// The share of the latent cosine. BM25 has the rest.
    pub latent: f32,
    /// What a text loses for being e times as long as the other's translation, or more.
    pub length_loss: f32,
    /// What two texts of like length lose if only one is a question.
    pub question_loss: f32,
    /// The postings that the first pass reads for any query. This and the next two were chosen for speed.
    pub postings: usize,
    /// Those that it reads for each word of the query, beyond that.
    pub postings_per_word: usize,
    /// The documents that are scored in full, beyond those that are asked for.
    pub spare: usize,
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            own_form: 4.0,
            piece: 0.06,
            no_form: 0.1,
            usual_ending: 0.001,
            shortest_name: 6,
            least_affinity: 0.03,
            matches: 32,
            same_language: 0.2,
            least_likeness: 0.6,
            spelling_decay: 0.6,
            copy: 0.3,
            query_rarity: 0.3,
            document_rarity: 0.5,
            saturation: 0.3,
            length_normalization: 0.8,
            reverse_saturation: 0.15,
            reverse: 0.23,
            latent: 0.2,
            length_loss: 0.3,
            question_loss: 0.2,
            postings: 100_000,
            postings_per_word: 1000,
            spare: 100,
        }
    }
}
