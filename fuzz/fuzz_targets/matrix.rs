//! Any bytes give an error, or a well-formed matrix of finite values.
#![no_main]

use crosslsa::files::matrix;
use crosslsa_fuzz::source;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // An empty matrix of some millions of rows is valid, and only slow.
    let length = |digits: &[u8]| digits.iter().skip_while(|&&digit| digit == b'0').count();
    if bytes.split(|byte| !byte.is_ascii_digit()).any(|digits| (7..=10).contains(&length(digits))) {
        return;
    }
    let source = source("fuzz", bytes);
    if let Ok(matrix) = matrix::read_from(source) {
        matrix.check_compressed_structure().unwrap();
        assert!(matrix.data().iter().all(|value| value.is_finite()));
    }
});
