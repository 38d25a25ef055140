#!/usr/bin/env python3
# /// script
# dependencies = []
# ///
"""Say that the agent waits or has finished: on the desktop, in the terminal, or as a message.

The text names the agent and the project. It holds nothing of a prompt, a call or an answer, since
a desktop keeps its notifications and shows them on a locked screen.
"""

from __future__ import annotations

import json
import os
import shutil
import signal
import subprocess
import sys

SECONDS = 4
# These send a notification when they wait, so their request for a permission would be a second.
NOTIFYING = ("claude", "copilot", "gemini", "qwen")
NO_WAITING = ("auth_success", "elicitation_complete", "elicitation_response")
APPLESCRIPT = """on run argv
display notification (item 2 of argv) with title (item 1 of argv)
end run"""
TOAST = """
$ErrorActionPreference = 'Stop'
$toasts = [Windows.UI.Notifications.ToastNotificationManager, Windows, ContentType = WindowsRuntime]
$xml = $toasts::GetTemplateContent('ToastText02')
$lines = $xml.GetElementsByTagName('text')
$lines.Item(0).InnerText = $env:HUBBOUND_TITLE
$lines.Item(1).InnerText = $env:HUBBOUND_TEXT
$app = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\\WindowsPowerShell\\v1.0\\powershell.exe'
$toasts::CreateToastNotifier($app).Show([Windows.UI.Notifications.ToastNotification]::new($xml))
"""


def desktop_command(title: str, text: str) -> list[str]:
    """The texts are arguments or variables, and never part of a script."""
    if sys.platform == "win32":
        os.environ.update(HUBBOUND_TITLE=title, HUBBOUND_TEXT=text)
        folder = os.environ.get("SYSTEMROOT", "C:\\Windows") + "\\System32\\WindowsPowerShell"
        return [f"{folder}\\v1.0\\powershell.exe", "-NoProfile", "-Command", TOAST]
    if sys.platform == "darwin":
        return ["osascript", "-e", APPLESCRIPT, title, text]
    return ["notify-send", "--", title, text]


def on_the_desktop(title: str, text: str) -> bool:
    """Whether the desktop took it."""
    name, *arguments = desktop_command(title, text)
    program = shutil.which(name)
    if program is None or not os.path.isabs(program):  # that would be the project's
        return False
    nowhere = subprocess.DEVNULL
    try:
        done = subprocess.run(
            [program, *arguments], stdin=nowhere, stdout=nowhere, stderr=nowhere, timeout=SECONDS
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
    return done.returncode == 0


def in_the_terminal(text: str) -> bool:
    """Ring the bell, and send the notification that many terminals show. No text is drawn."""
    if sys.platform == "win32":  # there a hook has a console of its own
        return False
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # a hook is not in the terminal's foreground
    try:
        with open("/dev/tty", "wb", buffering=0) as terminal:
            terminal.write(f"\x1b]9;{text}\a\a".encode())
    except OSError:
        return False
    return True


def main() -> None:
    """Never decide anything, so that a permission is still the user's to give."""
    event = json.load(sys.stdin)
    agent = event["provider"]
    is_repeated = event["trigger"] == "permission_request" and agent in NOTIFYING
    if is_repeated or event["native"].get("notification_type") in NO_WAITING:
        return
    # A folder's name must not steer the terminal, or be read as markup.
    name = os.path.basename(event["project_dir"])
    project = "".join(char if char.isprintable() and char not in "<>&\\" else " " for char in name)
    state = "has finished" if event["trigger"] == "agent_stop" else "is waiting for you"
    text = f"{agent} {state} in {project}"
    where = event["options"]["where"]
    if where == "desktop" and on_the_desktop("HubBound", text):
        return
    if where == "message" or not in_the_terminal(text):
        print(json.dumps({"message": text}))


if __name__ == "__main__":
    main()
