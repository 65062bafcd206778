//! All of a model that is not an array.

use std::path::Path;

use crosslsa_core::{Collection, Error, Instance, Kind, Language, Origin, Registry, Result, Spec};
use serde::{Deserialize, Serialize};

use crate::Provenance;

/// The version of the model format that this build writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct Header {
    pub format: u32,
    pub tokenizer: Recorded,
    pub weighting: Recorded,
    pub provenance: Provenance,
    pub sides: Vec<(Language, Collection)>,
    pub dictionary: Option<DictionaryHeader>,
}

#[derive(Serialize, Deserialize)]
pub struct DictionaryHeader {
    pub tokenizer: Recorded,
    /// The source and target side of each table.
    pub directions: Vec<(usize, usize)>,
    /// Those of each table of phrases.
    #[serde(default)]
    pub phrases: Vec<(usize, usize)>,
}

/// A component that the model needs.
#[derive(Serialize, Deserialize)]
pub struct Recorded {
    spec: Spec,
    version: String,
    plugin: bool,
}

impl Recorded {
    pub fn new<T: ?Sized>(instance: &Instance<T>) -> Self {
        let plugin = instance.origin != Origin::BuiltIn;
        Self { spec: instance.spec.clone(), version: instance.version.clone(), plugin }
    }

    /// The component, for the model at `path`.
    pub fn build<T: Kind + ?Sized>(&self, path: &Path, registry: &Registry) -> Result<Instance<T>> {
        let needs = format!("the model needs the {} `{}`, version {}", T::NAME, self.spec.name, self.version);
        let remedy = if self.plugin {
            "load its plugin with the option `plugins`"
        } else {
            "this build does not have it"
        };
        let component = registry
            .get::<T>(&self.spec.name)
            .map_err(|_| Error::in_file(path, format!("{needs}; {remedy}")))?;
        let loaded = &component.description.version;
        if *loaded != self.version {
            return Err(Error::in_file(path, format!("{needs}, but version {loaded} is loaded")));
        }
        let mut spec = self.spec.clone();
        // A spec is saved with every parameter, so one that lacks these is from before the rules that they turn off.
        for key in ["codes", "variants"] {
            let has_it = component.description.parameters.iter().any(|parameter| parameter.name == key);
            if !self.plugin && has_it && spec.settings.iter().all(|(other, _)| other != key) {
                spec = spec.with(key, true);
            }
        }
        component.build(&spec).map_err(|cause| Error::in_file(path, cause))
    }
}
