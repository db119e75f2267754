//! Every fact of the chip table, against what LLVM's own tools do for that chip.

use gpu_opt_amdgcn::{Access, CHIPS, Chip, Features};
use std::collections::BTreeSet;
use std::io::Write;
use std::process::{Command, Stdio};

/// The standard output and error of an LLVM tool, which may reject part of its input.
fn run(tool: &str, arguments: &[&str], input: &str) -> (String, String) {
    let mut child = Command::new(tool)
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap_or_else(|error| panic!("{tool} must be on the path, as under ./x: {error}"));
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap()).into()
}

fn llc(chip: &str, features: &str, input: &str) -> (String, String) {
    let flags = [format!("-mcpu={chip}"), format!("-mattr={features}")];
    run("llc", &["-mtriple=amdgcn-amd-amdhsa", &flags[0], &flags[1]], input)
}

/// The instructions of one function.
fn code_of<'a>(assembly: &'a str, function: &str) -> &'a str {
    let (_, rest) = assembly.split_once(&format!("\n{function}:")).expect("llc compiled it");
    rest.split(".Lfunc_end").next().unwrap()
}

#[test]
fn names_are_those_of_llc() {
    let (_, help) = run("llc", &["-mtriple=amdgcn", "-mcpu=help"], "");
    let listed = help.split("Available features").next().unwrap().lines();
    let theirs: BTreeSet<_> = (listed.filter(|line| line.starts_with("  ")))
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| !name.starts_with("generic") && !name.starts_with("gfx125"))
        .collect();
    let ours = CHIPS.iter().flat_map(|chip| chip.aliases.iter().copied().chain([chip.name]));
    assert_eq!(ours.collect::<BTreeSet<_>>(), theirs);

    for chip in CHIPS {
        assert!(chip.name.starts_with(&format!("gfx{}", chip.generation)), "{chip}");
        for alias in chip.aliases {
            let (assembly, _) = llc(alias, "", "define amdgpu_kernel void @k() { ret void }");
            assert!(assembly.contains(&format!("amdhsa--{}\"", chip.name)), "{alias}");
        }
    }
}

/// For each feature, the ways in which generations spell an instruction that shows it.
fn instructions() -> Vec<(Features, Vec<String>)> {
    let plain = |feature, text: &str| (feature, vec![text.to_owned()]);
    let atomic = |feature, names: &[&str], data: &str, returns: bool| {
        let bits: &[_] = if returns { &["glc", "sc0", "th:TH_ATOMIC_RETURN"] } else { &[""] };
        let spell = |name, bit| format!("buffer_atomic_{name} {data}, off, s[0:3], s0 {bit}");
        (
            feature,
            names.iter().flat_map(|name| bits.iter().map(move |bit| spell(name, bit))).collect(),
        )
    };
    vec![
        plain(Features::FLAT, "flat_load_dword v0, v[0:1]"),
        plain(Features::APERTURE_REGISTERS, "s_mov_b64 s[0:1], src_shared_base"),
        plain(Features::TRUNC_F64, "v_trunc_f64 v[0:1], v[0:1]"),
        plain(Features::MAD_F32, "v_mad_f32 v0, v0, v0, v0"),
        plain(Features::FMA_MIX, "v_fma_mix_f32 v0, v0, v0, v0"),
        plain(Features::MINIMUM_MAXIMUM, "v_minimum3_f32 v0, v0, v0, v0"),
        plain(Features::VOP3_LITERAL, "v_fma_f32 v0, v0, v0, 0x12345"),
        plain(Features::VOP3_LITERAL, "v_fma_f32 v0, v0, s0, s1"),
        // Beside a literal, the constant must be inline.
        plain(Features::INLINE_INV_2PI, "s_add_u32 s0, 0x3E22F983, 0x12345"),
        plain(Features::SCALAR_MUL_HI, "s_mul_hi_u32 s0, s0, s0"),
        (
            Features::MAD_U64_U32,
            ["s[0:1]", "s0"]
                .map(|carry| format!("v_mad_u64_u32 v[2:3], {carry}, v0, v0, 0"))
                .into(),
        ),
        plain(Features::FORMAT_D16, "buffer_load_format_d16_x v0, off, s[0:3], s0"),
        atomic(Features::FADD_F32_NO_RESULT, &["add_f32"], "v0", false),
        atomic(Features::FADD_V2F16_NO_RESULT, &["pk_add_f16"], "v0", false),
        atomic(Features::FADD_F32, &["add_f32"], "v0", true),
        atomic(Features::FADD_F64, &["add_f64"], "v[0:1]", true),
        atomic(Features::FADD_V2F16, &["pk_add_f16"], "v0", true),
        atomic(Features::FADD_V2BF16, &["pk_add_bf16"], "v0", true),
        atomic(Features::FMINMAX_F32, &["fmax", "max_f32"], "v0", true),
        atomic(Features::FMINMAX_F32, &["fmin", "min_f32"], "v0", true),
        atomic(Features::FMINMAX_F64, &["fmax_x2", "max_f64"], "v[0:1]", true),
        atomic(Features::FMINMAX_F64, &["fmin_x2", "min_f64"], "v[0:1]", true),
    ]
}

