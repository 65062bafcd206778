//! The path through a pair of documents, from points that may lie on it.

/// A source token and a target token that may be translations, as offsets into their segment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub source: u32,
    pub target: u32,
    pub weight: f32,
}

/// A line that rises from one corner of a segment to the other, straight between its anchors.
pub struct Path(Vec<(f64, f64)>);

impl Path {
    /// The path through the chain of `points` that never cross and weigh the most; with no points, the
    /// diagonal. Points come by ascending source and, for one source, by descending target.
    pub fn through(points: &[Point], (sources, targets): (usize, usize)) -> Self {
        let chain = heaviest_chain(points, targets).map(|point| (point.source.into(), point.target.into()));
        let mut anchors = vec![(sources as f64 - 0.5, targets as f64 - 0.5)];
        anchors.extend(chain.chain([(-0.5, -0.5)]));
        anchors.reverse();
        Self(anchors)
    }

    /// The target offset for each source token.
    pub fn heights(&self) -> impl Iterator<Item = f32> {
        self.0.windows(2).flat_map(|ends| {
            let (from, to) = (ends[0], ends[1]);
            let slope = (to.1 - from.1) / (to.0 - from.0);
            let tokens = from.0.ceil() as usize..to.0.ceil() as usize;
            tokens.map(move |token| (from.1 + (token as f64 - from.0) * slope) as f32)
        })
    }
}

/// A heaviest increasing subsequence, last point first, found with a Fenwick tree of prefix maxima.
fn heaviest_chain(points: &[Point], targets: usize) -> impl Iterator<Item = Point> {
    #[derive(Clone, Copy, Default)]
    struct Chain {
        weight: f64,
        last: Option<u32>,
    }
    let heavier = |a: Chain, b: Chain| if b.weight > a.weight { b } else { a };

    let mut tree = vec![Chain::default(); if points.is_empty() { 0 } else { targets + 1 }];
    let mut before = Vec::with_capacity(points.len());
    let mut heaviest = Chain::default();
    for (point, index) in points.iter().zip(0..) {
        let mut below = Chain::default();
        let mut node = point.target as usize;
        while node > 0 {
            below = heavier(below, tree[node]);
            node &= node - 1;
        }
        before.push(below.last);
        let chain = Chain { weight: below.weight + f64::from(point.weight), last: Some(index) };
        heaviest = heavier(heaviest, chain);
        node = point.target as usize + 1;
        while node < tree.len() {
            tree[node] = heavier(tree[node], chain);
            node += node & node.wrapping_neg();
        }
    }
    let indices = std::iter::successors(heaviest.last, move |&index| before[index as usize]);
    indices.map(|index| points[index as usize])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_light_points_outweigh_one_that_crosses_them() {
        let points = [(0, 0, 0.9), (1, 7, 0.9), (2, 4, 0.6), (4, 5, 0.6)];
        let points = points.map(|(source, target, weight)| Point { source, target, weight });
        let heights: Vec<_> = Path::through(&points, (6, 8)).heights().take(5).collect();
        assert_eq!(heights, [0.0, 2.0, 4.0, 4.5, 5.0]);
    }

    #[test]
    fn no_points_give_the_diagonal() {
        assert_eq!(Vec::from_iter(Path::through(&[], (2, 6)).heights()), [1.0, 4.0]);
    }
}
