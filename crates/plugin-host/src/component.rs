//! From a component's table to a [`Component`] like any other.

use std::path::Path;

use crosslsa_core::{Component, Domain, Error, Kind, Origin, Parameter, Registry, Result};
use crosslsa_plugin::abi;
use crosslsa_plugin::sized::Growing;

use crate::foreign::{self, Checked};
use crate::instance::{Factory, Instance};
use crate::{svd, tokenizer, weighting};

/// Adds the component that `table` describes, which belongs to the loaded library `file`.
pub(crate) fn register(registry: &mut Registry, table: abi::Component, file: &Path) -> Result<()> {
    // SAFETY: the table is a loaded plugin's, whose pointers are null or valid for good.
    unsafe {
        let name =
            foreign::string(table.name, "a component's name").map_err(|cause| Error::in_file(file, cause))?;
        let faulty =
            |cause: String| Error::in_file(file, format!("the component `{name}` is faulty: {cause}"));
        let found = Found { table, name: &name, file };
        match (table.weighting.is_null(), table.tokenizer.is_null(), table.svd.is_null()) {
            (false, true, true) => {
                registry.register(found.component(table.weighting, weighting::adapt).map_err(faulty)?)
            }
            (true, false, true) => {
                registry.register(found.component(table.tokenizer, tokenizer::adapt).map_err(faulty)?)
            }
            (true, true, false) => registry.register(found.component(table.svd, svd::adapt).map_err(faulty)?),
            _ => Err(faulty("it must set exactly one of `weighting`, `tokenizer` and `svd`".into())),
        }
    }
}

struct Found<'a> {
    table: abi::Component,
    name: &'a str,
    file: &'a Path,
}

impl Found<'_> {
    /// `adapt` puts an instance and its kind's `functions` behind the trait.
    ///
    /// # Safety
    /// The table and `functions` are a loaded plugin's.
    unsafe fn component<T: Kind + ?Sized, F: Growing + Copy + Send + Sync + 'static>(
        &self,
        functions: *const F,
        adapt: fn(Instance, F) -> Result<Box<T>>,
    ) -> Checked<Component<T>> {
        let table = &self.table;
        // SAFETY: as the caller vouches.
        let (functions, summary, version, parameters) = unsafe {
            let declared = foreign::array(table.parameters, table.parameter_count, "the list of parameters")?;
            (
                foreign::sized(functions, "its table of functions")?,
                foreign::string(table.summary, "its summary")?,
                foreign::string(table.version, "its version")?,
                declared.iter().map(|&declared| parameter(declared)).collect::<Checked<Vec<_>>>()?,
            )
        };
        let label = format!("{} `{}` ({})", T::NAME, self.name, self.file.display());
        let factory = Factory::new(table, label, &parameters)?;
        let mut component = Component::new(self.name, &summary, move |arguments| {
            adapt(factory.create(arguments)?, functions)
        });
        component.description.parameters = parameters;
        component.description.origin = Origin::Plugin(self.file.to_owned());
        Ok(component.version(&version))
    }
}

/// # Safety
/// `declared` is a loaded plugin's.
unsafe fn parameter(declared: *const abi::Parameter) -> Checked<Parameter> {
    // SAFETY: as the caller vouches.
    unsafe {
        let declared = foreign::sized(declared, "a parameter")?;
        let name = foreign::string(declared.name, "a parameter's name")?;
        let (least, most) = (declared.least, declared.most);
        let domain = match declared.domain {
            abi::FLAG => Domain::Flag,
            abi::INTEGER => Domain::Integer(least.whole..=most.whole),
            abi::REAL => Domain::Real(least.real..=most.real),
            abi::SPAN => Domain::Span(least.whole..=most.whole),
            abi::CHOICE => {
                let words = foreign::array(declared.choices, declared.choice_count, "a list of choices")?;
                Domain::Choice(words.iter().map(|&word| choice(word)).collect::<Checked<_>>()?)
            }
            other => return Err(format!("the parameter `{name}` has the unknown domain {other}")),
        };
        let help = foreign::string(declared.help, "a parameter's help")?;
        Ok(Parameter { name, default: declared.initial.decode(&domain), domain, help })
    }
}

/// # Safety
/// `word` is a loaded plugin's.
unsafe fn choice(word: *const std::ffi::c_char) -> Checked<String> {
    // SAFETY: as the caller vouches.
    let word = unsafe { foreign::string(word, "a choice") }?;
    // A model that recorded such a spec could not be opened again.
    if word.is_empty() || word.contains(',') || word.trim() != word {
        return Err(format!("the choice `{word}` cannot be written in a spec"));
    }
    Ok(word)
}
