"""Make a config's text hold exactly the wanted registrations, and give it back as it was."""

import json
from collections.abc import Iterable, Sequence
from typing import Annotated, Any

import msgspec

from hubbound.errors import HubBoundError
from hubbound.files import jsonedit
from hubbound.files.jsontext import Document, KeyPath
from hubbound.files.text import sha256
from hubbound.provider.command import is_any_launcher
from hubbound.provider.registration import Registration
from hubbound.provider.site import Handler, Site, handlers, our_handlers

# Marks arrive by git pull, so they can put back nothing but an empty value.
_Emptiness = Annotated[
    str, msgspec.Meta(pattern=r"\A(?:|null|false|\[[ \t\r\n]*\]|\{[ \t\r\n]*\})\Z")
]


class Mark(msgspec.Struct, frozen=True, omit_defaults=True):
    """A place in a config that was empty before HubBound filled it."""

    path: tuple[str, ...]
    #: Its text then. None if the key, or for the root the file, was not there.
    was: _Emptiness | None = None
    #: For a required key: the other commands at the time, which did without it.
    others: tuple[str, ...] = ()


class Editor:
    """Edits one config. Afterwards `text` is None if the file should not exist."""

    def __init__(self, site: Site, document: Document, exists: bool, marks: Iterable[Mark]) -> None:
        self.site = site
        self.document = document
        self.exists = exists
        self.marks = {mark.path: mark for mark in marks}
        #: The required keys that had to be set.
        self.switched_on: list[str] = []

    @property
    def text(self) -> str | None:
        """The file's content now."""
        return self.document.text if self.exists else None

    def register(
        self, wanted: Sequence[Registration], elsewhere: Iterable[str], guess: bool
    ) -> None:
        """Edit until the registrations are `wanted`.

        `elsewhere` are other files' commands that a required key here also switches on. With
        `guess`, the marks are lost, so whatever held only our entries is taken to be ours.
        """
        self._refuse_hidden_entries()
        had_any = bool(our_handlers(self.site, self.document))
        self._remove_unwanted(wanted, guess)
        others = sorted(
            map(_fingerprint, {*foreign_commands(self.site, self.document), *elsewhere})
        )
        if wanted:
            self._open((), {})
            self._require(tuple(others))
        for registration in wanted:
            self._place(registration)
        if guess and had_any and not wanted and self.site.file.owned:
            self.marks[()] = Mark(())
            self.marks.update({(key,): Mark((key,)) for key in self.site.file.required})
        self._restore(wanted, set(others))

    def _refuse_hidden_entries(self) -> None:
        """One of ours may sit under the first of two equal keys, which parsing hides."""
        events = self.document.find(self.site.base)
        for span in self.document.children(events) if events else ():
            if "hubbound" in jsonedit.source_of(self.document, span):
                self.document.find((*self.site.base, span.key))

    def _remove_unwanted(self, wanted: Sequence[Registration], guess: bool) -> None:
        needed = {(registration.trigger, registration.event) for registration in wanted}
        unwanted = []
        for trigger, handler in our_handlers(self.site, self.document):
            if (trigger, handler.event) in needed:
                needed.remove((trigger, handler.event))
            else:
                unwanted.append(handler)
        for handler in reversed(unwanted):
            self._remove(handler)
            if guess:
                event = (*map(str, self.site.base), handler.event)
                for length in range(1, len(event) + 1):
                    self.marks.setdefault(event[:length], Mark(event[:length]))

    def _remove(self, handler: Handler) -> None:
        """Remove a handler, and its group only if that empties it."""
        is_alone = len(self.document.get((*handler.group_path, "hooks")) or ()) <= 1
        path = handler.group_path if is_alone else handler.path
        self.document = jsonedit.remove(self.document, path)

    def _place(self, registration: Registration) -> None:
        config = self.site.adapter.config
        own: dict[str, Any] = {
            config.command_key: registration.command,
            config.timeout_key: registration.timeout,
        }
        whole = {"type": "command", **own} if config.typed else own
        ours = dict(our_handlers(self.site, self.document))
        handler = ours.get(registration.trigger)
        if handler is None:
            self._append(registration, whole)
            return
        matches = handler.group.get("matcher") == registration.matcher
        if not matches and len(handler.group.get("hooks") or ()) > 1:
            # The group's matcher is someone else's too, so our handler moves out.
            self._remove(handler)
            self._append(registration, {**handler.value, **own})
            return
        for key, value in whole.items():
            self.document = jsonedit.put(self.document, handler.path, key, value)
        if not matches and registration.matcher is None:
            self.document = jsonedit.remove(self.document, (*handler.group_path, "matcher"))
        elif not matches:
            path, matcher = handler.group_path, registration.matcher
            self.document = jsonedit.put(self.document, path, "matcher", matcher)

    def _append(self, registration: Registration, handler: dict[str, Any]) -> None:
        matcher = {"matcher": registration.matcher} if registration.matcher else {}
        is_flat = self.site.adapter.config.layout == "flat"
        entry = {**handler, **matcher} if is_flat else {**matcher, "hooks": [handler]}
        path = (*map(str, self.site.base), registration.event)
        if self.site.base:
            self._open(path[:-1], {})
        self._open(path, [])
        # Codex keys its approvals by position, so a new group always goes last.
        self.document = jsonedit.append(self.document, path, entry)

    def _open(self, path: tuple[str, ...], empty: dict[str, Any] | list[Any]) -> None:
        """Make sure of an object or a list at `path`, marking how it was if it was empty."""
        span = self.document.find(path)
        if span is None:
            self.marks[path] = Mark(path, "" if not path and self.exists else None)
            self.exists = True
            if path:
                self.document = jsonedit.append(self.document, path[:-1], empty, path[-1])
            else:
                self.document = jsonedit.start_document(self.document)
            return
        value, source = self.document.get(path), jsonedit.source_of(self.document, span)
        if value is None:
            self.marks[path] = Mark(path, source)
            self.document = jsonedit.replace(self.document, path, json.dumps(empty))
        elif not isinstance(value, type(empty)):
            subject = f'"{path[-1]}"' if path else "the file"
            shape = "an object" if empty == {} else "a list"
            line = self.document.line(span)
            raise HubBoundError(
                f"{self.document.name}, line {line}: {subject} must be {shape}.",
                "correct it, then run the same command again.",
            )
        elif jsonedit.is_blank(self.document, span):
            self.marks.setdefault(path, Mark(path, source))

    def _require(self, others: tuple[str, ...]) -> None:
        for key, value in self.site.file.required.items():
            span, found = self.document.find((key,)), self.document.get((key,))
            if found is None or found is False:
                was = jsonedit.source_of(self.document, span) if span else None
                self.marks[key,] = Mark((key,), was, others)
                self.document = jsonedit.put(self.document, (), key, value)
                self.switched_on.append(key)

    def _restore(self, wanted: Sequence[Registration], others: set[str]) -> None:
        """Give back the marked places that no registration needs, innermost first."""
        required = self.site.file.required
        in_use: set[KeyPath] = {(*self.site.base, registration.event) for registration in wanted}
        if wanted:
            in_use |= {(), self.site.base, *((key,) for key in required)}
        for path in sorted(self.marks.keys() - in_use, key=len, reverse=True):
            mark, span = self.marks.pop(path), self.document.find(path)
            if span is None:
                continue
            if len(path) == 1 and path[0] in required:
                is_free = self.document.get(path) == required[path[0]] and others <= {*mark.others}
            else:
                is_free = self._is_ours_to_mark(path) and jsonedit.is_blank(self.document, span)
            if is_free:
                self._put_back(mark)

    def _is_ours_to_mark(self, path: KeyPath) -> bool:
        return path in ((), self.site.base) or path[:-1] == self.site.base

    def _put_back(self, mark: Mark) -> None:
        if mark.was:
            self.document = jsonedit.replace(self.document, mark.path, mark.was)
        elif mark.path:
            self.document = jsonedit.remove(self.document, mark.path)
        else:
            self.document = jsonedit.clear_document(self.document)
            self.exists = mark.was is not None or bool(self.document.text.strip("\ufeff \t\r\n"))


def foreign_commands(site: Site, document: Document) -> list[str]:
    """The commands in a config that are not HubBound's."""
    keys = (site.adapter.config.command_key, "command")
    commands = [h.value.get(key) for h in handlers(document, site.base) for key in keys]
    texts = [command for command in commands if isinstance(command, str)]
    return [command for command in dict.fromkeys(texts) if not is_any_launcher(command)]


def _fingerprint(command: str) -> str:
    return sha256(command.encode("utf-8", "backslashreplace"))[:12]
