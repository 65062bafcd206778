//! Components by kind and name.

use crate::spec::is_name;
use crate::{
    Component, Description, Error, Evaluator, Instance, Reader, Result, Spec, SvdBackend, Tokenizer,
    Weighting,
};

/// One of the five traits, as a trait object.
pub trait Kind: 'static {
    /// The kind's name on the command line.
    const NAME: &str;

    #[doc(hidden)]
    fn components(registry: &Registry) -> &Vec<Component<Self>>;

    #[doc(hidden)]
    fn components_mut(registry: &mut Registry) -> &mut Vec<Component<Self>>;
}

macro_rules! kinds {
    ($($name:ident: $trait:ident),*) => {
        /// Every component that a program knows. Built-ins and plugins join it in the same way.
        #[derive(Clone, Default)]
        pub struct Registry {
            $($name: Vec<Component<dyn $trait>>,)*
        }

        impl Registry {
            /// The names of the kinds, in the order of the pipeline.
            pub const KINDS: &[&str] = &[$(stringify!($name)),*];

            /// Every component with the name of its kind.
            pub fn descriptions(&self) -> Vec<(&'static str, &Description)> {
                let mut all = Vec::new();
                $(all.extend(self.$name.iter().map(|one| (stringify!($name), &one.description)));)*
                all
            }
        }

        $(impl Kind for dyn $trait {
            const NAME: &str = stringify!($name);

            fn components(registry: &Registry) -> &Vec<Component<Self>> {
                &registry.$name
            }

            fn components_mut(registry: &mut Registry) -> &mut Vec<Component<Self>> {
                &mut registry.$name
            }
        })*
    };
}

kinds!(reader: Reader, tokenizer: Tokenizer, weighting: Weighting, svd: SvdBackend, evaluator: Evaluator);

impl Registry {
    /// Adds a component. A name that its kind already has is an error.
    pub fn register<T: Kind + ?Sized>(&mut self, component: Component<T>) -> Result<()> {
        let new = &component.description;
        let refuse = |cause: String| {
            Err(Error::Component { component: format!("{} `{}` ({})", T::NAME, new.name, new.origin), cause })
        };
        if let Ok(old) = self.get::<T>(&new.name) {
            return refuse(format!("the name is already taken ({})", old.description.origin));
        }
        let names = new.parameters.iter().map(|parameter| &parameter.name);
        if let Some(name) = names.chain([&new.name]).find(|name| !is_name(name)) {
            return refuse(format!("`{name}` is no name: use letters, digits, `-`, `_` and `.`"));
        }
        if let Some(bad) = new.parameters.iter().find(|p| p.domain.parse(&p.default.to_string()).is_none()) {
            return refuse(format!("the default of `{}` is not {}", bad.name, bad.domain));
        }
        T::components_mut(self).push(component);
        Ok(())
    }

    /// The components of one kind, in the order of registration.
    pub fn all<T: Kind + ?Sized>(&self) -> &[Component<T>] {
        T::components(self)
    }

    /// The component called `name`. The error lists the valid names.
    pub fn get<T: Kind + ?Sized>(&self, name: &str) -> Result<&Component<T>> {
        let all = self.all::<T>();
        all.iter()
            .find(|component| component.description.name == name)
            .ok_or_else(|| Error::unknown(T::NAME, name, all.iter().map(|one| &one.description.name)))
    }

    /// Builds the component that `spec` names.
    pub fn build<T: Kind + ?Sized>(&self, spec: &Spec) -> Result<Instance<T>> {
        self.get::<T>(&spec.name)?.build(spec)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Language, Parameter, Tokens};

    struct Silent;

    impl Tokenizer for Silent {
        fn tokenize(&self, _: &Language, _: &[&str], _: &mut Tokens) -> Result<()> {
            Ok(())
        }
    }

    fn grams() -> Component<dyn Tokenizer> {
        Component::<dyn Tokenizer>::new("grams", "", |_| Ok(Box::new(Silent)))
            .parameter(Parameter::span("n", 4..=4, 1..=9, ""))
            .parameter(Parameter::flag("pad", true, ""))
    }

    fn build(spec: &str) -> Result<String, String> {
        let mut registry = Registry::default();
        registry.register(grams()).unwrap();
        let built = registry.build::<dyn Tokenizer>(&spec.parse().unwrap());
        built.map(|instance| instance.spec.to_string()).map_err(|error| error.to_string())
    }

    #[test]
    fn an_instance_spells_out_every_parameter() {
        assert_eq!(build("grams:n=2-3").unwrap(), "grams:n=2-3,pad=true");
    }

    #[test]
    fn errors_list_what_is_valid() {
        assert_eq!(build("gram").unwrap_err(), "unknown tokenizer `gram`; choose from grams");
        assert_eq!(build("grams:m=1").unwrap_err(), "unknown grams parameter `m`; choose from n, pad");
        assert_eq!(build("grams:n=5-3").unwrap_err(), "grams: n must be N or N-M, from 1 to 9, not `5-3`");
    }

    #[test]
    fn a_name_is_registered_once() {
        let mut registry = Registry::default();
        registry.register(grams()).unwrap();
        assert!(registry.register(grams()).unwrap_err().to_string().contains("already taken"));
    }
}
