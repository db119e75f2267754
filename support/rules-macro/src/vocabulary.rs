//! The names of ops and flags, and the words that are defined in terms of them.

use crate::syntax::{Node, Parser, Tree};
use crate::{Result, fail, types::Class};
use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};

/// How the types of an op's operands and result relate.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// This many operands of the result's type.
    Uniform(usize, Class),
    /// Two operands of one type, giving an `i1`.
    Comparison(Class),
    /// This many operands of one type, giving another.
    Conversion(usize, Class),
    Select,
}

/// Opcodes, which rules write in lower case.
const OPS: [(Shape, &str); 13] = [
    (Shape::Uniform(1, Class::Integer), "Abs Ctlz Cttz Ctpop Bswap"),
    (Shape::Uniform(2, Class::Integer), "Add Sub Mul UDiv SDiv URem SRem And Or Xor"),
    (Shape::Uniform(2, Class::Integer), "CeilUDiv CeilSDiv FloorSDiv"),
    (Shape::Uniform(2, Class::Integer), "Shl LShr AShr UMin UMax SMin SMax"),
    (Shape::Uniform(3, Class::Integer), "Fshl Fshr"),
    (Shape::Uniform(1, Class::Float), "FNeg FAbs"),
    (Shape::Uniform(2, Class::Float), "FAdd FSub FMul FDiv MinNum MaxNum Minimum Maximum"),
    (Shape::Uniform(3, Class::Float), "Fma"),
    (Shape::Conversion(1, Class::Integer), "ZExt SExt Trunc IndexCast IndexCastU"),
    (Shape::Conversion(2, Class::Integer), "SCmp UCmp"),
    (Shape::Conversion(1, Class::Float), "FpExt"),
    (Shape::Comparison(Class::Integer), "Eq Ne Slt Sle Sgt Sge Ult Ule Ugt Uge"),
    (Shape::Select, "Select"),
];

/// Float comparisons are these with an `f` in front.
const FLOAT_PREDICATES: &str = "Oeq Ogt Oge Olt Ole One Ord Ueq Ugt Uge Ult Ule Une Uno";

const FLAGS: &str = "nsw nuw exact disjoint nneg nnan ninf nsz arcp contract afn reassoc";

/// Words of the variables `a` and `b`.
const DEFINITIONS: [(&str, usize, &str); 9] = [
    ("same", 1, "a"),
    ("high", 1, "!low(a)"),
    ("log2", 1, "count(cttz(a))"),
    ("is_pow2", 1, "ctpop(a) == 1"),
    ("is_mask", 1, "a & (a + 1) == 0"),
    // A comparison of poison does not hold.
    ("is_defined", 1, "a == a"),
    ("is_within", 2, "a & !b == 0"),
    ("is_disjoint", 2, "a & b == 0"),
    ("is_not_negative", 1, "sge(a, 0)"),
];

/// The opcode called `name`.
pub fn op(name: &str) -> Option<(TokenStream, Shape)> {
    let find = |list: &str, name: &str| {
        list.split(' ').find(|op| op.to_lowercase() == name).map(|op| format_ident!("{op}"))
    };
    if let Some(predicate) = name.strip_prefix('f').and_then(|name| find(FLOAT_PREDICATES, name)) {
        let opcode = quote!(Opcode::FCmp(FloatPredicate::#predicate));
        return Some((opcode, Shape::Comparison(Class::Float)));
    }
    let (op, shape) = OPS.iter().find_map(|&(shape, list)| Some((find(list, name)?, shape)))?;
    Some(match shape {
        Shape::Comparison(_) => (quote!(Opcode::ICmp(IntPredicate::#op)), shape),
        _ => (quote!(Opcode::#op), shape),
    })
}

/// The ops that may be named between their operands.
pub fn binary_ops() -> impl Iterator<Item = &'static str> {
    let integer = "add sub mul udiv sdiv urem srem and or xor shl lshr ashr umin umax smin smax";
    integer
        .split(' ')
        .chain(["fadd", "fsub", "fmul", "fdiv", "minnum", "maxnum", "minimum", "maximum"])
}

pub fn flag(name: &str) -> Option<TokenStream> {
    FLAGS.split(' ').any(|flag| flag == name).then(|| {
        let constant = format_ident!("{}", name.to_uppercase());
        quote!(Flags::#constant)
    })
}

/// The definition of `name` applied to `arguments`, if it is a defined word.
pub fn expand(span: Span, name: &str, arguments: &[Tree]) -> Option<Result<Tree>> {
    let &(_, arity, text) = DEFINITIONS.iter().find(|definition| definition.0 == name)?;
    if arguments.len() != arity {
        return Some(fail(span, format!("`{name}` takes {arity} operands")));
    }
    let tokens: TokenStream = text.parse().expect("a definition is made of tokens");
    Some(Parser::new(tokens, span).whole().map(|mut body| {
        fill_in(&mut body, span, arguments);
        body
    }))
}

fn fill_in(tree: &mut Tree, span: Span, values: &[Tree]) {
    tree.span = span;
    match &mut tree.node {
        Node::Name(name) => *tree = values[usize::from(name == "b")].clone(),
        Node::Call { arguments, .. } => {
            arguments.iter_mut().for_each(|argument| fill_in(argument, span, values));
        }
        _ => {}
    }
}
