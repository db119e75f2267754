//! Which symbols of a module refer to which, and which of them need LDS.

use gpu_opt_amdgcn::{LdsVariable, memref_space, passthrough, space};
use gpu_opt_mlir::{Attribute, Op, Trait, Walk};
use rustc_hash::{FxHashMap, FxHashSet};

/// Declared functions that are known to use no LDS: intrinsics, and the device library's mathematics
/// and size queries.
const WITHOUT_LDS: [&str; 3] = ["llvm.", "__ocml_", "__ockl_get_"];

/// What one function or global holds.
#[derive(Default)]
pub struct Body {
    /// Each op that takes the address of an LDS variable, and that variable.
    pub lds_uses: Vec<(Op, LdsVariable)>,
    /// Whether a later stage may give it LDS of its own choosing.
    has_other_lds: bool,
    refers_to: Vec<&'static str>,
}

pub struct References {
    bodies: FxHashMap<Op, Body>,
    referrers: FxHashMap<&'static str, Vec<&'static str>>,
    /// The symbols that need LDS, or that lead to one that does.
    lead_to_lds: FxHashSet<&'static str>,
}

impl References {
    pub fn in_module(module: Op) -> Self {
        let members = || module.body().into_iter().flat_map(|body| body.ops());
        let variables: FxHashMap<_, _> =
            members().filter_map(|op| Some((op.symbol()?, LdsVariable::of(op)?))).collect();
        let (mut bodies, mut referrers) = (FxHashMap::default(), FxHashMap::<_, Vec<_>>::default());
        let mut pending = Vec::new();
        for (op, name) in members().filter_map(|op| Some((op, op.symbol()?))) {
            let body = Body::of(op, &variables);
            for &referred in &body.refers_to {
                referrers.entry(referred).or_default().push(name);
            }
            let is_unknown = op.has(Trait::Function)
                && op.body().is_none()
                && !WITHOUT_LDS.iter().any(|prefix| name.starts_with(prefix));
            if is_unknown || body.has_other_lds || !body.lds_uses.is_empty() {
                pending.push(name);
            }
            bodies.insert(op, body);
        }
        let mut lead_to_lds = FxHashSet::default();
        while let Some(name) = pending.pop() {
            if lead_to_lds.insert(name) {
                pending.extend(referrers.get(name).into_iter().flatten());
            }
        }
        Self { bodies, referrers, lead_to_lds }
    }

    pub fn body(&self, function: Op) -> Option<&Body> {
        self.bodies.get(&function)
    }

    pub fn is_referred_to(&self, function: Op) -> bool {
        function.symbol().is_some_and(|name| self.referrers.contains_key(name))
    }

    /// Whether the variables that `body` names itself are all the LDS that it can come to have.
    pub fn sees_all_lds(&self, body: &Body) -> bool {
        !body.has_other_lds && !body.refers_to.iter().any(|name| self.lead_to_lds.contains(name))
    }
}

impl Body {
    fn of(owner: Op, variables: &FxHashMap<&str, LdsVariable>) -> Self {
        let has_other_lds =
            has_attributions(owner) || passthrough::get(owner, passthrough::LDS_SIZE).is_some();
        let mut body = Self { has_other_lds, ..Self::default() };
        owner.walk(|op| {
            body.note(op, variables);
            Walk::Enter
        });
        body
    }

    fn note(&mut self, op: Op, variables: &FxHashMap<&str, LdsVariable>) {
        let attribute = match op.name().as_str() {
            "llvm.mlir.addressof" => "global_name",
            "llvm.call" | "llvm.invoke" | "func.call" | "func.call_indirect" => "callee",
            "func.constant" => "value",
            // `llc` moves private arrays to LDS where it believes that there is room.
            "llvm.alloca" | "memref.alloca" | "gpu.all_reduce" | "gpu.dynamic_shared_memory" => {
                self.has_other_lds = true;
                return;
            }
            "memref.get_global" | "memref.alloc" => {
                self.has_other_lds |= memref_space(op.result(0).ty()) == Some(space::LOCAL);
                return;
            }
            _ => return,
        };
        match op.attribute(attribute).and_then(Attribute::as_symbol_path).as_deref() {
            Some(&[name]) => match variables.get(name) {
                Some(&variable) => self.lds_uses.push((op, variable)),
                None => self.refers_to.push(name),
            },
            _ => self.has_other_lds = true,
        }
    }
}

/// Whether `function` is a `gpu.func` with work-group or private memory among its block arguments.
fn has_attributions(function: Op) -> bool {
    let workgroup = function.attribute("workgroup_attributions").and_then(Attribute::as_integer);
    let last = function.body().and_then(|body| body.arguments().next_back());
    workgroup.is_some_and(|count| count > 0)
        || last.is_some_and(|last| memref_space(last.ty()) == Some(space::PRIVATE))
}
