"""A passing failure ends no command, and what is repeated is safe to repeat."""

import json
import re

import pytest

from tests.sizes import only_in_system

IMMUTABLE = b'{"errors": [{"code": "TAG_INVALID", "message": "the tag is immutable"}]}'


def is_upload(request):
    return request.command == "PUT" and request.path.startswith("/uploads")


@pytest.mark.parametrize("status", [429, 502])
def test_a_refusal_of_some_seconds_is_announced_and_waited_out(world, oci, pauses, status):
    oci.fault = lambda request: sum(pauses) < 5 and request.answer(status)
    assert f"answered HTTP {status}: waiting" in world.run("show", "guard")
    oci.fault = lambda request: request.answer(status)
    first, pauses[:] = pauses[:], []
    assert "try again later" in world.fails("show", "guard")
    assert pauses != first and sum(pauses) < 11


def test_retry_after_is_announced_and_honoured(world, oci, pauses):
    oci.fault = lambda request: not pauses and request.answer(429, **{"Retry-After": 29})
    assert "waiting 29 s" in world.run("show", "guard")
    oci.fault = lambda request: request.answer(429, b"pull limit", **{"Retry-After": 31})
    assert "over 30 s: pull limit" in world.fails("show", "guard")
    assert pauses == [29]


@pytest.mark.parametrize(
    "reply",
    [
        [b""],
        [b"HTTP/1.1 200 OK\r\nContent-Length: 500\r\n\r\nPK"],
        [b"HTTP/1.1 503 Busy\r\n\r\n", b"endless " * 1000],
    ],
    ids=["no answer", "cut short", "endless"],
)
def test_a_download_that_fails_once_is_repeated(world, oci, pauses, reply):
    oci.fault = lambda request: "blobs" in request.path and not pauses and request.send(*reply)
    world.run("show", "guard")
    assert len(pauses) == 1


def test_a_repeat_puts_no_token_in_the_log(world, server, caplog):
    server.fault = lambda request: request.send(b"")
    world.fails("show", f"{server.url}/guard.zip?token=s3cr3t")
    assert len(server.seen) == 4 and "s3cr3t" not in caplog.text


def test_the_cache_stands_in_quickly_for_a_server_that_is_gone(world, oci, pauses):
    world.run("show", "guard")
    oci.server.stop()
    assert "Connection refused. Using its last known index" in world.run("show", "guard")
    assert sum(pauses) < 1


@pytest.mark.parametrize("is_kept", [True, False])
@pytest.mark.parametrize("reply", [b"HTTP/1.1 502 Bad\r\n\r\n", *only_in_system(b"")])
def test_an_upload_survives_a_lost_answer(world, oci, pauses, reply, is_kept):
    def lose_answer(request):
        if pauses or not is_upload(request):
            return False
        oci.take(request)
        if not is_kept:
            oci.stored.popitem()
        return request.send(reply)

    oci.fault = lose_answer
    oci.asked.clear()
    world.run("publish", world.artifact(version="1.1.0"), "-r", "team")
    assert [method for method, _ in oci.asked].count("POST") == (2 if is_kept else 3)
    manifest = json.loads(oci.stored["/v2/team/guard/manifests/1.1.0"])
    assert f"/v2/team/guard/blobs/{manifest['config']['digest']}" in oci.stored


def test_an_upload_that_is_refused_for_good_is_not_repeated(world, oci):
    oci.fault = lambda request: is_upload(request) and request.answer(413)
    oci.asked.clear()
    assert "HTTP 413" in world.fails("publish", world.artifact(version="1.1.0"), "-r", "team")
    assert oci.asked.count(("PUT", "/uploads")) == 1


def test_an_immutable_tag_survives_a_lost_answer(world, oci):
    def lose_answers(request):
        if request.command != "PUT" or is_upload(request):
            return False
        if request.path in oci.stored:
            return request.answer(400, IMMUTABLE)
        oci.take(request)
        return request.answer(502)

    oci.fault = lose_answers
    world.run("publish", world.artifact(version="1.1.0"), "-r", "team")
    assert "the tag is immutable" in world.fails("yank", "guard", "1.1.0")


@pytest.mark.parametrize("way_out", ["delete the tag", "the first archive"])
def test_the_claim_of_a_failed_publish_is_named_with_a_way_out(world, oci, way_out):
    def publish(timeout, status):
        artifact = world.artifact(version="1.1.0", timeout=timeout)
        return world.run("publish", artifact, "-r", "team", status=status)

    oci.fault = lambda request: request.path.endswith("/1.1.0") and request.answer(500)
    publish(timeout=1, status=1)
    oci.fault = None
    output = publish(timeout=2, status=1)
    assert "your own" in output and "delete it from team/guard" in output
    if way_out == "delete the tag":
        tag = re.search(r"claim-1\.1\.0-\w+", output)[0]
        del oci.stored[f"/v2/team/guard/manifests/{tag}"]
        publish(timeout=2, status=0)
    else:
        publish(timeout=1, status=0)
