//! Writing a matrix.

use std::io::{self, Write};

use crosslsa_core::SparseView;

use super::BANNER;
use crate::blocks;

/// Writes `matrix` as `coordinate real general`, each value in the fewest digits that give it back.
pub fn write_market(out: &mut dyn Write, matrix: SparseView<f32>) -> io::Result<()> {
    writeln!(out, "{BANNER}\n{} {} {}", matrix.rows(), matrix.cols(), matrix.nnz())?;
    blocks::write(out, (matrix.outer_dims(), matrix.nnz()), |outer, text| {
        for (inner, value) in matrix.outer_view(outer).iter().flat_map(|lane| lane.iter()) {
            let (row, column) = if matrix.is_csr() { (outer, inner) } else { (inner, outer) };
            writeln!(text, "{} {} {value}", row + 1, column + 1)?;
        }
        Ok(())
    })
}
