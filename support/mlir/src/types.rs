//! Types.

use crate::{Context, ffi, handle::string_ref};
use mlir_sys::*;

handle!(
    /// An interned type.
    Type(MlirType),
    mlirTypePrint
);

/// The builtin and LLVM types that passes tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeKind {
    /// A signless integer of this width.
    Integer(u32),
    Index,
    F16,
    BF16,
    F32,
    F64,
    Vector,
    /// A ranked memref.
    MemRef,
    /// An LLVM pointer into this address space.
    Pointer(u32),
    Other,
}

impl Type {
    /// `None`, after a diagnostic, if `text` is no type.
    pub fn parse(context: Context, text: &str) -> Option<Type> {
        // The parser looks one byte past the end.
        let padded = format!("{text}\0");
        unsafe {
            Type::from_raw(mlirTypeParseGet(context.raw(), string_ref(&padded[..text.len()])))
        }
    }

    /// # Panics
    /// For the kinds that need more to be a type.
    pub fn of_kind(context: Context, kind: TypeKind) -> Type {
        let context = context.raw();
        Type::wrap(unsafe {
            match kind {
                TypeKind::Integer(width) => mlirIntegerTypeGet(context, width),
                TypeKind::Index => mlirIndexTypeGet(context),
                TypeKind::F16 => mlirF16TypeGet(context),
                TypeKind::BF16 => mlirBF16TypeGet(context),
                TypeKind::F32 => mlirF32TypeGet(context),
                TypeKind::F64 => mlirF64TypeGet(context),
                TypeKind::Pointer(space) => mlirLLVMPointerTypeGet(context, space),
                TypeKind::Vector | TypeKind::MemRef | TypeKind::Other => {
                    panic!("{kind:?} is no type")
                }
            }
        })
    }

    pub fn integer(context: Context, width: u32) -> Type {
        Type::of_kind(context, TypeKind::Integer(width))
    }

    pub fn pointer(context: Context, space: u32) -> Type {
        Type::of_kind(context, TypeKind::Pointer(space))
    }

    pub fn vector(shape: &[i64], element: Type) -> Type {
        Type::wrap(unsafe {
            mlirVectorTypeGet(shape.len() as isize, shape.as_ptr(), element.raw())
        })
    }

    pub fn function(context: Context, inputs: &[Type], results: &[Type]) -> Type {
        let list = |types: &[Type]| (types.len() as isize, types.as_ptr().cast());
        let (inputs, results) = (list(inputs), list(results));
        Type::wrap(unsafe {
            mlirFunctionTypeGet(context.raw(), inputs.0, inputs.1, results.0, results.1)
        })
    }

    /// How many inputs a builtin function type has.
    pub fn input_count(self) -> Option<usize> {
        let raw = self.raw();
        unsafe { mlirTypeIsAFunction(raw).then(|| mlirFunctionTypeGetNumInputs(raw) as usize) }
    }

    pub fn context(self) -> Context {
        Context::wrap(unsafe { mlirTypeGetContext(self.raw()) })
    }

    pub fn kind(self) -> TypeKind {
        let raw = self.raw();
        unsafe {
            match () {
                _ if mlirTypeIsAInteger(raw) && mlirIntegerTypeIsSignless(raw) => {
                    TypeKind::Integer(mlirIntegerTypeGetWidth(raw))
                }
                _ if mlirTypeIsALLVMPointerType(raw) => {
                    TypeKind::Pointer(mlirLLVMPointerTypeGetAddressSpace(raw))
                }
                _ if mlirTypeIsAIndex(raw) => TypeKind::Index,
                _ if mlirTypeIsAF32(raw) => TypeKind::F32,
                _ if mlirTypeIsAF16(raw) => TypeKind::F16,
                _ if mlirTypeIsABF16(raw) => TypeKind::BF16,
                _ if mlirTypeIsAF64(raw) => TypeKind::F64,
                _ if mlirTypeIsAVector(raw) => TypeKind::Vector,
                _ if mlirTypeIsAMemRef(raw) => TypeKind::MemRef,
                _ => TypeKind::Other,
            }
        }
    }

    /// The element type of a shaped type; any other type is its own element.
    pub fn element(self) -> Type {
        match unsafe { mlirTypeIsAShaped(self.raw()) } {
            true => Type::wrap(unsafe { mlirShapedTypeGetElementType(self.raw()) }),
            false => self,
        }
    }

    /// The type whose [`element`](Self::element) is `element` and whose shape is this one's.
    pub fn with_element(self, element: Type) -> Type {
        match unsafe { mlirTypeIsAShaped(self.raw()) } {
            true => Type::wrap(unsafe { ffi::gpuOptWithElement(self.raw(), element.raw()) }),
            false => element,
        }
    }

    /// The sizes of a ranked type, negative where they are dynamic.
    pub fn shape(self) -> Option<Vec<i64>> {
        let raw = self.raw();
        unsafe {
            (mlirTypeIsAShaped(raw) && mlirShapedTypeHasRank(raw)).then(|| {
                let rank = mlirShapedTypeGetRank(raw) as isize;
                (0..rank).map(|i| mlirShapedTypeGetDimSize(raw, i)).collect()
            })
        }
    }

    /// How many lanes a vector has, unless it is scalable.
    pub fn lane_count(self) -> Option<usize> {
        (self.kind() == TypeKind::Vector && !self.is_scalable()).then_some(())?;
        self.shape()?.iter().try_fold(1_usize, |count, &size| count.checked_mul(size as usize))
    }

    /// The address space of an LLVM pointer.
    pub fn address_space(self) -> Option<u32> {
        if let TypeKind::Pointer(space) = self.kind() { Some(space) } else { None }
    }

    /// The width of any integer or float type.
    pub fn bit_width(self) -> Option<u32> {
        let raw = self.raw();
        unsafe {
            (mlirTypeIsAInteger(raw).then(|| mlirIntegerTypeGetWidth(raw)))
                .or_else(|| mlirTypeIsAFloat(raw).then(|| mlirFloatTypeGetWidth(raw)))
        }
    }

    /// The length and element of an LLVM array.
    pub fn as_array(self) -> Option<(u64, Type)> {
        // The C API can neither tell an array nor give its length.
        let length =
            self.to_string().strip_prefix("!llvm.array<")?.split(' ').next()?.parse().ok()?;
        Some((length, Type::wrap(unsafe { mlirLLVMArrayTypeGetElementType(self.raw()) })))
    }

    /// The fields of an LLVM struct that has a body, and whether it is packed.
    pub fn as_struct(self) -> Option<(Vec<Type>, bool)> {
        let raw = self.raw();
        unsafe {
            (mlirTypeIsALLVMStructType(raw) && !mlirLLVMStructTypeIsOpaque(raw)).then_some(())?;
            let fields = (0..mlirLLVMStructTypeGetNumElementTypes(raw))
                .map(|i| Type::wrap(mlirLLVMStructTypeGetElementType(raw, i)));
            Some((fields.collect(), mlirLLVMStructTypeIsPacked(raw)))
        }
    }

    pub fn is_scalable(self) -> bool {
        unsafe { mlirTypeIsAVector(self.raw()) && mlirVectorTypeIsScalable(self.raw()) }
    }
}
