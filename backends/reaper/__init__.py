"""REAPER projects, made with Python ReaScript in REAPER itself or in a portable engine."""
