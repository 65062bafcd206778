//! `pair --model` on sentences.

use crosslsa::bench::synthetic::{LANGUAGES, ZipfText};
use crosslsa::{Corpus, Engine, Rank, Settings, Space, demo, pair, train};

/// The F1 of mining `size` sentences a side from `sides`, of which `shared` are on both, and the pairs found.
fn mine(space: &Space, tags: [&str; 2], sides: [&[String]; 2], size: usize, shared: usize) -> (f64, usize) {
    let start = size - shared;
    let corpora = [(0, 0), (1, start)]
        .map(|(side, first)| Corpus::from_texts([(tags[side], &sides[side][first..first + size])]).unwrap());
    let options = pair::Options { model: Some(space), ..pair::Options::default() };
    let pairs = Engine::default().pair(corpora, &options).unwrap().pairs;
    let right = pairs.iter().filter(|pair| pair.source == pair.target + start).count();
    (2.0 * right as f64 / (pairs.len() + shared).max(1) as f64, pairs.len())
}

#[test]
fn the_threshold_follows_the_share_of_translations() {
    let text = |seed| ZipfText { documents: 200, vocabulary: 2000, seed, ..ZipfText::default() }.generate();
    let settings = Settings { rank: Rank::Count(16), ..train::defaults() };
    let space = Engine::default().train(text(0).sentences(), &settings).unwrap();
    let test = text(1);
    let mine = |shared| mine(&space, LANGUAGES, [&test.sides[0], &test.sides[1]], 1000, shared);
    assert!(mine(0).1 <= 2);
    for shared in [30, 500, 1000] {
        let (f1, _) = mine(shared);
        assert!(f1 > 0.9, "{f1} with {shared} translations");
    }
}

#[test]
fn a_model_that_knows_the_text_by_heart_invents_hardly_a_pair() {
    let settings = Settings { rank: Rank::Count(100), ..train::defaults() };
    let space = Engine::default().train(demo::sentences(), &settings).unwrap();
    let sides = [demo::ENGLISH, demo::INDONESIAN].map(|text| Vec::from_iter(text.lines().map(str::to_owned)));
    let mine = |size, shared| mine(&space, ["en", "id"], [&sides[0], &sides[1]], size, shared);
    assert!(mine(230, 0).1 <= 1 && mine(20, 0).1 <= 1);
    assert_eq!([mine(2, 2), mine(5, 5)], [(1.0, 2), (1.0, 5)]);
}

#[test]
#[ignore = "needs CROSSLSA_DATA"]
fn news_sentences_are_mined() {
    let data = std::path::PathBuf::from(std::env::var_os("CROSSLSA_DATA").expect("CROSSLSA_DATA is not set"));
    for tag in ["de", "ru", "es", "fr"] {
        let read = |side| std::fs::read_to_string(data.join(format!("news/en-{tag}/{side}.txt"))).unwrap();
        let [english, other] = ["en", tag].map(|side| Vec::from_iter(read(side).lines().map(str::to_owned)));
        let cut = english.len() - 8000;
        let training = Corpus::from_texts([("en", &english[..cut]), (tag, &other[..cut])]).unwrap();
        let space = Engine::default().train(training, &train::defaults()).unwrap();
        // The sentences of an article go to both sides, so most have a neighbour on their subject.
        let mixed =
            |side: &[String]| Vec::from_iter((0..8000).map(|at| side[cut + at * 3001 % 8000].clone()));
        let sides = [mixed(&english), mixed(&other)];
        let [(rare, _), (half, _), (all, _), (_, none)] =
            [(4100, 200), (4000, 2000), (4000, 4000), (4000, 0)]
                .map(|(size, shared)| mine(&space, ["en", tag], [&sides[0], &sides[1]], size, shared));
        println!("{tag}: F1 {rare:.2} at 5%, {half:.2} at half, {all:.2} at all; {none} pairs at none");
        assert!(rare > 0.8 && half > 0.9 && all > 0.9 && none <= 10);
    }
}
