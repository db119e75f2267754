//! Whatever the builder writes, the view reads back, in every flavor.

use gpu_opt_ir::{Builder, Flavor, Session, functions_in, spellings};
use gpu_opt_mlir::OwnedContext;
use gpu_opt_semantics::{Flags, FloatPredicate, IntPredicate, Opcode, Opcode::*, Scalar, Term};

/// The result and operand types of a valid use of `opcode`.
fn signature(opcode: Opcode, int: Scalar) -> (Scalar, Vec<Scalar>) {
    let float = Scalar::F32;
    match opcode {
        Abs | Ctlz | Cttz | Ctpop | Bswap | Freeze => (int, vec![int]),
        Fshl | Fshr => (int, vec![int; 3]),
        ICmp(_) => (Scalar::BOOL, vec![int; 2]),
        Select => (float, vec![Scalar::BOOL, float, float]),
        ZExt | SExt => (Scalar::I64, vec![int]),
        Trunc => (Scalar::BOOL, vec![int]),
        IndexCast | IndexCastU => (Scalar::I32, vec![Scalar::Index]),
        Bitcast | UIToFp | SIToFp => (float, vec![int]),
        FpToUI | FpToSI => (int, vec![float]),
        FNeg | FAbs | FTrunc => (float, vec![float]),
        FAdd | FSub | FMul | FDiv | MinNum | MaxNum | Minimum | Maximum => (float, vec![float; 2]),
        Fma => (float, vec![float; 3]),
        Ldexp => (float, vec![float, int]),
        FCmp(_) => (Scalar::BOOL, vec![float; 2]),
        FpExt => (Scalar::F64, vec![float]),
        FpTrunc => (Scalar::F16, vec![float]),
        _ => (int, vec![int; 2]),
    }
}

fn variants(opcode: Opcode) -> Vec<Opcode> {
    match opcode {
        ICmp(_) => IntPredicate::ALL.map(ICmp).into(),
        FCmp(_) => FloatPredicate::ALL.map(FCmp).into(),
        _ => vec![opcode],
    }
}

#[test]
fn opcodes_and_flags_survive_building_and_decoding() {
    let owner = OwnedContext::new(|_| {});
    owner.context().load_dialects(|_| {}, &["arith", "index", "llvm", "math"]);
    let module = owner.parse("test", b"func.func @f() { return }").unwrap();
    let session = Session::new("test");
    let ir = session.open(functions_in(module)[0]);
    let mut held = Vec::new();
    for (name, family, flavor) in spellings() {
        let builder = Builder { flavor, ..ir.before(ir.ops().pop().unwrap()) };
        let (ty, operands) =
            signature(family, if flavor == Flavor::Index { Scalar::Index } else { Scalar::I32 });
        let operands: Vec<_> = operands.into_iter().map(|ty| Term::known(ty, 1)).collect();
        for opcode in variants(family) {
            for flags in Flags::all().iter().chain([Flags::NONE, Flags::all()]) {
                let inst = ir.inst(builder.emit(opcode, flags, ty, &operands)).expect(name);
                assert_eq!((inst.op.name().as_str(), inst.opcode), (name, opcode));
                assert_eq!(inst.flags, ir.holdable_flags(&inst, flags), "{name}");
                held.push((name, inst.flags));
            }
        }
    }
    for expected in [
        ("arith.shli", Flags::NO_WRAP),
        ("arith.shrsi", Flags::EXACT),
        ("arith.mulf", Flags::FAST_MATH),
        ("llvm.add", Flags::NUW),
        ("llvm.or", Flags::DISJOINT),
        ("llvm.zext", Flags::NNEG),
        ("llvm.intr.cttz", Flags::EDGE_IS_POISON),
    ] {
        assert!(held.contains(&expected), "{expected:?}");
    }
    drop(ir);
    let text = module.to_string();
    assert!(text.contains("llvm.add %") && text.contains("overflow<nuw>"));
    owner.parse("printed", text.as_bytes()).expect("the ops verify");
}
