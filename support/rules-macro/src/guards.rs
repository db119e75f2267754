//! The closed vocabulary of guards.

use crate::lower::{Code, Expr, Lowering};
use crate::syntax::{Node, Tree};
use crate::{Result, fail, types::Class, vocabulary};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use std::rc::Rc;

/// The guard that `wrap` makes of a reference to `expr`.
fn about(expr: Expr, wrap: impl Fn(TokenStream) -> TokenStream + 'static) -> Code {
    Rc::new(move |types| {
        let expr = expr.tokens(types);
        wrap(quote!(&#expr))
    })
}

fn one_use(values: Vec<Expr>) -> Code {
    Rc::new(move |types| {
        let values = values.iter().map(|value| value.tokens(types));
        quote!(Guard::Hint(Hint::OneUse(&[#(#values),*])))
    })
}

fn conjuncts(tree: &Tree) -> Vec<&Tree> {
    match tree.as_call() {
        Some(("both", sides)) => sides.iter().flat_map(conjuncts).collect(),
        _ => vec![tree],
    }
}

impl Lowering {
    /// The guards that are joined by `&&`, then those that `once` stands for.
    pub fn guards(&mut self, tree: Option<&Tree>) -> Result<Vec<Code>> {
        let stated = tree.into_iter().flat_map(conjuncts).map(|guard| self.guard(guard));
        let mut guards = stated.collect::<Result<Vec<_>>>()?;
        guards.extend(self.single_use.iter().map(|part| one_use(vec![part.clone()])));
        Ok(guards)
    }

    fn guard(&mut self, tree: &Tree) -> Result<Code> {
        if let Node::Let(name, sum) = &tree.node {
            let ty = self.types.open(Class::Integer);
            let (sum, number) = (self.expr(sum, ty)?, self.declare(name, ty));
            return Ok(about(sum, move |sum| quote!(Guard::Cancels(#number, #sum))));
        }
        let hint = |expr, name| {
            let name = Ident::new(name, tree.span);
            about(expr, move |expr| quote!(Guard::Hint(Hint::#name(#expr))))
        };
        Ok(match tree.as_call().unwrap_or_default() {
            ("known", [claim]) => about(self.truth(claim)?, |claim| quote!(Guard::Known(#claim))),
            ("not_nan", [x]) => about(self.untyped(x)?, |x| quote!(Guard::NotNan(#x))),
            ("one_use", values) => {
                one_use(values.iter().map(|value| self.matched(value)).collect::<Result<_>>()?)
            }
            ("fewer_uses", [one, other]) => {
                let values = [self.matched(one)?, self.matched(other)?];
                Rc::new(move |types| {
                    let values = values.iter().map(|value| value.tokens(types));
                    quote!(Guard::Hint(Hint::FewerUses(#(&#values),*)))
                })
            }
            ("varies", [x]) => hint(self.matched(x)?, "Varies"),
            ("is_leaf", [x]) => hint(self.matched(x)?, "IsLeaf"),
            ("is_near", [x]) => hint(self.matched(x)?, "IsNear"),
            ("prefer", [condition]) => hint(self.constant_truth(condition)?, "Prefer"),
            ("xor", [negated, _]) if matches!(negated.as_call(), Some(("known", [_]))) => {
                let (_, claim) = negated.as_call().unwrap_or_default();
                hint(self.truth(&claim[0])?, "Unknown")
            }
            ("lacks", [variable, flag]) => {
                let variable = self.flag_variable(variable.span, variable.name()?)?;
                let Some(flag) = vocabulary::flag(flag.name()?) else {
                    return fail(flag.span, "expected a flag");
                };
                Rc::new(move |_| quote!(Guard::Hint(Hint::Lacks(#variable, #flag))))
            }
            ("pays", [choice, ty]) => {
                let ty = self.types.by_name(ty.span, ty.name()?)?;
                let choice = Ident::new(choice.name()?, choice.span);
                Rc::new(move |types| {
                    let ty = types.tokens(ty);
                    quote!(Guard::Hint(Hint::Pays(Choice::#choice, #ty)))
                })
            }
            _ => about(self.constant_truth(tree)?, |truth| quote!(Guard::Holds(#truth))),
        })
    }

    /// A variable or a part of the pattern.
    fn matched(&mut self, tree: &Tree) -> Result<Expr> {
        self.named_part(tree.name()?).map_or_else(|| self.untyped(tree), Ok)
    }

    fn truth(&mut self, tree: &Tree) -> Result<Expr> {
        let truth = self.types.integer(1);
        self.expr(tree, truth)
    }

    fn constant_truth(&mut self, tree: &Tree) -> Result<Expr> {
        Some(self.truth(tree)?).filter(|truth| truth.is_constant).map_or_else(
            || fail(tree.span, "a claim about a value that varies needs `known(..)`"),
            Ok,
        )
    }
}
