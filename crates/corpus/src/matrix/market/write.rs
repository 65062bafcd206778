//! Writing a matrix.

use std::io::{self, Write};

use crosslsa_core::SparseView;

use super::BANNER;
use crate::blocks;

/// Writes `matrix` as `coordinate real general`, each value in the fewest digits that give it back.
pub fn write_market(out: &mut dyn Write, matrix: SparseView<f32>) -> io::Result<()> {
    writeln!(out, "{BANNER}\n{} {} {}", matrix.rows(), matrix.cols(), matrix.nnz())?;
    blocks::write(out, (matrix.outer_dims(), matrix.nnz()), |outer, text| {
        let (mut whole, mut real) = (itoa::Buffer::new(), zmij::Buffer::new());
        for (inner, &value) in matrix.outer_view(outer).iter().flat_map(|lane| lane.iter()) {
            for index in if matrix.is_csr() { [outer, inner] } else { [inner, outer] } {
                text.extend_from_slice(whole.format(index + 1).as_bytes());
                text.push(b' ');
            }
            let digits = real.format(value).as_bytes();
            text.extend_from_slice(digits.strip_suffix(b".0").unwrap_or(digits));
            text.push(b'\n');
        }
        Ok(())
    })
}
