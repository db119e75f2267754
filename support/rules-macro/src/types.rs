//! Infers the type of each expression by unification.

use crate::{Result, fail};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Integer,
    Float,
    Any,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Type(usize);

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Open(Class),
    Integer(u8),
    SameAs(Type),
}

#[derive(Default)]
pub struct Types {
    states: Vec<State>,
    /// The open types of the pattern, outermost first, which `W`, `M` and `N` name.
    named: Vec<Type>,
}

impl Types {
    fn add(&mut self, state: State) -> Type {
        self.states.push(state);
        Type(self.states.len() - 1)
    }

    pub fn open(&mut self, class: Class) -> Type {
        self.add(State::Open(class))
    }

    pub fn integer(&mut self, width: u8) -> Type {
        self.add(State::Integer(width))
    }

    fn root(&self, ty: Type) -> Type {
        if let State::SameAs(other) = self.states[ty.0] { self.root(other) } else { ty }
    }

    pub fn unify(&mut self, span: Span, one: Type, other: Type) -> Result<()> {
        let (one, other) = (self.root(one), self.root(other));
        let (first, second) = (Type(one.0.min(other.0)), Type(one.0.max(other.0)));
        let merged = match (self.states[first.0], self.states[second.0]) {
            (a, b) if a == b => a,
            (State::Open(Class::Any), state) | (state, State::Open(Class::Any)) => state,
            (State::Open(Class::Integer), state @ State::Integer(_))
            | (state @ State::Integer(_), State::Open(Class::Integer)) => state,
            _ => return fail(span, "the types do not agree"),
        };
        self.states[second.0] = State::SameAs(first);
        self.states[first.0] = merged;
        Ok(())
    }

    pub fn restrict(&mut self, span: Span, ty: Type, class: Class) -> Result<()> {
        let wanted = self.open(class);
        self.unify(span, ty, wanted)
    }

    fn open_roots(&self) -> impl Iterator<Item = (Type, Class)> {
        self.states.iter().enumerate().filter_map(|(number, state)| match state {
            State::Open(class) => Some((Type(number), *class)),
            _ => None,
        })
    }

    /// Gives names to the types that are open after the pattern.
    pub fn name_open_types(&mut self) {
        self.named = self.open_roots().map(|(ty, _)| ty).collect();
    }

    /// The type written `W`, `M`, `N` or like `i32`.
    pub fn by_name(&mut self, span: Span, name: &str) -> Result<Type> {
        if let Some(width) = name.strip_prefix('i').and_then(|width| width.parse().ok()) {
            return Ok(self.integer(width));
        }
        let named = width_position(name).and_then(|position| self.named.get(position));
        named.map_or_else(|| fail(span, format!("the pattern has no type `{name}`")), |&ty| Ok(ty))
    }

    /// The class of each type variable.
    pub fn variables(&self, span: Span) -> Result<Vec<TokenStream>> {
        let class = |(ty, class): (Type, Class)| {
            if !self.named.contains(&ty) {
                return fail(span, "the pattern does not fix some type; state it with `as`");
            }
            let class = format_ident!("{}", format!("{class:?}"));
            Ok(quote!(TypeClass::#class))
        };
        self.open_roots().map(class).collect()
    }

    /// The width of the type called `name`, which a pattern may mention before it has one.
    pub fn width_tokens(&self, span: Span, name: &str) -> TokenStream {
        match width_position(name).and_then(|position| self.named.get(position)) {
            Some(&ty) => {
                let ty = self.tokens(ty);
                quote!(Width(#ty))
            }
            None => quote_spanned!(span=> Width(compile_error!("the pattern has no such type"))),
        }
    }

    pub fn tokens(&self, ty: Type) -> TokenStream {
        let root = self.root(ty);
        if let State::Integer(width) = self.states[root.0] {
            return quote!(Ty::Fixed(Scalar::Int(#width)));
        }
        let number = self.open_roots().take_while(|(open, _)| *open != root).count() as u8;
        quote!(Ty::Variable(#number))
    }
}

/// Which type variable a name stands for, if it is that of a width.
pub fn width_position(name: &str) -> Option<usize> {
    ["W", "M", "N"].iter().position(|width| *width == name)
}
