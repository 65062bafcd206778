//! A plugin's tokenizer as a [`Tokenizer`].

use std::ffi::c_void;

use crosslsa_core::{Language, Result, Tokenizer, Tokens};
use crosslsa_plugin::abi;

use crate::foreign::{self, Checked};
use crate::instance::Instance;

struct Plugged {
    instance: Instance,
    tokenize: unsafe extern "C" fn(*const c_void, *const abi::TokenizeCall, &mut abi::Message) -> abi::Status,
}

pub(crate) fn adapt(instance: Instance, table: abi::Tokenizer) -> Result<Box<dyn Tokenizer>> {
    Ok(Box::new(Plugged { tokenize: instance.function(table.tokenize, "tokenize")?, instance }))
}

/// Where the plugin's answer goes.
struct Inbox<'a> {
    texts: &'a [&'a str],
    tokens: &'a mut Tokens,
    verdict: Option<Checked<()>>,
}

impl Tokenizer for Plugged {
    fn tokenize(&self, language: &Language, texts: &[&str], tokens: &mut Tokens) -> Result<()> {
        let stop_words: Vec<abi::Text> =
            language.stop_words.iter().map(|word| word.as_str().into()).collect();
        let wants_spans = tokens.wants_spans();
        let mut inbox = Inbox { texts, tokens, verdict: None };
        let texts: Vec<abi::Text> = texts.iter().map(|&text| text.into()).collect();
        let call = abi::TokenizeCall {
            size: size_of::<abi::TokenizeCall>(),
            language: language.tag.as_str().into(),
            stop_words: stop_words.as_ptr(),
            stop_word_count: stop_words.len(),
            texts: texts.as_ptr(),
            text_count: texts.len(),
            host: (&raw mut inbox).cast(),
            deliver,
            wants_spans,
        };
        // SAFETY: the instance is live, and all that the call points to outlives it.
        self.instance.call(|message| unsafe { (self.tokenize)(self.instance.pointer(), &call, message) })?;
        let verdict = inbox.verdict.unwrap_or_else(|| Err("it delivered no tokens".into()));
        verdict.map_err(|cause| self.instance.fault(cause))
    }
}

unsafe extern "C" fn deliver(host: *mut c_void, tokens: *const abi::Tokens) {
    // SAFETY: `host` is the inbox of the running call.
    let inbox = unsafe { &mut *host.cast::<Inbox>() };
    inbox.verdict = Some(match inbox.verdict {
        // SAFETY: the ABI keeps the tokens valid until this callback returns.
        None => unsafe { receive(tokens, inbox) },
        Some(_) => Err("it delivered its tokens twice".into()),
    });
}

/// # Safety
/// `delivered` is null, or valid with all that it points to.
unsafe fn receive(delivered: *const abi::Tokens, inbox: &mut Inbox) -> Checked<()> {
    // SAFETY: as the caller vouches.
    let (joined, token_ends, text_ends, spans) = unsafe {
        let delivered = foreign::sized(delivered, "the tokens")?;
        let has_spans = inbox.tokens.wants_spans() && !delivered.spans.is_null();
        (
            foreign::array(
                delivered.joined.bytes.cast::<u8>(),
                delivered.joined.length,
                "the tokens' bytes",
            )?,
            foreign::array(delivered.token_ends, delivered.token_count, "the token ends")?,
            foreign::array(delivered.text_ends, delivered.text_count, "the text ends")?,
            foreign::array(delivered.spans, if has_spans { delivered.token_count } else { 0 }, "the spans")?,
        )
    };
    let joined = str::from_utf8(joined).map_err(|error| format!("its tokens are not UTF-8: {error}"))?;
    if text_ends.len() != inbox.texts.len() {
        return Err(format!("it closed {} texts of {}", text_ends.len(), inbox.texts.len()));
    }
    let (mut first, mut start) = (0, 0);
    for (&last, text) in text_ends.iter().zip(inbox.texts) {
        let ends = token_ends.get(first..last).ok_or_else(|| {
            format!("a text's tokens, {first}..{last}, are out of range: there are {}", token_ends.len())
        })?;
        let spans = spans.get(first..last).unwrap_or_default();
        check_spans(spans, text)?;
        for (index, &end) in ends.iter().enumerate() {
            let token = joined.get(start..end).ok_or_else(|| {
                format!(
                    "a token's bytes, {start}..{end} of {}, are out of range or cut a character",
                    joined.len()
                )
            })?;
            if token.chars().all(char::is_whitespace) {
                return Err(format!("it gave the blank token {token:?}"));
            }
            match spans.get(index) {
                Some(span) => inbox.tokens.push_at(token, span.start..span.end),
                None => inbox.tokens.push(token),
            }
            start = end;
        }
        inbox.tokens.end_text();
        first = last;
    }
    if first < token_ends.len() {
        Err("it gave tokens after the end of the last text".into())
    } else {
        Ok(())
    }
}

fn check_spans(spans: &[abi::Span], text: &str) -> Checked<()> {
    if let Some(abi::Span { start, end }) = spans.iter().find(|span| text.get(span.start..span.end).is_none())
    {
        let length = text.len();
        return Err(format!(
            "a token's span, {start}..{end} of {length}, is out of range or cuts a character"
        ));
    }
    if !spans.is_sorted_by(|a, b| a.start <= b.start && a.end <= b.end) {
        return Err("the spans of a text go backwards".into());
    }
    Ok(())
}
