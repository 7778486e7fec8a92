foreach name : ['engine', 'frame', 'gantt', 'zoom']
  executable('bench-' + name, 'bench-' + name + '.c', dependencies: support)
endforeach
