//! Matrices whose singular values are known in closed form.

use std::f64::consts::TAU;

use crosslsa_core::Dense;

#[derive(Clone)]
pub(super) struct Case {
    /// What is hard about it.
    pub name: &'static str,
    pub shown: String,
    pub matrix: Dense<f64>,
    /// Every singular value that is not 0, descending.
    pub values: Vec<f64>,
    pub rank: usize,
}

impl Case {
    fn new(name: &'static str, shown: &str, matrix: Dense<f64>, values: &[f64], rank: usize) -> Self {
        let mut values: Vec<f64> = values.iter().map(|value| value.abs()).collect();
        values.sort_by(|a, b| b.total_cmp(a));
        Self { name, shown: format!("{shown}, k = {rank}"), matrix, values, rank }
    }

    fn diagonal(name: &'static str, size: (usize, usize), values: &[f64], rank: usize) -> Self {
        let shown = format!("{}x{} with the diagonal {values:?}", size.0, size.1);
        Self::new(name, &shown, diagonal(size, values), values, rank)
    }

    pub fn unordered() -> Self {
        Self::diagonal("values out of order", (3, 3), &[1.0, 9.0, 4.0], 3)
    }

    /// A matrix with no zero entry and slowly falling values, which a solver has to iterate on.
    pub fn gradual() -> Self {
        let values: Vec<f64> = (1..=150).map(|i| f64::from(i).sqrt().recip()).collect();
        let matrix = reflected(&reflected(&diagonal((220, 150), &values)).transposed()).transposed();
        Self::new("a slowly falling spectrum", "220x150 with the values 1/sqrt(i)", matrix, &values, 12)
    }

    pub fn transposed(&self) -> Self {
        Self { matrix: self.matrix.transposed(), ..self.clone() }
    }

    pub fn value(&self, index: usize) -> f64 {
        self.values.get(index).copied().unwrap_or(0.0)
    }
}

pub(super) fn all() -> Vec<Case> {
    let ring = Dense::from_fn(60, 60, |i, j| match i.abs_diff(j) {
        0 => 2.0,
        1 | 59 => 1.0,
        _ => 0.0,
    });
    let waves: Vec<f64> = (0..60).map(|i| 2.0 + 2.0 * (TAU * f64::from(i) / 60.0).cos()).collect();
    let outer = Dense::from_fn(4, 3, |i, j| [1.0, 2.0, 2.0, 4.0][i] * [2.0, 3.0, 6.0][j]);
    vec![
        Case::diagonal("a single entry", (1, 1), &[-3.0], 1),
        Case::new(
            "a single column",
            "the column (3, 0, 4)",
            Dense::new(3, 1, vec![3.0, 0.0, 4.0]),
            &[5.0],
            1,
        ),
        Case::diagonal("the identity", (5, 5), &[1.0; 5], 5),
        Case::diagonal("a repeated value", (4, 4), &[2.0, 5.0, 5.0, 2.0], 2),
        Case::new("close pairs of values", "60x60 ring: 2 on the diagonal, 1 beside it", ring, &waves, 5),
        Case::new("a rank below k", "the outer product of (1, 2, 2, 4) and (2, 3, 6)", outer, &[35.0], 2),
        Case::diagonal("a rank far below k", (70, 40), &[3.0, 2.0], 20),
        Case::diagonal("k at the shorter side", (3, 2), &[3.0, 2.0], 2),
        Case::unordered(),
        Case::diagonal("a steep spectrum", (50, 50), &[1e6, 1e3, 1.0], 3),
        Case::diagonal("huge entries", (4, 3), &[3e30, 2e30, 1e30], 2),
        Case::diagonal("tiny entries", (4, 3), &[3e-30, 2e-30, 1e-30], 2),
        Case::gradual(),
    ]
}

fn diagonal((rows, columns): (usize, usize), values: &[f64]) -> Dense<f64> {
    Dense::from_fn(rows, columns, |i, j| values.get(i).filter(|_| i == j).copied().unwrap_or(0.0))
}

/// (I − 2wwᵀ / wᵀw) `matrix` for a fixed w, which keeps the singular values.
fn reflected(matrix: &Dense<f64>) -> Dense<f64> {
    let w: Vec<f64> = (1..=matrix.rows()).map(|i| (i as f64).sin()).collect();
    let scale = 2.0 / w.iter().map(|x| x * x).sum::<f64>();
    let along = |j: usize| w.iter().enumerate().map(|(i, x)| x * matrix.row(i)[j]).sum::<f64>();
    let along: Vec<f64> = (0..matrix.columns()).map(along).collect();
    Dense::from_fn(matrix.rows(), matrix.columns(), |i, j| matrix.row(i)[j] - scale * w[i] * along[j])
}
