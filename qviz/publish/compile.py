"""Runs in Pyodide. It uses the site as a visitor would, and compiles each module that is loaded."""

import json
import marshal
import re
import sys
from importlib.util import MAGIC_NUMBER
from zipfile import ZipFile

from qviz.site.host import SiteHost

# A .pyc's header. These flags say that its source need not be checked.
HEADER = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)
FIRST_CALLS: tuple[object, ...] = (
    {"lab": 1, "request": {"command": {"name": "open", "link": "episodes=2"}}, "codeFor": ""},
    {"lessons": {}},
)


def write_bytecode(path: str) -> None:
    host = SiteHost("/course")
    for call in FIRST_CALLS:
        answer = json.loads(host.handle(json.dumps(call)))
        assert "problem" not in answer, answer
    files = {getattr(module, "__file__", None): module for module in list(sys.modules.values())}
    with ZipFile(path, "w") as archive:
        for file, module in files.items():
            if found := re.search(r"(?:\.zip|site-packages)/(.+\.py)$", file or ""):
                read = getattr(module.__loader__, "get_data", None)
                if read:
                    code = compile(read(file), found.string, "exec", dont_inherit=True)
                    archive.writestr(found[1], HEADER + marshal.dumps(code))
