//! The visible text of a page, cut where an element with a role starts or ends.
//!
//! The tokenizer builds no tree, so this keeps the stack of open elements, as far as the text needs it.

use std::ops::{AddAssign, Range};

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Emitter, ForwardingEmitter, Span, State, Tokenizer, naive_next_state};

use super::elements::{self, Display, Element, Name, Role};

/// The most elements that are open at once, as in browsers. Deeper ones have no effect on their content.
const DEPTH: usize = 512;

/// Bytes of text, without the breaks between paragraphs.
#[derive(Clone, Copy, Default)]
pub(super) struct Amount {
    pub linked: usize,
    pub unlinked: usize,
    /// Those of the unlinked that are in a `p`.
    pub prose: usize,
}

impl AddAssign for Amount {
    fn add_assign(&mut self, other: Self) {
        self.linked += other.linked;
        self.unlinked += other.unlinked;
        self.prose += other.prose;
    }
}

/// An element with a role. The first is the page, and each comes after its parent.
pub(super) struct Region {
    pub role: Role,
    pub parent: usize,
    /// Whether it is within a `section`, `figure` or `blockquote`, whose header or footer it would be.
    pub is_local: bool,
}

/// Whole paragraphs that are directly in one region.
pub(super) struct Piece {
    pub range: Range<usize>,
    pub region: usize,
    pub amount: Amount,
}

/// What holds for the content of an open element.
#[derive(Clone, Copy, Default)]
struct Context {
    region: usize,
    is_hidden: bool,
    is_prose: bool,
    is_preformatted: bool,
    is_local: bool,
}

struct Open {
    name: Name,
    display: Display,
    context: Context,
}

pub(super) struct Page {
    /// Runs of white space are one space, and each paragraph ends in a blank line.
    pub text: Vec<u8>,
    pub regions: Vec<Region>,
    pub pieces: Vec<Piece>,
    open: Vec<Open>,
    /// The amount of text since the last piece.
    amount: Amount,
    in_link: bool,
}

/// Asks for no parse errors, the search for which takes a quarter of the time.
struct Lenient<E>(E);

impl<E: Emitter> ForwardingEmitter for Lenient<E> {
    type Token = E::Token;

    fn inner(&mut self) -> &mut impl Emitter<Token = Self::Token> {
        &mut self.0
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }
}

