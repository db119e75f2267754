//! Parses `pattern if guards => result` into untyped trees.

use crate::{Result, fail, vocabulary};
use proc_macro2::{Delimiter, Span, TokenTree};

#[derive(Clone)]
pub struct Tree {
    pub span: Span,
    pub node: Node,
}

#[derive(Clone)]
pub enum Node {
    Name(String),
    Number(i64),
    /// A call or an operator. Each entry of its flags is a list of names joined by `&`.
    Call {
        name: String,
        flags: Vec<Vec<String>>,
        arguments: Vec<Tree>,
    },
    /// `name @ tree`.
    Bind(String, Box<Tree>),
    /// `let name = tree`.
    Let(String, Box<Tree>),
    /// `tree as type`.
    As(Box<Tree>, String),
}

impl Tree {
    pub fn call(span: Span, name: &str, arguments: Vec<Tree>) -> Self {
        Self { span, node: Node::Call { name: name.to_owned(), flags: Vec::new(), arguments } }
    }

    /// The name and arguments of a call.
    pub fn as_call(&self) -> Option<(&str, &[Tree])> {
        let Node::Call { name, arguments, .. } = &self.node else { return None };
        Some((name, arguments))
    }

    pub fn name(&self) -> Result<&str> {
        match &self.node {
            Node::Name(name) => Ok(name),
            _ => fail(self.span, "expected a name"),
        }
    }
}

pub struct Identity {
    pub pattern: Tree,
    pub guard: Option<Tree>,
    pub result: Tree,
}

/// Each operator with its precedence and the function that it stands for, longer ones first.
const OPERATORS: [(&str, u8, &str); 15] = [
    ("||", 1, "either"),
    ("&&", 2, "both"),
    ("<<", SHIFT, "shl"),
    ("==", COMPARISON, "eq"),
    ("!=", COMPARISON, "ne"),
    ("<=", COMPARISON, "<="),
    (">=", COMPARISON, ">="),
    ("<", COMPARISON, "<"),
    (">", COMPARISON, ">"),
    ("|", 4, "or"),
    ("^", 5, "xor"),
    ("&", 6, "and"),
    ("+", 8, "add"),
    ("-", 8, "sub"),
    ("*", 9, "mul"),
];
const COMPARISON: u8 = 3;
/// The precedence of `<<`, and of any op that is named between its operands.
const SHIFT: u8 = 7;

pub fn is_punct(token: &TokenTree, symbol: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == symbol)
}

/// The non-empty runs of tokens between separators.
pub fn split(tokens: &[TokenTree], separator: char) -> Vec<Vec<TokenTree>> {
    let runs = tokens.split(|token| is_punct(token, separator));
    runs.filter(|run| !run.is_empty()).map(<[_]>::to_vec).collect()
}

pub struct Parser {
    tokens: Vec<TokenTree>,
    position: usize,
    /// Where to report a missing token.
    end: Span,
}

/// Single tokens.
impl Parser {
    pub fn new(tokens: impl IntoIterator<Item = TokenTree>, end: Span) -> Self {
        Self { tokens: tokens.into_iter().collect(), position: 0, end }
    }

    pub fn is_done(&self) -> bool {
        self.position == self.tokens.len()
    }

    pub fn span(&self) -> Span {
        self.tokens.get(self.position).map_or(self.end, TokenTree::span)
    }

    pub fn rest(self) -> Vec<TokenTree> {
        self.tokens[self.position..].to_vec()
    }

    /// How many tokens spell `text`, if the next ones do.
    fn peek(&self, text: &str) -> Option<usize> {
        let rest = &self.tokens[self.position..];
        if matches!(rest.first()?, TokenTree::Ident(name) if name == text) {
            return Some(1);
        }
        let symbols = rest.get(..text.len())?.iter().zip(text.chars());
        symbols.into_iter().all(|(token, symbol)| is_punct(token, symbol)).then_some(text.len())
    }

    pub fn eat(&mut self, text: &str) -> bool {
        self.peek(text).inspect(|length| self.position += length).is_some()
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { fail(self.span(), format!("expected `{text}`")) }
    }

    pub fn name(&mut self) -> Result<String> {
        let Some(TokenTree::Ident(name)) = self.tokens.get(self.position) else {
            return fail(self.span(), "expected a name");
        };
        self.position += 1;
        Ok(name.to_string())
    }

