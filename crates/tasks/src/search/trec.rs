//! The run and qrels files of TREC, whose fields white space divides.
//!
//! So an id that holds white space is written with `%20` and the like, and a `%` as `%25`.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::io::{self, Write};
use std::path::PathBuf;

use crosslsa_core::{Error, Link, Result, Run};
use crosslsa_corpus::Lines;

/// The highest grade of relevance, far above any scale in use.
const GRADES: f64 = 1e6;

fn escape(id: &str) -> Cow<'_, str> {
    let is_special = |c: char| c.is_whitespace() || c.is_control() || c == '%';
    if !id.contains(is_special) {
        return id.into();
    }
    let character = |c: char| match is_special(c) {
        true => c.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect(),
        false => c.to_string(),
    };
    id.chars().map(character).collect::<String>().into()
}

/// Writes `qid Q0 docno rank score tag`, with each document once for a query.
///
/// `trec_eval` ignores the rank and sorts by the score, in single precision. A tied score is therefore
/// lowered by the least step, so that it sees the order that was given.
pub fn write_run(out: &mut dyn Write, run: &Run, tag: &str) -> io::Result<()> {
    for links in run.links.chunk_by(|a, b| a.source == b.source) {
        let mut seen = HashSet::new();
        let mut score = f32::INFINITY;
        for (rank, link) in (1..).zip(links.iter().filter(|link| seen.insert(&link.target))) {
            score = score.next_down().min(link.score as f32);
            writeln!(
                out,
                "{} Q0 {} {rank} {score:e} {}",
                escape(&link.source),
                escape(&link.target),
                escape(tag)
            )?;
        }
    }
    Ok(())
}

/// Which documents are relevant to which queries.
#[derive(Clone, Debug, PartialEq)]
pub struct Qrels {
    /// Where they come from, for messages.
    pub origin: PathBuf,
    /// A link's score is its relevance.
    pub links: Vec<Link>,
}

/// Reads `qid iteration docno relevance`, or `qid docno relevance` as BEIR has it, under a header or not.
/// Where tabs divide the fields, an id may hold spaces. A negative relevance is read as 0.
pub fn read_qrels(mut lines: Lines) -> Result<Qrels> {
    let mut links = Vec::new();
    let mut headed = false;
    let mut width = None;
    while let Some((_, line)) = lines.next_line()? {
        let fields = fields(line);
        let link = match fields[..] {
            [] => continue,
            [first, ..] if first.starts_with('#') => continue,
            // A space in an id would make a line of the short form look like one of the long.
            [_, iteration, _, _] if !is_iteration(iteration) => None,
            [query, _, document, grade] | [query, document, grade] => {
                let grade = grade.parse::<f64>().ok().filter(|grade| grade.abs() <= GRADES);
                grade.map(|grade| Link {
                    source: query.into(),
                    target: document.into(),
                    score: grade.max(0.0),
                })
            }
            _ => None,
        };
        match link {
            Some(_) if *width.get_or_insert(fields.len()) != fields.len() => {
                return Err(lines.error(
                    "the lines above have another number of fields; if an id holds a space, use tabs",
                ));
            }
            Some(link) => links.push(link),
            None if links.is_empty() && !headed && is_header(&line.to_lowercase()) => headed = true,
            None => return Err(lines.error("expected `query 0 document relevance`, between spaces or tabs")),
        }
    }
    if links.is_empty() {
        return Err(Error::in_file(lines.path(), "there is no judgement"));
    }
    Ok(Qrels { origin: lines.path().into(), links })
}

fn is_iteration(field: &str) -> bool {
    field.strip_prefix(['Q', 'q']).unwrap_or(field).parse::<f64>().is_ok() || field == "ITER"
}

/// The cells between tabs, unless the line mixes tabs with spaces, as in `7 0<TAB>doc<TAB>1`.
fn fields(line: &str) -> Vec<&str> {
    let words: Vec<&str> = line.split_whitespace().collect();
    let cells = line.split('\t').map(|cell| cell.trim().trim_matches('"'));
    let cells: Vec<&str> = cells.filter(|cell| !cell.is_empty()).collect();
    match (&cells[..], &words[..]) {
        ([_, _, _], [_, "0" | "Q0", _, _]) => words,
        ([_, _, _] | [_, _, _, _], _) => cells,
        _ => words,
    }
}

/// Columns go by position, so a header that does not start with the query is refused.
fn is_header(line: &str) -> bool {
    ["q", "topic"].iter().any(|name| line.trim_start().starts_with(name))
        && !line.contains(|c: char| c.is_ascii_digit())
}

/// `relevant` with the ids of `run` in place of their escaped forms.
pub(super) fn unescape(relevant: &[Link], run: &Run) -> Vec<Link> {
    let [sources, targets] = [&run.sources, &run.targets].map(|ids| {
        let escaped = ids.iter().map(|id| (escape(id), id));
        escaped.filter(|(escaped, id)| escaped != *id).collect::<HashMap<_, _>>()
    });
    let restore =
        |ids: &HashMap<Cow<str>, &String>, id: &String| (*ids.get(id.as_str()).unwrap_or(&id)).clone();
    let link = |link: &Link| Link {
        source: restore(&sources, &link.source),
        target: restore(&targets, &link.target),
        score: link.score,
    };
    relevant.iter().map(link).collect()
}
