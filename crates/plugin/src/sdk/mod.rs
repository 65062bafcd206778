//! What [`export!`](crate::export) expands to: the ABI's tables and functions, around `core`'s traits.
//!
//! Every `unsafe` block here rests on the host keeping the ABI, as `crosslsa-plugin-host` does.

mod host;
mod operator;
mod svd;
mod team;
mod tokenizer;
mod weighting;

use std::ffi::{CString, c_char, c_void};
use std::panic::{self, AssertUnwindSafe, catch_unwind};
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::{Mutex, Once, PoisonError};

use crosslsa_core::{Component, Domain, Error, Instance, Parameter, Result, Spec};

use crate::sized::{self, Growing};
use crate::{abi, raw};

/// A trait that can cross the boundary.
pub trait Exported: 'static {
    /// Points `component` at this trait's functions.
    fn link(component: &mut abi::Component);
}

/// Where the latest panic happened, which its payload does not say.
static PANIC_SITE: Mutex<String> = Mutex::new(String::new());

/// The plugin's table, built on the first call. It is null if `components` panics.
pub fn entry(components: fn() -> Vec<*const abi::Component>) -> *const abi::Plugin {
    static BUILD: Once = Once::new();
    static PLUGIN: AtomicPtr<abi::Plugin> = AtomicPtr::new(null_mut());
    BUILD.call_once(|| {
        let Ok(components) = catch_unwind(components) else { return };
        let plugin = abi::Plugin {
            size: size_of::<abi::Plugin>(),
            abi_version: abi::ABI_VERSION,
            component_count: components.len(),
            components: components.leak().as_ptr(),
        };
        PLUGIN.store(Box::leak(Box::new(plugin)), Ordering::Release);
        // A shared library has a hook of its own. The host reports the panic, once and not for each thread.
        let print = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            let site = panic.location().map(|site| format!(" at {site}")).unwrap_or_default();
            *PANIC_SITE.lock().unwrap_or_else(PoisonError::into_inner) = site;
            if std::env::var_os("RUST_BACKTRACE").is_some_and(|setting| setting != "0") {
                print(panic);
            }
        }));
    });
    PLUGIN.load(Ordering::Acquire)
}

/// The table of one component. Tables are leaked, because a plugin is never unloaded.
pub fn describe<T: Exported + ?Sized>(component: Component<T>) -> *const abi::Component {
    let component = &*Box::leak(Box::new(component));
    let description = &component.description;
    let parameters: Vec<_> = description.parameters.iter().map(declare).collect();
    let mut table = abi::Component {
        size: size_of::<abi::Component>(),
        name: leak(&description.name),
        summary: leak(&description.summary),
        version: leak(&description.version),
        parameter_count: parameters.len(),
        parameters: parameters.leak().as_ptr(),
        data: std::ptr::from_ref(component).cast(),
        create: Some(create::<T>),
        destroy: Some(destroy::<T>),
        weighting: null(),
        tokenizer: null(),
        svd: null(),
    };
    T::link(&mut table);
    Box::leak(Box::new(table))
}

fn declare(parameter: &Parameter) -> *const abi::Parameter {
    let none = abi::Value::default();
    let (whole, real) = (|whole| abi::Value { whole, ..none }, |real| abi::Value { real, ..none });
    let (domain, least, most, words) = match &parameter.domain {
        Domain::Flag => (abi::FLAG, none, none, &[][..]),
        Domain::Integer(range) => (abi::INTEGER, whole(*range.start()), whole(*range.end()), &[][..]),
        Domain::Real(range) => (abi::REAL, real(*range.start()), real(*range.end()), &[][..]),
        Domain::Span(range) => (abi::SPAN, whole(*range.start()), whole(*range.end()), &[][..]),
        Domain::Choice(words) => (abi::CHOICE, none, none, &words[..]),
    };
    Box::leak(Box::new(abi::Parameter {
        size: size_of::<abi::Parameter>(),
        name: leak(&parameter.name),
        help: leak(&parameter.help),
        domain,
        initial: abi::Value::encode(&parameter.default, &parameter.domain),
        least,
        most,
        choices: words.iter().map(|word| leak(word)).collect::<Vec<_>>().leak().as_ptr(),
        choice_count: words.len(),
    }))
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}

fn leak(text: &str) -> *const c_char {
    c_string(text).into_raw()
}

unsafe extern "C" fn create<T: Exported + ?Sized>(
    data: *const c_void,
    values: *const abi::Value,
    instance: &mut *mut c_void,
    message: &mut abi::Message,
) -> abi::Status {
    guard(message, || {
        // SAFETY: `data` is the component that `describe` leaked.
        let component = unsafe { &*data.cast::<Component<T>>() };
        let parameters = &component.description.parameters;
        // SAFETY: the host passes one value for each parameter.
        let values = unsafe { raw::slice(values, parameters.len()) };
        let mut spec = Spec::named(&component.description.name);
        for (parameter, value) in parameters.iter().zip(values) {
            spec = spec.with(&parameter.name, value.decode(&parameter.domain));
        }
        *instance = Box::into_raw(Box::new(component.build(&spec)?)).cast();
        Ok(())
    })
}

unsafe extern "C" fn destroy<T: Exported + ?Sized>(instance: *mut c_void) {
    // SAFETY: `create` boxed it, and the host destroys it once, after its last call.
    let instance = unsafe { Box::from_raw(instance.cast::<Instance<T>>()) };
    // There is no one left to tell of a panic.
    let _ = catch_unwind(AssertUnwindSafe(|| drop(instance)));
}

/// # Safety
/// `instance` came from [`create`] for the same `T`, and is not yet destroyed.
unsafe fn implementation<'a, T: Exported + ?Sized>(instance: *const c_void) -> &'a T {
    // SAFETY: as the caller vouches.
    unsafe { &*instance.cast::<Instance<T>>() }
}

/// A copy of a struct of the host's, which may be older or newer than this plugin.
///
/// # Safety
/// `start` came from the host, in the running call.
unsafe fn from_host<T: Growing>(start: *const T) -> Result<T> {
    // SAFETY: as the caller vouches.
    unsafe { sized::read(start, "the host's call") }.map_err(Error::Invalid)
}

/// Turns the error or panic of `work` into a status and a message.
fn guard(message: &mut abi::Message, work: impl FnOnce() -> Result<()>) -> abi::Status {
    let cause = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => return abi::OK,
        Ok(Err(Error::Cancelled)) => return abi::CANCELLED,
        Ok(Err(Error::NotConverged { .. })) => return abi::NOT_CONVERGED,
        Ok(Err(error)) => error.to_string(),
        Err(payload) => {
            let site = PANIC_SITE.lock().unwrap_or_else(PoisonError::into_inner);
            format!("it panicked{site}: {}", raw::panic_text(&*payload))
        }
    };
    message.set(&cause);
    abi::FAILED
}
