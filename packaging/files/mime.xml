<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-bayesgui">
    <comment>Bayesian network</comment>
    <sub-class-of type="application/json"/>
    <icon name="$id"/>
    <glob pattern="*.bayesgui"/>
  </mime-type>
$others
</mime-info>
