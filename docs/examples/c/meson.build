project('depth', 'c', default_options: ['c_std=c11'])

# Both are found through PKG_CONFIG_PATH or a program on PATH: see docs/embedding.md.
dependencies = [dependency('fastfill'), dependency('numpy')]

python = import('python').find_installation(pure: false)
python.extension_module('depth', 'module.c', 'render.c', dependencies: dependencies, install: true)
