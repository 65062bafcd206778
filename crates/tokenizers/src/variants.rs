//! Second spellings: the letters that keyboards and old encodings put in the place of a language's own.

/// What Persian, Urdu and Sorani type on an Arabic keyboard: its yeh, alef maksura and kaf.
const PERSIAN: &[(char, char)] = &[('\u{64a}', '\u{6cc}'), ('\u{649}', '\u{6cc}'), ('\u{643}', '\u{6a9}')];
const ARABIC: &[(char, char)] = &[('\u{6cc}', '\u{64a}'), ('\u{6a9}', '\u{643}')];
/// A cedilla for the comma below.
const ROMANIAN: &[(char, char)] = &[('ş', 'ș'), ('Ş', 'Ș'), ('ţ', 'ț'), ('Ţ', 'Ț')];
const UZBEK: &[(char, char)] = &[('ʻ', '\'')];

/// Letters that were encoded late, and are still typed in parts: Malayalam's chillus, Bengali's khanda ta,
/// and the Thai and Lao vowel am.
pub(crate) const SEQUENCES: [(&str, &str); 8] = [
    ("\u{d23}\u{d4d}\u{200d}", "\u{d7a}"),
    ("\u{d28}\u{d4d}\u{200d}", "\u{d7b}"),
    ("\u{d30}\u{d4d}\u{200d}", "\u{d7c}"),
    ("\u{d32}\u{d4d}\u{200d}", "\u{d7d}"),
    ("\u{d33}\u{d4d}\u{200d}", "\u{d7e}"),
    ("\u{9a4}\u{9cd}\u{200d}", "\u{9ce}"),
    ("\u{e4d}\u{e32}", "\u{e33}"),
    ("\u{ecd}\u{eb2}", "\u{eb3}"),
];

/// Each of [`SEQUENCES`] holds one of these.
pub(crate) const IN_SEQUENCES: [char; 3] = ['\u{200d}', '\u{e4d}', '\u{ecd}'];

/// The second spellings of one language.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Variants(&'static [(char, char)]);

impl Variants {
    /// Those of the primary language `language`.
    pub fn of(language: &str) -> Self {
        Self(match language {
            "fa" | "fas" | "per" | "pes" | "prs" | "ur" | "urd" | "ckb" => PERSIAN,
            "ar" | "ara" | "arb" => ARABIC,
            "ro" | "ron" | "rum" => ROMANIAN,
            "uz" | "uzb" => UZBEK,
            _ => &[],
        })
    }

    /// The usual spelling of `c`.
    pub fn merge(self, c: char) -> char {
        match c {
            // The zero-width space is where a word ends (UAX 29).
            '\u{200b}' => ' ',
            // Hebrew's maqaf, geresh and gershayim, which keyboards lack.
            '\u{5be}' => '-',
            '\u{5f3}' => '\'',
            '\u{5f4}' => '"',
            // The two sets of Arabic digits, most of which look alike.
            '\u{660}'..='\u{669}' | '\u{6f0}'..='\u{6f9}' => char::from(b'0' + (c as u8 & 0xf)),
            _ => self.0.iter().find(|pair| pair.0 == c).map_or(c, |pair| pair.1),
        }
    }
}
