//! `bench`: plans, the harness's verdicts, resuming, and comparing runs.

use serde_json::{Value, json};

use crate::sandbox::{Row, Sandbox};

/// A matrix that every backend finishes at once.
const SMALL: &str = "repeats = 2\n[data.small]\nspectrum = { rows = 60, columns = 30, entries = 300 }\n";

fn read_json(sandbox: &Sandbox, name: &str) -> Value {
    serde_json::from_slice(&sandbox.read(name)).unwrap()
}

fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

#[test]
fn every_backend_is_scored_on_every_kind_of_data() {
    let sandbox = Sandbox::with_demo();
    sandbox
        .write("plans/a.mtx", "%%MatrixMarket matrix coordinate real general\n3 4 3\n1 1 3\n2 2 2\n3 4 1\n");
    let plan = r#"
        repeats = 2
        [data]
        known = { spectrum = { rows = 30, columns = 60, entries = 300 } }
        mesh = { mesh = { side = 6 } }
        file = { matrix = "a.mtx", transpose = true }
        text = { text = { documents = 20 } }
        demo = { corpus = ["en=../en.txt", "id=../id.txt"], doc_ids = "../docids.txt", first = 12 }
        [[experiment]]
        backend = "*"
        rank = 3"#;
    let rows = sandbox.write("plans/plan.toml", plan).rows("bench plans/plan.toml -o out");
    assert_eq!(column(&rows, "status"), ["ok"; 20]);
    for row in &rows {
        assert!(row["error"].parse::<f64>().unwrap() <= 1e-3 && row["runs"] == "2", "{row:?}");
    }
    let columns = |data: &str| rows.iter().find(|row| row["data"] == data).unwrap()["columns"].clone();
    assert_eq!(["file", "demo", "text"].map(columns), ["3", "12", "20"]);

    let name = "svd/known/lanczos/k=3/tol=1e-3/threads=";
    let feed = read_json(&sandbox, "out/github-smaller.json");
    let entry = feed
        .as_array()
        .unwrap()
        .iter()
        .find(|entry| entry["name"].as_str().unwrap().starts_with(name))
        .unwrap();
    let latency = &read_json(&sandbox, "out/bencher-v0.json")[entry["name"].as_str().unwrap()]["latency"];
    assert_eq!(latency["value"], entry["value"].as_f64().unwrap() * 1e9);
}

#[test]
fn dense_graph_and_centred_matrices_are_scored_at_full_precision_too() {
    let sandbox = Sandbox::new();
    sandbox.write("a.mtx", "%%MatrixMarket matrix array real general\n3 2\n1\n0\n4\n2\n5\n0\n");
    let plan = r#"
        repeats = 1
        enough_seconds = 0.001
        [data]
        dense = { dense = { rows = 20, columns = 50 } }
        dense-centred = { dense = { rows = 20, columns = 50 }, transpose = true, center = true }
        file = { matrix = "a.mtx", center = true }
        graph = { graph = { nodes = 80, edges = 300 } }
        graph-centred = { graph = { nodes = 80, edges = 300 }, center = true }
        [[experiment]]
        rank = 2
        tolerance = [1e-3, 0]"#;
    let rows = sandbox.write("plan.toml", plan).rows("bench plan.toml -o out");
    assert_eq!(column(&rows, "status"), ["ok"; 10], "{rows:?}");
    // The file's zeros are stored too.
    assert_eq!(column(&rows, "entries")[..6], ["1000", "1000", "1000", "1000", "6", "6"]);
    sandbox.run("bench compare out out");
}

#[test]
fn the_results_of_the_first_release_open_whole() {
    let sandbox = Sandbox::new();
    sandbox.write("old/results.json", include_str!("../fixtures/results-1.json"));
    let rows = sandbox.rows("bench report old/results.json -o site");
    assert_eq!(column(&rows, "status"), ["ok", "skipped", "ok", "ok", "ok"]);
    let old = read_json(&sandbox, "old/results.json");
    assert_eq!(read_json(&sandbox, "site/results.json"), old);

    // Its plan still runs, and gives cases and figures of the same names.
    sandbox.write("plan.toml", old["plan"].as_str().unwrap());
    let again = sandbox.rows("bench plan.toml -o new --threads 2");
    assert_eq!(column(&again, "metric"), column(&rows, "metric"));
    let names = |results: &Value| Vec::from_iter((0..5).map(|case| results["cases"][case]["name"].clone()));
    assert_eq!(names(&read_json(&sandbox, "new/results.json")), names(&old));
    assert_eq!(sandbox.rows("bench compare old site").len(), 5);
}

