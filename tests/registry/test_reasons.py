"""A refusal is shown in the server's own words, with a next step that can help."""

import json

import pytest


def oci_error(message, detail):
    return json.dumps({"errors": [{"code": "X", "message": message, "detail": detail}]}).encode()


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        (oci_error("invalid", "unknown media type"), ": invalid: unknown media type.\n"),
        (oci_error("invalid", {"Tag": "1.0.0"}), ': invalid: {"Tag":"1.0.0"}.\n'),
        (oci_error("invalid", ["one", 2, {"message": "three"}]), ": invalid: one; 2; three.\n"),
        (oci_error(None, None), ": X.\n"),
        (oci_error("invalid", "long " * 50_000), "invalid"),
        (
            oci_error("a\x1b[2J\nhint: b\u202e", "https://me:pw@host/?sig=1"),
            "a [2J hint: b : https://host/.",
        ),
        (b'{"error": "denied", "error_description": "no scope"}', ": denied: no scope.\n"),
        (b"<Error><Message>It has expired</Message><Id>1</Id></Error>", ": It has expired.\n"),
        (b"quota exceeded\n", ": quota exceeded.\n"),
        (b"<html>Bad request</html>", "tags/list.\n"),
    ],
    ids=range(10),
)
def test_a_reason_of_any_shape_is_one_short_line(world, server, body, shown):
    server.fault = lambda request: request.answer(400, body)
    output = world.fails("show", "guard", "-r", server.url.replace("http", "oci"))
    assert shown in output and "try again" not in output
    assert len(output) < 700 and output.count("\n") == 2


def test_a_static_servers_reason_is_shown_without_the_secrets_that_it_repeats(world, server):
    def repeat(request):
        return request.answer(403, f"no {request.headers['Authorization']} {request.path}".encode())

    server.fault = repeat
    world.run("registry", "add", "team", server.url)
    output = world.fails("show", "guard", env={"HUBBOUND_TOKEN_TEAM": "s3cr3t"})
    assert "no Bearer *** /index" in output
    for token in ("s3cr3t", "s3cr3t%2Fmore"):
        output = world.fails("show", f"{server.url}/guard.zip?token={token}&sig=")
        assert "token=***" in output and "s3cr3t" not in output


def test_a_registry_that_makes_no_repository_on_a_push_is_told_apart(world, oci):
    body = oci_error("The repository does not exist in the registry", None)
    oci.fault = lambda request: request.answer(404, body)
    output = world.fails("publish", world.artifact("other"), "-r", "team")
    assert "no repository team/other" in output and "does not exist in the registry" in output
    assert "create that repository" in output and "try again" not in output