    pub fn group(&mut self, delimiter: Delimiter) -> Option<Vec<TokenTree>> {
        let TokenTree::Group(group) = self.tokens.get(self.position)? else { return None };
        (group.delimiter() == delimiter).then(|| {
            self.position += 1;
            group.stream().into_iter().collect()
        })
    }

    /// The tokens before the next `terminator`, which is skipped.
    pub fn take_until(&mut self, terminator: char) -> Result<Vec<TokenTree>> {
        let rest = &self.tokens[self.position..];
        let Some(length) = rest.iter().position(|token| is_punct(token, terminator)) else {
            return fail(self.span(), format!("expected `{terminator}` after this"));
        };
        self.position += length + 1;
        Ok(rest[..length].to_vec())
    }
}

/// Expressions.
impl Parser {
    pub fn identity(mut self) -> Result<Identity> {
        let pattern = self.binary(0)?;
        let guard = if self.eat("if") { Some(self.binary(0)?) } else { None };
        self.expect("=>")?;
        Ok(Identity { pattern, guard, result: self.whole()? })
    }

    /// An expression that takes all remaining tokens.
    pub fn whole(mut self) -> Result<Tree> {
        let tree = self.binary(0)?;
        if self.is_done() { Ok(tree) } else { fail(self.span(), "expected an operator") }
    }

    fn binary(&mut self, above: u8) -> Result<Tree> {
        let mut left = self.unary()?;
        while self.eat("as") {
            left = Tree { span: left.span, node: Node::As(Box::new(left), self.name()?) };
        }
        while let Some((text, level, name)) = self.operator().filter(|found| found.1 > above) {
            let span = self.span();
            self.expect(text)?;
            let (name, flags) = (name.to_owned(), self.flags());
            let arguments = vec![left, self.binary(level)?];
            left = Tree { span, node: Node::Call { name, flags, arguments } };
        }
        Ok(left)
    }

    fn operator(&self) -> Option<(&'static str, u8, &'static str)> {
        let named = vocabulary::binary_ops().map(|name| (name, SHIFT, name));
        OPERATORS.into_iter().chain(named).find(|(text, ..)| self.peek(text).is_some())
    }

    fn flags(&mut self) -> Vec<Vec<String>> {
        let names =
            |entry: &Vec<_>| split(entry, '&').concat().iter().map(|n| n.to_string()).collect();
        split(&self.group(Delimiter::Bracket).unwrap_or_default(), ',').iter().map(names).collect()
    }

    fn unary(&mut self) -> Result<Tree> {
        let span = self.span();
        let tree = |node| Tree { span, node };
        if self.eat("!") {
            return Ok(Tree::call(span, "xor", vec![self.unary()?, tree(Node::Number(-1))]));
        }
        if self.eat("-") {
            return Ok(match self.unary()? {
                Tree { node: Node::Number(number), .. } => tree(Node::Number(-number)),
                operand => Tree::call(span, "sub", vec![tree(Node::Number(0)), operand]),
            });
        }
        if self.eat("let") {
            let name = self.name()?;
            self.expect("=")?;
            return Ok(tree(Node::Let(name, Box::new(self.binary(COMPARISON)?))));
        }
        if let Some(inner) = self.group(Delimiter::Parenthesis) {
            return Parser::new(inner, span).whole();
        }
        if let Some(TokenTree::Literal(literal)) = self.tokens.get(self.position) {
            self.position += 1;
            let number = literal.to_string().parse().or_else(|_| fail(span, "expected a decimal"));
            return Ok(tree(Node::Number(number?)));
        }
        let name = self.name()?;
        if self.eat("@") {
            return Ok(tree(Node::Bind(name, Box::new(self.unary()?))));
        }
        let flags = self.flags();
        let Some(list) = self.group(Delimiter::Parenthesis) else {
            return if flags.is_empty() {
                Ok(tree(Node::Name(name)))
            } else {
                fail(span, "expected operands")
            };
        };
        let arguments =
            split(&list, ',').into_iter().map(|tokens| Parser::new(tokens, span).whole());
        let arguments = arguments.collect::<Result<Vec<_>>>()?;
        vocabulary::expand(span, &name, &arguments)
            .unwrap_or_else(|| Ok(tree(Node::Call { name, flags, arguments })))
    }
}
