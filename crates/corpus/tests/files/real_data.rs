//! Published files against the figures of translate-toolkit, polib, wn and SciPy.

use std::path::{Path, PathBuf};

use crosslsa_core::{Monitor, Result};
use crosslsa_corpus::lexicon::{Lexicon, Sense};
use crosslsa_corpus::{CorpusFiles, Input, Side, dictionary, matrix};

use crate::folder::{assert_has, registry};

fn data(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("CROSSLSA_DATA").expect("CROSSLSA_DATA is not set")).join(name)
}

fn count(name: &str, languages: &[&str]) -> Result<usize> {
    let inputs = vec![Input::File(data("formats").join(name))];
    let files = CorpusFiles {
        inputs,
        languages: languages.iter().map(|&tag| tag.into()).collect(),
        ..Default::default()
    };
    files.open(&registry(), &Monitor::default())?.try_fold(0, |count, segment| segment.map(|_| count + 1))
}

#[test]
#[ignore = "needs CROSSLSA_DATA"]
fn corpora_have_as_many_pairs_as_other_readers_find() {
    for (name, pairs) in [
        ("tmx/ImportTest1G.tmx", 3),
        ("tmx/ImportTest1L.tmx", 1),
        ("tmx/ImportTest2A.tmx", 7),
        ("tmx/test-match-stat-en-ca.tmx", 259),
        ("xliff/file-XLIFFFilter-tags.xlf", 10),
        // Of 116 units, 6 hold a copy of the English that is marked `needs-translation`.
        ("xliff/validators.id.xlf", 110),
        ("po/django-id.po", 335),
        // 339 messages, of which 15 have a plural too.
        ("po/django-ru.po", 354),
    ] {
        assert_eq!(count(name, &[]).unwrap(), pairs, "{name}");
    }
    // These two do not name their target language. polib refuses the second; its three finished messages are `source1`.
    assert_eq!(count("xliff/ex.9.5.xlf", &["en", "und"]).unwrap(), 1);
    assert_eq!(count("po/file-POFilter-multiple.po", &["en", "und"]).unwrap(), 3);
    assert_has(&count("xliff/ex.14.5.xlf", &[]).unwrap_err().to_string(), "there is no pt text");
}

#[test]
#[ignore = "needs CROSSLSA_DATA"]
fn matrices_have_the_size_and_sum_that_scipy_finds() {
    for (name, shape, entries, sum) in [
        ("array_symmetric", (3, 3), 9, 204.0),
        ("cryg2500", (2500, 2500), 12349, -13508.421748371),
        ("jagmesh7", (1138, 1138), 7450, 7450.0),
        ("matrix_array_real_general", (3, 2), 6, 72.0),
        ("pattern", (4, 4), 4, 4.0),
        ("simple", (5, 5), 8, 33.335),
        ("simple_int", (5, 5), 8, 13.0),
        ("symmetric", (5, 5), 8, 591.155),
        ("testcorpus", (9, 12), 28, 29.0),
    ] {
        let matrix = matrix::read(&data(&format!("formats/mtx/{name}.mtx"))).unwrap();
        assert_eq!((matrix.shape(), matrix.nnz()), (shape, entries), "{name}");
        assert!((matrix.data().iter().sum::<f64>() - sum).abs() < 1e-6, "{name}");
    }
}

#[test]
#[ignore = "needs CROSSLSA_DATA"]
fn dictionaries_have_a_link_a_line() {
    for (language, lines) in [("id", 14_189), ("fr", 16_890), ("it", 7_192), ("ru", 2_117)] {
        let links = dictionary::read(&data(&format!("dict/en-{language}.tsv")), &Monitor::default()).unwrap();
        assert_eq!(links.len(), lines, "{language}");
    }
}

/// The figures are those of `wn.lmf.load`, over the lexicons of a language: the synsets that are defined
/// or that a sense names, the senses, the synsets with a definition, and the examples. A sense that an
/// extension adds to an entry of another file is left out, since its word is not at hand.
#[test]
#[ignore = "needs CROSSLSA_DATA"]
fn wordnets_have_the_counts_that_wn_finds() {
    let expected = [
        ("example.xml", "en", [4, 2, 3, 0]),
        ("example.xml", "sv", [1, 1, 0, 1]),
        ("mini-lmf-1.0.xml", "en", [8, 10, 7, 2]),
        ("mini-lmf-1.0.xml", "es", [4, 6, 4, 2]),
        ("mini-lmf-1.1.xml", "ja", [3, 4, 0, 0]),
        ("mini-lmf-1.1.xml", "en", [3, 2, 2, 1]),
        ("mini-lmf-1.4.xml", "en", [3, 8, 0, 0]),
    ];
    let found = expected.map(|(name, language, _)| {
        let side = Side { language: language.into(), path: data("formats/wn-lmf").join(name) };
        let senses = Lexicon::open(&side, &Monitor::default()).unwrap().senses;
        let sum = |count: fn(&Sense) -> usize| senses.iter().map(count).sum();
        let glosses = sum(|sense| usize::from(!sense.gloss.is_empty()));
        (
            name,
            language,
            [senses.len(), sum(|sense| sense.words.len()), glosses, sum(|sense| sense.examples.len())],
        )
    });
    assert_eq!(found, expected);
}
