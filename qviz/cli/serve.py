"""`qviz serve`: start the server and open the Lab."""

import errno
import os
import socket
import threading
import time
import webbrowser
from pathlib import Path

import click

from qviz.cli.check import agent_flag
from qviz.cli.options import number_flag
from qviz.errors import InputError
from qviz.lessons.library import read_library, teachers_folders
from qviz.settings import Range

LOOPBACK = "127.0.0.1"
EVERY_INTERFACE = ("0.0.0.0", "::")
USUAL_PORTS = range(8501, 8601)


@click.command()
@click.option("--host", default=LOOPBACK, help="The address to listen on. [this machine only]")
@number_flag(Range("port", 1, 65535, whole=True), "The port. [the first free one from 8501]")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@agent_flag
@click.option(
    "--lessons",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Add the lessons in this folder.",
)
def serve(host: str, port: int | None, no_browser: bool, agent: bool, lessons: Path | None) -> None:
    """Start the Lab. This is the default command."""
    port = free_port(host, USUAL_PORTS if port is None else range(port, port + 1))
    if lessons:
        teachers_folders.append(lessons.resolve())
        for problem in read_library().problems:
            click.echo(f"qviz: left out {problem}", err=True)
    visit = "localhost" if host in (LOOPBACK, *EVERY_INTERFACE) else host
    threading.Thread(target=_announce, args=(visit, port, not no_browser), daemon=True).start()

    flags = [f"--server.address={host}", f"--server.port={port}", "--logger.level=warning"]
    flags.append("--logger.hideWelcomeMessage=true")
    if host not in (LOOPBACK, "localhost"):
        flags.append("--server.allowedHosts=*")  # Others know this machine by names we cannot.

    from streamlit.web.cli import main as streamlit

    try:
        streamlit.main(["run", str(_site() / "app.py"), *flags], standalone_mode=False)
    except click.Abort:
        click.echo("qviz has stopped.")


def free_port(host: str, candidates: range) -> int:
    """The first of the ports that can be listened on."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in candidates:
        try:
            with socket.create_server((host, port), family=family):
                return port
        except (OSError, TypeError) as error:
            code = getattr(error, "errno", None)
            if code not in (errno.EADDRINUSE, errno.EACCES):
                raise InputError(
                    f"The host must be an address of this machine, not {host!r}."
                ) from None
    assert code is not None
    raise InputError(f"Port {port} is not free ({os.strerror(code)}). Choose another with --port.")


def _site() -> Path:
    """Where app.py is: inside the package once installed, beside it in a checkout."""
    package = Path(__file__).parent.parent
    return package / "_site" if (package / "_site").is_dir() else package.parent


def _announce(host: str, port: int, open_browser: bool) -> None:
    while True:
        try:
            socket.create_connection((host, port), timeout=1).close()
            break
        except OSError:
            time.sleep(0.1)
    address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    click.echo(f"qviz is running at {address}  (Ctrl+C stops it)")
    if open_browser:
        webbrowser.open(address)
