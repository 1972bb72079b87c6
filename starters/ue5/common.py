"""Spawning, finding and making assets."""

import unreal


def _spawn(kind, label, at=(0, 0, 0)):
    actor = unreal.get_editor_subsystem(unreal.EditorActorSubsystem).spawn_actor_from_class(
        kind, unreal.Vector(*at)
    )
    actor.set_actor_label(label)
    return actor


def _subject(target):
    """The labelled actor or, with no label, the tallest static mesh."""
    actors = unreal.get_editor_subsystem(unreal.EditorActorSubsystem).get_all_level_actors()
    found = [
        one
        for one in actors
        if (one.get_actor_label() == target if target else isinstance(one, unreal.StaticMeshActor))
    ]
    if not found:
        raise ValueError(
            f"No actor has the label {target!r}." if target else "The level has no static mesh."
        )
    return max(found, key=lambda one: one.get_actor_bounds(False)[1].z)


def _asset_name(stem):
    return unreal.AssetToolsHelpers.get_asset_tools().create_unique_asset_name(
        f"/Game/Stillroom/{stem}", ""
    )[1]


def _around(centre, distance, bearing, elevation):
    """A place at that distance from the centre, and the rotation that looks back at it."""
    at = centre - unreal.Rotator(0, -elevation, bearing).get_forward_vector() * distance
    return at, unreal.MathLibrary.find_look_at_rotation(at, centre)
