//! One matrix file, read by several threads that stand for processes.

use std::sync::{Barrier, Mutex};

use crosslsa_corpus::matrix::{self, Entry, Share, Team};

use crate::arrays::{npy, npz};
use crate::folder::{Folder, assert_has, gzip};
use crate::matrices::{market, read, rows};

/// What the threads post for each other.
struct Board {
    barrier: Barrier,
    sums: Mutex<[u64; 3]>,
    parcels: Mutex<Vec<Vec<Vec<Entry>>>>,
}

struct Member<'a>(Share, &'a Board);

impl Team for Member<'_> {
    fn share(&self) -> Share {
        self.0
    }

    fn sum(&self, counts: &mut [u64]) {
        self.1.sums.lock().unwrap().iter_mut().zip(&*counts).for_each(|(sum, count)| *sum += count);
        self.1.barrier.wait();
        counts.copy_from_slice(&*self.1.sums.lock().unwrap());
    }

    fn exchange(&self, parcels: Vec<Vec<Entry>>) -> Vec<Vec<Entry>> {
        self.1.parcels.lock().unwrap()[self.0.index] = parcels;
        self.1.barrier.wait();
        self.1.parcels.lock().unwrap().iter().map(|sent| sent[self.0.index].clone()).collect()
    }
}

type Rows = Vec<Vec<f64>>;

/// The share of each of `of` processes, and how many entries each has sent out.
fn read_together(content: &[u8], of: usize) -> (Vec<Result<Rows, String>>, Vec<usize>) {
    let folder = Folder::new();
    let path = folder.write("m", content);
    let board = Board { barrier: Barrier::new(of), sums: Mutex::default(), parcels: vec![vec![]; of].into() };
    let read = |index| {
        let part = matrix::read_share(&path, &Member(Share { index, of }, &board));
        part.map(|part| rows(&part.matrix)).map_err(|error| folder.local(&error))
    };
    let shares = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..of).map(|index| scope.spawn(move || read(index))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    (shares, board.parcels.into_inner().unwrap().iter().map(|sent| sent.concat().len()).collect())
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
