//! The fast path of `split`: words of common letters between ASCII separators, 64 bytes at a time.
//!
//! A loop over a word's letters mispredicts its end. Here the edges of words are the bits of a mask.

const WINDOW: usize = 64;

/// Whether `byte` can only be part of a letter or a digit, given that the bytes before it in its character
/// pass too. That covers ASCII, U+00C0 to U+02BF (Latin) and U+0400 to U+047F (Cyrillic).
#[inline(always)]
pub(crate) fn is_letter(byte: u8) -> bool {
    // `×` and `÷` stand among the Latin letters, and end in 0x97 and 0xb7.
    let continues = (byte & 0xc0 == 0x80) & (byte | 0x20 != 0xb7);
    let leads = (byte.wrapping_sub(0xc3) < 8) | (byte & 0xfe == 0xd0);
    byte.is_ascii_alphanumeric() | leads | continues
}

/// Whether `byte` ends a word, whatever stands around it.
#[inline(always)]
fn is_separator(byte: u8) -> bool {
    byte.is_ascii() & !byte.is_ascii_alphanumeric() & (byte != b'\'') & (byte != b'-')
}

/// Visits the words from `at`, which is not inside one, until one needs the full rules. Returns where to
/// go on.
#[inline]
pub(crate) fn split(text: &str, mut at: usize, visit: &mut impl FnMut(&str)) -> usize {
    loop {
        let rest = &text.as_bytes()[at..];
        let window = rest.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [b' '; WINDOW];
            padded[..rest.len()].copy_from_slice(rest);
            padded
        });
        let (letters, separators) = (mask(&window, is_letter), mask(&window, is_separator));
        let others = !(letters | separators);
        let before_others = !others & others.wrapping_sub(1);
        let (mut starts, mut ends) = (letters & !(letters << 1), separators & (letters << 1) & before_others);
        while ends != 0 {
            visit(&text[at + starts.trailing_zeros() as usize..at + ends.trailing_zeros() as usize]);
            (starts, ends) = (starts & (starts - 1), ends & (ends - 1));
        }
        let done = rest.len().min((starts | others).trailing_zeros() as usize);
        at += done;
        if others != 0 || done == 0 || at == text.len() {
            return at;
        }
    }
}

/// A bit for each byte that passes `test`, the first byte's lowest.
#[inline(always)]
fn mask(window: &[u8; WINDOW], test: impl Fn(u8) -> bool) -> u64 {
    let mut flags = [0; WINDOW];
    flags.iter_mut().zip(window).for_each(|(flag, &byte)| *flag = u8::from(test(byte)));
    // The product gathers the low bits of eight bytes in its top byte.
    let gather = |&eight| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rev().fold(0, |mask, eight| mask << 8 | gather(eight))
}
