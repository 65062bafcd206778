//! Arrays that read alike from memory and from a file, of which only the pages in use are loaded.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use bytemuck::Pod;
use crosslsa_core::{Error, Result};
use crosslsa_space::container::{Container, Tensor};

use crate::Postings;

const PAGE_BYTES: usize = 1 << 14;

/// Fails unless what one part of an index says of another `holds`. Checksums do not show that.
#[inline]
pub fn ensure_fits(holds: bool) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::invalid("the index is damaged: its parts do not fit each other")) }
}

/// An array.
pub enum Column<T> {
    Memory(Vec<T>),
    /// Each page is read and checked when it is first needed, and then kept.
    Saved {
        file: Arc<Container>,
        bytes: Range<usize>,
        pages: Box<[OnceLock<Vec<T>>]>,
    },
}

impl<T: Pod> Column<T> {
    /// The values on a page.
    const PAGE: usize = PAGE_BYTES / size_of::<T>();

    pub fn open(file: &Arc<Container>, name: &str) -> Result<Self> {
        let (_, bytes) = file.locate(name)?;
        let pages = (0..(bytes.len() / size_of::<T>()).div_ceil(Self::PAGE)).map(|_| OnceLock::new());
        Ok(Self::Saved { file: Arc::clone(file), bytes, pages: pages.collect() })
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Memory(values) => values.len(),
            Self::Saved { bytes, .. } => bytes.len() / size_of::<T>(),
        }
    }

    #[inline]
    pub fn at(&self, index: usize) -> Result<T> {
        Ok(self.get(index..index + 1)?[0])
    }

    #[inline]
    pub fn get(&self, range: Range<usize>) -> Result<Cow<'_, [T]>> {
        ensure_fits(range.start <= range.end && range.end <= self.len())?;
        if range.is_empty() {
            return Ok(Cow::Borrowed(&[]));
        }
        let first = self.run(range.clone())?;
        if first.len() == range.len() {
            return Ok(first.into());
        }
        let mut values = Vec::with_capacity(range.len());
        while values.len() < range.len() {
            values.extend_from_slice(self.run(range.start + values.len()..range.end)?);
        }
        Ok(values.into())
    }

    /// As much of the start of `range` as lies in one piece.
    #[inline]
    fn run(&self, range: Range<usize>) -> Result<&[T]> {
        let pages = match self {
            Self::Memory(values) => return Ok(&values[range]),
            Self::Saved { pages, .. } => pages,
        };
        let number = range.start / Self::PAGE;
        let start = number * Self::PAGE;
        let page = match pages[number].get() {
            Some(page) => page,
            None => {
                let values = self.read(start..self.len().min(start + Self::PAGE))?;
                pages[number].get_or_init(|| values.into_owned())
            }
        };
        Ok(&page[range.start - start..page.len().min(range.end - start)])
    }

    /// As [`get`](Self::get), for values that are needed once: no page is kept.
    pub fn read(&self, range: Range<usize>) -> Result<Cow<'_, [T]>> {
        let Self::Saved { file, bytes, .. } = self else { return self.get(range) };
        ensure_fits(range.end <= self.len())?;
        let byte = |index: usize| bytes.start + index * size_of::<T>();
        Ok(file.read(byte(range.start)..byte(range.end), bytemuck::pod_collect_to_vec::<u8, T>)?.into())
    }

    pub fn tensor(&self, name: &str) -> Result<Tensor<'_>> {
        Ok(Tensor::opaque(name, self.read(0..self.len())?))
    }
}

/// A list of `T` for each index: [`Postings`] as they are saved.
pub struct Lists<T> {
    offsets: Column<u64>,
    values: Column<T>,
}

impl<T: Pod> Lists<T> {
    /// List `i` is `values[offsets[i]..offsets[i + 1]]`.
    pub fn new(offsets: impl IntoIterator<Item = usize>, values: Vec<T>) -> Self {
        let offsets = offsets.into_iter().map(|offset| offset as u64).collect();
        Self { offsets: Column::Memory(offsets), values: Column::Memory(values) }
    }

    pub fn open(file: &Arc<Container>, name: &str) -> Result<Self> {
        Ok(Self {
            offsets: Column::open(file, &format!("{name}.offsets"))?,
            values: Column::open(file, name)?,
        })
    }

    pub fn len(&self) -> usize {
        self.offsets.len().saturating_sub(1)
    }

    #[inline]
    pub fn get(&self, index: usize) -> Result<Cow<'_, [T]>> {
        self.first(index, usize::MAX)
    }

    /// The list at `index`, up to a length of `most`.
    #[inline]
    pub fn first(&self, index: usize, most: usize) -> Result<Cow<'_, [T]>> {
        let ends = self.offsets.get(index..index + 2)?;
        let start = ends[0] as usize;
        self.values.get(start..(ends[1] as usize).min(start.saturating_add(most)))
    }

    pub fn tensors(&self, name: &str) -> Result<[Tensor<'_>; 2]> {
        Ok([self.offsets.tensor(&format!("{name}.offsets"))?, self.values.tensor(name)?])
    }
}

impl<T: Pod + Send> From<Postings<T>> for Lists<T> {
    fn from(postings: Postings<T>) -> Self {
        let (offsets, values) = postings.into_parts();
        Self::new(offsets, values)
    }
}

/// Lists of UTF-8.
pub type Strings = Lists<u8>;

impl Strings {
    pub fn of<'a>(strings: impl Iterator<Item = &'a str>) -> Self {
        let mut offsets = vec![0];
        let mut bytes = Vec::new();
        for string in strings {
            bytes.extend_from_slice(string.as_bytes());
            offsets.push(bytes.len());
        }
        Self::new(offsets, bytes)
    }

    pub fn string(&self, index: usize) -> Result<Cow<'_, str>> {
        Ok(match self.get(index)? {
            Cow::Borrowed(bytes) => String::from_utf8_lossy(bytes),
            Cow::Owned(bytes) => String::from_utf8_lossy(&bytes).into_owned().into(),
        })
    }

    /// The first index whose string is not before `string`. They must be sorted.
    pub fn place(&self, string: &str) -> Result<usize> {
        let mut range = 0..self.len();
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            if *self.get(middle)? < *string.as_bytes() {
                range.start = middle + 1
            } else {
                range.end = middle
            }
        }
        Ok(range.start)
    }

    /// The index of `string`. They must be sorted.
    pub fn find(&self, string: &str) -> Result<Option<usize>> {
        let place = self.place(string)?;
        Ok((place < self.len() && *self.get(place)? == *string.as_bytes()).then_some(place))
    }
}
