//! WN-LMF, the XML of the Global WordNet Association.
//!
//! A `LexicalEntry` has a word and its `Sense`s, each of which names a `Synset` that comes later.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use crosslsa_core::{Error, Monitor, Result, Source};
use foldhash::{HashMap, HashSet, HashSetExt};

use super::wordnet::members;
use super::{Gathered, Listing, Relation, Sense, Wordnet, canonical_id, part_of_speech};
use crate::inline;
use crate::language::matches;
use crate::xml::{Xml, escaped, escaped_tag};

/// The synsets of every lexicon in `language`. Those that two lexicons have at one offset are merged.
pub fn read(source: Source, language: &str, monitor: &Monitor) -> Result<Listing> {
    let mut xml = Xml::open(source, "LexicalResource", monitor)?;
    let (mut gathered, mut others, mut defined) = (Gathered::default(), BTreeSet::new(), HashSet::new());
    let (mut wanted, mut word, mut synset) = (false, None, None::<String>);
    // A relation between words names a `Sense`, which may come later.
    let (mut synset_of_sense, mut lexical) = (HashMap::default(), Vec::new());
    while xml.next_element()? {
        match xml.name() {
            "Lexicon" | "LexiconExtension" => {
                let tag = required(&xml, "language")?;
                wanted = matches(&tag, language);
                if !wanted {
                    others.insert(tag);
                }
            }
            _ if !wanted => {}
            "LexicalEntry" | "ExternalLexicalEntry" => (word, synset) = (None, None),
            "Lemma" => word = xml.attribute("writtenForm")?,
            // An extension's additions to a sense or synset of a file that is not at hand.
            "ExternalSense" | "ExternalSynset" => synset = None,
            "Sense" => {
                let sense = gathered.sense(synset.insert(required(&xml, "synset")?));
                sense.add_word(word.as_deref().unwrap_or_default());
                synset_of_sense.extend(xml.attribute("id")?.map(|id| (id, sense.id.clone())));
            }
            "Count" => {
                if let Some((id, word)) = synset.as_ref().zip(word.as_ref())
                    && inline::text(&mut xml)? != "0"
                {
                    gathered.sense(id).attested.push(word.replace('_', " "));
                }
            }
            name @ ("SynsetRelation" | "SenseRelation") => {
                let Some(id) = &synset else { continue };
                let (kind, target) = (required(&xml, "relType")?.into(), required(&xml, "target")?);
                if name == "SenseRelation" {
                    lexical.push((id.clone(), kind, target));
                } else {
                    let target = canonical_id(&target).into();
                    gathered.sense(id).relations.push(Relation { kind, target, is_lexical: false });
                }
            }
            "Synset" => {
                let id = synset.insert(required(&xml, "id")?);
                if !defined.insert(id.clone()) {
                    return Err(xml.error(format!("the id `{id}` is used twice")));
                }
                let sense = gathered.sense(id);
                // `in` proposes a new entry of the index.
                let ili = xml.attribute("ili")?.filter(|ili| ili != "in");
                if ili.is_some() && sense.ili.is_some() && ili != sense.ili {
                    let cause = format!(
                        "`{id}` has the offset of another concept; give each lexicon a file of its own"
                    );
                    return Err(xml.error(cause));
                }
                sense.ili = ili.or(sense.ili.take());
                let part = xml.attribute("partOfSpeech")?.and_then(|name| part_of_speech(&name));
                sense.part_of_speech = part.or(sense.part_of_speech);
            }
            name @ ("Definition" | "Example") => {
                let is_example = name == "Example";
                let is_own = xml.attribute("language")?.is_none_or(|tag| matches(&tag, language));
                let text = single_spaced(inline::text(&mut xml)?);
                match &synset {
                    _ if !is_own || text.is_empty() => {}
                    Some(id) if is_example => gathered.sense(id).examples.push(text),
                    Some(id) => gathered.sense(id).add_definition(&text),
                    None => {}
                }
            }
            _ => {}
        }
    }
    if gathered.listing.senses.is_empty() && !others.is_empty() {
        let cause = format!("it has no {language} lexicon, only {}", Vec::from_iter(others).join(", "));
        return Err(Error::in_file(xml.text().path(), cause));
    }
    for (id, kind, target) in lexical {
        let target = synset_of_sense.get(&target).cloned().unwrap_or_else(|| canonical_id(&target).into());
        gathered.sense(&id).relations.push(Relation { kind, target, is_lexical: true });
    }
    Ok(gathered.listing)
}

