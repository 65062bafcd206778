//! What the host does to any backend's factors: checking them, and setting their signs.

use crosslsa_core::{Shape, Svd, SvdRequest, Vectors};
use crosslsa_kernels::{leading_signs, magnitude, scale_columns};

/// How `svd` breaks the contract of a backend, if it does. Unless the matrix is `whole`, the long factor
/// has only this process's rows.
pub(crate) fn fault(svd: &Svd, shape: Shape, request: &SvdRequest, whole: bool) -> Option<&'static str> {
    let fits = |vectors: &Vectors, rows: usize| {
        vectors.size().1 == request.rank && (vectors.size().0 == rows || !whole && rows == shape.long())
    };
    let finite = |vectors: &Vectors| match vectors {
        Vectors::Single(dense) => magnitude(dense.values()).is_finite(),
        Vectors::Double(dense) => magnitude(dense.values()).is_finite(),
    };
    let v_fits = svd.v.as_ref().map_or(shape.is_wide() && !request.right_vectors, |v| fits(v, shape.columns));
    if svd.values.len() != request.rank || !fits(&svd.u, shape.rows) || !v_fits {
        Some("its factors have the wrong shape")
    } else if !(svd.values.iter().chain([&svd.error]).all(|value| value.is_finite())
        && [&svd.u].into_iter().chain(&svd.v).all(finite))
    {
        Some("its factors hold NaN or an infinity")
    } else if !svd.values.iter().chain([&0.0]).is_sorted_by(|a, b| a >= b) {
        Some("its singular values are negative or not descending")
    } else {
        None
    }
}

/// Makes the entry of largest magnitude positive in the shorter vector of each pair, or in the two together
/// if the matrix is square and both are whole. So A and Aᵀ get the same signs.
pub fn set_signs(svd: &mut Svd, shape: Shape) {
    let both_whole = shape.rows == shape.columns && svd.u.size().0 == shape.rows;
    let signs = match (&svd.u, &svd.v) {
        (Vectors::Single(u), Some(Vectors::Single(v))) if both_whole => leading_signs(&[u, v]),
        (Vectors::Double(u), Some(Vectors::Double(v))) if both_whole => leading_signs(&[u, v]),
        (u, v) => match v.as_ref().filter(|_| !shape.is_wide()).unwrap_or(u) {
            Vectors::Single(short) => leading_signs(&[short]),
            Vectors::Double(short) => leading_signs(&[short]),
        },
    };
    if signs.contains(&-1.0) {
        for vectors in [&mut svd.u].into_iter().chain(&mut svd.v) {
            match vectors {
                Vectors::Single(dense) => scale_columns(dense, signs.iter().copied()),
                Vectors::Double(dense) => scale_columns(dense, signs.iter().copied()),
            }
        }
    }
}
