"""Prints a page to a PDF of A4 sheets with WebKitGTK's library: python webkit_print.py PAGE PDF."""

import ctypes
import ctypes.util
import sys
from pathlib import Path

LOAD_FINISHED = 3
# Loading this library brings in GTK's functions too.
LIBRARY = ctypes.CDLL(ctypes.util.find_library("webkit2gtk-4.1"))


def call(name, *arguments):
    function = getattr(LIBRARY, name)
    function.restype = ctypes.c_void_p
    return ctypes.c_void_p(function(*(each.encode() if isinstance(each, str) else each for each in arguments)))


@ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int)
def print_when_loaded(view, event):
    if event != LOAD_FINISHED:
        return
    paper = call("gtk_paper_size_new", "iso_a4")
    setup = call("gtk_page_setup_new")
    call("gtk_page_setup_set_paper_size", setup, paper)
    settings = call("gtk_print_settings_new")
    call("gtk_print_settings_set_printer", settings, "Print to File")
    call("gtk_print_settings_set", settings, "output-file-format", "pdf")
    call("gtk_print_settings_set", settings, "output-uri", Path(sys.argv[2]).resolve().as_uri())
    operation = call("webkit_print_operation_new", ctypes.c_void_p(view))
    call("webkit_print_operation_set_page_setup", operation, setup)
    call("webkit_print_operation_set_print_settings", operation, settings)
    call("g_signal_connect_data", operation, "finished", LIBRARY.gtk_main_quit, None, None, 0)
    call("webkit_print_operation_print", operation)


if __name__ == "__main__":
    call("gtk_disable_setlocale")  # the printer's name is English
    call("gtk_init", None, None)
    view = call("webkit_web_view_new")
    call("g_signal_connect_data", view, "load-changed", print_when_loaded, None, None, 0)
    call("webkit_web_view_load_uri", view, Path(sys.argv[1]).resolve().as_uri())
    call("gtk_main")
