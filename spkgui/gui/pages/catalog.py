"""The pages by name. Each is imported when it is first built."""

from importlib import import_module

from spkgui.gui.controller import Controller
from spkgui.gui.pages.page import Page

LISTED = ("Identify", "Speakers", "Listen", "Explore", "Insides", "Lab")

PAGES = {
    "Identify": ("pages.identify", "IdentifyPage"),
    "Speakers": ("pages.speakers", "SpeakersPage"),
    "Listen": ("pages.listen", "ListenPage"),
    "Explore": ("explore.page", "ExplorePage"),
    "Insides": ("insides.page", "InsidesPage"),
    "Lab": ("lab.page", "LabPage"),
    "Enrol": ("pages.enrol", "EnrolPage"),
    "Room check": ("pages.room_check", "RoomCheckPage"),
}
# What those pages need of the engine, beyond what the start does.
ENGINE_MODULES = ("engine.explain.insides", "engine.lab.papers", "engine.lab.report", "engine.lab.run")


def build_page(name: str, controller: Controller) -> Page:
    module, kind = PAGES[name]
    return getattr(import_module(f"spkgui.gui.{module}"), kind)(controller)