/// Runs `check` on each chip. It calls its argument with each claim and whether LLVM agrees.
fn check_each_chip(check: impl Fn(&Chip, &mut dyn FnMut(String, bool))) {
    let mut wrong = Vec::new();
    for chip in CHIPS {
        check(chip, &mut |claim, holds| wrong.extend((!holds).then(|| format!("{chip}: {claim}"))));
    }
    assert!(wrong.is_empty(), "LLVM disagrees on:\n{}", wrong.join("\n"));
}

#[test]
fn instructions_assemble_where_the_table_has_them() {
    let probes = instructions();
    let lines: Vec<_> = probes.iter().flat_map(|(_, spellings)| spellings.clone()).collect();
    check_each_chip(|chip, expect| {
        let flags = ["-triple=amdgcn", &format!("-mcpu={}", chip.name)];
        let (_, errors) = run("llvm-mc", &flags, &lines.join("\n"));
        let assembles = |text: &String| {
            let line = lines.iter().position(|line| line == text).unwrap() + 1;
            !errors.contains(&format!("<stdin>:{line}:"))
        };
        for (feature, spellings) in &probes {
            expect(format!("{feature:?}"), chip.has(*feature) == spellings.iter().any(assembles));
        }
    });
}

#[test]
fn latencies_are_those_of_the_scheduling_model() {
    check_each_chip(|chip, expect| {
        let flags = ["-mtriple=amdgcn", &format!("-mcpu={}", chip.name), "-instruction-tables"];
        let (table, _) =
            run("llvm-mca", &flags, "v_mul_hi_u32 v0, v1, v2\nv_mul_u32_u24 v0, v1, v2");
        let rows = table.lines().filter(|line| line.contains("v_mul")).take(2);
        let found: Vec<u8> =
            rows.map(|row| row.split_whitespace().nth(1).unwrap().parse().unwrap()).collect();
        expect(format!("latencies {found:?}"), found == [chip.multiply_latency, chip.add_latency]);
    });
}

const KERNELS: &str = "
define amdgpu_kernel void @workitem(ptr addrspace(3) %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.y()
  store i32 %id, ptr addrspace(3) %out
  ret void
}
define amdgpu_kernel void @workgroup(ptr addrspace(3) %out) {
  %id = call i32 @llvm.amdgcn.workgroup.id.z()
  store i32 %id, ptr addrspace(3) %out
  ret void
}
define <3 x i32> @three_words(ptr addrspace(8) inreg %r) {
  %x = call <3 x i32> @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %r, i32 0, i32 0, i32 0)
  ret <3 x i32> %x
}
@huge = addrspace(3) global [1000000 x i8] poison
";

#[test]
fn kernels_compile_as_the_table_says() {
    let (kernels, huge) = KERNELS.split_at(KERNELS.find("@huge").unwrap());
    let huge = format!(
        "{huge}define amdgpu_kernel void @k() {{ store i8 1, ptr addrspace(3) @huge\nret void }}"
    );
    check_each_chip(|chip, expect| {
        let (assembly, _) = llc(chip.name, "+xnack,+sramecc", kernels);
        for (feature, is_there) in [
            (Features::XNACK, assembly.contains(":xnack+")),
            (Features::SRAMECC, assembly.contains(":sramecc+")),
            (Features::WAVE32, assembly.contains(".wavefront_size: 32")),
            (Features::PACKED_WORKITEM_IDS, code_of(&assembly, "workitem").contains("v0, 10, 10")),
            (Features::PACKED_WORKGROUP_IDS, code_of(&assembly, "workgroup").contains("ttmp7, 16")),
            (Features::BUFFER_DWORDX3, !code_of(&assembly, "three_words").contains("dwordx4")),
        ] {
            expect(format!("{feature:?}"), chip.has(feature) == is_there);
        }
        let (_, error) = llc(chip.name, "", &huge);
        expect(error.clone(), error.contains(&format!("exceeds limit ({})", chip.lds_bytes)));
    });
}

