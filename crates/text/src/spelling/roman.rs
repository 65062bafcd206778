//! One alphabet for every script, in which names and numbers can be compared.

/// `character` in lower-case ASCII letters and digits: `shch` for `Щ`, `7` for `٧`, nothing for a comma.
pub fn romanise(character: char) -> impl Iterator<Item = u8> {
    let letters = any_ascii::any_ascii_char(character).bytes().filter(u8::is_ascii_alphanumeric);
    letters.map(|letter| letter.to_ascii_lowercase())
}

/// `word` with each character [romanised](romanise).
pub fn romanised(word: &str) -> String {
    word.chars().flat_map(romanise).map(char::from).collect()
}

/// Whether `character` is Chinese. It then has a meaning of its own, and sounds like many others.
#[inline]
pub fn is_han(character: char) -> bool {
    matches!(character, '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3ffff}')
}

/// The first four consonants of a romanised word, a byte each. Those that spelling systems confuse are merged.
/// Vowels go, since Arabic omits them and Japanese adds them. Under three consonants say too little.
pub fn sound(letters: &[u8]) -> Option<u32> {
    let consonants = letters.iter().filter_map(|&letter| match letter {
        b'c' | b'k' | b'q' | b's' | b'z' | b'x' => Some(b's'),
        b'f' | b'v' | b'w' => Some(b'f'),
        b'a' | b'e' | b'i' | b'o' | b'u' | b'y' | b'h' | b'j' => None,
        _ => Some(letter),
    });
    let append = |sound: u32, consonant| match sound >> 24 == 0 && sound as u8 != consonant {
        true => sound << 8 | u32::from(consonant),
        false => sound,
    };
    let sound = consonants.fold(0, append);
    (sound >> 16 != 0).then_some(sound)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_sound_alike_across_scripts() {
        let sound = |word: &str| sound(romanised(word).as_bytes());
        for (a, b) in [("Bazaroff", "Базаров"), ("London", "لندن"), ("Boston", "ボストン")] {
            assert!(sound(a).is_some() && sound(a) == sound(b), "{a} {b}");
        }
        assert_ne!(sound("Bazarov"), sound("Kirsanov"));
        assert_eq!(sound("sees"), None);
    }
}
