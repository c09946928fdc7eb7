"""The licences of all that a site passes on to its visitors."""

from importlib.metadata import distribution
from pathlib import Path

from qviz.page_files import Files, read_tree
from qviz.publish.browser_python import LIBRARIES
from qviz.publish.files import unzipped
from qviz.publish.runtime import NUMPY, PYODIDE, WHEEL


def licence_files(runtime: Files) -> Files:
    """Each package's own, and our copy for those that come with none."""
    licences = read_tree(Path(__file__).parent / "licence_texts")
    wheel = unzipped(runtime[WHEEL]).items()
    licences["numpy.txt"] = b"\n\n".join(text for n, text in wheel if ".dist-info/licenses/" in n)
    for name in (*LIBRARIES, "plotly"):
        files = distribution(name).files or ()
        if texts := [file.read_binary() for file in files if "LICENSE" in file.name]:
            licences[f"{name}.txt"] = b"\n\n".join(texts)
    versions = [f"Pyodide {PYODIDE}", f"NumPy {NUMPY}"]
    versions += [f"{name} {distribution(name).version}" for name in (*LIBRARIES, "plotly")]
    licences["README.txt"] += f"\nVersions: {', '.join(versions)}.\n".encode()
    return licences
