<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/">
    <file>rules.json</file>
  </gresource>
</gresources>
