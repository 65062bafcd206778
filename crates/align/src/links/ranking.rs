//! From the evidence for a word's translations to their scores.

use crosslsa_core::Sparse;
use crosslsa_text::spelling;
use rayon::prelude::*;

use super::evidence::Evidence;
use super::side::Side;

/// The share of a form's evidence that its base form gets, up to [`MOST_POOLED`] times its own.
const POOLED: f32 = 0.7;
const MOST_POOLED: f32 = 2.0;
/// Only this many leading candidates are searched for forms.
const FORMS: usize = 10;
/// And only this many of their letters, as the search takes cubic time and a token may be any length.
const LETTERS: usize = 40;
/// The power of P(word | translation) in a score, which holds back translations that go with everything.
const RECIPROCITY: f32 = 0.15;

/// The dictionary `from` one side `to` the other, whose `evidence` is sorted by word.
///
/// A word's scores sum to less than 1: each is the candidate's share of the support, times the share of the
/// word's tokens that are linked (counting one more that is not, so that one sighting is never certain),
/// times a power of P(word | translation).
pub fn rank(mut evidence: Vec<Evidence>, from: &Side, to: &Side) -> Sparse {
    let rows = evidence.par_chunk_by_mut(|a, b| a.word == b.word);
    rows.for_each_init(<[Vec<char>; FORMS]>::default, |forms, row| {
        pool_forms(row, to, forms);
        let (links, support) = row.iter().fold((0.0, 0.0), |sum, e| (sum.0 + e.links, sum.1 + e.support));
        let linked = links / (links.max(from.counts[row[0].word as usize] as f32) + 1.0);
        for evidence in &mut *row {
            let reverse = (evidence.links / to.counts[evidence.translation as usize] as f32).min(1.0);
            evidence.support *= linked / support * reverse.powf(RECIPROCITY);
        }
        row.sort_unstable_by_key(|evidence| evidence.translation);
    });
    let mut offsets = vec![0; from.counts.len() + 1];
    evidence.iter().for_each(|evidence| offsets[evidence.word as usize + 1] += 1);
    (1..offsets.len()).for_each(|word| offsets[word] += offsets[word - 1]);
    let (translations, scores) =
        evidence.iter().map(|evidence| (evidence.translation, evidence.support)).unzip();
    Sparse::new((from.counts.len(), to.counts.len()), offsets, translations, scores)
}

/// Lets each base form in `row` share in the evidence for its inflected forms.
fn pool_forms(row: &mut [Evidence], to: &Side, forms: &mut [Vec<char>; FORMS]) {
    if row.len() == 1 {
        return;
    }
    let order =
        |a: &Evidence, b: &Evidence| b.support.total_cmp(&a.support).then(a.translation.cmp(&b.translation));
    if row.len() > FORMS {
        row.select_nth_unstable_by(FORMS, order);
    }
    let forms = &mut forms[..row.len().min(FORMS)];
    let mut supports = [0.0; FORMS];
    for ((form, support), evidence) in forms.iter_mut().zip(&mut supports).zip(&*row) {
        form.clear();
        form.extend(to.vocabulary.term(evidence.translation as usize).chars().take(LETTERS));
        *support = evidence.support;
    }
    for (evidence, base) in row.iter_mut().zip(&*forms) {
        let inflected = forms.iter().zip(supports).filter(|(form, _)| spelling::is_form_of(form, base));
        let most = MOST_POOLED * evidence.support;
        evidence.support += inflected.map(|(_, other)| (POOLED * other).min(most)).sum::<f32>();
    }
}
