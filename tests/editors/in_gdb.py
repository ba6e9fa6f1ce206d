"""Runs inside gdb: goes through each function with `next`, and prints where it stopped and what it saw."""

import json
import os
import re
import sys
from pathlib import Path

import gdb

sys.path.insert(0, os.path.dirname(__file__))
from project import ROOT, Function, functions


def walk(file: str, function: Function) -> dict[str, list[object]]:
    lines = (ROOT / "src" / file).read_text().splitlines()
    stops: list[object] = []
    values: list[object] = []
    gdb.execute("delete")
    gdb.execute(f"tbreak src/{file}:{function.head + 2}")
    gdb.execute("run > /dev/null")
    # Each poll enters this function again.
    step = gdb.selected_frame().function()
    gdb.Breakpoint(function=step.name)
    while gdb.selected_inferior().pid:
        frame = gdb.selected_frame()
        if frame.name() != step.name:
            gdb.execute("continue")
            continue
        place = frame.find_sal()
        is_here = Path(place.symtab.filename).name == file
        stops.append(place.line - 1 if is_here else f"{place.symtab.filename}:{place.line}")
        if is_here and (asked := re.search(r"// print (.*)", lines[place.line - 1])):
            expression = asked[1].lstrip("*") if "native" in file else asked[1]
            if stops[-2:-1] != stops[-1:]:
                values.append(f"{asked[1]} = {gdb.parse_and_eval(expression)}")
        gdb.execute("next")
    return {"stops": stops, "values": values}


walks = {
    function.name: [walk(file, function) for file in ["stepped.rs", "stepped_native.rs"]]
    for function in functions((ROOT / "src/stepped.rs").read_text())
}
print("WALKS", json.dumps(walks))
