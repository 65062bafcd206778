//! Maps between the Interlingual Index and the ids of a wordnet, such as `ili-map-pwn30.tab`.

use std::path::Path;

use crosslsa_core::{Error, Link, Monitor, Result};
use foldhash::HashMap;

use super::{Lexicon, canonical_id};
use crate::dictionary;

fn is_ili(text: &str) -> bool {
    text.strip_prefix('i').is_some_and(|number| number.parse::<u32>().is_ok())
}

impl Lexicon {
    /// Gives the senses that have no ILI the one in `map`: a table of ILIs and ids, in either order.
    /// Of several for one id, the first counts.
    pub fn add_ili(&mut self, map: &Path, monitor: &Monitor) -> Result<()> {
        let links = dictionary::read(map, monitor)?;
        let mut ilis = HashMap::default();
        for Link { source, target, .. } in &links {
            let (ili, id) = if is_ili(source) { (source, target) } else { (target, source) };
            if is_ili(ili) {
                // A later version of a wordnet may have merged two concepts.
                ilis.entry(canonical_id(id)).or_insert(ili);
            }
        }
        self.ensure_same_build(ilis.keys().map(|id| &**id), &map.display().to_string())?;
        if !self.senses.iter().any(|sense| ilis.contains_key(&*sense.id)) {
            let cause = format!("no row has an ILI, such as i35545, and an id of {}", self.origin);
            return Err(Error::in_file(map, cause));
        }
        for sense in self.senses.iter_mut().filter(|sense| sense.ili.is_none()) {
            sense.ili = ilis.get(&*sense.id).map(|&ili| ili.clone());
        }
        Ok(())
    }
}
