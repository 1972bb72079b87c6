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


def _around(centre, distance, bearing, elevation):
    """A place at that distance from the centre, and the rotation that looks back at it."""
    at = centre - unreal.Rotator(0, -elevation, bearing).get_forward_vector() * distance
    return at, unreal.MathLibrary.find_look_at_rotation(at, centre)


def apply(
    world: unreal.World,
    *,
    target: str = "",
    lux: float = 8.0,
    fill_ratio: float = 0.3,
    bearing: float = 38.0,
) -> None:
    """Adds key, fill and rim lights that fit an actor's size."""
    centre, extent = _subject(target).get_actor_bounds(False)
    distance = 3.5 * extent.length()
    for label, turn, elevation, share, kelvin in (
        ("Key", 45, 38, 1, 5000),
        ("Fill", -60, 15, fill_ratio, 7500),
        ("Rim", -150, 40, 1.3, 6500),
    ):
        actor = _spawn(unreal.RectLight, label)
        actor.set_actor_location_and_rotation(
            *_around(centre, distance, bearing + turn, elevation), False, False
        )
        light = actor.get_component_by_class(unreal.RectLightComponent)
        light.set_mobility(unreal.ComponentMobility.MOVABLE)
        light.set_editor_properties(
            {
                "intensity_units": unreal.LightUnits.CANDELAS,
                "use_temperature": True,
                "temperature": kelvin,
                "source_width": distance / 2,
                "source_height": distance / 2,
                "attenuation_radius": distance * 4,
            }
        )
        light.set_intensity(lux * share * (distance / 100) ** 2)
