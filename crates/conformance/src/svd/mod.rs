//! The rules of [`SvdBackend`]. Results are judged by plain sums that share no code with any backend.

mod cases;
mod forms;

use cases::Case;
use crosslsa_core::{Component, Dense, Error, Result, Shape, Svd, SvdBackend, SvdRequest, Vectors};
use forms::Form;

use crate::Check;
use crate::check::{Suite, require};

/// How far single precision may leave the vectors from orthonormal, and from their partners.
const ROUNDING: f64 = 1e-4;

/// How far it may leave a squared value from its own, beside the tolerance.
const VALUE_ROUNDING: f64 = 1e-6;

/// The checks of one backend.
pub fn suite(component: &Component<dyn SvdBackend>) -> Vec<Check> {
    let mut suite = Suite::of(component);
    for case in cases::all() {
        suite.add(&format!("solves {}", case.name), case.shown.clone(), move |backend| {
            Form::SPARSE.into_iter().try_for_each(|form| both_ways(backend, &case, form))
        });
    }
    for form in Form::OTHERS {
        let shown = Case::balanced().map(|case| case.shown).join("; ");
        suite.add(&format!("solves or refuses {}", form.name()), shown, move |backend| {
            let [first, ..] = Case::balanced();
            match form.decompose(backend, &first.matrix, &SvdRequest::new(first.rank)) {
                Err(Error::Invalid(_) | Error::Limit(_) | Error::Component { .. }) => Ok(()),
                _ => Case::balanced().iter().try_for_each(|case| both_ways(backend, case, form)),
            }
        });
    }
    let shown = Case::gradual().shown;
    suite.add("meets a tight tolerance", format!("{shown}, tolerance 1e-5"), |backend| {
        adjusted(backend, &Case::gradual(), |request| request.tolerance = 1e-5).map(drop)
    });
    suite.add("gives full precision at a tolerance of 0", &shown, |backend| {
        let case = Case::gradual();
        let values = adjusted(backend, &case, |request| request.tolerance = 0.0)?.values;
        let off =
            values.iter().zip(&case.values).map(|(found, truth)| (found - truth).abs()).fold(0.0, f64::max);
        require!(off <= 1e-12, "a value is off by {off:e}");
        Ok(())
    });
    for case in [Case::gradual(), Case::unordered()] {
        suite.add(
            &format!("solves {} when V is not wanted", case.name),
            case.shown.clone(),
            move |backend| {
                let without = |case: &Case| adjusted(backend, case, |request| request.right_vectors = false);
                without(&case).and(without(&case.transposed())).map(drop)
            },
        );
    }
    suite.add("gives the same bytes for the same seed", &shown, |backend| {
        let seeded = || adjusted(backend, &Case::gradual(), |request| request.seed = 7);
        require!(seeded()? == seeded()?, "two runs with the seed 7 differ");
        Ok(())
    });
    suite.checks
}

/// [`solve`] with the default request, for `case` and its transpose.
fn both_ways(backend: &dyn SvdBackend, case: &Case, form: Form) -> Result<()> {
    for (case, side) in [(case, "as given"), (&case.transposed(), "transposed")] {
        solve(backend, case, form, &SvdRequest::new(case.rank))
            .map_err(|error| Error::invalid(format!("{side}, as {}: {error}", form.name())))?;
    }
    Ok(())
}

/// [`solve`] with the default request, after `adjust`.
fn adjusted(backend: &dyn SvdBackend, case: &Case, adjust: impl Fn(&mut SvdRequest)) -> Result<Svd> {
    let mut request = SvdRequest::new(case.rank);
    adjust(&mut request);
    solve(backend, case, Form::Double, &request)
}

/// Runs `backend` on `case` in some `form`, and judges the result.
fn solve(backend: &dyn SvdBackend, case: &Case, form: Form, request: &SvdRequest) -> Result<Svd> {
    let svd = form.decompose(backend, &case.matrix, request)?;
    let (shape, k) = (Shape::new(case.matrix.rows(), case.matrix.columns()), request.rank);
    let expected: Vec<f64> = (0..k).map(|index| case.value(index)).collect();
    let found = &svd.values;
    let descending = found.len() == k && found.is_sorted_by(|a, b| a >= b) && found[k - 1] >= 0.0;
    require!(descending, "the values are {found:?}, not {expected:?}");
    require!(svd.error >= 0.0 && svd.error.is_finite(), "the error estimate is {}", svd.error);
    require!(svd.v.is_some() || !request.right_vectors && shape.is_wide(), "V is missing");
    let u = orthonormal("U", &svd.u, (shape.rows, k))?;
    let v = svd.v.as_ref().map(|v| orthonormal("V", v, (shape.columns, k))).transpose()?;

    let (columns, noise) = (case.matrix.transposed(), 1e-6 * expected[0]);
    for (i, &value) in expected.iter().enumerate() {
        let allowed = request.tolerance * case.value(k).powi(2) + VALUE_ROUNDING * value.powi(2);
        let right = if value == 0.0 {
            found[i] <= ROUNDING * expected[0]
        } else {
            (value.powi(2) - found[i].powi(2)).abs() <= allowed
        };
        require!(right, "the values are {found:?}, not {expected:?}");
        let image: Vec<f64> = (0..shape.columns).map(|column| dot(columns.row(column), u.row(i))).collect();
        let captured = dot(&image, &image);
        let near = (value.powi(2) - captured).abs() <= allowed + noise.powi(2);
        require!(near, "|A'u| is {} for vector {}, whose value is {value}", captured.sqrt(), i + 1);
        let coupling = v.as_ref().map_or(found[i], |v| dot(&image, v.row(i)));
        let paired = (coupling - found[i]).abs() <= 10.0 * ROUNDING * value + ROUNDING * expected[0];
        require!(paired, "u'Av is {coupling} for vector {}, whose value is {value}", i + 1);
    }
    Ok(svd)
}

/// The vectors, one a row, if they have this size and are orthonormal.
fn orthonormal(name: &str, vectors: &Vectors, size: (usize, usize)) -> Result<Dense<f64>> {
    require!(vectors.size() == size, "{name} is {:?}, not {size:?}", vectors.size());
    let vectors = vectors.clone().into_double().transposed();
    for (i, j) in (0..size.1).flat_map(|i| (0..=i).map(move |j| (i, j))) {
        let product = dot(vectors.row(i), vectors.row(j));
        let near = (product - f64::from(i == j)).abs() <= 10.0 * ROUNDING;
        require!(near, "{name} is not orthonormal: columns {} and {} give {product}", j + 1, i + 1);
    }
    Ok(vectors)
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
