"""Telling people in their chat apps what happened and whose move it is."""
