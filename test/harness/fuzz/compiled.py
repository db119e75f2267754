"""Kernels of random arithmetic, which `llc` must still compile for the pipeline's chip."""

from harness.fuzz.functions import WORD_WIDTHS, Arithmetic
from harness.fuzz.pipelines import Family, Pipeline
from harness.fuzz.subject import Comparison, Subject
from harness.generic_ops import DIALECTS, Type, Value
from harness.tools import ToolError, run

POINTER = "!llvm.ptr<1>"
LOWERING = ("--convert-scf-to-cf", "--arith-expand", "--convert-to-llvm")
# llc never ends on some inputs.
LLC_SECONDS = 20


def stored_as(ty: Type) -> Type:
    """Memory holds no `index` and no vector of single bits."""
    return ty.of({"index": "i64", "i1": "i32"}.get(ty.element, ty.element))


class Body(Arithmetic):
    """Half of the inputs are the same in all threads, which selects other instructions."""

    def address(self, base: str, slot: int, index: str) -> str:
        row, own = (self.writer.fresh(Type(POINTER)).name for _ in range(2))
        self.writer.lines += [
            f"{row} = llvm.getelementptr {base}[{1024 * slot}] : ({POINTER}) -> {POINTER}, i128",
            f"{own} = llvm.getelementptr {row}[{index}] : ({POINTER}, i32) -> {POINTER}, i128",
        ]
        return own

    def load(self, slot: int, argument: Value) -> None:
        (name, ty), held = argument, stored_as(argument.type)
        address = self.address("%in", slot, self.random.choice(["%id", "%n"]))
        cast = "" if held == ty else "index_cast" if ty.element == "index" else "trunci"
        loaded = f"{name}.held" if cast else name
        self.writer.lines.append(f"{loaded} = llvm.load {address} : {POINTER} -> {held}")
        if cast:
            self.writer.lines.append(f"{name} = arith.{cast} {loaded} : {held} to {ty}")

    def store(self, slot: int, value: Value) -> None:
        (name, ty), held = value, stored_as(value.type)
        if held != ty:
            cast = "index_cast" if ty.element == "index" else "extui"
            name = self.write(f"arith.{cast} {name} : {ty} to {held}", held).name
        address = self.address("%out", slot, "%id")
        self.writer.lines.append(f"llvm.store {name}, {address} : {held}, {POINTER}")

    def kernel(self, name: str, family: Family, length: int) -> str:
        query = "amdgcn.workitem.id.x" if family is Family.AMDGPU else "r600.read.tidig.x"
        self.writer.lines.append(f'%id = llvm.call_intrinsic "llvm.{query}"() : () -> i32')
        for slot, argument in enumerate(self.arguments):
            self.load(slot, argument)
        for _ in range(length):
            self.step(depth=0)
        for slot, value in enumerate(self.values[-3:]):
            self.store(slot, value)
        arguments = f"%in: {POINTER} {{llvm.noalias}}, %out: {POINTER}, %n: i32"
        body = "\n".join(self.writer.lines)
        return f"llvm.func amdgpu_kernelcc @{name}({arguments}) {{\n{body}\nllvm.return\n}}\n"


class Compiled(Subject):
    size = 12

    def function(self, name: str) -> str:
        chance = self.chance
        body = Body(
            str(chance.random()), chance.choice(DIALECTS), WORD_WIDTHS, chance.random() < 0.3
        )
        body.avoid_poison()
        return body.kernel(name, self.family, chance.choice([3, 6, 12]))

    def objection(self, text: str, pipeline: Pipeline, flags: tuple[str, ...] = ()) -> str:
        """What stops `text` on its way through `flags` to an assembly file, if anything."""
        triple, default = ("amdgcn-amd-amdhsa", "gfx942")
        if self.family is Family.R600:
            triple, default = "r600", "cypress"
        chip = pipeline.chip.partition(":")[0] or default
        try:
            lowered = run("gpu-opt", *flags, *LOWERING, "--reconcile-unrealized-casts", text=text)
            llvm_ir = run("mlir-translate", "--mlir-to-llvmir", text=lowered)
            run("llc", f"-mtriple={triple}", f"-mcpu={chip}", text=llvm_ir, timeout=LLC_SECONDS)
        except ToolError as error:
            return str(error)
        return ""

    def compare(self, rewritten: str, pipeline: Pipeline) -> Comparison:
        conversion = "--convert-r600-to-llvm"
        if self.family is Family.AMDGPU:
            chip = f"=chipset={pipeline.chip}" if pipeline.chip else ""
            conversion = f"--convert-amdgcn-to-llvm{chip}"
        if not self.objection(rewritten, pipeline, (conversion,)):
            return Comparison(set(self.functions))
        found = Comparison()
        for name, text in self.functions.items():
            if not (why := self.objection(text, pipeline, (*pipeline.flags, conversion))):
                found.agreeing.add(name)
            elif not self.objection(text, pipeline):
                found.different[name] = f"it no longer compiles: {why}"
        return found
