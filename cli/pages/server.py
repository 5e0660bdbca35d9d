"""Serves the review page on loopback, to the one browser that has its token."""

import gc
import logging
import os
import secrets
import signal
import socket
import threading
import webbrowser
import zlib
from collections.abc import Mapping
from contextlib import suppress

from flask import Flask, Response, abort, jsonify, request
from pydantic import ValidationError
from waitress.server import create_server

from classify_route.cli.pages import actions, cards, handed_off, layout, views
from classify_route.cli.pages.media import media_routes
from classify_route.cli.pages.words import without_commands
from classify_route.cli.summary import typed
from classify_route.cli.terminal import show
from classify_route.routing.review.essences import taking_essences
from classify_route.routing.review.previews import PreviewPool
from classify_route.routing.review.questions import handle
from classify_route.routing.review.review import Review
from classify_route.routing.review.stamps import OutOfDate, WouldLift
from classify_route.routing.values.errors import InputError

_VIEWS = {**views.VIEWS, **layout.VIEWS, **handed_off.VIEWS}
_ACTIONS = {**actions.ACTIONS, **layout.ACTIONS, **handed_off.ACTIONS}
_HOST = "127.0.0.1"
_MOST_NAMED = 12
_USUAL_PORTS = range(20000, 30000)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        "media-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_EXPIRED = (
    "This address has expired: each review has a new one. Open the address that "
    "classify-route review printed in the terminal. Your unsaved marks will be there."
)


def serve(
    review: Review, previews: PreviewPool, port: int, open_browser: bool, spot: Mapping[str, int]
) -> None:
    """`spot` is the size and the seed of the spot check to start with."""
    listener = _listen(port, _run_key(review))
    host, token = f"{_HOST}:{listener.getsockname()[1]}", secrets.token_urlsafe(24)
    logging.getLogger("waitress").setLevel(logging.ERROR)
    one_at_a_time = threading.Lock()
    app = review_app(review, previews, one_at_a_time, host, token, spot)
    server = create_server(app, sockets=[listener], threads=8)
    address = f"http://{host}/{token}/"
    show(f"Review at {address}", "Each answer is saved at once. Press Ctrl-C when you are done.")
    if open_browser:
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    # What is loaded by now stays, so only what each answer leaves behind is collected.
    gc.freeze()
    gc.enable()
    # To close the terminal ends a review as Ctrl-C does, unless that is ignored, as under nohup.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) is signal.SIG_DFL:
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    with (
        review.session.dispatcher.keeping_workers(),
        taking_essences(review, previews, one_at_a_time),
    ):
        server.run()
    raise KeyboardInterrupt  # waitress swallows it, and returns for no other reason


def _run_key(review: Review) -> str:
    """By the whole path, since most manifests have the same name."""
    return handle(os.path.realpath(review.run.setting.manifest.path or ""))


def _listen(port: int, run_key: str) -> socket.socket:
    """A browser keeps unsaved marks for each port, so a manifest gets the same one if it can."""
    if not port:
        with suppress(OSError):
            lot = zlib.crc32(run_key.encode())
            return socket.create_server((_HOST, _USUAL_PORTS[lot % len(_USUAL_PORTS)]))
    try:
        return socket.create_server((_HOST, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise InputError(f"--port {port}: {cause}. Choose another.") from None


def review_app(
    review: Review,
    previews: PreviewPool,
    one_at_a_time: threading.Lock,
    host: str,
    token: str,
    spot: Mapping[str, int],
) -> Flask:
    app = Flask(__name__, static_folder="static", static_url_path=f"/{token}/static")
    app.config["MAX_CONTENT_LENGTH"] = 1 << 20
    manifest = review.run.setting.manifest.path
    constants = {
        "run": _run_key(review),
        "serverId": secrets.token_hex(8),
        "command": f"classify-route review {typed(manifest)}",
        "spot": dict(spot),
        "hasLayout": bool(review.run.found.account.describers),
        "startsAtLayout": layout.is_most_of(review.run),
    }
    _guard(app, host, token)
    app.register_blueprint(media_routes(review, previews, one_at_a_time), url_prefix=f"/{token}")

    @app.errorhandler(InputError)
    def explain_refusal(error: InputError) -> tuple[Response, int]:
        if isinstance(error, WouldLift):
            lifts = {"names": error.names[:_MOST_NAMED], "count": len(error.names)}
            return jsonify(error=str(error), lifts=lifts | {"stamp": error.stamp}), 409
        if not isinstance(error, OutOfDate):
            return jsonify(error=without_commands(str(error))), 409
        with one_at_a_time:
            changed = {key: cards.now(review.item(key), review.run) for key in error.changed}
        return jsonify(error=str(error), changed=changed), 409

    @app.errorhandler(ValidationError)
    def refuse_nonsense(_: ValidationError) -> tuple[Response, int]:
        return jsonify(error="The request was not understood. Reload the page."), 400

    @app.get(f"/{token}/")
    def page() -> Response:
        return app.send_static_file("review.html")

    @app.get(f"/{token}/start")
    def start() -> Response:
        return jsonify(constants)

    @app.get(f"/{token}/view/<name>")
    def view(name: str) -> Response:
        viewer = _VIEWS.get(name) or abort(404)
        with one_at_a_time:
            review.refresh()
            shown = viewer(review, views.Asked.model_validate(request.args.to_dict()))
            return jsonify(shown | {"summary": views.summary(review)})

    @app.post(f"/{token}/do/<name>")
    def act(name: str) -> Response:
        action = _ACTIONS.get(name) or abort(404)
        with one_at_a_time:
            review.refresh()
            return jsonify(action(review, request.get_json()))

    return app


def _guard(app: Flask, host: str, token: str) -> None:
    @app.before_request
    def refuse_strangers() -> Response | None:
        offered = request.path.split("/")[1].encode()
        # Another site's page can reach loopback, by its address or by a name that it controls.
        origin = request.headers.get("Origin", f"http://{host}" if request.method != "POST" else "")
        is_ours = request.host == host and origin == f"http://{host}"
        if is_ours and secrets.compare_digest(offered, token.encode()):
            return None
        return Response(_EXPIRED, 403, mimetype="text/plain")

    @app.after_request
    def harden(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response
