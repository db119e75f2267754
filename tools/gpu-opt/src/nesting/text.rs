//! The depth of MLIR text, in one pass over its bytes.
//!
//! Each bracket is a level. So is each operator of an affine expression, which becomes a tree
//! without brackets. An alias counts as the levels of what it stands for.

use super::LIMIT;
use rustc_hash::FxHashMap;

/// The inside of a pair of brackets, or of the file.
#[derive(Default)]
struct Group {
    opener: u8,
    /// The height of the tallest comma-separated item so far.
    tallest: usize,
    /// The height of the tallest part of the current item, and the operators that join its parts.
    part: usize,
    operators: usize,
}

impl Group {
    /// The brackets stand for the first operator, so printing `a * b * c` as `(a * b) * c` adds nothing.
    fn item(&self) -> usize {
        self.part + self.operators.saturating_sub(1)
    }

    fn end_item(&mut self) -> usize {
        self.tallest = self.tallest.max(self.item());
        (self.part, self.operators) = (0, 0);
        self.tallest
    }
}

#[derive(Default)]
struct Scanner<'a> {
    group: Group,
    enclosing: Vec<Group>,
    aliases: FxHashMap<&'a [u8], usize>,
    /// The alias whose definition is being read, and the offset at which its value starts.
    defining: Option<(&'a [u8], usize)>,
}

/// The depth of `text`, or else the offset at which it passes the limit.
pub fn depth(text: &[u8]) -> Result<usize, usize> {
    let mut scanner = Scanner::default();
    let (mut offset, mut deepest) = (0, 0);
    while offset < text.len() {
        let end = scanner.token(text, offset);
        deepest = deepest.max(scanner.enclosing.len() + scanner.group.item());
        if deepest > LIMIT {
            return Err(offset);
        }
        offset = end;
    }
    Ok(deepest)
}

impl<'a> Scanner<'a> {
    /// Reads the token at `start`, and answers where it ends.
    fn token(&mut self, text: &'a [u8], start: usize) -> usize {
        let next = start + 1;
        match (text[start], text.get(next)) {
            (b'"', _) => return end_of_string(text, next),
            (b'/', Some(b'/')) => return skip(text, next, |byte| !is_line_end(byte)),
            (b'-', Some(b'>')) | (b'<', Some(b'=')) => return next + 1,
            (b'%' | b'^', _) => return skip(text, next, is_in_name),
            (b'#' | b'!', _) => return self.alias(text, start),
            (byte, _) if byte.is_ascii_alphabetic() => {
                let end = skip(text, next, |byte| byte != b'-' && is_in_name(byte));
                if matches!(&text[start..end], b"floordiv" | b"ceildiv" | b"mod") {
                    self.operator();
                }
                return end;
            }
            (b'+' | b'-' | b'*', _) => self.operator(),
            (b',', _) if !self.enclosing.is_empty() => drop(self.group.end_item()),
            (opener @ (b'(' | b'[' | b'{' | b'<'), _) => {
                let inner = Group { opener, ..Group::default() };
                self.enclosing.push(std::mem::replace(&mut self.group, inner));
            }
            (b'>', _) if self.group.opener == b'<' => self.close(),
            (b')' | b']' | b'}', _) => {
                // An op's own syntax may use `<` as something other than a bracket.
                while self.group.opener == b'<' {
                    self.close();
                }
                self.close();
            }
            (b'\n' | b'\r', _) if self.enclosing.is_empty() => self.end_definition(start),
            _ => {}
        }
        next
    }

    fn operator(&mut self) {
        // Between ops, a sign belongs to a number.
        if !matches!(self.group.opener, 0 | b'{') {
            self.group.operators += 1;
        }
    }

    fn close(&mut self) {
        let Some(outer) = self.enclosing.pop() else { return };
        let height = std::mem::replace(&mut self.group, outer).end_item() + 1;
        self.group.part = self.group.part.max(height);
    }

    fn alias(&mut self, text: &'a [u8], start: usize) -> usize {
        let end = skip(text, start + 1, is_in_name);
        let name = &text[start..end];
        if self.enclosing.is_empty() {
            let equals = skip_blanks(text, end);
            if text.get(equals) == Some(&b'=') {
                self.end_definition(start);
                self.group.end_item();
                self.defining = Some((name, skip_blanks(text, equals + 1)));
                return equals;
            }
        }
        // Outside brackets it can still be a part, as in `!a = () -> !b`.
        let bare = usize::from(self.enclosing.is_empty());
        let height = self.aliases.get(name).map_or(0, |height| height + bare);
        self.group.part = self.group.part.max(height);
        end
    }

    fn end_definition(&mut self, offset: usize) {
        if let Some((name, _)) = self.defining.take_if(|(_, value)| *value < offset) {
            self.aliases.insert(name, self.group.part);
        }
    }
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.' | b'-')
}

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

fn skip(text: &[u8], start: usize, keep_going: impl Fn(u8) -> bool) -> usize {
    text[start..].iter().position(|&byte| !keep_going(byte)).map_or(text.len(), |n| start + n)
}

fn skip_blanks(text: &[u8], mut offset: usize) -> usize {
    loop {
        offset = skip(text, offset, |byte| byte.is_ascii_whitespace());
        if !text[offset..].starts_with(b"//") {
            return offset;
        }
        offset = skip(text, offset, |byte| !is_line_end(byte));
    }
}

fn end_of_string(text: &[u8], mut offset: usize) -> usize {
    loop {
        offset = skip(text, offset, |byte| !matches!(byte, b'"' | b'\\' | b'\n'));
        if text.get(offset) != Some(&b'\\') {
            return offset + 1;
        }
        offset = text.len().min(offset + 2);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_levels() {
        for (text, levels) in [
            ("", 0),
            ("{ { } { } }", 2),
            ("tuple<tuple<i1>, () -> i1>", 2),
            (r#"{ "{{\"{{" // ((((("#, 1),
            ("{ a -1 b -2 c -3 }", 1),
            ("[-1, -2, -3]", 1),
            ("((a + b) floordiv 2 - c)", 3),
            ("(a <= 0, b <= 0, c >= 0)", 1),
            ("{ a < b } { a < b }", 2),
            ("#a = [[]]\n#b = // note\n  [#a]\n{ #b }", 4),
            ("#a = [[]] #b = [#a] #c = [#b]", 4),
            ("!a = () -> i1\n!b = () -> !a\n!c = () -> !b", 3),
            ("#a = 1\n{{{ #a }}}\n#b = 2\n{{{ #a #b }}}", 3),
            (")))) [ \"\\", 1),
        ] {
            assert_eq!(depth(text.as_bytes()), Ok(levels), "{text}");
        }
    }

    #[test]
    fn stops_at_the_first_level_too_many() {
        assert_eq!(depth(&[b'['; LIMIT]), Ok(LIMIT));
        assert_eq!(depth(&[b'['; 2 * LIMIT]), Err(LIMIT));
    }
}
