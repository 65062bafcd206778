//! Wordnets and monolingual dictionaries, and people's judgements of links between them.

mod database;
mod ili;
pub mod judgements;
mod lmf;
mod omw;
mod relations;
mod table;
mod wordnet;

use std::borrow::Cow;
use std::fmt::Display;

use crosslsa_core::{Error, Monitor, Result, Source};
use foldhash::{HashMap, HashSet, HashSetExt};

use self::judgements::Judgements;
pub use self::lmf::write_lmf;
pub use self::omw::write_omw;
pub use self::relations::Relation;
pub use self::wordnet::Wordnet;
use crate::{Lines, Side, Text, source};

/// The bytes from which the format of a file is told.
const HEAD: u64 = 1 << 14;

/// An English wordnet with more synsets than this is no excerpt.
const WHOLE_WORDNET: usize = 100_000;

/// One meaning: a synset of a wordnet, or a sense of a dictionary.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sense {
    /// Unique in its lexicon, and as [`canonical_id`] gives it.
    pub id: String,
    /// The words and phrases that convey it.
    pub words: Vec<String>,
    /// Its definition, which may be empty.
    pub gloss: String,
    /// Sentences that use it.
    pub examples: Vec<String>,
    /// A WordNet letter: `n`, `v`, `a` or `r`.
    pub part_of_speech: Option<char>,
    /// Its id in the Interlingual Index.
    pub ili: Option<String>,
    /// How it stands to other senses of its lexicon.
    pub relations: Vec<Relation>,
    /// Those of its words that a sense-tagged corpus has in this sense.
    pub attested: Vec<String>,
}

impl Sense {
    /// A sense with nothing but an id, and the part of speech that the id shows.
    pub fn new(id: &str) -> Self {
        let id = canonical_id(id).into_owned();
        Self { part_of_speech: offset_part(&id), id, ..Self::default() }
    }

    fn add_word(&mut self, word: &str) {
        let word = word.trim_matches(|c: char| c == '_' || c.is_whitespace()).replace('_', " ");
        // Only the last few are compared, so that a huge synset takes no quadratic time.
        if !word.is_empty() && !self.words.iter().rev().take(64).any(|other| *other == word) {
            self.words.push(word);
        }
    }

    fn add_definition(&mut self, text: &str) {
        // Two lexicons of one language often give the same one.
        if self.gloss == text {
            return;
        }
        let separator = if self.gloss.is_empty() || text.is_empty() { "" } else { "; " };
        self.gloss.extend([separator, text]);
    }
}

/// The senses of one language.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Lexicon {
    /// The language tag.
    pub language: String,
    /// Where it comes from, for messages.
    pub origin: String,
    /// In the order of the file.
    pub senses: Vec<Sense>,
    /// Whether it is a WordNet database, which has every synset of its parts of speech.
    pub is_database: bool,
    /// If its offsets are not known to be those of WordNet 3.0, whose they are: a prefix or a version.
    pub other_wordnet: Option<String>,
    /// Whether its senses are bare words, each with itself as its id. See [`Self::of_words`].
    pub is_word_list: bool,
}

impl Lexicon {
    /// Reads a WordNet database directory, or any file that [`read`](Self::read) takes.
    pub fn open(Side { language, path }: &Side, monitor: &Monitor) -> Result<Self> {
        if !path.is_dir() {
            return Self::read(source::open(path)?, language, monitor);
        }
        let Listing { senses, other_wordnet } = database::read_directory(path, monitor)?;
        Ok(Self { is_database: true, other_wordnet, ..Self::new(language, path.display(), senses)? })
    }

    /// Reads WN-LMF, an OMW tab file, one `data.*` file of WordNet, or a table with the columns `id`,
    /// `words`, `gloss` and `examples`. The content tells which it is.
    pub fn read(source: Source, language: &str, monitor: &Monitor) -> Result<Self> {
        let (head, source) = source::head(source, HEAD)?;
        let (head, ..) = encoding_rs::UTF_8.decode(&head);
        let origin = source.path.clone();
        let lines = |source| Lines::new(Text::new(source));
        let any_line = |test: fn(&str) -> bool| head.split(['\n', '\r']).any(test);
        let Listing { senses, other_wordnet } = if head.trim_start().starts_with('<') {
            lmf::read(source, language, monitor)?
        } else if any_line(omw::is_row) && !any_line(table::is_header) {
            omw::read(lines(source), language, monitor)?
        } else if any_line(database::is_record) {
            database::read(lines(source))?
        } else {
            table::read(lines(source), monitor)?
        };
        Ok(Self { other_wordnet, ..Self::new(language, origin.display(), senses)? })
    }

    /// A lexicon of `senses`. There must be some, and their ids must differ.
    pub fn new(language: &str, origin: impl Display, senses: Vec<Sense>) -> Result<Self> {
        let origin = origin.to_string();
        let mut ids = HashSet::with_capacity(senses.len());
        if let Some(sense) = senses.iter().find(|sense| !ids.insert(&sense.id)) {
            return Err(Error::in_file(origin, format!("the id `{}` is used twice", sense.id)));
        }
        if senses.is_empty() {
            return Err(Error::in_file(origin, "the lexicon has no sense"));
        }
        Ok(Self { language: language.to_owned(), origin, senses, ..Self::default() })
    }

