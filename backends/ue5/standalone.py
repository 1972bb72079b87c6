"""Unreal's part of a rebuild script. This file is read as text, never imported."""

from typing import Any

import unreal  # in the editor: Tools > Execute Python Script


def load(file: Any) -> Any:
    """It works in the level that is open."""
    return unreal.get_editor_subsystem(unreal.UnrealEditorSubsystem).get_editor_world()


def applying(world: Any, parameters: dict[str, Any]) -> Any:
    return unreal.ScopedEditorTransaction("Stillroom skill")


def save(world: Any, file: Any) -> None:
    return


def deliver(file: Any, result: Any) -> None:
    """A level can be saved only inside its project."""
    unreal.EditorLoadingAndSavingUtils.save_map(
        load(file), f"/Game/Stillroom/{result.stem.replace('.', '_')}"
    )
