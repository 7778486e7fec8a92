foreach name : ['engine', 'frame', 'gantt', 'zoom', 'brush', 'requests']
  executable('bench-' + name, 'bench-' + name + '.c', dependencies: support)
endforeach
