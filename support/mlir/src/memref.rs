//! The layout and memory space of ranked memrefs.

use crate::{Attribute, Type, TypeKind};
use mlir_sys::*;

/// Where the elements of a memref lie, in elements. `None` is a dynamic number.
pub struct StridedLayout {
    pub offset: Option<i64>,
    pub strides: Vec<Option<i64>>,
    /// Whether the type states no layout, so that each stride is the product of the later sizes.
    pub is_identity: bool,
}

impl Type {
    /// `None` unless this is a ranked memref with no layout or a `strided<...>` one.
    pub fn strided_layout(self) -> Option<StridedLayout> {
        let (raw, rank) = (self.raw(), self.shape().filter(|_| self.is_memref())?.len());
        let (mut strides, mut offset) = (vec![0; rank], 0);
        unsafe {
            let layout = mlirMemRefTypeGetLayout(raw);
            let is_identity = mlirAttributeIsAAffineMap(layout)
                && mlirAffineMapIsIdentity(mlirAffineMapAttrGetValue(layout));
            (is_identity || mlirAttributeIsAStridedLayout(layout)).then_some(())?;
            let found = mlirMemRefTypeGetStridesAndOffset(raw, strides.as_mut_ptr(), &mut offset);
            let known = |n: i64| (!mlirShapedTypeIsDynamicStrideOrOffset(n)).then_some(n);
            (found.value != 0).then(|| StridedLayout {
                offset: known(offset),
                strides: strides.into_iter().map(known).collect(),
                is_identity,
            })
        }
    }

    /// The memory space of a ranked memref, unless it is the default one.
    pub fn memory_space(self) -> Option<Attribute> {
        self.is_memref()
            .then(|| unsafe { Attribute::from_raw(mlirMemRefTypeGetMemorySpace(self.raw())) })?
    }

    /// The memref with this one's element and memory space, `rank` dynamic sizes and no layout.
    ///
    /// # Panics
    /// If this is no ranked memref.
    pub fn contiguous_memref(self, rank: usize) -> Type {
        assert!(self.is_memref(), "{self} is no memref");
        unsafe {
            let shape = vec![mlirShapedTypeGetDynamicSize(); rank];
            let (element, space) = (self.element().raw(), mlirMemRefTypeGetMemorySpace(self.raw()));
            Type::wrap(mlirMemRefTypeContiguousGet(element, rank as isize, shape.as_ptr(), space))
        }
    }

    fn is_memref(self) -> bool {
        self.kind() == TypeKind::MemRef
    }
}
