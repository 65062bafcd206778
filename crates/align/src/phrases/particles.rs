//! Two kinds of word that counts cannot tell apart. A translation that loses a negation says the opposite, and one
//! that gains an article is no longer a term.

use crosslsa_text::EncodedSide;
use crosslsa_text::language::short_code;

/// Language tags, and their words.
type List = (&'static str, &'static str);

const NEGATORS: [List; 30] = [
    ("ar", "لا غير لم لن ليس بدون عدم دون"),
    ("bg", "не без няма"),
    ("ca", "no sense"),
    ("cs sk", "ne nie bez není"),
    ("da nb nn no", "ikke ikkje ej uden uten utan ingen"),
    ("de", "nicht kein keine keinen keiner keinem keines ohne nie"),
    ("el", "δεν μη μην όχι χωρίς"),
    (
        "en",
        "not no non none nothing nobody nor neither never without cannot can't couldn't don't doesn't didn't isn't \
         aren't wasn't weren't hasn't haven't hadn't won't wouldn't shouldn't mustn't",
    ),
    ("es gl", "no non sin sen nunca"),
    ("et", "ei mitte pole ilma"),
    ("fa", "غیر بدون بی عدم"),
    ("fi", "ei eivät ilman"),
    ("fr", "non pas sans jamais aucun aucune"),
    ("he", "לא אינו ללא בלתי אי"),
    ("hi", "नहीं न गैर बिना"),
    ("hr sr bs sl", "ne nije ni bez brez не није без"),
    ("hu", "nem nincs nélkül"),
    ("id ms", "tidak tak belum bukan tanpa jangan non kurang"),
    ("it", "non senza mai"),
    ("ko", "안 못 없음 없는 않음 않은 않는"),
    ("nl af", "niet nie geen zonder sonder nooit"),
    ("pl", "nie bez"),
    ("pt", "não sem nunca"),
    ("ro", "nu fără"),
    ("ru uk", "не без нет ні"),
    ("sv", "inte ej icke utan ingen"),
    ("th", "ไม่ ไร้"),
    ("tr", "değil olmayan yok"),
    ("vi", "không chưa vô bất phi"),
    ("zh ja", "不 无 無 未 非 没 沒 没有 沒有"),
];

/// The languages in which a negation follows what it negates.
const FOLLOWING: [&str; 3] = ["hi", "ko", "tr"];

const ARTICLES: [List; 8] = [
    ("de", "der die das den dem des ein eine einen einem einer eines"),
    ("en", "the a an"),
    ("es", "el la los las un una"),
    ("fr", "le la les l un une"),
    ("hu", "a az egy"),
    ("it", "il lo la i gli le l un uno una"),
    ("nl", "de het een"),
    ("pt", "o os as um uma"),
];

/// The words of `side` that negate.
pub fn negators(side: &EncodedSide) -> Vec<usize> {
    listed(&NEGATORS, side)
}

/// The articles of `side`.
pub fn articles(side: &EncodedSide) -> Vec<usize> {
    listed(&ARTICLES, side)
}

/// There are none in a language that is not listed.
fn listed(lists: &[List], side: &EncodedSide) -> Vec<usize> {
    let language = short_code(&side.language.tag);
    let lists = lists.iter().filter(|(tags, _)| tags.split(' ').any(|tag| tag == language));
    lists
        .flat_map(|(_, words)| words.split_whitespace())
        .filter_map(|word| side.vocabulary.index(word))
        .collect()
}

/// Whether a negation in `side` may come after its word.
pub fn may_follow(side: &EncodedSide) -> bool {
    FOLLOWING.contains(&&*short_code(&side.language.tag))
}