#[test]
fn each_stage_runs_alone_and_missing_data_is_a_skipped_row() {
    let plan = r#"
        repeats = 1
        [data]
        text = { text = { documents = 30 } }
        absent = { corpus = ["en=${CROSSLSA_NO_SUCH_VARIABLE}/en.txt"] }
        [commands]
        info = "info {model}"
        svd = "svd {matrix} --rank 2 -o {output}"
        [[experiment]]
        stage = "count"
        [[experiment]]
        stage = "weigh"
        data = "text"
        [[experiment]]
        stage = "train"
        data = "text"
        [[experiment]]
        stage = "command"
        data = "text"
        command = ["info", "svd"]
        [[experiment]]
        data = "text"
        rank = 31"#;
    let rows = Sandbox::new().write("plan.toml", plan).rows("bench plan.toml -o out");
    assert_eq!(column(&rows, "status"), ["skipped", "ok", "ok", "ok", "ok", "ok", "skipped"], "{rows:?}");
    assert!(rows[0]["reason"].contains("CROSSLSA_NO_SUCH_VARIABLE is not set"));
}

#[test]
fn a_mistake_is_reported_with_its_line_before_anything_runs() {
    let sandbox = Sandbox::new();
    for (mistake, cause) in [
        ("backend = \"lancsos\"", "choose from dense, gram"),
        ("backend = \"lanczos:blok=2\"", "blok"),
        ("weighting = [\"bm25\", \"bm26\"]", "bm26"),
        ("rank = 0", "no rank"),
        ("rank = []", "no value"),
        ("ranks = 3", "unknown field `ranks`"),
        ("tolerance = 7", "from 0 to 1"),
        ("threads = -1", "whole number"),
        ("data = \"large\"", "choose from small"),
        ("evaluator = \"words\"", "the svd stage has no task"),
        ("seed = -1", "whole number"),
        ("[solvers.mine]\ncommand = [\"a\"]\nmatrix = \"xls\"", "csr or mtx"),
        ("program = \"crosslsa\"", "the svd stage has no program"),
        ("rank = ", "quoted"),
        ("[data.both]\nmatrix = \"a\"\nmesh = { side = 2 }", "exactly one"),
        ("[data.huge]\nmesh = { side = 1_000_000 }", "at most a billion"),
        ("[data.huge]\ndense = { rows = 100_000, columns = 100_000 }", "at most a billion"),
        ("[data.odd]\ngraph = { exponent = 2 }", "from 2.01 to 10"),
        ("[[experiment]]\nstage = \"count\"", "needs text"),
    ] {
        sandbox.write("plan.toml", format!("{SMALL}[[experiment]]\n{mistake}\n"));
        sandbox.fails("bench plan.toml -o out", &["plan.toml, line 5:", cause]);
    }
    for (line, cause) in [("list --nonsense", "--nonsense"), ("words {corpus}", "has no `corpus`")] {
        let plan = format!(
            "{SMALL}[commands]\nbad = \"{line}\"\n[[experiment]]\nstage = \"command\"\ncommand = \"bad\""
        );
        sandbox.write("plan.toml", plan).fails("bench plan.toml -o out", &["line 5:", cause]);
    }
    assert!(!sandbox.path("out").exists());
}

