//! NumPy's `.npy`.

use std::io::{self, Chain, Cursor, Read, Write};
use std::path::Path;

use crosslsa_core::{Dense, Error, Real, Result, memory};
use npyz::{NpyFile, Order};

use super::entries::{self, Collector};
use super::{Part, Share, Stored};
use crate::source;

/// Far more than the header of a plain array needs.
const HEADER_BYTES: usize = 4096;

const BLOCK_VALUES: usize = 1 << 15;

/// Reads `share` of a dense array of two dimensions, without its zeros.
pub(super) fn read(path: &Path, bytes: impl Read, share: Share) -> Result<Part> {
    collect(path, open(path, bytes)?, share)
}

/// Reads an array of two dimensions in its own order, and as `f32` if that is its type.
pub(super) fn read_stored(path: &Path, bytes: impl Read) -> Result<Stored> {
    fn lanes<T: Real>(mut numbers: Numbers<impl Read>, (count, length): (usize, usize)) -> Result<Dense<T>> {
        let mut values = Vec::with_capacity(numbers.left);
        while let block @ [_, ..] = &numbers.next_block()?[..] {
            values.extend(block.iter().map(|&value| T::of(value)));
        }
        Ok(Dense::new(count, length, values))
    }
    let file = open(path, bytes)?;
    let ((rows, columns), by_rows) = layout(path, &file, Share::ALL)?;
    let single = file.dtype().descr().contains("f4");
    // One that is too large as it stands may be mostly zeros.
    if memory::ensure_fits(rows as f64 * columns as f64 * if single { 4.0 } else { 8.0 }, "", "").is_err() {
        return Ok(Stored::Sparse(collect(path, file, Share::ALL)?.matrix));
    }
    let (numbers, size) =
        (Numbers::new(path, file)?, if by_rows { (rows, columns) } else { (columns, rows) });
    match single {
        true => Stored::of(path, lanes::<f32>(numbers, size)?, by_rows),
        false => Stored::of(path, lanes::<f64>(numbers, size)?, by_rows),
    }
}

/// The rows and columns, and whether the values come row by row.
fn layout(path: &Path, file: &Opened<impl Read>, share: Share) -> Result<((usize, usize), bool)> {
    let &[rows, columns] = file.shape() else {
        return Err(Error::in_file(path, format!("a matrix has 2 dimensions, not {}", file.shape().len())));
    };
    let shape = (rows as usize, columns as usize);
    entries::ensure_fits(path, shape, 0.0, share)?;
    Ok((shape, file.order() == Order::C))
}

fn collect(path: &Path, file: Opened<impl Read>, share: Share) -> Result<Part> {
    let (shape, by_rows) = layout(path, &file, share)?;
    let (mut values, length) = (Numbers::new(path, file)?, if by_rows { shape.1 } else { shape.0 });
    let mut collector = Collector::new(path, shape, 0, share);
    let (mut lane, mut index) = (0, 0);
    let mut allowed = 0;
    while let block @ [_, ..] = &values.next_block()?[..] {
        for &value in block {
            if value != 0.0 {
                collector.add(if by_rows { (lane, index) } else { (index, lane) }, value)?;
            }
            index += 1;
            if index == length {
                (lane, index) = (lane + 1, 0);
            }
        }
        // How many entries are not zero is not declared, so ask again as they grow.
        if collector.count() > allowed {
            entries::ensure_fits(path, shape, (collector.count() * share.of) as f64, share)?;
            allowed = collector.count() * 3 / 2;
        }
    }
    collector.finish()
}

/// An array whose header has been read.
pub(super) type Opened<R> = NpyFile<Rewound<R>>;

type Rewound<R> = Chain<Cursor<Vec<u8>>, R>;

/// Parses a header, once it is known to be short and flat: the parser bounds neither.
pub(super) fn open<R: Read>(path: &Path, mut bytes: R) -> Result<Opened<R>> {
    let failed = |cause| source::failure(path, cause);
    let mut head = Vec::new();
    bytes.by_ref().take(HEADER_BYTES as u64).read_to_end(&mut head).map_err(failed)?;
    let header = match head.get(6..) {
        Some(&[1, _, a, b, ref rest @ ..]) => rest.get(..u16::from_le_bytes([a, b]).into()),
        Some(&[_, _, a, b, 0, 0, ref rest @ ..]) => rest.get(..u16::from_le_bytes([a, b]).into()),
        _ => None,
    };
    if header.is_none_or(|header| header.iter().filter(|byte| b"([{".contains(byte)).count() > 2) {
        return Err(Error::in_file(path, "this is not the header of a plain array of numbers"));
    }
    NpyFile::new(Cursor::new(head).chain(bytes)).map_err(failed)
}

