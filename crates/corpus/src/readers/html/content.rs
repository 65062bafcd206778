//! Which parts of a page are its content, and which are the site's: menus, banners, sidebars and footers.
//!
//! The markup is believed unless the text shows it to be wrong, as when a `nav` is never closed.

use std::ops::Range;

use super::elements::Role;
use super::page::{Amount, Page, Piece};

/// One part outweighs another if it has so many times its text.
const OUTWEIGHS: usize = 10;

/// The bytes of paragraphs that show a `main` to be more than a stand-in.
const SENTENCE: usize = 40;

/// What a region holds, at any depth.
#[derive(Clone, Copy, Default)]
struct Contents {
    amount: Amount,
    main: bool,
    /// An `h1` or an article.
    heading: bool,
}

/// What a region is within, itself included.
#[derive(Clone, Copy, Default)]
struct Within {
    /// The role of the outermost region that is not content.
    furniture: Option<Role>,
    main: bool,
    article: bool,
}

/// The title and content of `page`.
pub(super) fn of(page: Page) -> String {
    let within = within(&page);
    let role = |piece: &Piece| page.regions[piece.region].role;
    let amount = |keep: &dyn Fn(&Within) -> bool| {
        let mut sum = Amount::default();
        let pieces =
            page.pieces.iter().filter(|piece| role(piece) != Role::Title && keep(&within[piece.region]));
        pieces.for_each(|piece| sum += piece.amount);
        sum
    };
    let main = amount(&|within| within.furniture.is_none() && within.main);
    let rest = amount(&|within| within.furniture.is_none() && !within.main);
    let has_main = main.linked + main.unlinked > 0
        && (main.prose >= SENTENCE || OUTWEIGHS * main.unlinked >= rest.unlinked);
    let has_content = main.unlinked + rest.unlinked > 0;
    let has_heading = page
        .pieces
        .iter()
        .any(|piece| role(piece) == Role::Heading && within[piece.region].furniture.is_none());
    let is_plain = |piece: &Piece| {
        piece.amount.unlinked > piece.amount.linked && within[piece.region].furniture != Some(Role::Footer)
    };
    let has_plain = page.pieces.iter().any(|piece| role(piece) != Role::Title && is_plain(piece));

    let is_kept = |piece: &&Piece| {
        let Within { furniture, main, .. } = within[piece.region];
        match role(piece) {
            Role::Title => true,
            _ if has_main => main && furniture.is_none(),
            // A page with no other heading has its own in the banner. The site's name would be a link.
            Role::Heading if furniture == Some(Role::Banner) && !has_heading => is_plain(piece),
            _ if has_content => furniture.is_none(),
            _ => is_plain(piece) || !has_plain,
        }
    };
    let kept = page.pieces.iter().filter(is_kept).map(|piece| piece.range.clone()).collect();
    join(page.text, kept)
}

/// All of `page` but its title.
pub(super) fn visible(page: Page) -> String {
    let shown = page.pieces.iter().filter(|piece| page.regions[piece.region].role != Role::Title);
    join(page.text, shown.map(|piece| piece.range.clone()).collect())
}

fn join(mut text: Vec<u8>, kept: Vec<Range<usize>>) -> String {
    let mut end = 0;
    for range in kept {
        text.copy_within(range.clone(), end);
        end += range.len();
    }
    text.truncate(text[..end].trim_ascii_end().len());
    String::from_utf8(text).unwrap_or_else(|invalid| String::from_utf8_lossy(invalid.as_bytes()).into_owned())
}

fn contents(page: &Page) -> Vec<Contents> {
    let mut contents = vec![Contents::default(); page.regions.len()];
    page.pieces.iter().for_each(|piece| contents[piece.region].amount += piece.amount);
    for (index, region) in page.regions.iter().enumerate().skip(1).rev() {
        let own = contents[index];
        let parent = &mut contents[region.parent];
        parent.amount += own.amount;
        parent.main |= own.main || region.role == Role::Main;
        parent.heading |= own.heading || matches!(region.role, Role::Heading | Role::Article);
    }
    contents
}

fn within(page: &Page) -> Vec<Within> {
    let contents = contents(page);
    let mut all = vec![Within::default(); page.regions.len()];
    for (index, region) in page.regions.iter().enumerate().skip(1) {
        let (outer, Contents { amount, main, heading }) = (all[region.parent], contents[index]);
        let in_content = outer.main || outer.article;
        let claims_to_be_furniture = match region.role {
            Role::Navigation => true,
            Role::Banner => !in_content && !region.is_local,
            // A post's byline is in its article, but `main` often wraps the site's footer too.
            Role::Footer => !outer.article && !region.is_local,
            Role::Aside if !in_content => true,
            Role::Aside | Role::Menu => amount.linked > amount.unlinked,
            Role::List => !in_content && amount.linked > OUTWEIGHS * amount.unlinked,
            Role::Page | Role::Title | Role::Main | Role::Article | Role::Heading => false,
        };
        let others = contents[0].amount.unlinked - amount.unlinked;
        let has_most_prose = 2 * amount.prose > contents[0].amount.prose && amount.prose > others;
        let wraps_content = main
            || has_most_prose
                && (heading || region.role != Role::Footer && amount.prose > OUTWEIGHS * others);
        all[index] = Within {
            furniture: outer.furniture.or((claims_to_be_furniture && !wraps_content).then_some(region.role)),
            main: outer.main || region.role == Role::Main,
            article: outer.article || region.role == Role::Article,
        };
    }
    all
}
