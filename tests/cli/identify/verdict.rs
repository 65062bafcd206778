//! Calibration, spans and closeness, on generated text whose answers are known.

use crosslsa::identify::{Judgement, RunningText, Verdict, judge};

use super::translation;

fn compare(source: &[String], target: &[String]) -> Judgement {
    let [source, target] = [source, target].map(|lines| RunningText::new(&lines.join("\n")));
    judge(&source, &target, 0.01, 0)
}

/// Whether the spans' first and last lines, source then target, are within three of `expected`.
fn assert_spans(judgement: &Judgement, expected: &[[usize; 4]]) {
    let stretches = judgement.spans.iter().flat_map(|span| [&span.source, &span.target]);
    let lines: Vec<usize> =
        stretches.flat_map(|stretch| &stretch.documents).map(|id| id.parse().unwrap()).collect();
    let near = lines.iter().zip(expected.concat()).all(|(found, expected)| found.abs_diff(expected) <= 3);
    assert!(near && lines.len() == 4 * expected.len(), "{lines:?}");
}

/// The share at or below each level may exceed it by three standard errors of a uniform sample.
fn assert_conservative(p_values: &[f64]) {
    for level in [0.01, 0.05, 0.25] {
        let count = p_values.len() as f64;
        let share = p_values.iter().filter(|&&p| p <= level).count() as f64 / count;
        assert!(share <= level + 3.0 * (level * (1.0 - level) / count).sqrt(), "{share} at {level}");
    }
}

#[test]
fn p_values_of_unrelated_texts_are_conservative_at_every_length() {
    for (sentences, pairs) in [(20, 150), (80, 100), (300, 50), (1200, 15)] {
        let p_value =
            |seed| compare(&translation(sentences, seed)[0], &translation(sentences, seed + 1000)[1]).p_value;
        assert_conservative(&(0..pairs).map(p_value).collect::<Vec<_>>());
    }
}

#[test]
fn the_order_of_the_sides_and_the_wrapping_of_lines_change_nothing() {
    let [source, target] = translation(300, 1);
    let (plain, swapped) = (compare(&source, &target), compare(&target, &source));
    let wrapped = compare(&[source.join(" ")], &[target.join(" ").replace("α ", "α\r\n")]);
    assert_eq!(plain.verdict, Verdict::Parallel);
    for other in [&swapped, &wrapped] {
        assert_eq!((other.p_value, other.closeness), (plain.p_value, plain.closeness));
    }
    assert_eq!(plain.spans[0].source, swapped.spans[0].target);
}

#[test]
fn text_without_punctuation_or_lines_is_judged_by_its_structure() {
    let bare = |lines: &[String]| [lines.join(" ").replace('.', "")];
    let ([source, target], [_, other]) = (translation(400, 2), translation(400, 3));
    let judgement = compare(&bare(&source), &bare(&target));
    assert!(judgement.verdict == Verdict::Parallel && judgement.structure_p_value < 1e-3, "{judgement:?}");
    assert!(judgement.spans.iter().map(|span| span.source.words.len()).sum::<usize>() > 6000);
    assert_eq!(compare(&bare(&source), &bare(&other)).verdict, Verdict::NotParallel);
}

#[test]
fn spans_mark_an_overlap_an_excerpt_a_cut_and_a_move() {
    let [source, target] = translation(1000, 4);
    assert_spans(&compare(&source[..600], &target[400..]), &[[401, 600, 1, 200]]);
    assert_spans(&compare(&source, &target[700..740]), &[[701, 740, 1, 40]]);
    let cut = [&target[..300], &target[700..]].concat();
    assert_spans(&compare(&source, &cut), &[[1, 300, 1, 300], [701, 1000, 301, 600]]);
    let moved = [&target[500..], &target[..500]].concat();
    assert_spans(&compare(&source, &moved), &[[1, 500, 501, 1000], [501, 1000, 1, 500]]);
}

#[test]
fn closeness_falls_as_more_is_dropped_or_replaced() {
    let ([source, target], [_, other]) = (translation(600, 5), translation(600, 6));
    for replace in [false, true] {
        let closeness = |tenths: usize| {
            let line = |at: usize| {
                if at / 3 % 10 >= tenths { Some(&target[at]) } else { replace.then_some(&other[at]) }
            };
            compare(&source, &(0..600).filter_map(line).cloned().collect::<Vec<_>>()).closeness.unwrap()
        };
        let all = [0, 1, 3, 5].map(closeness);
        assert!(all[0].score > 0.9 && all.is_sorted_by(|a, b| a.score > b.score + 0.03), "{all:?}");
        for (tenths, closeness) in [0.0, 1.0, 3.0, 5.0].into_iter().zip(all) {
            // What is left after dropping has a counterpart throughout, and the two texts weigh equally.
            let truth = 1.0 - tenths / if replace { 10.0 } else { 20.0 };
            // A sentence that stands in another's place gets some credit if it is about as long.
            let credit = if replace { 0.3 * (1.0 - truth) } else { 0.0 };
            let holds = closeness.low - credit <= truth && truth <= closeness.high + 0.02;
            assert!(holds && closeness.high - closeness.low < 0.08, "{closeness:?} for {truth}");
        }
    }
}

#[test]
fn duplicated_documents_neither_hide_nor_invent_a_translation() {
    let ([source, target], [_, other]) = (translation(100, 7), translation(100, 8));
    let thrice = |lines: &[String]| [lines; 3].concat();
    assert!(compare(&thrice(&source), &thrice(&target)).closeness.unwrap().score > 0.9);
    assert_eq!(compare(&thrice(&source), &thrice(&other)).verdict, Verdict::NotParallel);
}

#[test]
#[ignore = "needs CROSSLSA_DATA"]
fn stretches_of_real_novels_are_found_and_distant_ones_are_not() {
    let data = std::path::PathBuf::from(std::env::var_os("CROSSLSA_DATA").expect("CROSSLSA_DATA is not set"));
    let words = |name: String| {
        let text = std::fs::read_to_string(data.join("literary").join(name)).unwrap();
        text.split_whitespace().map(str::to_owned).collect::<Vec<_>>()
    };
    let (mut missed, mut unrelated) = (Vec::new(), Vec::new());
    for (work, language) in [("fathers-and-children", "ru"), ("white-fang", "fr"), ("black-tulip", "fr")] {
        let [source, target] = ["en", language].map(|language| words(format!("{work}/{language}.txt")));
        let part =
            |words: &[String], at: usize| [words[words.len() * at / 8..words.len() * (at + 1) / 8].join(" ")];
        for at in 0..8 {
            if compare(&part(&source, at), &part(&target, at)).verdict != Verdict::Parallel {
                missed.push((work, at));
            }
            unrelated.extend(
                [3, 4, 5].map(|by| compare(&part(&source, at), &part(&target, (at + by) % 8)).p_value),
            );
        }
    }
    // The French White Fang is condensed, so equal shares of its late chapters barely overlap.
    assert!(missed.len() <= 1, "{missed:?}");
    assert_conservative(&unrelated);
}
