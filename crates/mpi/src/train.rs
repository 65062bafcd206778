//! `crosslsa-mpi train`.

use std::borrow::Cow;
use std::sync::Arc;

use anyhow::Result;
use crosslsa::kernels::other_order;
use crosslsa::space::{Peers, Weighted};
use crosslsa::svd::SparseOperator;
use crosslsa::{Corpus, Engine, Monitor, Operator, Pipeline, Shape, Space, output, train};
use crosslsa_cli::Shell;
use crosslsa_cli::commands::train::Args;

use crate::cluster::Cluster;
use crate::svd::gather_if_square;

pub fn run(args: Args, shell: &Shell, cluster: &Cluster) -> Result<()> {
    let (files, engine) = (args.corpus.files(), &shell.engine);
    let inputs = [files.paths(), args.pipeline.text.paths()].concat();
    inputs.iter().try_for_each(|path| crate::ensure_rereadable(path))?;
    if cluster.leads() {
        Space::ensure_savable(&args.output)?;
        output::ensure_usable(&[&args.output], &inputs)?;
    }
    let defaults = train::defaults_for(args.pipeline.text.tokenizer.as_ref());
    let settings = args.pipeline.over(defaults, shell)?;
    cluster.ensure_same(&(&settings.svd, settings.rank, settings.tolerance, settings.seed));

    let pipeline = Pipeline { peers: Some(Peers(Arc::new(*cluster))), ..engine.pipeline(&settings)? };
    let (mut space, shape) = fit(&pipeline, engine.open(&files)?, cluster)?;
    if cluster.leads() && space.features.sides.len() > 1 {
        // The aligner is not spread. The first reading has told what was skipped.
        let corpus = Engine { monitor: Monitor::default(), ..engine.clone() }.open(&files)?;
        space = train::assemble(space, engine.learn_dictionary(corpus, &settings)?);
    }

    let dealt = shape.rows > shape.columns;
    let u = dealt.then(|| cluster.collect((shape.rows, space.rank()), |row| space.u().row(row)));
    if !cluster.leads() {
        u.into_iter().flatten().for_each(drop);
        return Ok(());
    }
    match u {
        Some(pieces) => space.save_with_u(&args.output, pieces.map(Cow::Owned))?,
        None => space.save(&args.output)?,
    }
    shell.print(&train::describe(&space))
}

/// The space of `corpus`, and the shape of its matrix. If U is the long factor, it is this process's share.
fn fit(pipeline: &Pipeline, corpus: Corpus, cluster: &Cluster) -> Result<(Space, Shape)> {
    let peers = Peers(Arc::new(*cluster));
    let Weighted { features, matrix, .. } = pipeline.weigh(pipeline.count(peers.deal(corpus))?)?;
    let (terms, documents) = (matrix.rows(), features.sides[0].collection.documents);
    let mut tall = other_order(matrix.view()).transpose_into();
    drop(matrix);
    if terms >= documents {
        tall = peers.deal_columns(&tall);
        tall = other_order(tall.view()).transpose_into();
    }
    let share = if terms >= documents { tall.view() } else { tall.transpose_view() };
    let operator = SparseOperator::new(share.into())?.spread(peers.0, (terms, documents));
    let mut decomposition = pipeline.solver.decompose_left(&operator, pipeline.rank, &pipeline.monitor)?;
    gather_if_square(cluster, &mut decomposition.svd, operator.shape());
    pipeline.monitor.notice(cluster.costs(tall.nnz()));
    Ok((pipeline.assemble(features, decomposition), operator.shape()))
}
