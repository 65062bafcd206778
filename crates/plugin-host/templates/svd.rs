//! The crosslsa SVD backend `NAME`. It starts as one-sided Jacobi: exact, short and slow.

use crosslsa_plugin::{Component, Dense, Error, Monitor, Operator, Result};
use crosslsa_plugin::{Svd, SvdBackend, SvdRequest, Vectors};

crosslsa_plugin::export!(component());

pub fn component() -> Component<dyn SvdBackend> {
    let summary = "One-sided Jacobi, for small matrices";
    Component::<dyn SvdBackend>::new("NAME", summary, |_| Ok(Box::new(Jacobi)))
}

struct Jacobi;

impl SvdBackend for Jacobi {
    fn decompose(&self, a: &dyn Operator, request: &SvdRequest, monitor: &Monitor) -> Result<Svd> {
        let (shape, rank) = (a.shape(), request.rank);
        let (short, long) = (shape.short(), shape.long());
        if short > 500 || long > 100_000 || a.team().is_some() {
            let limit = "Jacobi takes a matrix in one process, of 100000 by 500 at most";
            return Err(Error::Limit(limit.to_owned()));
        }
        // M is the tall one of A and its transpose, and `expand` multiplies by it.
        let identity = Dense::from_fn(short, short, |i, j| f64::from(i == j));
        let scaled = Dense::from_fn(short, short, |i, j| f64::from(i == j) / a.magnitude());
        let m = a.expand(&scaled.into())?.into_double().transposed();
        // Under each column of M stands one of the identity, which the rotations turn into V.
        let stack = |j| [m.row(j), identity.row(j)].concat();
        let mut columns: Vec<Vec<f64>> = (0..short).map(stack).collect();
        let mut sweeps = 0;
        while sweep(&mut columns, long) {
            sweeps += 1;
            monitor.step("sweeps", sweeps, None)?;
            if sweeps == 100 {
                return Err(Error::invalid("the rotations did not settle"));
            }
        }
        let length = |column: &[f64]| dot(&column[..long], &column[..long]).sqrt();
        columns.sort_by(|x, y| length(y).total_cmp(&length(x)));
        columns.truncate(rank);
        let mut left = Vec::new();
        for column in &columns {
            left.push(unit_vector_beside(&left, &column[..long]));
        }
        let left = Dense::from_fn(long, rank, |i, j| left[j][i]);
        let right = Dense::from_fn(short, rank, |i, j| columns[j][long + i]);
        let (mut u, mut v) = (Vectors::Double(left), Vectors::Double(right));
        if shape.is_wide() {
            std::mem::swap(&mut u, &mut v);
        }
        Ok(Svd {
            u,
            values: columns.iter().map(|x| length(x) * a.magnitude()).collect(),
            v: Some(v),
            error: 0.0,
            products: short,
        })
    }
}

/// Rotates each pair of columns to make their first `long` entries orthogonal. Says if any moved.
fn sweep(columns: &mut [Vec<f64>], long: usize) -> bool {
    let mut moved = false;
    for j in 1..columns.len() {
        let (before, after) = columns.split_at_mut(j);
        for x in before {
            let y = &mut after[0];
            let (p, q) = (&x[..long], &y[..long]);
            let (pp, qq, pq) = (dot(p, p), dot(q, q), dot(p, q));
            if pq.abs() > 1e-12 * (pp * qq).sqrt() && pp.min(qq) > 1e-28 {
                let (sin, cos) = (0.5 * (2.0 * pq).atan2(pp - qq)).sin_cos();
                for (x, y) in x.iter_mut().zip(y) {
                    (*x, *y) = (cos * *x + sin * *y, cos * *y - sin * *x);
                }
                moved = true;
            }
        }
    }
    moved
}

/// `column` at unit length or, past the matrix's rank, any unit vector orthogonal to `others`.
fn unit_vector_beside(others: &[Vec<f64>], column: &[f64]) -> Vec<f64> {
    let (mut vector, mut least) = (column.to_vec(), 1e-12);
    for axis in 0.. {
        for other in others {
            let overlap = dot(other, &vector);
            for (x, y) in vector.iter_mut().zip(other) {
                *x -= overlap * y;
            }
        }
        if dot(&vector, &vector).sqrt() > least {
            break;
        }
        vector = (0..column.len()).map(|i| f64::from(i == axis)).collect();
        least = 1e-3;
    }
    let length = dot(&vector, &vector).sqrt();
    vector.iter().map(|x| x / length).collect()
}

fn dot(x: &[f64], y: &[f64]) -> f64 {
    x.iter().zip(y).map(|(x, y)| x * y).sum()
}

/// `crosslsa plugin check` runs the whole conformance suite.
#[test]
fn rotations_find_the_singular_values() {
    let mut columns = [vec![3.0, 4.0], vec![0.0, 5.0]];
    while sweep(&mut columns, 2) {}
    let [first, second] = columns.map(|column| dot(&column, &column));
    assert!((first - 45.0).abs() < 1e-9 && (second - 5.0).abs() < 1e-9);
}
