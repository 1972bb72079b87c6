import unreal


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


def apply(
    world: unreal.World,
    *,
    target: str = "",
    colour: tuple[float, float, float] = (0.9, 0.45, 0.2),
    metallic: float = 1.0,
    roughness: float = 0.3,
) -> dict:
    """Makes a PBR material whose colour, metalness and roughness are parameters, and assigns it."""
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
