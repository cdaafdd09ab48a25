"""Usage: PAGE PROFILE ROUTE... Prints the text that Chromium shows at each route of the report.

Fails on a script's error, on a link that leads nowhere, and on an element that came from the user's text.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

page, profile, *routes = sys.argv[1:]
# Chromium reads the DevTools protocol from descriptor 3, and answers on 4.
browser = subprocess.Popen(
    ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1', "sh", "--headless", "--disable-gpu",
     "--remote-debugging-pipe", "--no-first-run", "--disable-background-networking", "--disable-quic",
     "--disable-component-update", "--disable-sync", "--no-proxy-server",
     "--disable-ipc-flooding-protection",  # or it ignores all but 200 changes of address in ten seconds
     "--host-resolver-rules=MAP * ~NOTFOUND",
     f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])],
    stdin=subprocess.PIPE, stdout=subprocess.PIPE)
session = {}


def receive(is_awaited):
    while True:
        message = json.loads(b"".join(iter(lambda: browser.stdout.read(1) or sys.exit("no browser"), b"\0")))
        assert message.get("method") != "Runtime.exceptionThrown" and "error" not in message, message
        if is_awaited(message):
            return message


def send(method, **parameters):
    message = {"id": 1, "method": method, "params": parameters, **session}
    browser.stdin.write(json.dumps(message).encode() + b"\0")
    browser.stdin.flush()


def ask(method, **parameters):
    send(method, **parameters)
    return receive(lambda message: "id" in message)["result"]


def evaluate(script):
    answer = ask("Runtime.evaluate", expression=script, awaitPromise=True, returnByValue=True)
    assert "exceptionDetails" not in answer, answer
    return answer["result"].get("value")


def visit(address):
    if evaluate("location.hash") != address:
        evaluate("new Promise(done => { addEventListener('hashchange', done); location.hash = %s; })"
                 % json.dumps(address))
    assert evaluate("document.querySelectorAll('img, b, i, main script').length") == 0
    return evaluate("document.querySelector('main').innerText")


try:
    target = ask("Target.createTarget", url="about:blank")["targetId"]
    session = ask("Target.attachToTarget", targetId=target, flatten=True)
    ask("Runtime.enable")
    ask("Page.enable")
    send("Page.navigate", url=Path(page).resolve().as_uri())
    receive(lambda message: message.get("method") == "Page.loadEventFired")
    links = set()
    for route in routes:
        print(f"== #/{route}\n" + " ".join(visit(f"#/{route}").split()))
        links.update(evaluate(
            "[...document.querySelectorAll('main a[href]')].map(a => a.getAttribute('href'))"))
    for address in sorted(links):
        visit("#/")
        assert not visit(address).startswith("Coverage"), address

    if visit("#/").startswith("Coverage"):
        visit("#/file/0")
        evaluate("document.querySelector('.line.covered').click()")
        assert evaluate("document.querySelector('.inspector a[href^=\"#/test/\"]') !== null")
finally:
    session = {}
    send("Browser.close")
    browser.wait()