/// Reads the little-endian numbers of one type.
type Widen = fn(&[u8]) -> Vec<f64>;

/// The values of an array of any real type, a block at a time.
pub(super) struct Numbers<'a, R> {
    path: &'a Path,
    reader: Rewound<R>,
    /// How many are still to come.
    pub left: usize,
    size: usize,
    big_endian: bool,
    widen: Widen,
    bytes: Vec<u8>,
}

impl<'a, R: Read> Numbers<'a, R> {
    pub fn new(path: &'a Path, file: Opened<R>) -> Result<Self> {
        let description = file.dtype().descr();
        let (kind, big_endian) = (description.replace(['\'', '<', '>', '|'], ""), description.contains('>'));
        macro_rules! widen {
            ($($code:pat => $type:ty),*) => {
                match &*kind {
                    $($code => (size_of::<$type>(), |bytes| {
                        bytes.as_chunks().0.iter().map(|&one| <$type>::from_le_bytes(one) as f64).collect()
                    }),)*
                    _ => return Err(Error::in_file(path, format!("the type {kind} is not read; save it as float64"))),
                }
            };
        }
        let (size, widen): (usize, Widen) = widen!(
            "f4" => f32, "f8" => f64, "i1" => i8, "i2" => i16, "i4" => i32, "i8" => i64,
            "u1" | "b1" => u8, "u2" => u16, "u4" => u32, "u8" => u64
        );
        let (left, reader) = (file.len() as usize, file.into_inner());
        Ok(Self { path, reader, left, size, big_endian, widen, bytes: Vec::new() })
    }

    /// The next values, of which there are none at the end. Arrays of one length have the same blocks.
    pub fn next_block(&mut self) -> Result<Vec<f64>> {
        let count = self.left.min(BLOCK_VALUES);
        self.left -= count;
        self.bytes.resize(self.size * count, 0);
        // An archive tests its checksum when it is read past the end.
        let read = if count > 0 {
            self.reader.read_exact(&mut self.bytes)
        } else {
            self.reader.read(&mut [0]).map(drop)
        };
        read.map_err(|cause| match cause.kind() {
            io::ErrorKind::UnexpectedEof => Error::in_file(self.path, "the array is cut short"),
            _ => source::failure(self.path, cause),
        })?;
        if self.big_endian {
            self.bytes.chunks_exact_mut(self.size).for_each(<[u8]>::reverse);
        }
        Ok((self.widen)(&self.bytes))
    }
}

/// Writes `values` as a C-ordered `.npy` array of `shape`, in one piece.
pub fn write_npy<T: Real>(out: &mut dyn Write, shape: &[usize], values: &[T]) -> io::Result<()> {
    if shape.iter().product::<usize>() != values.len() {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, "the values do not fill the shape"));
    }
    write_npy_header::<T>(out, shape)?;
    out.write_all(bytemuck::cast_slice(values))
}

/// Writes `dense` as a C-ordered `.npy` array of two dimensions.
pub fn write_dense<T: Real>(out: &mut dyn Write, dense: &Dense<T>) -> io::Result<()> {
    write_npy(out, &[dense.rows(), dense.columns()], dense.values())
}

/// Begins a C-ordered `.npy` array of `shape`. The bytes of its values must follow.
pub fn write_npy_header<T: Real>(out: &mut dyn Write, shape: &[usize]) -> io::Result<()> {
    let order = if cfg!(target_endian = "little") { '<' } else { '>' };
    let shape: String = shape.iter().map(|length| format!("{length},")).collect();
    let size = size_of::<T>();
    let header = format!("{{'descr': '{order}f{size}', 'fortran_order': False, 'shape': ({shape}), }}");
    // The magic, version and length take 10 bytes; the data starts at a multiple of 64.
    let width = (10 + header.len() + 1).next_multiple_of(64) - 11;
    out.write_all(b"\x93NUMPY\x01\x00")?;
    out.write_all(&(width as u16 + 1).to_le_bytes())?;
    writeln!(out, "{header:width$}")
}
