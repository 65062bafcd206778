//! What the words of the page mean.

/// Each term, the column that brings it onto a page, and its meaning.
const TERMS: [(&str, &str, &str); 24] = [
    ("case", "case", "One thing that was measured. Its name has only the values in which the cases differ."),
    (
        "stage",
        "stage",
        "What is timed: count (files to counts), weigh (counts to a matrix), svd (a matrix to its factors), \
         train (files to a space), eval (a task, for its score) or command (a whole command line).",
    ),
    ("weighting", "weighting", "The formula that turns the counts of words into the entries of the matrix."),
    (
        "backend",
        "backend",
        "The solver of the singular value decomposition (SVD). auto is the one that crosslsa chooses by \
         itself, and an outside solver is another program.",
    ),
    ("k, rank", "rank", "How many singular values and vectors are kept."),
    ("tol, tolerance", "tolerance", "The largest error that passes. 0 asks for full precision."),
    ("min_df", "min_df", "Words in fewer documents than this are dropped."),
    (
        "seed",
        "seed",
        "The source of randomness. The table above has a row for each; the findings and charts pool them.",
    ),
    (
        "status",
        "status",
        "Only ok counts. An inaccurate case missed its tolerance, and a wrong one gave factors that are not \
         the matrix's. A skipped one could not run here. The column reason says why.",
    ),
    ("seconds", "seconds", "The median time on the clock. The column runs says of how many timed runs."),
    ("spread", "spread", "The range of the middle half of those times."),
    (
        "cpu_seconds",
        "cpu_seconds",
        "The median processor time, summed over all threads. Other programs disturb it less than they do \
         the clock.",
    ),
    (
        "load",
        "load",
        "How many threads on the whole machine wanted a core, averaged over a minute: the highest seen \
         after a run.",
    ),
    (
        "peak_mib",
        "peak_mib",
        "The most memory that the whole process held, with its input and any interpreter.",
    ),
    (
        "error",
        "error",
        "How far the variance that any singular vector captures is from the true one, as a share of the \
         first variance that is left out. The harness measures it; no solver grades itself.",
    ),
    (
        "metric, score",
        "score",
        "A task's headline measure and its value. precision@1 and accuracy@1 are the share of first answers \
         that are right, mrr is the mean of one over the rank of the right answer, and f1 balances wrong \
         answers with missed ones.",
    ),
    (
        "low, high",
        "low",
        "The score's 95% interval: where it could lie with as many other gold items of the same kind.",
    ),
    ("products", "products", "How often the solver multiplied a vector by the matrix, by its own count."),
    (
        "residual",
        "residual",
        "How far a singular value and its two vectors are from fitting the matrix, at worst.",
    ),
    ("orthogonality", "orthogonality", "How far the vectors are from having unit length and right angles."),
    ("value_error", "value_error", "The largest relative error of a singular value."),
    ("rows, columns, entries", "rows", "The size of the matrix, and how many numbers it stores."),
    ("text_bytes", "text_bytes", "The size of the corpus's files."),
    ("setting", "setting", "The solver's account of how it ran. For auto, the backend that it chose."),
];

/// The terms that a page with these `columns` uses, with their meanings.
pub(super) fn used_by(columns: &[String]) -> impl Iterator<Item = (&'static str, &'static str)> {
    let is_used = |column: &str| columns.iter().any(|name| name == column);
    TERMS.into_iter().filter(move |(_, column, _)| is_used(column)).map(|(term, _, meaning)| (term, meaning))
}
