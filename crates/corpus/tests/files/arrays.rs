//! `.npy` and `.npz`. `tests/peers` reads those that NumPy and SciPy write.

use crate::folder::{assert_has, zip};
use crate::matrices::{read, rows};

pub fn npy(kind: &str, fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{kind}', 'fortran_order': {fortran}, 'shape': ({shape}), }}\n");
    [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

/// A 2 by 3 matrix in `format`, with the `data` 5, 6, 7.
pub fn npz(format: &str, indices: [(&str, &[u8]); 2]) -> Vec<u8> {
    let vector = |data: &[u8]| npy("|i1", "False", &format!("{},", data.len()), data);
    zip(&[
        ("format.npy", &npy("|S3", "False", "", format.as_bytes())),
        ("shape.npy", &vector(&[2, 3])),
        ("data.npy", &vector(&[5, 6, 7])),
        (&format!("{}.npy", indices[0].0), &vector(indices[0].1)),
        (&format!("{}.npy", indices[1].0), &vector(indices[1].1)),
    ])
}

#[test]
fn dense_arrays_are_read_in_either_order() {
    let by_rows = read(npy(">i2", "False", "2, 2", &[0, 1, 0, 0, 1, 0, 255, 255])).unwrap();
    assert_eq!((rows(&by_rows), by_rows.nnz()), (vec![vec![1.0, 0.0], vec![256.0, -1.0]], 3));
    assert_eq!(
        rows(&read(npy("|b1", "True", "2, 3", &[1, 0, 1, 1, 0, 0])).unwrap()),
        [[1., 1., 0.], [0., 1., 0.]]
    );
}

#[test]
fn the_three_sparse_formats_agree() {
    for archive in [
        npz("csr", [("indptr", &[0, 1, 3]), ("indices", &[0, 2, 2])]),
        npz("csc", [("indptr", &[0, 1, 1, 3]), ("indices", &[0, 1, 1])]),
        npz("coo", [("row", &[0, 1, 1]), ("col", &[0, 2, 2])]),
    ] {
        assert_eq!(rows(&read(archive).unwrap()), [[5.0, 0.0, 0.0], [0.0, 0.0, 13.0]]);
    }
    let unordered = npz("coo", [("row", &[1, 0, 1]), ("col", &[2, 0, 1])]);
    assert_eq!(rows(&read(unordered).unwrap()), [[6.0, 0.0, 0.0], [0.0, 7.0, 5.0]]);
}

#[test]
fn broken_arrays_name_their_fault() {
    for (bytes, fault) in [
        (npy("<f4", "False", "1, 1", &f32::NAN.to_le_bytes()), "the entry [0, 0] is NaN"),
        (npy("<f8", "False", "9000000, 9000000", &[0; 8]), "cut short"),
        (npy("<f8", "False", "9999999999, 1", &[]), "limit"),
        (npy("<f8", "False", "4294967296, 4294967296", &[]), "limit"),
        (npy("<c8", "False", "1, 1", &[0; 8]), "the type c8 is not read"),
        (npy("|O", "False", "1, 1", &[0; 8]), "is not read"),
        (npy("|u1", "False", "3,", &[0; 3]), "2 dimensions, not 1"),
        (npy("|u1", "False", &"(".repeat(900), &[]), "not the header of a plain array"),
        (npz("csr", [("indptr", &[0, 4, 3]), ("indices", &[0, 2, 2])]), "`indptr` does not fit"),
        (npz("coo", [("row", &[0, 1, 2]), ("col", &[0, 2, 2])]), "[2, 2] lies outside"),
        (npz("coo", [("row", &[0, 1, 255]), ("col", &[0, 2, 2])]), "-1 in `row` is no index"),
        (npz("coo", [("row", &[0, 1]), ("col", &[0, 2, 2])]), "differ in length"),
        (npz("dia", [("a", &[]), ("b", &[])]), "the format dia is not read"),
    ] {
        assert_has(&read(bytes).unwrap_err(), fault);
    }
}
