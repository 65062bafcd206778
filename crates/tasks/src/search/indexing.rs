//! The calls that make an index, and add documents to one.

use std::borrow::Cow;
use std::collections::btree_map::{BTreeMap, Entry};
use std::path::Path;

use crosslsa_core::{Corpus, Error, Monitor, Result, Table, row};
use crosslsa_index::search::{Index, Parameters};
use crosslsa_space::Space;
use foldhash::{HashMap, HashSet};

use super::language::side_of;
use crate::{Context, Texts};

/// What becomes of a document whose id belongs to another text of its language.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Clash {
    /// It is an error.
    #[default]
    Refuse,
    /// If the new ids are all numbers, as those of lines are, they go on from the highest. If not, it is an error.
    Renumber,
    /// It takes the place of the other.
    Replace,
}

impl Clash {
    /// The rule for the documents at `path`: a file's lines are renumbered, and a directory's files keep their
    /// names, unless they are to `replace` others.
    pub fn for_path(path: &Path, replace: bool) -> Self {
        match (replace, path.is_dir()) {
            (true, _) => Self::Replace,
            (false, true) => Self::Refuse,
            (false, false) => Self::Renumber,
        }
    }
}

/// Documents for an index.
pub struct Addition {
    /// They have one of the model's languages.
    pub documents: Corpus,
    /// What to do if an id is taken.
    pub clash: Clash,
}

impl From<Corpus> for Addition {
    fn from(documents: Corpus) -> Self {
        Self { documents, clash: Clash::default() }
    }
}

/// The id and the text of each document of one language.
type Documents<'a> = Vec<(Cow<'a, str>, Cow<'a, str>)>;

impl Context<'_> {
    /// An index of the documents of all `additions`.
    pub fn index<'a>(&self, space: Cow<'a, Space>, additions: Vec<Addition>) -> Result<Index<'a>> {
        let mut index = self.empty_index(space)?;
        self.add_to_index(&mut index, additions)?;
        Ok(index)
    }

    pub(super) fn index_texts<'a>(&self, space: &'a Space, documents: Texts) -> Result<Index<'a>> {
        let mut index = self.empty_index(Cow::Borrowed(space))?;
        add(&mut index, &[(documents, Clash::Refuse)], self.monitor)?;
        Ok(index)
    }

    fn empty_index<'a>(&self, space: Cow<'a, Space>) -> Result<Index<'a>> {
        let tokenizer = self.word_pipeline(Some(&*space))?.tokenizer;
        Ok(Index::new(space, tokenizer, Parameters::default()))
    }

    /// Opens an index that [`Index::save`] wrote.
    pub fn open_index(&self, path: &Path) -> Result<Index<'static>> {
        Index::open(path, self.registry)
    }

    /// Adds documents. Their languages are indexed again, so the result is as if all had been given at once.
    pub fn add_to_index(&self, index: &mut Index, additions: Vec<Addition>) -> Result<()> {
        let read = |Addition { documents, clash }| Ok((Texts::read(documents)?, clash));
        add(index, &additions.into_iter().map(read).collect::<Result<Vec<_>>>()?, self.monitor)
    }
}

/// Every mistake in `additions` is found before `index` is changed.
fn add(index: &mut Index, additions: &[(Texts, Clash)], monitor: &Monitor) -> Result<()> {
    let mut sides = BTreeMap::new();
    for (new, clash) in additions {
        let side = side_of(index, new, "search in", monitor)?;
        let documents = match sides.entry(side) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(documents_of(index, side)?),
        };
        join(documents, new, *clash, monitor)?;
    }
    for (side, documents) in sides {
        let (ids, texts): (Vec<&str>, Vec<&str>) =
            documents.iter().map(|(id, text)| (&**id, &**text)).unzip();
        index.set(side, &ids, &texts, monitor)?;
    }
    Ok(())
}

fn documents_of(index: &Index, side: usize) -> Result<Documents<'static>> {
    let tag = &index.space().features.sides[side].language.tag;
    let numbers =
        index.languages().into_iter().filter(|(own, _)| own == tag).flat_map(|(_, numbers)| numbers);
    let document =
        |number| Ok((index.id(number)?.into_owned().into(), index.text(number)?.into_owned().into()));
    numbers.map(document).collect()
}

/// Adds the `new` documents to `all`. One that is there already is skipped.
fn join<'a>(all: &mut Documents<'a>, new: &'a Texts, clash: Clash, monitor: &Monitor) -> Result<()> {
    let places: HashMap<&str, usize> = all.iter().map(|(id, _)| &**id).zip(0..).collect();
    let documents = new.ids.iter().zip(&*new.texts);
    let mut fresh = Vec::from_iter(documents.map(|(id, text)| (id, text, places.get(id.as_str()).copied())));
    fresh.retain(|&(_, text, place)| place.is_none_or(|place| all[place].1 != **text));
    let origin = &new.origin;

    let mut shift = 0;
    let taken = fresh.iter().find(|(.., place)| place.is_some());
    if clash != Clash::Replace
        && let Some(&(id, ..)) = taken
    {
        let step = if clash == Clash::Renumber { shift_past(all, &new.ids) } else { None };
        let Some(step) = step else {
            let cause = format!(
                "the index has another {} document called `{id}`; give the option `replace` if this is its new \
                 text, or else rename it",
                new.language
            );
            return Err(Error::in_file(origin, cause));
        };
        shift = step;
        // A file that was added before is there under other numbers.
        let known: HashSet<&str> = all.iter().map(|(_, text)| &**text).collect();
        if fresh.iter().all(|(_, text, _)| known.contains(text.as_str())) {
            fresh.clear();
        } else {
            monitor.notice(format!("{origin}: its numbers are taken, so {shift} is added to each"));
        }
    }
    if let skipped @ 1.. = new.ids.len() - fresh.len() {
        monitor.notice(format!("{origin}: skipped {skipped} of its documents that the index has already"));
    }
    let mut replaced = 0;
    for (id, text, place) in fresh {
        match (id.parse::<u64>(), place) {
            (Ok(number), _) if shift > 0 => {
                all.push(((u128::from(number) + shift).to_string().into(), text.into()))
            }
            (_, Some(place)) => {
                all[place].1 = text.into();
                replaced += 1;
            }
            (_, None) => all.push((id.into(), text.into())),
        }
    }
    if replaced > 0 {
        monitor.notice(format!("{origin}: {replaced} of its documents replace older ones"));
    }
    Ok(())
}

/// What to add to `ids` for them to follow the numbers among the `old` ones, if they are all numbers. They count
/// from 0 or from 1.
fn shift_past(old: &Documents, ids: &[String]) -> Option<u128> {
    let highest = old.iter().filter_map(|(id, _)| id.parse::<u64>().ok()).max()?;
    let first = ids.iter().try_fold(1, |least: u64, id| Some(least.min(id.parse().ok()?)))?;
    Some(u128::from(highest) + 1 - u128::from(first))
}

/// What `index` holds: `language documents`.
pub fn describe(index: &Index) -> Table {
    let rows = index.languages().into_iter().map(|(tag, documents)| row![tag, documents.len()]);
    Table::new(&["language", "documents"], rows)
}
