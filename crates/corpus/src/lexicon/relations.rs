//! The relations of a wordnet, by their names in WN-LMF.

use std::borrow::Cow;

use crosslsa_core::{Error, Result};

use super::canonical_id;

/// Each pointer symbol of a WordNet database, with the name of its relation and that of the reverse.
const POINTERS: [(&str, &str, Option<&str>); 26] = [
    ("@", "hypernym", Some("hyponym")),
    ("~", "hyponym", Some("hypernym")),
    ("@i", "instance_hypernym", Some("instance_hyponym")),
    ("~i", "instance_hyponym", Some("instance_hypernym")),
    ("#m", "holo_member", Some("mero_member")),
    ("%m", "mero_member", Some("holo_member")),
    ("#p", "holo_part", Some("mero_part")),
    ("%p", "mero_part", Some("holo_part")),
    ("#s", "holo_substance", Some("mero_substance")),
    ("%s", "mero_substance", Some("holo_substance")),
    (";c", "domain_topic", Some("has_domain_topic")),
    ("-c", "has_domain_topic", Some("domain_topic")),
    (";r", "domain_region", Some("has_domain_region")),
    ("-r", "has_domain_region", Some("domain_region")),
    (";u", "exemplifies", Some("is_exemplified_by")),
    ("-u", "is_exemplified_by", Some("exemplifies")),
    ("*", "entails", Some("is_entailed_by")),
    (">", "causes", Some("is_caused_by")),
    ("=", "attribute", Some("attribute")),
    ("&", "similar", Some("similar")),
    ("$", "similar", Some("similar")),
    ("!", "antonym", Some("antonym")),
    ("^", "also", None),
    ("+", "derivation", None),
    ("\\", "pertainym", None),
    ("<", "participle", None),
];

/// These hold only between words, never between meanings.
const LEXICAL: [&str; 3] = ["derivation", "pertainym", "participle"];

/// How one sense stands to another of its lexicon.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relation {
    /// Its name in WN-LMF, such as `hypernym`.
    pub kind: Cow<'static, str>,
    /// The id of the other sense, which the lexicon may lack.
    pub target: String,
    /// Whether it holds between two words and not between their meanings. No other language inherits it.
    pub is_lexical: bool,
}

impl Relation {
    /// The relation of a database's pointer `symbol`.
    pub(super) fn of_pointer(symbol: &str, target: &str, is_lexical: bool) -> Self {
        let kind = POINTERS.iter().find(|pointer| pointer.0 == symbol).map_or("other", |pointer| pointer.1);
        let is_lexical = is_lexical || LEXICAL.contains(&kind);
        Self { kind: kind.into(), target: canonical_id(target).into(), is_lexical }
    }

    /// Whether the target is a more general concept.
    pub fn is_broader(&self) -> bool {
        matches!(&*self.kind, "hypernym" | "instance_hypernym")
    }

    /// Whether the sense is an individual of the target's kind, and so has a name.
    pub fn is_instance(&self) -> bool {
        self.kind == "instance_hypernym"
    }

    /// The name of the relation that the target has to the sense.
    pub(super) fn reverse(&self) -> Option<&'static str> {
        POINTERS.iter().find(|pointer| pointer.1 == self.kind)?.2
    }
}

/// Reads a name and an id, as in `hypernym animal.1`.
impl std::str::FromStr for Relation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, target) = text.split_once([' ', ':']).unwrap_or((text, ""));
        match (POINTERS.iter().find(|pointer| pointer.1.eq_ignore_ascii_case(name)), target.trim()) {
            (Some(pointer), target) if !target.is_empty() => Ok(Self::of_pointer(pointer.0, target, false)),
            _ => {
                let mut names = Vec::from(POINTERS.map(|pointer| pointer.1));
                names.dedup();
                let names = names.join(", ");
                Err(Error::invalid(format!("`{text}` is no relation; write one of {names}, and then an id")))
            }
        }
    }
}
