//! Attributes and types that MLIR's C API offers only as text. Printing or parsing one takes
//! microseconds, so each is done once.

use crate::{Ir, memo::Memo, spelling::words};
use gpu_opt_mlir::{Attribute, Type};
use std::sync::Arc;

#[derive(Default)]
pub(crate) struct Texts {
    printed: Memo<Attribute, Arc<str>>,
    attributes: Memo<String, Attribute>,
    types: Memo<String, Type>,
}

impl Ir<'_> {
    pub fn text_of(&self, attribute: Attribute) -> Arc<str> {
        self.tables.texts.printed.get(&attribute, || attribute.to_string().into())
    }

    /// The ends of `#llvm.constant_range<i32, from, below>`, which may wrap, if it has this width.
    pub fn constant_range(&self, attribute: Attribute, width: u32) -> Option<(i128, i128)> {
        let text = self.text_of(attribute);
        let mut words = words(text.strip_prefix("#llvm.constant_range")?);
        (words.next()? == format!("i{width}")).then_some(())?;
        Some((words.next()?.parse().ok()?, words.next()?.parse().ok()?))
    }

    /// # Panics
    /// If `text` is no attribute of a loaded dialect.
    pub fn parse_attribute(&self, text: &str) -> Attribute {
        let parse = || Attribute::parse(self.context(), text).expect("the text is an attribute");
        self.tables.texts.attributes.get(text, parse)
    }

    /// # Panics
    /// If `text` is no type of a loaded dialect.
    pub fn parse_type(&self, text: &str) -> Type {
        let parse = || Type::parse(self.context(), text).expect("the text is a type");
        self.tables.texts.types.get(text, parse)
    }
}
