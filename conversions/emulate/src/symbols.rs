//! The globals and declarations in which a model of the hardware keeps its state.

use gpu_opt_mlir::{Attribute, Block, NewOp, Op, Outcome};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

pub enum Symbol {
    /// A global that starts with these 32-bit words.
    Words(Vec<u32>),
    /// A global of this many words of zero.
    Zeros(u64),
    Malloc,
}

/// The symbols that each module has come to need.
pub struct Symbols {
    linkage: &'static str,
    needed: Mutex<FxHashMap<Option<Op>, BTreeMap<String, Symbol>>>,
}

impl Symbols {
    /// `linkage` is that of the globals, in the spelling of the `llvm` dialect.
    pub fn new(linkage: &'static str) -> Self {
        Self { linkage, needed: Mutex::default() }
    }

    /// A reference to `name`, for an op in `block`.
    pub fn require(&self, block: Block, name: &str, symbol: impl FnOnce() -> Symbol) -> Attribute {
        let owner = block.parent().expect("the block is in a function");
        // This may lie inside the function.
        let module = owner.ancestors().find(|op| op.is("builtin.module") || op.is("gpu.module"));
        let mut needed = self.needed.lock().unwrap_or_else(PoisonError::into_inner);
        needed.entry(module).or_default().entry(name.into()).or_insert_with(symbol);
        Attribute::symbol_reference(owner.context(), name, &[])
    }

    /// Adds those that their modules lack, which must lie within the pass's `root`.
    pub fn define(self, root: Op) -> Outcome {
        for (module, symbols) in self.needed.into_inner().unwrap_or_else(PoisonError::into_inner) {
            let module = module.filter(|module| module.ancestors().any(|op| op == root));
            let Some((module, body)) = module.zip(module.and_then(Op::body)) else {
                return Err(root.error("needs globals to be emulated: run the pass on its module"));
            };
            let (defined, first) =
                (body.ops().filter_map(Op::symbol).collect::<FxHashSet<_>>(), body.first());
            for (name, symbol) in symbols.iter().filter(|(name, _)| !defined.contains(&name[..])) {
                body.insert(first, symbol.create(name, self.linkage, module));
            }
        }
        Ok(())
    }
}

impl Symbol {
    fn create(&self, name: &str, linkage: &str, module: Op) -> Op {
        let context = module.context();
        let attribute = |text: &str| Attribute::parse(context, text).expect("the text is fixed");
        let mut attributes = vec![("sym_name", Attribute::string(context, name))];
        let contents = match self {
            Self::Words(words) => Some((format!("{words:?}"), words.len() as u64)),
            Self::Zeros(count) => Some(("0".into(), *count)),
            Self::Malloc => None,
        };
        attributes.extend(match &contents {
            Some((words, count)) => vec![
                ("global_type", attribute(&format!("!llvm.array<{count} x i32>"))),
                ("value", attribute(&format!("dense<{words}> : tensor<{count}xi32>"))),
                ("linkage", attribute(&format!("#llvm.linkage<{linkage}>"))),
                ("alignment", Attribute::integer(context, 64, 256)),
            ],
            None => vec![("function_type", attribute("!llvm.func<ptr (i64)>"))],
        });
        let name = if contents.is_some() { "llvm.mlir.global" } else { "llvm.func" };
        let name = context.op_name(name).expect("the llvm dialect is loaded");
        NewOp::named(name).attributes(&attributes).regions(1).create(module.location())
    }
}
