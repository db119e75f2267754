//! The `rules!` macro. `gpu-opt-rules` exports it and defines the data that it writes.

mod declaration;
mod guards;
mod lower;
mod syntax;
mod types;
mod vocabulary;

use proc_macro2::Span;
use quote::{quote, quote_spanned};

/// A mistake in a declaration, and where it is.
struct Error(Span, String);

type Result<T> = std::result::Result<T, Error>;

fn fail<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Error(span, message.into()))
}

/// Declares `pub static RULES: &[Rule]`. `docs/combine.md` describes the language.
///
/// ```text
/// rules! {
///     /// A power-of-two remainder is the low bits.
///     urem_pow2: urem(x, C) if is_pow2(C) => x & (C - 1);
/// }
/// ```
#[proc_macro]
pub fn rules(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    match declaration::rules(input.into()) {
        Ok(rules) => quote! {
            pub static RULES: &[::gpu_opt_rules::Rule] = {
                use ::gpu_opt_rules::*;
                &[#(#rules),*]
            };
        },
        Err(Error(span, message)) => quote_spanned!(span=> compile_error!(#message);),
    }
    .into()
}