/// Trimmed `text` with each run of white space as one space. Most text is so already.
fn single_spaced(text: String) -> String {
    let plain = text.bytes().fold(true, |plain, byte| plain & (b' '..0x7f).contains(&byte));
    if plain && !text.contains("  ") { text } else { Vec::from_iter(text.split_whitespace()).join(" ") }
}

fn required(xml: &Xml, name: &str) -> Result<String> {
    xml.attribute(name)?.ok_or_else(|| xml.error(format!("<{}> has no {name}", xml.name())))
}

/// `text` as part of an XML id. Other characters become their code points, so that ids stay distinct.
fn identifier(text: &str) -> String {
    let mut id = String::new();
    for c in text.chars() {
        match c.is_ascii_alphanumeric() || "-.".contains(c) {
            true => id.push(c),
            false => id += &format!("_{:x}_", u32::from(c)),
        }
    }
    id
}

/// Writes WN-LMF 1.1. A synset has the words of its senses, the gloss and examples of the best, and the
/// ILI and relations of its concept.
pub fn write_lmf(out: &mut dyn Write, wordnet: &Wordnet) -> io::Result<()> {
    let mut prefix = identifier(&wordnet.name.replace(' ', "-"));
    if !prefix.starts_with(|c: char| c.is_ascii_alphabetic()) {
        prefix.insert(0, '_');
    }
    let (name, licence) = (escaped(wordnet.name), escaped(wordnet.licence));
    let language = escaped_tag(wordnet.language);
    writeln!(
        out,
        r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">
<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
  <Lexicon id="{prefix}" label="{name}" language="{language}" email="" license="{licence}" version="1">"#
    )?;
    let id = |concept: &Sense| format!("{prefix}-{}", identifier(&concept.id));
    let part = |concept: &Sense| concept.part_of_speech.unwrap_or('u');
    let mut entries = BTreeMap::<_, Vec<_>>::new();
    for (concept, senses) in &wordnet.synsets {
        for (word, score) in members(senses) {
            entries.entry((word, part(concept))).or_default().push((id(concept), score.clamp(0.0, 1.0)));
        }
    }
    for (entry, ((word, part), mut synsets)) in (1..).zip(entries) {
        synsets.sort_by(|a, b| b.1.total_cmp(&a.1));
        writeln!(out, r#"    <LexicalEntry id="{prefix}.w{entry}">"#)?;
        writeln!(out, r#"      <Lemma writtenForm="{}" partOfSpeech="{part}"/>"#, escaped(word))?;
        for (sense, (synset, score)) in (1..).zip(synsets) {
            let id = format!("{prefix}.w{entry}.{sense}");
            writeln!(out, r#"      <Sense id="{id}" synset="{synset}" confidenceScore="{score:.3}"/>"#)?;
        }
        writeln!(out, "    </LexicalEntry>")?;
    }
    for ((concept, senses), relations) in wordnet.synsets.iter().zip(wordnet.relations()) {
        let ili = escaped(concept.ili.as_deref().unwrap_or_default());
        writeln!(out, r#"    <Synset id="{}" ili="{ili}" partOfSpeech="{}">"#, id(concept), part(concept))?;
        let best = senses.first().map(|&(best, _)| best);
        if let Some(best) = best.filter(|best| !best.gloss.is_empty()) {
            writeln!(out, "      <Definition>{}</Definition>", escaped(&best.gloss))?;
        }
        for (kind, other) in relations {
            let (kind, target) = (escaped(kind), id(wordnet.synsets[other].0));
            writeln!(out, r#"      <SynsetRelation relType="{kind}" target="{target}"/>"#)?;
        }
        for example in best.iter().flat_map(|best| &best.examples) {
            writeln!(out, "      <Example>{}</Example>", escaped(example))?;
        }
        writeln!(out, "    </Synset>")?;
    }
    writeln!(out, "  </Lexicon>\n</LexicalResource>")
}
