//! What each element does to the text, by its name and its attributes.

/// How an element is laid out.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Display {
    /// It may stand inside a word.
    Inline,
    /// It stands between words, as an image does.
    Box,
    /// It is a paragraph, or holds some.
    Block,
}

/// What an element says of its content.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Page,
    Title,
    Main,
    Article,
    /// An `h1`.
    Heading,
    Navigation,
    Banner,
    Footer,
    Aside,
    /// A list. It is navigation if it is all links.
    List,
    /// Named like a menu. It is one if it is mostly links, and a restaurant's is not.
    Menu,
}

/// A start tag.
pub(super) struct Element {
    pub name: Name,
    pub display: Display,
    pub role: Option<Role>,
    pub is_hidden: bool,
    pub is_link: bool,
}

/// The first bytes of a tag's name, with zeros after them.
pub(super) type Name = [u8; 16];

pub(super) fn name(tag: &[u8]) -> Name {
    let (mut name, length) = (Name::default(), tag.len().min(size_of::<Name>()));
    name[..length].copy_from_slice(&tag[..length]);
    name
}

pub(super) fn tag(name: &Name) -> &[u8] {
    &name[..size_of::<Name>() - u128::from_le_bytes(*name).leading_zeros() as usize / 8]
}

#[rustfmt::skip]
pub(super) fn display(tag: &[u8]) -> Display {
    match tag {
        b"a" | b"abbr" | b"acronym" | b"b" | b"bdi" | b"bdo" | b"big" | b"cite" | b"code" | b"data" | b"del"
        | b"dfn" | b"em" | b"font" | b"i" | b"ins" | b"kbd" | b"mark" | b"nobr" | b"q" | b"rb" | b"rp" | b"rt"
        | b"rtc" | b"ruby" | b"s" | b"samp" | b"small" | b"span" | b"strike" | b"strong" | b"sub" | b"sup"
        | b"time" | b"tt" | b"u" | b"var" | b"wbr" | b"script" | b"style" | b"template" | b"noscript"
        | b"link" | b"meta" => Display::Inline,
        b"br" | b"img" | b"picture" | b"source" | b"svg" | b"input" | b"label" | b"button" | b"output"
        | b"math" | b"mi" | b"mn" | b"mo" | b"mrow" => Display::Box,
        _ => Display::Block,
    }
}

/// Whether an element has no content and no end tag.
#[rustfmt::skip]
pub(super) fn is_void(tag: &[u8]) -> bool {
    matches!(
        tag,
        b"area" | b"base" | b"br" | b"col" | b"embed" | b"frame" | b"hr" | b"img" | b"input" | b"link" | b"meta"
        | b"param" | b"source" | b"track" | b"wbr"
    )
}

/// Whether an element is never running text: code, a fallback, a drawing, a deletion or a ruby annotation.
#[rustfmt::skip]
fn is_hidden(tag: &[u8]) -> bool {
    matches!(
        tag,
        b"script" | b"style" | b"template" | b"noscript" | b"noframes" | b"noembed" | b"iframe" | b"datalist"
        | b"audio" | b"video" | b"canvas" | b"svg" | b"annotation" | b"del" | b"rt" | b"rp" | b"rtc" | b"dialog"
    )
}

/// Whether the start tag `next` ends the element `open`, whose end tag may be left out.
pub(super) fn ends(next: &[u8], open: &[u8]) -> bool {
    match open {
        b"p" => display(next) == Display::Block && !is_hidden(next) && next != b"select" && next != b"option",
        b"li" => next == b"li",
        b"dt" | b"dd" => matches!(next, b"dt" | b"dd"),
        b"option" => matches!(next, b"option" | b"optgroup"),
        b"rb" | b"rt" | b"rp" | b"rtc" => matches!(next, b"rb" | b"rt" | b"rp" | b"rtc"),
        b"td" | b"th" => matches!(next, b"td" | b"th" | b"tr" | b"tbody" | b"tfoot"),
        b"tr" => matches!(next, b"tr" | b"tbody" | b"tfoot"),
        b"thead" | b"tbody" => matches!(next, b"tbody" | b"tfoot"),
        _ => false,
    }
}

impl Element {
    pub fn new(tag: &[u8]) -> Self {
        let role = match tag {
            b"title" => Some(Role::Title),
            b"main" => Some(Role::Main),
            b"article" => Some(Role::Article),
            b"h1" => Some(Role::Heading),
            b"nav" | b"search" | b"select" => Some(Role::Navigation),
            b"header" => Some(Role::Banner),
            b"footer" => Some(Role::Footer),
            b"aside" => Some(Role::Aside),
            b"ul" | b"ol" | b"menu" => Some(Role::List),
            _ => None,
        };
        Self { name: name(tag), display: display(tag), role, is_hidden: is_hidden(tag), is_link: false }
    }

    /// Takes an attribute into account. It is called with no value first.
    pub fn set(&mut self, attribute: &[u8], value: &[u8]) {
        let tag = tag(&self.name);
        // A script shows a page that starts hidden.
        let is_root = matches!(tag, b"html" | b"body");
        match attribute {
            b"href" => self.is_link = tag == b"a",
            b"open" if tag == b"dialog" => self.is_hidden = false,
            b"hidden" if !is_root => {
                self.is_hidden = is_hidden(tag) || !value.eq_ignore_ascii_case(b"until-found")
            }
            b"style" if !is_root => self.is_hidden |= hides(value),
            b"role" => self.role = aria_role(value).or(self.role),
            b"id" | b"class"
                if !is_root
                    && self.display == Display::Block
                    && matches!(self.role, None | Some(Role::List)) =>
            {
                self.role = value.split(u8::is_ascii_whitespace).find_map(named_role).or(self.role);
            }
            _ => {}
        }
    }
}

fn hides(style: &[u8]) -> bool {
    String::from_utf8_lossy(style).split(';').filter_map(|rule| rule.split_once(':')).any(
        |(property, value)| {
            let value = value.split('!').next().unwrap_or(value).trim();
            [("display", "none"), ("visibility", "hidden")].iter().any(|rule| {
                property.trim().eq_ignore_ascii_case(rule.0) && value.eq_ignore_ascii_case(rule.1)
            })
        },
    )
}

fn aria_role(value: &[u8]) -> Option<Role> {
    Some(match &*value.trim_ascii().to_ascii_lowercase() {
        b"main" => Role::Main,
        b"article" => Role::Article,
        b"navigation" | b"menu" | b"menubar" | b"search" => Role::Navigation,
        b"banner" => Role::Banner,
        b"contentinfo" => Role::Footer,
        b"complementary" => Role::Aside,
        _ => return None,
    })
}

/// The role of an id or class, on a page from before the elements for it.
fn named_role(name: &[u8]) -> Option<Role> {
    let is = |one: &&str| {
        let prefix = name.len().checked_sub(one.len()).map(|length| name.split_at(length));
        prefix.is_some_and(|(prefix, rest)| {
            rest.eq_ignore_ascii_case(one.as_bytes())
                && matches!(prefix, b"" | b"site-" | b"page-" | b"main-" | b"top-")
        })
    };
    if is(&"footer") {
        return Some(Role::Footer);
    }
    ["nav", "navbar", "navigation", "menu", "breadcrumb", "breadcrumbs", "sidebar", "header"]
        .iter()
        .any(is)
        .then_some(Role::Menu)
}
