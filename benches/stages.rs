//! Each stage of the pipeline by itself, on generated text: `cargo bench --bench stages [-- FILTER]`.

use std::hint::black_box;

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use crosslsa::bench::synthetic::{ParallelText, ZipfText};
use crosslsa::kernels::{Block, Layout, SparseOperator, inner, nearest, seeded};
use crosslsa::{Engine, Language, Operator, Panel, Rank, Settings, Spec, Tokenizer, Tokens, Weighting};

fn text() -> ParallelText {
    ZipfText { documents: 4000, sentences: 8, ..ZipfText::default() }.generate()
}

fn text_stages(criterion: &mut Criterion) {
    let (engine, text) = (Engine::default(), text());
    let sentences: Vec<&str> = text.sides[0].iter().map(String::as_str).collect();
    let mut group = criterion.benchmark_group("tokenize");
    group.throughput(Throughput::Bytes(sentences.iter().map(|sentence| sentence.len() as u64).sum()));
    for spec in ["word", "word:stem=true", "char:n=4"] {
        let tokenizer = engine.registry.build::<dyn Tokenizer>(&spec.parse().unwrap()).unwrap();
        let (language, mut tokens) = (Language::new("en"), Tokens::default());
        group.bench_function(spec, |bencher| {
            bencher.iter(|| {
                tokens.clear();
                tokenizer.tokenize(&language, &sentences, &mut tokens).unwrap()
            })
        });
    }
    group.finish();

    let mut pipeline = engine.pipeline(&Settings::default()).unwrap();
    criterion.bench_function("count", |bencher| {
        bencher.iter_batched(
            || text.corpus(),
            |corpus| pipeline.count(corpus).unwrap(),
            BatchSize::LargeInput,
        )
    });

    let counted = pipeline.count(text.corpus()).unwrap();
    for weighting in engine.registry.all::<dyn Weighting>() {
        let name = &weighting.description.name;
        pipeline.weighting = weighting.build(&Spec::named(name)).unwrap();
        criterion.bench_function(&format!("weigh/{name}"), |bencher| {
            bencher.iter_batched(
                || counted.clone(),
                |counted| pipeline.weigh(counted).unwrap(),
                BatchSize::LargeInput,
            )
        });
    }
}

fn matrix_stages(criterion: &mut Criterion) {
    let (engine, text) = (Engine::default(), text());
    let settings = Settings { rank: Rank::Count(100), ..Settings::default() };
    let weighted = engine.matrix(text.corpus(), &settings).unwrap();
    let small = engine.matrix(crosslsa::demo::sentences(), &settings).unwrap();
    for (backend, matrix) in
        [("dense", &small.matrix), ("lanczos", &weighted.matrix), ("randomized", &weighted.matrix)]
    {
        let settings = Settings { svd: Some(Spec::named(backend)), ..settings.clone() };
        criterion.bench_function(&format!("svd/{backend}"), |bencher| {
            bencher.iter(|| engine.svd(matrix, &settings).unwrap())
        });
    }

    let mut group = criterion.benchmark_group("kernel");
    let operator = SparseOperator::new((&weighted.matrix).into()).unwrap();
    let layout = Layout::new(operator.shape().short(), 16);
    let (x, mut product) = (Block::<f32>::random(&layout, 16, &mut seeded(0)), Block::zeros(&layout, 16));
    group.throughput(Throughput::Elements(weighted.matrix.nnz() as u64)).bench_function("gram", |bencher| {
        bencher.iter(|| {
            operator.gram_product(Panel::new(x.view().panel(0), product.panels_mut().next().unwrap()))
        })
    });
    // An element is a floating-point operation. The first basis is in cache, the second in memory.
    for rows in [2_000, 200_000] {
        let [basis, block] =
            [400, 16].map(|columns| Block::<f32>::random(&Layout::new(rows, 16), columns, &mut seeded(0)));
        group.throughput(Throughput::Elements(2 * rows as u64 * 400 * 16));
        group.bench_function(format!("inner/{rows}"), |bencher| {
            bencher.iter(|| inner(basis.view(), block.view()))
        });
    }
    group.finish();

    let space = engine.pipeline(&settings).unwrap().fit(weighted.clone()).unwrap();
    criterion.bench_function("fold", |bencher| bencher.iter(|| space.fold(0, &text.sides[0]).unwrap()));
    let [queries, items] = [0, 1].map(|side| space.fold(side, &text.texts(side)).unwrap());
    criterion.bench_function("nearest", |bencher| bencher.iter(|| nearest(&queries, &items, 10)));

    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("model");
    space.save(&path).unwrap();
    criterion.bench_function("model/save", |bencher| bencher.iter(|| space.save(&path).unwrap()));
    criterion.bench_function("model/load", |bencher| bencher.iter(|| black_box(engine.load(&path).unwrap())));
}

criterion_group! {
    name = stages;
    config = Criterion::default().sample_size(10);
    targets = text_stages, matrix_stages
}
criterion_main!(stages);
