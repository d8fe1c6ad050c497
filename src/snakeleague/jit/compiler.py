"""Numba's compiler, arranged so that each kernel is optimised once, as a whole.

Numba would optimise every helper and make machine code for it, and then do both again in each
function that it is inlined into. Here a helper stays as LLVM's IR until a kernel needs it.
"""

import contextlib
import gc
from collections.abc import Iterator
from typing import Any

from numba.core import codegen, compiler, types

_NEEDLESS_PASSES = {"with_lifting", "inline_closure_likes", "nopython_rewrites"}
"""They serve `with`, nested functions and array expressions, which kernels do without."""


class _KernelLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """The code of a kernel, into which that of its helpers is linked."""

    def _optimize_functions(self, module: Any) -> None:
        """Simplify each function a little, which leaves far less to copy into its callers."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager(opt=1)
                passes.run(function, builder)

    def _add_callees(self, found: dict[Any, None]) -> None:
        """Add all libraries that this one needs, each after those that it needs itself."""
        for library in self._linking_libraries:
            if isinstance(library, _HelperLibrary) and library not in found:
                library._add_callees(found)
            found[library] = None

    def finalize(self) -> None:
        module, callees = self._final_module, dict[Any, None]()
        own = {function.name for function in module.functions if not function.is_declaration}
        self._add_callees(callees)
        for library in reversed(callees):  # LLVM links only what has been called for.
            module.link_in(library._get_module_for_linking(), preserve=True)
        for function in module.functions:
            if not function.is_declaration and function.name not in own:
                function.linkage = "internal"
        passes, builder = self._codegen._module_pass_manager()
        passes.run(module, builder)
        self._finalize_final_module()


class _HelperLibrary(_KernelLibrary):
    def finalize(self) -> None:
        self._finalized = True


class _Flags(compiler.Flags):  # type: ignore[misc]
    """Numba compares the options for each operation that it types, so that has to be quick."""

    def values(self) -> dict[str, Any]:
        return _DEFAULT_FLAGS | dict(self._values)


_DEFAULT_FLAGS: dict[str, Any] = compiler.Flags().values()


@contextlib.contextmanager
def _no_collections() -> Iterator[None]:
    """Compiling makes millions of objects that stay, and searching them for garbage takes long."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # This and the next line move them all to the oldest generation, unsearched.
        gc.unfreeze()
        if enabled:
            gc.enable()


@contextlib.contextmanager
def _remembering_calls() -> Iterator[None]:
    """Numba tries dozens of templates for each `+` or `[]`, however often it has met the types."""
    resolve, known = types.Function.get_call_type, dict[Any, Any]()

    def remembered(function: Any, context: Any, args: Any, keywords: Any) -> Any:
        if keywords:
            return resolve(function, context, args, keywords)
        if (call := (function, tuple(args))) not in known:
            known[call] = resolve(function, context, args, keywords)
        return known[call]

    types.Function.get_call_type = remembered  # Numba's lock keeps all other compiling out.
    try:
        yield
    finally:
        types.Function.get_call_type = resolve


class _Compiler(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [
            each for each in pipeline.passes if each[0].name() not in _NEEDLESS_PASSES
        ]
        pipeline.finalize()
        return [pipeline]

    def compile_into(self, library: type[_KernelLibrary], function: Any) -> Any:
        self.state.library = library(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        self.state.flags = _Flags(self.state.flags)
        return super().compile_extra(function)


class KernelCompiler(_Compiler):
    """It compiles a function to machine code."""

    def compile_extra(self, function: Any) -> Any:
        with _no_collections(), _remembering_calls():
            return self.compile_into(_KernelLibrary, function)


class HelperCompiler(_Compiler):
    """It compiles a function only as far as LLVM's IR."""

    def compile_extra(self, function: Any) -> Any:
        self.state.flags.no_compile = True
        compiled = self.compile_into(_HelperLibrary, function)
        # Numba finds a callee by its entry point. With no machine code, the library stands for it.
        library = compiled.library
        self.state.targetctx.insert_user_function(library, compiled.fndesc, [library])
        return compiled._replace(entry_point=library)
