"""Runs inside Blender for crowds.mjs. Imports each .glb, and measures how far its members are from the CSV's."""

import csv
import json
import math
import sys
from pathlib import Path
from typing import TypedDict

import bpy
import numpy
from mathutils import Vector

# Debian 12 pairs Blender 3.4 with a NumPy that has dropped this name, which the importer still uses.
if "bool" not in vars(numpy):
    numpy.bool = bool


class Job(TypedDict):
    name: str
    glb: str
    csv: str
    scale: float
    turn: bool


def measure(job: Job) -> dict[str, float]:
    """Gives the largest errors. The importer makes z up, so the ground's y is Blender's -y, as is a mesh's front."""
    with open(job["csv"], newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    if rows:
        scene.render.fps = round(int(rows[-1]["frame"]) / float(rows[-1]["time"]))
    bpy.ops.import_scene.gltf(filepath=job["glb"])

    metres = degrees = 0.0
    for row in rows:
        if row is rows[0] or scene.frame_current != int(row["frame"]):
            scene.frame_set(int(row["frame"]))
        name = f"{row['group']}.{row['agent']}" if row["agent"].isdigit() else row["agent"]
        world = scene.objects[name].matrix_world
        expected = Vector((float(row["x"]), -float(row["y"]), 0))
        metres = max(metres, (world.translation - expected).length / job["scale"])
        front = world.to_3x3() @ Vector((0, -1, 0))
        heading = math.degrees(math.atan2(-front.y, front.x))
        degrees = max(degrees, abs(math.remainder(heading - (float(row["heading"]) if job["turn"] else 90), 360)))
    return {"rows": len(rows), "metres": metres, "degrees": degrees}


def main(jobs_path: str, results_path: str) -> None:
    jobs: list[Job] = json.loads(Path(jobs_path).read_text(encoding="utf-8"))
    Path(results_path).write_text(json.dumps({job["name"]: measure(job) for job in jobs}), encoding="utf-8")


main(*sys.argv[sys.argv.index("--") + 1 :])
