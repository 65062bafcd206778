//! What each line of `benches/commands.toml` does, as calls to the library. That plan times this program
//! beside the command line: `commands --threads=2 --seed=0 words en=en.txt id=id.txt`.

use std::borrow::Cow;
use std::error::Error;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use crosslsa::concepts::{self, Problem};
use crosslsa::words::{self, Request};
use crosslsa::{
    CorpusFiles, Engine, Settings, Table, align, export, files, harvest, identify, pair, search, train,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let flag = |name: &str| arguments.iter().find_map(|word| word.strip_prefix(name)?.strip_prefix('='));
    let line: Vec<&str> =
        arguments.iter().map(String::as_str).filter(|word| !word.starts_with("--")).collect();

    let threads = flag("--threads").map_or(Ok(0), str::parse)?;
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global()?;
    let (engine, seed) = (Engine::default(), flag("--seed").map_or(Ok(0), str::parse)?);
    let seeded = |settings| Settings { seed, ..settings };
    let side = |side: &str| engine.open_side(&side.parse()?);
    let corpus = |source: &str, target: &str| {
        let (inputs, doc_ids) =
            (vec![source.parse()?, target.parse()?], flag("--doc-ids").map(PathBuf::from));
        engine.open(&CorpusFiles { inputs, doc_ids, ..CorpusFiles::default() })
    };

    match line[..] {
        ["words", source, target] => {
            let method = flag("--method").map(str::parse).transpose()?;
            let (settings, options) =
                (seeded(words::defaults()), words::Options { method, ..Default::default() });
            print(engine.words(corpus(source, target)?, &settings, &options, &Request::default())?.table())
        }
        ["identify", source, target] => {
            let (texts, settings) = (vec![side(source)?, side(target)?], seeded(identify::defaults()));
            print(engine.identify(texts, identify::Options::default(), &settings)?.verdicts())
        }
        ["pair", source, target] => {
            print(engine.pair([side(source)?, side(target)?], &pair::Options::default())?.table())
        }
        ["align", source, target] => {
            let files =
                CorpusFiles { inputs: vec![source.parse()?, target.parse()?], ..CorpusFiles::default() };
            let options = align::Options { seed, ..Default::default() };
            print(engine.align(engine.open_documents(&files)?, &options)?.table())
        }
        ["clean", source, target] => {
            print(engine.clean(corpus(source, target)?, &Default::default())?.table())
        }
        ["links", source, target] => print(
            engine.links(corpus(source, target)?, &Default::default())?.locate(&engine.monitor)?.table(),
        ),
        ["glossary", source, target] => {
            print(engine.glossary(corpus(source, target)?, &Default::default())?.table())
        }
        ["harvest", source, target, "-o", memory] => {
            let languages =
                flag("--langs").and_then(|pair| pair.split_once(',')).ok_or("give --langs=A,B")?;
            let options = harvest::Options { seed, ..Default::default() };
            let harvest = engine.harvest(&[source.parse()?, target.parse()?], languages.into(), &options)?;
            Ok(harvest.save(Some(memory.as_ref()), None)?)
        }
        ["index", model, source, target, "-o", path] => {
            let documents = vec![side(source)?.into(), side(target)?.into()];
            Ok(engine.index(Cow::Owned(engine.load(model)?), documents)?.save(path.as_ref())?)
        }
        ["train", source, target, "-o", model] => {
            Ok(engine.train(corpus(source, target)?, &seeded(train::defaults()))?.save(model.as_ref())?)
        }
        ["search", model, queries, documents] => {
            let options = search::Options::default();
            print(engine.search_model(model.as_ref(), side(queries)?, side(documents)?, &options)?.table())
        }
        ["concepts", model, source, target, dictionary] => {
            let (space, dictionary) =
                (engine.load(model)?, files::dictionary::read(dictionary.as_ref(), &engine.monitor)?);
            let (source, target) = (engine.lexicon(&source.parse()?)?, engine.lexicon(&target.parse()?)?);
            let problem = Problem { dictionary: Some(&dictionary), ..Problem::new(&space, &source, &target) };
            print(engine.concepts(&problem, &concepts::Options::default())?.table())
        }
        ["matrix", source, target, "-o", path] => {
            let weighted = engine.matrix(corpus(source, target)?, &train::defaults())?;
            Ok(export::matrix(&weighted, path.as_ref(), None)?)
        }
        ["svd", matrix, "-o", directory] => {
            let settings =
                Settings { rank: flag("--rank").unwrap_or("300").parse()?, seed, ..Settings::default() };
            let decomposition = engine.svd(&files::matrix::read(matrix.as_ref())?, &settings)?;
            Ok(export::factors(&decomposition.svd, directory.as_ref())?)
        }
        ["export", model, "-o", directory] => Ok(export::npy(&engine.load(model)?, directory.as_ref())?),
        ["info", model] => print(train::describe(&engine.load(model)?)),
        _ => Err("this is no line of benches/commands.toml".into()),
    }
}

fn print(table: Table) -> Result<()> {
    let mut out = BufWriter::new(std::io::stdout().lock());
    table.write_tsv(&mut out)?;
    Ok(out.flush()?)
}
