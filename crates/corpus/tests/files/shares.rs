//! One matrix file, read by several threads that stand for processes.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crosslsa_core::{Team, on_threads};
use crosslsa_corpus::matrix;

use crate::arrays::{npy, npz};
use crate::folder::{Folder, assert_has, gzip};
use crate::matrices::{market, read, rows};

/// Keeps the bytes of its last exchange, which is that of the entries.
struct Counting(Arc<dyn Team>, AtomicUsize);

impl Team for Counting {
    fn index(&self) -> usize {
        self.0.index()
    }

    fn size(&self) -> usize {
        self.0.size()
    }

    fn sum(&self, values: &mut [f64]) {
        self.0.sum(values);
    }

    fn exchange(&self, sent: &[&[u8]], received: &mut [&mut [u8]]) {
        self.1.store(sent.concat().len(), Relaxed);
        self.0.exchange(sent, received);
    }
}

type Rows = Vec<Vec<f64>>;

/// The share of each of `of` processes, and how many entries each has sent out.
fn read_together(content: &[u8], of: usize) -> (Vec<Result<Rows, String>>, Vec<usize>) {
    let folder = Folder::new();
    let path = folder.write("m", content);
    let read = |team| {
        let team = Counting(team, AtomicUsize::new(0));
        let part = matrix::read_share(&path, &team).map_err(|error| folder.local(&error));
        (part.map(|part| rows(&part.matrix)), team.1.into_inner() / 16)
    };
    on_threads(of, read).into_iter().unzip()
}

#[test]
fn a_share_is_every_nth_line_of_the_long_side_in_any_format() {
    let tall = market("coordinate real general/% note//5 2 5/5 2 1/1 1 2.25/% late/2 2 3/5 2 4/4 1 -5");
    let files = [
        tall.clone().into_bytes(),
        tall.trim_end().into(),
        format!("\u{feff}{}", tall.replace('\n', "\r\n")).into(),
        tall.replace('\n', "\r").into(),
        format!("\u{feff}{tall}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        gzip(&tall),
        market("coordinate pattern general/2 4 2/1 4/2 1").into(),
        market("coordinate real skew-symmetric/3 3 2/2 1 3/3 2 4").into(),
        market("coordinate real general/3 3 0").into(),
        market("array real symmetric/3 3/1/2/3/4/0/6").into(),
        npy("|u1", "True", "2, 3", &[1, 0, 3, 4, 5, 6]),
        npz("csc", [("indptr", &[0, 1, 1, 3]), ("indices", &[0, 1, 1])]),
        npz("coo", [("row", &[0, 1, 1]), ("col", &[0, 2, 1])]),
    ];
    // With 40 processes, a cut falls on nearly every byte.
    for (file, of) in files.iter().flat_map(|file| [2, 3, 40].map(|of| (file, of))) {
        let whole = rows(&read(file).unwrap());
        for (index, share) in read_together(file, of).0.into_iter().enumerate() {
            let expected: Rows = if whole[0].len() > whole.len() {
                whole.iter().map(|row| row.iter().copied().skip(index).step_by(of).collect()).collect()
            } else {
                whole.iter().skip(index).step_by(of).cloned().collect()
            };
            assert_eq!(share.unwrap(), expected, "{index} of {of}: {}", String::from_utf8_lossy(file));
        }
    }
}

#[test]
fn each_process_parses_only_its_stretch() {
    let file = market(&format!("coordinate real general/9 9 900{}", "/1 1 1".repeat(900)));
    assert_eq!(read_together(file.as_bytes(), 3).1, [300; 3]);
}

#[test]
fn a_fault_is_told_as_one_process_would_tell_it() {
    for (text, fault) in [
        ("coordinate real general/2 2 3/1 1 1/2 2 1", "there are only 2"),
        ("coordinate real general/2 2 1/1 1 1/2 2 1", "there are more"),
        ("coordinate real symmetric/2 2 2/1 2 1/2 1 1", "entries in both"),
        ("coordinate real general/2 2 2/1 1 x/2 2 y", "m, line 3: `1 1 x`"),
    ] {
        for share in read_together(market(text).as_bytes(), 2).0 {
            assert_has(&share.unwrap_err(), fault);
        }
    }
}
