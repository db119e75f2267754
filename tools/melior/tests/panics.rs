//! A panic in a pass or pattern fails the host's pass with a diagnostic, and the host goes on.
#![allow(unsafe_code, reason = "the API has no way to add a faulty pass")]

use gpu_opt_ir::{PassDef, add_patterns};
use gpu_opt_melior::{PassOptions, check_patterns, passes::LegalizeAmdgpu};
use gpu_opt_mlir::{pattern::PatternSet, sys};
use melior::ir::{Module, OperationRef, r#type::TypeId};
use melior::pass::{ExternalPass, Pass, PassManager, create_external};
use melior::{Context, GreedyRewriteDriverConfig};
use std::sync::{Arc, Mutex};

const SOURCE: &str = r#"
    func.func @f(%a: i32, %b: i32) -> i32 {
        %q = arith.divui %a, %b : i32 loc("kernel":3:4)
        return %q : i32
    } loc("kernel":2:1)
    func.func @g() { return } loc("kernel":7:1)"#;

static FAULTY: PassDef = PassDef {
    argument: "faulty",
    summary: "",
    doc: "",
    options: &[],
    dialects: &[],
    upstream: &[],
    run: |run| run.each_function(|_| panic!("a bug in a pass")),
};

/// Runs `pass`, which must fail, and then a sound one. Answers the diagnostics.
fn failure_of(pass: Pass) -> Vec<String> {
    let (context, messages) = (Context::new(), Arc::new(Mutex::new(Vec::new())));
    gpu_opt_melior::load_dialects(&context);
    context.load_all_available_dialects();
    let sink = messages.clone();
    context.attach_diagnostic_handler(move |diagnostic| {
        sink.lock().unwrap().push(format!("{}: {diagnostic}", diagnostic.location()));
        true
    });
    let run = |pass| {
        let passes = PassManager::new(&context);
        passes.add_pass(pass);
        passes.run(&mut Module::parse(&context, SOURCE).unwrap())
    };
    assert!(run(pass).is_err());
    assert!(run(LegalizeAmdgpu::default().create().unwrap()).is_ok());
    messages.lock().unwrap().clone()
}

#[test]
fn on_a_worker_thread() {
    let pass = unsafe { Pass::from_raw(FAULTY.table().instantiate(|_| "").unwrap()) };
    let at =
        |line| format!(r#"loc("kernel":{line}:1): internal error in gpu-opt: a bug in a pass"#);
    assert_eq!(failure_of(pass), [at(2), at(7)]);
}

fn apply_faulty_pattern(root: OperationRef) {
    let config = GreedyRewriteDriverConfig::new();
    unsafe {
        let raw = sys::mlirOperationGetContext(root.to_raw());
        let context = gpu_opt_mlir::Context::from_raw(raw).unwrap();
        let set = PatternSet::from_raw(sys::mlirRewritePatternSetCreate(raw)).unwrap();
        add_patterns(&FAULTY, context, set, ["arith.divui"], |_, _| panic!("a bug in a pattern"));
        let frozen = sys::mlirFreezeRewritePattern(set.raw());
        sys::mlirApplyPatternsAndFoldGreedilyWithOp(root.to_raw(), frozen, config.to_raw());
    }
}

#[test]
fn in_a_hosts_pattern_driver() {
    static IDENTITY: u64 = 0;
    let host = |root: OperationRef, pass: ExternalPass| {
        apply_faulty_pattern(root);
        if check_patterns().is_err() {
            pass.signal_failure();
        }
    };
    let pass = create_external(host, TypeId::create(&IDENTITY), "host", "host", "", "", &[]);
    let expected = r#"loc("kernel":3:4): internal error in gpu-opt: a bug in a pattern"#;
    assert_eq!(failure_of(pass), [expected]);
    assert_eq!(check_patterns(), Ok(()));
}
