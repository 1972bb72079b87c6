"""One skill for each kind of work in a level."""

import random

import unreal

from .common import _around, _asset_name, _spawn, _subject


def scatter_meshes(
    world: unreal.World,
    *,
    mesh: str = "/Engine/BasicShapes/Cone",
    count: int = 40,
    radius: float = 700.0,
    spacing: float = 130.0,
    seed: int = 1,
) -> None:
    """Scatter meshes: places copies of a mesh in a disc, apart from each other, with varied size and heading.

    Category: actor-placement/layout
    Tags: scatter, foliage, rocks, set dressing, spawn, random
    Use: Use it to dress a level with trees, rocks or props.
    How: A place is refused if it is too near another, which avoids the clumps of plain randomness. Each copy is lifted by its bounds to stand on Z = 0, and filed in an outliner folder.
    Pitfalls: It does not trace to the ground. For thousands, use foliage or instanced meshes.
    mesh: An asset's path.
    count: At most; fewer if they do not fit.
    radius: In centimetres.
    spacing: The least distance between two.
    seed: Another gives another arrangement.
    """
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


def rect_light_rig(
    world: unreal.World,
    *,
    target: str = "",
    lux: float = 8.0,
    fill_ratio: float = 0.3,
    bearing: float = 38.0,
) -> None:
    """Rect light rig: adds key, fill and rim lights that fit an actor's size.

    Category: lighting/rigs
    Tags: three point, rect light, studio, Lumen, key light
    Use: Use it to present a prop or a character.
    How: Distance and size follow the actor's bounds, and candelas are lux times the distance in metres squared. The lights are movable, so nothing needs baking.
    Pitfalls: Automatic exposure hides changes in brightness, so lock it with the cinematic grade.
    target: An actor's label. Empty means the tallest mesh.
    lux: From the key, at the subject.
    fill_ratio: The fill's share of that.
    bearing: The camera's yaw.
    """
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


def parametric_material(
    world: unreal.World,
    *,
    target: str = "",
    colour: tuple[float, float, float] = (0.9, 0.45, 0.2),
    metallic: float = 1.0,
    roughness: float = 0.3,
) -> dict:
    """Parametric material: makes a PBR material whose colour, metalness and roughness are parameters, and assigns it.

    Category: materials/surfaces
    Tags: material, PBR, parameters, metal, master material
    Use: Use it as a master material, from which instances are made.
    How: Parameter nodes, unlike constants, can be changed in instances with no shader compile.
    Pitfalls: Metallic is 0 or 1. Undo leaves the asset in /Game/Stillroom, unsaved.
    target: An actor's label. Empty means the tallest mesh.
    colour: Linear RGB.
    metallic: 0 or 1.
    roughness: From 0 to 1.
    """
    mesh = _subject(target).get_component_by_class(unreal.MeshComponent)
    tools, library = unreal.AssetToolsHelpers.get_asset_tools(), unreal.MaterialEditingLibrary
    material = tools.create_asset(
        _asset_name("M_Master"), "/Game/Stillroom", unreal.Material, unreal.MaterialFactoryNew()
    )
    tint = library.create_material_expression(
        material, unreal.MaterialExpressionVectorParameter, -400, 0
    )
    tint.set_editor_properties(
        {"parameter_name": "Colour", "default_value": unreal.LinearColor(*colour, 1)}
    )
    library.connect_material_property(tint, "", unreal.MaterialProperty.MP_BASE_COLOR)
    for row, (name, value, socket) in enumerate(
        (
            ("Metallic", metallic, unreal.MaterialProperty.MP_METALLIC),
            ("Roughness", roughness, unreal.MaterialProperty.MP_ROUGHNESS),
        )
    ):
        number = library.create_material_expression(
            material, unreal.MaterialExpressionScalarParameter, -400, 240 + 120 * row
        )
        number.set_editor_properties({"parameter_name": name, "default_value": value})
        library.connect_material_property(number, "", socket)
    library.recompile_material(material)
    mesh.modify()
    mesh.set_material(0, material)
    return {"material": material.get_path_name()}


