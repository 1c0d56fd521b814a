"""JIT compilation through llvmlite: LLVM IR text goes in, and machine code that Python can call comes out."""

from __future__ import annotations

import ctypes
import threading
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import llvmlite
import llvmlite.binding as llvm
import numpy as np
from numpy.typing import NDArray

from rulesrun.dsl.disk_cache import cached

_LOCK = threading.Lock()  # LLVM's target machines and pass managers are not to be used by two threads at once.
_SLOW_PDEP = ("bdver4", "znver1", "znver2")  # These have pdep, at hundreds of cycles.
_KEEP_SELECTS = "-x86-cmov-converter=false"  # A branch on what the dice decide would be mispredicted.
# Constant folding and CSE happen as the text is written, so these do as well as -O2 in a third of its time.
_PASSES = (
    "sroa", "sccp", "simplify_cfg", "instruction_combine", "jump_threading", "loop_rotate", "simplify_cfg", "sroa",
    "instruction_combine", "dead_store_elimination", "aggressive_dce", "simplify_cfg",
)  # fmt: skip
MAX_OPTIMISED_LINES = 12_000  # LLVM's time grows faster than a function, and for this many lines is about a second.


class Effort(NamedTuple):
    """The passes to run, and the back end's level of optimisation."""

    passes: tuple[str, ...]
    level: int

    @staticmethod
    def for_size(lines: int, is_hot: bool) -> Effort:
        """By a module's longest function. Code is not hot if each call takes one step, and Python takes the time."""
        if lines <= MAX_OPTIMISED_LINES:
            return Effort(_PASSES, 2)
        if is_hot:
            return Effort(tuple(name for name in _PASSES if name != "loop_rotate"), 1)
        return Effort(("sroa", "simplify_cfg"), 0)


@dataclass(frozen=True)
class Target:
    """A processor of this machine's architecture. `Target()` is the baseline, with no optional features."""

    cpu: str = ""
    features: str = ""

    @staticmethod
    @cache
    def host() -> Target:
        try:
            return Target(llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten())
        except RuntimeError:  # LLVM cannot ask every system.
            return Target()

    @property
    def has_pdep(self) -> bool:
        """Whether it has BMI2's `pdep`, and runs it fast."""
        return "+bmi2" in self.features.split(",") and self.cpu not in _SLOW_PDEP

    @property
    def has_pshufb(self) -> bool:
        """Whether it has AVX2's `vpshufb`, which looks up each byte of a vector in a small table."""
        return "+avx2" in self.features.split(",")

    @property
    def vector_bits(self) -> int:
        features = self.features.split(",")
        return 512 if "+avx512bw" in features else 256 if "+avx2" in features else 128


class CompiledModule:
    """The machine code of a module. Calls release the GIL, and any number of threads may make them at once."""

    def __init__(self, text: str, target: Target, workspace: int, effort: Effort) -> None:
        with _LOCK:
            machine, head = _machine(target, effort.level)
            # The text stands for the rules and for this version of rulesrun.
            key = repr((llvmlite.__version__, llvm.llvm_version_info, effort, _KEEP_SELECTS, target, head)) + text
            code = cached("code", key.encode(), lambda: _compile_to_object(head + text, machine, effort.passes))
        self.__setstate__((code, target, workspace // 8 + 1))

    def __getstate__(self) -> tuple[bytes, Target, int]:
        return self._code, self._target, self._words

    def __setstate__(self, state: tuple[bytes, Target, int]) -> None:
        """Load the object code."""
        self._code, self._target, self._words = code, target, _ = state
        with _LOCK:
            machine, head = _machine(target)
            context = llvm.create_context()
            self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(head, context), machine)
            self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
            self._engine.finalize_object()
        weakref.finalize(self, _release, self._engine, context).atexit = False  # A thread may be playing on at exit.
        self._functions: dict[str, Any] = {}

    def new_workspace(self) -> NDArray[np.int64]:
        """Zeroed memory for one thread's calls. Pages that are never touched cost nothing."""
        return np.zeros(self._words, np.int64)

    def function(self, name: str, *parameters: Any) -> Callable[..., int]:
        """An entry point with these ctypes parameters. It is valid only while this module is alive."""
        return ctypes.CFUNCTYPE(ctypes.c_int64, *parameters)(self._engine.get_function_address(name))

    def call(self, name: str, *arguments: int | NDArray[Any]) -> int:
        """Call an entry point with its workspace, then its numbers and arrays."""
        if name not in self._functions:
            self._functions[name] = self.function(name, *[ctypes.c_int64] * len(arguments))
        result: int = self._functions[name](*[a if isinstance(a, int) else a.ctypes.data for a in arguments])
        return result


def _machine(target: Target, level: int = 2) -> tuple[Any, str]:
    """LLVM's target machine, and the first lines of a module for it."""
    _initialise()
    features = target.features + ",+slow-shld" * target.cpu.startswith("znver")  # Plain shifts are quicker there.
    machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(
        cpu=target.cpu, features=features, opt=level, jit=True
    )
    return machine, f'target datalayout = "{machine.target_data}"\ntarget triple = "{machine.triple}"\n'


@cache
def _initialise() -> None:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    if llvm.get_process_triple().startswith("x86"):
        llvm.set_option("", _KEEP_SELECTS)


def _release(engine: Any, context: Any) -> None:
    # The engine owns the module, which must go before its context.
    engine.close()
    context.close()


def _compile_to_object(text: str, machine: Any, passes: tuple[str, ...]) -> bytes:
    with llvm.create_context() as context, llvm.parse_assembly(text, context) as module:
        module.verify()
        _optimise(module, machine, passes)
        return bytes(machine.emit_object(module))


def _optimise(module: Any, machine: Any, names: tuple[str, ...]) -> None:
    passes = llvm.create_new_module_pass_manager()
    for name in names:
        getattr(passes, f"add_{name}_pass")()
    passes.run(module, llvm.create_pass_builder(machine, llvm.create_pipeline_tuning_options()))
