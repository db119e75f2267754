//! Giving a kernel's LDS variables constant addresses.

use crate::references::Body;
use gpu_opt_amdgcn::{Cast, Pointers, Target, lay_out_lds, passthrough, space};
use gpu_opt_ir::{Ir, address_operands, is_kernel};
use gpu_opt_mlir::{Attribute, Op, Outcome, Value};
use gpu_opt_semantics::{I32, Typed};
use rustc_hash::FxHashMap;

/// Each access lists the scopes of all other variables, so their number is bounded.
const MAX_SCOPES: usize = 32;

/// Reports what is wrong with the LDS of a function. If it is a kernel whose variables are all its LDS,
/// as `is_alone` says, replaces their addresses by constants.
pub fn place(ir: &Ir, target: Target, body: &Body, is_alone: bool) -> Outcome {
    let function = ir.function().op;
    let (mut variables, mut numbers) = (Vec::new(), FxHashMap::default());
    for &(op, variable) in &body.lds_uses {
        if variable.is_initialized() {
            let name = variable.op.symbol().unwrap_or_default();
            let why =
                format_args!("cannot be legalized: @{name} is in LDS, which has no initializers");
            return Err(op.error(why));
        }
        numbers.entry(variable.op).or_insert_with(|| {
            variables.push(variable);
            variables.len() - 1
        });
    }
    let layout = is_kernel(function).then(|| lay_out_lds(&variables)).flatten();
    let Some((offsets, bytes)) = layout else { return Ok(()) };
    if let Some(chip) = target.chip_without(|chip| bytes <= chip.lds_bytes.into()) {
        let limit = chip.lds_bytes;
        return Err(function.error(format_args!(
            "cannot be legalized: it needs {bytes} bytes of LDS, but {chip} has {limit}"
        )));
    }
    if !is_alone || !keep_apart(ir, body) {
        return Ok(());
    }
    // Without this attribute, `llc` would reserve nothing for addresses that are mere integers.
    passthrough::add(function, passthrough::LDS_SIZE, &bytes.to_string());
    for &(op, variable) in &body.lds_uses {
        ir.record("lds_variable", op);
        let builder = ir.before(op);
        let offset = I32::from_bits(&builder, offsets[numbers[&variable.op]].into());
        ir.replace(op, &[Pointers(&builder).pointer(offset, space::LOCAL)]);
    }
    Ok(())
}

/// LLVM knows that two variables never overlap, and reorders and widens accesses on that ground. Of two
/// integers it does not, so this tells it with alias scopes. If that cannot be done for every access,
/// it changes nothing and answers `false`.
fn keep_apart(ir: &Ir, body: &Body) -> bool {
    let mut scopes = FxHashMap::default();
    let addresses: Vec<_> = (body.lds_uses.iter())
        .map(|&(op, variable)| {
            // All dynamic variables are one.
            let (key, next) = ((!variable.is_dynamic()).then_some(variable.op), scopes.len());
            (op.result(0), *scopes.entry(key).or_insert(next))
        })
        .collect();
    if scopes.len() == 1 {
        return true;
    }
    let Some(accesses) = trace(ir, addresses).filter(|_| scopes.len() <= MAX_SCOPES) else {
        return false;
    };
    let scope = |number| {
        let text = format!(r#"#llvm.alias_scope<id = "lds.{number}", domain = <id = "lds">>"#);
        Attribute::parse(ir.context(), &text).expect("the text is fixed")
    };
    let all: Vec<_> = (0..scopes.len()).map(scope).collect();
    for (access, own) in accesses {
        let others = [&all[..own], &all[own + 1..]].concat();
        for (name, added) in [("alias_scopes", &all[own..=own]), ("noalias_scopes", &others)] {
            let given = access.attribute(name).and_then(Attribute::as_array).into_iter().flatten();
            let list: Vec<_> = given.chain(added.iter().copied()).collect();
            access.set_attribute(name, Attribute::array(ir.context(), &list));
        }
    }
    true
}

/// Each access through one of `pointers`, with that pointer's label. `None` if a pointer goes where
/// LLVM could follow it and this cannot, such as into a call or around a loop.
fn trace(ir: &Ir, mut pointers: Vec<(Value, usize)>) -> Option<Vec<(Op, usize)>> {
    let mut accesses = Vec::new();
    while let Some((pointer, label)) = pointers.pop() {
        for (user, position) in pointer.uses().map(|used| (used.user(), used.position())) {
            if address_operands(user) == [position] {
                accesses.push((user, label));
            } else if user.is("llvm.getelementptr") || Cast::decode(ir, user).is_some() {
                pointers.push((user.result(0), label));
            } else if !["llvm.ptrtoint", "llvm.icmp", "llvm.store"].contains(&user.name().as_str())
            {
                return None;
            }
        }
    }
    Some(accesses)
}
