//! Attributes. Each `as_*` accessor answers `None` for an attribute of another kind.

use crate::handle::{string_ref, text};
use crate::{AffineMap, Context, Type, ffi};
use mlir_sys::*;

handle!(
    /// An interned attribute. Text borrowed from one lives as long as its context.
    Attribute(MlirAttribute),
    mlirAttributePrint
);

impl Attribute {
    /// `None`, after a diagnostic, if `text` is no attribute.
    pub fn parse(context: Context, text: &str) -> Option<Attribute> {
        // The parser looks one byte past the end.
        let padded = format!("{text}\0");
        let text = string_ref(&padded[..text.len()]);
        unsafe { Attribute::from_raw(mlirAttributeParseGet(context.raw(), text)) }
    }

    /// The integer or float with the low bits of `bits`; a splat if `ty` is a vector.
    pub fn number(ty: Type, bits: u128) -> Attribute {
        Attribute::wrap(unsafe { ffi::gpuOptNumber(ty.raw(), &[bits as u64, (bits >> 64) as u64]) })
    }

    /// The vector of type `ty` with the low bits of these numbers, one for each lane.
    pub fn numbers(ty: Type, lanes: &[u128]) -> Attribute {
        assert!(ty.lane_count() == Some(lanes.len()), "{ty} has other lanes");
        let lanes: Vec<_> = lanes.iter().map(|&bits| Self::number(ty.element(), bits)).collect();
        Attribute::wrap(unsafe {
            mlirDenseElementsAttrGet(ty.raw(), lanes.len() as isize, lanes.as_ptr().cast())
        })
    }

    pub fn integer(context: Context, width: u32, value: i64) -> Attribute {
        Attribute::number(Type::integer(context, width), value as u128)
    }

    pub fn unit(context: Context) -> Attribute {
        Attribute::wrap(unsafe { mlirUnitAttrGet(context.raw()) })
    }

    pub fn string(context: Context, text: &str) -> Attribute {
        Attribute::wrap(unsafe { mlirStringAttrGet(context.raw(), string_ref(text)) })
    }

    pub fn of_type(ty: Type) -> Attribute {
        Attribute::wrap(unsafe { mlirTypeAttrGet(ty.raw()) })
    }

    /// The calling convention that has this number in LLVM.
    pub fn calling_convention(context: Context, number: u32) -> Attribute {
        Attribute::wrap(unsafe { mlirLLVMCConvAttrGet(context.raw(), number) })
    }

    /// `@root::@nested`.
    pub fn symbol_reference(context: Context, root: &str, nested: &[&str]) -> Attribute {
        let flat =
            |name: &&str| unsafe { mlirFlatSymbolRefAttrGet(context.raw(), string_ref(name)) };
        let nested: Vec<_> = nested.iter().map(flat).collect();
        let count = nested.len() as isize;
        Attribute::wrap(unsafe {
            mlirSymbolRefAttrGet(context.raw(), string_ref(root), count, nested.as_ptr())
        })
    }

    pub fn array(context: Context, items: &[Attribute]) -> Attribute {
        let count = items.len() as isize;
        Attribute::wrap(unsafe { mlirArrayAttrGet(context.raw(), count, items.as_ptr().cast()) })
    }

    /// `array<i32: ...>`.
    pub fn i32_array(context: Context, items: &[i32]) -> Attribute {
        let count = items.len() as isize;
        Attribute::wrap(unsafe { mlirDenseI32ArrayGet(context.raw(), count, items.as_ptr()) })
    }

    /// `array<i64: ...>`.
    pub fn i64_array(context: Context, items: &[i64]) -> Attribute {
        let count = items.len() as isize;
        Attribute::wrap(unsafe { mlirDenseI64ArrayGet(context.raw(), count, items.as_ptr()) })
    }

    pub fn dictionary(context: Context, entries: &[(&str, Attribute)]) -> Attribute {
        let named = |&(name, value): &(&str, Attribute)| MlirNamedAttribute {
            name: context.identifier(name).raw(),
            attribute: value.raw(),
        };
        let entries: Vec<_> = entries.iter().map(named).collect();
        let count = entries.len() as isize;
        Attribute::wrap(unsafe { mlirDictionaryAttrGet(context.raw(), count, entries.as_ptr()) })
    }

    /// The bits and width of a number or of a splat of one, up to 128 bits.
    pub fn as_bits(self) -> Option<(u128, u32)> {
        let dense = unsafe { mlirAttributeIsADenseElements(self.raw()) };
        (!dense || unsafe { mlirDenseElementsAttrIsSplat(self.raw()) })
            .then(|| self.element_bits(0))?
    }

