<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>$id</id>
  <name>bayesgui</name>
  <summary>Draw and explore Bayesian networks</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <description>
    <p>
      Draw nodes and arcs, fill in the tables, click what you know, and watch the beliefs move.
      bayesgui also says why they moved, and has short lessons that teach the ideas.
    </p>
    <p>It opens networks from GeNIe, Hugin, Netica and other programs.</p>
  </description>
  <launchable type="desktop-id">$id.desktop</launchable>
  <provides>
    <binary>bayesgui</binary>
    <mediatype>application/x-bayesgui</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="$version" date="$date"/>
  </releases>
</component>
