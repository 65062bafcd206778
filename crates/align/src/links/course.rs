//! Laying the bands of a segment along the course that its translation takes.

use super::band::Band;
use super::chain::{Path, Point};
use super::lattice::Stretch;
use super::side::Side;

/// Segments of up to this many target tokens are taken for sentences, and their bands never move.
const SENTENCE: usize = 64;
/// Less probable links do not guide the band.
const CONFIDENT: f32 = 0.5;

/// Whether three quarters of the `target` are in segments whose bands never move.
pub fn are_sentences(target: &Side) -> bool {
    let in_sentences: usize =
        target.spans().map(|span| span.len()).filter(|&length| length <= SENTENCE).sum();
    4 * in_sentences >= 3 * target.tokens.len()
}

/// Lays the bands of one segment's tokens along `path`, for `round`.
pub fn lay(stretch: &mut Stretch, path: &Path, round: usize) {
    for (node, centre) in stretch.nodes.iter_mut().zip(path.heights()) {
        node.move_to(Band::new(&stretch.target, centre, round));
    }
}

/// Moves the bands of a long segment onto the path of its tokens' best links, for `round`.
pub fn recentre(stretch: &mut Stretch, round: usize) {
    let Stretch { nodes, target, .. } = stretch;
    if target.len() <= SENTENCE {
        return nodes.iter_mut().for_each(|node| node.band.settle());
    }
    let points = nodes.iter().zip(0..).map(|(node, source)| {
        let best = node.best();
        Point { source, target: (node.position(best) - target.start) as u32, weight: best.weight() }
    });
    let confident = Vec::from_iter(points.filter(|point| point.weight >= CONFIDENT));
    let path = Path::through(&confident, (nodes.len(), target.len()));
    lay(stretch, &path, round);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::links::band::LONGEST;

    #[test]
    fn bands_stay_inside_their_segment_and_are_never_wider_than_the_limit() {
        for (tokens, length) in [(1, 1), (3, 0), (500, 2), (2, 3_000_000), (999, 300_000_000), (40, 40)] {
            let (nodes, segment) = (vec![Default::default(); tokens], 7..7 + length);
            let mut stretch = Stretch { segment: 0, nodes, source: 0..tokens, target: segment.clone() };
            lay(&mut stretch, &Path::through(&[], (tokens, length)), 0);
            for span in stretch.nodes.iter().map(|node| node.band.span()) {
                assert!(segment.start <= span.start && span.end <= segment.end);
                assert!(span.len() <= LONGEST);
                assert_eq!(span.is_empty(), length == 0);
            }
        }
    }
}
