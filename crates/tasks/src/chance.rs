//! How many texts of two collections are each other's best match by chance. Pairing and mining share it.

/// The winners put down to luck before any are counted, over the root of the number of documents. Their number
/// varies by about 0.35 in that unit.
const LUCK: f64 = 1.0;

/// How many of `winners` are chance, going by their number alone.
///
/// Of n and m documents, let t on each side be translations. Any other source and target win together if theirs
/// is the best of the n + m scores in its row and column, which makes (n − t)(m − t) / (n + m) chance winners.
/// All winners then number (t² + nm) / (n + m), and that gives t.
pub fn chance_winners(winners: usize, sizes: [usize; 2]) -> f32 {
    let [n, m] = sizes.map(|size| size as f64);
    let sure = winners as f64 - LUCK * n.min(m).sqrt();
    match sure * (n + m) - n * m {
        ..=0.0 => winners as f32,
        square => ((n - square.sqrt()) * (m - square.sqrt()) / (n + m)) as f32,
    }
}
