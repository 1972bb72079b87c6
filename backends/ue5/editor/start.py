"""Load our modules in the editor, and print the answer to one job. `GIVEN` is set before this."""

import json
import sys
import types

given = json.loads(globals()["GIVEN"])
for name, source in given["modules"].items():
    module = sys.modules.setdefault(name, types.ModuleType(name))  # it keeps its state
    exec(compile(source, name, "exec"), vars(module))
reply = sys.modules["stillroom_editor"].answer(given["job"])
print("\n" + given["mark"] + json.dumps(reply))
