//! Matrix files.

use crosslsa_core::Sparse;
use crosslsa_corpus::matrix;

use crate::folder::{Folder, assert_has};

pub fn read(content: impl AsRef<[u8]>) -> Result<Sparse<f64>, String> {
    let folder = Folder::new();
    matrix::read(&folder.write("m", content)).map_err(|error| folder.local(&error))
}

pub fn rows(matrix: &Sparse<f64>) -> Vec<Vec<f64>> {
    let row = |row| (0..matrix.cols()).map(|column| matrix.get(row, column).map_or(0.0, |&v| v)).collect();
    (0..matrix.rows()).map(row).collect()
}

pub fn market(rest: &str) -> String {
    format!("%%MatrixMarket matrix {}\n", rest.replace('/', "\n"))
}

#[test]
fn every_real_variant_is_read() {
    for (text, expected) in [
        ("coordinate real general/2 2 2/2 1 -1.5e0/1 2 +.5D1", [[0.0, 5.0], [-1.5, 0.0]]),
        ("coordinate integer general/2 2 4/1 1 2/2 2 1/1 1 5/2 1 3", [[7.0, 0.0], [3.0, 1.0]]),
        ("coordinate pattern general/2 2 1/2 1", [[0.0, 0.0], [1.0, 0.0]]),
        ("coordinate float general/2 2 1/2 1 0.5", [[0.0, 0.0], [0.5, 0.0]]),
        ("coordinate real symmetric/2 2 2/1 1 4/2 1 3", [[4.0, 3.0], [3.0, 0.0]]),
        ("coordinate real symmetric/2 2 1/1 2 3", [[0.0, 3.0], [3.0, 0.0]]),
        ("coordinate real skew-symmetric/2 2 1/2 1 3", [[0.0, -3.0], [3.0, 0.0]]),
        ("array real general/2 2/1/2/0/4", [[1.0, 0.0], [2.0, 4.0]]),
        ("array integer symmetric/2 2/1/2/3", [[1.0, 2.0], [2.0, 3.0]]),
        ("array real skew-symmetric/2 2/7", [[0.0, -7.0], [7.0, 0.0]]),
    ] {
        assert_eq!(rows(&read(market(text)).unwrap()), expected, "{text}");
    }
}

#[test]
fn loose_spelling_is_read() {
    let text = "%MatrixMarket matrix coordinate REAL General\r\n% note\r\n\r\n  1 2 1\r\n\r\n% late\n 1\t2  3 \r\n\r\n";
    assert_eq!(rows(&read(text).unwrap()), [[0.0, 3.0]]);
}

#[test]
fn faults_name_their_line_and_cause() {
    for (text, fault) in [
        ("coordinate real general/2 2 2/1 1 1/2 2 NaN", "m, line 4: `2 2 NaN`: the value is NaN"),
        ("coordinate real general/2 2 1/1 1 1e999", "infinite"),
        ("coordinate real general/2 2 2/1 1 1e308/1 1 1e308", "overflow"),
        ("coordinate real general/2 2 1/0 1 1", "indices count from 1"),
        ("coordinate real general/2 2 1/1 3 1", "outside"),
        ("coordinate real general/2 2 1/1 1 1,5", "expected a row, a column and a number"),
        ("coordinate real general/2 2 1/1 1.5", "expected a row, a column and a number"),
        ("coordinate real general/2 2 2/1 1 1", "promises 2 entries, but there are only 1"),
        ("coordinate real general/2 2 1/1 1 1/2 2 1", "there are more"),
        ("coordinate real general/1 1 0.5/2 2 0.5", "line 2: expected the size line"),
        ("coordinate real general/1 1 2/2 2 3", "outside"),
        ("coordinate real general", "expected the size line"),
        ("coordinate complex general/1 1 1/1 1 1 0", "must be real"),
        ("coordinate real symmetric/2 3 0", "square"),
        ("coordinate real symmetric/2 2 2/1 2 1/2 1 1", "entries in both"),
        ("coordinate real general/9999999999 1 0", "limit"),
        ("array real general/4000000000 4000000000", "memory"),
    ] {
        assert_has(&read(market(text)).unwrap_err(), fault);
    }
    assert_has(&read("1 1 1\n").unwrap_err(), "%%MatrixMarket matrix coordinate real general");
}

#[test]
fn a_written_matrix_reads_back_from_many_blocks() {
    let values: Vec<f32> = (0..90_000).map(|n| (n as f32).sin() * 10f32.powi(n % 40 - 20)).collect();
    let columns = (0..90_000).map(|n| n % 300 * 2).collect();
    let written = Sparse::new((300, 600), (0..=300).map(|row| row * 300).collect(), columns, values);
    for stored in [written.clone(), written.to_csc()] {
        let mut text = Vec::new();
        matrix::write_market(&mut text, stored.view()).unwrap();
        assert!(read(&text).unwrap().map(|&value| value as f32) == written);
        text.extend(b"oops\n");
        assert_has(&read(text).unwrap_err(), "line 90003: `oops`");
    }
}

#[test]
fn npy_is_what_another_reader_expects() {
    let mut bytes = Vec::new();
    matrix::write_npy(&mut bytes, &[2, 1], &[1.5f32, -2.0]).unwrap();
    assert_eq!(bytes.len(), 128 + 8);
    let file = npyz::NpyFile::new(&bytes[..]).unwrap();
    assert_eq!(file.shape(), [2, 1]);
    assert_eq!(file.into_vec::<f32>().unwrap(), [1.5, -2.0]);
}

#[test]
fn an_array_keeps_its_positions_over_many_blocks() {
    let values: String = (0..200_000).map(|n| format!("{n}\n{}", ["", "% note\n", " \n"][n % 3])).collect();
    let matrix = read(market("array integer general/500 400") + &values).unwrap();
    assert_eq!(matrix.nnz(), 199_999);
    assert!(matrix.iter().all(|(&value, (row, column))| value == f64::from(column * 500 + row)));
}