impl Page {
    pub fn parse(html: &str) -> Self {
        let mut page = Self {
            text: Vec::with_capacity(html.len()),
            regions: vec![Region { role: Role::Page, parent: 0, is_local: false }],
            pieces: Vec::new(),
            open: Vec::new(),
            amount: Amount::default(),
            in_link: false,
        };
        let (mut element, mut attribute) = (None::<Element>, Name::default());
        let emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, _: Span<()>| {
            match (event, &mut element) {
                (CallbackEvent::String { value }, _) => page.push_text(value),
                (CallbackEvent::OpenStartTag { name }, _) => element = Some(Element::new(name)),
                (CallbackEvent::AttributeName { name }, Some(element)) => {
                    attribute = elements::name(name);
                    element.set(name, b"");
                }
                (CallbackEvent::AttributeValue { value }, Some(element)) => {
                    element.set(elements::tag(&attribute), value)
                }
                (CallbackEvent::CloseStartTag { self_closing }, _) => {
                    return page.start(element.take()?, self_closing);
                }
                (CallbackEvent::EndTag { name }, _) => page.end(name),
                _ => {}
            }
            None
        });
        let mut tokenizer = Tokenizer::new_with_emitter(html, Lenient(emitter));
        while let Some(Ok(state)) = tokenizer.next() {
            tokenizer.set_state(state);
        }
        drop(tokenizer);
        page.end_piece();
        page
    }

    fn context(&self) -> Context {
        self.open.last().map(|open| open.context).unwrap_or_default()
    }

    /// Opens `element`, and returns the state in which the tokenizer is to read its content.
    fn start(&mut self, element: Element, self_closing: bool) -> Option<State> {
        let tag = elements::tag(&element.name);
        self.close_implied(tag, element.display);
        let mut context = self.context();
        context.is_hidden |= element.is_hidden;
        if !context.is_hidden {
            match tag {
                b"br" => self.end_line(),
                _ => self.separate(element.display),
            }
        }
        // XHTML has `<script/>`, after which the tokenizer must not look for an end tag.
        if self_closing || elements::is_void(tag) {
            return None;
        }
        match tag {
            b"a" => self.in_link = element.is_link,
            b"p" => context.is_prose = true,
            b"pre" | b"textarea" => context.is_preformatted = true,
            b"section" | b"figure" | b"blockquote" => context.is_local = true,
            _ => {}
        }
        if self.open.len() < DEPTH || naive_next_state(tag).is_some() {
            if !context.is_hidden
                && let Some(role) = element.role
            {
                self.end_piece();
                self.regions.push(Region { role, parent: context.region, is_local: context.is_local });
                context.region = self.regions.len() - 1;
            }
            self.open.push(Open { name: element.name, display: element.display, context });
        }
        if tag == b"noframes" { Some(State::RawText) } else { naive_next_state(tag) }
    }

    /// Closes the elements that the start of `tag` ends, as a paragraph ends the one before it.
    fn close_implied(&mut self, tag: &[u8], display: Display) {
        if display != Display::Block && !tag.starts_with(b"r") {
            return;
        }
        let mut depth = self.open.len();
        for (index, open) in self.open.iter().enumerate().rev() {
            let name = elements::tag(&open.name);
            if elements::ends(tag, name) {
                depth = index;
            } else if open.display == Display::Block
                || open.context.is_hidden && name != b"span"
                || name == b"ruby"
            {
                break;
            }
        }
        self.close_to(depth);
    }

    fn end(&mut self, tag: &[u8]) {
        let (name, display) = (elements::name(tag), elements::display(tag));
        self.in_link &= tag != b"a";
        // An inline element that was never closed does not take the blocks after it along.
        let closes_blocks = display != Display::Inline || tag == b"template" || tag == b"del";
        let found = self
            .open
            .iter()
            .rposition(|open| open.name == name || !closes_blocks && open.display == Display::Block);
        match found.filter(|&depth| self.open[depth].name == name) {
            Some(depth) => self.close_to(depth),
            None if self.context().is_hidden => {}
            None => self.separate(display),
        }
    }

    fn close_to(&mut self, depth: usize) {
        while self.open.len() > depth {
            let Open { display, context, .. } = self.open[self.open.len() - 1];
            let outer = self.open.len().checked_sub(2).map_or(0, |outer| self.open[outer].context.region);
            if context.region != outer {
                self.end_piece();
            } else if !context.is_hidden {
                self.separate(display);
            }
            self.open.pop();
        }
    }

    fn separate(&mut self, display: Display) {
        match display {
            Display::Inline => {}
            Display::Box => push_words(&mut self.text, b" "),
            Display::Block => {
                self.end_line();
                self.end_line();
            }
        }
    }

    /// Ends the line. A second call ends the paragraph, and more do nothing.
    fn end_line(&mut self) {
        self.text.pop_if(|last| *last == b' ');
        if !self.text.is_empty() && !self.text.ends_with(b"\n\n") {
            self.text.push(b'\n');
        }
    }

    fn end_piece(&mut self) {
        self.separate(Display::Block);
        let range = self.pieces.last().map_or(0, |last| last.range.end)..self.text.len();
        let amount = std::mem::take(&mut self.amount);
        if !range.is_empty() {
            self.pieces.push(Piece { range, region: self.context().region, amount });
        }
    }

    fn push_text(&mut self, text: &[u8]) {
        let (context, start) = (self.context(), self.text.len());
        if context.is_hidden {
            return;
        }
        if context.is_preformatted {
            for line in text.split_inclusive(|&byte| byte == b'\n') {
                push_words(&mut self.text, line);
                if line.ends_with(b"\n") {
                    self.end_line();
                }
            }
        } else {
            push_words(&mut self.text, text);
        }
        let added = if text.trim_ascii().is_empty() { 0 } else { self.text.len() - start };
        if self.in_link {
            self.amount.linked += added;
        } else {
            self.amount.unlinked += added;
            self.amount.prose += if context.is_prose { added } else { 0 };
        }
    }
}

fn push_words(text: &mut Vec<u8>, words: &[u8]) {
    let mut after_space = text.last().is_none_or(|&last| last <= b' ');
    let mut end = text.len();
    text.resize(end + words.len(), 0);
    // Without a branch, which every space would mispredict.
    for &byte in words {
        text[end] = byte.max(b' ');
        end += usize::from(byte > b' ' || !after_space);
        after_space = byte <= b' ';
    }
    text.truncate(end);
}
