//! `crosslsa links` and `crosslsa eval links`.

use std::collections::HashSet;

use serde_json::Value;

use crate::sandbox::Sandbox;

type Links = HashSet<(usize, usize)>;

/// Sentence pairs whose links are known. The target has words of its own, swaps the two words of some
/// phrases, and writes every seventh word as two.
#[derive(Default)]
struct Pairs {
    source: Vec<String>,
    target: Vec<String>,
    links: Vec<Links>,
}

impl Pairs {
    fn new(count: usize, phrases: usize) -> Self {
        let mut state = 1u64;
        let mut below = |limit: usize| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) as usize % limit
        };
        let spell = |word: usize, letters: &[u8; 6]| {
            String::from_iter([1, 6, 36].map(|unit| char::from(letters[word / unit % 6])))
        };
        let mut pairs = Self::default();
        for _ in 0..count {
            let (mut source, mut target, mut links) = (Vec::new(), Vec::new(), Links::new());
            for _ in 0..phrases + below(4) {
                let phrase = [below(100), 100 + below(100)];
                for at in if phrase[0] % 3 == 0 { [1, 0] } else { [0, 1] } {
                    let parts = if phrase[at] % 7 == 0 { &[b"mnopqr", b"stuvwx"][..] } else { &[b"mnopqr"] };
                    for letters in parts {
                        links.insert((source.len() + at, target.len()));
                        target.push(spell(phrase[at], letters));
                    }
                }
                source.extend(phrase.map(|word| spell(word, b"abcdef")));
            }
            pairs.source.push(source.join(" "));
            pairs.target.push(target.join(" "));
            pairs.links.push(links);
        }
        pairs
    }

    fn lay_out(&self) -> Sandbox {
        let sandbox = Sandbox::new();
        sandbox.write("a.txt", self.source.join("\n")).write("b.txt", self.target.join("\n"));
        sandbox
    }
}

/// The lines that a command prints in the Pharaoh form.
fn pharaoh(sandbox: &Sandbox, line: &str) -> Vec<Links> {
    let output = sandbox.command(line).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    parse(output.stdout)
}

fn parse(bytes: Vec<u8>) -> Vec<Links> {
    let link =
        |link: &str| link.split_once('-').map(|(i, j)| (i.parse().unwrap(), j.parse().unwrap())).unwrap();
    String::from_utf8(bytes)
        .unwrap()
        .lines()
        .map(|line| line.split_whitespace().map(link).collect())
        .collect()
}

fn f1(found: &[Links], right: &[Links]) -> f64 {
    assert_eq!(found.len(), right.len());
    let shared: usize = found.iter().zip(right).map(|(a, b)| a.intersection(b).count()).sum();
    2.0 * shared as f64 / found.iter().chain(right).map(Links::len).sum::<usize>() as f64
}

const LINKS: &str = "links qaa=a.txt qab=b.txt --pretokenized";

#[test]
fn swapped_and_split_words_are_linked_from_either_side_on_any_threads() {
    let pairs = Pairs::new(600, 3);
    let sandbox = pairs.lay_out();
    let found = pharaoh(&sandbox, LINKS);
    // One link for each source token could reach no more than 0.94.
    assert!(f1(&found, &pairs.links) > 0.96, "{}", f1(&found, &pairs.links));
    assert_eq!(pharaoh(&sandbox, &format!("{LINKS} --threads 3")), found);
    let back = pharaoh(&sandbox, "links qab=b.txt qaa=a.txt --pretokenized");
    let back = Vec::from_iter(back.iter().map(|links| links.iter().map(|&(j, i)| (i, j)).collect()));
    assert!(f1(&back, &found) > 0.96, "{}", f1(&back, &found));
}

#[test]
fn one_giant_line_is_linked_in_pieces() {
    let pairs = Pairs::new(1, 4000);
    let found = pharaoh(&pairs.lay_out(), LINKS);
    assert!(f1(&found, &pairs.links) > 0.9, "{}", f1(&found, &pairs.links));
}

#[test]
fn every_line_of_a_fast_align_file_gets_a_line_and_case_does_not_matter() {
    let pairs = Pairs::new(200, 3);
    let sandbox = pairs.lay_out();
    let mut expected = pharaoh(&sandbox, LINKS);
    let mut lines =
        Vec::from_iter(pairs.source.iter().zip(&pairs.target).map(|(a, b)| format!("{a} ||| {b}")));
    lines[7] = lines[7].to_uppercase().replace(' ', " \t");
    for (at, line) in [(0, ""), (50, " ||| zzz"), (90, "zzz |||"), (203, "")] {
        lines.insert(at, line.to_owned());
        expected.insert(at, Links::new());
    }
    sandbox.write("both", lines.join("\r\n") + "\r\n");
    let (rows, notices) = sandbox.run("links both --pretokenized -o out.links");
    assert!(rows[0]["segments"] == "204" && notices.contains("no links: 4"), "{notices}");
    let found = parse(sandbox.read("out.links"));
    assert!(f1(&found, &expected) > 0.995 && [0, 50, 90, 203].iter().all(|&at| found[at].is_empty()));
    assert_eq!(found[8], expected[8]);
}

