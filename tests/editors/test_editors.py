"""Compares what rust-analyzer and gdb make of our functions with what they make of native ones.

Run it with `.ci/run editors`.
"""

import json
import re
import subprocess
import unittest
from pathlib import Path
from typing import Any

from lsp import Server
from project import HERE, ROOT, as_native, build, cargo, functions

PROGRAM = build()
EDITED = (HERE / "edited.rs").read_text()
OURS, NATIVE = ROOT / "src/edited.rs", ROOT / "src/edited_native.rs"
HOLE = "// type here"

NAMES = """buffer byte chosen closed conn count doubled first high in_place left limit low number outcome
    port power read second self total""".split()

# `$` is the cursor. Each has a word that must be offered there.
HALF_TYPED = [
    ("conn.$", "is_open"),
    ("let other = co$;", "conn"),
    ("await_task!(conn.$);", "closed"),
    ("await_task!(conn.cl$);", "closed"),
    ("await_task!(double($));", "conn"),
    ("wait_until!(conn.$);", "is_open"),
    ("yield_value!(conn.$);", "port"),
]

# Native async has no such macros, so each is compared with plain code that has the same scope.
HALF_TYPED_COMPOSITIONS = [
    ("join!(double(1), conn.$);", "(conn.$);"),
    ("try_join!(conn.$);", "(conn.$);"),
    ("select! { it = conn.$ }", "(conn.$);"),
    ("select! { it = conn.$ => {} _ = double(1) => {} }", "(conn.$);"),
    ("select! { it = double(1), if conn.$ => {} }", "(conn.$);"),
    ("select! { it = double(1) => it.$, else => {} }", "(double(1).await.$);"),
    ("select! { it = double(1) => { let other = i$; } }", "{ let it = 1; let other = i$; }"),
]

# A line, and which of the words on it.
Place = tuple[int, int]


def columns(line: str, name: str) -> list[int]:
    return [it.start() for it in re.finditer(rf"\b{name}\b", line.split("//")[0])]


class RustAnalyzer(unittest.TestCase):
    server: Server
    maxDiff = None

    @classmethod
    def setUpClass(cls) -> None:
        cls.server = Server(ROOT)
        cls.addClassCleanup(cls.server.close)

    def setUp(self) -> None:
        self.server.show(OURS, EDITED)
        self.server.show(NATIVE, as_native(EDITED))

    def ask_at(self, method: str, file: Path, name: str, place: Place, **more: str) -> Any:
        line, index = place
        column = columns(file.read_text().splitlines()[line], name)[index]
        return self.server.ask(method, file, line, column, **more)

    def uses(self) -> list[tuple[str, Place]]:
        lines = EDITED.splitlines()
        found = [
            (name, (line, index))
            for function in functions(EDITED)
            for line in range(function.head, function.end)
            for name in NAMES
            for index in range(len(columns(lines[line], name)))
        ]
        self.assertEqual({name for name, _ in found}, set(NAMES))
        return found

    def described(self, uri: str, span: Any) -> tuple[str, int, str]:
        """A range, in terms that are the same for a file and its native copy."""
        file = ROOT / "src" / uri.rsplit("/", 1)[1]
        self.assertEqual(file.as_uri(), uri)
        start, end = span["start"], span["end"]
        text = file.read_text().splitlines()[start["line"]][start["character"] : end["character"]]
        return file.name.replace("_native", ""), start["line"], text

    def errors(self, file: Path) -> list[str]:
        items = self.server.ask("diagnostic", file)["items"]
        return [f"{it['code']}: {it['message']}" for it in items if it["severity"] == 1]

    def complete(self, file: Path, line: int, typed: str) -> set[str]:
        lines = (EDITED if file == OURS else as_native(EDITED)).splitlines()
        lines[line] = lines[line].replace(HOLE, typed)
        self.server.show(file, "\n".join(lines).replace("$", ""))
        answer = self.server.ask("completion", file, line, lines[line].index("$"))
        # rust-analyzer offers these two keywords in no macro's arguments.
        return {it["filterText"] for it in (answer or {"items": []})["items"]} - {
            "break",
            "continue",
        }

    def holes(self) -> list[int]:
        return [index for index, line in enumerate(EDITED.splitlines()) if line.strip() == HOLE]

    def test_rename(self) -> None:
        def renamed(file: Path, name: str, place: Place) -> list[tuple[str, int, str]]:
            changes = self.ask_at("rename", file, name, place, newName="bytes")["documentChanges"]
            edits = [(it["textDocument"]["uri"], edit) for it in changes for edit in it["edits"]]
            return sorted(self.described(uri, edit["range"]) for uri, edit in edits)

        # The names of `support.rs` are used in both files, and renaming `self` changes the signature.
        for name, place in self.uses():
            if name not in ("closed", "port", "read", "self"):
                with self.subTest(name=name, place=place):
                    ours = renamed(OURS, name, place)
                    self.assertEqual(ours, renamed(NATIVE, name, place))
                    self.assertEqual({text for _, _, text in ours}, {name})
                    self.assertIn(("edited.rs", place[0], name), ours)
                    self.assertGreater(len(ours), 1)

    def test_definition(self) -> None:
        for name, place in self.uses():
            with self.subTest(name=name, place=place):
                ours, native = (
                    [
                        self.described(it["uri"], it["range"])
                        for it in self.ask_at("definition", file, name, place)
                    ]
                    for file in (OURS, NATIVE)
                )
                self.assertEqual(ours, native)
                self.assertEqual([text for _, _, text in ours], [name])

    def test_hover(self) -> None:
        for name, place in self.uses():
            with self.subTest(name=name, place=place):
                ours, native = (
                    self.ask_at("hover", file, name, place)["contents"]["value"].replace(
                        "_native", ""
                    )
                    for file in (OURS, NATIVE)
                )
                self.assertNotIn("{unknown}", ours)
                if name == "in_place":
                    self.assertIn("-> impl", ours)
                else:
                    self.assertEqual(ours, native)

    def test_types_of_compositions(self) -> None:
        """Both copies use our macros here, so they could be wrong alike."""
        expected = {"doubled": "Result<u32, ()>", "second": "u32", "number": "u32", "chosen": "u32"}
        for name, place in self.uses():
            if name in expected:
                hover = self.ask_at("hover", OURS, name, place)["contents"]["value"]
                self.assertIn(f"{name}: {expected[name]}", hover)

    def test_completion(self) -> None:
        cases = [
            (line, it, as_native(it), word) for line in self.holes() for it, word in HALF_TYPED
        ]
        cases += [(self.holes()[1], it, plain, "") for it, plain in HALF_TYPED_COMPOSITIONS]
        for line, typed, plain, word in cases:
            with self.subTest(line=line, typed=typed):
                ours = self.complete(OURS, line, typed)
                self.assertEqual(ours, self.complete(NATIVE, line, plain))
                self.assertTrue(word in ours if word else ours)
                # The code is unfinished, so it may have the errors that native code has.
                codes = [{it.split(":")[0] for it in self.errors(file)} for file in (OURS, NATIVE)]
                self.assertLessEqual(codes[0], codes[1], self.errors(OURS))

    def test_no_false_error(self) -> None:
        self.assertEqual(self.errors(OURS), [])

    def test_true_errors(self) -> None:
        for right, wrong, message in [
            ("total += count;", "total = conn;", "expected usize, found Conn"),
            ("Box::new(total)", "true", "found bool"),
            ("async_fn(clone)", "async_fn(cloned)", "expected `yields = T`"),
        ]:
            with self.subTest(wrong=wrong):
                self.server.show(OURS, EDITED.replace(right, wrong))
                self.assertIn(message, "\n".join(self.errors(OURS)))


