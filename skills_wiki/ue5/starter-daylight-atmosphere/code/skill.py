import unreal


def _spawn(kind, label, at=(0, 0, 0)):
    actor = unreal.get_editor_subsystem(unreal.EditorActorSubsystem).spawn_actor_from_class(
        kind, unreal.Vector(*at)
    )
    actor.set_actor_label(label)
    return actor


def apply(
    world: unreal.World,
    *,
    sun_elevation: float = 14.0,
    sun_bearing: float = 80.0,
    fog_density: float = 0.03,
) -> None:
    """Adds a sun, a physical sky, a sky light and height fog that work together."""
    sun = _spawn(unreal.DirectionalLight, "Sun", (0, 0, 600))
    sun.set_actor_rotation(unreal.Rotator(0, -sun_elevation, sun_bearing), False)
    light = sun.get_component_by_class(unreal.DirectionalLightComponent)
    light.set_mobility(unreal.ComponentMobility.MOVABLE)
    light.set_atmosphere_sun_light(True)
    _spawn(unreal.SkyAtmosphere, "Sky")
    ambient = _spawn(unreal.SkyLight, "Sky light").get_component_by_class(unreal.SkyLightComponent)
    ambient.set_mobility(unreal.ComponentMobility.MOVABLE)
    ambient.set_editor_property("real_time_capture", True)
    fog = _spawn(unreal.ExponentialHeightFog, "Fog").get_component_by_class(
        unreal.ExponentialHeightFogComponent
    )
    fog.set_fog_density(fog_density)
    fog.set_volumetric_fog(True)
