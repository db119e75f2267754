//! Defining a dialect. The C++ side is `bridge/Dialect.cpp`.

use crate::handle::{elements, string_ref};
use crate::{
    Attribute, Block, Context, Location, Op, Outcome, Registry, Type, ffi, panic::contain,
};
use mlir_sys::*;
use std::ptr::{null, null_mut};

/// How one op behaves.
pub trait OpHooks: Sync {
    /// The name, dialect included.
    fn name(&self) -> &'static str;
    fn attribute_names(&self) -> Vec<&'static str>;
    fn reads_memory(&self) -> bool;
    fn writes_memory(&self) -> bool;
    fn is_commutative(&self) -> bool;
    fn verify(&self, op: Op) -> Outcome;
    /// The op's result, given those operands that are constants.
    fn fold(&self, op: Op, operands: &[Option<Attribute>]) -> Option<Attribute>;
}

/// Makes the detached constant op that stands for a folded result in a block.
pub type MakeConstant = fn(Option<Block>, Attribute, Type, Location) -> Option<Op>;

#[repr(C)]
struct OpTable {
    name: MlirStringRef,
    attribute_names: *const MlirStringRef,
    attribute_count: usize,
    reads: bool,
    writes: bool,
    commutative: bool,
    verify: unsafe extern "C" fn(&OpTable, MlirOperation) -> bool,
    fold:
        unsafe extern "C" fn(&OpTable, MlirOperation, *const MlirAttribute, usize) -> MlirAttribute,
    // C++ reads no further.
    hooks: Box<dyn OpHooks>,
    owned_attribute_names: Vec<MlirStringRef>,
}

/// A dialect as the bridge reads it. Its address is its identity in MLIR, so make one per process.
#[repr(C)]
pub struct DialectTable {
    name: MlirStringRef,
    ops: *const *const OpTable,
    op_count: usize,
    load_dependencies: unsafe extern "C" fn(&DialectTable, MlirContext),
    constant: unsafe extern "C" fn(
        &DialectTable,
        MlirBlock,
        MlirAttribute,
        MlirType,
        MlirLocation,
    ) -> MlirOperation,
    // C++ reads no further.
    dependencies: &'static [&'static str],
    make_constant: MakeConstant,
    owned_ops: Box<[Box<OpTable>]>,
}

// SAFETY: the pointers lead to immutable data that the table owns or that is static.
unsafe impl Send for DialectTable {}
unsafe impl Sync for DialectTable {}

impl DialectTable {
    /// `dependencies` are the upstream dialects to load with this one.
    pub fn new(
        name: &'static str,
        dependencies: &'static [&'static str],
        make_constant: MakeConstant,
        ops: impl Iterator<Item = Box<dyn OpHooks>>,
    ) -> Self {
        let owned_ops: Box<[_]> = ops.map(|hooks| Box::new(OpTable::new(hooks))).collect();
        Self {
            name: string_ref(name),
            ops: owned_ops.as_ptr().cast(),
            op_count: owned_ops.len(),
            load_dependencies,
            constant,
            dependencies,
            make_constant,
            owned_ops,
        }
    }

    /// Adds the dialect to `registry`, unless it is there.
    pub fn insert(&'static self, registry: Registry) {
        self.dependencies.iter().for_each(|name| registry.insert_upstream(name));
        unsafe { ffi::gpuOptInsertDialect(registry.raw(), self) }
    }
}

impl OpTable {
    fn new(hooks: Box<dyn OpHooks>) -> Self {
        let names: Vec<_> = hooks.attribute_names().into_iter().map(string_ref).collect();
        Self {
            name: string_ref(hooks.name()),
            attribute_names: names.as_ptr(),
            attribute_count: names.len(),
            reads: hooks.reads_memory(),
            writes: hooks.writes_memory(),
            commutative: hooks.is_commutative(),
            verify,
            fold,
            hooks,
            owned_attribute_names: names,
        }
    }
}

unsafe extern "C" fn verify(table: &OpTable, op: MlirOperation) -> bool {
    let op = Op::wrap(op);
    contain(op.location(), || table.hooks.verify(op)).is_ok()
}

unsafe extern "C" fn fold(
    table: &OpTable,
    op: MlirOperation,
    operands: *const MlirAttribute,
    count: usize,
) -> MlirAttribute {
    let (op, operands) = (Op::wrap(op), unsafe { elements(operands.cast(), count) });
    let folded = contain(op.location(), || Ok(table.hooks.fold(op, operands)));
    folded.ok().flatten().map_or(MlirAttribute { ptr: null() }, Attribute::raw)
}

unsafe extern "C" fn load_dependencies(table: &DialectTable, context: MlirContext) {
    for name in table.dependencies {
        unsafe { mlirContextGetOrLoadDialect(Context::wrap(context).raw(), string_ref(name)) };
    }
}

unsafe extern "C" fn constant(
    table: &DialectTable,
    block: MlirBlock,
    value: MlirAttribute,
    ty: MlirType,
    location: MlirLocation,
) -> MlirOperation {
    let (block, location) = (unsafe { Block::from_raw(block) }, Location::wrap(location));
    let make =
        || Ok((table.make_constant)(block, Attribute::wrap(value), Type::wrap(ty), location));
    contain(location, make).ok().flatten().map_or(MlirOperation { ptr: null_mut() }, Op::raw)
}
