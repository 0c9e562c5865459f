"""Compiles one entry point with slangc's arguments. PyPI's slangpy has the library, but no slangc."""

import ctypes
import importlib.util
import pathlib
import sys

package = pathlib.Path(importlib.util.find_spec("slangpy").origin).parent
slang = ctypes.CDLL(next(package.glob("libslang-compiler.so*")))
for function in slang.spCreateSession, slang.spCreateCompileRequest, slang.spGetEntryPointCode:
    function.restype = ctypes.c_void_p
slang.spGetDiagnosticOutput.restype = ctypes.c_char_p

request = ctypes.c_void_p(slang.spCreateCompileRequest(ctypes.c_void_p(slang.spCreateSession(None))))
arguments = (ctypes.c_char_p * (len(sys.argv) - 1))(*(argument.encode() for argument in sys.argv[1:]))
if slang.spProcessCommandLineArguments(request, arguments, len(arguments)) < 0 or slang.spCompile(request) < 0:
    sys.exit(slang.spGetDiagnosticOutput(request).decode())
size = ctypes.c_size_t()
code = slang.spGetEntryPointCode(request, 0, ctypes.byref(size))
pathlib.Path(sys.argv[sys.argv.index("-o") + 1]).write_bytes(ctypes.string_at(code, size.value))
