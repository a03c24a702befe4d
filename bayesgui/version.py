"""The program's version and identity."""

__version__ = "0.3.0"
# Desktops know the program by this name.
APPLICATION_ID = "org.bayesgui.bayesgui"
