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
    exposure: float = 1.0,
    contrast: float = 1.12,
    kelvin: float = 7200.0,
    bloom: float = 0.4,
    vignette: float = 0.55,
) -> None:
    """Adds a post-process volume for the whole level, with locked exposure, warmth, contrast, bloom and a vignette."""
    look = unreal.PostProcessSettings()
    values = {
        "auto_exposure_min_brightness": exposure,
        "auto_exposure_max_brightness": exposure,
        "color_contrast": unreal.Vector4(1, 1, 1, contrast),
        "white_temp": kelvin,
        "bloom_intensity": bloom,
        "vignette_intensity": vignette,
    }
    look.set_editor_properties(values | {f"override_{name}": True for name in values})
    _spawn(unreal.PostProcessVolume, "Grade").set_editor_properties(
        {"unbound": True, "settings": look}
    )
