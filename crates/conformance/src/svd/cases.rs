//! Matrices whose singular values are known in closed form.

use std::f64::consts::{PI, TAU};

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

    /// Matrices whose rows and columns each add up to zero, so that centring leaves them as they are.
    pub fn balanced() -> [Self; 2] {
        let balanced = |name, shown, size: (usize, usize), values: &[f64], rank| {
            let wave = |count: usize, index: usize, at: usize| {
                (2.0 / count as f64).sqrt()
                    * (PI * (index + 1) as f64 * (at as f64 + 0.5) / count as f64).cos()
            };
            let entry = |i, j| {
                (0..values.len()).map(|at| values[at] * wave(size.0, at, i) * wave(size.1, at, j)).sum()
            };
            Self::new(name, shown, Dense::from_fn(size.0, size.1, entry), values, rank)
        };
        let falling: Vec<f64> = (1..60).map(|i| f64::from(i).sqrt().recip()).collect();
        [
            balanced("a slowly falling spectrum", "80x60 with the values 1/sqrt(i)", (80, 60), &falling, 4),
            balanced("a rank below k", "9x7 with the values 100 and 1", (9, 7), &[100.0, 1.0], 3),
        ]
    }

    /// The diagonal matrix of many `values`, which are `shown` in words.
    fn spectrum(name: &'static str, shown: &str, values: &[f64], rank: usize) -> Self {
        let size = values.len();
        Self::new(
            name,
            &format!("{size}x{size} with the diagonal {shown}"),
            diagonal((size, size), values),
            values,
            rank,
        )
    }

    /// The Laplacian of a grid with fixed edges.
    fn grid(name: &'static str, (down, across): (usize, usize), rank: usize) -> Self {
        let size = down * across;
        let entry = |i: usize, j: usize| match (i / across).abs_diff(j / across)
            + (i % across).abs_diff(j % across)
        {
            0 => 4.0,
            1 => -1.0,
            _ => 0.0,
        };
        let wave = |i: usize, count: usize| 2.0 - 2.0 * (PI * (i + 1) as f64 / (count + 1) as f64).cos();
        let values: Vec<f64> = (0..size).map(|i| wave(i / across, down) + wave(i % across, across)).collect();
        Self::new(
            name,
            &format!("the Laplacian of a {down}x{across} grid"),
            Dense::from_fn(size, size, entry),
            &values,
            rank,
        )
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
    let falling = |i: u32| f64::from(i + 1).sqrt().recip();
    let cluster =
        |i| if (4..124).contains(&i) { falling(4) * (1.0 - 8e-5 * f64::from(i - 4)) } else { falling(i) };
    let cluster: Vec<f64> = (0..200).map(cluster).collect();
    let lone: Vec<f64> = (0..200).map(|i| if i == 77 { 1.002 } else { 1.0 }).collect();
    let tied: Vec<f64> = (0..120).map(|i| falling(i / 3) * (1.0 - 1e-3 * f64::from(i % 3))).collect();
    let graded: Vec<f64> = (0..60).map(|i| 0.5f64.powi(i)).collect();
    let tall =
        Dense::from_fn(100_000, 3, |i, j| [[0.3, 0.7, 0.0], [0.0, 0.0, 0.5]][usize::from(i % 10 == 0)][j]);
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
        Case::spectrum(
            "a cluster across k",
            "1/sqrt(i), but for 120 values within 1% of the fifth",
            &cluster,
            10,
        ),
        Case::spectrum("one value above equal ones", "1, but for one 1.002", &lone, 1),
        Case::spectrum("nearly tied values", "1/sqrt(i), each three times within 0.2%", &tied, 2),
        Case::spectrum("a graded spectrum", "1, 1/2, 1/4 and so on", &graded, 20),
        Case::grid("a path", (1, 80), 3),
        Case::grid("a mesh", (9, 9), 6),
        Case::new(
            "very many equal rows",
            "90000 rows (0.3, 0.7, 0) and 10000 rows (0, 0, 0.5)",
            tall,
            &[(0.58f64 * 9e4).sqrt(), 50.0],
            1,
        ),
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
