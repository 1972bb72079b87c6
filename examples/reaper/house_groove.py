"""A house groove on General MIDI drums: a kick on every beat, claps on two and four, and off-beat hats."""

from reaper_python import *  # noqa: F403

# ruff: noqa: F405
bars = 4
kick_velocity = 118

RPR_InsertTrackAtIndex(RPR_CountTracks(0), True)
track = RPR_GetTrack(0, RPR_CountTracks(0) - 1)
RPR_GetSetMediaTrackInfo_String(track, "P_NAME", "Drums", True)
take = RPR_GetActiveTake(RPR_CreateNewMIDIItemInProj(track, 0, bars * 4, True)[0])

for beat in range(bars * 4):
    hits = [(0, 36, kick_velocity), (0.5, 46, 70)] + [(0, 39, 100)] * (beat % 2)
    for offset, drum, velocity in hits:
        start = RPR_MIDI_GetPPQPosFromProjQN(take, beat + offset)
        RPR_MIDI_InsertNote(take, False, False, start, start + 200, 9, drum, velocity, True)
RPR_MIDI_Sort(take)
