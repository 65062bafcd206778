//! Every combination of some pipeline settings, in this process, with each shared stage computed once.

use crosslsa_core::{Corpus, Monitor, Rank, Registry, Result, Spec, Weighting};
use crosslsa_kernels::SparseOperator;

use crate::{Pipeline, Settings, Space, StopWords, Weighted};

/// The values of each axis, from the outermost loop to the innermost.
///
/// A corpus is counted once for each set of stop words, and those counts are weighed once for each
/// weighting. Each matrix is decomposed once, at the largest rank, and the smaller spaces are cut from that.
#[derive(Clone, Debug)]
pub struct Grid {
    /// The settings that have no axis.
    pub base: Settings,
    /// Sets of stop words, each with a name for it.
    pub stop_words: Vec<(String, StopWords)>,
    /// The weightings.
    pub weightings: Vec<Spec>,
    /// The ranks.
    pub ranks: Vec<Rank>,
    /// Whether each weighted matrix is a point too, before any reduction.
    pub unreduced: bool,
}

/// One combination of a [`Grid`]'s values, with what was computed for it.
#[derive(Clone, Copy)]
pub struct Point<'a, D> {
    /// The data that the corpus was opened from.
    pub data: &'a D,
    /// The name of the stop words.
    pub stop_words: &'a str,
    /// The weighting.
    pub weighting: &'a Spec,
    /// The weighted matrix.
    pub weighted: &'a Weighted,
    /// Its reduction, unless this is the [unreduced](Grid::unreduced) point.
    pub reduced: Option<Reduced<'a>>,
}

/// The space at a [`Point`].
#[derive(Clone, Copy)]
pub struct Reduced<'a> {
    /// The rank as the grid names it.
    pub rank: Rank,
    /// The space.
    pub space: &'a Space,
}

impl Grid {
    /// The grid whose only point is `settings`. Widen it with `Grid { ranks, ..Grid::at(settings) }`.
    pub fn at(settings: Settings) -> Self {
        Self {
            stop_words: vec![(String::new(), settings.stop_words.clone())],
            weightings: vec![settings.weighting.clone()],
            ranks: vec![settings.rank],
            unreduced: false,
            base: settings,
        }
    }

    /// Calls `visit` at every point, for each of `data`. A mistake in any spec is found before `open`
    /// is first called.
    pub fn run<D>(
        &self,
        registry: &Registry,
        monitor: &Monitor,
        data: &[D],
        open: impl Fn(&D) -> Result<Corpus>,
        mut visit: impl FnMut(Point<D>) -> Result<()>,
    ) -> Result<()> {
        let base = Pipeline::new(registry, &self.base, monitor)?;
        let weightings = self.weightings.iter().map(|spec| registry.build::<dyn Weighting>(spec));
        let weightings = weightings.collect::<Result<Vec<_>>>()?;
        for data in data {
            for (stop_words, words) in &self.stop_words {
                let counter = Pipeline { stop_words: words.clone(), ..base.clone() };
                let counted = counter.count(open(data)?)?;
                for (weighting, built) in self.weightings.iter().zip(&weightings) {
                    let pipeline = Pipeline { weighting: built.clone(), ..counter.clone() };
                    let weighted = &pipeline.weigh(counted.clone())?;
                    self.reduce(weighted, &pipeline, |reduced| {
                        visit(Point { data, stop_words, weighting, weighted, reduced })
                    })?;
                }
            }
        }
        Ok(())
    }

    /// Visits the points that share `weighted`.
    fn reduce(
        &self,
        weighted: &Weighted,
        pipeline: &Pipeline,
        mut visit: impl FnMut(Option<Reduced>) -> Result<()>,
    ) -> Result<()> {
        if self.unreduced {
            visit(None)?;
        }
        let short = weighted.matrix.rows().min(weighted.matrix.cols());
        let Some(largest) = self.ranks.iter().map(|rank| rank.of(short)).max() else { return Ok(()) };
        let operator = SparseOperator::new((&weighted.matrix).into())?;
        let decomposition =
            pipeline.solver.decompose_left(&operator, Rank::Count(largest), &pipeline.monitor)?;
        let whole = pipeline.assemble(weighted.features.clone(), decomposition);
        self.ranks.iter().try_for_each(|&rank| {
            let cut = (rank.of(short) < whole.rank()).then(|| whole.truncated(rank.of(short)));
            visit(Some(Reduced { rank, space: cut.as_ref().unwrap_or(&whole) }))
        })
    }
}
