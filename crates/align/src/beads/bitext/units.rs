//! The units that are aligned: sentences where both texts mark them, equal pieces otherwise.

use std::ops::Range;

use crosslsa_text::RunningText;
use crosslsa_text::on_both;
use crosslsa_text::repeats::Role;
use crosslsa_text::sentences::{Ending, split};

/// A text whose sentences average more words than this does not mark them.
const LONGEST_MEAN_WORDS: usize = 80;
/// The length of the pieces that then stand in for sentences.
const PIECE_WORDS: usize = 30;
/// A counter with no more words than this is a label, such as `Article 7.`
const LONGEST_LABEL: usize = 3;

/// One unit of a running text.
#[derive(Clone, Debug)]
pub struct Sentence {
    /// Its tokens, by index.
    pub tokens: Range<usize>,
    /// Its length.
    pub letters: f32,
    /// The mark that closes it.
    pub ending: Ending,
    /// That of most of it. Unless it is [`Role::Text`], its length and its ending are no evidence.
    pub role: Role,
}

/// Cuts two texts into units of the same kind.
pub fn sentences(texts: [&RunningText; 2], roles: &[Vec<Role>; 2]) -> [Vec<Sentence>; 2] {
    let mut sentences = cut(texts);
    for (side, sentences) in sentences.iter_mut().enumerate() {
        sentences.iter_mut().for_each(|sentence| sentence.take_role(texts[side], &roles[side]));
    }
    sentences
}

impl Sentence {
    /// Sets the role, and leaves the counters out of the length.
    fn take_role(&mut self, text: &RunningText, roles: &[Role]) {
        let having = |role: Role| self.tokens.clone().filter(move |&token| roles[token] == role);
        let [own, formulas, copies] =
            [Role::Text, Role::Formula, Role::Copy].map(|role| having(role).count());
        let words = own + formulas + copies;
        if words < self.tokens.len() {
            let counted: f32 = having(Role::Counter).map(|token| text.letters(token..token + 1)).sum();
            self.letters = (self.letters - counted).max(1.0);
        }
        let is_label = words < self.tokens.len() && words <= LONGEST_LABEL;
        if is_label || 2 * own <= words {
            self.role = if copies > formulas { Role::Copy } else { Role::Formula };
            self.ending = Ending::Stop;
        }
    }
}

fn cut(texts: [&RunningText; 2]) -> [Vec<Sentence>; 2] {
    if let [Some(source), Some(target)] = on_both(|side| marked(texts[side])) {
        return [source, target];
    }
    let words = texts.map(RunningText::words);
    // Sides of like length are probably whole translations, whose pieces should keep in step.
    let alike = words[0].max(words[1]) * 2 < words[0].min(words[1]) * 3;
    [0, 1].map(|side| {
        let words = if alike { words[0].midpoint(words[1]) } else { words[side] };
        let pieces = texts[side].pieces(words.div_ceil(PIECE_WORDS)).into_iter();
        let pieces = pieces.filter(|tokens| !tokens.is_empty());
        pieces.map(|tokens| sentence(texts[side], tokens, Ending::Stop)).collect()
    })
}

/// Line ends count only where punctuation fails, so that wrapping a text changes nothing.
fn marked(text: &RunningText) -> Option<Vec<Sentence>> {
    let enough = |found: &Vec<Sentence>| found.len() * LONGEST_MEAN_WORDS >= text.words();
    let lines = text.text.split_inclusive('\n').map(|line| (line, Ending::Stop));
    Some(locate(text, split(&text.text, &text.side.language.tag).into_iter()))
        .filter(enough)
        .or_else(|| Some(locate(text, lines)).filter(enough))
}

/// The tokens of each of `pieces`, which make up the text. A piece without any is left out.
fn locate<'a>(text: &RunningText, pieces: impl Iterator<Item = (&'a str, Ending)>) -> Vec<Sentence> {
    let (mut byte, mut end) = (0, 0);
    let sentences = pieces.map(|(piece, ending)| {
        let start = end;
        byte += piece.len();
        end += text.tokens[start..].iter().take_while(|token| token.span.start < byte).count();
        sentence(text, start..end, ending)
    });
    sentences.filter(|sentence| !sentence.tokens.is_empty()).collect()
}

fn sentence(text: &RunningText, tokens: Range<usize>, ending: Ending) -> Sentence {
    Sentence { letters: text.letters(tokens.clone()), tokens, ending, role: Role::Text }
}
