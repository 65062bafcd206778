//! The files that pass between the harness and a solver: a matrix one way, factors the other.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use bytemuck::Pod;
use crosslsa_core::{Dense, Error, Result, Shape, Sparse, Svd, Vectors, output};
use crosslsa_corpus::matrix::{read_stored, write_dense, write_npy};
use npyz::{NpyFile, Order};

use super::matrix::Matrix;

/// Writes rows, columns, entries and the row offsets as `u64`, the values as `f64`, and the column
/// indices as `u32`, in the machine's byte order. A dense matrix has every entry, so its values are its rows.
pub(super) fn write_matrix(path: &Path, matrix: &Matrix) -> Result<()> {
    let (rows, columns) = matrix.size();
    let whole_row: Vec<u32>;
    let (offsets, values, indices, repeats) = match matrix {
        Matrix::Sparse(sparse) => (sparse.proper_indptr().into_owned(), sparse.data(), sparse.indices(), 1),
        Matrix::Dense(dense) => {
            whole_row = (0..columns as u32).collect();
            ((0..=rows).map(|row| row * columns).collect(), dense.values(), &whole_row[..], rows)
        }
    };
    let head: Vec<u64> =
        [rows, columns, values.len()].iter().chain(&offsets).map(|&size| size as u64).collect();
    output::write(path, |out| {
        out.write_all(bytemuck::cast_slice(&head))?;
        out.write_all(bytemuck::cast_slice(values))?;
        (0..repeats).try_for_each(|_| out.write_all(bytemuck::cast_slice(indices)))
    })
}

/// Writes a sparse matrix in the coordinate form and a dense one as an array, with every digit of each `f64`.
pub(super) fn write_market(path: &Path, matrix: &Matrix) -> Result<()> {
    let (rows, columns) = matrix.size();
    output::write(path, |out| match matrix {
        Matrix::Sparse(sparse) => {
            writeln!(
                out,
                "%%MatrixMarket matrix coordinate real general\n{rows} {columns} {}",
                sparse.nnz()
            )?;
            sparse
                .iter()
                .try_for_each(|(value, (row, column))| writeln!(out, "{} {} {value:e}", row + 1, column + 1))
        }
        Matrix::Dense(dense) => {
            writeln!(out, "%%MatrixMarket matrix array real general\n{rows} {columns}")?;
            dense.transposed().values().iter().try_for_each(|value| writeln!(out, "{value:e}"))
        }
    })
}

fn read_array<T: Pod>(file: &mut File, length: usize) -> io::Result<Vec<T>> {
    let mut values = bytemuck::zeroed_vec(length);
    file.read_exact(bytemuck::cast_slice_mut(&mut values))?;
    Ok(values)
}

fn open_matrix(path: &Path) -> io::Result<(File, Shape)> {
    let mut file = File::open(path)?;
    let sizes = read_array::<u64>(&mut file, 3)?;
    Ok((file, Shape { rows: sizes[0] as usize, columns: sizes[1] as usize, entries: sizes[2] as usize }))
}

pub(crate) fn read_shape(path: &Path) -> Result<Shape> {
    Ok(open_matrix(path).map_err(|cause| Error::io(path, cause))?.1)
}

pub(super) fn read_matrix(path: &Path) -> Result<Matrix> {
    let read = || {
        let (mut file, shape @ Shape { rows, columns, entries }) = open_matrix(path)?;
        let offsets = read_array::<u64>(&mut file, rows + 1)?.into_iter().map(|at| at as usize).collect();
        let values = read_array(&mut file, entries)?;
        if shape.is_dense() {
            return Ok(Matrix::Dense(Dense::new(rows, columns, values)));
        }
        let sparse = Sparse::try_new((rows, columns), offsets, read_array(&mut file, entries)?, values);
        sparse.map(Matrix::Sparse).map_err(|fault| io::Error::other(fault.3))
    };
    read().map_err(|cause| Error::io(path, cause))
}

pub(super) fn write_values(path: &Path, values: &[f64]) -> Result<()> {
    output::write(path, |out| write_npy(out, &[values.len()], values))
}

/// Writes `u.npy`, `s.npy` and `v.npy`.
pub(super) fn write_factors(svd: &Svd, directory: &Path) -> Result<()> {
    for (name, vectors) in [("u.npy", Some(&svd.u)), ("v.npy", svd.v.as_ref())] {
        let Some(vectors) = vectors else { continue };
        output::write(&directory.join(name), |out| match vectors {
            Vectors::Single(dense) => write_dense(out, dense),
            Vectors::Double(dense) => write_dense(out, dense),
        })?;
    }
    write_values(&directory.join("s.npy"), &svd.values)
}

/// Reads the factor `name` that a solver wrote to `directory`, as `.npy` or else as `.mtx`.
pub(super) fn read_factor(directory: &Path, name: &str) -> Result<Dense<f64>> {
    let [npy, market] = ["npy", "mtx"].map(|extension| directory.join(name).with_extension(extension));
    if npy.exists() || !market.exists() {
        return read_dense(&npy);
    }
    Ok(match read_stored(&market)?.into() {
        Matrix::Dense(dense) => dense,
        Matrix::Sparse(sparse) => {
            Dense::from_fn(sparse.rows(), sparse.cols(), |i, j| *sparse.get(i, j).unwrap_or(&0.0))
        }
    })
}

/// Reads an `.npy` file of `f32` or `f64`, in either order. An array of one dimension is one column.
pub(super) fn read_dense(path: &Path) -> Result<Dense<f64>> {
    let read = || {
        let array = NpyFile::new(BufReader::with_capacity(1 << 18, File::open(path)?))?;
        let ((&[rows], columns) | (&[rows, _], columns)) = (array.shape(), array.shape().get(1).copied())
        else {
            return Err(io::Error::other("expected one or two dimensions"));
        };
        let (rows, columns, order) = (rows as usize, columns.unwrap_or(1) as usize, array.order());
        let values: Vec<f64> = match array.try_data::<f32>() {
            Ok(single) => single.map(|value| value.map(f64::from)).collect::<io::Result<_>>()?,
            Err(array) => array.into_vec()?,
        };
        Ok(match order {
            Order::C => Dense::new(rows, columns, values),
            Order::Fortran => Dense::new(columns, rows, values).transposed(),
        })
    };
    read().map_err(|cause| Error::io(path.file_name().unwrap_or_default(), cause))
}
