"""Hang a warm point light above the middle of the level, like a bare bulb."""

import unreal

lamp_height = 320
lamp_intensity = 40.0

actors = unreal.get_editor_subsystem(unreal.EditorActorSubsystem)
lamp = actors.spawn_actor_from_class(unreal.PointLight, unreal.Vector(0, -150, lamp_height))
light = lamp.get_component_by_class(unreal.PointLightComponent)
light.set_intensity(lamp_intensity)
light.set_light_color(unreal.LinearColor(1.0, 0.62, 0.3, 1.0))
