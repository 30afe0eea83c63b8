runtime_sources += files(
  'checkpoints.c',
  'circles.c',
  'evaluation.c',
  'exchange.c',
  'frames.c',
  'places.c',
  'pools.c',
  'progress.c',
  'stealing.c',
  'tasks.c',
  'variables.c',
  'warehouse.c',
)
runtime_modules += 'eduction/tessera_equations'
