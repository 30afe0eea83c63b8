<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/tessera">
    <file>editor/page.ui</file>
    <file>editor/search_bar.ui</file>
    <file>editor/tabs.ui</file>
    <file>languages/equations.lang</file>
    <file>languages/hpf-fixed.lang</file>
    <file>languages/hpf-free.lang</file>
    <file>panels/layouts_panel.ui</file>
    <file>panels/obstacles_panel.ui</file>
    <file>panels/plan_panel.ui</file>
    <file>panels/preview.ui</file>
    <file>panels/profile_panel.ui</file>
    <file>panels/run_panel.ui</file>
    <file>start_page.ui</file>
    <file>style.css</file>
    <file>window.ui</file>
    <file alias="icons/scalable/apps/org.tessera.Tessera.svg">../data/desktop/org.tessera.Tessera.svg</file>
  </gresource>
</gresources>
