//! Writing a matrix in the format that its name says.

use std::io::{self, Write};

use crosslsa_core::SparseView;
use npyz::{AutoSerialize, DType, WriteOptions, WriterBuilder};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{write_market, write_npy_header};

/// Writes `matrix` for the [`extension`](crate::source::extension) of a file: `npz` as
/// `scipy.sparse.save_npz` does, `npy` as a dense array, and any other as Matrix Market.
pub fn write_matrix(out: &mut dyn Write, matrix: SparseView<f32>, extension: &str) -> io::Result<()> {
    match extension {
        "npz" => write_npz(out, matrix),
        "npy" if matrix.is_csr() => write_rows(out, matrix),
        "npy" => write_rows(out, matrix.to_csr().view()),
        _ => write_market(out, matrix),
    }
}

/// Only one row is dense at a time.
fn write_rows(out: &mut dyn Write, matrix: SparseView<f32>) -> io::Result<()> {
    write_npy_header::<f32>(out, &[matrix.rows(), matrix.cols()])?;
    let mut dense = vec![0.0f32; matrix.cols()];
    for row in matrix.outer_iterator() {
        dense.fill(0.0);
        row.iter().for_each(|(column, &value)| dense[column] = value);
        out.write_all(bytemuck::cast_slice(&dense))?;
    }
    Ok(())
}

fn write_npz(out: &mut dyn Write, matrix: SparseView<f32>) -> io::Result<()> {
    // Built in memory, since an archive's headers are filled in afterwards and `out` may be a pipe.
    let mut archive = ZipWriter::new(io::Cursor::new(Vec::new()));
    let mut add = |name: &str, array: Vec<u8>| {
        let options = SimpleFileOptions::default().large_file(array.len() > i32::MAX as usize);
        archive.start_file(format!("{name}.npy"), options)?;
        archive.write_all(&array)
    };
    add("format", format_name(if matrix.is_csr() { b"csr" } else { b"csc" })?)?;
    add("shape", vector([matrix.rows() as i64, matrix.cols() as i64].into_iter())?)?;
    add("indptr", vector(matrix.proper_indptr().iter().map(|&offset| offset as i64))?)?;
    // SciPy narrows the indices to 32 bits where they fit.
    add("indices", vector(matrix.indices().iter().map(|&index| i64::from(index)))?)?;
    add("data", vector(matrix.data().iter().copied())?)?;
    out.write_all(archive.finish()?.get_ref())
}

fn vector<T: AutoSerialize>(values: impl ExactSizeIterator<Item = T>) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let options = WriteOptions::<T>::new().default_dtype().shape(&[values.len() as u64]);
    let mut array = options.writer(&mut bytes).begin_nd()?;
    array.extend(values)?;
    array.finish()?;
    Ok(bytes)
}

fn format_name(name: &[u8; 3]) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let three_bytes = DType::Plain("|S3".parse().expect("the type is well formed"));
    let mut array =
        WriteOptions::<[u8]>::new().dtype(three_bytes).shape(&[]).writer(&mut bytes).begin_nd()?;
    array.push(name)?;
    array.finish()?;
    Ok(bytes)
}