#[test]
fn compare_passes_the_same_run_and_fails_a_slower_or_less_accurate_one() {
    let sandbox = Sandbox::new();
    sandbox.write("plan.toml", format!("{SMALL}[[experiment]]\nrank = 3")).rows("bench plan.toml -o out");
    let write = |name: &str, seconds: f64, error: f64| {
        let mut results = read_json(&sandbox, "out/results.json");
        let case = &mut results["cases"][0];
        (case["seconds"], case["spread"], case["accuracy"]["error"]) =
            (json!(seconds), json!(0.05), json!(error));
        sandbox.write(name, results.to_string());
    };
    write("old.json", 1.0, 1e-5);
    write("noisy.json", 1.1, 2e-5);
    write("slow.json", 2.0, 1e-5);
    write("rough.json", 1.0, 9e-4);
    assert_eq!(column(&sandbox.rows("bench compare out out"), "verdict"), ["same"]);
    assert_eq!(column(&sandbox.rows("bench compare old.json noisy.json"), "verdict"), ["same"]);
    assert_eq!(column(&sandbox.rows("bench compare slow.json old.json"), "verdict"), ["faster"]);
    sandbox.fails("bench compare old.json slow.json", &["1 of 1 cases got worse"]);
    sandbox.fails("bench compare old.json rough.json", &["1 of 1 cases got worse"]);
    sandbox
        .write("newer.json", r#"{"version": 2}"#)
        .fails("bench compare old.json newer.json", &["version 2"]);
    sandbox.fails("bench compare old.json plan.toml", &["plan.toml", "not the results"]);
    sandbox.fails("bench report out old.json -o out", &["is also the input"]);
}

/// What `bench report` says of `results` after a `change` to each of its cases, which are given their index.
fn findings(sandbox: &Sandbox, results: &str, change: impl Fn(usize, &mut Value)) -> String {
    let mut results = read_json(sandbox, results);
    results["machine"]["cores"] = json!(2);
    for (index, case) in results["cases"].as_array_mut().unwrap().iter_mut().enumerate() {
        case["load"] = json!(1.9);
        change(index, case);
    }
    sandbox.write("changed.json", results.to_string()).run("bench report changed.json -o site").1
}

#[test]
fn a_win_within_the_noise_is_a_tie_and_load_makes_any_doubtful() {
    let sandbox = Sandbox::new();
    let plan = format!("{SMALL}[[experiment]]\nrank = 3\nthreads = 1\nbackend = ['lanczos', 'gram', 'auto']");
    let rows = sandbox.write("plan.toml", plan).rows("bench plan.toml -o out");
    assert!(
        rows.iter()
            .all(|row| row["cpu_seconds"].parse::<f64>().is_ok() && row["load"].parse::<f64>().is_ok())
    );
    let race = |seconds: [f64; 3], spread: f64, chosen: &str, load: f64| {
        findings(&sandbox, "out/results.json", |index, case| {
            (case["seconds"], case["spread"]) = (json!(seconds[index]), json!(spread));
            (case["setting"], case["load"]) = (json!(chosen), json!(load));
        })
    };
    let clear = race([1.0, 1.5, 0.5], 0.1, "gram", 1.9);
    assert!(
        clear.starts_with("note: lanczos is the fastest") && clear.contains("first place on 0 of 1"),
        "{clear}"
    );
    assert!(race([1.0, 1.5, 0.5], 0.1, "dense", 1.9).starts_with("note: dense is the fastest"));
    assert!(race([1.0, 1.5, 1.0], 0.3, "gram", 1.9).contains("tie on 1 problem"));
    assert!(race([1.0, 1.05, 1.0], 0.0, "gram", 1.9).contains("tie on 1 problem"));

    let loaded = race([1.0, 1.5, 0.5], 0.1, "gram", 14.0);
    assert!(loaded.starts_with("note: The times of this run are doubtful: the load reached 14.0 on 2 cores"));
    assert!(loaded.contains("Under that load, lanczos"), "{loaded}");
    assert!(sandbox.run("bench compare changed.json changed.json").1.contains("doubtful"));
}

#[test]
fn scores_are_ranked_apart_only_beyond_their_intervals_and_their_seeds() {
    let plan = r#"
        data.text.text = { documents = 60, vocabulary = 500 }
        [[experiment]]
        stage = "eval"
        evaluator = "search"
        weighting = ["none", "bm25"]
        backend = "randomized"
        tolerance = 0.5
        rank = 5
        seed = [1, 2]"#;
    let sandbox = Sandbox::new();
    let rows = sandbox.write("plan.toml", plan).rows("bench plan.toml -o out");
    assert_eq!(column(&rows, "seed"), ["1", "2", "1", "2"]);
    let cases = &read_json(&sandbox, "out/results.json")["cases"];
    assert_ne!(cases[0]["figures"], cases[1]["figures"], "each seed has a space of its own");

    let ranked = |scores: [f64; 4]| {
        findings(&sandbox, "out/results.json", |index, case| {
            let value = scores[index];
            case["figures"] =
                json!([{ "name": "mrr", "value": value, "interval": [value - 0.01, value + 0.01] }]);
        })
    };
    let close = ranked([0.477, 0.477, 0.483, 0.483]);
    assert!(close.contains(
        "bm25 scores highest (mrr 0.483, 95% interval 0.473 to 0.493), but cannot be told from none"
    ));
    assert!(ranked([0.44, 0.44, 0.48, 0.48]).contains("the best weighting is bm25"));
    assert!(ranked([0.44, 0.44, 0.46, 0.50]).contains("cannot be told from none"));
}

#[test]
fn a_reused_directory_loses_the_earlier_plots_and_nothing_else() {
    let sandbox = Sandbox::new();
    let plan = format!("{SMALL}[[experiment]]\nrank = [2, 3]");
    sandbox.write("plan.toml", &plan).rows("bench plan.toml -o out");
    sandbox.write("out/plots/rank-kept.svg", sandbox.read("out/plots/rank-small.svg"));
    sandbox.write("plan.toml", plan.replace("small", "other")).rows("bench plan.toml -o out");
    let exists = |name| sandbox.path(&format!("out/plots/rank-{name}.svg")).exists();
    assert_eq!(["small", "kept", "other"].map(exists), [false, true, true]);
}

#[cfg(unix)]
#[test]
fn a_report_may_have_more_plots_than_a_process_has_open_files() {
    let sandbox = Sandbox::new();
    sandbox
        .write("plan.toml", format!("{SMALL}[[experiment]]\nrank = [2, 3]"))
        .rows("bench plan.toml -o out");
    let mut results = read_json(&sandbox, "out/results.json");
    let copies = (0..60).map(|copy| results["cases"].to_string().replace("small", &format!("copy{copy}")));
    results["cases"] = copies.flat_map(|cases| serde_json::from_str::<Vec<Value>>(&cases).unwrap()).collect();
    sandbox.write("many.json", results.to_string());
    let mut shell = assert_cmd::Command::new("sh");
    shell.args([
        "-c",
        r#"ulimit -n 50 && "$0" bench report many.json -o site"#,
        env!("CARGO_BIN_EXE_crosslsa"),
    ]);
    shell.current_dir(sandbox.path(".")).assert().success();
    assert!(sandbox.path("site/plots/rank-copy59.svg").exists());
}

#[test]
fn every_evaluator_ranks_weightings_on_shared_spaces() {
    let sandbox = Sandbox::with_demo();
    let plan = r#"
        [data.text]
        text = { documents = 80, vocabulary = 1000 }
        files.cases = ["cases.tsv"]
        [[experiment]]
        stage = "eval"
        evaluator = ["words", "search", "concepts", "pair"]
        weighting = ["none", "bm25"]
        rank = [2, "full"]
        [[experiment]]
        stage = "eval"
        evaluator = "identify""#;
    sandbox.write("cases.tsv", "source\ttarget\tparallel\nen=en.txt\tid=id.txt\ttrue\n");
    let (rows, notices) = sandbox.write("plan.toml", plan).run("bench plan.toml -o out");
    assert_eq!(column(&rows, "status"), ["ok"; 17], "{rows:?}");
    let scores: Vec<f64> = column(&rows, "score").iter().map(|score| score.parse().unwrap()).collect();
    // Each task has both weightings at rank 2, then both at the full rank.
    for task in scores.chunks(4).take(2) {
        assert!(task[2] > task[0] + 0.2 && task[3] > task[1] + 0.2, "{scores:?}");
    }
    assert!(notices.contains("For words, ") && notices.contains("95% interval"), "{notices}");

    let with = |spec: &str| sandbox.write("plan.toml", plan.replace(r#""search", "concepts", "pair""#, spec));
    let rows = with(r#""search:depth=3""#).rows("bench plan.toml -o out");
    assert_eq!(rows.iter().filter(|row| row["task"] == "search:depth=3" && row["status"] == "ok").count(), 4);
    with(r#""search:width=3""#).fails("bench plan.toml -o out", &["plan.toml, line", "width", "depth"]);
}

#[test]
fn a_star_runs_every_evaluator_that_the_data_has_inputs_for() {
    let plan = r#"
        data.generated.text = { documents = 120, sentences = 4, vocabulary = 300 }
        data.demo = { corpus = ["en=en.txt", "id=id.txt"], files.dictionary = ["dictionary.tsv"] }
        [[experiment]]
        stage = "eval"
        evaluator = "*"
        rank = [30, 60]"#;
    let sandbox = Sandbox::with_demo();
    let rows = sandbox
        .write("dictionary.tsv", "water\tair\n")
        .write("plan.toml", plan)
        .rows("bench plan.toml -o out");
    let (generated, demo): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row["data"] == "generated");
    assert!(generated.iter().all(|row| row["status"] == "ok"), "{generated:?}");
    for task in ["align", "links", "clean", "identify"] {
        let runs = Vec::from_iter(generated.iter().filter(|row| row["task"] == task));
        // Only `identify` takes a rank.
        assert_eq!(runs.len(), if task == "identify" { 2 } else { 1 });
        assert!(runs[0]["score"].parse::<f64>().unwrap() > 0.7, "{runs:?}");
    }
    for evaluator in sandbox.rows("list evaluator") {
        assert!(generated.iter().any(|row| row["task"] == evaluator["name"]), "{evaluator:?} has no task");
    }
    let outcome = |task: &str| demo.iter().find(|row| row["task"] == task).unwrap();
    assert_eq!([&outcome("words")["status"], &outcome("align")["status"]], ["ok", "skipped"]);
    assert!(outcome("align")["reason"].contains("files.beads"));

    sandbox.write("plan.toml", plan.replace('*', "align"));
    sandbox.fails("bench plan.toml -o out", &["plan.toml, line 4", "has no `beads`"]);
}

#[test]
fn the_shipped_plans_are_valid() {
    use crosslsa::bench::{Plan, Program};

    let engine = crosslsa::Engine::default();
    let check = |words: &[String]| {
        let line = ["crosslsa"].into_iter().chain(words.iter().map(String::as_str));
        <crosslsa_cli::Cli as clap::Parser>::try_parse_from(line).map(drop).map_err(crosslsa::Error::invalid)
    };
    let program = Program { path: "crosslsa".into(), plugins: Vec::new(), seed: 0, check };
    let mut plans = vec![Plan::built_in(engine.bench_host(), &program).unwrap()];
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/benches")).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "toml") {
            plans.push(Plan::read(&path, engine.bench_host(), &program).unwrap());
        }
    }
    assert!(plans.len() > 6 && plans.iter().all(|plan| plan.cases.len() > 10));
}

#[cfg(unix)]
#[test]
fn other_programs_get_the_arguments_that_crosslsa_does() {
    use std::os::unix::fs::PermissionsExt;

    let plan = r#"
        repeats = 1
        data.text.text.documents = 20
        programs = { echo = "echo.sh", absent = "absent" }
        commands.info = "info {model}"
        [[experiment]]
        stage = "command"
        command = "info"
        program = ["crosslsa", "echo", "absent"]
        threads = 1"#;
    let sandbox = Sandbox::new();
    sandbox.write("plan.toml", plan).write("echo.sh", "#!/bin/sh\ntest -f \"$6\" && echo $* > log");
    std::fs::set_permissions(sandbox.path("echo.sh"), PermissionsExt::from_mode(0o755)).unwrap();
    let rows = sandbox.rows("bench plan.toml -o out --seed 7");
    assert_eq!(column(&rows, "program"), ["crosslsa", "echo", "absent"]);
    assert_eq!(column(&rows, "status"), ["ok", "ok", "skipped"], "{rows:?}");
    assert!(sandbox.read("log").starts_with(b"--quiet --format=tsv --threads=1 --seed=7 info /"));

    sandbox.write("plan.toml", plan.replace("\"echo\",", "\"eco\","));
    sandbox.fails("bench plan.toml -o out", &["line 9:", "choose from absent, echo, crosslsa"]);
}

/// Outside solvers, as shell scripts.
#[cfg(unix)]
mod solvers {
    use super::*;

    /// A plan in which `lanczos` and each of `scripts` decompose diag(3, 2, 1). The directory `right` has
    /// its factors, and `wrong` those of another matrix. The protocol's arguments are `$1` to `$6`.
    fn contest(limits: &str, scripts: &[(&str, &str)]) -> Sandbox {
        let sandbox = Sandbox::new();
        for (name, [a, b, c]) in [("right", [3, 2, 1]), ("wrong", [1, 2, 3])] {
            let entries = format!("3 3 3\n1 1 {a}\n2 2 {b}\n3 3 {c}\n");
            sandbox.write(
                &format!("{name}.mtx"),
                format!("%%MatrixMarket matrix coordinate real general\n{entries}"),
            );
            // The full V of a diagonal matrix is symmetric here, so Vᵀ serves as V.
            sandbox.rows(&format!("svd {name}.mtx --rank 3 -o {name}"));
            sandbox.write(&format!("{name}/v.npy"), sandbox.read(&format!("{name}/vt.npy")));
        }
        let solvers: String = scripts
            .iter()
            .map(|(name, script)| format!("{name} = ['sh', '-c', '''{script}''', 'sh']\n"))
            .collect();
        let names: Vec<&str> = scripts.iter().map(|script| script.0).chain(["absent", "lanczos"]).collect();
        let plan = format!(
            "{limits}\n[data.a]\nmatrix = 'right.mtx'\n[solvers]\nabsent = ['./no-such-solver']\n{solvers}\
             [[experiment]]\nrank = 3\nbackend = {names:?}"
        );
        sandbox.write("plan.toml", plan);
        sandbox
    }

    #[test]
    fn a_quick_wrong_solver_never_wins_and_no_failure_stops_the_run() {
        let sandbox = contest(
            "repeats = 1\ntime_limit = 3\nmemory_limit = 100",
            &[
                ("liar", r#"cp wrong/* "$2"; echo '{"seconds": 1e-9}' "#),
                ("idler", r#"echo '{"seconds": 1e-9}' "#),
                ("hanger", "sleep 600"),
                ("aborter", "kill -ABRT $$"),
                ("glutton", r#"exec awk 'BEGIN { s = "x"; for (i = 0; i < 28; i++) s = s s }' "#),
                ("refuser", "echo no luck >&2; exit 3"),
                ("mute", "true"),
                ("unfit", "echo a library is missing >&2; exit 77"),
            ],
        );
        let (rows, notices) = sandbox.run("bench plan.toml -o out");
        let expected = [
            "wrong",
            "wrong",
            "timeout",
            "crashed",
            "out-of-memory",
            "failed",
            "failed",
            "skipped",
            "skipped",
            "ok",
        ];
        assert_eq!(column(&rows, "status"), expected, "{rows:?}");
        assert_eq!([&rows[5]["reason"], &rows[7]["reason"]], ["no luck", "a library is missing"]);
        assert!(notices.contains("lanczos is the fastest accurate backend on 1 of 1 problem."), "{notices}");
        assert!(!String::from_utf8(sandbox.read("out/github-smaller.json")).unwrap().contains("liar"));
    }

    #[test]
    fn contenders_take_turns_at_the_least_effort_that_is_accurate() {
        let script = |name| {
            format!(
                r#"echo {name}$6 >> log; if [ $6 = 0 ]; then cp wrong/* "$2"; else cp right/* "$2"; fi
                echo '{{"seconds": 0.5, "harder": true}}' "#
            )
        };
        let sandbox = contest("repeats = 2", &[("a", &script("a")), ("b", &script("b"))]);
        let rows = sandbox.rows("bench plan.toml -o out");
        assert_eq!([&rows[0]["status"], &rows[0]["seconds"]], ["ok", "0.5"]);
        assert_eq!(sandbox.read("log"), b"a0\na1\nb0\nb1\na1\nb1\na1\nb1\n");
    }

    #[test]
    fn an_interrupted_run_resumes_after_its_last_measurement() {
        let steady = r#"echo run >> log; cp right/* "$2"; echo '{"seconds": 0.5}' "#;
        // It kills the harness once, when the other solver has had its warm-up and one timed run.
        let killer = r#"if [ $(wc -l < log) -eq 2 ] && mkdir killed; then kill -KILL $PPID; exit; fi
            cp right/* "$2"; echo '{"seconds": 0.5}' "#;
        let sandbox = contest("repeats = 2", &[("steady", steady), ("killer", killer)]);
        sandbox.command("bench plan.toml -o out").assert().interrupted();
        let (rows, notices) = sandbox.run("bench plan.toml -o out");
        assert!(notices.contains("resuming"), "{notices}");
        assert_eq!(column(&rows, "runs"), ["2", "2", "0", "2"]);
        assert_eq!(sandbox.read("log"), b"run\n".repeat(3));

        sandbox.rows("bench plan.toml -o out");
        assert_eq!(sandbox.read("log"), b"run\n".repeat(6), "a finished run is not resumed");
    }
}
