"""Modelled cost of dynamic-shape kernels."""

import functools
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from harness.isa_cost import Cost, kernel_costs
from harness.launch import cases
from harness.launch.program import Program
from harness.report import geometric_mean, paragraph, table, times
from harness.syntax import HOST_FUNCTION
from harness.tools import KERNELS, ROOT, ToolError, run

from bench import _chart, _host_cost

CHIPS = ("gfx942", "gfx1100")
CHART = ROOT / "docs" / "kernels.svg"

STOCK, OPTIMIZED, NO_LAUNCH = "stock", "`--optimize-amdgpu`", "the same, kernel alone"
# Passes that must do no harm on their own.
SINGLE_PASSES = ("--legalize-amdgpu", "--gpu-combine", "--hoist-constants")

_costs = functools.cache(kernel_costs)


@dataclass
class Figures:
    name: str
    costs: dict[tuple[str, str], Cost]
    """By treatment and chip."""
    host_seconds: tuple[float, float]
    """One call of the host function, before and after."""

    def speed_up(self, treatment: str, chip: str) -> float:
        stock, treated = self.costs[STOCK, chip], self.costs[treatment, chip]
        return stock.cycles_per_element / treated.cycles_per_element

    def added_vgprs(self, treatment: str, chip: str) -> int:
        return self.costs[treatment, chip].vgprs - self.costs[STOCK, chip].vgprs


def launched_kernel(program: Program, case: cases.Case) -> str:
    outcome = program.run(case, thread_limit=0)
    if outcome.fault or len(outcome.launches) != 1:
        raise ToolError(f"@{case.function}: {outcome.fault or 'expected one launch'}")
    return outcome.launches[0].kernel


def measure(path: Path) -> Figures:
    text = path.read_text()
    typical = next(case for case in cases.read(text) if case.name == "typical")
    source = run("gpu-opt", text=text)
    without_host = HOST_FUNCTION.sub("", source)
    original = Program(source)
    kernel = launched_kernel(original, typical)

    costs = {}
    for chip in CHIPS:
        optimize = f"--optimize-amdgpu=chipset={chip}"
        optimized = run("gpu-opt", optimize, text=source)
        program = Program(optimized, chip=chip)
        costs[STOCK, chip] = _costs(source, chip)[kernel]
        costs[OPTIMIZED, chip] = _costs(optimized, chip)[launched_kernel(program, typical)]
        costs[NO_LAUNCH, chip] = _costs(run("gpu-opt", optimize, text=without_host), chip)[kernel]
        for flag in SINGLE_PASSES:
            flags = (f"{flag}=chipset={chip}", f"--convert-amdgcn-to-llvm=chipset={chip}")
            costs[f"`{flag}`", chip] = _costs(run("gpu-opt", *flags, text=source), chip)[kernel]
    before, after = (_host_cost.seconds_per_call(m, original, typical) for m in (source, optimized))
    return Figures(path.stem, costs, (before, after))


def mean(kernels: Sequence[Figures], treatment: str, chip: str) -> float:
    """Over the kernels that divide by run-time values."""
    return geometric_mean(k.speed_up(treatment, chip) for k in kernels if k.name.startswith("div_"))


def per_kernel_table(kernels: Sequence[Figures], treatment: str) -> None:
    def change(kernel: Figures, chip: str, figure: Callable[[Cost], float]) -> str:
        return " → ".join(f"{figure(kernel.costs[t, chip]):g}" for t in (STOCK, treatment))

    def columns(kernel: Figures, chip: str) -> list[str]:
        slots = change(kernel, chip, lambda cost: cost.cycles_per_element)
        vgprs = change(kernel, chip, lambda cost: cost.vgprs)
        return [slots, times(kernel.speed_up(treatment, chip)), vgprs]

    header = [f"{chip} {figure}" for chip in CHIPS for figure in ("slots", "ratio", "VGPRs")]
    rows = [[k.name, *(cell for chip in CHIPS for cell in columns(k, chip))] for k in kernels]
    means = (cell for chip in CHIPS for cell in ("", times(mean(kernels, treatment, chip)), ""))
    table(["Kernel", *header], [*rows, ["**Geometric mean of `div_*`**", *means]])


def single_pass_table(kernels: Sequence[Figures]) -> None:
    def row(treatment: str, chip: str) -> list[object]:
        worst = min(kernels, key=lambda k: k.speed_up(treatment, chip))
        ratio = worst.speed_up(treatment, chip)
        shown = times(ratio) + (f" ({worst.name})" if ratio < 1 else "")
        larger = sum(k.added_vgprs(treatment, chip) > 0 for k in kernels)
        return [f"{treatment}, {chip}", times(mean(kernels, treatment, chip)), shown, larger]

    header = ["Pass alone", "Geometric mean of `div_*`", "Worst kernel", "Kernels with more VGPRs"]
    table(header, (row(f"`{flag}`", chip) for flag in SINGLE_PASSES for chip in CHIPS))


def host_table(kernels: Sequence[Figures]) -> None:
    ranked = sorted(kernels, key=lambda k: k.host_seconds[1] - k.host_seconds[0])

    def row(label: str, kernel: Figures) -> list[str]:
        before, after = kernel.host_seconds
        figures = (f"{seconds * 1e9:.0f} ns" for seconds in (before, after, after - before))
        return [f"{label} ({kernel.name})", *figures]

    rows = [row("Median", ranked[len(ranked) // 2]), row("Most", ranked[-1])]
    table(["Host time per launch", "Stock", OPTIMIZED, "Added"], rows)


def main() -> None:
    with ProcessPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        kernels = list(pool.map(measure, sorted(KERNELS.glob("*.mlir"))))

    paragraph(
        "Issue slots per element and vector registers, stock MLIR and LLVM at `-O3` → after "
        f"{OPTIMIZED}, for the version that the host launches on the kernel's typical shape. "
        "In a kernel with a loop, an element is one trip and a sixteenth of the code around it."
    )
    per_kernel_table(kernels, OPTIMIZED)
    paragraph("The same without the host function, on the path where the kernel's own guard holds.")
    per_kernel_table(kernels, NO_LAUNCH)
    single_pass_table(kernels)
    paragraph("Measured on this CPU, with a GPU runtime whose calls return at once.")
    host_table(kernels)

    ratios = {k.name: [k.speed_up(OPTIMIZED, chip) for chip in CHIPS] for k in kernels}
    ranked = dict(sorted(ratios.items(), key=lambda row: -row[1][0]))
    summary = {"Geometric mean of div_*": [mean(kernels, OPTIMIZED, chip) for chip in CHIPS]}
    title = "How much cheaper kernels are after --optimize-amdgpu"
    note = "Modelled issue slots per element, against stock MLIR and LLVM at -O3. Higher is better."
    CHART.write_text(_chart.speed_ups(title, note, CHIPS, summary | ranked))
    paragraph(f"![{title}]({CHART.name})")
