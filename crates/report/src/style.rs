//! How a series is drawn. Colour, dashes and marker all differ, so that none is needed alone.

use crosslsa_core::primary_language;

/// A colour, a dash pattern and a marker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub(crate) colour: &'static str,
    /// The colour's number, by which a dark page gives it a lighter shade.
    pub(crate) shade: usize,
    pub(crate) dashes: &'static str,
    /// An SVG path, relative to the point that it marks.
    pub(crate) marker: &'static str,
}

const BLUE: &str = "#1f5fbf";
const RED: &str = "#d0211c";
const GREEN: &str = "#14833b";
const BLACK: &str = "#000000";
const COLOURS: [&str; 8] = [BLUE, RED, GREEN, BLACK, "#8e3bb8", "#c26a00", "#00838f", "#795548"];
const DASHES: [&str; 8] = ["2 2", "none", "6 3", "8 2 2 2", "11 3", "4 4", "1 4", "6 2 1 2 1 2"];
const MARKERS: [&str; 7] = [
    "m0-3.4l3.2 5.8h-6.4z",                              // triangle
    "m-2.6 0a2.6 2.6 0 1 0 5.2 0a2.6 2.6 0 1 0-5.2 0z",  // circle
    "m-2.4-2.4h4.8v4.8h-4.8z",                           // square
    "m0-3.5l3.5 3.5l-3.5 3.5l-3.5-3.5z",                 // diamond
    "m0 3.4l3.2-5.8h-6.4z",                              // inverted triangle
    "m-1-3.4h2v2.4h2.4v2h-2.4v2.4h-2v-2.4h-2.4v-2h2.4z", // cross
    "m-3-3h6l-6 6h6z",                                   // hourglass
];
/// The languages to which Katsnelson and Nicholas give the first four colours.
const LANGUAGES: [&str; 4] = ["ru", "en", "fr", "it"];

impl Style {
    /// Grey and unmarked, for a line that runs through the points of others.
    pub(crate) const OUTLINE: Self =
        Self { colour: "#8b929c", shade: COLOURS.len(), dashes: "none", marker: "" };

    /// This colour as a solid line with no markers, for a plot of one series whose breaks must show.
    pub fn plain(self) -> Self {
        Self { dashes: "none", marker: "", ..self }
    }

    /// The style of a plot's series number `index`. The first 56 all differ.
    pub fn nth(index: usize) -> Self {
        Self {
            colour: COLOURS[index % COLOURS.len()],
            shade: index % COLOURS.len(),
            dashes: DASHES[index % DASHES.len()],
            marker: MARKERS[index % MARKERS.len()],
        }
    }

    /// A style for each language tag: English red, French green, Russian blue and Italian black.
    /// Other languages, and repeats of one, take the styles that follow.
    pub fn for_languages<'a>(tags: impl IntoIterator<Item = &'a str>) -> Vec<Self> {
        let mut unused = LANGUAGES.map(Some);
        let mut spare = LANGUAGES.len() - 1;
        let style = |tag| {
            let language = primary_language(tag);
            let own = unused.iter().position(|&known| known == Some(language.as_str()));
            match own {
                Some(index) => unused[index] = None,
                None => spare += 1,
            }
            Self::nth(own.unwrap_or(spare))
        };
        tags.into_iter().map(style).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn languages_get_the_papers_colours_and_differ_without_them() {
        let styles = Style::for_languages(["en-GB", "fr", "ru", "it", "en", "de"]);
        assert_eq!(
            styles[..4].iter().map(|style| style.colour).collect::<Vec<_>>(),
            [RED, GREEN, BLUE, BLACK]
        );
        for (index, a) in styles.iter().enumerate() {
            assert!(styles[..index].iter().all(|b| a.dashes != b.dashes && a.marker != b.marker));
        }
    }
}
