//! The rule in `Plural-Forms: nplurals=2; plural=n != 1;`, which is an expression of C in `n`.

/// The binary operators, from the loosest to the tightest. One that starts another comes after it.
const LEVELS: [&[&str]; 6] =
    [&["||"], &["&&"], &["==", "!="], &["<=", ">=", "<", ">"], &["+", "-"], &["*", "/", "%"]];

/// Over twice the length of the longest rule in use. It bounds the depth of the parser.
const LONGEST: usize = 1000;

/// The index of the form that `rule` gives to the count `n`.
pub(super) fn form(rule: &str, n: u64) -> Option<usize> {
    let rule: String = rule.split_whitespace().collect();
    let rest = rule.split(';').find_map(|part| part.strip_prefix("plural="))?;
    if rest.len() > LONGEST {
        return None;
    }
    let mut parser = Parser { rest, n };
    let value = parser.conditional()?;
    if parser.rest.is_empty() { value.try_into().ok() } else { None }
}

/// Evaluates as it parses.
struct Parser<'a> {
    rest: &'a str,
    n: u64,
}

impl Parser<'_> {
    fn eat(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(token) else { return false };
        self.rest = rest;
        true
    }

    fn conditional(&mut self) -> Option<u64> {
        let condition = self.binary(0)?;
        if !self.eat("?") {
            return Some(condition);
        }
        let then = self.conditional()?;
        let otherwise = if self.eat(":") { self.conditional()? } else { return None };
        Some(if condition != 0 { then } else { otherwise })
    }

    fn binary(&mut self, level: usize) -> Option<u64> {
        let Some(operators) = LEVELS.get(level) else { return self.operand() };
        let mut left = self.binary(level + 1)?;
        while let Some(&operator) = operators.iter().find(|operator| self.eat(operator)) {
            let right = self.binary(level + 1)?;
            left = match operator {
                "||" => (left != 0 || right != 0).into(),
                "&&" => (left != 0 && right != 0).into(),
                "==" => (left == right).into(),
                "!=" => (left != right).into(),
                "<=" => (left <= right).into(),
                ">=" => (left >= right).into(),
                "<" => (left < right).into(),
                ">" => (left > right).into(),
                "+" => left.wrapping_add(right),
                "-" => left.wrapping_sub(right),
                "*" => left.wrapping_mul(right),
                "/" => left.checked_div(right)?,
                _ => left.checked_rem(right)?,
            };
        }
        Some(left)
    }

    fn operand(&mut self) -> Option<u64> {
        if self.eat("n") {
            Some(self.n)
        } else if self.eat("!") {
            Some((self.operand()? == 0).into())
        } else if self.eat("(") {
            let value = self.conditional()?;
            self.eat(")").then_some(value)
        } else {
            let (digits, rest) = self.rest.split_at(self.rest.bytes().take_while(u8::is_ascii_digit).count());
            self.rest = rest;
            digits.parse().ok()
        }
    }
}
