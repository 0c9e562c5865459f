# Copies the static library INPUT to OUTPUT, with a prefix on every symbol that is not part of the API. Run by
# `cmake -P`, with the paths of NM and OBJCOPY.
#
# Cargo's archive defines all of the Vulkan Memory Allocator and of Rust's runtime. A host that has its own would get
# duplicate symbols or, worse, one copy for both.
cmake_minimum_required(VERSION 3.21...4.0)

if(NOT "${INPUT}" IS_NEWER_THAN "${OUTPUT}")
    return()
endif()

# The embedded bitcode goes first: given it, nm asks an LLVM plug-in, which may be too old to read it.
set(stripped "${INPUT}.stripped")
execute_process(COMMAND "${OBJCOPY}" --strip-debug --remove-section=.llvm* "${INPUT}" "${stripped}"
    COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND "${NM}" --defined-only "${stripped}" OUTPUT_VARIABLE table ERROR_QUIET
    COMMAND_ERROR_IS_FATAL ANY)

# Capitals and `u` mark global symbols, except for N. `n` marks the names by which a linker merges groups of sections.
string(REGEX MATCHALL " [A-MO-Zun] [^\n]+" names "${table}")
list(TRANSFORM names REPLACE "^ . " "")
list(FILTER names EXCLUDE REGEX "^scoria_")
list(REMOVE_DUPLICATES names)
list(TRANSFORM names REPLACE "^.+$" "\\0 scoria_private_\\0")
list(JOIN names "\n" renamings)
file(WRITE "${INPUT}.renamings" "${renamings}\n")
execute_process(COMMAND "${OBJCOPY}" "--redefine-syms=${INPUT}.renamings" "${stripped}" "${OUTPUT}"
    COMMAND_ERROR_IS_FATAL ANY)