/// A function that loads a byte, or for a scalar load a word, at `offset` from its argument.
fn load_at(access: Access, name: &str, offset: i64) -> String {
    let (pointer, passed, ty) = match access {
        Access::Buffer => {
            return format!(
                "define i8 @{name}(ptr addrspace(8) inreg %r, i32 %v) {{
                   %at = add nuw i32 %v, {offset}
                   %x = call i8 @llvm.amdgcn.raw.ptr.buffer.load(ptr addrspace(8) %r, i32 %at, i32 0, i32 0)
                   ret i8 %x }}\n"
            );
        }
        Access::Flat => ("ptr", "", "i8"),
        Access::Global => ("ptr addrspace(1)", "", "i8"),
        Access::Lds => ("ptr addrspace(3)", "", "i8"),
        Access::ScalarLoad => ("ptr addrspace(4)", "inreg", "i32"),
        Access::Scratch => ("ptr addrspace(5)", "", "i8"),
    };
    format!(
        "define {ty} @{name}({pointer} {passed} %p) {{
           %at = getelementptr inbounds i8, {pointer} %p, i32 {offset}
           %x = load {ty}, {pointer} %at
           ret {ty} %x }}\n"
    )
}

/// `llc` folds the ends of each field into the instruction, and nothing beyond them. It declines some
/// offsets that the field holds, where it cannot see the sign of the base: those of scratch, of LDS on
/// gfx6, and negative ones of scalar loads.
#[test]
fn offset_fields_end_where_llc_stops_folding() {
    use Access::*;
    check_each_chip(|chip, expect| {
        let mut cases = Vec::new();
        for access in [Global, Flat, Lds, ScalarLoad, Buffer] {
            let (first, last) = chip.offset_field(access).into_inner();
            match access {
                Flat if !chip.has(Features::FLAT) => {}
                Lds if chip.generation == 6 => {}
                // Before gfx8 the field counts words, and gfx7 can put a literal after it.
                ScalarLoad if chip.generation < 8 => cases.push((access, last, last / 4, true)),
                ScalarLoad => cases.extend([
                    (access, last - 3, last - 3, true),
                    (access, last + 1, last + 1, false),
                ]),
                _ => cases.extend(
                    [(first - 1, false), (first, true), (last, true), (last + 1, false)]
                        .map(|(offset, fits)| (access, offset, offset, fits)),
                ),
            }
        }
        let name = |at| format!("case{at}");
        let functions =
            cases.iter().enumerate().map(|(at, case)| load_at(case.0, &name(at), case.1));
        let (assembly, _) = llc(chip.name, "", &functions.collect::<String>());
        for (at, &(access, offset, field, fits)) in cases.iter().enumerate() {
            let mut lines = code_of(&assembly, &name(at)).lines();
            let load =
                lines.find(|line| line.contains("_load_") || line.contains("ds_read")).unwrap();
            let last_word = load.split_whitespace().last().unwrap();
            let is_folded =
                [format!("offset:{field}"), format!("{field:#x}")].iter().any(|w| w == last_word);
            expect(format!("{access:?} at {offset}:{load}"), offset == 0 || is_folded == fits);
        }
    });
}

#[test]
fn scratch_offsets_end_where_the_assembler_stops() {
    check_each_chip(|chip, expect| {
        let (first, last) = chip.offset_field(Access::Scratch).into_inner();
        let load = match chip.generation {
            ..=8 => "buffer_load_dword v0, v1, s[0:3], s0 offen",
            _ => "scratch_load_dword v0, v1, off",
        };
        // For a buffer instruction, the assembler takes larger offsets and cuts them.
        let beyond =
            [first - 1, last + 1].into_iter().take(if chip.generation > 8 { 2 } else { 1 });
        let lines: Vec<_> = [first, last]
            .into_iter()
            .chain(beyond)
            .map(|at| format!("{load} offset:{at}"))
            .collect();
        let flags = ["-triple=amdgcn", &format!("-mcpu={}", chip.name)];
        let (_, errors) = run("llvm-mc", &flags, &lines.join("\n"));
        for (at, line) in lines.iter().enumerate() {
            expect(line.clone(), errors.contains(&format!("<stdin>:{}:", at + 1)) == (at >= 2));
        }
    });
}
