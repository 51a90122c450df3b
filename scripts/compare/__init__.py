"""The parts of compare_release.py: seeded questions, the two builds, and what must agree."""