#[test]
fn a_text_against_itself_is_the_diagonal() {
    let sandbox = Sandbox::with_demo();
    let found = pharaoh(&sandbox, "links en=en.txt xx=en.txt --pretokenized");
    let text = String::from_utf8(sandbox.read("en.txt")).unwrap();
    let diagonal = |line: &str| (0..line.split_whitespace().count()).map(|at| (at, at)).collect();
    assert!(f1(&found, &Vec::from_iter(text.lines().map(diagonal))) > 0.995);
}

#[test]
fn a_model_links_one_new_line_and_json_counts_characters() {
    let sandbox = Sandbox::with_demo();
    sandbox.rows("train en=en.txt id=id.txt --rank 5 -o model");
    sandbox.write("new", "«Japan», \"rice\", water. ||| — Air, nasi, Jepang!\n\n");
    sandbox.rows("links new --model model -o out.json");
    let json: Value = serde_json::from_slice(&sandbox.read("out.json")).unwrap();
    let links = json[0]["links"].as_array().unwrap();
    let column = |name: &str| Value::from_iter(links.iter().map(|link| link[name].clone()));
    assert_eq!(column("target_text"), Value::from(["Jepang", "nasi", "Air"]));
    assert_eq!(column("source_start"), Value::from([1, 10, 17]));
    assert_eq!(column("target_end"), Value::from([19, 11, 5]));
    assert!(links.iter().all(|link| (0.4..=1.0).contains(&link["probability"].as_f64().unwrap())));
    assert_eq!(json[1], serde_json::json!({"segment": "2", "links": []}));

    sandbox.rows("links new --model model -o out.jsonl");
    let lines = String::from_utf8(sandbox.read("out.jsonl")).unwrap();
    assert_eq!(Value::from_iter(lines.lines().map(|line| line.parse::<Value>().unwrap())), json);
    sandbox.write("back", "air jepang ||| Japan water");
    let back = pharaoh(&sandbox, "links back --langs id,en --model model --pretokenized");
    assert_eq!(back, [Links::from([(0, 1), (1, 0)])]);
    sandbox.fails("links new --langs en,fr --model model", &["fr"]);
}

#[test]
fn the_error_rate_is_that_of_och_and_ney() {
    let sandbox = Sandbox::new();
    sandbox
        .write("both", "10 20 30 40 ||| 10 20 30 40\n50 60 ||| 50 60\n")
        .write("gold", "0-0 1?1 2p2 3-2 0?3\n");
    let rows = sandbox.rows("eval links both --gold gold");
    let value =
        |name: &str| rows.iter().find(|row| row["metric"] == name).unwrap()["value"].parse::<f64>().unwrap();
    // Of four links found, three are possible and one is sure; two are sure in all.
    assert_eq!([value("precision"), value("recall")], [0.75, 0.5]);
    assert!((value("aer") - (1.0 - 4.0 / 6.0)).abs() < 1e-6);
    for (gold, cause) in [
        ("0-0\n1:1", "line 2: `1:1`"),
        ("0-0\n1-2", "line 2: a link names token 2"),
        ("0-0\n\n0-0", "3 lines"),
        ("\n", "no usable"),
    ] {
        sandbox.write("gold", gold).fails("eval links both --gold gold", &["gold", cause]);
    }
}

#[test]
fn what_cannot_be_linked_is_refused() {
    let mut pairs = Pairs::new(600, 3);
    pairs.target[200..].rotate_left(1);
    let sandbox = pairs.lay_out();
    sandbox.fails(LINKS, &["part at about line"]);
    sandbox.fails("links qaa=a.txt", &["two languages"]);
    sandbox.fails(&format!("{LINKS} -o a.txt"), &["is also the input"]);
    sandbox.fails(&format!("{LINKS} -o out.tmx"), &[".jsonl"]);
    sandbox.write("b.txt", "\n".repeat(600)).fails(LINKS, &["b.txt", "no term"]);
    sandbox.write("b.txt", "one line").fails(LINKS, &["600 lines"]);
    sandbox.write("empty", "").fails("links empty", &["empty"]);
}
