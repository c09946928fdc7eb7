"""`qviz serve`: start the server and open the Lab."""

import errno
import os
import socket
import threading
import time
import webbrowser
from pathlib import Path

import click

from qviz.cli.addresses import EVERY_INTERFACE, LOOPBACK, hosts_for_others, read_public_url, site
from qviz.cli.check import agent_flag
from qviz.cli.options import number_flag
from qviz.errors import InputError
from qviz.saved.link import CLASS_SITE
from qviz.settings import Range

USUAL_PORTS = range(8501, 8601)


@click.command()
@click.option(
    "--host",
    default=LOOPBACK,
    help="The address to listen on; 0.0.0.0 serves a class. [this machine only]",
)
@number_flag(Range("port", 1, 65535, whole=True), "The port. [the first free one from 8501]")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option(
    "--public-url",
    metavar="URL",
    help="Where a proxy serves it, such as https://example.edu/rl.",
)
@agent_flag
@click.option(
    "--lessons",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Add the lessons in this folder.",
)
def serve(
    host: str,
    port: int | None,
    no_browser: bool,
    public_url: str | None,
    agent: bool,
    lessons: Path | None,
) -> None:
    """Start the Lab. This is the default command."""
    public = read_public_url(public_url) if public_url is not None else None
    port = free_port(host, USUAL_PORTS if port is None else range(port, port + 1))
    if lessons:
        from qviz.lessons.author import tell_the_teacher
        from qviz.lessons.library import teachers_folders

        teachers_folders.append(lessons.resolve())
        tell_the_teacher()
    flags = [f"--server.address={host}", f"--server.port={port}", "--logger.level=warning"]
    flags.append("--logger.hideWelcomeMessage=true")
    others, prefix = [site(other, port) for other in hosts_for_others(host)], ""
    if public:
        others, prefix = [f"{public.scheme}://{public.netloc}"], public.path.rstrip("/")
        flags.append(f"--server.baseUrlPath={prefix}")
    if host not in (LOOPBACK, "localhost"):
        flags.append("--server.allowedHosts=*")  # Students may use any host name.
    elif public:
        flags += [f"--server.allowedHosts={name}" for name in ("localhost", host, public.hostname)]
    if others:
        os.environ[CLASS_SITE] = others[0]
    announced = host, port, prefix, others, not no_browser
    threading.Thread(target=_announce, args=announced, daemon=True).start()

    from qviz.serving.lab_proxy import stop_unused_processes

    stop_unused_processes()  # It starts one, which loads on another core while Streamlit does.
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


def _announce(host: str, port: int, prefix: str, others: list[str], open_browser: bool) -> None:
    visit = "localhost" if host in (LOOPBACK, *EVERY_INTERFACE) else host
    while True:
        try:
            socket.create_connection((visit, port), timeout=1).close()
            break
        except OSError:
            time.sleep(0.1)
    own, *given = (each + prefix for each in (site(visit, port), *others))
    lines = [f"qviz is running at {own}  (Ctrl+C stops it)"]
    if given:
        lines.append(f"Give your class this address: {given[0]}")
        lines += [f"  or, if they are on another network: {other}" for other in given[1:]]
    elif host in EVERY_INTERFACE:
        lines.append("This machine is on no network, so there is no address to give a class yet.")
    click.echo("\n".join(lines))
    if open_browser:
        webbrowser.open(own)
