name: walk_is_harmless
playerDefaults: true
steps:
  - {do: boot, slotMoves: -1}
  - {do: boot, slotMoves: -1}
  - {do: relay}
  - {do: runtime, instance: 0, role: player}
  - {do: runtime, instance: 1, role: friend1}
  - do: wait_until
    expr: log_count('[prologue] unpinned start', 0) and log_count('[prologue] unpinned start', 1)
    timeoutMs: 60000
    setup: true
  - {do: save, as: start, expr: "me(0)['position']"}
  - {do: open_window, name: walk}
  - {do: input, instance: 0, ly: 1, ms: 1000}
  - {do: close_window, name: walk}
  - {do: assert, expr: "me(0)['position'] != saved['start']", message: the host did not move}
  - {do: check, name: hp, window: walk}
  - {do: check, name: save-identity, window: walk}
