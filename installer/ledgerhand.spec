# One folder with the window and the console command. build.py runs this, in an environment of its own.
import os
import re
import shutil
import sys
import sysconfig
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PyInstaller.utils.win32 import versioninfo

HERE = Path(SPECPATH)
BUILD = HERE.parent / "build"
PACKAGES = Path(sysconfig.get_path("purelib"))
VERSION = version("ledgerhand")

UNUSED_MODULES = """
    xlwings.pro xlwings.xlwingslib xlwings.rest rapidocr tkinter _tkinter unittest pydoc_data setuptools pkg_resources
    win32ui pythonwin onnxruntime.transformers onnxruntime.tools onnxruntime.quantization numpy.f2py numpy.testing
    PIL.ImageTk PIL.ImageQt
""".split()
UNUSED_FILES = re.compile(
    r"opengl32sw|opencv_videoio_ffmpeg|^cv2/data/|Qt6(Quick|Qml|OpenGL|Pdf|VirtualKeyboard)|^pythonwin/"
    r"|PySide6/plugins/(tls|generic|networkinformation|platforminputcontexts|platforms/(qdirect2d|qminimal))"
    r"|PySide6/plugins/imageformats/(?!qsvg|qico)|PySide6/translations/(?!qtbase_(fr|de))"
    r"|^onnxruntime/capi/onnxruntime\.dll|^playwright/driver/package/(lib/vite|types)/|^xlwings/(pro|addin|html)/"
    r"|^(api-ms-win-|ucrtbase)",  # Windows 10 has these.
    re.IGNORECASE,
)


def is_wanted(entry):
    name, source, _ = entry
    from_windows = Path(source).is_relative_to(os.environ["WINDIR"]) and not name.lower().startswith(("vcrun", "msvcp"))
    return not (from_windows or UNUSED_FILES.search(name.replace("\\", "/")))


def described(name):
    numbers = (*map(int, re.findall(r"\d+", VERSION)[:3]), 0)
    texts = {
        "ProductName": "Ledgerhand",
        "FileDescription": "Ledgerhand",
        "ProductVersion": VERSION,
        "FileVersion": VERSION,
        "OriginalFilename": f"{name}.exe",
        "LegalCopyright": "MIT licence",
    }
    table = versioninfo.StringTable("040904B0", [versioninfo.StringStruct(*pair) for pair in texts.items()])
    language = versioninfo.VarFileInfo([versioninfo.VarStruct("Translation", [0x409, 1200])])
    return versioninfo.VSVersionInfo(
        versioninfo.FixedFileInfo(numbers, numbers), [versioninfo.StringFileInfo([table]), language]
    )


imported_by_name = ("ledgerhand", "ledgerhand_desktop", "stdnum", "pydantic_monty", "isal")
found = Analysis(
    [str(HERE / "start.py")],
    hiddenimports=[
        "ledgerhand_resources",
        "mcp.client.stdio",
        *(name for package in imported_by_name for name in collect_submodules(package)),
    ],
    datas=[
        *collect_data_files("ledgerhand_resources"),
        *collect_data_files("stdnum"),
        *copy_metadata("ledgerhand"),
        *copy_metadata("genai-prices"),
        *copy_metadata("mcp"),
        (str(PACKAGES / "rapidocr" / "models" / "PP-OCRv6_*_small.onnx"), "rapidocr/models"),
    ],
    binaries=[
        (str(Path(sysconfig.get_path("scripts"), "monty.exe")), "."),
        (str(PACKAGES / "zxing_cpp.libs" / "*"), "zxing_cpp.libs"),
    ],
    excludes=UNUSED_MODULES,
)
code = PYZ(found.pure)
programs = [
    EXE(
        code,
        found.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=str(BUILD / "app.ico"),
        version=described(name),
        contents_directory="ledgerhand-files",
    )
    for name, console in (("ledgerhand-desktop", False), ("ledgerhand", True))
]
COLLECT(*programs, *(list(filter(is_wanted, files)) for files in (found.binaries, found.datas)), name="Ledgerhand")
shutil.copyfile(next(Path(sys.base_prefix).glob("LICENSE*.txt")), BUILD / "python-licence.txt")