class StandIn(unittest.TestCase):
    def test_rustc_refuses_each(self) -> None:
        # The variable is no part of cargo's fingerprint, so the file has to look new.
        (ROOT / "src/main.rs").touch()
        built = cargo("build", "--message-format=json", RUST_ANALYZER_INTERNALS_DO_NOT_USE="1")
        self.assertNotEqual(built.returncode, 0)
        refused = set()
        for record in map(json.loads, built.stdout.splitlines()):
            if "took this compiler for rust-analyzer" in record.get("message", {}).get(
                "message", ""
            ):
                span = record["message"]["spans"][0]
                while span["expansion"]:
                    span = span["expansion"]["span"]
                refused.add((Path(span["file_name"]).name, span["line_start"] - 1))
        self.assertLessEqual({("edited.rs", it.head - 1) for it in functions(EDITED)}, refused)
        for line, text in enumerate(EDITED.splitlines()):
            if re.search(r"(join|select)!", text):
                self.assertIn(("edited_native.rs", line), refused)


class Gdb(unittest.TestCase):
    def test_stepping(self) -> None:
        command = ["gdb", "-batch", "-nx", "-x", str(HERE / "in_gdb.py"), str(PROGRAM)]
        ran = subprocess.run(command, capture_output=True, text=True, timeout=600)
        self.assertIn("WALKS", ran.stdout, ran.stderr)
        walks = json.loads(ran.stdout.split("WALKS")[1].splitlines()[0])
        source = (HERE / "stepped.rs").read_text()
        lines = source.splitlines()
        for function in functions(source):
            with self.subTest(function=function.name):
                ours, native = walks[function.name]
                own = range(function.head, function.end + 1)
                self.assertEqual([stop for stop in ours["stops"] if stop not in own], [])
                # Each statement that stands on a line of its own is reached, and in the same order.
                statements = [
                    line for line in own if lines[line].split("//")[0].rstrip().endswith(";")
                ]
                statements = [line for line in statements if lines[line].strip() != "};"]
                first_visits = [
                    list(dict.fromkeys(stop for stop in walk["stops"] if stop in statements))
                    for walk in (ours, native)
                ]
                self.assertEqual(*first_visits)
                self.assertEqual(*(list(dict.fromkeys(walk["values"])) for walk in (ours, native)))
                has_print = any("// print" in lines[line] for line in own)
                self.assertEqual(bool(ours["values"]), has_print)


if __name__ == "__main__":
    unittest.main()
