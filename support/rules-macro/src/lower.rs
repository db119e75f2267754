//! Gives trees their types, and writes them as `Expr`s.

use crate::syntax::{Identity, Node, Tree};
use crate::types::{Class, Type, Types, width_position};
use crate::vocabulary::{self, Shape};
use crate::{Result, fail};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};
use std::rc::Rc;

/// The width of `Ty::COUNT`.
const COUNT_WIDTH: u8 = 16;

/// Code that can be written once all types are inferred.
pub type Code = Rc<dyn Fn(&Types) -> TokenStream>;

#[derive(Clone)]
pub struct Expr {
    ty: Type,
    pub is_constant: bool,
    kind: Code,
}

impl Expr {
    fn new(ty: Type, is_constant: bool, kind: impl Fn(&Types) -> TokenStream + 'static) -> Self {
        Self { ty, is_constant, kind: Rc::new(kind) }
    }

    pub fn tokens(&self, types: &Types) -> TokenStream {
        let (ty, is_constant, kind) = (types.tokens(self.ty), self.is_constant, (self.kind)(types));
        quote!(Expr { ty: #ty, is_constant: #is_constant, kind: ExprKind::#kind })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum VariableKind {
    Value,
    Constant,
    Amount,
}

impl VariableKind {
    fn of(name: &str) -> Self {
        match name {
            "I" | "J" | "K" => Self::Amount,
            _ if name.starts_with(char::is_uppercase) => Self::Constant,
            _ => Self::Value,
        }
    }
}

/// The state of lowering one form.
#[derive(Default)]
pub struct Lowering {
    pub types: Types,
    variables: Vec<(String, Type)>,
    flag_variables: Vec<(String, TokenStream)>,
    parts: Vec<(String, Expr)>,
    /// The parts marked `once`.
    pub single_use: Vec<Expr>,
    in_pattern: bool,
    /// Whether the pattern can be defined though a part of it is poison.
    shields_poison: bool,
}

pub fn form(label: &str, Identity { pattern, guard, result }: Identity) -> Result<TokenStream> {
    let mut lowering = Lowering { in_pattern: true, ..Lowering::default() };
    let (span, root) = (pattern.span, lowering.types.open(Class::Any));
    let pattern = lowering.expr(&pattern, root)?;
    lowering.in_pattern = false;
    lowering.types.name_open_types();
    let guards = lowering.guards(guard.as_ref())?;
    let result = lowering.expr(&result, root)?;

    let types = &lowering.types;
    let classes = types.variables(span)?;
    let variables = lowering.variables.iter().map(|(name, ty)| {
        let (kind, ty) =
            (format_ident!("{}", format!("{:?}", VariableKind::of(name))), types.tokens(*ty));
        quote!(Variable { name: #name, kind: VariableKind::#kind, ty: #ty })
    });
    let flag_variables = lowering.flag_variables.iter().map(|(_, opcode)| opcode);
    let guards = guards.iter().map(|guard| guard(types));
    let (pattern, result) = (pattern.tokens(types), result.tokens(types));
    Ok(quote!(Form {
        label: #label,
        types: &[#(#classes),*],
        variables: &[#(#variables),*],
        flag_variables: &[#(#flag_variables),*],
        pattern: &#pattern,
        guards: &[#(#guards),*],
        result: &#result,
    }))
}

impl Lowering {
    /// `tree` as a value of type `ty`.
    pub fn expr(&mut self, tree: &Tree, ty: Type) -> Result<Expr> {
        if !self.is_count(tree) {
            return self.plain(tree, ty);
        }
        self.types.restrict(tree.span, ty, Class::Integer)?;
        let count = self.count(tree)?;
        Ok(resize(count, ty, true, no_flags()))
    }

    /// `tree` at whatever type it has.
    pub fn untyped(&mut self, tree: &Tree) -> Result<Expr> {
        let ty = self.types.open(Class::Any);
        self.expr(tree, ty)
    }

    /// Whether `tree` computes with widths and amounts alone.
    fn is_count(&self, tree: &Tree) -> bool {
        match (&tree.node, tree.as_call()) {
            (Node::Name(name), _) if VariableKind::of(name) == VariableKind::Amount => {
                self.variable_number(name).is_some()
            }
            (Node::Name(name), _) => width_position(name).is_some(),
            (_, Some(("count", _))) => true,
            (_, Some(("add" | "sub" | "mul" | "urem" | "smin" | "smax", operands))) => {
                self.are_counts(operands)
            }
            _ => false,
        }
    }

    fn are_counts(&self, trees: &[Tree]) -> bool {
        let mut others =
            trees.iter().filter(|tree| !matches!(tree.node, Node::Number(_))).peekable();
        others.peek().is_some() && others.all(|tree| self.is_count(tree))
    }

    fn count(&mut self, tree: &Tree) -> Result<Expr> {
        let ty = self.types.integer(COUNT_WIDTH);
        match (&tree.node, tree.as_call()) {
            (Node::Name(name), _) if width_position(name).is_some() => {
                let (name, span) = (name.clone(), tree.span);
                Ok(Expr::new(ty, true, move |types| types.width_tokens(span, &name)))
            }
            (Node::Name(_), _) | (_, Some(("count", [_]))) => {
                let source = self.types.open(Class::Integer);
                let operand = tree.as_call().map_or(tree, |(_, operands)| &operands[0]);
                Ok(resize(self.plain(operand, source)?, ty, false, no_flags()))
            }
            (_, Some((name, operands))) if self.is_count(tree) => {
                self.count_op(tree.span, name, operands, ty)
            }
            (Node::Number(_), _) => self.plain(tree, ty),
            _ => fail(tree.span, "expected a width or an amount; `count(..)` makes one"),
        }
    }

    fn count_op(&mut self, span: Span, name: &str, operands: &[Tree], ty: Type) -> Result<Expr> {
        let (Some((opcode, _)), [left, right]) = (vocabulary::op(name), operands) else {
            return fail(span, "expected an op with two operands");
        };
        Ok(op(opcode, no_flags(), vec![self.count(left)?, self.count(right)?], ty))
    }

    fn plain(&mut self, tree: &Tree, ty: Type) -> Result<Expr> {
        let span = tree.span;
        match &tree.node {
            &Node::Number(number) => Ok(Expr::new(ty, true, move |_| quote!(Literal(#number)))),
            Node::Name(name) => self.name(span, name, ty),
            Node::As(inner, name) => {
                let stated = self.types.by_name(span, name)?;
                self.types.unify(span, ty, stated)?;
                self.expr(inner, ty)
            }
            Node::Bind(name, inner) => self.part(name, inner, ty),
            Node::Let(..) => fail(span, "`let` is a guard"),
            Node::Call { name, flags, arguments } => self.call(span, name, flags, arguments, ty),
        }
    }

    fn variable_number(&self, name: &str) -> Option<usize> {
        self.variables.iter().position(|(known, _)| known == name)
    }

    pub fn declare(&mut self, name: &str, ty: Type) -> u8 {
        self.variables.push((name.to_owned(), ty));
        self.variables.len() as u8 - 1
    }

    pub fn named_part(&self, name: &str) -> Option<Expr> {
        self.parts.iter().find(|(known, _)| known == name).map(|(_, part)| part.clone())
    }

    fn name(&mut self, span: Span, name: &str, ty: Type) -> Result<Expr> {
        match name {
            "MIN" => return Ok(Expr::new(ty, true, |_| quote!(SignBit))),
            "poison" => return Ok(Expr::new(ty, true, |_| quote!(Poison))),
            _ => {}
        }
        if let Some(part) = self.named_part(name) {
            // The matched op may have more flags than the pattern shows, and so more poison.
            if self.shields_poison {
                return fail(span, "a part of a pattern with a select cannot be reused");
            }
            self.types.unify(span, ty, part.ty)?;
            return Ok(part);
        }
        let number = match self.variable_number(name) {
            Some(number) => number as u8,
            None if self.in_pattern => self.declare(name, ty),
            None => return fail(span, format!("the pattern does not bind `{name}`")),
        };
        self.types.unify(span, ty, self.variables[usize::from(number)].1)?;
        let is_constant = VariableKind::of(name) != VariableKind::Value;
        Ok(Expr::new(ty, is_constant, move |_| quote!(Variable(#number))))
    }

    fn part(&mut self, name: &str, tree: &Tree, ty: Type) -> Result<Expr> {
        if !self.in_pattern {
            return fail(tree.span, "only a pattern has parts");
        }
        let (inner, number) = (self.expr(tree, ty)?, self.parts.len() as u8);
        let part = Expr::new(ty, false, move |types| {
            let inner = inner.tokens(types);
            quote!(Part(#number, &#inner))
        });
        self.parts.push((name.to_owned(), part.clone()));
        Ok(part)
    }

    fn call(
        &mut self,
        span: Span,
        name: &str,
        flags: &[Vec<String>],
        arguments: &[Tree],
        ty: Type,
    ) -> Result<Expr> {
        let number = |number| Tree { span, node: Node::Number(number) };
        let select =
            |operands: [&Tree; 3]| Tree::call(span, "select", operands.map(Tree::clone).into());
        match (name, arguments) {
            ("once", [inner]) => {
                let part = self.part("", inner, ty)?;
                self.single_use.push(part.clone());
                Ok(part)
            }
            ("both", [left, right]) => self.plain(&select([left, right, &number(0)]), ty),
            ("either", [left, right]) => self.plain(&select([left, &number(1), right]), ty),
            ("low", [count]) => {
                let count = self.count(count)?;
                Ok(Expr::new(ty, count.is_constant, move |types| {
                    let count = count.tokens(types);
                    quote!(LowBits(&#count))
                }))
            }
            ("<" | "<=" | ">" | ">=" | "eq" | "ne", _)
                if name.starts_with(['<', '>']) || self.are_counts(arguments) =>
            {
                let signed = [("<", "slt"), ("<=", "sle"), (">", "sgt"), (">=", "sge")];
                let name = signed.iter().find(|pair| pair.0 == name).map_or(name, |pair| pair.1);
                let truth = self.types.integer(1);
                self.types.unify(span, ty, truth)?;
                self.count_op(span, name, arguments, ty)
            }
            ("zext" | "sext" | "trunc", [operand]) if !self.in_pattern => {
                let (source, flags) =
                    (self.types.open(Class::Integer), self.flags(span, flags, None)?);
                self.types.restrict(span, ty, Class::Integer)?;
                Ok(resize(self.expr(operand, source)?, ty, name == "sext", flags))
            }
            _ => {
                let Some((opcode, shape)) = vocabulary::op(name) else {
                    return fail(span, format!("`{name}` is no op, or cannot be used here"));
                };
                let types = self.operand_types(span, shape, ty)?;
                if types.len() != arguments.len() {
                    return fail(span, format!("`{name}` takes {} operands", types.len()));
                }
                self.shields_poison |= self.in_pattern && shape == Shape::Select;
                let flags = self.flags(span, flags, Some(&opcode))?;
                let operands = arguments.iter().zip(types).map(|(tree, ty)| self.expr(tree, ty));
                Ok(op(opcode, flags, operands.collect::<Result<_>>()?, ty))
            }
        }
    }

    fn operand_types(&mut self, span: Span, shape: Shape, ty: Type) -> Result<Vec<Type>> {
        let (truth, types) = (self.types.integer(1), &mut self.types);
        match shape {
            Shape::Uniform(count, class) => {
                types.restrict(span, ty, class).map(|()| vec![ty; count])
            }
            Shape::Comparison(class) => {
                types.unify(span, ty, truth).map(|()| vec![types.open(class); 2])
            }
            Shape::Conversion(count, class) => {
                types.restrict(span, ty, class).map(|()| vec![types.open(class); count])
            }
            Shape::Select => Ok(vec![truth, ty, ty]),
        }
    }

    pub fn flag_variable(&self, span: Span, name: &str) -> Result<u8> {
        match self.flag_variables.iter().position(|(known, _)| known == name) {
            Some(number) => Ok(number as u8),
            None => fail(span, format!("`{name}` is no flag, and the pattern does not bind it")),
        }
    }

    fn flags(
        &mut self,
        span: Span,
        entries: &[Vec<String>],
        opcode: Option<&TokenStream>,
    ) -> Result<TokenStream> {
        let (mut fixed, mut kept) = (Vec::new(), Vec::new());
        for entry in entries {
            let flags: Vec<_> = entry.iter().filter_map(|name| vocabulary::flag(name)).collect();
            let names: Vec<_> =
                entry.iter().filter(|name| vocabulary::flag(name).is_none()).collect();
            if names.is_empty() {
                fixed.extend(flags);
                continue;
            }
            if let Some(opcode) = opcode.filter(|_| self.in_pattern) {
                if entry.len() > 1 || !kept.is_empty() || self.flag_variable(span, names[0]).is_ok()
                {
                    return fail(span, "an op of a pattern binds its flags to one new name");
                }
                self.flag_variables.push((names[0].clone(), opcode.clone()));
            }
            let variables = names.iter().map(|name| self.flag_variable(span, name));
            let variables = variables.collect::<Result<Vec<_>>>()?;
            let among = quote!(Flags::all()#(.intersection(#flags))*);
            kept.push(quote!(Kept { among: #among, variables: &[#(#variables),*] }));
        }
        Ok(quote!(FlagSet { fixed: Flags::NONE #(.union(#fixed))*, kept: &[#(#kept),*] }))
    }
}

fn no_flags() -> TokenStream {
    quote!(FlagSet::NONE)
}

fn op(opcode: TokenStream, flags: TokenStream, operands: Vec<Expr>, ty: Type) -> Expr {
    Expr::new(ty, operands.iter().all(|operand| operand.is_constant), move |types| {
        let operands = operands.iter().map(|operand| operand.tokens(types));
        quote!(Op { opcode: #opcode, flags: #flags, operands: &[#(#operands),*] })
    })
}

fn resize(operand: Expr, ty: Type, signed: bool, flags: TokenStream) -> Expr {
    Expr::new(ty, operand.is_constant, move |types| {
        let operand = operand.tokens(types);
        quote!(Resize { signed: #signed, flags: #flags, operand: &#operand })
    })
}
