//! The arguments of a kernel, in `gpu.func`, `func.func` or `llvm.func`.

use gpu_opt_ir::layout::Abi;
use gpu_opt_mlir::{Attribute, Op, Type, Value};

/// The most bytes of arguments that HIP and CUDA promise to take, less AMD's hidden ones.
const MAX_ARGUMENT_BYTES: u64 = 4096 - 256;

/// The arguments that a caller passes; a `gpu.func` has its attributions after them.
pub fn arguments(function: Op) -> Vec<Value> {
    let stated = function.attribute("function_type").and_then(Attribute::as_type);
    let count = stated.and_then(Type::input_count).unwrap_or(usize::MAX);
    function.body().into_iter().flat_map(|body| body.arguments()).take(count).collect()
}

/// Whether arguments of these types certainly fit a launch.
pub fn fits_a_launch(types: impl Iterator<Item = Type>) -> bool {
    let mut end = 0u64;
    for ty in types {
        let (size, align) = match Abi::Amdgcn.layout(ty) {
            Some(layout) => (layout.size, layout.align),
            // Two pointers and an offset, then a size and a stride for each dimension.
            None => (ty.shape().map_or(8, |shape| 24 + 16 * shape.len() as u64), 8),
        };
        end = end.next_multiple_of(align.max(1)).saturating_add(size);
    }
    end <= MAX_ARGUMENT_BYTES
}

/// Makes `new`, which are arguments of the entry block, the arguments of `function`. Its
/// attributions follow, and the rest must be unused.
pub fn set_arguments(function: Op, new: &[Value], attributions: &[Value]) {
    let (context, entry) = (function.context(), function.body().expect("the function has a body"));
    let stated: Vec<_> = function
        .attribute("arg_attrs")
        .and_then(Attribute::as_array)
        .into_iter()
        .flatten()
        .collect();
    if !stated.is_empty() {
        let none = Attribute::dictionary(context, &[]);
        let kept: Vec<_> =
            new.iter().map(|x| stated.get(x.position()).copied().unwrap_or(none)).collect();
        function.set_attribute("arg_attrs", Attribute::array(context, &kept));
    }
    let types: Vec<_> = new.iter().map(|argument| argument.ty()).collect();
    let ty = if function.is("llvm.func") {
        let list: Vec<_> = types.iter().map(Type::to_string).collect();
        Type::parse(context, &format!("!llvm.func<void ({})>", list.join(", ")))
            .expect("printed types parse")
    } else {
        Type::function(context, &types, &[])
    };
    function.set_attribute("function_type", Attribute::of_type(ty));
    let old_count = entry.arguments().len();
    for &argument in new.iter().chain(attributions) {
        argument.replace_all_uses_with(entry.add_argument(argument.ty(), argument.location()));
    }
    (0..old_count).rev().for_each(|position| entry.erase_argument(position));
}