    /// The bits and width of one element of dense numbers; `None` past the end.
    pub fn element_bits(self, index: usize) -> Option<(u128, u32)> {
        let mut words = [0; 2];
        let width = unsafe { ffi::gpuOptNumberBits(self.raw(), index as u64, &mut words) };
        (width != 0).then(|| (u128::from(words[1]) << 64 | u128::from(words[0]), width))
    }

    /// An integer that fits, sign-extended; a boolean is 0 or 1.
    pub fn as_integer(self) -> Option<i64> {
        let (bits, width) =
            unsafe { mlirAttributeIsAInteger(self.raw()) }.then(|| self.as_bits())??;
        let spare = if width == 1 { 0 } else { 128 - width };
        i64::try_from((bits << spare) as i128 >> spare).ok()
    }

    pub fn is_unit(self) -> bool {
        unsafe { mlirAttributeIsAUnit(self.raw()) }
    }

    pub fn as_str(self) -> Option<&'static str> {
        unsafe {
            mlirAttributeIsAString(self.raw()).then(|| text(mlirStringAttrGetValue(self.raw())))?
        }
    }

    pub fn as_type(self) -> Option<Type> {
        unsafe {
            mlirAttributeIsAType(self.raw()).then(|| Type::wrap(mlirTypeAttrGetValue(self.raw())))
        }
    }

    /// The names in `@root::@nested`, outermost first.
    pub fn as_symbol_path(self) -> Option<Vec<&'static str>> {
        let raw = self.raw();
        unsafe {
            mlirAttributeIsASymbolRef(raw).then_some(())?;
            let nested = (0..mlirSymbolRefAttrGetNumNestedReferences(raw))
                .map(|i| mlirSymbolRefAttrGetNestedReference(raw, i));
            let parts = std::iter::once(raw).chain(nested);
            parts.map(|part| text(mlirSymbolRefAttrGetRootReference(part))).collect()
        }
    }

    pub fn as_array(self) -> Option<impl ExactSizeIterator<Item = Attribute>> {
        let raw = self.raw();
        let count =
            unsafe { mlirAttributeIsAArray(raw).then(|| mlirArrayAttrGetNumElements(raw))? };
        Some((0..count).map(move |i| Attribute::wrap(unsafe { mlirArrayAttrGetElement(raw, i) })))
    }

    /// One element of an array, in constant time.
    pub fn element(self, index: usize) -> Option<Attribute> {
        let is_there = index < self.as_array()?.len();
        is_there.then(|| {
            Attribute::wrap(unsafe { mlirArrayAttrGetElement(self.raw(), index as isize) })
        })
    }

    /// The items of an `array<i32: ...>` or an `array<i64: ...>`.
    pub fn as_integers(self) -> Option<Vec<i64>> {
        let raw = self.raw();
        unsafe {
            let indices = || 0..mlirDenseArrayGetNumElements(raw);
            if mlirAttributeIsADenseI32Array(raw) {
                Some(indices().map(|i| mlirDenseI32ArrayGetElement(raw, i).into()).collect())
            } else {
                mlirAttributeIsADenseI64Array(raw)
                    .then(|| indices().map(|i| mlirDenseI64ArrayGetElement(raw, i)).collect())
            }
        }
    }

    pub fn as_dictionary(self) -> Option<impl Iterator<Item = (&'static str, Attribute)>> {
        let raw = self.raw();
        let count = unsafe {
            mlirAttributeIsADictionary(raw).then(|| mlirDictionaryAttrGetNumElements(raw))?
        };
        Some((0..count).map(move |i| unsafe {
            let entry = mlirDictionaryAttrGetElement(raw, i);
            (
                text(mlirIdentifierStr(entry.name)).unwrap_or_default(),
                Attribute::wrap(entry.attribute),
            )
        }))
    }

    /// An entry of a dictionary.
    pub fn entry(self, name: &str) -> Option<Attribute> {
        unsafe {
            mlirAttributeIsADictionary(self.raw()).then_some(())?;
            Attribute::from_raw(mlirDictionaryAttrGetElementByName(self.raw(), string_ref(name)))
        }
    }

    pub fn as_affine_map(self) -> Option<AffineMap> {
        unsafe {
            mlirAttributeIsAAffineMap(self.raw())
                .then(|| AffineMap::wrap(mlirAffineMapAttrGetValue(self.raw())))
        }
    }
}