    /// A list of `words` with no senses to tell apart, which stands in for a lexicon that does not exist yet.
    pub fn of_words<'a>(language: &str, words: impl IntoIterator<Item = &'a str>) -> Self {
        let origin = format!("the {language} words");
        let mut list = Self { language: language.to_owned(), origin, is_word_list: true, ..Self::default() };
        list.add_words(words);
        list
    }

    /// Adds to a list of words those that a reviewer wrote in. Any other lexicon stays as it is.
    pub fn add_reviewed(&mut self, review: &Judgements) {
        if self.is_word_list {
            self.add_words(review.votes().map(|(_, word, _)| word));
        }
    }

    /// Adds a bare sense for each of `words` that is no id yet.
    fn add_words<'a>(&mut self, words: impl IntoIterator<Item = &'a str>) {
        let mut ids: HashSet<String> = self.senses.iter().map(|sense| sense.id.clone()).collect();
        for word in words {
            let mut sense = Sense::new(word);
            sense.add_word(word);
            if ids.insert(sense.id.clone()) {
                self.senses.push(sense);
            }
        }
    }

    /// The ids of the senses here and in `other` that are one concept. Where both have entries of the
    /// Interlingual Index, those decide, since each version of WordNet has offsets of its own.
    pub fn shared_concepts<'a>(&'a self, other: &'a Self) -> Vec<(&'a str, &'a str)> {
        let indexed = |lexicon: &'a Self| {
            lexicon.senses.iter().filter_map(|sense| Some((sense.ili.as_deref()?, &*sense.id)))
        };
        let own: HashMap<&str, &str> = indexed(self).collect();
        let shared: Vec<_> = indexed(other).filter_map(|(ili, id)| Some((*own.get(ili)?, id))).collect();
        if shared.iter().any(|(own, other)| own != other) {
            return shared;
        }
        other.senses.iter().map(|sense| (&*sense.id, &*sense.id)).collect()
    }

    /// Fails if `ids`, which come from `other`, are offsets into another build of WordNet than this one.
    /// A few of those would still fit by chance, and name the wrong synsets.
    pub fn ensure_same_build<'a>(&self, ids: impl Iterator<Item = &'a str>, other: &str) -> Result<()> {
        let is_whole = self.is_database || self.other_wordnet.is_some() && self.senses.len() > WHOLE_WORDNET;
        if is_whole { database::ensure_same_build(self, ids, other) } else { Ok(()) }
    }
}

/// `id` in the one form by which lexicons are joined. A WordNet offset loses any prefix, as in
/// `omw-en-00001740-n`, and a satellite (`-s`) becomes an adjective (`-a`). Other ids stay as they are.
pub fn canonical_id(id: &str) -> Cow<'_, str> {
    let tail = id.split_at_checked(id.len().saturating_sub(10));
    match tail
        .filter(|(prefix, tail)| offset_part(tail).is_some() && (prefix.is_empty() || prefix.ends_with('-')))
    {
        Some((_, tail)) => tail.strip_suffix('s').map_or(tail.into(), |offset| format!("{offset}a").into()),
        None => id.into(),
    }
}

/// The part of speech of `id`, if it is an offset such as `00001740-n`.
fn offset_part(id: &str) -> Option<char> {
    let [offset @ .., b'-', letter] = <&[u8; 10]>::try_from(id.as_bytes()).ok()? else { return None };
    let part = match letter.to_ascii_lowercase() {
        b's' => 'a',
        letter @ (b'n' | b'v' | b'a' | b'r') => letter.into(),
        _ => return None,
    };
    offset.iter().all(u8::is_ascii_digit).then_some(part)
}

/// The WordNet letter of a part of speech such as `noun`, `adj.` or `v`.
pub fn part_of_speech(name: &str) -> Option<char> {
    match &*name.trim_end_matches('.').to_ascii_lowercase() {
        "n" | "noun" => Some('n'),
        "v" | "verb" => Some('v'),
        "a" | "s" | "adj" | "adjective" => Some('a'),
        "r" | "adv" | "adverb" => Some('r'),
        _ => None,
    }
}

/// What a file lists.
#[derive(Default)]
struct Listing {
    senses: Vec<Sense>,
    other_wordnet: Option<String>,
}

impl Listing {
    /// Notes the prefix that `id` is about to lose, unless it stands for WordNet 3.0, as the Open
    /// Multilingual Wordnet's do. `oewn-14869913-n` is not that wordnet's `14869913-n`.
    fn note_prefix(&mut self, id: &str) {
        if id.len() > 10 && self.other_wordnet.is_none() {
            let prefix = &id[..id.len() - canonical_id(id).len()];
            let is_omw = prefix.starts_with("omw-") && !prefix.contains("31");
            if !prefix.is_empty() && !is_omw && !prefix.contains("30") && !prefix.contains("3.0") {
                self.other_wordnet = Some(prefix.trim_end_matches('-').to_owned());
            }
        }
    }
}

/// Senses by id, in the order in which they are first named.
#[derive(Default)]
struct Gathered {
    listing: Listing,
    places: HashMap<String, usize>,
}

impl Gathered {
    /// The sense `id`, which is added if it is new.
    fn sense(&mut self, id: &str) -> &mut Sense {
        self.listing.note_prefix(id);
        let (key, senses) = (canonical_id(id), &mut self.listing.senses);
        // The rows of one sense mostly stand together.
        let last = senses.len().checked_sub(1).filter(|&last| senses[last].id == key);
        let place = last.or_else(|| self.places.get(&*key).copied()).unwrap_or_else(|| {
            self.places.insert(key.into_owned(), senses.len());
            senses.push(Sense::new(id));
            senses.len() - 1
        });
        &mut senses[place]
    }
}
