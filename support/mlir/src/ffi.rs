//! Declarations of the C++ bridge in `bridge/`.

use crate::{OpName, Signature, Summary, Trait, dialect::DialectTable, pass::PassTable};
use mlir_sys::*;
use std::ffi::c_void;

#[repr(C)]
pub struct NewOp {
    pub name: OpName,
    pub properties: *const c_void,
    pub location: MlirLocation,
    pub operands: *const MlirValue,
    pub results: *const MlirType,
    pub successors: *const MlirBlock,
    pub operand_count: u32,
    pub result_count: u32,
    pub successor_count: u32,
    pub region_count: u32,
}

unsafe extern "C" {
    // Ir.cpp
    pub fn gpuOptLookUpName(context: MlirContext, name: MlirStringRef) -> Option<OpName>;
    pub fn gpuOptNameOf(op: MlirOperation) -> OpName;
    pub fn gpuOptNameText(name: OpName) -> MlirStringRef;
    pub fn gpuOptSummarize(op: MlirOperation, out: *mut Summary);
    pub fn gpuOptContextOf(op: MlirOperation) -> MlirContext;
    pub fn gpuOptHasOneUse(value: MlirValue) -> bool;
    pub fn gpuOptDefiningOp(value: MlirValue) -> MlirOperation;
    pub fn gpuOptNextOp(op: MlirOperation) -> MlirOperation;
    pub fn gpuOptPreviousOp(op: MlirOperation) -> MlirOperation;
    pub fn gpuOptLastOp(block: MlirBlock) -> MlirOperation;
    pub fn gpuOptCreate(spec: &NewOp) -> MlirOperation;
    pub fn gpuOptStamp(
        stamp: &Signature,
        at: MlirLocation,
        operands: *const MlirValue,
        count: usize,
        result: MlirType,
        block: MlirBlock,
        anchor: MlirOperation,
        spare: MlirOperation,
    ) -> MlirValue;
    pub fn gpuOptSetAttribute(op: MlirOperation, name: MlirStringRef, value: MlirAttribute);
    pub fn gpuOptProperties(op: MlirOperation) -> MlirAttribute;
    pub fn gpuOptSetProperties(op: MlirOperation, dictionary: MlirAttribute) -> bool;
    pub fn gpuOptCopyProperties(op: MlirOperation, properties: &[u64; 4]);
    pub fn gpuOptRetire(op: MlirOperation);
    pub fn gpuOptDestroyUnused(op: MlirOperation) -> bool;
    pub fn gpuOptHasTrait(op: MlirOperation, which: Trait) -> bool;
    pub fn gpuOptMayBeGraph(region: MlirRegion) -> bool;
    pub fn gpuOptVisitIncoming(
        argument: MlirValue,
        visit: unsafe extern "C" fn(*mut c_void, MlirOperation, isize),
        state: *mut c_void,
    );
    pub fn gpuOptReceiver(op: MlirOperation, operand: u32) -> MlirValue;
    pub fn gpuOptStatedIndexWidth(op: MlirOperation) -> u32;
    pub fn gpuOptNumberBits(attribute: MlirAttribute, element: u64, words: &mut [u64; 2]) -> u32;
    pub fn gpuOptNumber(ty: MlirType, words: &[u64; 2]) -> MlirAttribute;
    pub fn gpuOptWithElement(shaped: MlirType, element: MlirType) -> MlirType;
    pub fn gpuOptDiagnose(location: MlirLocation, is_error: bool, message: MlirStringRef);

    // Dialect.cpp
    #[allow(improper_ctypes, reason = "C++ reads only the C prefix of the table")]
    pub fn gpuOptInsertDialect(registry: MlirDialectRegistry, table: &'static DialectTable);

    // Parse.cpp
    pub fn gpuOptParse(
        context: MlirContext,
        name: MlirStringRef,
        source: MlirStringRef,
    ) -> MlirOperation;

    // Pass.cpp
    #[allow(improper_ctypes, reason = "C++ reads only the C prefix of the table")]
    pub fn gpuOptRegisterPass(table: &'static PassTable);
    #[allow(improper_ctypes, reason = "C++ reads only the C prefix of the table")]
    pub fn gpuOptInstantiatePass(
        table: &'static PassTable,
        options: *const MlirStringRef,
    ) -> MlirPass;
    pub fn gpuOptRunPipeline(pass: *mut c_void, op: MlirOperation, text: MlirStringRef) -> bool;
    pub fn gpuOptParallelFor(
        context: MlirContext,
        count: usize,
        task: unsafe extern "C" fn(*mut c_void, usize),
        state: *mut c_void,
    );
    pub fn gpuOptCommandLineHas(flag: MlirStringRef) -> bool;
}
