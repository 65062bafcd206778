//! The rules that give each word one spelling. `normalize` applies them fast.

use crosslsa_core::{Arguments, Language, Parameter, Result, primary_language};
use icu_casemap::CaseMapper;
use icu_normalizer::{ComposingNormalizer, DecomposingNormalizer};
use icu_properties::CodePointSetData;
use icu_properties::props::DefaultIgnorableCodePoint;

use crate::variants::{IN_SEQUENCES, SEQUENCES, Variants};

/// What becomes of capital letters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Case {
    /// Lower case, which leaves words as a dictionary spells them.
    Lower,
    /// Unicode case folding, which also merges `ß` with `ss` and `ς` with `σ`.
    Fold,
    Keep,
}

/// The choices among the rules.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spelling {
    pub case: Case,
    pub keep_accents: bool,
    /// Whether `I` is the capital of `ı`.
    pub turkic: bool,
    /// Whether placeholders and markup are read as words.
    pub keep_codes: bool,
    /// The second spellings to merge, unless they are kept.
    pub variants: Option<Variants>,
}

impl Spelling {
    pub fn parameters() -> [Parameter; 4] {
        [
            Parameter::choice("case", &["lower", "fold", "keep"], "Letter case; fold also merges ß with ss"),
            Parameter::flag("accents", true, "Keep accents, and Arabic and Hebrew vowel points"),
            Parameter::flag("codes", false, "Read placeholders and markup, such as %s and <b>, as words"),
            Parameter::flag("variants", false, "Keep second spellings apart, such as Arabic yeh in Persian"),
        ]
    }

    pub fn new(arguments: &Arguments) -> Result<Self> {
        let case = match arguments.choice("case")?.as_str() {
            "lower" => Case::Lower,
            "fold" => Case::Fold,
            _ => Case::Keep,
        };
        Ok(Self {
            case,
            keep_accents: arguments.flag("accents")?,
            turkic: false,
            keep_codes: arguments.flag("codes")?,
            variants: (!arguments.flag("variants")?).then(Variants::default),
        })
    }

    pub fn of(self, language: &Language) -> Self {
        let language = primary_language(&language.tag);
        let turkic = matches!(&*language, "tr" | "tur" | "az" | "aze");
        Self { turkic, variants: self.variants.map(|_| Variants::of(&language)), ..self }
    }

    /// `text` in plain characters, one case and NFC.
    pub fn apply(self, text: &str) -> String {
        let nfc = ComposingNormalizer::new_nfc();
        let mut plain = String::with_capacity(text.len());
        let mut text = nfc.normalize(text);
        if self.variants.is_some() && text.contains(IN_SEQUENCES) {
            for (parts, letter) in SEQUENCES {
                text = text.replace(parts, letter).into();
            }
        }
        let merge = |c: char| self.variants.map_or(c, |variants| variants.merge(c));
        text.chars().for_each(|c| push_plain(merge(c), &mut plain));
        // A presentation form may have become a second spelling.
        let mut text: String = nfc.normalize(&plain).chars().map(merge).collect();
        if self.case != Case::Keep {
            if self.turkic {
                text = text.replace('I', "ı");
            }
            let cased = match self.case {
                Case::Fold => CaseMapper::new().fold_string(&text).into_owned(),
                _ => text.to_lowercase(),
            };
            // `İ` comes out as `i` with a second dot.
            text = cased.replace("i\u{307}", "i");
        }
        if !self.keep_accents {
            text = without_accents(&text);
        }
        nfc.normalize(&text).into_owned()
    }
}

/// Appends the compatibility form (NFKC) of `c`, with the exceptions that keep words whole.
fn push_plain(c: char, plain: &mut String) {
    match c {
        _ if c.is_ascii() => plain.push(c),
        '’' | '‘' | 'ʼ' | '´' | '′' => plain.push('\''),
        '\u{2010}' | '\u{2011}' => plain.push('-'),
        // As letters, these would join the word before them.
        '™' | '℠' | '№' => plain.push(' '),
        // The Thai and Lao dictionaries spell these whole.
        '\u{e33}' | '\u{eb3}' | '\u{edc}' | '\u{edd}' => plain.push(c),
        // The Arabic tatweel only stretches a word.
        '\u{640}' => {}
        // Soft hyphens, zero-width characters, direction marks and variation selectors.
        _ if CodePointSetData::new::<DefaultIgnorableCodePoint>().contains(c) => {}
        _ => plain.extend(ComposingNormalizer::new_nfkc().normalize_iter([c].into_iter())),
    }
}

/// Drops the marks that writers leave out. Those that make another letter stay: the voicing marks of
/// kana, Indic vowel signs and the breve of `й`.
fn without_accents(text: &str) -> String {
    let mut bare = String::with_capacity(text.len());
    for c in DecomposingNormalizer::new_nfd().normalize_iter(text.chars()) {
        match c {
            '\u{306}' if bare.ends_with(['и', 'И', 'у', 'У']) => bare.push(c),
            '\u{300}'..='\u{36f}' => {}
            '\u{591}'..='\u{5bd}' | '\u{5bf}' | '\u{5c1}' | '\u{5c2}' | '\u{5c7}' => {}
            '\u{64b}'..='\u{652}' | '\u{670}' => {}
            _ => bare.push(c),
        }
    }
    bare
}
