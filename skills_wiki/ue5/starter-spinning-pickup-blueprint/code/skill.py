import unreal


def _spawn(kind, label, at=(0, 0, 0)):
    actor = unreal.get_editor_subsystem(unreal.EditorActorSubsystem).spawn_actor_from_class(
        kind, unreal.Vector(*at)
    )
    actor.set_actor_label(label)
    return actor


def _asset_name(stem):
    return unreal.AssetToolsHelpers.get_asset_tools().create_unique_asset_name(
        f"/Game/Stillroom/{stem}", ""
    )[1]


def apply(
    world: unreal.World,
    *,
    mesh: str = "/Engine/BasicShapes/Cube",
    degrees_per_second: float = 90.0,
    at: tuple[float, float, float] = (0, 0, 120),
) -> dict:
    """Makes a Blueprint actor with a mesh that turns during play, and places one."""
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
