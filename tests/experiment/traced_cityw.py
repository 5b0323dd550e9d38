"""`cityw`, printing the name of each screen once it is up, so that a test knows when to press keys."""

import json

from cityw.__main__ import main
from cityw.experiment.screen.stage import Stage

reveal = Stage._reveal


def reveal_and_report(stage, scene, *args):
    onset = reveal(stage, scene, *args)
    targets = {part.target: (part.x, part.y) for part in scene.parts if part.target}
    print(json.dumps({"screen": scene.name, "targets": targets, "size": stage.display.size}), flush=True)
    return onset


if __name__ == "__main__":
    Stage._reveal = reveal_and_report
    main()
