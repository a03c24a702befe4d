__version__ = "0.2.0"
# How desktops know the program.
APPLICATION_ID = "org.bayesgui.bayesgui"
