//! Computing with affine maps, in whatever a caller takes for a number.

use crate::Mixed;
use gpu_opt_mlir::{AffineExpr, AffineKind, AffineMap, Op};
use gpu_opt_semantics::Opcode;
use smallvec::{SmallVec, smallvec};

/// A node of an expression, with the values of its operands.
pub enum Node<T> {
    Constant(i64),
    /// An operand of the op that applies the map: dimensions first, then symbols.
    Operand(usize),
    /// `Add`, `Mul`, `FloorSDiv`, `CeilSDiv` or [`MOD`]. Only a positive divisor has a meaning.
    Binary(Opcode, T, T),
}

/// Stands for `mod`, whose result is never negative. It is that opcode only if the dividend is not
/// negative either.
pub const MOD: Opcode = Opcode::URem;

/// The value of `expr`, from that of each node, operands first and from the left. Stops at the first
/// `None`.
pub fn evaluate<T>(
    map: AffineMap,
    expr: AffineExpr,
    mut value_of: impl FnMut(Node<T>) -> Option<T>,
) -> Option<T> {
    enum Task {
        Visit(AffineExpr),
        Combine(Opcode),
    }
    let mut tasks: SmallVec<[Task; 16]> = smallvec![Task::Visit(expr)];
    let mut values = SmallVec::<[T; 4]>::new();
    while let Some(task) = tasks.pop() {
        let node = match task {
            Task::Visit(expr) => match node(map, expr) {
                Node::Constant(number) => Node::Constant(number),
                Node::Operand(position) => Node::Operand(position),
                Node::Binary(opcode, left, right) => {
                    tasks.extend([Task::Combine(opcode), Task::Visit(right), Task::Visit(left)]);
                    continue;
                }
            },
            Task::Combine(opcode) => {
                let (right, left) = (values.pop()?, values.pop()?);
                Node::Binary(opcode, left, right)
            }
        };
        values.push(value_of(node)?);
    }
    values.pop()
}

/// The results of an `affine.delinearize_index`, from the value of each node as in [`evaluate`]. It
/// peels off one coordinate at a time, from the innermost. An outer bound plays no part.
pub fn delinearize<T: Copy>(
    op: Op,
    mut value_of: impl FnMut(Node<T>) -> Option<T>,
) -> Option<Vec<T>> {
    let basis = op.attribute("static_basis")?.as_integers()?;
    let (mut rest, mut digits) = (value_of(Node::Operand(0))?, Vec::new());
    let mut dynamic = (1..op.operands().len()).rev();
    for size in basis.into_iter().rev().take(op.results().len().checked_sub(1)?) {
        let is_dynamic = size == Mixed::DYNAMIC;
        let size = value_of(if is_dynamic {
            Node::Operand(dynamic.next()?)
        } else {
            Node::Constant(size)
        })?;
        digits.push(value_of(Node::Binary(MOD, rest, size))?);
        rest = value_of(Node::Binary(Opcode::FloorSDiv, rest, size))?;
    }
    Some(digits.into_iter().chain([rest]).rev().collect())
}

fn node(map: AffineMap, expr: AffineExpr) -> Node<AffineExpr> {
    match map.kind(expr) {
        AffineKind::Constant(number) => Node::Constant(number),
        AffineKind::Operand(position) => Node::Operand(position),
        AffineKind::Add(left, right) => Node::Binary(Opcode::Add, left, right),
        AffineKind::Mul(left, right) => Node::Binary(Opcode::Mul, left, right),
        AffineKind::Mod(left, right) => Node::Binary(MOD, left, right),
        AffineKind::FloorDiv(left, right) => Node::Binary(Opcode::FloorSDiv, left, right),
        AffineKind::CeilDiv(left, right) => Node::Binary(Opcode::CeilSDiv, left, right),
    }
}

/// Whether any result holds a division or a `mod`.
pub fn map_divides(map: AffineMap) -> bool {
    let unless_division = |node| match node {
        Node::Binary(opcode, (), ()) if opcode.is_division() => None,
        _ => Some(()),
    };
    map.results().any(|expr| evaluate(map, expr, unless_division).is_none())
}
