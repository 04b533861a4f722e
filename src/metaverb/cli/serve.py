"""`metaverb serve`."""

import click

from metaverb.cli import options
from metaverb.errors import require_extra

_POSITIVE_INTEGER = click.IntRange(1)


@click.command(context_settings={"show_default": True})
@options.model
@options.threshold
@options.device
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="0 selects a free port.")
@click.option("--allow-host", multiple=True, metavar="NAME", help="A Host header to accept, besides loopback's.")
@click.option("--max-bytes", type=_POSITIVE_INTEGER, default=1_000_000, help="The size limit of a request body.")
@click.option("--max-queue", type=_POSITIVE_INTEGER, default=64, help="The limit on queued and running requests.")
@click.option("--body-timeout", type=_POSITIVE_INTEGER, default=30, help="Seconds for a request body to arrive.")
def serve(
    model: str,
    threshold: float | None,
    device: str,
    host: str,
    port: int,
    allow_host: tuple[str, ...],
    max_bytes: int,
    max_queue: int,
    body_timeout: int,
) -> None:
    """Serve a JSON endpoint, and a page to paste text into. There is no authentication."""
    from metaverb.loading import load

    with require_extra("serve", "The server"):
        from metaverb.server.app import create_app
        from metaverb.server.runner import create_listener, format_host, run_server

    detector = load(model, threshold=threshold, device=device)
    app = create_app(detector, [format_host(host), *allow_host], max_bytes, max_queue, body_timeout)
    with create_listener(host, port) as listener:
        # Scripts read the port from this line, so it is output and not a log message.
        click.echo(f"Listening on http://{format_host(host)}:{listener.getsockname()[1]}/", err=True)
        run_server(app, listener)