def spinning_pickup_blueprint(
    world: unreal.World,
    *,
    mesh: str = "/Engine/BasicShapes/Cube",
    degrees_per_second: float = 90.0,
    at: tuple[float, float, float] = (0, 0, 120),
) -> dict:
    """Spinning pickup Blueprint: makes a Blueprint actor with a mesh that turns during play, and places one.

    Category: level-blueprint/actors
    Tags: Blueprint, pickup, component, rotating movement, gameplay
    Use: Use it for coins, keys and other props with simple behaviour.
    How: Python cannot wire an event graph, so the behaviour comes from a component. Components are added to the Blueprint through the subobject subsystem, and it is then compiled.
    Pitfalls: It turns only in play. Collecting it needs an overlap event, which is added by hand.
    mesh: An asset's path.
    degrees_per_second: Around Z.
    at: Where to place it.
    """
    blueprint = unreal.BlueprintEditorLibrary.create_blueprint_asset_with_parent(
        f"/Game/Stillroom/{_asset_name('BP_Pickup')}", unreal.Actor
    )
    parts, library = (
        unreal.get_engine_subsystem(unreal.SubobjectDataSubsystem),
        unreal.SubobjectDataBlueprintFunctionLibrary,
    )
    root = parts.k2_gather_subobject_data_for_blueprint(blueprint)[0]
    settings = {
        unreal.StaticMeshComponent: {"static_mesh": unreal.load_asset(mesh)},
        unreal.RotatingMovementComponent: {
            "rotation_rate": unreal.Rotator(0, 0, degrees_per_second)
        },
    }
    for kind, values in settings.items():
        handle, _ = parts.add_new_subobject(
            unreal.AddNewSubobjectParams(
                parent_handle=root, new_class=kind, blueprint_context=blueprint
            )
        )
        library.get_object(library.get_data(handle)).set_editor_properties(values)
    unreal.BlueprintEditorLibrary.compile_blueprint(blueprint)
    _spawn(blueprint.generated_class(), "Pickup", at)
    return {"blueprint": blueprint.get_path_name()}


def orbit_shot(
    world: unreal.World,
    *,
    target: str = "",
    seconds: float = 6.0,
    degrees: float = 90.0,
    focal_length: float = 50.0,
) -> dict:
    """Orbit shot: makes a level sequence in which a cine camera circles an actor, with a camera cut.

    Category: sequencer/shots
    Tags: Sequencer, camera, orbit, cinematic, keyframes, turntable
    Use: Use it for a reveal or a fly-around.
    How: The camera is keyed along an arc with eased progress, and yaw is written as a running angle, so it never flips at 180 degrees. A camera cut makes the sequence render through it.
    Pitfalls: Sections have no length until one is set. A camera does not show in a still of the level, so look at the sequence itself.
    target: An actor's label. Empty means the tallest mesh.
    seconds: At 30 frames a second.
    degrees: Of the arc.
    focal_length: In millimetres.
    """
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


def daylight_atmosphere(
    world: unreal.World,
    *,
    sun_elevation: float = 14.0,
    sun_bearing: float = 80.0,
    fog_density: float = 0.03,
) -> None:
    """Daylight atmosphere: adds a sun, a physical sky, a sky light and height fog that work together.

    Category: environment/atmosphere
    Tags: sky, sun, fog, outdoor, time of day, sky light
    Use: Use it to start an outdoor level.
    How: The sun drives the sky's colour, and a sky light that captures in real time carries that into the shadows. Turning the sun is then all that a time of day needs.
    Pitfalls: Remove another sun first, as two compete for the sky.
    sun_elevation: Degrees: 5 is sunset.
    sun_bearing: Its yaw.
    fog_density: 0.02 is haze, and 0.2 mist.
    """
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


def cinematic_grade(
    world: unreal.World,
    *,
    exposure: float = 1.0,
    contrast: float = 1.12,
    kelvin: float = 7200.0,
    bloom: float = 0.4,
    vignette: float = 0.55,
) -> None:
    """Cinematic grade: adds a post-process volume for the whole level, with locked exposure, warmth, contrast, bloom and a vignette.

    Category: post-process/grading
    Tags: post process, colour grading, exposure, bloom, vignette, look
    Use: Use it before judging any lighting, and to finish a shot.
    How: The volume is unbound, so it applies everywhere. Equal least and greatest brightness turn eye adaptation off. Each value counts only when its `override_` flag is set too.
    Pitfalls: The settings are a struct, so they must be assigned back after a change.
    exposure: The locked value; higher is darker.
    contrast: 1 leaves it.
    kelvin: White balance; above 6500 is warmer.
    bloom: Its intensity.
    vignette: Its intensity.
    """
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
