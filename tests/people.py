"""One person of each role."""

from core.workflows.access import Person, Role

VIEWER = Person("viewer", Role.VIEWER)
CLINICIAN = Person("clinician", Role.CLINICIAN)
MODELLER = Person("modeller", Role.MODELLER)
OWNER = Person("owner", Role.OWNER)
