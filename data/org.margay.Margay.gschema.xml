<?xml version="1.0" encoding="UTF-8"?>
<!-- A key is never removed or given another type: users' settings must stay readable. -->
<schemalist gettext-domain="margay">
  <schema id="org.margay.Margay" path="/org/margay/Margay/">
    <key name="version" type="u">
      <default>1</default>
      <summary>The version of these settings</summary>
    </key>
    <key name="window-size" type="(ii)">
      <default>(1400, 860)</default>
      <summary>The size of a new window</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether a new window is maximised</summary>
    </key>
    <key name="sidebar" type="b">
      <default>true</default>
      <summary>Whether the sidebar is shown</summary>
    </key>
    <key name="inspector" type="b">
      <default>true</default>
      <summary>Whether the findings are shown</summary>
    </key>
    <key name="style" type="s">
      <choices>
        <choice value="system"/>
        <choice value="light"/>
        <choice value="dark"/>
      </choices>
      <default>'system'</default>
      <summary>Light or dark</summary>
    </key>
    <key name="safe-colours" type="b">
      <default>false</default>
      <summary>Whether colours safe for colour blindness replace those of a trace</summary>
    </key>
    <key name="use-cache" type="b">
      <default>true</default>
      <summary>Whether slow traces are cached</summary>
    </key>
  </schema>
</schemalist>
