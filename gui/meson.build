gui_dependencies = [
  dependency('gtk4', version: '>= 4.8', required: get_option('gui'), include_type: 'system'),
  dependency('libadwaita-1', version: '>= 1.2', required: get_option('gui'), include_type: 'system'),
  dependency('gtksourceview-5', required: get_option('gui'), include_type: 'system'),
]
has_gui = true
foreach library : gui_dependencies
  has_gui = has_gui and library.found()
endforeach
if not has_gui
  subdir_done()
endif

# Debian 12's versions, so that a newer system refuses what that one lacks.
gui_arguments = []
foreach library, version : {'GDK': '4_8', 'ADW': '1_2', 'GTK_SOURCE': '5_6'}
  foreach bound : ['MIN_REQUIRED', 'MAX_ALLOWED']
    gui_arguments += '-D@0@_VERSION_@1@=@0@_VERSION_@2@'.format(library, bound, version)
  endforeach
endforeach

gui_library = static_library('tessera-window',
  'actions.c',
  'editor/completion.c',
  'editor/gutter.c',
  'editor/layers.c',
  'editor/node_view.c',
  'editor/page.c',
  'editor/saving.c',
  'editor/search_bar.c',
  'editor/source_view.c',
  'editor/tabs.c',
  'model/advising.c',
  'model/analysis.c',
  'model/document.c',
  'model/document_text.c',
  'model/drafts.c',
  'model/margins.c',
  'model/model.c',
  'model/panel.c',
  'model/runner.c',
  'opening.c',
  'panels/charts.c',
  'panels/graph_diagram.c',
  'panels/iterations_picture.c',
  'panels/layouts_panel.c',
  'panels/obstacles_panel.c',
  'panels/outline_panel.c',
  'panels/owners_view.c',
  'panels/plan_diagram.c',
  'panels/plan_panel.c',
  'panels/preview.c',
  'panels/profile_panel.c',
  'panels/proposal_card.c',
  'panels/run_panel.c',
  'panels/run_view.c',
  'parts/canvas.c',
  'parts/code.c',
  'parts/layout_picture.c',
  'parts/marks.c',
  'parts/rows.c',
  'parts/widgets.c',
  'recent.c',
  'start_page.c',
  'window.c',
  import('gnome').compile_resources('resources', 'resources.xml', c_name: 'tessera'),
  c_args: [gui_arguments, version_argument],
  dependencies: [compiler, gui_dependencies],
)
gui = declare_dependency(
  link_whole: gui_library,
  compile_args: gui_arguments,
  dependencies: [compiler, gui_dependencies],
)

executable('tessera-gui', 'main.c', dependencies: gui, install: true, install_dir: home / 'gui')
