//! Reading affine maps.

use mlir_sys::*;

handle!(
    /// A list of affine expressions over dimensions and symbols.
    AffineMap(MlirAffineMap)
);
handle!(
    /// One result of a map, or a part of one.
    AffineExpr(MlirAffineExpr)
);

/// The outermost node of an expression.
#[derive(Clone, Copy)]
pub enum AffineKind {
    Constant(i64),
    /// An operand of the op that applies the map: dimensions first, then symbols.
    Operand(usize),
    Add(AffineExpr, AffineExpr),
    Mul(AffineExpr, AffineExpr),
    Mod(AffineExpr, AffineExpr),
    FloorDiv(AffineExpr, AffineExpr),
    CeilDiv(AffineExpr, AffineExpr),
}

impl AffineMap {
    pub fn results(self) -> impl ExactSizeIterator<Item = AffineExpr> {
        (0..unsafe { mlirAffineMapGetNumResults(self.raw()) })
            .map(move |i| AffineExpr::wrap(unsafe { mlirAffineMapGetResult(self.raw(), i) }))
    }

    pub fn operand_count(self) -> usize {
        unsafe { mlirAffineMapGetNumInputs(self.raw()) as usize }
    }

    /// Takes apart an expression of this map.
    pub fn kind(self, expr: AffineExpr) -> AffineKind {
        let raw = expr.raw();
        unsafe {
            let binary = match () {
                _ if mlirAffineExprIsAConstant(raw) => {
                    return AffineKind::Constant(mlirAffineConstantExprGetValue(raw));
                }
                _ if mlirAffineExprIsADim(raw) => {
                    return AffineKind::Operand(mlirAffineDimExprGetPosition(raw) as usize);
                }
                _ if mlirAffineExprIsASymbol(raw) => {
                    let dimensions = mlirAffineMapGetNumDims(self.raw());
                    let position = dimensions + mlirAffineSymbolExprGetPosition(raw);
                    return AffineKind::Operand(position as usize);
                }
                _ if mlirAffineExprIsAAdd(raw) => AffineKind::Add,
                _ if mlirAffineExprIsAMul(raw) => AffineKind::Mul,
                _ if mlirAffineExprIsAMod(raw) => AffineKind::Mod,
                _ if mlirAffineExprIsAFloorDiv(raw) => AffineKind::FloorDiv,
                _ => AffineKind::CeilDiv,
            };
            let sides = [mlirAffineBinaryOpExprGetLHS(raw), mlirAffineBinaryOpExprGetRHS(raw)];
            binary(AffineExpr::wrap(sides[0]), AffineExpr::wrap(sides[1]))
        }
    }
}
