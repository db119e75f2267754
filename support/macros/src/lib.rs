//! The `#[op]` attribute. Use it through `gpu_opt_semantics::op`.

use proc_macro::TokenStream;
use quote::{format_ident, quote};
use syn::{Error, Expr, FnArg, Ident, ItemFn, Pat, Result, ReturnType, Token, Type};
use syn::{parse::Parser, parse_macro_input, punctuated::Punctuated, spanned::Spanned};

/// Defines a pure target op on scalars by its meaning.
///
/// ```text
/// /// The upper half of the unsigned product.
/// #[op(amdgcn, commutative)]
/// pub fn mul_hi(a: I32, b: I32) -> I32 {
///     (a.as_unsigned::<64>() * b.as_unsigned::<64>()).high()
/// }
/// ```
///
/// The function becomes generic over the domain `D` with lifetime `'d`: it builds the op where the
/// domain keeps target ops, and runs its body elsewhere. Beside it appears `static MUL_HI: OpDef`.
///
/// Operands come first. Then `#[attr] name: bool` is a flag, and `#[attr(kind)] name: i64` an
/// attribute of the given `AttributeKind`.
#[proc_macro_attribute]
pub fn op(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let function = parse_macro_input!(item as ItemFn);
    let words = Punctuated::<Ident, Token![,]>::parse_terminated.parse(arguments);
    let expanded = words.and_then(|words| expand(words.into_iter().collect(), function));
    expanded.unwrap_or_else(Error::into_compile_error).into()
}

fn expand(words: Vec<Ident>, function: ItemFn) -> Result<proc_macro2::TokenStream> {
    let ItemFn { attrs, vis, sig, block } = function;
    let (dialect, commutative) = match &words[..] {
        [dialect] => (dialect, false),
        [dialect, word] if word == "commutative" => (dialect, true),
        _ => return Err(Error::new(sig.span(), "expected `dialect` or `dialect, commutative`")),
    };
    let ReturnType::Type(_, result) = &sig.output else {
        return Err(Error::new(sig.span(), "a pure op needs a result"));
    };
    let s = quote!(::gpu_opt_semantics);
    let constraint = |ty: &Type| quote!(#s::Constraint::Scalar(<#s::#ty<dyn #s::Domain> as #s::Typed<_>>::TYPE.unwrap()));

    let (mut operands, mut operand_defs, mut attributes, mut attribute_defs) = Default::default();
    let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
    for input in &sig.inputs {
        let FnArg::Typed(input) = input else {
            return Err(Error::new(input.span(), "no `self` here"));
        };
        let Pat::Ident(name) = &*input.pat else {
            return Err(Error::new(input.span(), "expected a name"));
        };
        let (name, ty) = (&name.ident, &*input.ty);
        let text = name.to_string();
        let Some(marker) = input.attrs.iter().find(|attr| attr.path().is_ident("attr")) else {
            let (position, constraint) = (Vec::len(&operands), constraint(ty));
            Vec::push(
                &mut operand_defs,
                quote!(#s::OperandDef { name: #text, constraint: #constraint }),
            );
            parameters.push(quote!(#name: #s::#ty<'d, D>));
            arguments.push(quote!(#s::Typed::new(domain, _operands[#position])));
            operands.push(name);
            continue;
        };
        let position = Vec::len(&attributes);
        let (kind, argument) = match &marker.meta {
            syn::Meta::Path(_) => {
                (quote!(#s::AttributeKind::Flag), quote!(_attributes[#position] != 0))
            }
            _ => (marker.parse_args()?, quote!(_attributes[#position])),
        };
        Vec::push(&mut attribute_defs, quote!(#s::AttributeDef { name: #text, kind: #kind }));
        parameters.push(quote!(#name: #ty));
        arguments.push(argument);
        attributes.push(name);
    }
    let first = operands.first().ok_or_else(|| Error::new(sig.span(), "expected an operand"))?;

    let doc = attrs.iter().filter_map(doc_line).collect::<Vec<_>>().join("\n");
    let function = &sig.ident;
    let name = format!("{dialect}.{function}");
    let definition = format_ident!("{}", function.to_string().to_uppercase());
    let meaning = format_ident!("meaning_of_{function}");
    let result_constraint = constraint(result);
    let signature = quote!(<'d, D: #s::Domain + ?Sized>(#(#parameters),*) -> #s::#result<'d, D>);
    Ok(quote! {
        #[inline(always)]
        fn #meaning #signature #block

        #(#attrs)*
        #[inline(always)]
        #vis fn #function #signature {
            let domain = #s::Typed::domain(#first);
            let operands = [#(#s::Typed::term(#operands)),*];
            match domain.target_op(&#definition, &operands, &[#(i64::from(#attributes)),*]) {
                Some(result) => #s::Typed::new(domain, result),
                None => #meaning(#(#operands,)* #(#attributes),*),
            }
        }

        #[doc = concat!("The definition of `", #name, "`.")]
        #vis static #definition: #s::OpDef = #s::OpDef {
            name: #name,
            doc: #doc,
            operands: &[#(#operand_defs),*],
            attributes: &[#(#attribute_defs),*],
            result: Some(#result_constraint),
            effects: #s::Effects::None,
            commutative: #commutative,
            meaning: Some(|domain, _operands, _attributes| #s::Typed::term(#meaning(#(#arguments),*))),
        };
    })
}

fn doc_line(attr: &syn::Attribute) -> Option<String> {
    let pair = attr.meta.require_name_value().ok().filter(|pair| pair.path.is_ident("doc"))?;
    let Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(line), .. }) = &pair.value else { return None };
    let line = line.value();
    Some(line.strip_prefix(' ').unwrap_or(&line).to_owned())
}
