"""Place a ring of columns around the origin, as for a small temple or an arena."""

import math

import unreal

column_count = 12
ring_radius = 450
column_height = 400

actors = unreal.get_editor_subsystem(unreal.EditorActorSubsystem)
cylinder = unreal.load_asset("/Engine/BasicShapes/Cylinder")
for number in range(column_count):
    angle = math.tau * number / column_count
    at = unreal.Vector(
        ring_radius * math.cos(angle), ring_radius * math.sin(angle), column_height / 2
    )
    column = actors.spawn_actor_from_object(cylinder, at)
    column.set_actor_scale3d(unreal.Vector(0.5, 0.5, column_height / 100))
    column.set_actor_label(f"Column {number + 1}")
