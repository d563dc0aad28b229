"""Makes the Linux bundle's libraries smaller. The loader insists on each that is linked, whether it is used or not."""

import re
import struct
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

HERE = Path(__file__).parent

# FFmpeg's video encoders, filters, screen grabbing and TLS. Its video decoders stay: it tries them as it opens a film.
NEVER_CALLED = re.compile(
    r"""av\.libs/lib(x26[45]|SvtAv1Enc|vpx|vpl|webp|sharpyuv|vmaf|freetype|fribidi|harfbuzz|unibreak
        |xcb|Xau|drm|asound|gnutls|nettle|hogweed|gmp|tasn1|unistring|avfilter|avdevice|swscale)
    | pillow\.libs/lib(xcb|Xau|zstd|lzma) | scipy\.libs/lib(gfortran|quadmath)""",
    re.VERBOSE,
)
# PyAV calls these as it loads, to list what there is. They answer that there is nothing.
ANSWERS = {"avdevice_register_all": "0", "av_filter_iterate": "0"} | {
    f"{library}_{question}": answer
    for library in ("avdevice", "avfilter", "swscale")
    for question, answer in (("version", "0"), ("configuration", '(long)""'), ("license", '(long)""'))
}
# ICU's names for places, units and so on in each language, and its old encodings. Qt uses it only to sort text.
UNUSED_TABLES = re.compile(rb"/(brkitr|curr|lang|rbnf|region|translit|unit|zone)/|\.cnv$|^\w+/[a-z]{2,3}(_\w+)?\.res$")


def _symbols(file: Path, which: str) -> set[str]:
    """Each is `name` or `name@version`."""
    listing = subprocess.check_output(["nm", "--dynamic", "--just-symbols", which, file], text=True)
    return set(listing.replace("@@", "@").split())


def _replace(library: Path, source: str, *options: object) -> None:
    command = ["cc", "-shared", "-fPIC", "-O2", "-s", f"-Wl,-soname,{library.name}", "-o", library, "-x", "c", "-"]
    subprocess.run([*command, "-x", "none", *options], input=source, text=True, check=True)


def _hollow_out(library: Path, wanted: set[str], scratch: Path, kept: str = "", *options: object) -> None:
    """Each function that another binary links to becomes one that stops the program, unless `kept` defines it."""
    lines, versions = ["#include <stdio.h>", "#include <stdlib.h>", kept], defaultdict(list)
    lines.append(r'static long stop(char *f) { fprintf(stderr, "%s was left out of this bundle\n", f); abort(); }')
    for symbol in sorted(_symbols(library, "--defined-only") & wanted):
        name, _, version = symbol.partition("@")
        versions[version].append(f"{name};")
        if f" {name}(" not in kept:
            answer = ANSWERS.get(name, f'stop("{name}")')
            lines.append(f"long {name}(void) {{ return {answer}; }}")
    if script := "".join(f"{version} {{ {''.join(names)} }};" for version, names in versions.items() if version):
        (scratch / "versions").write_text(script)
        options += (f"-Wl,--version-script={scratch / 'versions'}",)
    _replace(library, "\n".join(lines), *options)


def _drop_unused_tables(library: Path, scratch: Path) -> None:
    """ICU's data is a header, a count, each table's offsets to its name and content, the names and the contents."""
    whole = library.read_bytes()
    start = whole.index(b"CmnD") - 12
    body = start + struct.unpack_from("<H", whole, start)[0]
    header, data = whole[start:body], whole[body:]
    offsets = list(struct.iter_unpack("<II", data[4 : 4 + 8 * struct.unpack_from("<I", data)[0]]))
    ends = [content for _, content in offsets[1:]] + [len(data)]
    tables = {data[at : data.index(0, at)]: data[low:end] for (at, low), end in zip(offsets, ends, strict=True)}
    tables = {name: content for name, content in tables.items() if not UNUSED_TABLES.search(name)}

    index, names, contents = struct.pack("<I", len(tables)), b"", b""
    names_at = 4 + 8 * len(tables)
    contents_at = (names_at + sum(len(name) + 1 for name in tables) + 15) // 16 * 16
    for name, content in tables.items():
        index += struct.pack("<II", names_at + len(names), contents_at + len(contents))
        names, contents = names + name + b"\0", contents + content
    (packed := scratch / "tables").write_bytes(header + (index + names).ljust(contents_at, b"\0") + contents)
    (symbol,) = _symbols(library, "--defined-only")
    _replace(library, f'asm(".section .rodata; .globl {symbol}; .balign 16; {symbol}: .incbin \\"{packed}\\"");')


def _strip(binary: Path, scratch: Path) -> None:
    """strip corrupts some of the binaries that auditwheel has patched, and ldd then refuses them."""
    subprocess.run(["strip", "--strip-unneeded", "-o", stripped := scratch / "stripped", binary], check=True)
    if subprocess.run(["ldd", stripped], capture_output=True).returncode == 0:
        binary.write_bytes(stripped.read_bytes())


def shrink(folder: Path) -> None:
    binaries = [file for file in folder.rglob("*.so*") if not file.is_symlink()]
    unused = [file for file in binaries if NEVER_CALLED.search(file.as_posix())]
    used = [file for file in binaries if file not in unused]
    wanted = set().union(*(_symbols(file, "--undefined-only") for file in used))
    (numpy_blas,), (scipy_blas,), (icu,) = (
        list(folder.glob(pattern))
        for pattern in ("numpy.libs/*openblas*", "scipy.libs/*openblas*", "PySide6/Qt/lib/libicudata*")
    )
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        for library in unused:
            _hollow_out(library, wanted, scratch)
        forwarding = (HERE / "blas.c").read_text()
        _hollow_out(scipy_blas, wanted, scratch, forwarding, numpy_blas, "-Wl,-rpath,$ORIGIN/../numpy.libs")
        _drop_unused_tables(icu, scratch)
        for file in used:
            _strip(file, scratch)
