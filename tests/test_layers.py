"""What import-linter cannot say of the layers."""

import ast
import graphlib
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).parents[1]
FILES = {
    ".".join(("colorclock", *file.relative_to(ROOT).with_suffix("").parts)).removesuffix(
        ".__init__"
    ): file
    for folder in ("cli", "hdl", "roms", "sim")
    for file in (ROOT / folder).rglob("*.py")
}


def imports_of(module):
    file = FILES[module]
    package = module if file.stem == "__init__" else module.rpartition(".")[0]
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                yield f"{base}.{alias.name}" if f"{base}.{alias.name}" in FILES else base


def test_no_imports_run_in_a_circle_even_inside_functions():
    graph = {module: set(imports_of(module)) & FILES.keys() for module in FILES}
    assert "colorclock.sim.debug.beam_map" in graph["colorclock.sim.testbench.machine"]
    assert len(list(graphlib.TopologicalSorter(graph).static_order())) == len(FILES)


def test_no_signal_is_named_by_tuple_assignment():
    """Amaranth reads a signal's name from the bytecode, and Python 3.13 hides these from it."""

    def is_unnamed_signal(node):
        text = ast.unparse(node)
        return text.startswith(("Signal(", "Signal.", "struct_signal(")) and "name=" not in text

    assert not [
        f"{file.relative_to(ROOT)}:{node.lineno}"
        for file in (*ROOT.glob("hdl/**/*.py"), *ROOT.glob("sim/**/*.py"))
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Tuple)
        if any(map(is_unnamed_signal, node.value.elts))
    ]


def test_few_files_lie_loose_in_sim():
    assert len(list((ROOT / "sim").glob("*.py"))) <= 5


def test_a_warm_start_loads_no_amaranth():
    script = (
        "import sys; from colorclock.sim import boot; boot('threes'); boot('basic');"
        "print('amaranth' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"
