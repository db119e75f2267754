//! The API as a host uses it.

use gpu_opt_melior::passes::{EmulateTargetOps, GpuCombine, LegalizeAmdgpu, LegalizeR600};
use gpu_opt_melior::*;
use melior::ir::operation::OperationLike;
use melior::ir::{Block, BlockLike, Location, Module, Type};
use melior::{Context, RewritePatternSet, dialect::DialectRegistry, pass::PassManager};

const SOURCE: &str = "func.func @f(%a: index) -> index {
    %x = gpu.thread_id x
    %q = arith.divui %x, %a : index
    return %q : index
}";

fn context() -> Context {
    let context = Context::new();
    load_dialects(&context);
    context
}

fn legalized(context: &Context, options: &impl PassOptions) -> String {
    let mut module = Module::parse(context, SOURCE).unwrap();
    let passes = PassManager::new(context);
    passes.add_pass(options.create().unwrap());
    passes.run(&mut module).unwrap();
    module.as_operation().to_string()
}

#[test]
fn options_reach_the_pass() {
    let context = context();
    let passes = PassManager::new(&context);
    let chipset = Some("gfx1100".parse().unwrap());
    let disable = vec!["a".into(), "b".into()];
    let wave_size = Some(WaveSize::Lanes32);
    passes.add_pass(LegalizeAmdgpu { chipset, wave_size }.create().unwrap());
    passes.add_pass(GpuCombine { disable, ..Default::default() }.create().unwrap());
    passes.add_pass(EmulateTargetOps { rcp: Some(RcpRounding::Up) }.create().unwrap());
    let pipeline = passes.as_operation_pass_manager().to_string();
    for option in ["chipset=gfx1100", "wave-size=32", "disable={a,b}", "rcp=up"] {
        assert!(pipeline.contains(option), "{pipeline}");
    }
}

#[test]
fn chips_belong_to_their_family() {
    assert!("gfx90a:xnack+".parse::<AmdgcnChip>().is_ok());
    assert!(matches!("cayman".parse::<AmdgcnChip>(), Err(Error::UnknownChip { .. })));
    assert!(matches!("gfx942".parse::<R600Chip>(), Err(Error::UnknownChip { .. })));
    let options = LegalizeR600 { chipset: Some("cayman".parse().unwrap()) };
    assert!(legalized(&context(), &options).contains("r600."));
}

#[test]
fn patterns_refuse_bad_options() {
    let context = context();
    let options = GpuCombine { disable: vec!["no_such_rule".into()], ..Default::default() };
    let error = options.populate(&context, &RewritePatternSet::new(&context)).unwrap_err();
    assert!(matches!(&error, Error::Options(OptionError::BadValue { pass: "gpu-combine", .. })));
    assert!(error.to_string().contains("no_such_rule"));
}

#[test]
fn builders_set_attributes_and_check_them() {
    let context = context();
    let (location, index) = (Location::unknown(&context), Type::index(&context));
    let id =
        |mask| amdgcn::packed_id(amdgcn::PackedIdRegister::Workgroup, mask, 8, index, location);
    let op = id(0xFFFF).unwrap();
    assert!(op.verify());
    assert!(op.to_string().contains(r#"register = "workgroup", upper_bound = 8"#), "{op}");
    assert!(matches!(id(5), Err(Error::InvalidOp { op: "amdgcn.packed_id", .. })));
}

#[test]
fn builders_need_their_dialect() {
    let (context, registry) = (Context::new(), DialectRegistry::new());
    insert_dialects(&registry);
    context.append_dialect_registry(&registry);
    let location = Location::unknown(&context);
    let block = Block::new(&[(Type::float32(&context), location)]);
    let x = block.argument(0).unwrap().into();
    assert_eq!(amdgcn::rcp(x, location).unwrap_err(), Error::DialectNotLoaded("amdgcn"));
    context.get_or_load_dialect("amdgcn");
    assert_eq!(amdgcn::rcp(x, location).unwrap().result_count(), 1);
}

#[test]
fn threads_with_their_own_contexts_agree() {
    let compile = || {
        register_passes();
        legalized(&context(), &LegalizeAmdgpu::default())
    };
    let threads: Vec<_> = (0..8).map(|_| std::thread::spawn(compile)).collect();
    let expected = compile();
    assert!(expected.contains("amdgcn."));
    threads.into_iter().for_each(|thread| assert_eq!(thread.join().unwrap(), expected));
}
