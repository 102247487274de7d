# The engine's folders in src/. Each uses only those before it.
set(costate_layers base memory machine schedule waits run api objects)
