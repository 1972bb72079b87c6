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


def apply(
    world: unreal.World,
    *,
    target: str = "",
    seconds: float = 6.0,
    degrees: float = 90.0,
    focal_length: float = 50.0,
) -> dict:
    """Makes a level sequence in which a cine camera circles an actor, with a camera cut."""
    centre, extent = _subject(target).get_actor_bounds(False)
    distance, frames = extent.length() * focal_length / 7, max(2, round(seconds * 30))
    camera = _spawn(unreal.CineCameraActor, "Orbit camera")
    lens = camera.get_component_by_class(unreal.CineCameraComponent)
    lens.set_editor_properties(
        {
            "current_focal_length": focal_length,
            "focus_settings": unreal.CameraFocusSettings(manual_focus_distance=distance),
        }
    )
    sequence = unreal.AssetToolsHelpers.get_asset_tools().create_asset(
        _asset_name("LS_Orbit"),
        "/Game/Stillroom",
        unreal.LevelSequence,
        unreal.LevelSequenceFactoryNew(),
    )
    sequence.set_display_rate(unreal.FrameRate(30, 1))
    sequence.set_playback_end(frames)
    binding = sequence.add_possessable(camera)
    motion = binding.add_track(unreal.MovieScene3DTransformTrack).add_section()
    motion.set_range(0, frames)
    for step in range(25):
        bearing = degrees * (3 - 2 * step / 24) * (step / 24) ** 2
        at, _ = _around(centre, distance, bearing, 15)
        for channel, value in zip(
            motion.get_all_channels(), (at.x, at.y, at.z, 0, -15, bearing), strict=False
        ):
            channel.add_key(unreal.FrameNumber(round(frames * step / 24)), value)
    cut = sequence.add_track(unreal.MovieSceneCameraCutTrack).add_section()
    cut.set_range(0, frames)
    cut.set_camera_binding_id(sequence.get_binding_id(binding))
    _spawn(unreal.LevelSequenceActor, "Orbit shot").set_sequence(sequence)
    return {"sequence": sequence.get_path_name()}
