//! Word vectors in the text and binary formats of word2vec.

use std::collections::HashSet;
use std::io::{self, Write};

use crosslsa_core::Dense;

use crate::blocks;

/// Writes row i of `vectors` under `keys[i]`. The format has no escapes of its own, so white space,
/// control characters and `%` in a key are percent-encoded: `ice cream` becomes `ice%20cream`.
/// An empty or repeated key is refused before anything is written.
pub fn write(out: &mut dyn Write, keys: &[String], vectors: &Dense, binary: bool) -> io::Result<()> {
    let refuse = |cause: String| Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
    if keys.len() != vectors.rows() {
        return refuse(format!("there are {} keys for {} vectors", keys.len(), vectors.rows()));
    }
    let mut seen = HashSet::from([""]);
    if let Some(key) = keys.iter().find(|key| !seen.insert(key)) {
        return refuse(format!("the key `{key}` is empty or repeated"));
    }
    writeln!(out, "{} {}", vectors.rows(), vectors.columns())?;
    blocks::write(out, (keys.len(), vectors.values().len()), |row, line| {
        write_key(line, &keys[row])?;
        if binary {
            line.push(b' ');
            line.extend(vectors.row(row).iter().flat_map(|value| value.to_le_bytes()));
        } else {
            let mut digits = zmij::Buffer::new();
            for &value in vectors.row(row) {
                line.push(b' ');
                line.extend_from_slice(digits.format(value).as_bytes());
            }
        }
        line.write_all(b"\n")
    })
}

fn write_key(line: &mut Vec<u8>, key: &str) -> io::Result<()> {
    for c in key.chars() {
        if c.is_whitespace() || c.is_control() || c == '%' {
            c.encode_utf8(&mut [0; 4]).bytes().try_for_each(|byte| write!(line, "%{byte:02X}"))?;
        } else {
            write!(line, "{c}")?;
        }
    }
    Ok(())
}
