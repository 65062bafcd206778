//! Conversions between Rust's types and the ABI's, for both sides of the boundary.

use std::any::Any;
use std::ffi::c_char;

use crosslsa_core::{Collection, Dense, Domain, Real, Value};

use crate::abi;

const _: () = assert!(abi::PANEL == crosslsa_core::PANEL);

/// `length` elements at `start`, which may be null if there are none.
///
/// # Safety
/// As for [`std::slice::from_raw_parts`], unless `length` is 0.
pub unsafe fn slice<'a, T>(start: *const T, length: usize) -> &'a [T] {
    // SAFETY: the caller vouches for the elements.
    if length == 0 { &[] } else { unsafe { std::slice::from_raw_parts(start, length) } }
}

/// [`slice()`], to change.
///
/// # Safety
/// As for [`std::slice::from_raw_parts_mut`], unless `length` is 0.
pub unsafe fn slice_mut<'a, T>(start: *mut T, length: usize) -> &'a mut [T] {
    // SAFETY: the caller vouches for the elements.
    if length == 0 { &mut [] } else { unsafe { std::slice::from_raw_parts_mut(start, length) } }
}

/// What a caught panic said.
pub fn panic_text(payload: &(dyn Any + Send)) -> &str {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message")
}

/// The ABI's name for `T`.
pub fn precision<T: Real>() -> abi::Precision {
    size_of::<T>() as abi::Precision
}

impl abi::Message {
    /// An empty message.
    pub const EMPTY: Self = Self { text: [0; abi::MESSAGE_SIZE] };

    /// Stores as much of `text` as fits.
    pub fn set(&mut self, text: &str) {
        *self = Self::EMPTY;
        let room = &mut self.text[..abi::MESSAGE_SIZE - 1];
        room.iter_mut().zip(text.bytes()).for_each(|(slot, byte)| *slot = byte as c_char);
    }

    /// The text, whatever was written.
    pub fn get(&self) -> String {
        let bytes = self.text.iter().map(|c| c.to_ne_bytes()[0]).take_while(|&byte| byte != 0);
        String::from_utf8_lossy(&bytes.collect::<Vec<u8>>()).into_owned()
    }
}

impl abi::Value {
    /// `value`, which lies in `domain`.
    pub fn encode(value: &Value, domain: &Domain) -> Self {
        let whole = |whole| Self { whole, ..Self::default() };
        match (value, domain) {
            (Value::Flag(flag), _) => whole(usize::from(*flag)),
            (Value::Integer(number), _) => whole(*number),
            (Value::Real(real), _) => Self { real: *real, ..Self::default() },
            (Value::Span(span), _) => Self { last: *span.end(), ..whole(*span.start()) },
            (Value::Choice(word), Domain::Choice(words)) => {
                whole(words.iter().take_while(|&other| other != word).count())
            }
            (Value::Choice(_), _) => Self::default(),
        }
    }

    /// The value in `domain` that this stands for. A choice out of range is the empty word.
    pub fn decode(self, domain: &Domain) -> Value {
        match domain {
            Domain::Flag => Value::Flag(self.whole != 0),
            Domain::Integer(_) => Value::Integer(self.whole),
            Domain::Real(_) => Value::Real(self.real),
            Domain::Span(_) => Value::Span(self.whole..=self.last),
            Domain::Choice(words) => Value::Choice(words.get(self.whole).cloned().unwrap_or_default()),
        }
    }
}

impl From<&str> for abi::Text {
    fn from(text: &str) -> Self {
        Self { bytes: text.as_ptr().cast(), length: text.len() }
    }
}

impl From<Collection> for abi::Collection {
    fn from(Collection { documents, tokens, entries }: Collection) -> Self {
        Self { documents, tokens, entries }
    }
}

impl From<abi::Collection> for Collection {
    fn from(abi::Collection { documents, tokens, entries }: abi::Collection) -> Self {
        Self { documents, tokens, entries }
    }
}

impl<T: Real> From<&Dense<T>> for abi::Dense {
    fn from(dense: &Dense<T>) -> Self {
        let values = dense.values().as_ptr().cast();
        Self { rows: dense.rows(), columns: dense.columns(), precision: precision::<T>(), values }
    }
}
