//! Calibration, spans and closeness, on generated text whose answers are known.

use crosslsa::identify::{Analyzer, Judgement, RunningText, Verdict, judge};
use crosslsa::{Monitor, Spec};
use rand::RngExt;

use super::translation;

/// A text whose documents are `lines`, numbered from 1.
fn running(tag: &str, lines: &[String]) -> RunningText {
    let ids = Vec::from_iter((1..=lines.len()).map(|number| number.to_string()));
    let documents = Vec::from_iter(ids.iter().zip(lines).map(|(id, line)| (&**id, &**line)));
    let analyzer = Analyzer::new(&crosslsa::registry().build(&Spec::named("word")).unwrap(), tag);
    RunningText::new(&documents, &analyzer, &Monitor::default()).unwrap()
}

fn compare(source: &[String], target: &[String]) -> Judgement {
    judge(&running("qaa", source), &running("qab", target), 0.01, 0, &Monitor::default()).unwrap()
}

#[test]
fn words_are_counted_with_and_without_spaces() {
    assert_eq!(running("fr", &["L'eau bout à 99.9 degrés -- dit-on.".into()]).words(), 6);
    // "wo xi huan he cha": 13 letters.
    assert_eq!(running("zh", &["我喜欢喝茶。".into()]).words(), 2);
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

/// `lines` with the dirt that any two texts may have in common.
fn soiled(lines: &[String], footer: &[String]) -> [Vec<String>; 4] {
    let each =
        |soil: &dyn Fn(usize, &String) -> String| (1..).zip(lines).map(|(n, line)| soil(n, line)).collect();
    let time =
        |seconds: usize| format!("00:{:02}:{:02},{:03}", seconds / 60, seconds % 60, seconds * 37 % 1000);
    [
        each(&|n, line| format!("Rule {n}. {line}")),
        each(&|n, line| format!("{}:{} {line}", n / 30 + 1, n % 30 + 1)),
        each(&|n, line| format!("{n}\n{} --> {}\n{line}", time(4 * n), time(4 * n + 3))),
        lines.chunks(12).flat_map(|page| [page, footer].concat()).collect(),
    ]
}

#[test]
fn numbers_times_and_footers_neither_invent_nor_hide_a_translation() {
    let footers = translation(10, 9);
    let mut p_values = Vec::new();
    for seed in 10..20 {
        let ([source, target], [_, other]) = (translation(150, seed), translation(150, seed + 100));
        let [targets, others] = [target, other].map(|lines| soiled(&lines, &footers[1]));
        for (at, source) in soiled(&source, &footers[0]).iter().enumerate() {
            assert!(compare(source, &targets[at]).closeness.unwrap().score > 0.85, "{at}");
            p_values.push(compare(source, &others[at]).p_value);
        }
    }
    assert_conservative(&p_values);
}

#[test]
fn an_untranslated_passage_is_no_translation() {
    let ([source, _], [_, other]) = (translation(200, 1), translation(200, 2));
    let judgement = compare(&source, &[&other[..100], &source[100..150], &other[150..]].concat());
    assert_eq!(judgement.verdict, Verdict::NotParallel);
    assert!((0.2..0.3).contains(&judgement.untranslated), "{judgement:?}");
}

#[test]
fn reports_in_one_template_are_parallel_only_if_they_are_filled_in_alike() {
    let english = "Weekly report of the harbour.|We unloaded # crates from # boats, which is more than was planned.|\
        Was anything lost?|The crew mended # nets.|Please send your questions to the master before the next tide!";
    let indonesian = "Laporan mingguan pelabuhan.|Kami membongkar # peti dari # kapal, lebih banyak daripada rencana.|\
        Adakah yang hilang?|Awak menambal # jala.|Silakan kirim pertanyaan kepada syahbandar sebelum air pasang!";
    let reports = |template: &str, seed| {
        let mut rng = crosslsa::kernels::seeded(seed);
        let mut fill = |c: char| if c == '#' { rng.random_range(2..5000).to_string() } else { c.into() };
        let lines = template.split('|').cycle().take(200);
        Vec::from_iter(lines.map(|line| line.chars().map(&mut fill).collect::<String>()))
    };
    assert_eq!(compare(&reports(english, 1), &reports(indonesian, 1)).verdict, Verdict::Parallel);
    assert_ne!(compare(&reports(english, 1), &reports(indonesian, 2)).verdict, Verdict::Parallel);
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
