"""Expands a texture through the shared library: with_ctypes.py libleaven.so bricks.lvb 7 > wall.ppm"""

import sys
from ctypes import CDLL, POINTER, Structure, byref, c_char, c_char_p, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from ctypes import addressof, create_string_buffer, pointer
from pathlib import Path

FORMAT_RGB8 = 1


class Error(Structure):
    _fields_ = [("status", c_int), ("offset", c_uint32), ("message", c_char * 248)]


class Target(Structure):
    _fields_ = [("output", c_uint32), ("format", c_int), ("pixels", c_void_p), ("stride", c_size_t)]


class Request(Structure):
    _fields_ = [
        ("asset", c_uint32),
        ("seed", c_uint64),
        ("width", c_uint32),
        ("height", c_uint32),
        ("targets", POINTER(Target)),
        ("target_count", c_uint32),
        ("settings", c_void_p),
        ("setting_count", c_uint32),
        ("animation", c_uint32),
        ("frame", c_uint32),
        ("direction", c_uint32),
        ("exports", c_void_p),
        ("extension", c_void_p),
    ]


def open_library(path: str) -> CDLL:
    library = CDLL(path)
    library.leaven_load.argtypes = [c_char_p, c_size_t, c_void_p, POINTER(Error)]
    library.leaven_load.restype = c_void_p
    library.leaven_unload.argtypes = [c_void_p]
    library.leaven_context_create.argtypes = [c_void_p, POINTER(Error)]
    library.leaven_context_create.restype = c_void_p
    library.leaven_context_destroy.argtypes = [c_void_p]
    library.leaven_resolve_size.argtypes = [c_void_p, POINTER(Request), POINTER(Error)]
    library.leaven_expand.argtypes = [c_void_p, c_void_p, POINTER(Request), POINTER(Error)]
    return library


def first_output_as_ppm(library: CDLL, bytecode: bytes, seed: int) -> bytes:
    error = Error()

    def check(succeeded: object) -> None:
        if not succeeded:
            raise ValueError(error.message.decode())

    context = library.leaven_context_create(None, byref(error))
    check(context)
    pack = library.leaven_load(bytecode, len(bytecode), None, byref(error))
    try:
        check(pack)
        request = Request(seed=seed)
        check(library.leaven_resolve_size(pack, byref(request), byref(error)) == 0)
        pixels = create_string_buffer(3 * request.width * request.height)
        request.targets = pointer(Target(format=FORMAT_RGB8, pixels=addressof(pixels)))
        request.target_count = 1
        check(library.leaven_expand(context, pack, byref(request), byref(error)) == 0)
        return b"P6 %d %d 255\n" % (request.width, request.height) + pixels.raw
    finally:
        library.leaven_unload(pack)
        library.leaven_context_destroy(context)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    try:
        picture = first_output_as_ppm(open_library(sys.argv[1]), Path(sys.argv[2]).read_bytes(), int(sys.argv[3]))
    except (OSError, ValueError) as fault:
        sys.exit(str(fault))
    sys.stdout.buffer.write(picture)
