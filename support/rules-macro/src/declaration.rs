//! Splits the input into rules, and each rule into the forms that its `for` clauses stand for.

use crate::syntax::{Parser, is_punct, split};
use crate::{Result, fail, lower};
use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::quote;

/// Names, each with the tokens that replace it.
type Choices = Vec<(String, Vec<TokenTree>)>;

pub fn rules(input: TokenStream) -> Result<Vec<TokenStream>> {
    let mut parser = Parser::new(input, Span::call_site());
    let mut rules = Vec::new();
    while !parser.is_done() {
        rules.push(rule(&mut parser)?);
    }
    Ok(rules)
}

fn rule(parser: &mut Parser) -> Result<TokenStream> {
    let (mut doc, mut is_late) = (Vec::new(), false);
    while parser.eat("#") {
        let span = parser.span();
        match &parser.group(Delimiter::Bracket).unwrap_or_default()[..] {
            [key, _, text] if key.to_string() == "doc" => doc.push(text.clone()),
            [key] if key.to_string() == "late" => is_late = true,
            _ => return fail(span, "expected a doc comment or `#[late]`"),
        }
    }
    let (span, name) = (parser.span(), parser.name()?);
    if doc.is_empty() {
        return fail(span, "a rule needs a doc comment for the reference");
    }
    parser.expect(":")?;
    let lines = match parser.group(Delimiter::Brace) {
        Some(tokens) => split(&tokens, ';'),
        None => vec![parser.take_until(';')?],
    };
    let mut forms = Vec::new();
    for (number, line) in lines.iter().enumerate() {
        let mut line = Parser::new(line.clone(), span);
        let all_choices = for_clauses(&mut line)?;
        let body = line.rest();
        for choices in all_choices {
            let number = (lines.len() > 1).then(|| format!("line {}", number + 1));
            let named = choices.iter().map(|(name, tokens)| format!("{name} = {}", text(tokens)));
            let label = number.into_iter().chain(named).collect::<Vec<_>>().join(", ");
            // Later clauses go first, so that their choices may mention earlier names.
            let tokens = choices.iter().rev().fold(body.clone(), substitute);
            forms.push(lower::form(&label, Parser::new(tokens, span).identity()?)?);
        }
    }
    let text = lines.iter().map(|line| text(line)).collect::<Vec<_>>().join("\n");
    Ok(quote!(Rule {
        name: #name,
        doc: concat!(#(#doc),*).trim_ascii(),
        text: #text,
        is_late: #is_late,
        forms: &[#(#forms),*],
    }))
}

/// Reads each `for name in [a, b],` or `for (one, other) in [(a, b), (c, d)],`, and gives every
/// combination of their choices.
fn for_clauses(parser: &mut Parser) -> Result<Vec<Choices>> {
    let mut combinations = vec![Choices::new()];
    while parser.eat("for") {
        let span = parser.span();
        let names = match parser.group(Delimiter::Parenthesis) {
            Some(tokens) => split(&tokens, ',').iter().map(|name| text(name)).collect(),
            None => vec![parser.name()?],
        };
        parser.expect("in")?;
        let mut options = Vec::new();
        for option in split(&parser.group(Delimiter::Bracket).unwrap_or_default(), ',') {
            let parts = match names.len() {
                1 => vec![option],
                _ => {
                    let tuple = Parser::new(option, span).group(Delimiter::Parenthesis);
                    split(&tuple.unwrap_or_default(), ',')
                }
            };
            if parts.len() != names.len() {
                return fail(span, "each choice needs one entry for each name");
            }
            options.push(names.iter().cloned().zip(parts).collect::<Choices>());
        }
        if options.is_empty() {
            return fail(span, "expected a list of choices");
        }
        parser.expect(",")?;
        let extend = |before: Choices| options.iter().map(move |new| [&before[..], new].concat());
        combinations = combinations.into_iter().flat_map(extend).collect();
    }
    Ok(combinations)
}

fn substitute(tokens: Vec<TokenTree>, choice: &(String, Vec<TokenTree>)) -> Vec<TokenTree> {
    let replace = |token| match token {
        TokenTree::Ident(name) if name == choice.0 => choice.1.clone(),
        TokenTree::Group(group) => {
            let inner = substitute(group.stream().into_iter().collect(), choice);
            let mut replaced = Group::new(group.delimiter(), inner.into_iter().collect());
            replaced.set_span(group.span());
            vec![replaced.into()]
        }
        other => vec![other],
    };
    tokens.into_iter().flat_map(replace).collect()
}

/// The tokens as they are written, on one line.
fn text(tokens: &[TokenTree]) -> String {
    let mut text = String::new();
    let mut end = None;
    for token in tokens {
        let span = token.span().unwrap();
        if end.is_some_and(|end| end != (span.line(), span.column())) && !is_punct(token, ',') {
            text.push(' ');
        }
        let written = span.source_text().unwrap_or_else(|| token.to_string());
        text += &written.split_whitespace().collect::<Vec<_>>().join(" ");
        end = Some((span.end().line(), span.end().column()));
    }
    text
}
