"""Standing in for the browser at the far end of a widget's comm."""

import json


def receive(widget, message):
    """Deliver a message, and return what the widget sent back: its state updates and its reply."""
    sent = []
    widget._send = lambda message, buffers=None: sent.append(
        {**json.loads(json.dumps(message, allow_nan=False)), "buffers": buffers}
    )
    try:
        widget._handle_custom_msg(message, [])
    finally:
        del widget._send
    return sent


def gesture(widget, request, **arguments):
    """The result of one request: {"value": ...} or {"error": ...}."""
    sent = receive(widget, {"id": "1", "requests": [{"name": request, "arguments": arguments}]})
    return sent[-1]["content"]["results"][0]


def draw(bench):
    return gesture(bench, "add_variable", x=0, y=0)["value"]


def answer(bench, choice):
    return gesture(bench, "answer_draft", id=bench._status["draft"]["id"], answer=choice)
