import random

import unreal


def apply(
    world: unreal.World,
    *,
    mesh: str = "/Engine/BasicShapes/Cone",
    count: int = 40,
    radius: float = 700.0,
    spacing: float = 130.0,
    seed: int = 1,
) -> None:
    """Places copies of a mesh in a disc, apart from each other, with varied size and heading."""
    if not (asset := unreal.load_asset(mesh)):
        raise ValueError(f"There is no asset {mesh}.")
    actors, chance, places = (
        unreal.get_editor_subsystem(unreal.EditorActorSubsystem),
        random.Random(seed),
        [],
    )
    for _ in range(min(count, 2000) * 20):
        spot = complex(chance.uniform(-radius, radius), chance.uniform(-radius, radius))
        if (
            len(places) < count
            and abs(spot) < radius
            and all(abs(spot - other) > spacing for other in places)
        ):
            places.append(spot)
    for spot in places:
        actor = actors.spawn_actor_from_object(
            asset,
            unreal.Vector(spot.real, spot.imag, 0),
            unreal.Rotator(0, 0, chance.uniform(0, 360)),
        )
        actor.set_actor_scale3d(unreal.Vector(1, 1, 1) * chance.uniform(0.6, 1.4))
        centre, extent = actor.get_actor_bounds(False)
        actor.add_actor_world_offset(unreal.Vector(0, 0, extent.z - centre.z), False, False)
        actor.set_folder_path("Scatter")
