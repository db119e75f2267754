//! Layouts must agree with the data layouts of LLVM's two targets.

use gpu_opt_ir::layout::{Abi, Layout};
use gpu_opt_mlir::{OwnedContext, Type};
use std::{io::Write, process::Command, process::Stdio};

/// Each type as MLIR and as LLVM write it.
const TYPES: [(&str, &str); 14] = [
    ("i1", "i1"),
    ("i24", "i24"),
    ("i64", "i64"),
    ("i128", "i128"),
    ("bf16", "bfloat"),
    ("!llvm.ptr<1>", "ptr addrspace(1)"),
    ("!llvm.ptr<3>", "ptr addrspace(3)"),
    ("!llvm.ptr<7>", "ptr addrspace(7)"),
    ("vector<3xi8>", "<3 x i8>"),
    ("vector<3xf32>", "<3 x float>"),
    ("vector<9xi1>", "<9 x i1>"),
    ("!llvm.array<5 x vector<3xi16>>", "[5 x <3 x i16>]"),
    ("!llvm.struct<(i8, f64, array<3 x i8>)>", "{i8, double, [3 x i8]}"),
    ("!llvm.struct<packed (i8, i32)>", "<{i8, i32}>"),
];

fn layout_by_llvm(triple: &str, ty: &str) -> Layout {
    let offset = |name, indexed: String| {
        format!("@{name} = global i32 ptrtoint (ptr getelementptr ({indexed}) to i32)\n")
    };
    let module = offset("size", format!("{ty}, ptr null, i32 1"))
        + &offset("align", format!("{{i8, {ty}}}, ptr null, i32 0, i32 1"));
    let mut opt = Command::new("opt");
    opt.args(["-S", "-passes=globalopt", "-mtriple", triple]);
    let mut opt = opt.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    opt.stdin.take().unwrap().write_all(module.as_bytes()).unwrap();
    let folded = String::from_utf8(opt.wait_with_output().unwrap().stdout).unwrap();
    let mut numbers =
        folded.lines().filter_map(|line| line.split_once("global i32 ")?.1.parse().ok());
    Layout { size: numbers.next().unwrap(), align: numbers.next().unwrap() }
}

#[test]
fn layouts_agree_with_llvm() {
    let owner = OwnedContext::new(|_| {});
    for (abi, triple) in [(Abi::Amdgcn, "amdgcn-amd-amdhsa"), (Abi::R600, "r600")] {
        for (mlir, llvm) in TYPES {
            let ty = Type::parse(owner.context(), mlir).unwrap();
            assert_eq!(abi.layout(ty), Some(layout_by_llvm(triple, llvm)), "{mlir} on {triple}");
        }
    }
}
